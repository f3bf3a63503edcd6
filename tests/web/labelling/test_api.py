from urllib.parse import quote

import pytest

from annotator.services.learner.training import train_scheme
from annotator.services.study.assignments import assign
from tests.support.studies import add_person, bring_in_text, labelled, operation


@pytest.fixture
def ann(project, paper, client_of):
    add_person(project, "ann")
    assign(project, [paper], "ann", "zones", blind=False)
    return client_of("ann")


def send(client, *operations):
    return client.post("/api/v1/labels", json={"operations": operations}).json["results"]


def test_a_saved_label_comes_back_with_its_evidence_located(ann, paper):
    [answer] = send(ann, operation(f"{paper}/s4", "aim", evidence="HERE we  test"))
    assert answer["status"] == "saved"
    reply = ann.get(f"/api/v1/papers/{paper}?scheme=zones").json
    assert [each["label"] for each in reply["sentences"]][2:5] == [None, "AIM", None]
    assert reply["labels"][f"{paper}/s4"]["evidence"] == {
        "text": "Here we test",
        "sentence": f"{paper}/s4",
        "start": 0,
        "end": 12,
    }


def test_a_repeat_gets_the_first_answer_and_changes_nothing(project, ann, paper):
    first = operation(f"{paper}/s1", "AIM")
    answers = send(ann, first, operation(f"{paper}/s1", "OWN"), first | {"label": "OTHER"})
    assert answers[2] == answers[0]
    assert [label.label for label in labelled(project, paper).labels] == ["OWN"]


@pytest.mark.parametrize(
    ("fault", "cause"),
    [
        ({"label": "AIMM"}, "Did you mean “AIM”?"),
        ({"unit": "robins/s99"}, "no assignment"),
        ({"unit": "robins/c1"}, "labels sentences"),
        ({"scheme": "citations"}, "no assignment"),
        ({"scheme": "zone"}, "Did you mean “zones”?"),
        ({"base": "x"}, "base"),
        ({"note": "x" * 5001}, "note"),
        ({"note": "\ud800"}, "note"),
        ({"assignment": 10**30}, "assignment"),
        ({"evidense": "we test"}, "Did you mean “evidence”?"),
        ({"Notes": "why"}, "Did you mean “note”?"),
        ({"note\ud800": "why"}, "Did you mean “note”?"),
    ],
)
def test_a_refused_operation_has_its_reason_and_blocks_no_other(ann, paper, fault, cause):
    bad, good = send(ann, operation(f"{paper}/s1", "AIM") | fault, operation(f"{paper}/s2", "OWN"))
    assert (bad["status"], good["status"]) == ("refused", "saved")
    assert cause in bad["reason"]


def test_a_client_s_own_fields_are_ignored(ann, paper):
    own = {"time": 1, "comment": "", "note": "why", "notes": []}
    assert send(ann, operation(f"{paper}/s1", "AIM") | own)[0]["status"] == "saved"


def test_a_stale_tab_is_parked_with_all_that_follows_it(project, ann, paper):
    unit = f"{paper}/s1"
    send(ann, operation(unit, "AIM", base=0))
    stale = operation(unit, "OWN", base=0)
    answers = send(ann, stale, operation(unit, "OTHER", base=0, follows=stale["id"]))
    assert [answer["status"] for answer in answers] == ["parked", "parked"]
    assert labelled(project, paper).labels[0].label == "AIM"


def test_operations_made_offline_follow_one_another(project, ann, paper):
    first = operation(f"{paper}/s1", "AIM", base=0)
    answers = send(ann, first, operation(f"{paper}/s1", None, base=0, follows=first["id"]))
    assert [answer["version"] for answer in answers] == [1, 2]
    assert labelled(project, paper).labels == ()


def test_an_annotator_reaches_only_their_own_papers(project, ann):
    other = bring_in_text(project, "wrens")
    assert ann.get(f"/api/v1/papers/{other}?scheme=zones").status_code == 404
    assert send(ann, operation(f"{other}/s1", "AIM"))[0]["status"] == "refused"


def test_blind_work_in_one_scheme_hides_suggestions_in_all(project, ann, paper):
    train_scheme(project, "zones")
    address = f"/api/v1/papers/{paper}?scheme=zones"
    assert len(ann.get(address).json["suggestions"]) == 8
    assign(project, [paper], "ann", "citations", blind=True)
    assert "suggestions" not in ann.get(address).json


@pytest.mark.parametrize("body", ["", "[]", '{"operations": 3}', "{", "[" * 5000], ids=len)
def test_a_malformed_request_is_told_the_right_shape(ann, body):
    reply = ann.post("/api/v1/labels", data=body)
    assert (reply.status_code, "operations" in reply.json["error"]) == (400, True)


@pytest.mark.parametrize("key", ["https://example.org/10.1/a", "/data/a", "../a", "a/", "a #?%20é"])
def test_a_paper_is_reached_whatever_its_id(project, ann, key):
    assign(project, [bring_in_text(project, key, ["Wrens sing."])], "ann", "zones")
    written = ann.application.url_map.bind("").build("api.paper", {"key": key})
    assert "/../" not in written
    for address in (written, f"/api/v1/papers/{quote(key, safe='')}"):
        assert ann.get(address).json["id"] == key
    assert send(ann, operation(f"{key}/s1", "AIM"))[0]["status"] == "saved"


def test_the_lead_is_told_when_blind_work_holds_suggestions_back(project, ann, paper):
    assert assign(project, [paper], "ann", "zones", blind=False).warnings == []
    assign(project, [paper], "ann", "citations", blind=True)
    [warning] = assign(project, [paper], "ann", "zones", blind=False).warnings
    assert f"ann gets no suggestions on {paper}" in warning


def test_a_repeat_gets_the_first_answer_though_either_is_malformed(project, ann, paper):
    good, bad = operation(f"{paper}/s1", "AIM"), operation(None, "OWN")
    first = send(ann, good, bad)
    assert send(ann, good | {"unit": None}, bad | {"unit": f"{paper}/s2"}) == first
    assert [label.label for label in labelled(project, paper).labels] == ["AIM"]
