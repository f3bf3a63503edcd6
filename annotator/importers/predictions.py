"""A table of a model's predictions: a row names a unit, and gives a label."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass

from annotator.domain.errors import UserError
from annotator.domain.evidence import Evidence
from annotator.domain.paper import unit_id
from annotator.importers.column_roles import (
    Choices,
    as_named,
    check_headings,
    check_roles,
    long_grid,
)
from annotator.importers.columns import PAPERS, UNUSED
from annotator.importers.formats.table.rows import evidence_of, label_cell
from annotator.importers.grid import Grid, Names, Row, cell, missing_column, read_grid, whole_number

_COLUMNS: Names = {
    **{name: PAPERS[name] for name in ("document", "text", "citation", "start", "label")},
    **{name: PAPERS[name] for name in PAPERS if name.startswith("evidence")},
    "item": (*PAPERS["item"], "id"),
    "prediction": ("predicted", "predicted_label", "pred", "pred_label", "predictions"),
    "confidence": ("probability", "prob", "score"),
    "annotator": ("model", *PAPERS["annotator"]),
}
_SHAPE = "Give it the columns item and label, as in the table that you can download."
_NUMBER = re.compile(r"(\d+[.,]?\d*|[.,]\d+)([eE][-+]?\d{1,3})?")
_NOT_GIVEN = {"", "na", "n/a", "#n/a", "nan", "none", "null", "-"}


@dataclass(frozen=True, slots=True)
class PredictedRow:
    """As the table spells it. Evidence names sentences by their whole ids."""

    number: int
    item: str
    document: str
    text: str
    citation: str
    start: int | None
    label: str
    confidence: float | None
    evidence: Evidence | None
    source: str  # the model or annotator that the row names, if any


def read_predicted_rows(
    name: str, data: bytes, columns: Choices | None = None
) -> tuple[list[PredictedRow], tuple[str, ...]]:
    """The rows that have a label, and warnings."""
    columns = columns or {}
    check_roles(columns, [*_COLUMNS, UNUSED])
    table = as_named(read_grid(name, data, _COLUMNS, headings=columns), _COLUMNS, columns)
    check_headings(columns, table.headings)
    grid = long_grid(table, "item")
    _check_columns(grid)
    rows = list(_rows(grid))
    if not rows:
        raise UserError("it has no row with a label. Fill in the column “label”.")
    return rows, grid.warnings


def _check_columns(grid: Grid) -> None:
    columns = grid.columns
    if "item" not in columns and not {"document", "text"} <= columns.keys():
        raise missing_column(grid, "item", _SHAPE)
    if "label" not in columns and "prediction" not in columns:
        raise missing_column(grid, "label", _SHAPE)


def _rows(grid: Grid) -> Iterator[PredictedRow]:
    filled: set[str] = set()
    for row in grid.rows:
        number, cells = row
        given = {x: cells[x] for x in ("label", "prediction") if cells.get(x, "").strip()}
        if len(filled := filled | given.keys()) > 1:  # one of them is likely to be people's
            first, second = (grid.columns[each].strip() for each in sorted(filled))
            raise UserError(
                f"both “{first}” and “{second}” hold labels. Keep only the model's column."
            )
        if not (label := label_cell((number, {"label": "".join(given.values())}))):
            continue
        item, document = cell(row, "item"), cell(row, "document")
        if document and item and "/" not in item:
            item = unit_id(document, item)
        yield PredictedRow(
            number,
            item,
            sys.intern(document),
            cell(row, "text"),
            cell(row, "citation"),
            whole_number(row, "start"),
            sys.intern(label),
            _confidence(row, grid),
            evidence_of(row),
            sys.intern(cell(row, "annotator")),
        )


def _confidence(row: Row, grid: Grid) -> float | None:
    text = cell(row, "confidence")
    if text.lower() in _NOT_GIVEN:
        return None
    digits = text.removesuffix("%").strip()
    if _NUMBER.fullmatch(digits):
        value = float(digits.replace(",", ".")) / (100 if text.endswith("%") else 1)
        if round(value, 6) <= 1:  # a sum of probabilities may pass 1 by its rounding
            return min(value, 1.0)
    raise UserError(
        f"row {row[0]} has “{text[:40]}” under {grid.columns['confidence'].strip()}. Write a "
        "number from 0 to 1 or a percentage such as 85%, or remove that column."
    )
