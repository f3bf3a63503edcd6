from annotator.domain.wording import counted, first_few


def test_only_one_is_singular():
    assert [counted(each, "paper") for each in (0, 1, 1200)] == [
        "0 papers",
        "1 paper",
        "1,200 papers",
    ]
    assert [counted(each, "person", "people") for each in (1, 2)] == ["1 person", "2 people"]


def test_a_long_list_says_how_much_was_cut():
    assert [first_few(["a", "b", "c"], most) for most in (2, 3)] == ["a, b and 1 more", "a, b, c"]
