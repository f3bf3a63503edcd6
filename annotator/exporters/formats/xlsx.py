"""An Excel workbook whose text cells stay text, and whose bytes do not depend on the clock."""

import tempfile
from collections.abc import Mapping
from datetime import UTC, datetime
from typing import IO, Any
from zipfile import ZipFile

from openpyxl import Workbook
from openpyxl.cell import WriteOnlyCell
from openpyxl.styles import Font
from openpyxl.utils import get_column_letter
from openpyxl.writer.excel import ExcelWriter

from annotator.domain.errors import UserError
from annotator.domain.xml_text import escape
from annotator.exporters.archive import add_member
from annotator.exporters.corpus import Value
from annotator.exporters.rows import Percentage, Table

MOST_ROWS, LONGEST_CELL = 1_048_576, 32_767  # Excel's limits

_REMEDY = "Nothing was written. Choose csv or jsonl, which have no such limit."
_WIDTHS = {"text": 90, "evidence": 40, "reference_text": 40, "title": 40, "note": 30}


def write(table: Table, file: IO[bytes]) -> None:
    write_sheets({"Labels" if "label" in table.columns else "Table": table}, file)


def write_sheets(tables: Mapping[str, Table], file: IO[bytes]) -> None:
    book = Workbook(write_only=True)
    book.properties.creator = "Annotator"
    book.properties.created = book.properties.modified = datetime(1980, 1, 1, tzinfo=UTC)
    with tempfile.TemporaryFile() as scratch:
        try:
            for name, table in tables.items():
                _fill(book.create_sheet(name), table.flat())
        finally:  # saving is what makes the library remove its own scratch file
            ExcelWriter(book, ZipFile(scratch, "w")).save()
        with ZipFile(scratch) as dated, ZipFile(file, "w") as archive:
            for member in dated.infolist():
                with dated.open(member) as content:
                    add_member(archive, member.filename, content, member.file_size)


def _fill(sheet: Any, table: Table) -> None:
    sheet.freeze_panes = "A2"
    for number, name in enumerate(table.columns, 1):
        sheet.column_dimensions[get_column_letter(number)].width = _WIDTHS.get(name, 16)
    headings = [_text_cell(sheet, escape(name)) for name in table.columns]
    for heading in headings:
        heading.font = Font(bold=True)
    sheet.append(headings)
    for number, row in enumerate(table.rows, 2):
        if number > MOST_ROWS:
            raise UserError(f"Excel holds at most {MOST_ROWS:,} rows. {_REMEDY}")
        sheet.append([_cell(sheet, value, number) for value in row.values()])


def _cell(sheet: Any, value: Value, number: int) -> Any:
    if isinstance(value, Percentage):
        cell: Any = WriteOnlyCell(sheet, float(value))
        cell.number_format = "0.0%"
        return cell
    if not isinstance(value, str):
        return value
    text = escape(value)
    if len(text) > LONGEST_CELL:  # the library would cut it short without a word
        raise UserError(
            f"Row {number:,} has a cell longer than Excel's limit of {LONGEST_CELL:,} characters "
            f"(“{value[:40]}…”). {_REMEDY}"
        )
    return _text_cell(sheet, text) if text.startswith(tuple("=+-@#")) else text or None


def _text_cell(sheet: Any, text: str) -> Any:
    """Not a formula or an error, even after somebody has edited it."""
    cell: Any = WriteOnlyCell(sheet, text)
    cell.data_type, cell.quotePrefix = "s", True
    return cell
