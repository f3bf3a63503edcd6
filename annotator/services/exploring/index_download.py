"""The citation index as a table. For a download, the job runner writes it."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any, Literal, get_args

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.domain.errors import NotFoundError, UserError
from annotator.domain.paper import Reference, unit_id
from annotator.domain.scheme import Scheme
from annotator.exploring.meanings import STANCES, choose
from annotator.exploring.works import short_name
from annotator.exporters.registry import UNTYPED_FORMATS, format_named, write_table
from annotator.exporters.rows import Row, Table
from annotator.services.core import jobs
from annotator.services.core.project import Project
from annotator.services.core.schemes import list_schemes
from annotator.services.exploring import index
from annotator.services.exploring.covered_papers import Viewer
from annotator.services.exploring.hidden_from_lead import record_shown, require_open
from annotator.services.exploring.refresh import refresh
from annotator.services.exploring.work_entries import references_at
from annotator.storage.tables.jobs import Job
from annotator.storage.tables.papers import PaperRow
from annotator.storage.tables.people import User
from annotator.system.scratch import scratch_folder

Rows = Literal["works", "citations"]

JOB = "citation-index"

_WORK = ("work", "name", "authors", "year", "title", "doi", "reference")
_CITATION = (
    *("document", "item", "self", "function", "function_source", "stance", "stance_from"),
    *("stance_source", "sentence_item", "sentence"),
)


def ask_for_table(project: Project, lead: User, scheme: Scheme, rows: str, format: str) -> Job:
    if rows not in get_args(Rows) or format not in UNTYPED_FORMATS:
        raise UserError(f"Choose works or citations, as {', '.join(UNTYPED_FORMATS)}.")
    return jobs.submit(project, lead, JOB, {"scheme": scheme.name, "rows": rows, "format": format})


def table_job(project: Project, lead: User, job_id: int) -> Job:
    """Find a table's job. Only the lead who asked may, since it follows their blindness."""
    job = jobs.get_job(project, job_id, JOB)
    if job.user_id != lead.id:
        raise NotFoundError("Another lead asked for this table. Ask for your own.")
    return job


def see_table(project: Project, lead: User, job: Job) -> str:
    """The name of a finished job's file. Records the sight of labels in it, or refuses."""
    if job.state != "done" or job.result is None:
        raise NotFoundError("This table is not ready.")
    # The lead may have been given papers since it was written.
    require_open(project, lead, job.result.get("counted", ()))
    record_shown(project, lead, job.result["papers"], "the citation index")
    return str(job.result["file"])


def run_table_job(project: Project, job: Job) -> dict[str, Any]:
    scheme = choose(list_schemes(project), "citation", job.arguments["scheme"])
    rows, format = job.arguments["rows"], job.arguments["format"]
    with project.database.read() as session:
        lead = session.get_one(User, job.user_id)
    with scratch_folder() as scratch:
        file = scratch / f"citation-index-{rows}.{format}"
        citations = write_index(project, lead, scheme, rows, format, file)
        jobs.attach_download(project, job, file)
    counted = sorted(set(citations.paper[citations.stance > 0].tolist()))
    return {
        "file": file.name,
        "papers": counted if rows == "citations" else [],  # those whose labels it shows one by one
        "counted": counted,
        "blind": citations.omissions.blind,
        "reserved": citations.omissions.reserved,
    }


def write_index(
    project: Project, lead: Viewer, scheme: Scheme, rows: Rows, format: str, path: Path
) -> index.Citations:
    refresh(project)
    with project.database.read() as session:
        citations = index.load_citations(session, lead, scheme)
        table = (_works_table if rows == "works" else _citations_table)(session, citations)
        write_table(table, format_named(format), path)
    return citations


def _work_cells(number: int, reference: Reference) -> Row:
    authors = "; ".join(reference.authors)
    cells = (short_name(reference), authors, reference.year, reference.title, reference.doi)
    return dict(zip(_WORK, (number, *cells, reference.text), strict=True))


def _works_table(session: Session, citations: index.Citations) -> Table:
    groups = [*STANCES, *(f"function_{name}" for name in citations.scheme.names)]
    counted = [f"{group}_{source}" for group in groups for source in ("gold", "model")]
    counted += [f"{stance}_zone" for stance in STANCES]
    totals = ("in_corpus", "papers", "citations", "self_citations")
    ranked = index.rank_works(citations)

    def rows() -> Iterator[Row]:
        for number, work in enumerate(index.describe(session, citations, ranked), 1):
            counts = [*work.stances.values(), *work.functions.values()]
            cells = [each for count in counts for each in (count.labelled, count.guessed)]
            cells += [count.inferred for count in work.stances.values()]
            yield (
                _work_cells(number, work.reference)
                | {name: getattr(work, name) for name in totals}
                | dict(zip(counted, cells, strict=True))
            )

    return Table((*_WORK, *totals, *counted), rows())


def _citations_table(session: Session, citations: index.Citations) -> Table:
    numbers = {work: rank for rank, work in enumerate(index.rank_works(citations).tolist(), 1)}
    keys = dict(session.execute(select(PaperRow.id, PaperRow.key)).all())

    def rows() -> Iterator[Row]:
        for paper in dict.fromkeys(citations.paper.tolist()):
            works, key = citations.work[citations.paper == paper].tolist(), keys[paper]
            references = references_at(session, set(works))
            mentions = index.stored_mentions(session, citations.scheme, paper)
            for work, each in zip(works, mentions, strict=True):
                function, basis = each.function, each.basis
                cells: tuple[str | bool | None, ...] = (
                    *(key, unit_id(key, each.citation), each.is_self),
                    *((function.label, function.source) if function else ("", "")),
                    *((each.stance, basis.label, each.source) if basis else ("", "", "")),
                    *(unit_id(key, each.quote.sentence), each.quote.text),
                )
                reference = references.get(work, Reference("", ""))
                yield _work_cells(numbers[work], reference) | dict(
                    zip(_CITATION, cells, strict=True)
                )

    return Table((*_WORK, *_CITATION), rows())
