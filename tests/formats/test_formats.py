"""Every format that has been released must still open whole."""

import json
from contextlib import closing
from zipfile import ZipFile

import pytest

from annotator.services.doctor import examine
from annotator.services.opening import open_project
from annotator.services.restoring import restore
from annotator.storage.migrate import known_formats
from annotator.web.app import create_app
from tests.formats.make import FOLDER, exported
from tests.full_study import NOT_RESTORED, all_rows
from tests.studies import log_in, operation
from tests.web.walking import read_everything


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
        for name, found in exported(project).items():  # later releases may add columns
            kept = expected["exports"][name]
            assert kept
            assert [new | old for new, old in zip(found, kept, strict=True)] == found

        app = create_app(project)
        sent = {"operations": [operation("robins/s2", "AIM", base=2)]}
        [answer] = log_in(app, "ann").post("/api/v1/labels", json=sent).json["results"]
        assert (answer["status"], answer["version"]) == ("saved", 3)
        if way == "in place":
            read_everything(app, project, log_in(app, "lead"), "member", "lead")
