"""CSV as in RFC 4180, in UTF-8, with no cell that a spreadsheet would run as a formula."""

from collections.abc import Iterable
from functools import lru_cache
from typing import IO

from annotator.domain.cells import protect
from annotator.exporters.corpus import Value
from annotator.exporters.rows import Table


def write(table: Table, file: IO[bytes]) -> None:
    file.write(_line(table.columns))
    file.writelines(_line(row.values()) for row in table.rows)


def _line(values: Iterable[Value]) -> bytes:
    return b",".join(map(_cell, values)) + b"\r\n"


# Most cells repeat the row above, so this is twice as quick as the `csv` module.
@lru_cache(maxsize=512, typed=True)
def _cell(value: Value) -> bytes:
    if not isinstance(value, str):
        return b"" if value is None else str(value).lower().encode()
    cell = protect(value)
    # Where the separator is a semicolon, a spreadsheet would start a new cell at an unquoted one.
    if "," in cell or '"' in cell or "\n" in cell or "\r" in cell or ";" in cell or "\t" in cell:
        cell = '"' + cell.replace('"', '""') + '"'
    return cell.encode()
