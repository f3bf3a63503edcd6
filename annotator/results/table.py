"""A table of results, and its files: XLSX, CSV and LaTeX."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from io import BytesIO
from itertools import chain

from annotator.domain.errors import UserError
from annotator.domain.latex_table import latex_table
from annotator.exporters import rows
from annotator.exporters.corpus import Value
from annotator.exporters.formats import csv
from annotator.exporters.rows import Percentage

INTERVAL = "95% interval"  # a column of this name is two in a spreadsheet
TABLE_FORMATS = {"xlsx": "Excel", "csv": "CSV", "tex": "LaTeX"}  # by suffix


@dataclass(frozen=True, slots=True)
class Cell:
    text: str = ""
    values: tuple[float, ...] = ()  # unrounded, for spreadsheets; none for words
    behind: Mapping[str, str] | None = None  # the arguments that choose its sentences


@dataclass(frozen=True)
class Table:
    key: str
    title: str
    columns: Sequence[str]  # all different
    rows: Sequence[Sequence[Cell]]
    help: str = ""  # how to read it, on the page
    note: str = ""  # what must travel with its file
    for_print: bool = False  # a spreadsheet has the note once, underneath, and not in each row

    @property
    def numeric(self) -> list[bool]:
        """For each column, whether it holds figures rather than words."""
        return [any(row[index].values for row in self.rows) for index in range(len(self.columns))]


def count_cell(number: int, behind: Mapping[str, str] | None = None) -> Cell:
    return Cell(f"{number:,}", (number,), behind if number else None)


def share_cell(share: float | None, behind: Mapping[str, str] | None = None) -> Cell:
    """A half rounds up, as in `percent`."""
    return Cell("–") if share is None else Cell(f"{share + 1e-9:.1%}", (Percentage(share),), behind)


def table_file(tables: Sequence[Table], suffix: str) -> bytes:
    """A workbook has a sheet for each table. CSV can hold only the first."""
    file = BytesIO()
    if suffix == "xlsx":
        from annotator.exporters.formats import xlsx  # large, and a server at rest needs none

        xlsx.write_sheets({each.key.capitalize(): _plain(each) for each in tables}, file)
    elif suffix == "csv":
        file.write("\ufeff".encode())  # without this mark, Excel does not read it as UTF-8
        csv.write(_plain(tables[0]), file)
    elif suffix == "tex":
        file.write("\n".join(map(_latex, tables)).encode())
    else:
        raise UserError(f"A table cannot be “{suffix}”. Choose from: {', '.join(TABLE_FORMATS)}.")
    return file.getvalue()


def _plain(table: Table) -> rows.Table:
    columns = [name for column in table.columns for name in _spread(column)]
    notes = {"Note": table.note} if table.note and not table.for_print else {}
    lines = (dict(zip(columns, _values(table, row), strict=True)) | notes for row in table.rows)
    footnote: list[rows.Row] = [dict.fromkeys(columns) | {columns[0]: table.note}]
    return rows.Table((*columns, *notes), chain(lines, footnote * table.for_print))


def _spread(column: str) -> tuple[str, ...]:
    return ("95% from", "95% to") if column == INTERVAL else (column,)


def _values(table: Table, row: Sequence[Cell]) -> Iterator[Value]:
    for column, cell in zip(table.columns, row, strict=True):
        yield from cell.values or [None if cell.text == "–" else cell.text] * len(_spread(column))


def _latex(table: Table) -> str:
    alignment = "".join("r" if each else "l" for each in table.numeric)
    lines = [[cell.text for cell in row] for row in table.rows]
    return latex_table(f"{table.title}. {table.note}", alignment, table.columns, lines)
