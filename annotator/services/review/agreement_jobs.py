"""Computing agreement in the job runner, so that no report slows a save."""

from dataclasses import replace
from functools import lru_cache
from typing import Any

from annotator.agreement.report import headline, study_report
from annotator.agreement.study import Study, project_study, table_study
from annotator.agreement.units import units_behind
from annotator.importers.ratings import read_ratings
from annotator.services.core import jobs
from annotator.services.core.project import Project
from annotator.services.core.snapshot import open_snapshot
from annotator.services.review.agreement import Labels, question_of
from annotator.storage.tables.jobs import Job


def run_agreement_job(project: Project, job: Job) -> dict[str, Any]:
    question = question_of(job)
    study = _study(project, question.labels)
    grouping, filters = question.grouping, question.filters
    if question.selection:
        return units_behind(
            study, question.selection, grouping=grouping, filters=filters, page=question.page
        )
    report = study_report(study, grouping=grouping, filters=filters)
    labels = question.labels
    if labels.repeated:
        # The headline names no label, so it gives nothing of the lead's first round away.
        hidden = tuple(key for key in labels.withheld if key not in labels.repeated)
        whole = _study(project, replace(labels, withheld=hidden))
        report["with_repeated"] = headline(whole)
    return report


# Filtering a report or opening its numbers then reads nothing again, and sees the same labels.
@lru_cache(maxsize=2)
def _study(project: Project, labels: Labels) -> Study:
    if labels.table and labels.upload:
        parts = jobs.file_parts(project, jobs.get_job(project, labels.upload), labels.table)
        return table_study(read_ratings(labels.table, b"".join(parts), multiple=labels.multiple))
    with open_snapshot(project, labels.scheme or "") as snapshot:
        return project_study(snapshot, set(labels.withheld))
