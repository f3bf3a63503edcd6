"""The pages of a paper's PDF, and where its units stand on them.

Places come from the stored text and the stored file alone, so they hold for a paper that an
earlier reader stored, and after mending. Whoever may open the original file may see its pages.
"""

import hashlib
import json
import threading
import zlib
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any, cast

from cachetools import LRUCache, cached
from sqlalchemy.orm import Session

from annotator.domain.errors import NotFoundError, UserError
from annotator.domain.paper import Paper
from annotator.domain.printed.placing import Placing, Stretch, lacks_pages, with_pages
from annotator.exporters.destination import whole_file
from annotator.importers.printed.printer import PRINTER, Pdf, UnprintableError
from annotator.services.core.papers import reachable_paper
from annotator.services.core.project import Project
from annotator.services.papers.originals import current_original, original_parts
from annotator.storage.papers import load_paper
from annotator.storage.tables.papers import OriginalFile, PaperRow
from annotator.storage.tables.people import User

WIDTHS = (800, 1200, 1600, 2400)  # of a page's picture, in dots
_FORM = 1  # of the kept letters; raise it when `letters` or `page_letters` change
_MOST_BAD_PAGES = 3  # each may have hung until its time was up


@dataclass(frozen=True)
class _Print:
    """A paper's current PDF."""

    project: Project
    key: str
    file: OriginalFile = field(compare=False)

    @property
    def pdf(self) -> Pdf:
        return Pdf(self.key, lambda: b"".join(original_parts(self.project, self.file)))


def has_pages(row: PaperRow) -> bool:
    return row.format == "pdf"


def pages_of(project: Project, user: User, paper_id: int) -> dict[str, Any]:
    """Each page's width and height, and the page on which each unit begins, by local id."""
    printed, stretches = _placed(project, user, paper_id)
    return {
        "file": printed.key,
        "widths": WIDTHS,
        "sizes": _sizes(printed),
        "units": {key: own[0].page for key, own in stretches.items()},
    }


def page_marks(
    project: Project, user: User, paper_id: int, file: str, number: int
) -> dict[str, Any]:
    """The rectangles of each unit on a page. They say nothing of labels."""
    printed, stretches = _placed(project, user, paper_id)
    _check(printed, file, number)
    here = {key: [x for x in own if x.page == number] for key, own in stretches.items()}
    wanted = {key: own for key, own in here.items() if own}
    return cast("dict[str, Any]", PRINTER.run(printed.pdf, number, "marks", wanted))


def page_picture(
    project: Project, user: User, paper_id: int, file: str, number: int, width: int
) -> bytes:
    """A JPEG of the least of `WIDTHS` that is as wide as asked, or of the greatest."""
    with project.database.read() as session:
        printed = _print_of(project, session, reachable_paper(session, user, paper_id))
    _check(printed, file, number)
    dots = next((each for each in WIDTHS if each >= width), WIDTHS[-1])
    return cast("bytes", PRINTER.run(printed.pdf, number, "picture", dots))


def paged(project: Project, session: Session, row: PaperRow, paper: Paper) -> Paper:
    """With the page of each sentence that was mended, or was stored without one."""
    if has_pages(row) and lacks_pages(paper):
        with suppress(UserError):  # a PDF that cannot be read must not hold back its labels
            return with_pages(paper, _letters(_print_of(project, session, row)))
    return paper


def _print_of(project: Project, session: Session, row: PaperRow) -> _Print:
    file = current_original(session, row.id) if has_pages(row) else None
    if file is None:
        raise NotFoundError("This paper is no PDF, so it has no printed pages.")
    # A restored backup can give an id to another file.
    about = (_FORM, row.checksum, row.created_at.timestamp(), file.id, file.name, file.size)
    return _Print(project, hashlib.sha256(repr(about).encode()).hexdigest()[:24], file)


def _check(printed: _Print, file: str, number: int) -> None:
    if file != printed.key:
        raise NotFoundError("This paper was replaced by a better version. Reload the page.")
    if not 1 <= number <= len(_sizes(printed)):
        raise NotFoundError("The PDF has no such page.")


def _placed(project: Project, user: User, paper_id: int) -> tuple[_Print, dict[str, list[Stretch]]]:
    with project.database.read() as session:
        row = reachable_paper(session, user, paper_id)
        printed, paper = _print_of(project, session, row), load_paper(session, row.id)
    return printed, _stretches(printed, row.revision, paper)


# With a condition, requests that come together wait for one answer.
@cached(
    LRUCache(24), lambda printed, revision, _: (printed, revision), condition=threading.Condition()
)
def _stretches(printed: _Print, _revision: int, paper: Paper) -> dict[str, list[Stretch]]:
    return Placing(paper, _letters(printed)).stretches()


@lru_cache(maxsize=64)
def _sizes(printed: _Print) -> list[tuple[float, float]]:
    return list(PRINTER.run(printed.pdf, 0, "page_sizes"))


def _letters(printed: _Print) -> list[str]:
    """Of each page. They are kept in a file, which can be made again and so needs no backup."""
    path = printed.project.data / "printed" / printed.key
    with suppress(OSError, ValueError, zlib.error):
        return list(json.loads(zlib.decompress(path.read_bytes())))
    count, pages, bad = len(_sizes(printed)), list[str](), 0
    while len(pages) < count and bad < _MOST_BAD_PAGES:
        try:
            pages.append(PRINTER.run(printed.pdf, len(pages) + 1, "page_letters"))
        except UnprintableError:
            pages.append("")
            bad += 1
    if not bad:
        printed.project.database.check_in_place()
        with suppress(OSError, UserError), whole_file(path) as file:  # as on a full disk
            file.write(zlib.compress(json.dumps(pages, ensure_ascii=False).encode()))
    return pages
