"""Recognising the columns that only some exports have."""

import re
from collections.abc import Sequence

LABELS, PASSAGES = "labels", "passages"
_ADDED = re.compile(r"before|after|weight|stratum|label_\w*")


def added_columns(columns: Sequence[str]) -> list[str]:
    """They stand before the paper's columns, which tells them from metadata of the same name."""
    return list(filter(_ADDED.fullmatch, _before_the_papers(columns)))


def list_columns(columns: Sequence[str]) -> tuple[str, ...]:
    """Those that hold lists, in an export with several labels or several passages."""
    ours = _before_the_papers(columns) if "evidence_item" in columns else ()
    return tuple(name for name in ours if name in (LABELS, PASSAGES))


def _before_the_papers(columns: Sequence[str]) -> Sequence[str]:
    return columns[: columns.index("authors")] if "authors" in columns else ()
