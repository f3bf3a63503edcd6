"""Finding unfinished papers that nobody is working on. It counts labels, and reads none."""

from dataclasses import dataclass

from sqlalchemy import ColumnElement, func, select, true
from sqlalchemy.orm import Session

from annotator.services.core.schemes import schemes_aside
from annotator.services.study.stored_plan import load_plan
from annotator.storage.scope import UNITS_WANTED, is_wanted
from annotator.storage.tables.labels import Assignment, CurrentLabel, Decision
from annotator.storage.tables.papers import IN_STUDY, PaperRow, UnitRow
from annotator.storage.tables.schemes import SchemeRow
from annotator.storage.tables.study import AcceptedGap

WHOLE_PAPER = (Assignment.kind == "paper") & (Assignment.round == 1)
_HELD = (Assignment.state == "open") | ((Assignment.state == "handed_in") & ~Assignment.replaced)


@dataclass(frozen=True)
class Gap:
    """The labels that a paper lacks in one scheme."""

    paper_id: int
    scheme: str
    missing: int
    unassigned: bool  # nobody has it; otherwise somebody handed it in incomplete
    accepted: bool  # the lead chose to leave it so, and it has not grown since


def find_gaps(session: Session) -> list[Gap]:
    accepted = {(x.paper_id, x.scheme): x.missing for x in session.scalars(select(AcceptedGap))}
    found = [(*row, False) for row in _incomplete(session)]
    found += [(*row, True) for row in _unassigned(session)]
    aside = schemes_aside(session)
    return [
        Gap(paper, scheme, missing, unassigned, missing <= accepted.get((paper, scheme), 0))
        for paper, scheme, missing, unassigned in sorted(found)
        if missing and scheme not in aside
    ]


def _incomplete(session: Session) -> list[tuple[int, str, int]]:
    query = (
        select(Assignment.paper_id, Assignment.scheme, func.sum(UNITS_WANTED - Assignment.done))
        .join_from(Assignment, PaperRow)
        .join(SchemeRow, SchemeRow.name == Assignment.scheme)
        .where(IN_STUDY, WHOLE_PAPER, Assignment.state == "handed_in")
        .where(_HELD, Assignment.done < UNITS_WANTED)
        .group_by(Assignment.paper_id, Assignment.scheme)
    )
    return [(*row,) for row in session.execute(query)]


def _unassigned(session: Session) -> list[tuple[int, str, int]]:
    """Papers that somebody once had, or that the plan wants, with their units that lack a label."""
    plan = load_plan(session)
    planned: ColumnElement[bool] = SchemeRow.name.in_(
        [name for name, team in (plan.teams or {}).items() if team and plan.started_at]
    )
    if plan.pilot_only:
        planned &= PaperRow.purpose == "pilot"
    given = select(Assignment.id).where(
        WHOLE_PAPER, Assignment.paper_id == PaperRow.id, Assignment.scheme == SchemeRow.name
    )
    label = (
        select(CurrentLabel.label)
        .join(Assignment)
        .where(CurrentLabel.unit_id == UnitRow.id, CurrentLabel.label.is_not(None))
        .where(Assignment.scheme == SchemeRow.name, Assignment.round == 1)
        .correlate(UnitRow, SchemeRow)
    )
    gold = (
        select(Decision.id)
        .where(Decision.unit_id == UnitRow.id, Decision.scheme == SchemeRow.name, Decision.current)
        .correlate(UnitRow, SchemeRow)
    )
    unlabelled = (
        select(func.count(UnitRow.id))
        .where(UnitRow.paper_id == PaperRow.id, UnitRow.kind == SchemeRow.unit)
        .where(is_wanted(SchemeRow.name), ~label.exists(), ~gold.exists())
        .correlate(PaperRow, SchemeRow)
    )
    query = (
        select(PaperRow.id, SchemeRow.name, unlabelled.scalar_subquery())
        .join_from(PaperRow, SchemeRow, true())
        .where(IN_STUDY, UNITS_WANTED > 0, planned | given.exists())
        .where(~given.where(_HELD).exists())
    )
    return [(*row,) for row in session.execute(query)]
