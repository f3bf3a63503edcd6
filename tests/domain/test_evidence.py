"""Finding an annotator's evidence in the paper."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.domain.evidence import Evidence, locate, text_from
from annotator.domain.paper import Citation, Paper, Paragraph, Section, Sentence

FIRST = Paragraph(
    (
        Sentence("s1", "The old rule fails."),
        Sentence("s2", "We use [1] because it is fast, and we use [2].", (Citation("c1", 42, 45),)),
        Sentence("s3", "It was tried in a café."),
    )
)
SECOND = Paragraph((Sentence("s4", "The 𝛼 test fails (p < 0.05)."),))
PAPER = Paper("rules", sections=(Section("Method", (FIRST, SECOND)),))


def test_offsets_count_to_the_end_of_the_paragraph_and_no_further():
    assert text_from(PAPER, "s2").endswith("we use [2]. It was tried in a café.")


@pytest.mark.parametrize("unit", ["c1", "s99"])
def test_only_a_sentence_has_text_to_count_in(unit):
    assert text_from(PAPER, unit) == ""


@pytest.mark.parametrize(
    "selected", [Evidence("fails", "s4", 11, 16), Evidence("fails. We use", "s1", 13, 26)]
)
def test_a_selection_stays_where_it_was_made(selected):
    assert locate(PAPER, "s1", selected) == selected


@pytest.mark.parametrize(
    "position", [("s1", 0, 5), ("s99", 13, 18), ("s4", -17, -12), ("s1", 18, 13), ("s1", 13, None)]
)
def test_a_position_that_does_not_hold_the_words_is_corrected(position):
    assert locate(PAPER, "s1", Evidence("fails", *position)) == Evidence("fails", "s1", 13, 18)


@pytest.mark.parametrize(
    ("typed", "found"),
    [
        (" the  OLD\nrule ", Evidence("The old rule", "s1", 0, 12)),
        ("cafe\u0301", Evidence("café", "s3", 18, 22)),
        ("(p < 0.05)", Evidence("(p < 0.05)", "s4", 17, 27)),
    ],
)
def test_typed_words_are_found_as_the_paper_spells_them(typed, found):
    assert locate(PAPER, "s2", Evidence(typed)) == found


def test_the_units_own_paragraph_wins_over_a_closer_sentence_outside_it():
    assert locate(PAPER, "s3", Evidence("fails")).sentence == "s1"


def test_the_closest_sentence_of_the_paragraph_wins():
    assert locate(PAPER, "s3", Evidence("it")).sentence == "s3"


def test_a_citation_takes_the_occurrence_closest_to_it():
    assert locate(PAPER, "c1", Evidence("we use")) == Evidence("we use", "s2", 35, 41)


@pytest.mark.parametrize("typed", ["outperforms", "cause", "fail", ".*", " ", ""])
def test_text_that_is_not_whole_words_of_the_paper_is_kept_with_no_position(typed):
    assert locate(PAPER, "s2", Evidence(typed)) == Evidence(typed)


def test_evidence_for_an_unknown_unit_is_kept_with_no_position():
    assert locate(PAPER, "s99", Evidence("fails")) == Evidence("fails")


@settings(derandomize=True, database=None)
@given(st.sampled_from(PAPER.sentences), st.sampled_from(list(PAPER.units_by_id)), st.data())
def test_any_run_of_a_sentences_words_gets_a_position_that_holds_it(source, unit, data):
    words = source.text.split()
    first = data.draw(st.integers(0, len(words) - 1))
    typed = " ".join(words[first : data.draw(st.integers(first + 1, len(words)))])
    found = locate(PAPER, unit, Evidence(typed))
    assert text_from(PAPER, found.sentence)[found.start : found.end] == found.text
    assert found.text.lower() == typed.lower()
    assert locate(PAPER, unit, found) == found
