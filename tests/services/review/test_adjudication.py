"""Finding what the lead must settle, deciding it, and what a decision leaves alone."""

import json

import pytest

from annotator.domain.errors import ForbiddenError, UserError
from annotator.domain.evidence import Evidence
from annotator.domain.gold import settle
from annotator.services.core.blindness import BlindError
from annotator.services.core.papers import paper_named
from annotator.services.core.schemes import get_guideline, get_scheme
from annotator.services.labelling.hand_in import hand_in
from annotator.services.review.adjudication import compare
from annotator.services.review.decisions import decide, make_example
from annotator.services.review.disputes import Focus, next_paper, overview
from annotator.services.study.assignments import assign, find_assignment
from annotator.services.study.discussion import open_discussion
from annotator.storage.tables.learning import StoredModel
from tests.support.studies import add_person, bring_in_text, give_labels, labelled, run

FIRST = ["BACKGROUND", "OTHER", "CONTRAST", "AIM", "BASIS", "OWN", "OWN", "OWN"]
SECOND = ["BACKGROUND", "OTHER", "OTHER", "AIM", "OWN", "OWN", "OWN", "BASIS"]


@pytest.fixture
def people(project, paper):
    """Two who differ on s3, s5 and s8."""
    people = [add_person(project, name) for name in ("first", "second")]
    for person, labels in zip(people, (FIRST, SECOND), strict=True):
        label_blind(project, person, paper, labels)
    return people


def label_blind(project, person, paper, labels):
    assign(project, [paper], person.name, "zones", blind=True)
    give_labels(project, person, paper, labels)


def finish(project, person, paper):
    with project.database.read() as session:
        found = find_assignment(session, person.id, paper_named(session, paper).id, "zones")
    hand_in(project, person, found.id)


def units(project, user, paper, **focus):
    found = compare(project, user, "zones", paper, Focus(**focus))[1]["units"]
    return {unit.rpartition("/")[2]: state for unit, state in found.items()}


def wanted(project, user, paper, **focus):
    return [key for key, state in units(project, user, paper, **focus).items() if state["wanted"]]


def counts(project, lead, **focus):
    return overview(project, lead, get_scheme(project, "zones"), Focus(**focus))


def test_only_units_with_different_labels_need_work(project, lead, paper, people):
    assert wanted(project, lead, paper) == ["s3", "s5", "s8"]
    found = units(project, lead, paper)
    assert found["s1"]["gold"]["basis"] == "unanimous"
    assert found["s3"]["gold"] is None
    assert counts(project, lead).pairs == {("BASIS", "OWN"): 2, ("CONTRAST", "OTHER"): 1}


def test_a_decision_settles_a_tie_and_can_be_taken_back(project, lead, paper, people):
    decide(project, lead, "zones", f"{paper}/s3", "contrast", reason=" It names a flaw. ")
    gold = settle(labelled(project, paper)).gold["s3"]
    assert (gold.label, gold.basis, gold.reason) == ("CONTRAST", "adjudicated", "It names a flaw.")
    assert wanted(project, lead, paper) == ["s5", "s8"]
    assert wanted(project, lead, paper, view="decided") == ["s3"]
    decide(project, lead, "zones", f"{paper}/s3", None)
    assert settle(labelled(project, paper)).disputed == ("s3", "s5", "s8")


def test_a_decision_changes_nobodys_label_nor_the_agreement(project, lead, paper, people):
    def report():
        found = json.loads(run(project, "agreement", "--scheme", "zones", "--json").stdout)
        return [found[key] for key in ("observed", "fleiss_kappa", "pairs", "labels")]

    before, labels = report(), labelled(project, paper).labels
    for unit in ("s1", "s3", "s5"):
        decide(project, lead, "zones", f"{paper}/{unit}", "OWN")
    assert (report(), labelled(project, paper).labels) == (before, labels)


def test_a_decision_takes_the_evidence_of_its_label_unless_given_some(project, lead, paper, people):
    give_labels(project, people[0], paper, {"s5": "BASIS"}, evidence="We use")
    give_labels(project, people[1], paper, {"s5": "OWN"}, evidence="the detector")
    decide(project, lead, "zones", f"{paper}/s5", "OWN")
    assert units(project, lead, paper)["s5"]["gold"]["evidence"]["text"] == "the detector"
    decide(project, lead, "zones", f"{paper}/s5", "OWN", evidence=Evidence("one RECORDER"))
    assert settle(labelled(project, paper)).gold["s5"].evidence == Evidence(
        "one recorder", "s6", 10, 22
    )


@pytest.mark.parametrize(
    ("label", "fields", "flagged"),
    [
        ("OWN", {}, True),
        ("CONTRAST", {}, True),
        (None, {}, True),
        ("OTHER", {"note": "On reflection, the same."}, False),
    ],
)
def test_a_decision_is_flagged_when_a_label_under_it_changes(
    project, lead, paper, people, label, fields, flagged
):
    decide(project, lead, "zones", f"{paper}/s3", "CONTRAST")
    give_labels(project, people[1], paper, {"s3": label}, **fields)
    assert wanted(project, lead, paper, view="changed") == ["s3"] * flagged
    assert ("s3" in wanted(project, lead, paper)) == flagged
    assert settle(labelled(project, paper)).gold["s3"].label == "CONTRAST"
    decide(project, lead, "zones", f"{paper}/s3", "CONTRAST")
    assert counts(project, lead).counts["changed"] == 0


def test_a_late_label_flags_only_a_decision_that_it_contradicts(project, lead, paper, people):
    for unit in ("s3", "s5", "s8"):
        decide(project, lead, "zones", f"{paper}/{unit}", "OWN")
    late = add_person(project, "late")
    label_blind(project, late, paper, {"s3": "OWN", "s5": "BASIS"})
    give_labels(project, late, paper, {"s8": None}, note="Not sure yet.")
    assert wanted(project, lead, paper) == ["s5"]


def test_one_pair_of_labels_is_followed_from_paper_to_paper(project, lead, paper, people):
    scheme, focus = get_scheme(project, "zones"), Focus(pair=("BASIS", "OWN"))
    for name, labels in (("wrens", ["AIM", "OWN"]), ("larks", ["BASIS", "OWN"])):
        other = bring_in_text(project, name, [[f"Only {name} are in this paper."]])
        for person, label in zip(people, labels, strict=True):
            label_blind(project, person, other, [label])
    first = next_paper(project, lead, scheme, focus, 0)
    second = next_paper(project, lead, scheme, focus, first.id)
    assert (first.key, second.key) == (paper, "larks")
    assert wanted(project, lead, paper, pair=focus.pair) == ["s5", "s8"]
    assert next_paper(project, lead, scheme, focus, second.id).key == paper
    decide(project, lead, "zones", "larks/s1", "OWN")
    assert next_paper(project, lead, scheme, focus, first.id) is None


def test_a_likely_mistake_is_wanted_until_the_lead_rules_on_it(project, lead, paper, people):
    mistake = {"paper": paper, "unit": "s4", "guessed": "OWN", "confidence": 0.9}
    with project.database.write() as session:
        session.add(StoredModel(scheme="zones", pickle=b"", signature="", mistakes=[mistake]))
    assert wanted(project, lead, paper, view="mistakes") == ["s4"]
    assert units(project, lead, paper)["s4"]["guess"] == {"label": "OWN", "confidence": 0.9}
    for person in people:
        finish(project, person, paper)
    open_discussion(project, paper, "zones")
    assert units(project, people[0], paper)["s4"]["guess"] is None
    decide(project, lead, "zones", f"{paper}/s4", "AIM")
    assert counts(project, lead, view="mistakes").papers == []


def test_a_lead_who_is_blind_on_a_paper_neither_sees_nor_decides(project, lead, paper, people):
    assign(project, [paper], lead.name, "citations", blind=True)
    found = counts(project, lead)
    assert (found.papers, found.pairs, found.counts["open"], found.hidden) == ([], {}, 0, 1)
    with pytest.raises(BlindError):
        units(project, lead, paper)
    with pytest.raises(BlindError):
        decide(project, lead, "zones", f"{paper}/s3", "OWN")


def test_annotators_see_each_other_only_once_the_paper_is_opened(project, lead, paper, people):
    for person in people:
        finish(project, person, paper)
    with pytest.raises(ForbiddenError):
        units(project, people[0], paper)
    open_discussion(project, paper, "zones")
    decide(project, lead, "zones", f"{paper}/s3", "CONTRAST")
    assert wanted(project, people[0], paper) == ["s3", "s5", "s8"]


def test_a_decision_becomes_an_example_once_nobody_is_blind(project, lead, paper, people):
    decide(project, lead, "zones", f"{paper}/s3", "CONTRAST", reason="It names a flaw.")
    finish(project, people[0], paper)
    with pytest.raises(UserError, match="still blind here: second"):
        make_example(project, lead, "zones", f"{paper}/s3")
    finish(project, people[1], paper)
    with pytest.raises(UserError, match="Settle this sentence first"):
        make_example(project, lead, "zones", f"{paper}/s5")
    assert make_example(project, lead, "zones", f"{paper}/s3") == 2
    text = get_guideline(project, "zones").text
    assert "> That survey could not separate light from noise." in text
    assert "It names a flaw." in text
