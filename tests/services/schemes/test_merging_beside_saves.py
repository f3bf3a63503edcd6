"""A merge of labels while people go on saving under the old name, and one that is killed."""

import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from datetime import timedelta
from threading import Barrier
from types import SimpleNamespace

import pytest
from sqlalchemy import select

from annotator.domain.errors import UserError
from annotator.services.admin.project_folder import open_project
from annotator.services.core import jobs
from annotator.services.core.schemes import get_scheme
from annotator.services.exports.export_request import ExportRequest
from annotator.services.exports.exports import prepare
from annotator.services.labelling.hand_in import hand_in
from annotator.services.review.decisions import decide
from annotator.services.schemes import merging
from annotator.services.schemes.scheme_editing import draft_of, get_version, save_scheme
from annotator.services.schemes.scheme_files import file_of, load_edited_files
from annotator.services.study.assignments import assign, list_assignments
from annotator.storage.integrity import history_mismatches
from annotator.storage.tables.study import Relabelling
from annotator.worker.runner import run_waiting_jobs
from tests.support.studies import add_person, bring_in_text, give_labels, labelled

PAPERS = ("bats", "moths", "owls", "voles")
KILLED = """
import os, sys
from pathlib import Path
from annotator.services.core.people import list_people
from annotator.services.core.project import Project
from annotator.services.schemes import merging
from annotator.services.schemes.scheme_editing import save_scheme

def die_in_the_third_write(session, losers, calls=[]):
    calls.append(losers)
    return set() if len(calls) < 3 else os._exit(9)

merging.LABELS_PER_WRITE, merging._give_back = 1, die_in_the_third_write
project = Project.at(Path(sys.argv[1]))
lead = next(each for each in list_people(project) if each.role == "lead")
save_scheme(project, lead, "zones", sys.stdin.buffer.read().decode(), 1, {"basis": "other"})
"""


@pytest.fixture
def ann(project, monkeypatch):
    """She has labelled in four papers, and a merge takes one write for each."""
    monkeypatch.setattr(merging, "LABELS_PER_WRITE", 1)
    person = add_person(project, "ann")
    for name in PAPERS:
        assign(project, [bring_in_text(project, name)], "ann", "zones", blind=True)
        give_labels(project, person, name, ["BASIS", "AIM"])
    return person


def without(project, *removals):
    draft = draft_of(project, "zones")
    for removal in removals:
        draft.remove(*removal)
    return draft.text


def between_writes(monkeypatch, *steps):
    """Run each of these in one of the merge's rests. Gives those that are still to run."""
    left = list(steps)
    monkeypatch.setattr(merging, "time", SimpleNamespace(sleep=lambda _: left and left.pop(0)()))
    return left


def names(project):
    return [[each.label for each in labelled(project, paper).labels] for paper in PAPERS]


def recorded(project):
    with project.database.read() as session:
        assert history_mismatches(session.connection()) == []
        rows = session.scalars(select(Relabelling).order_by(Relabelling.label))
        return [(x.version, x.label, x.became, x.labels, x.decisions) for x in rows]


def test_saves_and_decisions_between_the_writes_of_a_merge_follow_it(
    project, lead, ann, monkeypatch
):
    def save_behind_and_ahead():
        give_labels(project, ann, "bats", {"s3": "BASIS"})
        give_labels(project, ann, "voles", {"s3": "BASIS"})

    def save_and_decide_behind():
        give_labels(project, ann, "moths", {"s2": "BASIS"}, base=1)
        decide(project, lead, "zones", "bats/s2", "BASIS")

    left = between_writes(monkeypatch, save_behind_and_ahead, list, save_and_decide_behind)
    save_scheme(project, lead, "zones", without(project, ("basis", "other")), 1, {"basis": "other"})
    assert not left
    assert names(project) == [
        ["OTHER", "AIM", "OTHER"],
        ["OTHER", "OTHER"],
        ["OTHER", "AIM"],
        ["OTHER", "AIM", "OTHER"],
    ]
    assert [each.label for each in labelled(project, "bats").decisions] == ["OTHER"]
    assert recorded(project) == [(2, "basis", "other", 7, 1)]


def test_an_unused_label_that_goes_and_is_given_meanwhile_does_not_stop_the_merge(
    project, lead, ann, monkeypatch
):
    between_writes(monkeypatch, lambda: give_labels(project, ann, "bats", {"s3": "CONTRAST"}))
    text = without(project, ("basis", "other"), ("contrast", "own"))
    save_scheme(project, lead, "zones", text, 1, {"basis": "other"})
    assert names(project)[0] == ["OTHER", "AIM", "OWN"]
    assert recorded(project) == [(2, "basis", "other", 4, 0), (2, "contrast", "own", 1, 0)]


def test_labels_cleared_over_several_writes_open_their_papers_again(project, lead, ann):
    for each in list_assignments(project):
        hand_in(project, ann, each.id)
    save_scheme(project, lead, "zones", without(project, ("basis",)), 1, {"basis": None})
    assert names(project) == [["AIM"]] * 4
    assert [(each.state, each.labelled) for each in list_assignments(project)] == [("open", 1)] * 4


def test_labels_that_change_places_move_once(project, lead, ann):
    text = get_version(project, "zones", "scheme").text
    save_scheme(project, lead, "zones", text, 1, {"basis": "aim", "aim": "basis"})
    assert names(project) == [["AIM", "BASIS"]] * 4


def test_a_half_merged_scheme_is_neither_read_whole_nor_changed(project, lead, ann, monkeypatch):
    def try_all():
        with pytest.raises(UserError, match="are being merged"):
            names(project)
        with project.database.read() as session, pytest.raises(UserError, match="being merged"):
            prepare(project, session, ExportRequest("zones"))
        file = file_of(project, "zones", "scheme")
        file.write_text(file.read_text("utf-8") + "# A remark.\n", "utf-8")
        assert "are being merged" in load_edited_files(project)[0]
        assert labelled(project, "bats", "citations").labels == ()

    left = between_writes(monkeypatch, try_all)
    text = without(project, ("basis", "other"))
    notes = save_scheme(project, lead, "zones", text, 1, {"basis": "other"})
    assert not left
    assert "zones.toml.unloaded" in notes[0]


def by_opening(project, lead):
    with closing(open_project(project.folder)):
        pass


def by_a_job(project, lead):
    job = jobs.submit(project, None, "backup", {})
    run_waiting_jobs(project)
    assert jobs.get_job(project, job.id).state == "done"


@pytest.mark.parametrize("resume", [by_opening, by_a_job])
def test_a_merge_that_was_killed_is_finished(project, lead, ann, monkeypatch, resume):
    text, line = without(project, ("basis", "other")), [sys.executable, "-c", KILLED]
    killed = subprocess.run([*line, project.folder], input=text.encode(), check=False)
    assert killed.returncode == 9
    assert "basis" in get_scheme(project, "zones").by_id
    give_labels(project, ann, "bats", {"s3": "BASIS"})
    monkeypatch.setattr(merging, "_ABANDONED", timedelta(seconds=0.3))
    resume(project, lead)
    assert names(project) == [["OTHER", "AIM", "OTHER"], *[["OTHER", "AIM"]] * 3]
    assert recorded(project) == [(2, "basis", "other", 5, 0)]
    assert file_of(project, "zones", "scheme").read_text("utf-8") == text


def test_labels_saved_around_a_merge_all_end_up_under_the_new_name(project, lead):
    paper, team = bring_in_text(project, "moths"), [add_person(project, x) for x in ("ann", "bea")]
    for person in team:
        assign(project, [paper], person.name, "zones", blind=True)
        give_labels(project, person, paper, {"s1": "BASIS", "s2": "BASIS"})
        give_labels(project, person, paper, {"s2": "BASIS"}, shown="BASIS")
    draft, together = draft_of(project, "zones"), Barrier(3)
    draft.remove("basis", "other")

    def keep_saving(person):
        together.wait(20)
        for number in range(3, 9):
            give_labels(project, person, paper, {f"s{number}": "BASIS"}, scheme_version=1)

    with ThreadPoolExecutor() as pool:
        saving = pool.map(keep_saving, team)
        together.wait(20)
        save_scheme(project, lead, "zones", draft.text, 1, {"basis": "other"})
        list(saving)
    found = labelled(project, paper)
    assert [each.label for each in found.labels] == ["OTHER"] * 16
    assert [each.label for each in found.superseded] == ["OTHER"] * 2
    with project.database.read() as session:
        assert history_mismatches(session.connection()) == []
