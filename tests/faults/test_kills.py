"""Real processes, killed outright in the middle of their work."""

import random
import time
from contextlib import closing
from datetime import timedelta

import pytest
from openpyxl import load_workbook
from sqlalchemy import select, update

from annotator.domain.document import ImportedLabel
from annotator.services.core import jobs
from annotator.services.importing.imports import ImportOptions
from annotator.services.learner.training_runs import is_running, last_training
from annotator.storage.integrity import file_damage, history_mismatches
from annotator.storage.tables.base import now
from annotator.storage.tables.jobs import Job
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.papers import PaperRow
from annotator.worker.runner import run_waiting_jobs
from tests.support.labellers import ZONES, Client, Labeller, check_nothing_is_lost, labelling
from tests.support.servers import command, kill_outright, wait_for
from tests.support.studies import bring_in, run, small_paper


def test_ten_kills_while_four_people_label_lose_nothing(project, paper, server):
    people, chance = [Labeller(project, name, paper) for name in "abcd"], random.Random(0)

    def acknowledged():
        return sum(len(each.acknowledged) for each in people)

    for _ in range(10):
        with labelling(people, server.port):
            before = acknowledged()
            wait_for(lambda before=before: acknowledged() > before)
            time.sleep(chance.uniform(0, 0.3))
            kill_outright(server.process)
        check_nothing_is_lost(project, people)
        server.start()
    with closing(Client(server.port, people[0].token)) as client:
        people[0].label(client)
    with project.database.read() as session:
        assert people[0].stored(session) == people[0].acknowledged


def test_a_learner_killed_in_training_is_started_again_and_finishes(project, paper, server):
    def training():
        with project.database.read() as session:
            return last_training(session, "zones")

    def learner_at_work():
        """It is frozen for the look, so that the training cannot end before the kill."""
        person.label(client)
        for _ in range(1000):
            learner.suspend()
            if is_running(training()):
                return training()
            learner.resume()
            time.sleep(0.01)
        return None

    person, learner = Labeller(project, "ann", paper), wait_for(lambda: server.child("learner"))
    with closing(Client(server.port, person.token)) as client:
        interrupted = wait_for(learner_at_work, 300)
        learner.kill()
        person.label(client)
    assert server.said(r"The (\w+) ended with status .*\. Starting it again") == "learner"
    wait_for(lambda: training().id > interrupted.id and training().quality, 300)
    assert training().error is None
    check_nothing_is_lost(project, [person])


def test_no_process_outlives_a_server_that_is_asked_to_stop(server):
    children = [wait_for(lambda name=name: server.child(name)) for name in ("learner", "runner")]
    server.stop()
    assert not any(child.is_running() for child in children)


def test_a_killed_import_leaves_whole_papers_and_a_second_one_finishes(project, tmp_path):
    def stored():
        query = select(PaperRow.sentences, Assignment.labelled).outerjoin(Assignment)
        with project.database.read() as session:
            return [tuple(row) for row in session.execute(query)]

    table = tmp_path / "labels.csv"
    rows = (f"d{n // 20},This is sentence {n}.,{ZONES[n % 7]},ann\n" for n in range(3000))
    table.write_text("document,text,label,annotator\n" + "".join(rows), "utf-8")
    with command(project, "import", table) as importing:
        wait_for(stored)
        kill_outright(importing)
    assert len(stored()) < 150
    assert set(stored()) == {(20, 20)}
    with project.database.read() as session:
        assert file_damage(session.connection()) + history_mismatches(session.connection()) == []
    run(project, "import", table)
    assert stored() == [(20, 20)] * 150


def test_a_killed_export_leaves_the_earlier_file_and_the_next_clears_up(project, tmp_path):
    sentences = [f"This is sentence {number}." for number in range(3000)]
    labels = [ImportedLabel(f"s{number}", "OWN") for number in range(1, 3001)]
    bring_in(project, small_paper("long", [sentences]), labels, ImportOptions(gold=True))
    (folder := tmp_path / "out").mkdir()
    (file := folder / "gold.xlsx").write_bytes(b"earlier")
    words = ("export", "--scheme", "zones", "--format", "xlsx", "-o", file)
    with command(project, *words) as exporting:
        wait_for(lambda: list(folder.glob("*/*/file")))
        kill_outright(exporting)
    assert file.read_bytes() == b"earlier"
    run(project, *words)
    assert list(folder.iterdir()) == [file]
    assert load_workbook(file).worksheets[0].max_row == 3001


@pytest.mark.parametrize(("kills", "state"), [(1, "done"), (2, "failed")])
def test_a_job_whose_runner_died_is_tried_once_more(project, kills, state):
    job = jobs.submit(project, None, "backup", {})
    for _ in range(kills):
        assert jobs.claim(project, ["backup"]).id == job.id
        assert jobs.claim(project, ["backup"]) is None
        with project.database.write() as session:
            session.execute(update(Job).values(alive_at=now() - timedelta(minutes=1)))
    run_waiting_jobs(project)
    job = jobs.get_job(project, job.id)
    assert (job.state, "interrupted twice" in (job.error or "")) == (state, kills == 2)
