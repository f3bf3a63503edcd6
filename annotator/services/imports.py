"""Bringing files into a project. Each paper is stored whole, with its labels, or not at all."""

import os
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass, field, replace
from itertools import count
from pathlib import Path, PurePosixPath
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.domain.document import Document, ImportedLabel, Reading
from annotator.domain.errors import UserError
from annotator.domain.matching import checksum, identity_hashes, same_units, sentence_hashes
from annotator.domain.paper import Paper, UnitKind, unit_kind
from annotator.domain.scheme import Scheme
from annotator.importers.batch import read_paths
from annotator.services import jobs
from annotator.services.imported_labels import ImportOptions, choose_schemes, store_labels
from annotator.services.people import check_name
from annotator.services.plan import follow_plan
from annotator.services.project import Project
from annotator.services.schemes import get_scheme, list_schemes, mark_changed
from annotator.storage.papers import load_paper, store_paper
from annotator.storage.tables.jobs import Job
from annotator.storage.tables.papers import Fingerprint, OriginalFile, PaperRow

_SHARED_SENTENCES = 0.3  # of a paper's sketch, to make it a likely duplicate

_NOTES = {
    "ownerless": "{:,} labels were left out because they have no owner. Import the file again "
    "as gold (--gold) or as a person's (--as NAME) to add them.",
    "other_kind": "{:,} labels were left out because they belong in another scheme. "
    "Import the file again with that scheme to add them.",
    "unmatched": "{:,} labels were left out because their units have since been changed.",
    "differing": "{:,} labels differ from those already stored, which were kept.",
    "named": "{:,} labels name their annotator, and were stored as that person's.",
}


@dataclass
class ImportedPaper:
    id: str
    row_id: int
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

    def as_json(self) -> dict[str, Any]:
        return {
            "papers": [asdict(paper) for paper in self.papers],
            "new_papers": sum(paper.new for paper in self.papers),
            "gold": self.counts["gold"],
            "labels": self.counts["labels"],
            "notes": [text.format(self.counts[n]) for n, text in _NOTES.items() if self.counts[n]],
            "failures": self.failures,
        }


def import_paths(
    project: Project,
    paths: Sequence[Path],
    options: ImportOptions | None = None,
    on_progress: Callable[[int, int | None], None] = lambda done, total: None,
) -> ImportReport:
    """A bad file is reported with its cause, and the others still come in."""
    totals: list[int] = []

    def readings() -> Iterator[Reading]:
        for done, reading in enumerate(read_paths(paths, on_total=totals.append), 1):
            yield reading
            on_progress(done, totals[0])

    return import_readings(project, readings(), options)


def import_readings(
    project: Project, readings: Iterable[Reading], options: ImportOptions | None = None
) -> ImportReport:
    options = options or ImportOptions()
    _check_options(project, options)
    schemes, report = list_schemes(project), ImportReport()
    for reading in readings:
        try:
            _import_reading(project, reading, schemes, options, report)
        except UserError as error:
            report.failures.append({"file": reading.name, "cause": str(error)})
    follow_plan(project)
    return report


def run_import_job(project: Project, job: Job) -> dict[str, Any]:
    """Import a browser's upload."""
    with tempfile.TemporaryDirectory(prefix="annotator-") as scratch:
        for name in jobs.file_names(project, job):
            jobs.save_file(project, job, name, Path(scratch, *PurePosixPath(name).parts))
        paths, options = sorted(Path(scratch).iterdir()), ImportOptions(**job.arguments)
        report = import_paths(project, paths, options, jobs.progress_of(project, job))
    jobs.drop_files(project, job)
    for failure in report.failures:
        failure["file"] = failure["file"].removeprefix(scratch + os.sep)
    return report.as_json()


def _check_options(project: Project, options: ImportOptions) -> None:
    if options.gold and options.owner:
        raise UserError("Labels are either gold or one person's. Choose one of the two.")
    if options.owner is not None:
        check_name(options.owner)
    if options.scheme:
        get_scheme(project, options.scheme)


def _import_reading(
    project: Project,
    reading: Reading,
    schemes: Sequence[Scheme],
    options: ImportOptions,
    report: ImportReport,
) -> None:
    if reading.error:
        raise UserError(reading.error)
    labels = [label for document in reading.documents for label in document.labels]
    chosen = choose_schemes(labels, schemes, options)
    for document in reading.documents:
        with project.database.write() as session:
            row = _stored_already(session, document)
            new = row is None
            row = row or _add_paper(session, document, options)
            counts = _add_labels(session, row, document, chosen, options)
            if new or counts["gold"]:
                mark_changed(session)
        report.counts += counts
        report.papers.append(
            ImportedPaper(
                row.key,
                row.id,
                row.title,
                new,
                row.sentences,
                row.citations,
                row.references,
                row.warnings,
            )
        )


def _checksum(document: Document) -> str:
    """A table's documents are often a sentence or two, so only under one id are they the same."""
    paper = document.paper
    spans = [(unit.position, unit.text) for unit in paper.citations]
    return checksum(paper, "" if document.original else repr((paper.id, spans)))


def _stored_already(session: Session, document: Document) -> PaperRow | None:
    """The paper with this content, or the one of this id that has all of a table's units."""
    paper = document.paper
    if same := session.scalars(select(PaperRow).filter_by(checksum=_checksum(document))).first():
        return same
    namesake = session.scalars(select(PaperRow).filter_by(key=paper.id)).first()
    if namesake and document.original is None:
        matches = same_units(paper, load_paper(session, namesake.id))
        return namesake if len(matches) == len(paper.units_by_id) else None
    return None


def _add_paper(session: Session, document: Document, options: ImportOptions) -> PaperRow:
    paper, warnings = document.paper, list(document.warnings)
    key = _free_key(session, paper.id)
    if key != paper.id:
        warnings.append(f"Another paper already has the id {paper.id}.")
    identity, sketch = identity_hashes(paper), sentence_hashes(paper)
    twin = _likely_duplicate(session, identity, sketch)
    if twin:
        warnings.append(f"It is likely a duplicate of {twin.key}.")
    row = PaperRow(
        key=key,
        checksum=_checksum(document),
        family=twin.family if twin else key,
        format=document.format,
        warnings=warnings,
        purpose="training" if options.training_only else "corpus",
    )
    store_paper(session, row, replace(paper, id=key))
    session.add_all(Fingerprint(hash=each, paper_id=row.id) for each in identity | sketch)
    if original := document.original:
        session.add(OriginalFile(paper_id=row.id, name=original.name, data=original.data))
    return row


def _free_key(session: Session, wanted: str) -> str:
    keys = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
    return next(key for key in keys if not session.scalar(select(PaperRow.id).filter_by(key=key)))


def _likely_duplicate(session: Session, identity: set[int], sketch: set[int]) -> PaperRow | None:
    shared: Counter[int] = Counter()
    for found in session.scalars(
        select(Fingerprint).where(Fingerprint.hash.in_(identity | sketch))
    ):
        shared[found.paper_id] += len(sketch) + 2 if found.hash in identity else 1
    for paper_id, number in shared.most_common(1):
        if number >= max(2, _SHARED_SENTENCES * len(sketch)):
            return session.get(PaperRow, paper_id)
    return None


def _add_labels(
    session: Session,
    row: PaperRow,
    document: Document,
    schemes: Mapping[UnitKind, Scheme],
    options: ImportOptions,
) -> Counter[str]:
    if not document.labels:
        return Counter()
    stored: Paper = load_paper(session, row.id)
    matches, counts = same_units(document.paper, stored), Counter[str]()
    usable: dict[UnitKind, list[ImportedLabel]] = {kind: [] for kind in schemes}
    for label in document.labels:
        if not options.owns(label):
            counts["ownerless"] += 1
        elif unit_kind(label.unit) not in schemes:
            counts["other_kind"] += 1
        elif label.unit not in matches:
            counts["unmatched"] += 1
        else:
            counts["named"] += bool(label.annotator and (options.gold or options.owner))
            evidence = label.evidence and replace(
                label.evidence, sentence=matches.get(label.evidence.sentence or "")
            )
            moved = replace(label, unit=matches[label.unit], evidence=evidence)
            usable[unit_kind(label.unit)].append(moved)
    for kind, labels in usable.items():
        counts += store_labels(session, row, stored, labels, schemes[kind], options)
    return counts
