"""CSV as in RFC 4180, in UTF-8, with no cell that a spreadsheet would run as a formula."""

from functools import lru_cache
from itertools import chain
from operator import call
from typing import IO

from annotator.domain.cells import protect
from annotator.exporters.corpus import Value
from annotator.exporters.rows import Table


def write(table: Table, file: IO[bytes]) -> None:
    table = table.flat()
    # Most cells repeat one just above, so this is several times quicker than the `csv` module.
    columns = [lru_cache(32)(_cell) for _ in table.columns]
    for values in chain([table.columns], map(dict.values, table.rows)):
        file.write(b",".join(map(call, columns, values)) + b"\r\n")


def _cell(value: Value) -> bytes:
    if not isinstance(value, str):
        return b"" if value is None else str(value).lower().encode()
    cell = protect(value)
    # Where the separator is a semicolon, a spreadsheet would start a new cell at an unquoted one.
    if "," in cell or '"' in cell or "\n" in cell or "\r" in cell or ";" in cell or "\t" in cell:
        cell = '"' + cell.replace('"', '""') + '"'
    return cell.encode()
