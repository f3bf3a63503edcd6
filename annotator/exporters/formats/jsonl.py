"""JSON lines, in UTF-8."""

from typing import IO

from pydantic_core import to_json

from annotator.exporters.rows import Table

# JSON allows these in a string, but `str.splitlines` would break a row at them.
_LINE_BREAKS = {each.encode(): b"\\u%04x" % ord(each) for each in "\x85\u2028\u2029"}


def write(table: Table, file: IO[bytes]) -> None:
    for row in table.rows:
        line = to_json(row)
        if not line.isascii():
            for character, escaped in _LINE_BREAKS.items():
                line = line.replace(character, escaped)
        file.write(line + b"\n")
