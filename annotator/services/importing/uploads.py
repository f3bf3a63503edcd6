"""A browser's upload: its files arrive in batches, tables are shown first, and a job imports it.

The files stay with the job for as long as the lead may still want to say something about them.
"""

import hashlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass, replace
from pathlib import Path, PurePosixPath
from typing import IO, Any

from sqlalchemy import select

from annotator.domain.errors import UserError
from annotator.domain.paper import UnitKind
from annotator.domain.wording import counted, listed
from annotator.importers.batch import describe_tables
from annotator.importers.preview import TableDescription
from annotator.services.core import jobs
from annotator.services.core.project import Project
from annotator.services.core.schemes import list_schemes
from annotator.services.importing.import_forecast import Forecast
from annotator.services.importing.imports import import_paths
from annotator.services.importing.label_mapping import (
    Fit,
    ImportOptions,
    check_options,
    fits,
    privacy_doubts,
    where,
)
from annotator.storage.tables.jobs import Job, JobFilePart
from annotator.storage.tables.people import User
from annotator.system.scratch import scratch_folder

_LISTED = 5
_WARNED = 20  # papers of one table


@dataclass(frozen=True)
class Questions:
    """What the lead can still say about an upload's labels."""

    options: ImportOptions
    fits: list[Fit]  # the best for each kind of unit
    homeless: list[UnitKind]  # kinds that have labels and no scheme to take them
    choose_scheme: bool
    annotators: Counter[str]  # as the tables name them
    ownerless: int
    asks_offsets: bool
    rows: Mapping[str, str]  # where each `A; B` first stands

    @property
    def base(self) -> str:
        """A mark of the options, by which a form that shows earlier ones is recognised."""
        return hashlib.sha256(repr(self.options).encode()).hexdigest()[:16]


def begin(project: Project, lead: User, options: ImportOptions) -> Job:
    check_options(options, list_schemes(project))
    return jobs.begin(project, lead, "import", {"options": asdict(options), "confirmed": False})


def add_files(project: Project, job: Job, files: Iterable[tuple[str, IO[bytes]]]) -> None:
    if job.state != "uploading":
        raise UserError("That upload has ended. Add the files again.")
    taken = {name.casefold() for name in jobs.file_names(project, job)}
    for name, stream in files:
        free = f"{len(taken)}/{name}" if name.casefold() in taken else name
        taken.add(free.casefold())
        jobs.attach(project, job, free, stream)


@contextmanager
def uploaded_paths(project: Project, job: Job) -> Iterator[list[Path]]:
    """Write the job's files to a temporary folder, and give their paths."""
    with scratch_folder() as scratch:
        for name in jobs.file_names(project, job):
            jobs.save_file(project, job, name, scratch.joinpath(*PurePosixPath(name).parts))
        yield sorted(scratch.iterdir())


def run_import_job(project: Project, job: Job) -> dict[str, Any]:
    """Gives the import's report or, while tables wait for the lead's word, their `tables`."""
    options = ImportOptions(**job.arguments["options"])
    with uploaded_paths(project, job) as paths:
        if not job.arguments["confirmed"]:
            forecast = Forecast(project)
            sources = [
                table and _shown(table, forecast, options) | {"file": name}
                for name, table in describe_tables(
                    paths, offsets=options.offsets, columns=options.columns
                )
            ]
            if tables := list(filter(None, sources)):
                return {"tables": tables, "others": len(sources) - len(tables)}
        report = import_paths(project, paths, options, jobs.progress_of(project, job))
    if not report.left_out:
        jobs.drop_files(project, job)
    return report.as_json()


def _shown(table: TableDescription, forecast: Forecast, options: ImportOptions) -> dict[str, Any]:
    """What the preview shows of a table, with a warning for each second paper that it makes."""
    seconds = list(filter(None, map(forecast.warning, table.documents)))
    if more := len(seconds[_WARNED:]):
        seconds[_WARNED:] = [f"The same goes for {counted(more, 'more paper')}."]
    private = privacy_doubts(options, (each.heading for each in table.columns))
    shown = asdict(replace(table, documents=(), warnings=(*private, *table.warnings, *seconds)))
    del shown["documents"]
    return shown


def questions(project: Project, job: Job) -> Questions | None:
    """What the lead must still answer about an upload, or None once it is finished."""
    result, schemes = job.result or {}, list_schemes(project)
    if job.state != "done" or not jobs.file_names(project, job):
        return None
    tables = result.get("tables", [])
    counts: dict[UnitKind, Counter[str]] = defaultdict(Counter)
    for labels in [result.get("left_out", {}), *(table["labels"] for table in tables)]:
        for kind, spellings in labels.items():
            counts[kind].update(spellings)
    options = ImportOptions(**job.arguments["options"])
    found = {kind: fits(kind, each, schemes, options) for kind, each in counts.items()}
    kinds = Counter(scheme.unit for scheme in schemes)
    annotators = sum((Counter(table["annotators"]) for table in tables), Counter[str]())
    ownerless = annotators.pop("", result.get("ownerless", 0))
    return Questions(
        options,
        fits=[each[0] for each in found.values() if each],
        homeless=[kind for kind, each in found.items() if not each],
        choose_scheme=bool(counts and options.scheme) or any(kinds[kind] > 1 for kind in counts),
        annotators=annotators,
        ownerless=ownerless,
        asks_offsets=any(table["asks_offsets"] for table in tables),
        rows={x: where(rows) for table in tables for x, rows in table.get("rows", {}).items()},
    )


def answer(
    project: Project, job: Job, options: ImportOptions, *, go: bool, base: str | None = None
) -> None:
    """Record what the lead said and, with `go`, import. Without it the page shows the effect.

    So it does, with or without, where the files must first be read in another way.
    """
    if (before := questions(project, job)) is None:
        raise UserError("This upload has been dealt with already.")
    if base not in (None, before.base):
        raise UserError(
            "This upload's answers were changed in another tab, or by a pseudonym. "
            "Nothing was imported. Look at them again."
        )
    check_options(options, list_schemes(project))
    job.arguments = {"options": asdict(options), "confirmed": False}
    jobs.record(project, job, arguments=job.arguments)
    if (options.offsets, options.columns) != (before.options.offsets, before.options.columns):
        jobs.start(project, job)
    elif go and (now := questions(project, job)):
        unknown = [f"“{each}”" for fit in now.fits for each in fit.unknown + fit.too_many]
        named = sum(fit.total for fit in now.fits) > now.ownerless
        if unknown and (named or options.gold or options.owner):  # else all are left out anyway
            raise UserError(f"Say first what {listed(unknown[:_LISTED])} should become.")
        jobs.record(project, job, arguments=job.arguments | {"confirmed": True})
        jobs.start(project, job)


def discard(project: Project, job: Job) -> None:
    if job.state != "done":
        raise UserError("This upload is being read, so it cannot be discarded now.")
    jobs.drop_files(project, job)


def unfinished(project: Project) -> Sequence[Mapping[str, Any]]:
    """Uploads that are being read, or that wait for the lead's word."""
    has_files = select(JobFilePart.id).filter_by(job_id=Job.id).exists()
    query = select(Job.id, Job.state, Job.created_at).filter_by(kind="import")
    with project.database.read() as session:
        rows = session.execute(query.where(has_files, jobs.STARTED).order_by(Job.id))
        return [row._asdict() for row in rows]
