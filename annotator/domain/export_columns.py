"""Recognising the columns that an export has only on request."""

import re
from collections.abc import Sequence
from itertools import takewhile

_ADDED = re.compile(r"before|after|weight|stratum|label_\w*")


def added_columns(columns: Sequence[str]) -> list[str]:
    """They stand before the paper's columns, which tells them from metadata of the same name."""
    if "authors" not in columns:
        return []
    return list(filter(_ADDED.fullmatch, takewhile(lambda name: name != "authors", columns)))
