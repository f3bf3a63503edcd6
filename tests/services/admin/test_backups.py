import json
import threading
from contextlib import closing
from dataclasses import replace
from datetime import timedelta
from zipfile import ZipFile

import pytest

from annotator.domain.errors import UserError
from annotator.services.admin import backups
from annotator.services.admin.backups import back_up_if_due, back_up_now, back_up_to, backup_state
from annotator.services.admin.doctor import examine
from annotator.services.admin.project_folder import open_project
from annotator.services.admin.restoring import restore
from annotator.services.core.config import BackupSettings
from annotator.storage.tables.base import now
from annotator.worker.runner import run_waiting_jobs
from tests.support.full_study import NOT_RESTORED, all_rows, fill
from tests.support.labellers import ZONES
from tests.support.studies import bring_in_text, give_labels, labelled, run, submit


def restored(file, folder, url=""):
    restore(file, folder, url)
    return closing(open_project(folder))


def lasting(project):
    """Without what a restore changes on purpose."""
    rows = all_rows(project)
    rows["settings"] = [row for row in rows["settings"] if row["name"] != "backup-copies"]
    return {table: rows[table] for table in rows.keys() - {*NOT_RESTORED, "trainings"}}


@pytest.fixture
def file(project, paper, tmp_path):
    run(project, "backup", tmp_path / "backup.zip")
    return tmp_path / "backup.zip"


def rewritten(file, change):
    with ZipFile(file) as archive:
        parts = {name: archive.read(name) for name in archive.namelist()}
    change(parts)
    with ZipFile(file, "w") as archive:
        for name, data in parts.items():
            archive.writestr(name, data)


def test_a_restore_gives_every_row_and_file_but_no_model_or_job(project, tmp_path):
    fill(project)
    (project.folder / "exports" / "größe.csv").write_text("kept", "utf-8")
    back_up_to(project, tmp_path / "backup.zip")
    with restored(tmp_path / "backup.zip", tmp_path / "new") as new:
        assert lasting(new) == lasting(project)
        assert all(all_rows(project)[name] and not all_rows(new)[name] for name in NOT_RESTORED)
        assert new.secret_key != project.secret_key
        for name in ("exports/größe.csv", "guidelines/zones.md", "schemes/zones.toml"):
            assert (new.folder / name).read_bytes() == (project.folder / name).read_bytes()
    assert "error" not in {finding.level for finding in examine(tmp_path / "new")}


def test_a_project_moves_to_postgresql_and_back(project, postgresql_url, tmp_path):
    if not project.database.is_sqlite:
        pytest.skip("It is there already")
    fill(project)
    back_up_to(project, tmp_path / "there.zip")
    with restored(tmp_path / "there.zip", tmp_path / "there", postgresql_url) as there:
        assert not there.database.is_sqlite
        assert lasting(there) == lasting(project)
        bring_in_text(there, "owls")  # new rows get ids that are free
        back_up_to(there, tmp_path / "back.zip")
        with restored(tmp_path / "back.zip", tmp_path / "back") as back:
            assert back.database.is_sqlite
            assert lasting(back) == lasting(there)
        with ZipFile(tmp_path / "back.zip") as archive:
            for secret in (postgresql_url, there.secret_key):
                assert not any(secret.encode() in archive.read(x) for x in archive.namelist())
        with pytest.raises(UserError, match="database is not empty"):
            restore(tmp_path / "there.zip", tmp_path / "again", postgresql_url)
        assert labelled(there, "owls").paper.title == "On owls"
    assert not (tmp_path / "again").exists()


def test_a_backup_made_while_people_label_is_of_one_moment(project, paper, lead, tmp_path):
    def label():
        while not done.is_set():
            for zone in ZONES:
                give_labels(project, lead, paper, [zone] * 8)

    run(project, "assign", paper, "--to", "lead", "--scheme", "zones")
    give_labels(project, lead, paper, ["AIM"] * 8)
    done, thread = threading.Event(), threading.Thread(target=label)
    thread.start()
    try:
        back_up_to(project, tmp_path / "backup.zip")
    finally:
        done.set()
        thread.join()
    with restored(tmp_path / "backup.zip", tmp_path / "new") as new:
        labels = [each.label for each in labelled(new, paper).labels]
    assert labels == labels[:1] * 8 != []
    assert "error" not in {finding.level for finding in examine(tmp_path / "new")}


def test_a_restore_never_overwrites(project, file):
    before = all_rows(project)
    assert "not empty" in run(project, "restore", file, project.folder, status=1).output
    assert all_rows(project) == before


def test_a_backup_never_overwrites_the_project(project, paper):
    for name in ("data/annotator.db", "config.toml", "schemes/zones.toml", "guidelines/zones.md"):
        output = run(project, "backup", project.folder / name, status=1).output
        assert "belongs to the project" in output


def flip_a_byte(file):
    data = bytearray(file.read_bytes())
    data[500] ^= 0xFF
    file.write_bytes(data)


def listing(name):
    def add(parts):
        manifest = json.loads(parts["backup.json"])
        manifest["files"].append(name)
        parts |= {name: b"x", "backup.json": json.dumps(manifest)}

    return lambda file: rewritten(file, add)


def with_part(name, data):
    return lambda file: rewritten(file, lambda parts: parts.update({name: data}))


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (flip_a_byte, "is damaged"),
        (lambda file: file.write_bytes(file.read_bytes()[:-200]), "is damaged"),
        (lambda file: file.write_bytes(b""), "is damaged"),
        (lambda file: rewritten(file, lambda parts: parts.pop("schemes/zones.toml")), "is damaged"),
        (with_part("data/annotator.db", b"not a database" * 99), "cannot be restored"),
        (with_part("data/annotator.db", b""), "cannot be restored"),
        (with_part("backup.json", b'{"layout": 2}'), "newer Annotator"),
        (listing("data/secret-key"), "no part of a backup"),
        (listing("exports/../../outside"), "no part of a backup"),
    ],
)
def test_a_bad_backup_is_refused_and_leaves_nothing(project, file, tmp_path, spoil, cause):
    spoil(file)
    assert cause in run(project, "restore", file, tmp_path / "new", status=1).output
    assert {path.name for path in tmp_path.iterdir()} == {"project", "backup.zip"}


def keeping(project, **settings):
    config = project.config.model_copy(update={"backups": BackupSettings(**settings)})
    return replace(project, config=config)


def test_backups_come_by_the_clock_and_only_our_own_rotate(project, paper, tmp_path, monkeypatch):
    project, start = keeping(project, folder=str(tmp_path / "disk"), keep=2), now()
    (tmp_path / "disk").mkdir()
    (others := tmp_path / "disk" / "backup-20200101-000000-abcdef.zip").touch()
    for hours in (0, 1, 7, 8, 14):
        monkeypatch.setattr(backups, "now", lambda hours=hours: start + timedelta(hours=hours))
        back_up_if_due(project)
    ages = [round((each.at - start) / timedelta(hours=1)) for each in backup_state(project).kept]
    assert ages == [14, 7]
    assert others.exists()


def test_a_clock_set_back_does_not_rotate_the_new_backup_away(project, paper, monkeypatch):
    project, start = keeping(project, keep=2), now().replace(microsecond=0)
    for days in (30, 31, 0):
        monkeypatch.setattr(backups, "now", lambda days=days: start + timedelta(days=days))
        back_up_if_due(project)
    assert [(each.at - start).days for each in backup_state(project).kept] == [31, 0]


def test_an_unplugged_disk_is_reported_until_it_is_back(project, paper, tmp_path):
    project = keeping(project, folder=str(tmp_path / "disk" / "backups"))
    with pytest.raises(UserError):
        back_up_now(project)
    assert "Connect its disk" in backup_state(project).failure
    (tmp_path / "disk").mkdir()
    back_up_if_due(project)
    assert backup_state(project).failure is None


def test_the_lead_makes_a_backup_and_downloads_it(project, paper, lead, client_of, tmp_path):
    client = client_of("lead")
    waiting = submit(client, client.get("/dashboard"), "Back up now").location
    run_waiting_jobs(project)
    address = f"/backups/files/{backup_state(project).last.name}"
    assert address in client.get(waiting, follow_redirects=True).text
    (tmp_path / "download.zip").write_bytes(client.get(address, buffered=True).data)
    with restored(tmp_path / "download.zip", tmp_path / "new") as new:
        assert labelled(new, paper).paper.title == "On robins"
    assert client.get("/backups/files/..%2Fsecret-key").status_code == 404
