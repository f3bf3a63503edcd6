"""The learner and the job runner end when the project is quiet, and come back for any work."""

import threading
from contextlib import suppress

import psutil
import pytest

from annotator.services.core import jobs
from annotator.services.core.schemes import get_guideline
from annotator.services.learner.training_runs import last_training
from annotator.services.study.assignments import assign
from annotator.worker import lanes
from annotator.worker.supervisor import LEARNER, RUNNER, supervised
from tests.support.servers import command, wait_for
from tests.support.studies import give_labels


def is_running(name):
    for child in psutil.Process().children():
        with suppress(psutil.Error):
            if name in child.cmdline():
                return True
    return False


def wait_until_it_rests(name):
    wait_for(lambda: is_running(name))
    wait_for(lambda: not is_running(name))


@pytest.fixture
def resting_runner(project):
    with supervised(project, [RUNNER], quiet_seconds=2):
        wait_until_it_rests(RUNNER)
        yield


def test_a_job_wakes_the_runner_and_it_rests_again(project, lead, resting_runner):
    job = jobs.submit(project, lead, "backup", {})
    wait_for(lambda: jobs.get_job(project, job.id).state == "done")
    wait_for(lambda: not is_running(RUNNER))


def test_an_edited_file_wakes_it(project, resting_runner):
    (project.folder / "guidelines" / "zones.md").write_text("# Shorter\n", "utf-8")
    wait_for(lambda: get_guideline(project, "zones").text == "# Shorter\n")


def test_another_processes_write_wakes_it(project, resting_runner):
    with command(project, "user", "add", "ann") as process:
        process.communicate()
    wait_for(lambda: is_running(RUNNER))


def test_a_label_wakes_the_learner(project, paper, ann):
    def has_learnt():
        with project.database.read() as session:
            training = last_training(session, "zones")
        return training and training.finished_at and training.labels

    with supervised(project, [LEARNER], quiet_seconds=5):
        wait_until_it_rests(LEARNER)
        assign(project, [paper], "ann", "zones", blind=False)
        give_labels(project, ann, paper, ["AIM", "OWN"])
        wait_for(has_learnt, 300)


def test_a_child_that_is_slow_to_start_still_runs_every_task(monkeypatch):
    monkeypatch.setattr(lanes, "_LATE_SECONDS", 1.5)
    ran = threading.Event()
    assert lanes.run_until_quiet([lanes.Lane(ran.set, 60, late=True)], threading.Event(), 0)
    assert ran.is_set()
