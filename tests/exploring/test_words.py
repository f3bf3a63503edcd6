from collections import defaultdict

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.domain.errors import UserError
from annotator.exploring.words import concordance, marked, parse_terms, sentences_with


def find(query, *sentences):
    blocks = defaultdict(list, {key: [(0, each)] for key, each in concordance(sentences).items()})
    return sorted(
        set.intersection(*(set(sentences_with(term, blocks)) for term in parse_terms(query)))
    )


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("NAIVE", [0]),
        ("bayes naïve", [0]),
        ('"bayes naive"', []),
        ("“naive bayes”", [0]),
        ("model", [1]),
        ("model*", [0, 1]),
        ('"bayes mod*"', [0]),
        ("state-of-the-art", [1]),
        ('"models a"', []),
        ("鸟鸣", [2]),
        ("ΛΌΓΟΣ", [2]),
        ("100%_", []),
    ],
)
def test_words_and_phrases_are_found_whatever_their_case_and_accents(query, expected):
    assert (
        find(query, "Naïve Bayes models", "A state of the art model.", "城市鸟鸣 λογος") == expected
    )


def test_a_phrase_is_found_at_the_end_of_a_very_long_sentence():
    assert find('"dawn song"', "word " * 3000 + "dawn song", "song") == [0]


@pytest.mark.parametrize("query", ["?!", "a b c d e f g h i j k l m"])
def test_a_query_that_cannot_be_answered_is_refused(query):
    with pytest.raises(UserError, match="Search"):
        parse_terms(query)


PHRASES = st.lists(st.sampled_from(["a", "ab", "b", "é", "1"]), min_size=1, max_size=4)


@settings(derandomize=True, deadline=None, max_examples=150)
@given(st.lists(PHRASES.map(" ".join), max_size=6), PHRASES.map(" ".join))
def test_the_concordance_and_the_marks_agree_with_reading_every_sentence(sentences, phrase):
    expected = [number for number, text in enumerate(sentences) if f" {phrase} " in f" {text} "]
    assert find(f'"{phrase}"', *sentences) == expected
    for number, text in enumerate(sentences):
        pieces = marked(text, parse_terms(f'"{phrase}"'))
        assert "".join(each.text for each in pieces) == text
        assert any(each.is_hit for each in pieces) == (number in expected)
