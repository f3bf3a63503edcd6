"""JSON lines, in UTF-8.

Hugging Face `datasets` takes each column's type from a file's first 10 MB, and fails later if a
column was null all through them. So a paper that is the first to fill a column further on than that
is moved to the front.
"""

import tempfile
from itertools import groupby
from typing import IO

from pydantic_core import to_json

from annotator.exporters.rows import Row, Table

SAMPLED_BYTES = 8 << 20

# JSON allows these in a string, but `str.splitlines` would break a row at them.
_LINE_BREAKS = {each.encode(): b"\\u%04x" % ord(each) for each in "\x85\u2028\u2029"}
_BLOCK = 1 << 20


def write(table: Table, file: IO[bytes]) -> None:
    empty, telling = set(table.columns), []
    with tempfile.TemporaryFile() as scratch:
        for _, run in groupby(table.rows, lambda row: row.get("document")):
            start, unfilled = scratch.tell(), len(empty)
            rows = list(run)
            scratch.writelines(map(_line, rows))
            empty = {name for name in empty if all(row[name] in (None, []) for row in rows)}
            if len(empty) < unfilled:
                telling.append((start, scratch.tell()))
        first = telling if telling and telling[-1][1] > SAMPLED_BYTES else []
        edges = [0, *(edge for span in first for edge in span), scratch.tell()]
        for start, end in [*first, *zip(edges[::2], edges[1::2], strict=True)]:
            scratch.seek(start)
            for offset in range(start, end, _BLOCK):
                file.write(scratch.read(min(_BLOCK, end - offset)))


def _line(row: Row) -> bytes:
    line = to_json(row)
    if not line.isascii():
        for character, escaped in _LINE_BREAKS.items():
            line = line.replace(character, escaped)
    return line + b"\n"
