"""A real disk of a few megabytes, filled while the product works on it."""

import json
import shutil
import subprocess
from contextlib import closing, suppress

import pytest

from annotator.domain.errors import UserError
from annotator.services.admin.backups import back_up_now, backup_state
from annotator.services.admin.project_folder import open_project
from tests.support.labellers import Client, Labeller, check_nothing_is_lost
from tests.support.servers import Server
from tests.support.studies import bring_in_text, give_labels, run


@pytest.fixture
def disk(tmp_path):
    (folder := tmp_path / "disk").mkdir()
    words = ["mount", "-t", "tmpfs", "-o", "size=16m", "tmpfs", folder]
    if not shutil.which("mount") or subprocess.run(words, capture_output=True).returncode:
        pytest.skip("Making a small disk needs Linux and the right to mount")
    yield folder
    subprocess.run(["umount", "--lazy", folder], check=True)


def fill(disk):
    with suppress(OSError), (disk / "filler").open("ab", buffering=0) as file:
        while True:
            file.write(bytes(4096))


def test_saves_fail_aloud_on_a_full_disk_and_go_on_once_it_has_room(disk, empty_folder):
    with closing(open_project(shutil.copytree(empty_folder, disk / "project"))) as project:
        person = Labeller(project, "ann", bring_in_text(project, "robins"))
        with Server(project.folder) as server, closing(Client(server.port, person.token)) as client:
            person.label(client)
            with pytest.raises(AssertionError) as refused:
                for _ in range(5000):  # the log may still have room of its own
                    fill(disk)
                    person.label(client)
            assert "The disk is full" in str(refused.value)
            fill(disk)
            status, text = client.send(*person.outbox)
            assert (status, "not stored" in json.loads(text)["error"]) == (503, True)
            check_nothing_is_lost(project, [person])
            (disk / "filler").unlink()
            person.label(client)
        with project.database.read() as session:
            assert person.stored(session) == person.acknowledged


def test_a_backup_that_does_not_fit_keeps_the_earlier_one_and_says_so(project, paper, disk):
    config = project.folder / "config.toml"
    config.write_text(config.read_text("utf-8").replace("data/backups", str(disk)), "utf-8")
    with closing(open_project(project.folder)) as project:
        back_up_now(project)
        [earlier] = backup_state(project).kept
        fill(disk)
        with pytest.raises(UserError, match="disk is full"):
            back_up_now(project)
        assert "disk is full" in backup_state(project).failure
        assert set(disk.iterdir()) == {earlier.path, disk / "filler"}
        assert backup_state(project).kept == [earlier]


def test_an_export_that_does_not_fit_keeps_the_earlier_file(project, paper, lead, disk):
    run(project, "assign", paper, "--to", "lead", "--scheme", "zones")
    give_labels(project, lead, paper, ["AIM"])
    (file := disk / "gold.csv").write_text("earlier", "utf-8")
    fill(disk)
    output = run(project, "export", "--scheme", "zones", "-o", file, status=1).output
    assert "disk is full" in output
    assert file.read_text("utf-8") == "earlier"
    assert set(disk.iterdir()) == {file, disk / "filler"}


def test_no_backup_takes_the_last_room_from_the_labels(disk, empty_folder):
    with closing(open_project(shutil.copytree(empty_folder, disk / "project"))) as project:
        room = 2 * project.database.file.stat().st_size
        (disk / "filler").write_bytes(bytes(shutil.disk_usage(disk).free - room))
        with pytest.raises(UserError, match="MB free on the project's disk"):
            back_up_now(project)
