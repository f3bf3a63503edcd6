"""Bringing the assignments in line with the plan, without making saves wait for the dealing."""

from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, TypeVar

from sqlalchemy import bindparam, insert, select, update
from sqlalchemy.orm import Session

from annotator.services.core.project import Project
from annotator.services.study.dealing_rules import Work, deal, places
from annotator.services.study.position import Position, Slot, read_position
from annotator.services.study.reliability_sample import mark_sample
from annotator.services.study.stored_plan import load_plan, store_plan
from annotator.storage.id_lists import among
from annotator.storage.queue_work import take_away
from annotator.storage.tables.base import now
from annotator.storage.tables.labels import Assignment

T = TypeVar("T")

_TRIES = 4  # then it deals under the lock, so that a busy team cannot put a change off for ever


@dataclass(frozen=True)
class Deal:
    """How the work should stand, worked out from a position."""

    position: Position
    wanted: dict[Slot, Work]
    ranks: dict[Slot, float]


class _NotDealtError(Exception):
    def __init__(self, position: Position) -> None:
        self.position = position


def write_and_deal(project: Project, change: Callable[[Session], T]) -> T:
    """Run `change` in one write, in which it may call `carry_out` or `follow` once.

    Dealing is slow. So the write is rolled back when it gets there, the papers are dealt with the
    lock free, and `change` runs again. The deal is used only if it meets the same position.
    """
    ready = None
    for _ in range(_TRIES):
        try:
            with project.database.write() as session:
                session.info["deal"] = ready
                return change(session)
        except _NotDealtError as stopped:
            ready = work_out(stopped.position)
    with project.database.write() as session:
        return change(session)


def work_out(position: Position) -> Deal:
    papers = list(position.papers.values())
    works = deal(
        position.plan, papers, position.kept, position.seen, position.leads, position.joined
    )
    wanted = {(work.person, work.paper, work.scheme): work for work in works}
    return Deal(position, wanted, _ranks(position, works))


def _deal_for(session: Session, position: Position) -> Deal:
    if "deal" not in session.info:  # not within `write_and_deal`
        return work_out(position)
    ready: Deal | None = session.info["deal"]
    if ready is None or ready.position != position:
        raise _NotDealtError(position)
    return ready


def carry_out(session: Session, position: Position) -> None:
    """Make the assignments what the plan wants. `position` was read in this same transaction."""
    dealt = _deal_for(session, position)
    mark_sample(session, position.sample)
    if gone := [position.rows[slot].id for slot in position.held.keys() - dealt.wanted.keys()]:
        take_away(session, among(Assignment.id, gone))
    new: list[dict[str, Any]] = []
    changed: dict[tuple[str, ...], list[dict[str, Any]]] = defaultdict(list)  # by their columns
    for slot, work in dealt.wanted.items():
        values: dict[str, Any] = {"rank": dealt.ranks[slot]} if slot in dealt.ranks else {}
        if work.movable:
            values |= {
                "kind": "practice" if position.papers[work.paper].part == "practice" else "paper",
                "origin": "check" if work.check else "plan",
                "blind": work.blind,
                "state": "open",
            }
        if (row := position.rows.get(slot)) is None:
            exposed = (work.person, position.papers[work.paper].family) in position.seen
            where = {"user_id": work.person, "paper_id": work.paper, "scheme": work.scheme}
            new.append(values | where | {"exposed_at": now() if exposed else None})
        elif other := {name: x for name, x in values.items() if x != getattr(row, name)}:
            changed[tuple(other)].append(other | {"row": row.id})
    for rows in changed.values():
        session.connection().execute(update(Assignment).filter_by(id=bindparam("row")), rows)
    if new:
        session.connection().execute(insert(Assignment), new)


def follow(session: Session) -> None:
    """Bring the work in line with the plan, if that has started."""
    session.flush()
    if (plan := load_plan(session)).started_at:
        store_plan(session, plan)
        carry_out(session, read_position(session, plan))


def holders(session: Session, papers: Iterable[int] | None = None) -> set[Slot]:
    """Who has, or had, which whole paper: of these, or else of all."""
    query = select(Assignment.user_id, Assignment.paper_id, Assignment.scheme)
    if papers is not None:
        query = query.where(among(Assignment.paper_id, papers))
    return {(*row,) for row in session.execute(query.filter_by(kind="paper", round=1)).all()}


def _ranks(position: Position, wanted: list[Work]) -> dict[Slot, float]:
    """A paper's schemes stand together in a person's list, so that it is read once."""
    by_person: dict[int, list[Work]] = defaultdict(list)
    for work in wanted:
        if work.counts and work.paper in position.papers:
            by_person[work.person].append(work)
    ranks, schemes = {}, position.schemes
    for person, works in by_person.items():
        found = places(
            position.plan,
            [position.papers[paper] for paper in {work.paper for work in works}],
            begun={work.paper for work in works if not work.movable},
            blind={work.paper for work in works if work.blind},
        )
        for work in works:
            nudge = (work.paper + schemes.index(work.scheme) / len(schemes)) * 1e-11
            ranks[person, work.paper, work.scheme] = found[work.paper] + nudge
    return ranks
