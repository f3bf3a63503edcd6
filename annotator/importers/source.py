"""One paper's file, as a reader receives it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from annotator.domain.errors import UserError
from annotator.importers.limits import Limits

Offsets = Literal["codepoints", "utf16"]


class OffsetsError(UserError):
    """The file does not say how it counts characters, and it matters."""


@dataclass(frozen=True)
class Source:
    """Readers never touch the disk: all that they may read is here."""

    name: str  # as the user knows it, for messages
    id: str  # the paper's id: the name without the format's suffixes
    data: bytes
    # Files that belong to it (bibliographies, `\input` files), by POSIX path relative to it.
    companions: Mapping[str, bytes] = field(default_factory=dict)
    limits: Limits = field(default_factory=Limits)
    offsets: Offsets | None = None  # the user's answer to an `OffsetsError`
    record: int = 0  # its number, from 1, if it is one line of an S2ORC shard
    columns: Mapping[str, str] = field(default_factory=dict)  # what the user says a table's are
