import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.domain.evidence import text_from
from annotator.domain.scheme import Scheme
from annotator.learning.language.answers import read_answers
from annotator.learning.language.prompt import passages
from tests.support.studies import small_paper

LABELS = [
    {"name": "Aim", "aliases": ["goal"]},
    {"name": "Own"},
    {"name": "Weak", "evidence": "required"},
    {"name": "None", "exclusive": True},
]
ONE = Scheme(name="s", unit="sentence", labels=LABELS)
SEVERAL = Scheme(name="s", unit="sentence", labels=LABELS, multiple=True)
PAPER = small_paper("robins")
[PASSAGE] = passages(PAPER, "sentence", {"s3", "s4"})


def read(answer, scheme=ONE):
    text = answer if isinstance(answer, str) else json.dumps(answer)
    return read_answers(text, scheme, PASSAGE, "llm")


def labels(answer, scheme=ONE):
    return {each.unit: each.label for each in read(answer, scheme).predictions}


@pytest.mark.parametrize(
    "text",
    [
        '{"2": {"label": "Aim", "evidence": null}}',
        'Certainly!\n```json\n{"2": " GOAL "}\n```\nAnything else?',
        '<think>Perhaps {"2": "Own"}</think>{"2": [{"label": "aim"}], "3": "Own"}',
    ],
)
def test_an_answer_is_read_however_it_is_wrapped(text):
    assert labels(text) == {"s4": "Aim"}


@pytest.mark.parametrize(
    "text",
    [
        "",
        "Aim",
        '{"2": "Aims"}',
        '{"2": "Aim or Own"}',
        '{"2": ["Aim", "Own"]}',
        '{"2": {"label": 1}}',
        '{"2": []}',
        '{"2": "Aim", "2": "Own"}',
        '{"0": "Aim", "3": "Aim"}',
        '{"2": {"label": "Aim", "evidence": "lamps lamps lam',
        '<think>Perhaps {"2": "Own"}, or',
        pytest.param('{"2":' * 5000 + "}", id="deep"),
    ],
)
def test_what_is_unclear_is_no_prediction(text):
    assert labels(text) == {}


def test_evidence_is_stored_in_the_papers_own_words_with_its_place():
    [found] = read({"1": {"label": "Weak", "evidence": "“COULD not … from noise.”"}}).predictions
    places = [(x.text, x.sentence, x.start) for x in found.evidence.passages]
    assert places == [("could not", "s3", 12), ("from noise", "s3", 37)]


@pytest.mark.parametrize("words", ["fails utterly", "could not … sing well", "one recorder"])
def test_evidence_that_is_not_in_the_paragraph_is_dropped_with_a_label_that_needs_it(words):
    found = read({n: {"label": x, "evidence": words} for n, x in (("1", "Weak"), ("2", "Aim"))})
    assert [(x.unit, x.label, x.evidence) for x in found.predictions] == [("s4", "Aim", None)]
    assert found.misquoted == 2


def test_the_dots_of_the_answers_pattern_are_no_misquotation():
    found = read({"1": {"label": "Aim", "evidence": "..."}})
    assert (found.predictions[0].evidence, found.misquoted) == (None, 0)


def test_several_labels_each_keep_their_evidence_and_one_bad_member_spoils_the_set():
    both = [{"label": "Weak", "evidence": "could not"}, {"label": "Aim", "evidence": "we test"}]
    [found] = read({"1": both, "2": ["Aim", "Gap"]}, SEVERAL).predictions
    assert found.label == "Aim; Weak"
    assert found.evidence.for_label("Weak").words == "could not"
    assert labels({"1": ["Aim", "None"], "2": ["Aim", "Weak"]}, SEVERAL) == {}


WORDS = st.sampled_from(["Aim", "weak", "None", ";", "Aim;Own", "lamps", "…", "\ud800", "\0", "("])
VALUES = st.recursive(
    WORDS | st.text(max_size=5) | st.none() | st.floats(),
    lambda inner: (
        st.lists(inner, max_size=3) | st.fixed_dictionaries({"label": inner, "evidence": inner})
    ),
    max_leaves=6,
)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.dictionaries(st.sampled_from("012"), VALUES), st.sampled_from([ONE, SEVERAL]))
def test_whatever_comes_gives_only_the_schemes_labels_and_the_papers_words(answer, scheme):
    for each in read(answer, scheme).predictions:
        assert each.unit in ("s3", "s4") and scheme.require(each.label).name == each.label
        for part in each.evidence.passages if each.evidence else ():
            assert text_from(PAPER, part.sentence)[part.start : part.end] == part.text


def test_each_unit_without_a_prediction_has_its_cause():
    assert read("Sorry").faults == {"form": 2}
    assert read({"1": "Motivation", "2": "Weak"}).faults == {"label": 1, "evidence": 1}
