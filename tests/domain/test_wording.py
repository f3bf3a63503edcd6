import pytest

from annotator.domain.wording import any_of, counted, first_few, nearest, without_commands


def test_only_one_is_singular():
    assert [counted(each, "paper") for each in (0, 1, 1200)] == [
        "0 papers",
        "1 paper",
        "1,200 papers",
    ]
    assert [counted(each, "person", "people") for each in (1, 2)] == ["1 person", "2 people"]


def test_a_long_list_says_how_much_was_cut():
    assert [first_few(["a", "b", "c"], most) for most in (2, 3)] == ["a, b and 1 more", "a, b, c"]


@pytest.mark.parametrize(
    ("word", "choices", "hint"),
    [
        ("basys", ["AIM", "BASIS"], "Did you mean “BASIS”?"),
        ("zzz", ["AIM", "BASIS"], "Choose from: AIM, BASIS."),
        ("AIM", [], "There are none yet."),
    ],
)
def test_a_hint_offers_the_closest_choice_or_else_all(word, choices, hint):
    assert nearest(word, choices) == hint


def test_a_page_leaves_out_flags_and_commands_and_no_other_brackets():
    said = 'Keep “A (x)” (2) (--map "A (x); B=LABEL"), or look (`annotator index`) (--json).'
    assert without_commands(said) == "Keep “A (x)” (2), or look."


def test_alternatives_are_joined_by_or():
    said = [any_of("abcde"[:count], 3) for count in (1, 2, 3, 5)]
    assert said == ["a", "a or b", "a, b or c", "a, b, c or 2 more"]
