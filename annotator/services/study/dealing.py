"""Reading what a plan has to deal, and bringing the assignments in line with the result."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import func, insert, select, update
from sqlalchemy.orm import Session

from annotator.domain.dealing import Part, Stock, Work, deal, places
from annotator.domain.plan import Plan
from annotator.domain.scheme import Scheme
from annotator.services.core.schemes import load_schemes
from annotator.services.study.practice import IS_PRACTICE, is_ready
from annotator.services.study.sample import (
    MOVABLE,
    load_plan,
    mark_sample,
    sampled_families,
    store_plan,
)
from annotator.storage.queue_work import take_away
from annotator.storage.tables.base import now
from annotator.storage.tables.labels import Assignment, Decision, Sighting
from annotator.storage.tables.papers import PaperRow, UnitRow
from annotator.storage.tables.people import User

Slot = tuple[int, int, str]  # a person, a paper and a scheme

_BATCH = 500


@dataclass(frozen=True)
class Deal:
    """How the work should stand, beside how it stands."""

    plan: Plan
    schemes: list[str]
    sample: set[str]
    papers: dict[int, Stock]
    seen: set[tuple[int, str]]
    wanted: dict[Slot, Work]
    held: dict[Slot, Work]
    row_ids: dict[Slot, int]

    @property
    def changes_anything(self) -> bool:
        return self.wanted != self.held


def work_out(session: Session, plan: Plan, *, afresh: bool = False) -> Deal:
    """Writes nothing. `afresh` deals again all that nobody has opened."""
    schemes = load_schemes(session)
    people = dict(session.execute(select(User.id, User.role).filter_by(removed_at=None)).all())
    teams = {
        scheme.name: tuple(
            each for each in (plan.teams or {}).get(scheme.name, ()) if each in people
        )
        for scheme in schemes
    }
    plan = plan.model_copy(update={"teams": teams})
    sample = sampled_families(session, plan, afresh=afresh)
    papers = _stock(session, plan, schemes, sample)
    held, row_ids = _held(session, schemes)
    sightings = select(Sighting.user_id, PaperRow.family).join_from(Sighting, PaperRow)
    seen = {(person, family) for person, family in session.execute(sightings)}
    kept = [work for work in held.values() if not (afresh and work.movable)]
    leads = {person for person, role in people.items() if role == "lead"}
    wanted = deal(plan, papers, kept, seen, leads)
    return Deal(
        plan,
        [scheme.name for scheme in schemes],
        sample,
        {paper.id: paper for paper in papers},
        seen,
        {(work.person, work.paper, work.scheme): work for work in wanted},
        held,
        row_ids,
    )


def _stock(
    session: Session, plan: Plan, schemes: Sequence[Scheme], sample: set[str]
) -> list[Stock]:
    imported = session.execute(
        select(Decision.paper_id, Decision.scheme, func.count())
        .join(UnitRow, UnitRow.id == Decision.unit_id)
        .where(Decision.basis == "imported", Decision.current, ~UnitRow.retired)
        .group_by(Decision.paper_id, Decision.scheme)
    )
    gold = {(paper, scheme): count for paper, scheme, count in imported}
    ready = {
        (row.id, scheme.name)
        for row in session.scalars(select(PaperRow).where(IS_PRACTICE)).all()
        for scheme in schemes
        if is_ready(session, row, scheme)
    }
    rows = session.execute(
        select(
            PaperRow.id, PaperRow.family, PaperRow.purpose, PaperRow.sentences, PaperRow.citations
        )
        .where(PaperRow.excluded.is_(None), PaperRow.purpose != "training")
        .order_by(PaperRow.id)
    )
    papers = []
    for paper, family, purpose, sentences, citations in rows:
        part: Part = "sample" if family in sample else "plain"
        part = purpose if purpose in ("pilot", "practice") else part
        sizes = {each.name: sentences if each.unit == "sentence" else citations for each in schemes}
        if part == "practice":
            sizes = {name: size for name, size in sizes.items() if (paper, name) in ready}
        elif part != "pilot" and plan.pilot_only:
            sizes = {}
        elif part == "plain":  # a paper that came with its gold needs no labels
            sizes = {
                name: size for name, size in sizes.items() if gold.get((paper, name), 0) < size
            }
        papers.append(Stock(paper, family, sizes, part))
    return papers


def _held(session: Session, schemes: Sequence[Scheme]) -> tuple[dict[Slot, Work], dict[Slot, int]]:
    """Units from the queue and part-labelled imports are left out: the plan may add the rest."""
    by_sentence = {scheme.name for scheme in schemes if scheme.unit == "sentence"}
    rows = session.execute(
        select(
            Assignment.id,
            Assignment.user_id,
            Assignment.paper_id,
            Assignment.scheme,
            Assignment.kind,
            Assignment.state,
            Assignment.origin,
            Assignment.blind,
            Assignment.labelled,
            Assignment.replaced,
            MOVABLE.label("movable"),
            PaperRow.sentences,
            PaperRow.citations,
        )
        .join_from(Assignment, PaperRow)
        .where(Assignment.round == 1)
        .order_by(Assignment.id)
    )
    held, row_ids = {}, {}
    for row in rows:
        slot = (row.user_id, row.paper_id, row.scheme)
        row_ids[slot] = row.id
        left = max(
            (row.sentences if row.scheme in by_sentence else row.citations) - row.labelled, 0
        )
        if left and row.kind in ("queue", "imported"):
            continue
        held[slot] = Work(
            *slot,
            blind=row.blind,
            left=left if row.state == "open" else 0,
            check=row.origin == "check",
            movable=bool(row.movable),
            counts=not left
            or row.state == "open"
            or (row.state == "handed_in" and not row.replaced),
        )
    return held, row_ids


def carry_out(session: Session, dealt: Deal) -> None:
    """Make the assignments what `work_out` found in this same transaction."""
    mark_sample(session, dealt.sample)
    gone = [dealt.row_ids[slot] for slot in dealt.held.keys() - dealt.wanted.keys()]
    for start in range(0, len(gone), _BATCH):
        take_away(session, Assignment.id.in_(gone[start : start + _BATCH]))
    ranks = _ranks(dealt)
    new: list[dict[str, Any]] = []
    changed: list[dict[str, Any]] = []
    for slot, work in dealt.wanted.items():
        values: dict[str, Any] = {"rank": ranks[slot]} if slot in ranks else {}
        if work.movable:
            paper = dealt.papers[work.paper]
            values |= {
                "kind": "practice" if paper.part == "practice" else "paper",
                "origin": "check" if work.check else "plan",
                "blind": work.blind,
                "state": "open",
            }
        if slot not in dealt.row_ids:
            exposed = (work.person, dealt.papers[work.paper].family) in dealt.seen
            where = {"user_id": work.person, "paper_id": work.paper, "scheme": work.scheme}
            new.append(values | where | {"exposed_at": now() if exposed else None})
        elif values:
            changed.append(values | {"id": dealt.row_ids[slot]})
    if changed:
        session.execute(update(Assignment), sorted(changed, key=len))
    if new:
        session.connection().execute(insert(Assignment), new)


def follow(session: Session) -> None:
    """Bring the work in line with the plan, if that has started."""
    session.flush()
    if (plan := load_plan(session)).started_at:
        store_plan(session, plan)
        carry_out(session, work_out(session, plan))


def holders(session: Session) -> set[Slot]:
    """Who has, or had, which whole paper."""
    query = select(Assignment.user_id, Assignment.paper_id, Assignment.scheme)
    return {(*row,) for row in session.execute(query.filter_by(kind="paper", round=1))}


def _ranks(dealt: Deal) -> dict[Slot, float]:
    """A paper's schemes stand together in a person's list, so that it is read once."""
    by_person: dict[int, list[Work]] = defaultdict(list)
    for work in dealt.wanted.values():
        if work.counts and work.paper in dealt.papers:
            by_person[work.person].append(work)
    ranks = {}
    for person, works in by_person.items():
        found = places(
            dealt.plan,
            [dealt.papers[paper] for paper in {work.paper for work in works}],
            begun={work.paper for work in works if not work.movable},
            blind={work.paper for work in works if work.blind},
        )
        for work in works:
            nudge = (work.paper + dealt.schemes.index(work.scheme) / len(dealt.schemes)) * 1e-11
            ranks[person, work.paper, work.scheme] = found[work.paper] + nudge
    return ranks
