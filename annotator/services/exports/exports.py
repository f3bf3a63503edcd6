"""Exporting gold or every label, a paper at a time, as of one moment."""

from collections.abc import Callable, Iterator
from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.domain.errors import UserError
from annotator.domain.export_columns import SHOWN_BY
from annotator.domain.gold import GOLD_RULES
from annotator.domain.on_progress import OnProgress, no_progress
from annotator.domain.paper import Paper, UnitKind
from annotator.domain.scheme import Scheme
from annotator.domain.snapshot import LabelledPaper
from annotator.exporters.corpus import Corpus, Entry, Part, What, metadata_keys
from annotator.exporters.coverage import Drawn
from annotator.exporters.formats import webanno
from annotator.exporters.registry import TABLE_FORMATS, format_named, write_corpus
from annotator.exporters.rows import Row, table_of
from annotator.exporters.selection import (
    Tally,
    gold_entries,
    grouped,
    label_entries,
)
from annotator.exporters.summary import summary
from annotator.services.core import jobs
from annotator.services.core.blindness import record_exposure
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_scheme, refuse_while_merging
from annotator.services.core.scope import load_sample
from annotator.services.core.snapshot import labelled_paper
from annotator.services.exports.added_columns import (
    Addition,
    beside_notice,
    context_columns,
    scheme_columns,
    weight_columns,
)
from annotator.services.exports.export_request import Chosen, ExportRequest, choose_papers
from annotator.services.exports.several_passages import has_several_passages
from annotator.services.papers.printed_pages import has_pages, paged
from annotator.services.papers.published_columns import privacy_warnings, withheld_notice
from annotator.storage.tables.jobs import Job
from annotator.storage.tables.labels import Event
from annotator.storage.tables.papers import PaperRow
from annotator.storage.tables.people import User
from annotator.system.scratch import scratch_folder

REQUESTS = TypeAdapter(ExportRequest)


@dataclass(frozen=True)
class Export:
    """A request, checked against the project as one session sees it."""

    project: Project
    session: Session
    request: ExportRequest
    scheme: Scheme
    chosen: Chosen
    on_progress: OnProgress
    beside: tuple[Scheme, ...] = ()
    has_passages: bool = False
    has_shown_by: bool = False  # a named model had a part in a suggestion that somebody saw

    def papers(self) -> Iterator[LabelledPaper]:
        """Each labelled paper with its published metadata, before any annotator is left out."""
        for done, row in enumerate(self.chosen.labelled, 1):
            labelled = labelled_paper(self.session, self.scheme, row)
            paper = replace(labelled.paper, metadata=self.chosen.metadata[row.id])
            yield replace(labelled, paper=paper)
            self.on_progress(done, len(self.chosen.labelled))

    def corpus(
        self, what: What, entries_of: Callable[[LabelledPaper], tuple[Entry, ...]]
    ) -> Corpus:
        chosen = self.chosen
        pdfs = {row.key: row for row in chosen.labelled if self._is_table and has_pages(row)}

        def with_pages(paper: Paper) -> Paper:
            row = pdfs.get(paper.id)
            return paged(self.project, self.session, row, paper) if row else paper

        parts = (
            Part(with_pages(labelled.paper), entries, chosen.splits.get(labelled.group, ""))
            for labelled in self.papers()
            if (entries := entries_of(labelled))
        )
        is_split, with_text = bool(self.request.split), self.request.with_text
        keys = metadata_keys(chosen.metadata.values(), with_text)
        added = (SHOWN_BY,) if self.has_shown_by and what == "labels" else ()
        corpus = Corpus((self.scheme,), what, parts, keys, is_split, with_text, added)
        return replace(corpus, has_passages=self.has_passages, has_pages=bool(pdfs))

    def selected(self) -> tuple[Corpus, Tally]:
        """The corpus to write, and a tally that is complete once the corpus has been read."""
        request, kind = self.request, self.scheme.unit
        if request.grouping:
            self.scheme.grouping(request.grouping)  # refuses an unknown one before any paper
        tally = Tally(unlabelled=sum(self.chosen.sizes[row.id] for row in self.chosen.untouched))
        rows, additions = {row.key: row for row in self.chosen.labelled}, self._additions()
        layers = () if self._is_table else self.beside

        def entries_of(labelled: LabelledPaper) -> tuple[Entry, ...]:
            row = rows[labelled.paper.id]
            as_asked = grouped(labelled, self.scheme, request.grouping)
            if not (entries := self._entries(as_asked, kind, tally)):
                return ()
            for addition in additions:
                entries = addition.added_to(entries, row, labelled)
            for other in layers:
                theirs = labelled_paper(self.session, other, row)
                entries += self._entries(theirs, other.unit, Tally())
            return entries

        added = tuple(name for addition in additions for name in addition.columns)
        corpus = self.corpus(request.what, entries_of)
        return replace(corpus, schemes=(self.scheme, *layers), added=corpus.added + added), tally

    @property
    def sample(self) -> Drawn | None:
        return self.chosen.coverage.sample if self.chosen.coverage else None

    @property
    def _is_table(self) -> bool:
        return format_named(self.request.format).is_table

    def _entries(self, labelled: LabelledPaper, kind: UnitKind, tally: Tally) -> tuple[Entry, ...]:
        without = self.chosen.filtered.annotators
        if self.request.what == "gold":
            return gold_entries(labelled, kind, GOLD_RULES[self.request.rule], tally, without)
        return label_entries(labelled, kind, tally, without, self.has_shown_by)

    def _additions(self) -> list[Addition]:
        request, found = self.request, []
        if self.beside and self._is_table:
            found.append(scheme_columns(self.session, request, self.chosen, self.beside))
        if request.weights and self.sample and self._is_table:
            found.append(weight_columns(self.sample))
        if request.context:
            found.append(context_columns(request.context))
        return found

    def advice(self, tally: Tally) -> Iterator[str]:
        """What a reader of the file must know of its added columns and its format."""
        if self.request.weights and self.sample and tally.drawn < self.sample.size:
            yield "The weights are for the whole sample, and this export has only part of it."
        if self.chosen.coverage and not self._is_table:
            yield "Each paper's text is written whole, with labels only inside the scope."
        if self.beside and self._is_table:
            yield beside_notice(self.scheme, self.beside)
        if self.request.format == "webanno":
            for each in (self.scheme, *self.beside):
                yield webanno.advice(each, self.request.what)

    def write(self, path: Path) -> Tally:
        corpus, tally = self.selected()
        write_corpus(corpus, format_named(self.request.format), path)
        tally.count_sets_apart(self.scheme)
        return tally


def prepare(
    project: Project,
    session: Session,
    request: ExportRequest,
    on_progress: OnProgress = no_progress,
) -> Export:
    request.check()
    refuse_while_merging(session)  # in any scheme, since an export may hold several
    scheme = load_scheme(session, request.scheme)
    beside = tuple(load_scheme(session, name) for name in dict.fromkeys(request.beside))
    kinds = [each.unit for each in (scheme, *beside)]
    if len(set(kinds)) < len(kinds) and not format_named(request.format).is_table:
        raise UserError(
            f"The format {request.format} holds one scheme for sentences and one for citations. "
            f"For more, choose one of {', '.join(TABLE_FORMATS)}."
        )
    if request.weights and load_sample(session, scheme.name) is None:
        raise UserError(f"“{scheme.name}” has no sample, and so no weights. Export without them.")
    chosen = choose_papers(session, request)
    has_passages = has_several_passages(session, scheme.name, [row.id for row in chosen.labelled])
    has_shown_by = _has_shown_by(session, scheme.name)
    return Export(
        project, session, request, scheme, chosen, on_progress, beside, has_passages, has_shown_by
    )


def _has_shown_by(session: Session, scheme: str) -> bool:
    found = select(Event.id).where(Event.scheme == scheme, Event.shown_by.is_not(None))
    return session.scalar(found.limit(1)) is not None


def usual_name(request: ExportRequest) -> str:
    """The default file name, which differs between kinds of export so that both are kept."""
    words = (
        request.scheme,
        request.what,
        request.what == "gold" and request.rule != "default" and request.rule,
        request.grouping,
        *(f"with-{name}" for name in request.beside),
        request.weights and "weighted",
        request.context and "context",
        bool(request.papers or request.metadata or request.without_annotators) and "part",
        not request.with_text and "no-text",
    )
    return format_named(request.format).file_name("-".join(word for word in words if word))


def export_to(
    project: Project,
    request: ExportRequest,
    path: Path | None = None,
    on_progress: OnProgress = no_progress,
) -> dict[str, Any]:
    """Write to `path`, or into the project's exports folder, and say what went in."""
    if path is None or (path.is_dir() and format_named(request.format).is_table):
        path = (path or project.folder / "exports") / usual_name(request)
    with project.database.read() as session:
        export = prepare(project, session, request, on_progress)
        tally = export.write(path)
    filtered, coverage = export.chosen.filtered, export.chosen.coverage
    said = summary(tally, request.what, export.scheme.unit, filtered, request.with_text, coverage)
    said += withheld_notice(export.chosen.columns)
    said += export.advice(tally)
    hidden = {"hidden_labels": coverage.hidden_labels} if coverage else {}
    return (
        tally.as_json()
        | hidden
        | {
            "path": str(path),
            "documents": [row.key for row in export.chosen.labelled],
            "set_aside": filtered.set_aside,
            "left_out_annotators": list(filtered.annotators),
            "papers_not_picked": filtered.not_picked,
            "papers_not_matching": filtered.not_matching,
            "withheld_columns": export.chosen.withheld,
            "summary": said,
            "warnings": privacy_warnings(export.chosen.columns),
        }
    )


def export_rows(project: Project, request: ExportRequest) -> Iterator[Row]:
    """The rows that a table's format would hold."""
    with project.database.read() as session:
        yield from table_of(prepare(project, session, request).selected()[0]).rows


def request_export(project: Project, lead: User, request: ExportRequest, keep: bool) -> Job:
    """`keep` writes into the exports folder; otherwise the file waits to be downloaded."""
    return jobs.submit(project, lead, "export", {"request": asdict(request), "keep": keep})


def run_export_job(project: Project, job: Job) -> dict[str, Any]:
    request = REQUESTS.validate_python(job.arguments["request"])
    name, progress = usual_name(request), jobs.progress_of(project, job)
    if job.arguments["keep"]:
        return export_to(project, request, None, progress) | {"name": name}
    with scratch_folder() as scratch:
        outcome = export_to(project, request, scratch / name, progress)
        jobs.attach_download(project, job, scratch / name)
    return outcome | {"name": name, "path": None}


def see_export(project: Project, lead: User, keys: list[str]) -> None:
    """Refuses a lead who is blind on one of these papers, and records that they have seen them."""
    wanted = set(keys)
    with project.database.read() as session:
        rows = session.execute(select(PaperRow.id, PaperRow.key)).all()
    record_exposure(project, lead, [row_id for row_id, key in rows if key in wanted], "an export")
