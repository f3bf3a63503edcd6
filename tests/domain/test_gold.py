"""Which label becomes gold, and which units stay disputed."""

from itertools import permutations

import pytest

from annotator.domain.evidence import Evidence
from annotator.domain.gold import GOLD_RULES, Settlement, settle
from annotator.domain.label import Gold, Label
from annotator.domain.paper import Paper
from annotator.domain.snapshot import LabelledPaper

IMPORTED = Gold("s1", "OTHER", "imported")
ADJUDICATED = Gold("s1", "BASIS", "adjudicated", reason="It credits a method.")
DISPUTED = Settlement({}, ("s1",))


def said(names):
    return [Label("s1", f"annotator-{n}", name) for n, name in enumerate(names.split())]


def settled(labels, decisions=(), rule="default"):
    return settle(LabelledPaper(Paper("p"), tuple(labels), tuple(decisions)), GOLD_RULES[rule])


def decided(gold):
    return Settlement({"s1": gold}, ())


@pytest.mark.parametrize(
    ("names", "rule", "basis"),
    [
        ("AIM", "default", "single"),
        ("AIM AIM", "default", "unanimous"),
        ("AIM AIM", "checked", "unanimous"),
        ("AIM AIM AIM", "majority", "unanimous"),
        ("OWN AIM AIM", "majority", "majority"),
    ],
)
def test_gold_says_what_it_rests_on(names, rule, basis):
    assert settled(said(names), rule=rule) == decided(Gold("s1", "AIM", basis))


@pytest.mark.parametrize("rule", ["default", "checked"])
def test_a_majority_decides_only_when_asked_to(rule):
    assert settled(said("AIM AIM OWN"), rule=rule) == DISPUTED


@pytest.mark.parametrize("rule", GOLD_RULES)
@pytest.mark.parametrize(
    "names", ["AIM OWN", "AIM AIM OWN OWN", "AIM OWN BASIS", "AIM AIM OWN BASIS"]
)
def test_a_tie_or_a_mere_plurality_stays_disputed(names, rule):
    assert settled(said(names), rule=rule) == DISPUTED


def test_an_unchecked_label_is_neither_checked_gold_nor_a_dispute():
    assert settled(said("AIM"), rule="checked") == Settlement({}, ())


@pytest.mark.parametrize("decisions", list(permutations([IMPORTED, ADJUDICATED])))
def test_adjudication_beats_imported_gold_and_settles_a_dispute(decisions):
    assert settled(said("AIM OWN"), decisions) == decided(ADJUDICATED)


@pytest.mark.parametrize("names", ["", "AIM AIM"])
def test_imported_gold_stands_whatever_annotators_say(names):
    assert settled(said(names), [IMPORTED]) == decided(IMPORTED)


@pytest.mark.parametrize("again", ["AIM", "OWN"])
def test_a_second_round_neither_confirms_nor_disputes(again):
    labels = [Label("s1", "a", "AIM"), Label("s1", "a", again, round=2)]
    assert settled(labels) == decided(Gold("s1", "AIM", "single"))


def test_evidence_comes_from_the_winning_side():
    labels = [
        Label("s1", "a", "OWN", evidence=Evidence("we measured")),
        Label("s1", "b", "AIM"),
        Label("s1", "c", "AIM", evidence=Evidence("our goal")),
    ]
    assert settled(labels, rule="majority").gold["s1"].evidence == Evidence("our goal")


def test_a_dispute_on_one_unit_leaves_the_others_gold():
    result = settled([*said("AIM OWN"), Label("s2", "a", "OWN")])
    assert result == Settlement({"s2": Gold("s2", "OWN", "single")}, ("s1",))
