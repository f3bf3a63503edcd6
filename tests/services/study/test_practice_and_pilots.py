"""Practice, pilots and discussion, second rounds, and the blind check, each up to the report."""

import json
from datetime import timedelta

import pytest
from sqlalchemy import update

from annotator.domain.errors import NotFoundError, UserError
from annotator.services.labelling.operations import save_operations
from annotator.services.overview.dashboard import read_dashboard
from annotator.services.overview.periodic_tasks import run_periodic_tasks
from annotator.services.review.decisions import decide
from annotator.services.study import practice_and_pilots
from annotator.services.study.assignments import assign
from annotator.services.study.discussion import may_discuss, open_discussion
from annotator.services.study.practice import feedback
from annotator.services.study.rounds import ask_again, list_rounds
from annotator.storage.tables.base import now
from annotator.storage.tables.labels import Assignment
from tests.support.plans import (
    ZONES,
    add_papers,
    finish,
    make_practice,
    sample_of,
    start_zones,
    work_of,
    work_on,
)
from tests.support.studies import add_person, give_labels, operation, run

TWO_WRONG = ["OWN", "OWN", *ZONES[2:]]


@pytest.fixture
def ben(project):
    return add_person(project, "ben")


def report(project, *options):
    return json.loads(run(project, "agreement", "--scheme", "zones", "--json", *options).stdout)


def exported(project, what):
    file = project.folder / f"{what}.jsonl"
    run(project, "export", "--scheme", "zones", "--what", what, "--format", "jsonl", "-o", file)
    return {json.loads(line)["document"] for line in file.read_text("utf-8").splitlines()}


def test_practice_gives_away_only_what_was_answered_and_scores_first_answers(project, lead, ann):
    add_papers(project, 2)
    make_practice(project, lead, "p0")
    start_zones(project, [ann])
    practice = work_of(project, ann)[0]
    assert (practice.kind, feedback(project, ann, practice.id)["units"]) == ("practice", {})

    give_labels(project, ann, "p0", ["OWN"])
    wrong = {"first": "OWN", "gold": "BACKGROUND", "right": False, "explanation": "Because 1."}
    assert feedback(project, ann, practice.id)["units"] == {"p0/s1": wrong | {"evidence": None}}
    give_labels(project, ann, "p0", ZONES)
    score = feedback(project, ann, practice.id)["score"]
    assert (score["right"], score["total"], score["finished"]) == (7, 8, True)
    with pytest.raises(NotFoundError):
        feedback(project, add_person(project, "other"), practice.id)


def test_the_score_shows_a_wrong_citation_in_its_sentence(project, lead, ann, paper, client_of):
    practice_and_pilots.set_purpose(project, [paper], "practice")
    decide(project, lead, "citations", f"{paper}/c2", "PUse", reason="They use it unchanged.")
    practice_and_pilots.give_out(project, paper, "citations")
    assign(project, [paper], "ann", "citations")
    give_labels(project, ann, paper, {"c2": "Neut"}, "citations")
    page = client_of("ann").get(f"/practice/{work_of(project, ann)[0].id}").text
    for words in ("0 of 1 right", "We use the detector", "For Okafor (2019)", "use it unchanged"):
        assert words in page


def test_practice_counts_in_nothing_else(project, lead, ann, ben):
    add_papers(project, 2)
    make_practice(project, lead, "p0")
    start_zones(project, [ann, ben], per_paper=2, assisted=False)
    for person in (ann, ben):
        finish(project, person, "p0")
        give_labels(project, person, "p1", ZONES[:3])
    assert report(project)["items"] == 3
    assert exported(project, "gold") == exported(project, "labels") == {"p1"}
    assert read_dashboard(project, lead).progress.work.done == 6
    with pytest.raises(UserError, match="stays a practice paper"):
        practice_and_pilots.set_purpose(project, ["p0"], "corpus")


def test_a_practice_paper_goes_out_once_it_has_its_gold_or_the_lead_says_so(project, lead, ann):
    add_papers(project, 2)
    start_zones(project, [ann])
    make_practice(project, lead, "p0")
    make_practice(project, lead, "p1", ZONES[:3])
    run_periodic_tasks(project)
    assert [each.paper.key for each in work_of(project, ann)] == ["p0"]
    assert read_dashboard(project, lead).needs.practice_without_gold == 1
    practice_and_pilots.give_out(project, "p1", "zones")
    assert feedback(project, ann, work_on(project, ann, "p1").id)["score"]["total"] == 3


@pytest.mark.parametrize("way_on", ["another try", "exemption"])
def test_work_waits_for_a_required_pass(project, lead, ann, way_on):
    def attempt():
        return save_operations(project, ann, [operation("p1/s1", "AIM")])[0]["status"]

    add_papers(project, 2)
    make_practice(project, lead, "p0")
    start_zones(project, [ann], pass_mark=0.8)
    assert attempt() != "saved"
    failed = finish(project, ann, "p0", TWO_WRONG)
    assert attempt() != "saved"
    assert [each.name for each in read_dashboard(project, lead).needs.failed_practice] == ["ann"]

    if way_on == "exemption":
        practice_and_pilots.exempt(project, ann.id, "zones")
    else:
        practice_and_pilots.try_again(project, failed.id)
        assert feedback(project, ann, work_on(project, ann, "p0").id)["units"] == {}
        finish(project, ann, "p0", ["OWN", *ZONES[1:]])
    assert read_dashboard(project, lead).needs.failed_practice == []
    assert attempt() == "saved"


def test_a_pilot_stays_out_of_the_headline_and_of_gold_until_the_lead_counts_it(project, ann, ben):
    add_papers(project, 2)
    practice_and_pilots.set_purpose(project, ["p0"], "pilot")
    start_zones(project, [ann, ben], per_paper=2, assisted=False)
    for person in (ann, ben):
        finish(project, person, "p0")
        give_labels(project, person, "p1", ZONES[:3])
    assert (report(project)["items"], exported(project, "gold")) == (3, {"p1"})
    practice_and_pilots.set_purpose(project, ["p0"], "corpus")
    assert (report(project)["items"], exported(project, "gold")) == (11, {"p0", "p1"})


def test_a_paper_opens_for_discussion_once_all_have_handed_it_in(
    project, lead, ann, ben, client_of
):
    add_papers(project, 1)
    practice_and_pilots.set_purpose(project, ["p0"], "pilot")
    start_zones(project, [ann, ben])
    paper_id = finish(project, ann, "p0").paper_id
    with pytest.raises(UserError, match="Only 1 of 2"):
        open_discussion(project, "p0", "zones")
    finish(project, ben, "p0", TWO_WRONG, note="Ben's doubt")
    before, client = report(project)["pilot"], client_of("ann")
    assert client.get("/adjudication/zones/p0").status_code == 403
    assert read_dashboard(project, lead).needs.pilots_to_discuss == 1

    open_discussion(project, "p0", "zones")
    assert "/adjudication/zones/p0" in client.get("/").text
    assert "s doubt" in client.get("/adjudication/zones/p0").text
    outsider = add_person(project, "cai")
    with project.database.read() as session:
        assert not may_discuss(session, outsider, paper_id, "zones")
        assert not may_discuss(session, ann, paper_id, "citations")
    assert report(project)["pilot"] == before


def wait(project, days):
    with project.database.write() as session:
        handed_in = update(Assignment).filter_by(state="handed_in")
        session.execute(handed_in.values(handed_in_at=now() - timedelta(days)))
    run_periodic_tasks(project)


def test_a_lone_annotator_gets_blind_papers_back_after_six_weeks(project, ann, client_of):
    add_papers(project, 2)
    start_zones(project, [ann])
    assert sample_of(project) == {"p1"}
    finish(project, ann, "p0")
    first = finish(project, ann, "p1", note="First thoughts")
    wait(project, 41)
    assert work_of(project, round=2) == []
    wait(project, 42)
    wait(project, 43)
    [second] = work_of(project, round=2)
    assert (second.paper.key, second.blind) == ("p1", True)

    client = client_of("ann")
    for address in ("/api/v1/papers/p1?scheme=zones", f"/desk/{second.id}", f"/desk/{first.id}"):
        assert "First thoughts" not in client.get(address).text
    finish(project, ann, "p1", TWO_WRONG)
    stability = report(project)["stability"]
    assert (stability["observed"]["value"], stability["independent"]) == (0.75, True)


def test_the_lead_asks_for_a_second_round_of_papers_that_were_handed_in(project, ann, ben):
    add_papers(project, 2)
    start_zones(project, [ann, ben])
    with pytest.raises(UserError, match="handed in"):
        ask_again(project, [work_on(project, ann, "p1").id], 7)
    ask_again(project, [finish(project, ann, "p1").id], 7)
    [coming] = list_rounds(project, None).coming
    assert coming.due - coming.first.handed_in_at == timedelta(7)
    wait(project, 7)
    assert work_on(project, ann, "p1").round == 2


def test_the_report_sets_a_blind_check_against_the_assisted_labels(project, ann, ben):
    add_papers(project, 3)
    start_zones(project, [ann, ben], sample_share=0)
    [check] = work_of(project, origin="check")
    paper, helped = check.paper.key, ann if check.user_id == ben.id else ben
    finish(project, check.user, paper, seconds=6)
    give_labels(project, helped, paper, TWO_WRONG[:2], shown="OWN", how="accepted", seconds=2)
    give_labels(project, helped, paper, {"s3": "CONTRAST"}, shown="OWN", seconds=2)
    give_labels(project, helped, paper, {"s4": "AIM"}, shown="AIM", how="accepted", seconds=2)

    found = report(project)["assistance"]
    assert (found["mixed"]["items"], found["mixed"]["observed"]["value"]) == (4, 0.5)
    assert [found["seconds"][way]["median"] for way in ("blind", "assisted")] == [6, 2]
    assert found["suggestions"]["wrong_accepted_share"]["value"] == pytest.approx(2 / 3)
