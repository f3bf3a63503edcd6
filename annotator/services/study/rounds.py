"""Second rounds. Such an assignment comes into being only when it is due."""

from collections import Counter
from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime, timedelta

from sqlalchemy import delete, exists, select
from sqlalchemy.orm import Session, aliased

from annotator.domain.errors import UserError
from annotator.domain.paging import CHOICES_SHOWN, Page
from annotator.services.core.papers import with_words
from annotator.services.core.project import Project
from annotator.services.study.assignments import create_assignment
from annotator.services.study.stored_plan import load_plan
from annotator.storage.id_lists import among
from annotator.storage.paging import read_page
from annotator.storage.scope import UNITS_WANTED
from annotator.storage.tables.base import now
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.papers import IN_CORPUS, PaperRow
from annotator.storage.tables.people import User
from annotator.storage.tables.schemes import SchemeRow
from annotator.storage.tables.study import Opening, Repeat

LONGEST_WAIT = 730

_LATER = aliased(Assignment)
_REPEATED = (
    select(_LATER.id)
    .where(_LATER.user_id == Assignment.user_id, _LATER.paper_id == Assignment.paper_id)
    .where(_LATER.scheme == Assignment.scheme, _LATER.round > 1)
    .exists()
)
_REPEATABLE = (
    (Assignment.kind == "paper")
    & (Assignment.round == 1)
    & (Assignment.state == "handed_in")
    & Assignment.handed_in_at.is_not(None)
    & (Assignment.done > 0)
    # With IN for these two, SQLite would try every pair of a paper and a person.
    & exists().where(PaperRow.id == Assignment.paper_id, IN_CORPUS).correlate(Assignment)
    & exists().where(User.id == Assignment.user_id, User.removed_at.is_(None)).correlate(Assignment)
    & ~_REPEATED
)


@dataclass(frozen=True)
class Coming:
    first: Assignment
    due: datetime
    by_hand: bool


def due_times(session: Session, user_id: int | None = None) -> dict[int, datetime]:
    """When second rounds begin, soonest first, by their first rounds: one person's, or all."""
    whose = [Assignment.user_id == user_id] if user_id else []
    asked = select(Assignment.id, Repeat.days).join_from(Assignment, Repeat)
    waits = _planned(session, user_id) | dict(
        session.execute(asked.where(_REPEATABLE, *whose)).all()
    )
    firsts = select(Assignment.id, Assignment.handed_in_at).where(among(Assignment.id, waits))
    due = [(at + timedelta(waits[first]), first) for first, at in session.execute(firsts) if at]
    return {first: at for at, first in sorted(due)}


def coming_rounds(session: Session) -> list[Coming]:
    due, by_hand = due_times(session), set(session.scalars(select(Repeat.assignment_id)))
    firsts = {x.id: x for x in session.scalars(select(Assignment).where(among(Assignment.id, due)))}
    return [Coming(firsts[first], at, first in by_hand) for first, at in due.items()]


def _planned(session: Session, user_id: int | None) -> dict[int, int]:
    """The first rounds that the plan repeats: each person's first blind papers.

    Those are a random choice. Discussed papers are left out, since they would raise stability.
    """
    plan = load_plan(session)
    wanted = {
        (person, scheme): plan.repeats(len(team))
        for scheme, team in (plan.teams or {}).items()
        for person in team
        if plan.started_at and plan.repeats(len(team)) and user_id in (None, person)
    }
    if not wanted:
        return {}
    slot = select(Assignment.user_id, Assignment.scheme)
    had = Counter((*row,) for row in session.execute(slot.where(Assignment.round == 2)))
    discussed = select(Opening.paper_id).filter_by(occasion="discussion")
    firsts = (
        slot.add_columns(Assignment.id)
        .where(_REPEATABLE, Assignment.blind, Assignment.paper_id.not_in(discussed))
        .join(PaperRow, PaperRow.id == Assignment.paper_id)
        .join(SchemeRow, SchemeRow.name == Assignment.scheme)
        .where(
            Assignment.done >= UNITS_WANTED
        )  # a second round would shut an incomplete one for good
        .order_by(Assignment.handed_in_at)
    )
    waits = {}
    for person, scheme, first in session.execute(firsts):
        if had[person, scheme] < wanted.get((person, scheme), 0):
            had[person, scheme] += 1
            waits[first] = plan.repeat_days
    return waits


def repeated_rounds(project: Project, user_id: int) -> set[int]:
    """The ids of this person's first rounds that have had a second, and so cannot be reopened."""
    query = select(Assignment.id).filter_by(user_id=user_id, round=1).where(_REPEATED)
    with project.database.read() as session:
        return set(session.scalars(query))


def is_round_due(project: Project) -> bool:
    with project.database.read() as session:
        return any(at <= now() for at in due_times(session).values())


def open_due_rounds(project: Project) -> None:
    if not is_round_due(project):
        return
    with project.database.write() as session:
        for first in [each.first for each in coming_rounds(session) if each.due <= now()]:
            second = create_assignment(
                session, first.user_id, first.paper_id, first.scheme, blind=True, round=2
            )
            second.rank = 0  # near the top, as every further day lengthens the set time


def ask_again(project: Project, assignment_ids: Collection[int], days: int) -> None:
    """Have these first rounds labelled again, `days` after each was handed in."""
    if not 0 <= days <= LONGEST_WAIT:
        raise UserError(f"The wait must be between 0 and {LONGEST_WAIT} days.")
    with project.database.write() as session:
        able = set(session.scalars(select(Assignment.id).where(_REPEATABLE)))
        if not assignment_ids or not able.issuperset(assignment_ids):
            raise UserError("Tick papers that were handed in and have had no second round.")
        for first in assignment_ids:
            session.merge(Repeat(assignment_id=first, days=days))
    open_due_rounds(project)


def call_off(project: Project, assignment_id: int) -> None:
    with project.database.write() as session:
        session.execute(delete(Repeat).filter_by(assignment_id=assignment_id))


@dataclass(frozen=True)
class Rounds:
    coming: list[Coming]
    begun: list[Assignment]
    people: list[User]  # those with a paper that could be labelled again
    repeatable: Page[Assignment]  # of the person asked for, or else of the first


def list_rounds(project: Project, user_id: int | None, words: str = "") -> Rounds:
    with project.database.read() as session:
        coming = coming_rounds(session)
        begun = select(Assignment).where(Assignment.round > 1, Assignment.kind == "paper")
        free = _REPEATABLE & ~among(Assignment.id, [each.first.id for each in coming])
        having = select(User).where(User.id.in_(select(Assignment.user_id).where(free)))
        people = list(session.scalars(having.order_by(User.folded_name)))
        ids = [person.id for person in people]
        chosen = user_id if user_id in ids else next(iter(ids), None)
        found = Assignment.paper_id.in_(select(PaperRow.id).where(with_words(session, words)))
        able = select(Assignment).where(free, found, Assignment.user_id == chosen)
        able = able.order_by(~Assignment.blind, Assignment.handed_in_at, Assignment.id)
        return Rounds(
            coming,
            list(session.scalars(begun.order_by(Assignment.id))),
            people,
            read_page(session, able, size=CHOICES_SHOWN),
        )
