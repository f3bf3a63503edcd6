"""CSV as in RFC 4180, in UTF-8, with no cell that a spreadsheet would run as a formula."""

import csv
from io import TextIOWrapper
from typing import IO

from annotator.domain.cells import protect
from annotator.exporters.corpus import Value
from annotator.exporters.rows import Table


def write(table: Table, file: IO[bytes]) -> None:
    text = TextIOWrapper(file, "utf-8", newline="")
    try:
        writer = csv.writer(text)
        writer.writerow(map(protect, table.columns))
        writer.writerows(map(_cell, row.values()) for row in table.rows)
    finally:
        text.detach()  # the file is the caller's to close


def _cell(value: Value) -> Value:
    if isinstance(value, str):
        return protect(value)
    return str(value).lower() if isinstance(value, bool) else value
