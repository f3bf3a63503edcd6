"""Bringing in a named model's predictions from a table, which is checked before any is stored."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.domain.errors import UserError
from annotator.domain.evidence import Evidence, as_typed, locate
from annotator.domain.on_progress import OnProgress, no_progress
from annotator.domain.paper import Paper, Unit, split_unit_id
from annotator.domain.prediction import Prediction
from annotator.domain.revision import whole
from annotator.domain.scheme import Scheme, spelt_together
from annotator.domain.wording import counted, first_few
from annotator.importers.limits import Limits, too_large
from annotator.importers.predictions import PredictedRow, read_predicted_rows
from annotator.importers.registry import paper_id
from annotator.services.core import jobs
from annotator.services.core.named_models import checked_name, store_by_paper
from annotator.services.core.project import Project
from annotator.services.core.schemes import get_scheme, mark_aside
from annotator.services.importing.imports import BROUGHT_BACK, ImportReport
from annotator.services.importing.label_mapping import ImportOptions, check_options, fits
from annotator.storage.papers import load_paper
from annotator.storage.tables.jobs import Job
from annotator.storage.tables.papers import ARRIVED, PaperRow

_MOST_NAMED = 5
_LIKE = 0.7  # of a row's words, that its unit must have


def import_prediction_files(
    project: Project,
    paths: Sequence[Path],
    name: str,
    options: ImportOptions,
    on_progress: OnProgress = no_progress,
) -> dict[str, Any]:
    """An import's report, with `model` and the number of `predictions`."""
    if options.gold or options.owner or options.blind or options.training_only or options.people:
        raise UserError(
            "A model's predictions are neither final nor a person's, and bring no papers. "
            "With --model, give only --scheme, --map and --column."
        )
    if options.scheme is None:
        raise UserError("Say which scheme the model predicts, with --scheme.")
    scheme, name = get_scheme(project, options.scheme), checked_name(name)
    check_options(replace(options, columns={}), [scheme])  # these columns have roles of their own
    report, stored, notes = ImportReport(), 0, list[str]()
    for path in paths:
        try:
            table = path.name, _read(path)
            outcome = import_predictions(project, scheme, name, *table, options, on_progress)
        except UserError as error:
            report.failures.append({"file": str(path), "cause": str(error)})
        else:
            stored += outcome["predictions"]
            notes += outcome["notes"]
    return report.as_json() | {"model": name, "predictions": stored, "notes": notes}


def _read(path: Path) -> bytes:
    try:
        if path.stat().st_size > Limits().file_bytes:
            raise UserError(too_large(Limits().file_bytes))
        return path.read_bytes()
    except OSError as error:
        raise UserError(f"it cannot be read ({error.strerror}). Name a table's file.") from error


def run_predictions_job(project: Project, job: Job) -> dict[str, Any]:
    (file,) = jobs.file_names(project, job)
    data, progress = jobs.read_file(project, job, file), jobs.progress_of(project, job)
    scheme, name = get_scheme(project, job.arguments["scheme"]), job.arguments["model"]
    try:
        outcome = import_predictions(project, scheme, name, file, data, None, progress)
    except UserError as error:
        raise UserError(f"{file}: {error}") from error
    jobs.drop_files(project, job)
    return outcome


def import_predictions(
    project: Project,
    scheme: Scheme,
    name: str,
    file: str,
    data: bytes,
    options: ImportOptions | None = None,
    on_progress: OnProgress = no_progress,
) -> dict[str, Any]:
    """They replace the model's earlier ones for the same units. Gives their number, and notes."""
    rows, warnings = read_predicted_rows(file, data, options.columns if options else None)
    notes = list(warnings)
    rows = _in_scheme(_of_model(rows, name, notes), scheme, options, notes)
    with project.database.read() as session:
        papers, unmatched = _by_paper(session, rows)
        found = dict[int, dict[str, Prediction]]()
        for done, (row_id, own) in enumerate(papers.items(), 1):
            paper = load_paper(session, row_id)
            found[row_id] = {x.unit: x for x in _predictions(scheme, name, paper, own, unmatched)}
            on_progress(done, len(papers))
    unmatched.sort(key=lambda row: row.number)
    some = first_few([row.item or f"row {row.number}" for row in unmatched], _MOST_NAMED)
    if not any(found.values()):
        raise UserError(
            f"no row names a {scheme.unit} of this project ({some}). An item looks like "
            f"smith2020/{scheme.unit[0]}12, and any text beside it must be that {scheme.unit}'s. "
            "Start from the table under Model, Other models (`annotator model units`)."
        )
    stored = store_by_paper(project, scheme.name, name, found)
    with project.database.write() as session:
        if mark_aside(session, [scheme.name], aside=False):
            notes.append(BROUGHT_BACK.format(scheme.title or scheme.name))
    if unmatched:
        notes.append(
            f"Left out: {counted(len(unmatched), 'row')} for which no {scheme.unit} was found: "
            f"{some}. Its text may differ, or it was mended or excluded."
        )
    evidence = [x.evidence for own in found.values() for x in own.values() if x.evidence]
    if unplaced := sum(not all(x.sentence for x in each.passages) for each in evidence):
        notes.append(
            f"The evidence of {counted(unplaced, 'prediction')} is not in the paper, and will not "
            "be offered to annotators."
        )
    return {"model": name, "predictions": stored, "notes": notes}


def _of_model(rows: list[PredictedRow], name: str, notes: list[str]) -> list[PredictedRow]:
    """A table of several annotators or models gives only the rows under this name."""
    sources = {row.source.casefold(): row.source for row in rows}
    if len(sources) == 1:
        return rows
    own = [row for row in rows if row.source.casefold() == name.casefold()]
    if not own:
        named = first_few([each or "no name" for each in sources.values()], _MOST_NAMED)
        raise UserError(
            f"its rows are by several annotators or models ({named}). Call the model by the name "
            "that its rows have, or remove the other rows."
        )
    notes.append(f"Left out: {counted(len(rows) - len(own), 'row')} by others than {name}.")
    return own


def _in_scheme(
    rows: list[PredictedRow], scheme: Scheme, given: ImportOptions | None, notes: list[str]
) -> list[PredictedRow]:
    """With their labels as the scheme names them. Only the command has options to give."""
    options = given or ImportOptions()
    counts = Counter(row.label for row in rows)
    [fit] = fits(scheme.unit, counts, [scheme], options)
    if fit.unknown:
        commonest = sorted(fit.unknown, key=lambda each: -fit.counts[each])
        named = [f"“{each[:60]}” ({fit.counts[each]:,})" for each in commonest]
        unknown = set(commonest)
        faulty = {x for x in counts if x in unknown or unknown.intersection(scheme.split(x))}
        numbers = [str(row.number) for row in rows if row.label in faulty]
        raise UserError(
            f"the scheme “{scheme.name}” lacks these labels: {first_few(named, _MOST_NAMED)}. "
            f"See row{'s' * (len(numbers) > 1)} {first_few(numbers, _MOST_NAMED)}. "
            f"Change each to one of {', '.join(scheme.names)}, or empty its cells."
            + " Put semicolons between several labels." * scheme.multiple
            + " The command can also rename them, with --map OLD=NEW." * (given is not None)
        )
    if row := next((each for each in rows if each.label in fit.too_many), None):
        raise UserError(f"{fit.why_too_many}, but row {row.number} has “{row.label}”. Keep one.")
    names = {each: label.name for each in counts if (label := options.category(scheme, each))}

    def passage_label(spelling: str) -> str | None:
        label = options.category(scheme, spelling)
        return label.name if label else None

    kept = [
        replace(
            x, label=names[x.label], evidence=x.evidence and x.evidence.relabelled(passage_label)
        )
        for x in rows
        if x.label in names
    ]
    if not kept:
        raise UserError("all its labels were left out, as you asked.")
    if len(kept) < len(rows):
        notes.append(f"Left out, as you asked: {counted(len(rows) - len(kept), 'row')}.")
    return kept


def _by_paper(
    session: Session, rows: list[PredictedRow]
) -> tuple[dict[int, list[PredictedRow]], list[PredictedRow]]:
    """By the paper's row id, and the rows that name no paper."""
    ids = dict(session.execute(select(PaperRow.key, PaperRow.id).where(ARRIVED)).all())
    folded = Counter(key.casefold() for key in ids)
    ids = {key.casefold(): each for key, each in ids.items() if folded[key.casefold()] == 1} | ids
    papers, unmatched = defaultdict[int, list[PredictedRow]](list), list[PredictedRow]()
    for row in rows:
        named = (split_unit_id(row.item)[0], row.document, row.document and paper_id(row.document))
        found = (ids.get(key) or ids.get(key.casefold()) for key in named if key)
        row_id = next(filter(None, found), None)
        (papers[row_id] if row_id else unmatched).append(row)
    return papers, unmatched


def _predictions(
    scheme: Scheme, name: str, paper: Paper, rows: list[PredictedRow], unmatched: list[PredictedRow]
) -> Iterator[Prediction]:
    """One a unit. Adds to `unmatched` the rows that name none."""
    finder, by_unit = _UnitFinder(paper, scheme), defaultdict[str, list[PredictedRow]](list)
    for row in rows:
        unit = finder.find(row)
        (by_unit[unit.id] if unit else unmatched).append(row)
    for unit_key, own in by_unit.items():
        first, labels = own[0], dict.fromkeys(row.label for row in own)
        try:
            label = scheme.require(spelt_together(labels))
        except UserError as error:
            other = next(row for row in own if row.label != first.label)
            raise UserError(
                f"rows {first.number} and {other.number} are about one {scheme.unit}. {error} "
                "Remove one of them."
            ) from None
        confidence = min((x.confidence for x in own if x.confidence is not None), default=None)
        evidence = Evidence.of(
            _evidence(row, len(labels) > 1, scheme) for row in own if row.evidence
        )
        placed = evidence and locate(paper, unit_key, evidence)
        yield Prediction(unit_key, name, label.name, confidence, placed)


def _evidence(row: PredictedRow, is_one_of_several: bool, scheme: Scheme) -> Evidence:
    """With its sentences' local ids. A row for one of a unit's labels has that label's evidence."""
    assert row.evidence
    own = row.label if is_one_of_several and len(scheme.split(row.label)) == 1 else None
    passages = (
        replace(x, sentence=x.sentence and split_unit_id(x.sentence)[1], label=x.label or own)
        for x in row.evidence.passages
    )
    return Evidence.of(passages) or row.evidence


class _UnitFinder:
    """Finds a row's unit in one paper: by its id if the words agree, or else by the words."""

    def __init__(self, paper: Paper, scheme: Scheme) -> None:
        self._by_id: Mapping[str, Unit] = {unit.id: unit for unit in paper.units(scheme.unit)}
        self._others = whole(paper).units_by_id.keys() - self._by_id.keys()
        self._by_words: dict[str, list[Unit]] = {}
        self._taken = Counter[tuple[str, ...]]()

    def find(self, row: PredictedRow) -> Unit | None:
        key = split_unit_id(row.item)[1].lower()
        unit = self._by_id.get(key)
        if not row.text or key in self._others:
            return unit
        if unit and as_typed(row.text) in (as_typed(unit.sentence.text), as_typed(unit.text)):
            return unit
        return self._with_words(row) or (unit if unit and _is_like(row.text, unit) else None)

    def _with_words(self, row: PredictedRow) -> Unit | None:
        """Where the words stand several times, the second such row is about the second place."""
        for unit in () if self._by_words else self._by_id.values():
            self._by_words.setdefault(as_typed(unit.sentence.text), []).append(unit)
        units = self._by_words.get(as_typed(row.text), [])
        if units and units[0].citation:
            units = [x for x in units if as_typed(row.citation) in ("", as_typed(x.text))]
            there = [x for x in units if x.citation and x.citation.start == row.start]
            units = there or (units if row.citation or row.start is None else [])
        elif row.citation:
            return None
        if not units:
            return None
        places = tuple(unit.id for unit in units)
        self._taken[places] += 1
        return units[min(self._taken[places], len(units)) - 1]


def _is_like(text: str, unit: Unit) -> bool:
    """A program may have cut or tokenised the text, or a spreadsheet spoilt its accents.

    A citation also keeps its id when its sentence is split or joined.
    """
    given, own = (set(re.findall(r"\w+", x.casefold())) for x in (text, unit.sentence.text))
    was_split = bool(unit.citation) and own <= given
    return was_split or len(given & own) >= _LIKE * len(given)
