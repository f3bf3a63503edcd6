"""Rebuilding a corpus from an export without text and the reader's own copies. Needs no project."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import partial
from pathlib import Path
from typing import Any

from annotator.domain.errors import UserError
from annotator.domain.export_columns import (
    LABELS,
    PASSAGES,
    added_columns,
    list_columns,
    page_columns,
)
from annotator.domain.on_progress import OnProgress
from annotator.domain.passage_cells import read_passages
from annotator.domain.scheme import SEPARATOR
from annotator.exporters.rebuilding import Rebuilding
from annotator.exporters.registry import Format, write_table
from annotator.exporters.rows import CHECKS
from annotator.importers.batch import map_paths, read_paths
from annotator.importers.grid import Row, cell, missing_column, read_grid, whole_number, yes_or_no
from annotator.importers.verbatim import Verbatim, read_verbatim

_NEEDED = ("checksum", "length", "item", "document")
_NUMBERS = (
    "paragraph",
    "sentence_in_paragraph",
    "start",
    "end",
    "evidence_start",
    "evidence_end",
    "round",
    "year",
    "length",
)
_TRUTHS = ("self", "blind", "unsure")
_IDS = ("reference", "evidence_item")  # null, not empty, where there is none
_OTHERS = ("label", "basis", "annotator", "how", "sentence", "kind", "split", "authors", "doi")
_NAMES = dict.fromkeys((*_NEEDED, *CHECKS, *_NUMBERS, *_TRUTHS, *_IDS, *_OTHERS), ())


def rebuild_corpus(
    export: Path,
    copies: Sequence[Path],
    form: Format,
    output: Path,
    on_progress: OnProgress,
    columns: Mapping[str, str] | None = None,
) -> dict[str, Any]:
    """Writes the rows whose sentences were found, unless there are none, and names the rest."""
    if output.resolve() == export.resolve():
        raise UserError(f"{output} is the export itself. Name another file to write.")
    rebuilding, failures, totals = _read(export), [], list[int]()
    copies_of: dict[str, set[str]] = {}
    for done, reading in enumerate(read_paths(copies, on_total=totals.append, columns=columns), 1):
        if reading.error:
            failures.append({"file": reading.name, "cause": reading.error})
        copies_of[reading.name] = {x for d in reading.documents for x in rebuilding.take(d.paper)}
        on_progress(done, totals[0])
    _take_verbatim(rebuilding, copies, copies_of, columns)
    if rebuilt := sum("text" in row for row in rebuilding.rows):
        write_table(rebuilding.table(), form, output)
    return {
        "path": str(output) if rebuilt else None,
        "rows": len(rebuilding.rows),
        "rebuilt": rebuilt,
        "mismatches": [asdict(each) for each in rebuilding.mismatches()],
        "failures": failures,
    }


def _take_verbatim(
    rebuilding: Rebuilding,
    copies: Sequence[Path],
    copies_of: Mapping[str, set[str]],
    columns: Mapping[str, str] | None,
) -> None:
    """Read again the files that did not give all their rows, and those that gave none."""
    lacking = {each.document for each in rebuilding.mismatches()}
    if names := {name for name, own in copies_of.items() if lacking & (own or lacking)}:
        for each in map_paths(partial(read_verbatim, names), copies, columns=columns):
            if isinstance(each, Verbatim):
                for paper in each.papers:
                    rebuilding.take(paper, each.runs)


def _read(export: Path) -> Rebuilding:
    try:
        grid = read_grid(export.name, export.read_bytes(), _NAMES)
        if "text" in grid.columns:
            raise UserError("it has its text already. Give a file from `export --no-text`.")
        for name in _NEEDED:
            if name not in grid.columns:
                raise missing_column(grid, name, "Give a file from `export --no-text`.")
        columns = [name for name, heading in grid.columns.items() if heading.strip()]
        weighted = "weight" in added_columns(columns)
        rows = [_typed(row, columns) | (_weight(row) if weighted else {}) for row in grid.rows]
        if not rows:
            raise UserError("it has no rows. Check that it is the file you meant.")
    except UserError as error:
        raise UserError(f"{export}: {error}") from error
    if list_columns(columns) == (PASSAGES,) and any(map(_shows_sets, rows)):
        columns.insert(columns.index(PASSAGES), LABELS)  # CSV and Excel do without it
    return Rebuilding(columns, rows)


def _shows_sets(row: dict[str, Any]) -> bool:
    return SEPARATOR in row.get("label", "") or any(each.label for each in row[PASSAGES])


def _weight(row: Row) -> dict[str, float | None]:
    text = cell(row, "weight").replace(",", ".")  # as a spreadsheet may have saved it
    if text and not re.fullmatch(r"[0-9]{1,12}(\.[0-9]+)?", text):
        raise UserError(f"row {row[0]} has a weight that is no number. Use it as it was published.")
    return {"weight": float(text) if text else None}


def _typed(row: Row, columns: Sequence[str]) -> dict[str, Any]:
    values: dict[str, Any] = {name: cell(row, name) for name in columns}
    if PASSAGES in list_columns(columns):
        values[PASSAGES] = read_passages(values[PASSAGES], row[0])
    for name in _NEEDED:
        if not values[name]:
            raise UserError(f"row {row[0]} has no {name}. Use the export as it was published.")
    return (
        values
        | {name: whole_number(row, name) for name in _NUMBERS if name in values}
        | {name: whole_number(row, name) for name in page_columns(columns)}
        | {name: yes_or_no(row, name) for name in _TRUTHS if name in values}
        | {name: values[name] or None for name in _IDS if name in values}
        | {name: values[name].lower() for name in CHECKS[1:] if name in values}
    )
