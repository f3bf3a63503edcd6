"""Bringing files into a project. A new paper is stored whole, with its labels, or not at all."""

import os
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import asdict, dataclass, field, replace
from pathlib import Path
from typing import Any

from annotator.domain.document import Document, ImportedLabel, Reading
from annotator.domain.errors import UserError
from annotator.domain.on_progress import OnProgress, no_progress
from annotator.domain.paper import UnitKind, unit_kind
from annotator.domain.reference_list import OwnTable, ReferenceList
from annotator.domain.scheme import Scheme
from annotator.domain.wording import counted
from annotator.importers.batch import read_paths
from annotator.services.core.named_models import is_only_a_model
from annotator.services.core.papers import concerns
from annotator.services.core.project import Project
from annotator.services.core.schemes import list_schemes, mark_aside
from annotator.services.importing.imported_labels import labellings
from annotator.services.importing.imported_papers import PaperChangedError, match, stored_already
from annotator.services.importing.label_mapping import (
    ImportOptions,
    check_options,
    choose_schemes,
    privacy_doubts,
)
from annotator.services.importing.new_papers import NewPaper
from annotator.services.papers.list_reports import add_lists
from annotator.services.papers.metadata_upload import apply_table
from annotator.services.study.plan import follow_plan
from annotator.storage.tables.papers import PaperRow

_MOST_PARSERS = 4  # more would only wait for the one process that stores

_WITHOUT_LABELS = "To import it without labels, give --column HEADING=unused for each."
BROUGHT_BACK = "“{}” was put aside, and is now back in use, so that its labels can be seen."
_NOTES = {
    "ownerless": "Left out: {} with no owner. Import the file again "
    "as final labels (--gold), a person's (--as NAME) or a model's (--model NAME) to add them.",
    "model": "Left out: {} under a named model's name, which would make it a person. "
    "Add them as its predictions, under Other models (--model NAME).",
    "other_kind": "Left out: {} for another scheme. Import the file again with that scheme.",
    "unwanted": "Left out, as you asked: {}.",
    "unmatched": "Left out: {} on text that has since been changed.",
    "differing": "Left out: {} where another is stored already, and stays.",
    "named": "Stored under the annotator that the file names: {}.",
}


@dataclass
class ImportedPaper:
    id: str
    file: str
    title: str
    new: bool
    sentences: int
    citations: int
    references: int
    warnings: list[str]


@dataclass
class ImportReport:
    papers: list[ImportedPaper] = field(default_factory=list)
    failures: list[dict[str, str]] = field(default_factory=list)  # each a file and its cause
    counts: Counter[str] = field(default_factory=Counter)
    # Labels that other options would let in, as the files spell them.
    left_out: dict[UnitKind, Counter[str]] = field(default_factory=lambda: defaultdict(Counter))
    lists: dict[str, Any] | None = None  # what came of reference lists, new or waiting
    metadata: list[dict[str, Any]] = field(default_factory=list)  # and of the lead's own tables
    brought_back: list[str] = field(default_factory=list)  # the titles of schemes that were aside

    def leave_out(self, labels: Iterable[ImportedLabel]) -> None:
        for label in labels:
            self.left_out[unit_kind(label.unit)][label.label] += 1

    def as_json(self) -> dict[str, Any]:
        return {
            "papers": [asdict(paper) for paper in self.papers],
            "new_papers": sum(paper.new for paper in self.papers),
            "gold": self.counts["gold"],
            "labels": self.counts["labels"],
            "ownerless": self.counts["ownerless"],
            "left_out": {kind: dict(each.most_common()) for kind, each in self.left_out.items()},
            "notes": [
                text.format(counted(self.counts[name], "label"))
                for name, text in _NOTES.items()
                if self.counts[name]
            ]
            + [BROUGHT_BACK.format(title) for title in self.brought_back],
            "failures": self.failures,
            "lists": self.lists,
            "metadata": self.metadata,
        }


def import_paths(
    project: Project,
    paths: Sequence[Path],
    options: ImportOptions | None = None,
    on_progress: OnProgress = no_progress,
    on_note: Callable[[str], None] | None = None,
) -> ImportReport:
    """A bad file is reported with its cause, and the others still come in.

    Progress counts papers. A file counts as one until it is found to hold more. Where no preview
    was seen, `on_note` is told how each table's columns were taken, before any of it is stored.
    """
    options, done, total = options or ImportOptions(), 0, 0

    def advance(more_done: int = 1, more_to_do: int = 0) -> None:
        nonlocal done, total
        done, total = done + more_done, total + more_to_do
        on_progress(done, total)

    def readings() -> Iterator[Reading]:
        if on_note:
            for doubt in privacy_doubts(options, options.columns):
                on_note(doubt)
        parsers = min(max((os.cpu_count() or 1) - 1, 1), _MOST_PARSERS)
        for reading in read_paths(
            paths,
            processes=parsers,
            on_total=lambda n: advance(0, n),
            offsets=options.offsets,
            columns=options.columns,
        ):
            advance(0, max(len(reading.documents) - 1, 0))
            yield _told(reading, options, on_note) if on_note else reading

    return import_readings(project, readings(), options, advance)


def _told(reading: Reading, options: ImportOptions, tell: Callable[[str], None]) -> Reading:
    """A table is refused if its labels are expected, and may be in a column that is not read."""
    for first in reading.documents[:1]:
        is_expected = options.expects_labels or first.lacks_its_labels
        lacks_them = is_expected and first.format == "table" and not _labels(reading.documents)
        if lacks_them and first.notes:
            cause = f"nothing of it was stored. {' '.join(first.notes)} {_WITHOUT_LABELS}"
            return Reading(reading.name, error=cause)
        for note in first.notes or ["It brings no labels."] * lacks_them:
            tell(f"{reading.name}: {note}")
    return reading


def import_readings(
    project: Project,
    readings: Iterable[Reading],
    options: ImportOptions | None = None,
    on_done: Callable[[int], None] = lambda papers: None,
) -> ImportReport:
    options, schemes, report = options or ImportOptions(), list_schemes(project), ImportReport()
    check_options(options, schemes)
    metadata, labelled = [], set[str]()
    for reading in readings:
        if reading.listed:
            metadata.append(reading)
            on_done(1)
            continue
        documents = reading.documents
        try:
            if reading.error:
                raise UserError(reading.error)
            chosen = choose_schemes(_labels(documents), schemes, options)
            if any(x.as_sets for x in documents) and any(x.multiple for x in chosen.values()):
                documents = tuple(each.as_sets or each for each in documents)
                chosen = choose_schemes(_labels(documents), list(chosen.values()), options)
        except UserError as error:
            report.failures.append({"file": reading.name, "cause": str(error)})
            report.leave_out(_labels(documents))
            on_done(len(documents) or 1)
            continue
        for document in documents:
            try:
                labelled |= _import_document(
                    project, reading.name, document, chosen, options, report
                )
            except UserError as error:
                cause = f"{document.paper.id} was not stored. {error}"
                report.failures.append({"file": reading.name, "cause": cause})
            on_done(1)
    if labelled:
        with project.database.write() as session:
            back = mark_aside(session, labelled, aside=False)
        report.brought_back = [each.title or each.name for each in schemes if each.name in back]
    _import_metadata(project, metadata, report)
    follow_plan(project)
    return report


def _labels(documents: Iterable[Document]) -> list[ImportedLabel]:
    return [label for document in documents for label in document.labels]


def _import_metadata(project: Project, readings: Sequence[Reading], report: ImportReport) -> None:
    """It comes after the papers, and entries that were waiting are matched even if none came."""
    paths = defaultdict(list)
    for paper in report.papers:
        paths[paper.id].append(paper.file)
    lists = [(x.name, x.listed) for x in readings if isinstance(x.listed, ReferenceList)]
    report.lists = add_lists(project, lists, paths)
    for each in readings:
        try:
            if isinstance(each.listed, OwnTable):
                report.metadata.append(apply_table(project, each.name, each.listed.data))
        except UserError as error:
            as_metadata = str(error).removeprefix(f"{each.name}: ")
            cause = f"{each.error} If it is the papers' metadata: {as_metadata}"
            report.failures.append({"file": each.name, "cause": cause})


def _import_document(
    project: Project,
    file: str,
    document: Document,
    schemes: Mapping[UnitKind, Scheme],
    options: ImportOptions,
    report: ImportReport,
) -> set[str]:
    """Gives the names of the schemes in which it brought labels."""
    while True:
        with project.database.read() as session:
            known = stored_already(session, document)
            way = (
                match(session, known, document)
                if known
                else NewPaper(session, document, options.training_only)
            )
            owners = set(map(options.person, document.labels))
            models = {name for name in owners if name and is_only_a_model(session, name)}
        usable, counts, left_out = _sort_labels(document, way.units, schemes, options, models)
        with suppress(PaperChangedError):
            paper_id, stored = way.store(
                project, [*labellings(way.paper, usable, schemes, options)]
            )
            break
    with project.database.read() as session:
        row, new = session.get_one(PaperRow, paper_id), known is None
        warnings = concerns(session, [row])[row.id]
    if row.excluded is not None:
        warnings = [f"It is excluded ({row.excluded}), and can be restored on its page."]
    if options.training_only and row.purpose != "training":
        warnings.append(f"It stays a {row.purpose} paper, since it was there before.")
    report.counts += counts + stored
    report.leave_out(left_out)
    report.papers.append(
        ImportedPaper(
            row.key, file, row.title, new, row.sentences, row.citations, row.references, warnings
        )
    )
    return {schemes[unit_kind(label.unit)].name for label in usable}


def _sort_labels(
    document: Document,
    matches: Mapping[str, str],
    schemes: Mapping[UnitKind, Scheme],
    options: ImportOptions,
    models: Collection[str],
) -> tuple[list[ImportedLabel], Counter[str], list[ImportedLabel]]:
    """Divide a document's labels into those to store and those to leave out.

    Gives the first, moved to the stored units; counts for the import's notes; and the labels that
    other options would let in.
    """
    usable, counts, left_out = list[ImportedLabel](), Counter[str](), list[ImportedLabel]()
    for label in document.labels:
        if options.leaves_out(label.label):
            counts["unwanted"] += 1
        elif not options.owns(label) or unit_kind(label.unit) not in schemes:
            counts["other_kind" if options.owns(label) else "ownerless"] += 1
            left_out.append(label)
        elif options.person(label) in models:
            counts["model"] += 1
        elif label.unit not in matches:
            counts["unmatched"] += 1
        else:
            counts["named"] += bool(label.annotator and (options.gold or options.owner))
            evidence = label.evidence and label.evidence.moved(
                lambda each: replace(each, sentence=matches.get(each.sentence or "", each.sentence))
            )
            usable.append(replace(label, unit=matches[label.unit], evidence=evidence))
    return usable, counts, left_out
