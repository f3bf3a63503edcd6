"""Reading all that a plan deals from: the papers, the people, and the work as it stands."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Row, case, func, select
from sqlalchemy.orm import Session

from annotator.domain.plan import Plan
from annotator.domain.scheme import Scheme
from annotator.services.core.joined_schemes import Group, joined_groups
from annotator.services.core.schemes import load_schemes, schemes_aside
from annotator.services.study.dealing_rules import Part, Stock, Work
from annotator.services.study.practice import IS_PRACTICE, is_ready
from annotator.services.study.reliability_sample import sampled_families
from annotator.services.study.stored_plan import MOVABLE, schemes_in_play
from annotator.storage.scope import UNITS_WANTED, is_wanted
from annotator.storage.tables.labels import Assignment, Decision, Sighting
from annotator.storage.tables.papers import PaperRow, UnitRow
from annotator.storage.tables.people import User
from annotator.storage.tables.schemes import SchemeRow
from annotator.storage.tables.scope import Portion

Slot = tuple[int, int, str]  # a person, a paper and a scheme
AssignmentRow = Row[*tuple[Any, ...]]

_NONE = frozenset[str]()
IS_DEALT = PaperRow.excluded.is_(None) & (PaperRow.purpose != "training")
_DONE, _OPEN = Assignment.done >= UNITS_WANTED, Assignment.state == "open"
LEFT = case((_OPEN & ~_DONE, UNITS_WANTED - Assignment.done), else_=0)
# Units from the queue and part-labelled imports are not held: the plan may add the rest.
IS_HELD = _DONE | Assignment.kind.not_in(["queue", "imported"])
COUNTS = _DONE | _OPEN | ((Assignment.state == "handed_in") & ~Assignment.replaced)
FIRST_ROUNDS = (
    select()
    .select_from(Assignment)
    .join(PaperRow, PaperRow.id == Assignment.paper_id)
    .join(SchemeRow, SchemeRow.name == Assignment.scheme)
    .where(Assignment.round == 1)
)


@dataclass(frozen=True)
class Position:
    """A deal that was worked out from one position is right for any that equals it."""

    plan: Plan
    schemes: list[str]
    sample: set[str]
    papers: dict[int, Stock]
    leads: set[int]
    joined: list[Group]
    aside: set[str]
    seen: set[tuple[int, str]]
    kept: list[Work]  # what stays with its person, if the plan allows
    held: dict[Slot, Work] = field(compare=False)
    rows: dict[Slot, AssignmentRow] = field(compare=False)

    def __hash__(self) -> int:
        return len(self.papers)


def read_position(session: Session, plan: Plan, *, afresh: bool = False) -> Position:
    """`afresh` keeps only what somebody has opened, so that the rest is dealt again."""
    schemes = load_schemes(session)
    plan = with_present_teams(session, plan)
    sample = sampled_families(session, plan, afresh=afresh)
    held, rows = _held(session)
    sightings = select(Sighting.user_id, PaperRow.family).join_from(Sighting, PaperRow)
    return Position(
        plan,
        [scheme.name for scheme in schemes],
        sample,
        papers=read_stock(session, plan, schemes, sample),
        leads=set(session.scalars(select(User.id).filter_by(role="lead", removed_at=None))),
        joined=joined_groups(session),
        aside=schemes_aside(session),
        seen={(person, family) for person, family in session.execute(sightings).all()},
        kept=[work for work in held.values() if not (afresh and work.movable)],
        held=held,
        rows=rows,
    )


def with_present_teams(session: Session, plan: Plan) -> Plan:
    """With a team for every scheme, and nobody in it who was removed."""
    present, teams = set(session.scalars(select(User.id).filter_by(removed_at=None))), {}
    for scheme in load_schemes(session):
        team = (plan.teams or {}).get(scheme.name, ())
        teams[scheme.name] = tuple(each for each in team if each in present)
    return plan.model_copy(update={"teams": teams}).with_shared_teams(joined_groups(session))


def read_stock(
    session: Session, plan: Plan, schemes: Sequence[Scheme], sample: set[str]
) -> dict[int, Stock]:
    """The papers to deal, by id."""
    imported = session.execute(
        select(Decision.paper_id, Decision.scheme, func.count())
        .join(UnitRow, UnitRow.id == Decision.unit_id)
        .where(Decision.basis == "imported", Decision.current, is_wanted(Decision.scheme))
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
        .where(IS_DEALT)
        .order_by(PaperRow.id)
    ).all()
    portions = select(Portion.paper_id, Portion.scheme, Portion.wanted)
    wanted: dict[int, dict[str, int]] = defaultdict(dict)
    for paper, name, size in session.connection().execute(portions):
        wanted[paper][name] = size
    in_play = set(schemes_in_play(session, plan))
    papers = {}
    for paper, family, purpose, sentences, citations in rows:
        part: Part = "sample" if family in sample else "plain"
        part = purpose if purpose in ("pilot", "practice") else part
        sizes = {each.name: sentences if each.unit == "sentence" else citations for each in schemes}
        outside = _NONE
        if paper in wanted:
            sizes = {name: wanted[paper].get(name, size) for name, size in sizes.items()}
            outside = frozenset(name for name in sizes if wanted[paper].get(name) == 0)
        if outside and in_play <= {name for name, size in sizes.items() if not size}:
            continue
        if part == "practice":
            sizes = {name: size for name, size in sizes.items() if (paper, name) in ready}
        elif part != "pilot" and plan.pilot_only:
            sizes = {}
        elif part == "plain" and gold:  # a paper that came with its gold needs no labels
            sizes = {
                name: size for name, size in sizes.items() if gold.get((paper, name), 0) < size
            }
        papers[paper] = Stock(paper, family, sizes, part, outside)
    return papers


def _held(session: Session) -> tuple[dict[Slot, Work], dict[Slot, AssignmentRow]]:
    query = (
        FIRST_ROUNDS.add_columns(Assignment.user_id, Assignment.paper_id, Assignment.scheme)
        .add_columns(Assignment.blind, LEFT, Assignment.origin, MOVABLE, COUNTS, IS_HELD)
        .add_columns(Assignment.id, Assignment.rank, Assignment.kind, Assignment.state)
        .order_by(Assignment.id)
    )
    held, rows = {}, {}
    for row in session.connection().execute(query).all():
        person, paper, scheme, blind, left, origin, movable, counts, is_held, *_ = row
        rows[person, paper, scheme] = row
        if is_held:
            held[person, paper, scheme] = Work(
                person, paper, scheme, blind, left, origin == "check", bool(movable), bool(counts)
            )
    return held, rows
