import json
import sqlite3
from contextlib import closing
from datetime import timedelta

import pytest
from sqlalchemy import delete, update

from annotator.services.admin.backups import note_copy
from annotator.services.admin.disks import synced_by
from annotator.services.admin.doctor import has_log_race
from annotator.services.learner.training_runs import record_training, start_training
from annotator.storage.tables.base import now
from annotator.storage.tables.labels import Assignment, CurrentLabel
from annotator.storage.tables.papers import PaperContent
from tests.support.studies import give_labels, run


@pytest.fixture(autouse=True)
def _labels(project, paper, lead):
    run(project, "assign", paper, "--to", "lead", "--scheme", "zones")
    give_labels(project, lead, paper, ["AIM", "OWN"])
    give_labels(project, lead, paper, ["OWN", None])


def said(project, check, level, status=0):
    report = json.loads(run(project, "doctor", "--json", status=status).stdout)
    assert report["healthy"] == (status == 0)
    found = (x["text"] for x in report["findings"] if (x["check"], x["level"]) == (check, level))
    return " ".join(found)


def test_a_sound_project_passes_despite_warnings(project):
    assert "(4)" in said(project, "history", "ok")
    assert "none yet" in said(project, "backups", "warning")
    assert "zones: the model is behind" in said(project, "learner", "warning")


def test_a_model_trained_on_every_label_is_up_to_date(project):
    run(project, "train", "--scheme", "zones")
    assert "zones: up to date" in said(project, "learner", "ok")


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (update(CurrentLabel).values(label="AIM"), "differ from their history: 2"),
        (update(CurrentLabel).values(version=1), "differ from their history: 2"),
        (delete(CurrentLabel).filter_by(label=None), "differ from their history: 1"),
        (update(Assignment).values(labelled=7), "progress differs"),
    ],
)
def test_labels_that_history_does_not_give_are_damage(project, damage, cause):
    with project.database.write() as session:
        session.execute(damage)
    assert cause in said(project, "history", "error", status=1)


@pytest.mark.parametrize(
    ("file", "text", "check", "cause"),
    [
        ("config.toml", "[server]\nprot = 1", "settings", "Did you mean “port”?"),
        ("config.toml", '[database]\nurl = "mysql://a:secret@b/c"', "settings", "postgresql://"),
        ("schemes/zones.toml", "unit = ", "schemes", "zones.toml"),
    ],
)
def test_an_invalid_file_is_an_error(project, file, text, check, cause):
    (project.folder / file).write_text(text, "utf-8")
    assert cause in said(project, check, "error", status=1)


@pytest.mark.parametrize("damage", ["overwritten", "cut short", "emptied", "deleted", "stranded"])
def test_a_damaged_file_is_an_error(project, damage):
    if not (file := project.database.file):
        pytest.skip("PostgreSQL keeps its own files")
    project.close()
    data, half = file.read_bytes(), file.stat().st_size // 2
    if damage == "stranded":
        with closing(sqlite3.connect(file)) as connection, connection:
            connection.execute("DELETE FROM units")
    elif damage == "deleted":
        file.unlink()
    else:
        spoilt = {"overwritten": data[:half] + b"\xff" * half, "cut short": data[:half]}
        file.write_bytes(spoilt.get(damage, b""))
    assert "backup" in said(project, "database", "error", status=1)
    if damage in ("emptied", "deleted"):
        assert "Restore a backup" in run(project, "status", status=1).output


def test_a_failed_training_and_an_old_backup_are_warnings(project):
    training = start_training(project, "zones", only_if_idle=False)
    record_training(project, training, finished_at=now(), error="Out of memory.")
    note_copy(project, "somewhere", now() - timedelta(days=9))
    assert "Out of memory" in said(project, "learner", "warning")
    assert "9 days old" in said(project, "backups", "warning")


def test_unsafe_places_and_versions_are_known(tmp_path):
    assert synced_by(tmp_path / "OneDrive - University" / "study") == "OneDrive"
    assert synced_by(tmp_path / "study") is None
    versions = [(3, 40, 1), (3, 44, 6), (3, 45, 0), (3, 50, 7), (3, 51, 2), (3, 51, 3)]
    assert list(map(has_log_race, versions)) == [True, False, True, False, True, False]


def test_a_papers_text_that_was_cut_short_is_damage(project, paper):
    if not project.database.file:
        pytest.skip("PostgreSQL keeps its own files")
    with project.database.write() as session:
        session.execute(update(PaperContent).values(json='{"id": "rob'))
    assert f"The text of {paper} cannot be read" in said(project, "database", "error", status=1)
