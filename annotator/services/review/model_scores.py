"""Asking how well a named model matches the final labels, and reading the answer.

Like an agreement report, it is a job, and it leaves out the papers on which the lead is blind.
"""

from dataclasses import replace

from annotator.services.core.named_models import model_named, predictions_stamp
from annotator.services.core.project import Project
from annotator.services.review import agreement
from annotator.storage.tables.jobs import Job
from annotator.storage.tables.people import User

_SCORES = "model-scores"


def ask_scores(project: Project, lead: User, scheme: str, name: str) -> Job:
    with project.database.read() as session:
        model = model_named(session, scheme, name)
    question = agreement.ReportRequest(_current(project, lead, scheme))
    return agreement.ask(project, question, _SCORES, model=model.name)


def stored_scores(project: Project, lead: User, job_id: int) -> tuple[Job, bool]:
    """With whether labels or predictions have changed since it was asked for."""
    job = agreement.stored(project, lead, job_id, _SCORES)
    labels = agreement.question_of(job).labels
    return job, _current(project, lead, labels.scheme or "") != labels


def _current(project: Project, lead: User, scheme: str) -> agreement.Labels:
    labels = agreement.current_labels(project, lead, scheme)
    with project.database.read() as session:
        return replace(labels, stamp=f"{labels.stamp} {predictions_stamp(session, scheme)}")
