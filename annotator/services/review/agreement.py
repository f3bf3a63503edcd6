"""Asking for agreement reports and the units behind them, and reading the stored answers.

A lead's report leaves out the papers on which they are blind, since even a count of other
people's labels says something about a paper.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import IO, Any

from pydantic import TypeAdapter
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from annotator import __version__
from annotator.agreement.filters import NO_FILTERS, Filters, Selection
from annotator.domain.errors import NotFoundError
from annotator.importers.column_roles import check_roles
from annotator.importers.columns import RATING_ROLES
from annotator.services.core import jobs
from annotator.services.core.blindness import BlindError, blind_papers, record_exposure
from annotator.services.core.project import Project
from annotator.services.core.snapshot import stamp
from annotator.storage.id_lists import among
from annotator.storage.tables.jobs import Job
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.papers import PaperRow
from annotator.storage.tables.people import User

REPORT, UNITS = "agreement", "agreement-units"


@dataclass(frozen=True)
class Labels:
    """Whose labels a report is about: a scheme's at one moment, or an uploaded table's."""

    scheme: str | None = None
    table: str | None = None  # the file's name
    upload: int | None = None  # the job that holds the file
    stamp: str = ""
    withheld: tuple[str, ...] = ()  # papers
    repeated: tuple[str, ...] = ()  # those of them on which only a second round is blind
    multiple: bool = False  # the table's items may have several labels
    columns: tuple[tuple[str, str], ...] = ()  # the roles that the lead gave the table's headings
    checked: bool = False  # the lead has seen its columns, so a doubt holds up no report


@dataclass(frozen=True)
class ReportRequest:
    """A job's arguments. With a selection, it asks for a page of units."""

    labels: Labels
    grouping: str | None = None
    filters: Filters = NO_FILTERS
    selection: Selection | None = None
    page: int = 1


_QUESTIONS = TypeAdapter(ReportRequest)


def question_of(job: Job) -> ReportRequest:
    question = _QUESTIONS.validate_python(job.arguments)
    if question.labels.table and question.labels.upload is None:
        # The time tells this upload from a later one that is given the same id.
        labels = replace(question.labels, upload=job.id, stamp=job.created_at.isoformat())
        return replace(question, labels=labels)
    return question


def ask(project: Project, question: ReportRequest, kind: str = REPORT, **more: str) -> Job:
    kind = UNITS if question.selection else kind
    return jobs.submit_once(project, kind, _QUESTIONS.dump_python(question, mode="json") | more)


def upload_table(
    project: Project, lead: User, name: str, stream: IO[bytes], *, multiple: bool = False
) -> Job:
    question = ReportRequest(Labels(table=name, multiple=multiple))
    arguments = _QUESTIONS.dump_python(question, mode="json")
    return jobs.submit(project, lead, REPORT, arguments, [(name, stream)])


def read_again(project: Project, job: Job, columns: Mapping[str, str], *, multiple: bool) -> Job:
    """Ask for an uploaded table's report with these roles for its columns."""
    labels = question_of(job).labels
    if not labels.table:
        raise NotFoundError("This report is not about a table.")
    check_roles(columns, RATING_ROLES)
    # Sending the form as it stands confirms it. A change may bring a doubt that is new.
    is_same = dict(labels.columns) == columns
    chosen = replace(labels, columns=tuple(columns.items()), multiple=multiple, checked=is_same)
    return ask(project, ReportRequest(chosen))


def current_labels(project: Project, lead: User, scheme: str) -> Labels:
    """The scheme's labels as this lead may see them now."""
    finished = select(func.count(), func.max(Assignment.handed_in_at)).where(
        Assignment.scheme == scheme, Assignment.state != "open"
    )
    with project.database.read() as session:
        # Handing in changes no label, but the report says how much is not handed in.
        count, last = session.execute(finished).one()
        moment = f"{__version__} {stamp(session, scheme)} {count} {last}"
        blind, first = _blind(session, lead), blind_papers(session, lead.id, round=1)
    withheld = tuple(paper.key for paper in blind)
    repeated = tuple(paper.key for paper in blind if paper.id not in first)
    return Labels(scheme, stamp=moment, withheld=withheld, repeated=repeated)


def stored(project: Project, lead: User, job_id: int, kind: str = REPORT) -> Job:
    """The job, unless it covers papers on which this lead is blind, as another lead's may."""
    job = jobs.get_job(project, job_id, kind)
    labels = question_of(job).labels
    if labels.scheme:
        with project.database.read() as session:
            blind = [paper for paper in _blind(session, lead) if paper.key not in labels.withheld]
        if blind:
            raise BlindError(blind)
    return job


def missed_papers(project: Project, lead: User, scheme: str) -> list[PaperRow]:
    """The withheld papers that would add to the report, because two people have labelled there."""
    overlapping = (
        select(Assignment.paper_id)
        .where(Assignment.scheme == scheme, Assignment.labelled > 0)
        .group_by(Assignment.paper_id)
        .having(func.count() > 1)
    )
    with project.database.read() as session:
        wanted = set(session.scalars(overlapping))
        return [paper for paper in _blind(session, lead) if paper.id in wanted]


def see_units(project: Project, lead: User, job: Job) -> dict[str, Any]:
    """A finished job's units. Records that the lead has now seen labels on their papers."""
    found = job.result or {}
    if question_of(job).labels.scheme:
        keys = {unit["paper"] for unit in found["units"]}
        with project.database.read() as session:
            papers = session.scalars(select(PaperRow.id).where(PaperRow.key.in_(keys))).all()
        record_exposure(project, lead, papers, "others' labels")
    return found


def _blind(session: Session, lead: User) -> list[PaperRow]:
    query = select(PaperRow).where(among(PaperRow.id, blind_papers(session, lead.id)))
    return list(session.scalars(query.order_by(PaperRow.id)))
