"""CSV, TSV, XLSX, JSONL and Parquet files as numbered rows, however a spreadsheet saved them."""

import csv
import io
import json
import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import chain, islice
from typing import Any

from annotator.domain.cells import unprotect
from annotator.domain.errors import UserError
from annotator.domain.extras import require_extra
from annotator.domain.text import decode_with_warnings
from annotator.importers.archives import DAMAGE, open_office_file
from annotator.importers.limits import Limits, too_large
from annotator.importers.merged_cells import filled_down
from annotator.importers.normalise import nfc
from annotator.importers.registry import JSON

Row = tuple[int, dict[str, str]]  # its number as the user sees it, and its cells by column
Names = Mapping[str, Sequence[str]]  # our name for a column, and other names for it, best first
_Cells = tuple[int, list[str]]

_SEARCHED = 50  # the header is among this many first rows
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_NUMBER = re.compile(r"\d{1,9}([.,]0{1,2}|\.\d+[eE]\+?\d\d?)?")  # 1.000 might be a thousand
_DEFAULTS = Limits()


@dataclass(frozen=True)
class Grid:
    """`columns` maps the name that rows use to the file's heading. `rows` can be read once."""

    columns: Mapping[str, str]
    rows: Iterator[Row]
    warnings: tuple[str, ...] = ()

    def is_headed(self, column: str) -> bool:
        """pandas and R save their row numbers under no heading."""
        return not re.match(r"\s*$|Unnamed: ", self.columns[column])


def read_grid(
    name: str, data: bytes, names: Names, limits: Limits = _DEFAULTS, headings: Iterable[str] = ()
) -> Grid:
    """Columns that `names` knows get our name, and others keep their heading.

    `headings` are any that the user has named. They help to find the header and the sheet.
    """
    known = {*names, *chain(*names.values()), *map(spelling, headings)}
    if len(data) > limits.file_bytes:
        raise UserError(too_large(limits.file_bytes))
    if data.startswith(b"%PDF-"):
        raise UserError("it is a PDF, and a table is wanted here. Choose an .xlsx or .csv file.")
    if data.startswith(b"\xd0\xcf\x11\xe0") or name.lower().endswith((".xls", ".ods")):
        raise UserError("it is locked, or in a format that is not read. Save it as .xlsx or .csv.")
    if data.startswith(b"PK\x03\x04") or name.lower().endswith((".xlsx", ".xlsm")):
        return _workbook(data, names, known, limits)
    if name.lower().endswith(".parquet"):
        require_extra("parquet", "Parquet")
        from annotator.importers.parquet import parquet_records

        return records_grid(enumerate(parquet_records(data, limits), 1), names)
    text, warnings = decode_with_warnings(data)
    if name.lower().endswith(JSON) or text.startswith('{"'):
        return replace(records_grid(json_records(text), names), warnings=warnings)
    return _under_header(_delimited(text, known), names, known, warnings)


def json_records(text: str) -> Iterator[tuple[int, dict[str, Any]]]:
    """The objects of a JSON list or of JSON lines, numbered by their place or their line."""
    decoder, space = json.JSONDecoder(strict=False), re.compile(r"\s*")
    line, last, position = 1, 0, 0
    while (position := space.match(text, position).end()) < len(text):  # type: ignore[union-attr]
        line, last = line + text.count("\n", last, position), position
        try:
            value, position = decoder.raw_decode(text, position)
        except (ValueError, RecursionError) as error:
            raise UserError(f"it is not valid JSON ({error}). Mend or export it again.") from error
        for number, record in enumerate(value, 1) if isinstance(value, list) else [(line, value)]:
            if not isinstance(record, dict):
                raise UserError(f'row {number} is not an object. Write rows as {{"text": "…"}}.')
            yield number, record


def records_grid(records: Iterable[tuple[int, Mapping[str, Any]]], names: Names) -> Grid:
    rest = iter(records)
    first = list(islice(rest, 1_000))
    headings = list(dict.fromkeys(key for _, record in first for key in record))
    ours = dict(zip(headings, _our_names(headings, names), strict=True))
    rows = (
        (number, {ours.get(key, key): cell_text(value) for key, value in record.items()})
        for number, record in chain(first, rest)
        if record
    )
    return Grid({name: heading for heading, name in ours.items()}, rows)


def cell_text(value: object) -> str:
    """A typed value as a spreadsheet shows it."""
    if isinstance(value, str):
        return value
    if value is None or value != value:  # pandas writes NaN for nothing
        return ""
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    if isinstance(value, datetime):
        return value.isoformat().removesuffix("T00:00:00")
    if isinstance(value, bool | list | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    return str(value)


def cell(row: Row, column: str) -> str:
    value = row[1].get(column)
    return nfc(value.strip()) if value else ""


def as_whole_number(text: str) -> int | None:
    """However a spreadsheet spells it. None if it is no whole number from 0 up."""
    value = float(text.replace(",", ".")) if _NUMBER.fullmatch(text) else -1.0
    return int(value) if value.is_integer() and 0 <= value < 1e9 else None


def whole_number(row: Row, column: str, least: int = 0) -> int | None:
    if not (text := cell(row, column)):
        return None
    value = as_whole_number(text)
    if value is None or value < least:
        raise UserError(
            f"row {row[0]} has “{text[:40]}” under {column}. Write a whole number from {least} up."
        )
    return value


def yes_or_no(row: Row, column: str) -> bool | None:
    text = cell(row, column).lower()
    if text in ("true", "yes", "y", "1", "1.0", "blind", "wahr", "vrai", "verdadero"):
        return True
    if text in ("false", "no", "n", "0", "0.0", "assisted", "falsch", "faux", "falso"):
        return False
    if text:
        raise UserError(f"row {row[0]} has “{text[:40]}” under {column}. Write true or false.")
    return None


def missing_column(grid: Grid, wanted: str, remedy: str) -> UserError:
    headings = ", ".join(heading[:30] for heading in islice(grid.columns.values(), 12))
    return UserError(f"it has no “{wanted}” column (its columns: {headings or 'none'}). {remedy}")


def spelling(heading: str) -> str:
    """Alike for headings that differ only in letter case, spaces and hyphens."""
    return re.sub(r"[\s_-]+", "_", heading.strip(" \t\xa0\ufeff\u200b").lower())


def _our_names(headings: Sequence[str], names: Names) -> list[str]:
    ours = [each.strip() or f"column {place}" for place, each in enumerate(headings, 1)]
    free = {spelling(each): place for place, each in reversed(list(enumerate(headings)))}
    for name, others in names.items():
        taken = next((each for each in (name, *others) if each in free), None)
        if taken is not None:
            ours[free.pop(taken)] = name
    return ours


def _header(rows: Sequence[_Cells], known: set[str]) -> tuple[tuple[int, int], int]:
    """How much the likeliest header looks like one, and its place among these rows."""
    filled = [{spelling(cell) for cell in cells if cell.strip()} for _, cells in rows]
    widths = [sum(bool(cell.strip()) for cell in cells) for _, cells in rows]
    if not rows:
        return (0, 0), 0
    # A title or a note above the header is narrower than the table, whose corner may be empty.
    wide = min(max(widths), max(2, (max(widths) + 1) // 2 + (max(widths) == 4)))
    named, above = [], 0
    for (_, cells), own, width in zip(rows, filled, widths, strict=True):
        is_data = above >= width and _has_only_labels_named(cells, own & known)
        named.append(0 if is_data or width < 2 else len(own & known))
        above = max(above, width + (width > 1 and not cells[0].strip()))
    place = max(range(len(rows)), key=lambda at: (named[at], widths[at] >= wide))
    usual = Counter(len(cells) for _, cells in rows[place:]).most_common(1)[0][0]
    return (len(filled[place] & known), min(usual, widths[place] + 1)), place


def _has_only_labels_named(cells: Sequence[str], names: set[str]) -> bool:
    """Labels such as BASIS and TEXT are spelt like headings, but stand alone or by a sentence."""
    if spelling(cells[0]) in names:
        return False
    return len(names) < 2 or any(cell.endswith(".") and cell.count(" ") > 1 for cell in cells)


def _under_header(
    rows: Iterator[_Cells], names: Names, known: set[str], warnings: tuple[str, ...]
) -> Grid:
    first = list(islice(rows, _SEARCHED))
    if not first:
        raise UserError("it has no rows. Check that it is the file you meant.")
    place = _header(first, known)[1]
    if place + 1 < len(first) and _is_lower_header(first[place][1], first[place + 1][1], known):
        place += 1
    headings = first[place][1]
    ours = _our_names(headings, names)
    for spelt, count in Counter(spelling(each) for each in ours).items():
        if count > 1:
            raise UserError(f"it has {count} columns named “{spelt}”. Rename all but one.")

    def body() -> Iterator[Row]:
        for number, cells in chain(first[place + 1 :], rows):
            if len(cells) > len(ours) and "".join(cells[len(ours) :]).strip():
                raise UserError(
                    f"row {number} has more cells than the header. Give every column a heading, "
                    "and put quotation marks around a cell that holds the separator."
                )
            if cells != headings:  # files joined end to end repeat it
                yield number, dict(zip(ours, cells, strict=False))

    return Grid(dict(zip(ours, headings, strict=True)), body(), warnings)


def _is_lower_header(upper: Sequence[str], lower: Sequence[str], known: set[str]) -> bool:
    """In a header of two rows, headings merged downwards stand beside one over several columns."""
    repeats = any(a == b and spelling(a) in known for a, b in zip(upper, lower, strict=False))
    return repeats and sum(map(bool, lower)) > sum(map(bool, upper))


def _delimited(text: str, known: set[str]) -> Iterator[_Cells]:
    csv.field_size_limit(2**31 - 1)
    start = text[:200_000]
    samples = {each: list(islice(_split(start, each), _SEARCHED)) for each in ",\t;|"}
    separator = max(samples, key=lambda each: _header(samples[each], known)[0])
    sample = samples[separator]
    header = sample[_header(sample, known)[1]][1] if sample else []
    options: dict[str, Any] = {"skipinitialspace": any(cell[:1] == " " for cell in header)}
    if '"' in text and (row := _badly_quoted(text, separator, options)):
        if separator != "\t":
            raise UserError(
                f"row {row} has a quotation mark that is never closed, or not doubled inside a "
                "quoted cell. Mend it, or save the table from a spreadsheet."
            )
        options["quoting"] = csv.QUOTE_NONE  # many programs write TSV with no quoting at all
    elif "NA" in text and separator.join(f'"{cell}"' for cell in header) in start:
        text = _without_bare_na(text, separator)
    for number, cells in _split(text, separator, **options):
        yield number, [unprotect(cell) if cell[:1] == "'" else cell for cell in cells]


def _without_bare_na(text: str, separator: str) -> str:
    """R quotes every heading and word, and writes a bare NA where there is no value."""
    inside = rf"[^{separator}\r\n]"
    return re.sub(rf'("[^"]*")|(?<!{inside})NA(?!{inside})', r"\1", text)


def _lines(text: str) -> Iterator[str]:
    """Unlike `StringIO`, this makes no copy of the text at four bytes a character."""
    return (match.group() for match in _LINE.finditer(text))


def _split(text: str, separator: str, **options: Any) -> Iterator[_Cells]:
    for number, cells in enumerate(csv.reader(_lines(text), delimiter=separator, **options), 1):
        if any(map(str.strip, cells)) and not (number == 1 and cells[0].startswith("sep=")):
            yield number, cells


def _badly_quoted(text: str, separator: str, options: Mapping[str, Any]) -> int | None:
    """A stray quotation mark would otherwise swallow the rows after it without a word."""
    done = 0
    lines = (line.rstrip(" \r\n") + "\n" for line in _lines(text))
    try:
        for _ in csv.reader(lines, delimiter=separator, strict=True, **options):
            done += 1
    except csv.Error:
        return done + 1
    return None


def _workbook(data: bytes, names: Names, known: set[str], limits: Limits) -> Grid:
    from openpyxl import load_workbook  # slow to load, and most tables are not workbooks

    open_office_file(data, limits, "Excel")
    try:
        book = load_workbook(io.BytesIO(data), read_only=True, data_only=True)
    except (*DAMAGE, KeyError, ValueError, TypeError, SyntaxError) as error:
        raise _damaged_workbook() from error
    sheets = [each for each in book.worksheets if each.sheet_state == "visible"]
    scores = [_header(list(islice(_sheet(each), _SEARCHED)), known)[0] for each in sheets]
    if not sheets:
        raise _damaged_workbook()
    best = sheets[scores.index(max(scores))]
    warnings = tuple(
        f"Only the sheet “{best.title}” was read, not “{sheet.title}”."
        for sheet, score in zip(sheets, scores, strict=True)
        if sheet is not best and score[0] == max(scores)[0] and score[1] > 1
    )
    return _under_header(_sheet(best, merged=True), names, known, warnings)


def _sheet(sheet: Any, merged: bool = False) -> Iterator[_Cells]:
    """Without `merged` it is read no further than is asked."""
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # some programs state the wrong ones
    try:
        texts = ([unescape(cell_text(x)) for x in row] for row in sheet.iter_rows(values_only=True))
        rows = (row for row in enumerate(texts, 1) if any(map(str.strip, row[1])))
        yield from filled_down(sheet, rows) if merged else rows
    except (*DAMAGE, LookupError, ValueError, SyntaxError) as error:
        raise _damaged_workbook() from error


def _damaged_workbook() -> UserError:
    return UserError("it is damaged or not an Excel file. Open it and save it again as .xlsx.")
