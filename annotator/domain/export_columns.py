"""Recognising the columns that only some exports have, and the type of each column."""

import re
from collections.abc import Sequence
from itertools import pairwise

LABELS, PASSAGES = "labels", "passages"
SHOWN_BY = "shown_by"
ORDER = "sentence_in_paragraph"
PAGES = ("page", "pdf_page")  # the second, where the papers' metadata has taken the first
_ADDED = re.compile(r"shown_by|before|after|weight|stratum|label_\w*")
_TYPES = {
    **dict.fromkeys(("paragraph", "sentence_in_paragraph", "year", "length", "round"), "int64"),
    **dict.fromkeys(("start", "end", "evidence_start", "evidence_end"), "int64"),
    **dict.fromkeys(("self", "blind", "unsure"), "bool"),
}


def added_columns(columns: Sequence[str]) -> list[str]:
    """They stand before the paper's columns, which tells them from metadata of the same name."""
    return list(filter(_ADDED.fullmatch, _before_the_papers(columns)))


def page_columns(columns: Sequence[str]) -> list[str]:
    """The one with a sentence's page, if any. It comes last, after any metadata of its name."""
    return [name for before, name in pairwise(columns) if before == ORDER and name in PAGES]


def list_columns(columns: Sequence[str]) -> tuple[str, ...]:
    """Those that hold lists, in an export with several labels or several passages."""
    ours = _before_the_papers(columns) if "evidence_item" in columns else ()
    return tuple(name for name in ours if name in (LABELS, PASSAGES))


def column_type(column: str, columns: Sequence[str]) -> str:
    """By the name that Arrow and `datasets` give it. Metadata is always text."""
    if column in ("weight", "confidence") and column in _before_the_papers(columns):
        return "float64"
    if column in page_columns(columns):
        return "int64"
    return _TYPES.get(column, "string")


def passage_keys(with_text: bool) -> list[str]:
    return ["label", *["text"] * with_text, "item", "start", "end", *["checksum"] * (not with_text)]


def _before_the_papers(columns: Sequence[str]) -> Sequence[str]:
    return columns[: columns.index("authors")] if "authors" in columns else ()
