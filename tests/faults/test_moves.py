"""A served project whose folder or database file is moved, deleted or replaced."""

import json
import shutil
from contextlib import closing

import pytest
from sqlalchemy.exc import OperationalError

from annotator.services.admin.backups import back_up_to
from annotator.services.admin.doctor import examine
from annotator.services.admin.project_folder import open_project
from annotator.services.admin.restoring import restore
from annotator.services.core.project import Project
from annotator.storage.settings import put_setting
from tests.support.labellers import Client, Labeller, check_nothing_is_lost
from tests.support.servers import Server, wait_for
from tests.support.studies import bring_in_text


@pytest.fixture
def folder(empty_folder, tmp_path):
    return shutil.copytree(empty_folder, tmp_path / "study")


def move_to_another_disk(folder, keep_labelling):
    shutil.copytree(folder, folder.with_name("moved"))
    keep_labelling()
    shutil.rmtree(folder)
    return folder.with_name("moved")


def rename(folder, keep_labelling):
    keep_labelling()
    return folder.rename(folder.with_name("moved"))


def replace_the_file(folder, keep_labelling):
    keep_labelling()
    folder.with_name("older.db").replace(folder / "data" / "annotator.db")
    return folder


def restore_into_the_old_path(folder, keep_labelling):
    keep_labelling()
    folder.rename(folder.with_name("moved"))
    restore(folder.with_name("backup.zip"), folder)
    return folder


@pytest.mark.parametrize(
    "mishap", [move_to_another_disk, rename, replace_the_file, restore_into_the_old_path]
)
def test_saves_are_refused_with_the_reason_and_no_label_is_lost(folder, tmp_path, mishap):
    shutil.copy(folder / "data" / "annotator.db", tmp_path / "older.db")
    with closing(open_project(folder)) as project:
        person = Labeller(project, "ann", bring_in_text(project, "robins"))
        back_up_to(project, tmp_path / "backup.zip")
    config = folder / "config.toml"  # a backup in the making would be in the way of the copy
    config.write_text("[backups]\nevery_hours = 0\n", "utf-8")
    with Server(folder) as server, closing(Client(server.port, person.token)) as client:
        person.label(client)
        wait_for(lambda: server.child("runner") and server.child("learner"))
        present = mishap(folder, lambda: [person.label(client) for _ in range(5)])
        with pytest.raises(AssertionError):
            person.label(client)
        status, text = client.send(*person.outbox)
        reason = json.loads(text)["error"]
        assert (status, "nothing more is saved" in reason) == (503, True)
        assert client.ask("/health") == (503, text)
        for path in ("/", "/login", "/no-such-page"):
            status, page = client.ask(path)
            assert (status, "nothing more is saved" in page) == (503, True)
        rescued = server.said(r"is in the backup (.*\.zip)")
        assert reason in server.output
        assert "Traceback" not in server.output
        assert not server.child("runner") and not server.child("learner")
    assert folder.exists() == (present == folder)
    assert [each for each in examine(present) if each.level == "error"] == []

    restore(tmp_path / rescued, tmp_path / "again")
    with Server(tmp_path / "again") as server, closing(Client(server.port, person.token)) as client:
        person.label(client)
    with closing(open_project(tmp_path / "again")) as project:
        check_nothing_is_lost(project, [person])


def write(project, text="x"):
    with project.database.write() as session:
        put_setting(session, "note", {"text": text})


def test_a_write_during_which_the_folder_goes_is_not_acknowledged(folder):
    with (
        closing(open_project(folder)) as project,
        pytest.raises(OperationalError, match="moved"),
        project.database.write(),
    ):
        shutil.rmtree(folder)


@pytest.mark.parametrize("name", ["annotator.db-wal", "annotator.db-shm"])
def test_a_replaced_log_is_noticed(folder, name):
    with closing(open_project(folder)) as project:
        (folder / name).touch()
        (folder / name).replace(project.data / name)
        with pytest.raises(OperationalError, match="replaced"):
            write(project)


def test_an_older_copy_written_over_the_file_is_noticed(folder):
    older = (folder / "data" / "annotator.db").read_bytes()
    with closing(open_project(folder)) as project:
        write(project, "x" * 5_000_000)  # enough for SQLite to move its log into the file
        project.database.file.write_bytes(older)
        with pytest.raises(OperationalError, match="replaced"):
            write(project)


@pytest.mark.parametrize("gone", ["data/*", "data"])
def test_a_child_that_starts_late_creates_nothing(folder, gone):
    for path in folder.glob(gone):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    before = set(folder.rglob("*"))
    with closing(Project.at(folder)) as project, pytest.raises(OperationalError, match="moved"):
        write(project)
    assert set(folder.rglob("*")) == before
