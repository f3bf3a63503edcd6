import pytest

from annotator.services.core.blindness import BlindError, record_exposure, waive
from annotator.services.study.assignments import assign
from tests.support.studies import add_person, bring_in_text, give_labels, labelled


def names(labels):
    return {label.unit: label.label for label in labels}


def test_blind_agreement_keeps_a_leads_labels_as_they_stood_when_they_looked(project, lead, paper):
    assign(project, [paper], "lead", "zones", blind=True)
    give_labels(project, lead, paper, ["AIM", "AIM", "AIM"])
    give_labels(project, lead, paper, ["OWN"])
    with pytest.raises(BlindError):
        record_exposure(project, lead, None, "an export")
    waive(project, lead, [1])
    record_exposure(project, lead, None, "an export")
    give_labels(project, lead, paper, {"s1": "OTHER", "s2": None, "s4": "BASIS"})
    now = labelled(project, paper)
    assert names(now.labels) == {"s1": "OTHER", "s3": "AIM", "s4": "BASIS"}
    assert names(now.blind_labels) == {"s1": "OWN", "s2": "AIM", "s3": "AIM"}


def test_someone_who_has_seen_labels_cannot_become_blind_again(project, lead, paper):
    record_exposure(project, lead, [1], "disagreements")
    assert "will not count as blind" in assign(project, [paper], "lead", "zones", True).warnings[0]
    give_labels(project, lead, paper, ["AIM"])
    assert labelled(project, paper).blind_labels == ()


def test_likely_duplicates_share_their_blindness(project):
    ann, title = add_person(project, "ann"), "Street lamps and the dawn chorus"
    first, _ = (bring_in_text(project, name, title=title) for name in ("wrens", "larks"))
    assign(project, [first], "ann", "citations", blind=True)
    with pytest.raises(BlindError):
        record_exposure(project, ann, [2], "suggestions")
