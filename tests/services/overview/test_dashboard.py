from datetime import timedelta
from unittest.mock import patch

import pytest
from lxml import html
from sqlalchemy import update

from annotator.services.labelling.questions import ask
from annotator.services.overview.dashboard import read_dashboard
from annotator.services.overview.periodic_tasks import run_periodic_tasks
from annotator.services.review.decisions import decide
from annotator.services.study.assignments import assign, reopen
from annotator.services.study.progress import get_progress
from annotator.storage.tables.base import now
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.study import Tally
from tests.support.plans import ZONES, add_papers, finish, start_zones, work_on
from tests.support.studies import add_person, give_labels, page_words


@pytest.fixture
def team(project):
    """Each has the same five papers of eight sentences."""
    add_papers(project, 5)
    people = [add_person(project, name) for name in ("ann", "ben")]
    start_zones(project, people, per_paper=2, assisted=False)
    return people


def progress_in(project, days):
    with patch("annotator.services.study.progress.now", return_value=now() + timedelta(days)):
        return get_progress(project)


def test_the_study_ends_when_its_slowest_person_does(project, team):
    ann, ben = team
    assert progress_in(project, 0).last is None
    finish(project, ann, "p0")
    finish(project, ann, "p1")
    finish(project, ben, "p0")
    run_periodic_tasks(project)
    with project.database.read() as session:
        began = session.query(Tally).first().day
    progress = progress_in(project, 3)
    assert (progress.work.done, progress.work.left, progress.work.share) == (24, 56, 0.3)
    assert [worker.pace for worker in progress.workers] == [16 / 4, 8 / 4]
    assert (progress.last.person.name, progress.last.finish) == ("ben", began + timedelta(3 + 16))
    assert [count for _, count in progress.days[-4:]] == [24, 0, 0, 0]
    assert progress_in(project, 20).last is None


def test_units_skipped_in_a_paper_that_was_handed_in_are_not_left_to_do(project, team):
    finish(project, team[0], "p0", ZONES[:2])
    assert progress_in(project, 0).work.left == 72


def test_it_says_what_needs_the_lead(project, lead, team, client_of):
    ann, ben = team
    assert ">Nothing.<" in client_of("lead").get("/dashboard").text
    ask(project, ann, work_on(project, ann, "p1").id, "p1/s1", "Is this an aim?")
    finish(project, ann, "p0")
    finish(project, ben, "p0", ["OWN", "OWN", "OWN", *ZONES[3:]])
    give_labels(project, ann, "p2", ["OWN"])
    decide(project, lead, "zones", "p0/s1", "OWN")
    add_person(project, "cai")
    (project.folder / "schemes" / "citations.toml").write_text("unit = ", "utf-8")
    with project.database.write() as session:
        begun = update(Assignment).where(Assignment.user_id == ben.id, Assignment.labelled > 0)
        session.execute(begun.values(active_at=now() - timedelta(8)))
    run_periodic_tasks(project)

    page = client_of("lead").get("/dashboard").text
    for need in (
        "Answer 1 open question",
        "Settle 2 disagreements in Argumentative zones",
        "cai has no papers",
        "ben has not labelled for over a week",
        "An edit to citations did not load",
    ):
        assert need in page
    assert [each.person.name for each in read_dashboard(project, lead).needs.quiet] == ["ben"]


def test_its_disagreements_are_adjudications_in_finished_papers(project, lead, team, client_of):
    ann, ben = team
    for paper in ("p0", "p1"):
        finish(project, ann, paper)
    first = finish(project, ben, "p0", ["OWN", "OWN", "OWN", *ZONES[3:]])
    give_labels(project, ben, "p1", ["OWN"])
    decide(project, lead, "zones", "p0/s1", "OWN")
    reopen(project, first.id)
    finish(project, ben, "p0", ["AIM"])  # a change under the decision, to look at again
    run_periodic_tasks(project)
    assert read_dashboard(project, lead).needs.disputed == {"zones": 3}
    page = client_of("lead").get("/adjudication?scheme=zones").text
    assert "4 sentences in 2 papers" in page
    assert "Of these, 3 are in papers that all have handed in." in page

    assign(project, ["p0"], "lead", "citations", blind=True)
    assert read_dashboard(project, lead).needs.disputed == {}


def test_labels_to_review_in_one_paper_lead_straight_there(project, lead, team, client_of):
    client = client_of("lead")
    for paper, heading in (("p0", "to review"), ("p1", "Papers")):
        give_labels(project, team[0], paper, ["AIM"])
        client.post(
            "/api/v1/mends", json={"paper": paper, "edit": {"kind": "join", "sentence": "s1"}}
        )
        run_periodic_tasks(project)
        page = html.fromstring(client.get("/dashboard").text)
        [address] = page.xpath("//a[starts-with(., 'Review ')]/@href")
        assert heading in page_words(client.get(address), "//h1")
