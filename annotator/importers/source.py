"""One paper's file, as a reader receives it."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from annotator.importers.limits import Limits


@dataclass(frozen=True)
class Source:
    """Readers never touch the disk: all that they may read is here."""

    name: str  # as the user knows it, for messages
    id: str  # the paper's id: the name without the format's suffixes
    data: bytes
    # Files that belong to it (bibliographies, `\input` files), by POSIX path relative to it.
    companions: Mapping[str, bytes] = field(default_factory=dict)
    limits: Limits = field(default_factory=Limits)
