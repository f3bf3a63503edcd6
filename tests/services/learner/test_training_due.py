"""What the learner works on, when, and in which order."""

from dataclasses import replace
from datetime import timedelta

import pytest
from sqlalchemy import select, update

from annotator.services.labelling.desk import paper_for
from annotator.services.labelling.desk_page import open_desk
from annotator.services.labelling.queue import replace_queue, take_units
from annotator.services.learner.training import train_scheme
from annotator.services.learner.training_due import ask_for_guesses, due_schemes
from annotator.services.learner.training_runs import record_training, start_training
from annotator.services.study.assignments import assign
from annotator.storage.tables.base import now
from annotator.storage.tables.labels import Event
from annotator.storage.tables.learning import StoredSuggestions, Training
from annotator.storage.tables.schemes import SchemeRow
from annotator.worker.learner import Learner
from tests.support.plans import ZONES, work_of
from tests.support.studies import bring_in_text, give_labels, run


def with_pause(project, seconds):
    settings = project.config.learner.model_copy(update={"pause_seconds": seconds})
    return replace(project, config=project.config.model_copy(update={"learner": settings}))


@pytest.fixture
def eager(project):
    return with_pause(project, 0)


@pytest.fixture
def patient(project):
    """The labelling never pauses for long enough."""
    return with_pause(project, 600)


def long_papers(project, count):
    """Each fills a batch of its own."""
    names = [f"paper{letter}" for letter in "abcdef"[:count]]
    return [
        bring_in_text(
            project, name, [["Varga (2016) sang."] + [f"{name} {n}." for n in range(260)]]
        )
        for name in names
    ]


def open_paper(project, user, paper, scheme="zones"):
    (work,) = [each for each in work_of(project, user, scheme=scheme) if each.paper.key == paper]
    open_desk(project, user, work.id)


def has_suggestions(project, user, paper, scheme="zones"):
    return "suggestions" in paper_for(project, user, paper, scheme)


def test_training_is_due_once_after_labels_pause(project, eager, paper, ann):
    assign(project, [paper], "ann", "zones", blind=False)
    assert due_schemes(eager) == ["zones"]
    run(project, "train")
    assert due_schemes(eager) == []
    give_labels(project, ann, paper, ZONES)
    assert due_schemes(eager) == ["zones"]
    train_scheme(project, "zones", give_way=lambda: True)
    assert due_schemes(eager) == ["zones"]
    run(project, "train")
    (project.folder / "lexicons").mkdir()
    (project.folder / "lexicons" / "ours.toml").write_text('[words]\nDATA = ["song"]', "utf-8")
    assert due_schemes(eager) == ["zones"]


def test_an_unused_scheme_is_left_alone_until_its_guesses_are_asked_for(project, eager, paper, ann):
    def scored():
        Learner(eager).train_what_is_due()
        with project.database.read() as session:
            return set(session.scalars(select(StoredSuggestions.scheme)))

    assert scored() == set()
    assign(project, [paper], "ann", "citations", blind=True)
    assert scored() == {"citations"}
    ask_for_guesses(project, "zones")
    assert scored() == {"citations", "zones"}


def test_an_unused_schemes_failure_ends_with_its_cause(project, eager, paper):
    lexicon = project.folder / "lexicons" / "ours.toml"
    lexicon.parent.mkdir()
    lexicon.write_text("[[[", "utf-8")
    assert train_scheme(project, "zones").error
    lexicon.unlink()
    assert due_schemes(eager) == ["zones"]


def test_an_open_paper_without_suggestions_waits_for_no_pause_and_no_other_scheme(
    project, eager, patient, paper, ann
):
    for scheme in ("citations", "zones"):
        assign(project, [paper], "ann", scheme, blind=False)
    assert due_schemes(patient) == []
    open_paper(project, ann, paper)
    assert (due_schemes(patient), due_schemes(eager)) == (["zones"], ["zones", "citations"])


def test_a_paper_from_the_queue_counts_as_open(project, patient, ann):
    first, second = long_papers(project, 2)
    with project.database.write() as session:
        replace_queue(session, "zones", [(second, "s1")])
    take_units(project, ann, "zones")
    assert due_schemes(patient) == ["zones"]
    assign(project, [first], "ann", "zones", blind=False)
    train_scheme(project, "zones", give_way=lambda: True)
    assert [has_suggestions(project, ann, each) for each in (first, second)] == [False, True]


def test_a_paper_opened_during_a_run_is_scored_next(project, ann):
    papers, seen = long_papers(project, 4), []
    assign(project, papers, "ann", "zones", blind=False)

    def between_batches():
        seen.append([has_suggestions(project, ann, each) for each in papers])
        open_paper(project, ann, papers[-1])
        return False

    train_scheme(project, "zones", give_way=between_batches)
    assert seen[:2] == [[False] * 4, [True, False, False, True]]


def test_a_run_scores_what_is_opened_in_another_scheme_and_goes_on(project, patient, paper, ann):
    for scheme in ("citations", "zones"):
        assign(project, [paper], "ann", scheme, blind=False)
    start_training(project, "zones", only_if_idle=True)
    open_paper(project, ann, paper, "citations")
    assert Learner(patient).between_batches("zones") is False
    assert has_suggestions(project, ann, paper, "citations")


def test_a_run_starts_again_for_an_open_paper_that_came_after_it_began(project, patient, ann):
    start_training(project, "zones", only_if_idle=True)
    late = bring_in_text(project, "late")
    assign(project, [late], "ann", "zones", blind=False)
    assert Learner(patient).between_batches("zones") is False
    open_paper(project, ann, late)
    assert Learner(patient).between_batches("zones") is True


def test_runs_that_are_cut_short_still_reach_every_paper(project, ann):
    papers = long_papers(project, 3)
    assign(project, papers, "ann", "zones", blind=False)
    for _ in papers:
        train_scheme(project, "zones", give_way=iter([False, True]).__next__)
    assert all(has_suggestions(project, ann, each) for each in papers)


def test_labels_without_a_pause_are_learnt_each_time_that_they_double(project, patient, ann):
    (paper,) = long_papers(project, 1)
    assign(project, [paper], "ann", "zones", blind=True)
    trained = []
    for number in range(1, 86):
        give_labels(project, ann, paper, {f"s{number}": ZONES[number % 8]})
        trained += [train_scheme(project, name).labels for name in due_schemes(patient)]
    assert trained == [20, 40, 80]


@pytest.mark.parametrize(
    "last",
    [{"quality": {"units": 0}}, {}, {"error": "It broke."}],
    ids=["done", "killed", "failed"],
)
def test_a_clock_set_back_stops_no_training(project, paper, ann, last):
    assign(project, [paper], "ann", "zones", blind=True)
    training = start_training(project, "zones", only_if_idle=True)
    if last:
        record_training(project, training, finished_at=now(), **last)
    if "quality" in last:
        give_labels(project, ann, paper, ZONES)
    ahead = now() + timedelta(hours=1)
    with project.database.write() as session:
        session.execute(update(Training).values(started_at=ahead, alive_at=ahead))
        session.execute(update(SchemeRow).values(revised_at=ahead))
        session.execute(update(Event).values(at=ahead))
    assert due_schemes(project) == ["zones"]
