"""A workbook's merged cells, whose value stands only in their first row."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

_MERGED = re.compile(
    rb"""<(?:\w{1,20}:)?mergeCell\s+ref=["']([A-Z]{1,3})(\d{1,7}):[A-Z]{1,3}(\d{1,7})["']"""
)


def filled_down(
    sheet: Any, rows: Iterable[tuple[int, list[str]]]
) -> Iterator[tuple[int, list[str]]]:
    """The numbered rows of a read-only sheet, with a merged cell's value in each row that it spans.

    Nothing is filled sideways, since a title across the table would then pass for its header.
    """
    starts = _merges(sheet)
    held: dict[int, tuple[int, str]] = {}  # by column, the last row and the value
    for number, cells in rows:
        held = {column: each for column, each in held.items() if each[0] >= number}
        for column, (_, value) in held.items():
            cells += [""] * (column + 1 - len(cells))
            cells[column] = value
        for column, last in starts.get(number, ()):
            if column < len(cells) and cells[column]:
                held[column] = last, cells[column]
        yield number, cells


def _merges(sheet: Any) -> dict[int, list[tuple[int, int]]]:
    """By first row, each one's column from 0 and its last row.

    openpyxl gives them only for a workbook that it holds whole in memory, with an object a cell.
    """
    from openpyxl.utils import column_index_from_string

    starts = defaultdict(list)
    with sheet._get_source() as xml:
        for column, first, last in _MERGED.findall(xml.read()):
            starts[int(first)].append((column_index_from_string(column.decode()) - 1, int(last)))
    return starts
