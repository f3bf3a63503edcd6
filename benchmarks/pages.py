"""The size and time of every page in a study of 5,000 short papers, for a lead and an annotator.

python -m benchmarks.pages [--quick] [--keep FOLDER] [--only PATTERN]
"""

import argparse
import gc
import re
import time
from contextlib import closing
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from flask.testing import FlaskClient

from annotator.services.admin.project_folder import create_project, open_project
from annotator.services.core.project import Project
from annotator.web.app import create_app
from annotator.worker.runner import run_waiting_jobs
from benchmarks.harness import show
from tests.support.long_lists import fill, page_addresses
from tests.support.studies import log_in

MOST_KB, MOST_MS = 150, 200
FETCHES = 5


def measure(project: Project, client: FlaskClient, who: str, address: str) -> None:
    """The first fetch is not counted, since it may start a job whose result the page shows."""
    reply = client.get(address, follow_redirects=True)
    if reply.status_code != 200 or reply.mimetype != "text/html":
        return
    run_waiting_jobs(project)
    walls, cpus = [], []
    for _ in range(FETCHES):
        wall, cpu = time.perf_counter(), time.process_time()
        reply = client.get(address, follow_redirects=True)
        walls.append((time.perf_counter() - wall) * 1000)
        cpus.append((time.process_time() - cpu) * 1000)
    size, took = len(reply.data) / 1000, median(walls)
    show(
        f"{who}: {address}",
        f"{size:5.0f} kB {took:5.0f} ms, CPU {median(cpus):4.0f} ms",
        f"{MOST_KB} kB, {MOST_MS} ms",
        size <= MOST_KB and took <= MOST_MS,
    )


def study(folder: Path, papers: int) -> Project:
    if (folder / "config.toml").exists():
        return open_project(folder)
    project = create_project(folder)
    fill(project, papers, troubled=papers // 25)
    return project


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="a tenth of the papers")
    parser.add_argument("--keep", type=Path, help="build the study in this folder, or reuse it")
    parser.add_argument("--only", default="", help="the addresses that match this pattern")
    given = parser.parse_args()
    with (
        TemporaryDirectory() as scratch,
        closing(study(given.keep or Path(scratch), 500 if given.quick else 5000)) as project,
    ):
        app = create_app(project)
        gc.freeze()  # as the server does
        addresses = [x for x in page_addresses(app, project) if re.search(given.only, x)]
        for who, name in (("Lead", "lead"), ("Annotator", "ann")):
            client = log_in(app, name)
            for address in addresses:
                measure(project, client, who, address)


if __name__ == "__main__":
    main()
