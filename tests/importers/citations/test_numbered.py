import pytest

from tests.support.importers.citations.samples import NUMBERED, cited, paper_of


def numbers(text, references=NUMBERED):
    return [(words, ref and int(ref[1:])) for words, ref in cited(paper_of(text, references))]


def on(words, *cited_numbers):
    return [(words, number) for number in cited_numbers]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Known [3].", on("[3]", 3)),
        ("Known [3–6].", on("[3–6]", 3, 4, 5, 6)),
        ("Known [1, 3-4; 9].", on("1", 1) + on("3-4", 3, 4) + on("9", 9)),
        ("Known [3]–[5], [8].", on("[3]–[5]", 3, 4, 5) + on("[8]", 8)),
        ("Known [12–4].", on("[12–4]", 12, 13, 14)),
        ("Known [e.g. 4, 7].", on("4", 4) + on("7", 7)),
        ("Known [4, p. 12].", on("[4, p. 12]", 4)),
        ("Known [4, Theorem 2].", on("[4, Theorem 2]", 4)),
        ("Known [4, Thm. 2(b)].", on("[4, Thm. 2(b)]", 4)),
        ("Known [3, pp. 12–14; 5, p. 7].", on("3", 3) + on("5", 5)),
        ("Known [3; reviewed in 4].", on("3", 3) + on("4", 4)),
        ("Known [see 3 for a review].", on("[see 3 for a review]", 3)),
        ("Known [3a–c, 4a,c, 5].", on("3a–c", 3) + on("4a,c", 4) + on("5", 5)),
        ("Known [3•,4••].", on("3", 3) + on("4", 4)),
        ("It took 12 days [IQR; 9–15], as planned [n = 4; 5].", []),
        ("BERT[4] is known.", on("[4]", 4)),
        ("A matrix [3, 4] of wide range [5].", on("3", 3) + on("4", 4) + on("[5]", 5)),
        ("The median stay was 12 [9–15] days.", []),
        ("Known [22].", on("[22]", None)),
        ("It lies in [0, 1], x[2] ∈ [1, 5], in the range [2, 9], as calix[4]arene [2001].", []),
    ],
)
def test_square_brackets(text, expected):
    assert numbers(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("Seen before.^{12,13} So", on("12", 12) + on("13", 13)),
        ("Seen before^{2}–^{4}.", on("2–4", 2, 3, 4)),
        ("Seen by Li et al.^{2} in 2019^{3}.", on("2", 2) + on("³", 3)),
        ("Seen in COVID-19^{3} and in vitamin D^{12}.", on("³", 3) + on("12", 12)),
        ("Seen in Alzheimer's^{2} too.", on("2", 2)),
        ("Seen before.^{1-2 5}", on("1-2", 1, 2) + on("5", 5)),
        ("Seen before.^{3(p12),4}", on("3", 3) + on("4", 4)),
        ("Seen before.^{[3a,b]}", on("3a,b", 3)),
        ("Seen in Table 2^{3}.", on("³", 3)),
        ("Seen before¹²˒¹³.", on("¹²", 12) + on("¹³", 13)),
        ("It is 4 m^{2} (ref. 7).", on("7", 7)),
        ("It is 10^{6} or 2^{8} in 5 cm^{3}, R^{2}, χ^{2}, s^{−1}, (a + b)^{2}, ^{13}C.", []),
    ],
)
def test_raised_numbers(text, expected):
    assert numbers(f"{text}\nMore is known^{{17–20}}.")[:-4] == expected


def test_round_brackets_cite_only_where_they_are_the_style():
    text = "Known (1, 2). Also seen (Fig. 9; 3–8). By Eq. (2), F(1, 9) is 4."
    assert [number for _, number in numbers(text)] == list(range(1, 9))
    assert numbers("Known [1–9]. We use (2) and then (3).") == on("[1–9]", *range(1, 10))


def test_an_enumeration_in_a_round_bracket_paper_cites_nothing():
    text = "Known (5–14). We aim (1) to count and (2) to compare, as before (2)."
    assert numbers(text)[10:] == on("(2)", 2)


def test_round_bracket_citations_in_order_are_no_enumeration():
    text = "It needs gene expression (1) under dry conditions (2) and light (3–9)."
    assert [number for _, number in numbers(text)] == list(range(1, 10))


def test_digits_that_plain_text_left_glued_to_words():
    text = "It was seen before.1-6 Others agree,7,8 as p53 and Table 1.2 show."
    assert [number for _, number in numbers(text)] == list(range(1, 9))


def test_alpha_keys():
    references = ["[Lee99] L. Lee. Moths. 1999.", "[KWO+03] S. Kim, Y. Wu, et al. Bats. 2003."]
    text = "See [Lee99, p. 3] and [KWO+03, Lee99, Nov04], but not [sic] or [CLS]."
    expected = on("[Lee99, p. 3]", 1) + on("KWO+03", 2) + on("Lee99", 1) + on("Nov04", None)
    assert numbers(text, references) == expected


def test_a_name_before_a_number_is_the_same_citation():
    references = ["1. Lee L, Kim S, Wu Y. Moths. 1999.", "2. Okafor N. Bats. 2003."]
    paper = paper_of("Lee et al. [1] and Okafor (2003) [2] agree. Okafor's is best.", references)
    assert cited(paper) == [("[1]", "r1"), ("[2]", "r2")]
    assert cited(paper, "name") == [("Okafor", "r2")]


def test_footnote_signs_in_an_author_year_paper_cite_nothing():
    references = ["Lee, L. (1999). Moths.", "Wu, Y. (2003). Bats."]
    assert numbers("Lee (1999) counts them.^{1} So do we.^{2}", references) == on("Lee (1999)", 1)


def test_a_list_without_numbers_is_cited_in_order_unless_the_numbers_overrun_it():
    references = ["Lee L. Moths. 1999.", "Wu Y. Bats. 2003."]
    assert numbers("Known [2].", references) == on("[2]", 2)
    assert numbers("Known [2] and [3].", references) == on("[2]", None) + on("[3]", None)


def test_without_a_list_citations_are_found_but_unresolved():
    assert numbers("Known [2] and [3].", []) == on("[2]", None) + on("[3]", None)
