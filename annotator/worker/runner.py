"""Running jobs. Each lane has its own thread, so that a report never waits for an import."""

import logging
import threading
from collections.abc import Callable, Mapping
from functools import partial
from pkgutil import resolve_name
from typing import Any, cast

from annotator.domain.errors import UserError
from annotator.services.core import jobs
from annotator.services.core.faults import explain_fault
from annotator.services.core.heartbeat import heartbeat
from annotator.services.core.project import Project
from annotator.services.core.schemes import merging_scheme
from annotator.system.scratch import remove_abandoned
from annotator.worker.lanes import Lane

# Each kind's function takes the project and the job, and gives the result as JSON.
SLOW_JOBS = {
    "backup": "admin.backups:run_backup_job",
    "import": "importing.uploads:run_import_job",
    "version": "importing.paper_versions:run_version_job",
    "export": "exports.exports:run_export_job",
    "release": "exports.release_making:run_release_job",
    "metadata": "papers.metadata_upload:run_metadata_job",
    "predictions": "importing.predictions:run_predictions_job",
    "scope": "study.scope_changes:run_scope_job",
    "works": "exploring.work_corrections:run_works_job",
    "citation-index": "exploring.index_download:run_table_job",
    "language-offer": "learner.language_runs:run_offer_job",
}
QUICK_JOBS: dict[str, str] = {
    "agreement": "review.agreement_jobs:run_agreement_job",
    "agreement-units": "review.agreement_jobs:run_agreement_job",
    "model-comparison": "review.model_comparison_job:run_comparison_job",
    "model-scores": "review.model_scores_job:run_scores_job",
}
# These wait on other services, for hours or days.
LONG_JOBS = {"language": "learner.language_runs:run_language_job"}
JOBS = SLOW_JOBS | QUICK_JOBS | LONG_JOBS

_FINISH_MERGE = "schemes.merging:finish_merge"
# What the runner does unasked while the project is in use, each with the seconds between two runs.
TASKS = {
    _FINISH_MERGE: 5.0,
    "schemes.scheme_files:load_edited_files": 2.0,
    "exploring.refresh:keep_fresh": 2.0,
    "results.settled_labels:keep_fresh": 10.0,
    "overview.periodic_tasks:run_periodic_tasks": 5.0,
    "admin.backups:back_up_if_due": 60.0,
}
_JOB_SECONDS = 5.0  # a new job wakes its lane, but one whose process died must be looked for
_IMPORTING = threading.Lock()  # some libraries break when two threads load them at once

log = logging.getLogger(__name__)


def lanes(project: Project) -> list[Lane]:
    def run_task(name: str) -> None:
        service(name)(project)

    remove_abandoned()
    return [
        Lane(partial(run_waiting_jobs, project, SLOW_JOBS), _JOB_SECONDS, urgent=True),
        Lane(partial(run_waiting_jobs, project, QUICK_JOBS), _JOB_SECONDS, urgent=True),
        Lane(partial(run_waiting_jobs, project, LONG_JOBS), _JOB_SECONDS, urgent=True),
        *(Lane(partial(run_task, name), seconds, late=True) for name, seconds in TASKS.items()),
    ]


def service(name: str) -> Callable[..., Any]:
    """Imported at its first use, so that a job need not wait for what it does not use."""
    with _IMPORTING:
        return cast(Callable[..., Any], resolve_name(f"annotator.services.{name}"))


def _wait_for_merge(project: Project) -> None:
    with project.database.read() as session:
        merging = merging_scheme(session)
    if merging:
        service(_FINISH_MERGE)(project)


def run_waiting_jobs(project: Project, kinds: Mapping[str, str] = JOBS) -> None:
    while job := jobs.claim(project, kinds):
        try:
            with heartbeat(partial(jobs.record, project, job)):
                _wait_for_merge(project)
                result = service(kinds[job.kind])(project, job)
            jobs.record(project, job, state="done", result=result)
        except Exception as error:  # one job's failure must not end the others
            if not isinstance(error, UserError):
                log.exception("A job of the kind %s failed.", job.kind)
            jobs.record(project, job, state="failed", error=explain_fault(error))
