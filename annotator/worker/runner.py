"""Running jobs. Each lane has its own thread, so that a report never waits for an import."""

import logging
import threading
import time
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

from sqlalchemy.exc import OperationalError

from annotator.domain.errors import UserError
from annotator.services.admin.backups import back_up_if_due
from annotator.services.core import jobs
from annotator.services.core.faults import explain_fault
from annotator.services.core.heartbeat import heartbeat
from annotator.services.core.project import Project
from annotator.services.exploring.refresh import keep_fresh
from annotator.services.overview.periodic_tasks import run_periodic_tasks
from annotator.services.schemes.scheme_files import load_edited_files
from annotator.storage.tables.jobs import Job
from annotator.system.scratch import remove_abandoned

# Each kind's function takes the project and the job, and gives the result as JSON.
SLOW_JOBS = {
    "backup": "admin.backups:run_backup_job",
    "import": "importing.uploads:run_import_job",
    "version": "importing.paper_versions:run_version_job",
    "export": "exports.exports:run_export_job",
    "release": "exports.release_making:run_release_job",
    "metadata": "papers.metadata_upload:run_metadata_job",
    "citation-index": "exploring.tables:run_table_job",
}
QUICK_JOBS: dict[str, str] = {
    "agreement": "review.agreement_jobs:run_agreement_job",
    "agreement-units": "review.agreement_jobs:run_agreement_job",
}

_IDLE_SECONDS = 0.1
_FILE_SECONDS = 2.0
_STUDY_SECONDS = 5.0
_BACKUP_SECONDS = 60.0

log = logging.getLogger(__name__)


def run(folder: Path) -> None:
    project = Project.at(folder)
    remove_abandoned()
    chores: list[tuple[Callable[[], object], float]] = [
        (partial(run_waiting_jobs, project, SLOW_JOBS), _IDLE_SECONDS),
        (partial(run_waiting_jobs, project, QUICK_JOBS), _IDLE_SECONDS),
        (partial(load_edited_files, project), _FILE_SECONDS),
        (partial(run_periodic_tasks, project), _STUDY_SECONDS),
        (partial(back_up_if_due, project), _BACKUP_SECONDS),
        (partial(keep_fresh, project), _FILE_SECONDS),
    ]
    threads = [threading.Thread(target=repeat, args=chore, daemon=True) for chore in chores]
    for thread in threads:
        thread.start()
    while all(thread.is_alive() for thread in threads):  # else end, and be started afresh
        time.sleep(1)


def repeat(chore: Callable[[], object], seconds: float) -> None:
    while True:
        try:
            chore()
        except (OperationalError, OSError, UserError) as error:
            log.warning(explain_fault(error))
            time.sleep(5)
        time.sleep(seconds)


def job_function(kind: str) -> Callable[[Project, Job], dict[str, Any]]:
    """Imported at its first use, so that the runner starts quickly."""
    function: Callable[[Project, Job], dict[str, Any]] = resolve_name(
        f"annotator.services.{(SLOW_JOBS | QUICK_JOBS)[kind]}"
    )
    return function


def run_waiting_jobs(project: Project, kinds: Mapping[str, str] = SLOW_JOBS | QUICK_JOBS) -> None:
    while job := jobs.claim(project, kinds):
        try:
            with heartbeat(partial(jobs.record, project, job)):
                result = job_function(job.kind)(project, job)
            jobs.record(project, job, state="done", result=result)
        except Exception as error:  # one job's failure must not end the others
            if not isinstance(error, UserError):
                log.exception("A job of the kind %s failed.", job.kind)
            jobs.record(project, job, state="failed", error=explain_fault(error))
