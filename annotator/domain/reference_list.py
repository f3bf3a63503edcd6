"""A reference manager's or a database's list of papers: facts about them, without their text."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal
from urllib.parse import unquote

from annotator.domain.errors import UserError

How = Literal["DOI", "attachment", "title", "hand"]  # what showed that an entry is a paper

_DOI = re.compile(r"10\.\d+(\.\d+)*/\S+")


@dataclass(frozen=True, slots=True)
class Entry:
    """`values` are columns of metadata, with `title`, `authors` and `year`. None is empty."""

    values: Mapping[str, str]
    files: tuple[str, ...] = ()  # the paths of its attachments, with forward slashes


@dataclass(frozen=True)
class ReferenceList:
    entries: tuple[Entry, ...]
    warnings: tuple[str, ...] = ()


@dataclass(frozen=True)
class OwnTable:
    """The lead's own table of metadata, with a row for each paper."""

    data: bytes


class NotAPaperError(UserError):
    """A file holds only facts about papers. Only an import has a use for it."""

    def __init__(self, listed: ReferenceList | OwnTable, cause: str = "") -> None:
        super().__init__(
            cause
            or "it is a reference list, which has no paper's text. Give the papers' own files, "
            "or import the list into a project as their metadata."
        )
        self.listed = listed


def doi_in(text: str) -> str:
    """The DOI of a field or an address, or nothing."""
    found = _DOI.search(unquote(text) if "://" in text else text)
    return found[0].rstrip(".,;") if found else ""
