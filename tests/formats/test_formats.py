"""Every format that has been released must still open whole."""

import json
import sqlite3
from contextlib import closing
from zipfile import ZipFile

import pytest

from annotator.services.admin.doctor import examine
from annotator.services.admin.project_folder import open_project
from annotator.services.admin.restoring import restore
from annotator.storage.migrate import known_formats
from annotator.web.app import create_app
from tests.formats.make import FOLDER, exported
from tests.support.full_study import NOT_RESTORED, all_rows
from tests.support.studies import log_in, operation
from tests.support.web.walking import read_everything


@pytest.mark.parametrize("way", ["in place", "restored", "on postgresql"])
@pytest.mark.parametrize("number", known_formats())
def test_a_kept_project_opens_whole(request, tmp_path, number, way):
    file, folder = FOLDER / f"{number}.zip", tmp_path / "study"
    expected = json.loads(file.with_suffix(".json").read_text("utf-8"))
    if way == "in place":
        with ZipFile(file) as archive:
            archive.extractall(folder)
    else:
        restore(
            file, folder, "" if way == "restored" else request.getfixturevalue("postgresql_url")
        )

    with closing(open_project(folder)) as project:
        assert [each for each in examine(folder) if each.level == "error"] == []
        rows = all_rows(project)
        assert [
            table
            for table, count in expected["rows"].items()
            if len(rows[table]) < count and table not in NOT_RESTORED
        ] == []
        schemes = {name.split()[0] for name in expected["exports"]}
        for name, found in exported(project, schemes).items():  # later releases may add columns
            kept = expected["exports"][name]
            assert kept
            assert [new | old for new, old in zip(found, kept, strict=True)] == found

        app = create_app(project)
        sent = {"operations": [operation("robins/s2", "AIM", base=2)]}
        [answer] = log_in(app, "ann").post("/api/v1/labels", json=sent).json["results"]
        assert (answer["status"], answer["version"]) == ("saved", 3)
        if way == "in place":
            read_everything(app, project, log_in(app, "lead"), "member", "lead")


def test_what_release_1_kept_otherwise_is_carried_over(tmp_path):
    """A unit that was leased, and practice whose answers were one annotator's labels."""
    with ZipFile(FOLDER / "0001.zip") as archive:
        archive.extractall(tmp_path)
    with closing(sqlite3.connect(tmp_path / "data" / "annotator.db")) as old, old:
        old.executescript("""
            DELETE FROM queue; DELETE FROM openings;
            INSERT INTO queue VALUES ('zones', 1, 0, 2, '2030-01-01 00:00:00.000000');
            UPDATE assignments SET kind = 'practice' WHERE id = 2;
            UPDATE assignments SET changes = 1 WHERE id = 2;
        """)
        practised = old.execute("SELECT paper_id, scheme FROM assignments WHERE id = 2").fetchone()
    with closing(open_project(tmp_path)) as project:
        rows = all_rows(project)
    assert [(each["user_id"], each["unit_id"]) for each in rows["leases"]] == [(2, 1)]
    assert [(x["paper_id"], x["scheme"], x["occasion"]) for x in rows["openings"]] == [
        (*practised, "practice")
    ]
