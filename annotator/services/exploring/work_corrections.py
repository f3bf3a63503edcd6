"""Joining works that the index matched apart, parting an entry from its work, and undoing either.

A correction is stored at once. A job then matches all references again, and scopes follow.
"""

import hashlib
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from sqlalchemy.orm import Session

from annotator.domain.errors import NotFoundError, UserError
from annotator.domain.paging import Page, page_of
from annotator.domain.paper import Reference
from annotator.exploring.works import ITSELF, WorkCorrection, entry_key, short_name
from annotator.services.core import jobs
from annotator.services.core.project import Project
from annotator.services.exploring import packing
from annotator.services.exploring.chosen_works import add_to_scope, cited_works
from annotator.services.exploring.refresh import refresh_works
from annotator.services.exploring.work_entries import NO_SUCH_WORK, Works, distinct, work_at
from annotator.services.exploring.work_matching import (
    Corrections,
    load_corrections,
    store_corrections,
    works_are_behind,
)
from annotator.storage.tables.jobs import Job

Place = tuple[int, int]  # a paper's row id, and the number of one of its bibliography entries

_PAGE = 25
_MOST_OTHERS = 10


@dataclass(frozen=True)
class Printed:
    """An entry, or a work by its best entry, with the number of papers that have or cite it."""

    place: Place
    reference: Reference
    papers: int

    @property
    def name(self) -> str:
        return short_name(self.reference)

    @property
    def is_paper(self) -> bool:
        return self.reference.id == ITSELF

    @property
    def mark(self) -> str:
        return _mark(self.reference)


@dataclass(frozen=True)
class MatchingPage:
    work: Printed
    entries: Page[Printed]
    words: str
    others: list[Printed]  # other works with those words
    corrections: Page[tuple[int, WorkCorrection]]


def _mark(entry: Reference) -> str:
    """By this a form names an entry, since mending may have put another in its place."""
    return hashlib.blake2b(repr(entry_key(entry)).encode(), digest_size=8).hexdigest()


def _entries_of(session: Session, place: Place, mark: str | None = None) -> dict[int, Reference]:
    """Those of the work that the entry at this place is, the best first."""
    entries = Works(session).entries([work_at(session, *place) or 0])
    if not entries:
        raise NotFoundError(NO_SUCH_WORK)
    if mark is not None and mark not in map(_mark, entries.values()):
        raise UserError("The references have changed meanwhile, so nothing was done. Look again.")
    return entries


def matching_page(
    project: Project, place: Place, words: str | None, page: int, corrections_page: int
) -> MatchingPage:
    """It shows references alone, so nobody's blindness limits it."""
    with project.database.read() as session:
        entries = _entries_of(session, place)
        address, best = next(iter(entries.items()))
        places: dict[object, list[int]] = defaultdict(list)
        for each, entry in entries.items():
            places[entry_key(entry)].append(each)
        printed = [
            Printed(packing.split_address(each[0]), entries[each[0]], len(each))
            for each in places.values()
        ]
        words = " ".join(best.authors[:1]) if words is None else words
        found = cited_works(session, words, _MOST_OTHERS + 1) if words else {}
        works = Works(session)
        others = [
            Printed(packing.split_address(work), other, papers)
            for work, (papers, _) in found.items()
            if work != address and (other := works.entries([work]).get(work))
        ]
        made = _touching(load_corrections(session), entries.values())
    return MatchingPage(
        Printed(packing.split_address(address), best, len(entries)),
        page_of(printed, page, _PAGE),
        words,
        others[:_MOST_OTHERS],
        page_of(made, corrections_page, _PAGE),
    )


def _touching(
    corrections: Corrections, entries: Iterable[Reference]
) -> list[tuple[int, WorkCorrection]]:
    """The newest first."""
    keys = set(map(entry_key, entries))
    made = reversed(corrections.made.items())
    return [(number, x) for number, x in made if keys.intersection(map(entry_key, x.entries))]


def list_corrections(project: Project, page: int = 1) -> Page[tuple[int, WorkCorrection]]:
    with project.database.read() as session:
        return page_of(list(reversed(load_corrections(session).made.items())), page, _PAGE)


def join_works(project: Project, one: tuple[Place, str], other: tuple[Place, str]) -> str:
    """Each is named by an entry's place and mark. Gives what was done, in words."""
    with project.database.write() as session:
        _require_settled(session)
        first, second = ([*_entries_of(session, *each).values()] for each in (one, other))
        if first == second:
            raise UserError("These are one work already.")
        names = short_name(first[0]), short_name(second[0])
        return _add(
            session, WorkCorrection(kind="join", entries=distinct(first + second), names=names)
        )


def part_entry(project: Project, place: Place, mark: str) -> tuple[str, Place]:
    """Make the entry a work of its own. Gives what was done, and where the rest of its work is."""
    with project.database.write() as session:
        _require_settled(session)
        entries = _entries_of(session, place, mark)
        entry = next(each for each in entries.values() if _mark(each) == mark)
        rest = next((address for address, x in entries.items() if _mark(x) != mark), None)
        if rest is None:
            raise UserError("That entry is a work of its own already.")
        pair = entry, entries[rest]
        names = short_name(entry), short_name(entries[rest])
        said = _add(session, WorkCorrection(kind="part", entries=pair, names=names))
    return said, packing.split_address(rest)


def undo_correction(project: Project, number: int) -> str:
    with project.database.write() as session:
        corrections = load_corrections(session)
        if (undone := corrections.made.pop(number, None)) is None:
            raise UserError("That correction has been undone already.")
        keys = set(map(entry_key, undone.entries[: 1 if undone.kind == "part" else None]))
        for later, each in reversed(corrections.made.items()):
            if later > number and each.kind == "join" and keys & set(map(entry_key, each.entries)):
                raise UserError(f"A later correction rests on it. Undo that first: {each.summary}")
        corrections.revision += 1
        store_corrections(session, corrections)
    return f"Undone: {undone.summary}"


def _require_settled(session: Session) -> None:
    if works_are_behind(session):
        raise UserError("The references are being matched again. Try once more in a moment.")


def _add(session: Session, correction: WorkCorrection) -> str:
    corrections = load_corrections(session)
    corrections.revision += 1
    corrections.made[corrections.revision] = correction
    store_corrections(session, corrections)
    return correction.summary


def run_works_job(project: Project, job: Job) -> dict[str, Any]:
    """Carry corrections through and, with `label`, add that entry's work to the scheme's scope."""
    on_progress = jobs.progress_of(project, job)
    warnings = refresh_works(project, on_progress)
    if not job.arguments.get("label"):
        return {"said": job.arguments["said"], "warnings": warnings}
    paper, number = job.arguments["place"]
    work, notes = add_to_scope(project, job.arguments["scheme"], (paper, number), on_progress)
    return {"said": f"The scope takes the citations of {work.name}.", "warnings": notes}
