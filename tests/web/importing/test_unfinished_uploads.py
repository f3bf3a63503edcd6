"""An upload whose files are still arriving, or never did."""

import sqlite3
from contextlib import closing
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

from annotator.services.admin.project_folder import open_project
from annotator.services.core import jobs
from annotator.services.importing import uploads
from annotator.worker.runner import run_waiting_jobs

UNFINISHED = "The upload did not finish. Nothing was changed."
KEPT = Path(__file__).parents[2] / "formats" / "0001.zip"


def test_it_does_not_run_and_the_api_calls_it_failed_until_its_last_batch(project, client):
    def send(name, **form):
        return client.post("/imports", data={"files": (BytesIO(b"We aim high."), name), **form})

    job = int(send("a.txt", more="1").headers["Upload"])
    run_waiting_jobs(project)
    assert jobs.get_job(project, job).state == "uploading"
    assert uploads.unfinished(project) == []
    told = client.get(f"/api/v1/jobs/{job}").json
    assert told == {"state": "failed", "done": 0, "total": None, "error": UNFINISHED}
    assert UNFINISHED in client.get(f"/imports/{job}").text

    send("b.txt", upload=job)
    told = client.get(f"/api/v1/jobs/{job}").json
    assert (told["state"], told["error"]) == ("waiting", None)


def test_one_that_release_1_stored_takes_more_files(tmp_path):
    with ZipFile(KEPT) as archive:
        archive.extractall(tmp_path)
    with closing(sqlite3.connect(tmp_path / "data" / "annotator.db")) as old, old:
        old.executemany(
            "INSERT INTO jobs (id, kind, arguments, state, attempts, done, error, created_at) "
            "VALUES (?, 'import', '{}', 'failed', 0, 0, ?, '2030-01-01 00:00:00.000000')",
            [(901, UNFINISHED), (902, "The disk is full.")],
        )
    with closing(open_project(tmp_path)) as project:
        job = jobs.get_job(project, 901)
        uploads.add_files(project, job, [("a.txt", BytesIO(b"We aim high."))])
        assert jobs.start(project, job).state == "waiting"
        assert jobs.get_job(project, 902).state == "failed"
