"""Saving several labels on a unit, each with its own evidence."""

import pytest

from annotator.domain.errors import UserError
from annotator.services.labelling.desk import paper_for
from annotator.services.labelling.hand_in import hand_in
from annotator.services.labelling.operations import save_operations
from annotator.services.labelling.own_search import search_own_labels
from annotator.services.study.assignments import assign
from tests.support.full_study import assignment_id
from tests.support.label_sets import MOVES, add_scheme
from tests.support.studies import give_labels, labelled, operation

EACH_ITS_OWN = {"text": "could not", "label": "Gap", "more": [{"text": "lamps", "label": "goal"}]}


@pytest.fixture(autouse=True)
def _moves(project, ann, paper):
    add_scheme(project)
    for scheme in ("moves", "zones"):
        assign(project, [paper], "ann", scheme)


def stored(project, ann, unit="s3", scheme="moves"):
    return paper_for(project, ann, "robins", scheme)["labels"][f"robins/{unit}"]


def test_a_set_is_sent_as_a_cell_or_as_a_list(project, ann):
    listed = {"id": "1", "unit": "robins/s4", "scheme": "moves", "labels": ["result", "Method"]}
    save_operations(project, ann, [operation("robins/s3", "result;Method", "moves"), listed])
    for unit in ("s3", "s4"):
        found = stored(project, ann, unit)
        assert (found["label"], found["labels"]) == ("Method; Result", ["Method", "Result"])


@pytest.mark.parametrize(
    ("scheme", "label", "why"),
    [("moves", "None; Aim", "None stands alone"), ("zones", "AIM; OWN", "takes one label")],
)
def test_a_set_that_the_scheme_forbids_is_refused(project, ann, scheme, label, why):
    [answer] = save_operations(project, ann, [operation("robins/s3", label, scheme)])
    assert answer["status"] == "refused"
    assert why in answer["reason"]


def test_each_label_needs_its_own_evidence(project, ann):
    work = assignment_id(project, ann, "robins", "moves")
    for_one = {"text": "could not", "label": "Gap"}
    give_labels(project, ann, "robins", {"s3": "Gap; Aim"}, "moves", evidence=for_one)
    with pytest.raises(UserError, match="1 label lacks evidence"):
        hand_in(project, ann, work)
    give_labels(project, ann, "robins", {"s3": "Gap; Aim"}, "moves", evidence=EACH_ITS_OWN)
    assert hand_in(project, ann, work).state == "handed_in"
    evidence = stored(project, ann)["evidence"]
    assert [(x["label"], x["sentence"]) for x in (evidence, *evidence["more"])] == [
        ("Gap", "robins/s3"),
        ("Aim", "robins/s2"),
    ]
    assert search_own_labels(project, ann, "moves", "lamps")["counts"] == [("Gap", 1), ("Aim", 1)]


def test_evidence_goes_with_its_label_and_follows_a_rename(project, ann):
    add_scheme(project, text=MOVES.replace('name = "Gap"', 'name = "Niche"'))
    sent = {"evidence": EACH_ITS_OWN, "scheme_version": 1}
    give_labels(project, ann, "robins", {"s3": "Gap; Method"}, "moves", **sent)
    [label] = labelled(project, "robins", "moves").labels
    assert label.label == "Niche; Method"
    assert [(x.label, x.text) for x in label.evidence.passages] == [("Niche", "could not")]


def test_any_scheme_takes_passages_of_several_paragraphs(project, ann):
    passages = {"text": "could not", "more": [{"text": "one recorder"}]}
    give_labels(project, ann, "robins", {"s3": "CONTRAST"}, evidence=passages)
    found = stored(project, ann, scheme="zones")
    assert "labels" not in found
    assert found["evidence"]["more"][0]["sentence"] == "robins/s6"
