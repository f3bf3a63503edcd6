"""Computing agreement in the job runner, so that no report slows a save."""

from dataclasses import asdict, replace
from functools import lru_cache
from typing import Any

from annotator.agreement.report import headline, study_report
from annotator.agreement.study import Study, project_study, table_study
from annotator.agreement.units import units_behind
from annotator.domain.errors import UserError
from annotator.importers.ratings import rating_columns, read_ratings
from annotator.services.core import jobs
from annotator.services.core.project import Project
from annotator.services.core.snapshot import open_snapshot
from annotator.services.review.agreement import Labels, ReportRequest, question_of
from annotator.services.schemes.past_merges import merges_in_words, merges_of
from annotator.storage.tables.jobs import Job


def run_agreement_job(project: Project, job: Job) -> dict[str, Any]:
    """An uploaded table's result has `table`: its columns, and any doubt about them.

    Where other roles for the columns may mend an error, that is all that it has.
    """
    question = question_of(job)
    if question.selection or not question.labels.table:
        return _answer(project, question)
    labels = question.labels
    columns = rating_columns(question.labels.table, _file(project, labels), dict(labels.columns))
    table: dict[str, Any] = {"columns": list(map(asdict, columns))}
    try:
        _, doubt = _study(project, labels)
    except UserError as error:
        if not columns:
            raise
        return {"table": table | {"error": str(error)}}
    return _answer(project, question) | {"table": table | {"doubt": doubt}}


def _answer(project: Project, question: ReportRequest) -> dict[str, Any]:
    study, _ = _study(project, question.labels)
    grouping, filters = question.grouping, question.filters
    if question.selection:
        return units_behind(
            study, question.selection, grouping=grouping, filters=filters, page=question.page
        )
    report = study_report(study, grouping=grouping, filters=filters)
    if study.scheme and report["items"]:
        with project.database.read() as session:
            if merged := merges_in_words(merges_of(session, study.scheme)):
                report["meaning"] += (
                    f" This figure is from after {merged}. A release also gives the one before."
                )
    labels = question.labels
    if labels.repeated:
        # The headline names no label, so it gives nothing of the lead's first round away.
        hidden = tuple(key for key in labels.withheld if key not in labels.repeated)
        whole, _ = _study(project, replace(labels, withheld=hidden))
        report["with_repeated"] = headline(whole)
    return report


# Filtering a report or opening its numbers then reads nothing again, and sees the same labels.
@lru_cache(maxsize=2)
def _study(project: Project, labels: Labels) -> tuple[Study, str | None]:
    """Also any doubt about a table's columns."""
    if labels.table:
        data, columns = _file(project, labels), dict(labels.columns)
        table = read_ratings(labels.table, data, multiple=labels.multiple, columns=columns)
        return table_study(table), table.doubt
    with open_snapshot(project, labels.scheme or "") as snapshot:
        return project_study(snapshot, set(labels.withheld)), None


def _file(project: Project, labels: Labels) -> bytes:
    assert labels.table and labels.upload, "question_of names a table's upload"
    return jobs.read_file(project, jobs.get_job(project, labels.upload), labels.table)
