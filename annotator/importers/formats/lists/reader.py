"""Telling whether a file is a reference list, and reading it."""

import re
from collections.abc import Callable
from dataclasses import replace
from itertools import chain, islice

from annotator.domain.document import Document
from annotator.domain.errors import UserError
from annotator.domain.reference_list import NotAPaperError, ReferenceList
from annotator.domain.text import decode_with_warnings
from annotator.domain.wording import counted
from annotator.importers import list_signs
from annotator.importers.formats.lists import csl, tables
from annotator.importers.formats.lists.bibtex import read_bibtex
from annotator.importers.formats.lists.ris import read_ris, read_web_of_science
from annotator.importers.grid import json_records, read_grid
from annotator.importers.registry import skim
from annotator.importers.source import Source

MOST_ENTRIES = 50_000
_REMEDY = "Export it again as RIS, BibTeX, CSL-JSON or CSV."


def read(source: Source) -> list[Document]:
    """Always raises, since a list holds no paper."""
    if listed := read_list(source.name, source.data):
        raise NotAPaperError(listed)
    raise UserError(f"it seems to be a reference list, but no entry could be read. {_REMEDY}")


def read_list(name: str, data: bytes, *, own_tables: bool = True) -> ReferenceList | None:
    """None if it is no list. Without `own_tables`, nor is a lead's own table of DOIs."""
    if (listed := _entries(name, data, own_tables)) is None:
        return None
    _check_size(len(listed.entries))
    named = tuple(x for x in listed.entries if x.files or x.values.keys() & {"title", "doi"})
    if not named:
        raise UserError(f"it is a reference list, but no entry has a title or a DOI. {_REMEDY}")
    if nameless := len(listed.entries) - len(named):
        left_out = f"Left out: {counted(nameless, 'entry', 'entries')} with no title, DOI or file."
        return ReferenceList(named, (*listed.warnings, left_out))
    return replace(listed, entries=named)


def _entries(name: str, data: bytes, own_tables: bool) -> ReferenceList | None:
    start, lower = skim(data), name.lower()
    if re.search(list_signs.UNREAD, start):
        raise UserError(f"it is a reference list in a format that is not read. {_REMEDY}")
    if re.search(list_signs.WEB_OF_SCIENCE, start):
        return _decoded(read_web_of_science, data)
    if re.search(list_signs.RIS, start) or lower.endswith(".ris"):
        return _decoded(read_ris, data)
    if re.search(list_signs.BIBTEX, start) or lower.endswith(list_signs.BIBTEX_SUFFIXES):
        return _decoded(_read_bibtex, data)
    if re.match(r'\s*(\[\s*)?\{\s*"', start):
        text, warnings = decode_with_warnings(data)
        items = csl.items_in(record for _, record in json_records(text))
        first = list(islice(items, 20))
        if any(map(csl.is_item, first)):
            return ReferenceList(tuple(map(csl.csl_entry, chain(first, items))), warnings)
    grid = read_grid(name, data, tables.NAMES)
    is_own = "doi" in grid.columns and not tables.is_from_a_tool(grid)
    if not tables.is_list(grid) or (is_own and not own_tables):
        return None
    return tables.read_rows(replace(grid, rows=islice(grid.rows, MOST_ENTRIES + 1)))


def _decoded(read: Callable[[str], ReferenceList], data: bytes) -> ReferenceList:
    text, warnings = decode_with_warnings(data)
    listed = read(text)
    return replace(listed, warnings=(*warnings, *listed.warnings))


def _read_bibtex(text: str) -> ReferenceList:
    _check_size(len(re.findall(r"(?m)^@\w", text)))
    return read_bibtex(text)


def _check_size(entries: int) -> None:
    if entries > MOST_ENTRIES:
        raise UserError(
            f"it lists more than the limit of {MOST_ENTRIES:,} papers. "
            "Export only the collection that the study needs."
        )
