"""Matching all papers' references into works, and keeping the scopes that hold one in step."""

import logging
import threading
from collections import defaultdict
from collections.abc import Sequence

from pydantic import BaseModel
from sqlalchemy import select, update
from sqlalchemy.orm import Session

from annotator.domain.errors import UserError
from annotator.domain.scope import ChosenWork
from annotator.exploring.works import WorkCorrection, entry_key, is_work, match_works
from annotator.services.core.project import Project
from annotator.services.core.scope import load_scope
from annotator.services.exploring import packing
from annotator.services.exploring.work_entries import Works, chosen_work, printings
from annotator.services.study.scope import set_scope
from annotator.storage.settings import get_setting, put_setting
from annotator.storage.tables.exploring import Outline
from annotator.storage.tables.schemes import SchemeRow

_CORRECTIONS = "work-corrections"
_MATCHED = "works-matched"  # with which revision of the corrections
_ONE_ROUND = threading.Lock()  # a job and the refreshing would else both do the same work

log = logging.getLogger(__name__)


class Corrections(BaseModel):
    """Those in force, by the revision that each made."""

    revision: int = 0
    made: dict[int, WorkCorrection] = {}


def load_corrections(session: Session) -> Corrections:
    return Corrections.model_validate(get_setting(session, _CORRECTIONS))


def store_corrections(session: Session, corrections: Corrections) -> None:
    put_setting(session, _CORRECTIONS, corrections.model_dump(mode="json", exclude_defaults=True))
    put_setting(session, _MATCHED, {"revision": None})


def works_are_behind(session: Session) -> bool:
    """Whether a correction, or a round of matching, has not been carried through."""
    return get_setting(session, _MATCHED).get("revision", 0) is None


def match_all(project: Project) -> list[str]:
    """Compare all reference lists again, if any has changed or the lead has made a correction.

    Gives a warning for each scope that could not follow the last round.
    """
    with _ONE_ROUND:
        _match(project)
    with project.database.read() as session:
        return list(get_setting(session, _MATCHED).get("warnings", ()))


def _match(project: Project) -> None:
    with project.database.read() as session:
        unmatched = session.scalar(select(Outline.paper_id).where(~Outline.matched).limit(1))
        if unmatched is None and not works_are_behind(session):
            return
        entries, corrections = printings(session), load_corrections(session)
        outlines = session.execute(
            select(Outline.paper_id, Outline.revision, Outline.works, Outline.matched)
        ).all()
    addresses, works = list(entries), defaultdict(list)
    best = match_works(list(entries.values()), list(corrections.made.values()))
    for address, index in zip(addresses, best, strict=True):
        works[packing.split_address(address)[0]].append(addresses[index])
    changed = [
        (paper, revision, packed)
        for paper, revision, before, matched in outlines
        if (packed := packing.pack(works[paper], packing.ADDRESS)) != before or not matched
    ]
    with project.database.write() as session:  # so that an interruption asks for another round
        put_setting(session, _MATCHED, {"revision": None})
    for start in range(0, len(changed), 10):
        _store_works(project, changed[start : start + 10])
    warnings = _follow_in_scopes(project, corrections)
    with project.database.write() as session:
        is_latest = load_corrections(session).revision == corrections.revision
        revision = corrections.revision if is_latest else None
        put_setting(session, _MATCHED, {"revision": revision, "warnings": warnings})


def _store_works(project: Project, changed: Sequence[tuple[int, int, bytes]]) -> None:
    with project.database.write() as session:
        for paper, revision, works in changed:
            outline = update(Outline).filter_by(paper_id=paper, revision=revision)
            session.connection().execute(outline.values(works=works, matched=True))


def _follow_in_scopes(project: Project, corrections: Corrections) -> list[str]:
    with project.database.read() as session:
        schemes = session.scalars(select(SchemeRow.name)).all()
    warnings = []
    for scheme in schemes:
        try:
            _follow_in_scope(project, scheme, corrections)
        except UserError as error:
            warnings.append(f"The scope of {scheme} could not follow. {error}")
            log.warning(warnings[-1])
    return warnings


def _follow_in_scope(project: Project, scheme: str, corrections: Corrections) -> None:
    with project.database.read() as session:
        if not (scope := load_scope(session, scheme)).works:
            return
        works = Works(session)
        followed = tuple(_as_matched(works, each, corrections) for each in scope.works)
    if followed != scope.works:
        with project.database.read() as session:
            is_unchanged = load_scope(session, scheme) == scope
        if is_unchanged:
            set_scope(project, scheme, scope.model_copy(update={"works": followed}))
        else:  # the lead changed it while the works were compared
            _follow_in_scope(project, scheme, corrections)


def _as_matched(works: Works, old: ChosenWork, corrections: Corrections) -> ChosenWork:
    """The work that its first entry now belongs to. It stays as it is if it takes just that.

    An entry that the lead has parted from the others does not take the scope with it.
    """
    near, takes = works.near(old.entries), is_work(old)
    parts = (each.entries for each in corrections.made.values() if each.kind == "part")
    parted = {entry_key(entry) for entry, left in parts if takes(left)}
    anchors = sorted(old.entries, key=lambda each: entry_key(each) in parted)
    places = {entry_key(each): address for address, each in near.items()}
    known = [places[key] for key in map(entry_key, anchors) if key in places]
    found = works.entries(works.of(known[:1] or [x for x in near if takes(near[x])]).tolist())
    near |= works.near(found.values()) | found
    if not found or all(takes(each) == (address in found) for address, each in near.items()):
        return old
    return chosen_work(old.name, [*(near[x] for x in known[:1]), *found.values()], near.values())
