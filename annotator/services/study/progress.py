"""How far the work has come, how fast it goes, and when it is likely to end. Aggregates only."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass
from datetime import date, datetime, timedelta

from sqlalchemy import case, delete, func, insert, select
from sqlalchemy.orm import Session

from annotator.services.core.project import Project
from annotator.services.core.schemes import schemes_aside
from annotator.storage.scope import UNITS_WANTED, asks_for_units
from annotator.storage.tables.base import now
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.learning import Lease
from annotator.storage.tables.papers import PaperRow
from annotator.storage.tables.people import User
from annotator.storage.tables.schemes import SchemeRow
from annotator.storage.tables.study import Tally

PACE_DAYS = 14
CHART_DAYS = 28
_HORIZON_DAYS = 3 * 365  # a date beyond this would say nothing

_LABELLED = (
    select(Assignment.user_id, func.sum(Assignment.labelled))
    .where(Assignment.kind.in_(["paper", "queue"]))
    .group_by(Assignment.user_id)
)


@dataclass
class Amount:
    """Assigned work."""

    done: int = 0
    left: int = 0  # in papers that are open
    skipped: int = 0  # in papers that were handed in, and that nobody took over
    papers: int = 0
    handed_in: int = 0

    @property
    def total(self) -> int:
        return self.done + self.left + self.skipped

    @property
    def share(self) -> float:
        """Rounded down, so that 100% means all."""
        return self.done * 100 // self.total / 100 if self.total else 0.0


@dataclass(frozen=True)
class Worker:
    person: User
    work: Amount
    pace: float  # labels a day
    active_at: datetime | None
    given_at: datetime  # when they first had work
    finish: date | None


@dataclass(frozen=True)
class Progress:
    work: Amount
    schemes: dict[str, Amount]
    workers: list[Worker]
    days: list[tuple[date, int]]  # labels given on each recent day

    @property
    def pace(self) -> float:
        return sum(worker.pace for worker in self.workers)

    @property
    def last(self) -> Worker | None:
        """Who finishes last, which is when the study does. None while that cannot be told."""
        busy = [worker for worker in self.workers if worker.work.left]
        if not busy or not all(worker.finish for worker in busy):
            return None
        return max(busy, key=lambda worker: worker.finish or date.min)


def get_progress(project: Project) -> Progress:
    with project.database.read() as session:
        return read_progress(session)


def read_progress(session: Session) -> Progress:
    today = now().date()
    is_open, is_handed_in = Assignment.state == "open", Assignment.state == "handed_in"
    rows = session.execute(
        select(
            Assignment.user_id,
            Assignment.scheme,
            func.min(Assignment.created_at),
            func.sum(Assignment.done),
            func.sum(case((is_open, UNITS_WANTED - Assignment.done), else_=0)),
            func.sum(
                case((is_handed_in & ~Assignment.replaced, UNITS_WANTED - Assignment.done), else_=0)
            ),
            func.count().filter(Assignment.state != "closed"),
            func.count().filter(is_handed_in),
        )
        .join_from(Assignment, PaperRow)
        .join(SchemeRow, SchemeRow.name == Assignment.scheme)
        .where(Assignment.kind == "paper", PaperRow.excluded.is_(None))
        .where(PaperRow.purpose != "practice", asks_for_units(PaperRow.id, Assignment.scheme))
        .where(Assignment.scheme.not_in(schemes_aside(session)))
        .group_by(Assignment.user_id, Assignment.scheme)
    ).all()
    whole, schemes, people = (
        Amount(),
        defaultdict[str, Amount](Amount),
        defaultdict[int, Amount](Amount),
    )
    for person, scheme, _, done, left, skipped, papers, handed_in in rows:
        for amount in (whole, schemes[scheme], people[person]):
            amount.done += done
            amount.left += left
            amount.skipped += skipped
            amount.papers += papers
            amount.handed_in += handed_in
    daily, active = _daily(session, today), _last_active(session)
    present = select(User).filter_by(removed_at=None).order_by(User.folded_name)
    working = [person for person in session.scalars(present) if person.id in people]
    paces = {person.id: _pace(daily[person.id], today) for person in working}
    known = [pace for pace in paces.values() if pace]
    usual = sum(known) / len(known) if known else 0.0
    workers = [
        Worker(
            person,
            people[person.id],
            paces[person.id],
            active.get(person.id),
            min(row[2] for row in rows if row[0] == person.id),
            _finish(people[person.id].left, paces[person.id] or usual, today),
        )
        for person in working
    ]
    days = [today - timedelta(ago) for ago in reversed(range(CHART_DAYS))]
    chart = [(day, sum(each[day] for each in daily.values())) for day in days]
    return Progress(whole, dict(schemes), workers, chart)


def _last_active(session: Session) -> dict[int, datetime]:
    """By person, in any work: their papers, practice or the queue."""
    opened = select(Assignment.user_id, Assignment.active_at.label("at"))
    times = opened.where(Assignment.kind != "imported").union_all(select(Lease.user_id, Lease.at))
    person, at = times.subquery().c
    return dict(session.execute(select(person, func.max(at)).group_by(person)).all())


def _daily(session: Session, today: date) -> dict[int, Counter[date]]:
    """The labels that each person gave on each day."""
    totals: dict[int, dict[date, int]] = defaultdict(dict)
    earlier = select(Tally.user_id, Tally.day, Tally.labelled).where(Tally.day < today)
    for person, day, labelled in session.execute(earlier.order_by(Tally.day)):
        totals[person][day] = labelled
    for person, labelled in session.execute(_LABELLED):
        totals[person][today] = labelled
    daily: dict[int, Counter[date]] = defaultdict(Counter)
    for person, by_day in totals.items():
        for (day, total), before in zip(by_day.items(), (0, *by_day.values()), strict=False):
            if total > before:
                daily[person][day] = total - before
    return daily


def _pace(daily: Counter[date], today: date) -> float:
    """Labels a day over the last calendar days, days off included, but not before the first."""
    if not daily:
        return 0.0
    days = min((today - min(daily)).days + 1, PACE_DAYS)
    return sum(daily[today - timedelta(ago)] for ago in range(days)) / days


def _finish(left: int, pace: float, today: date) -> date | None:
    if not left or not pace or left / pace > _HORIZON_DAYS:
        return None
    return today + timedelta(math.ceil(left / pace))


def record_tallies(project: Project) -> None:
    """Note each person's total for today. A save writes nothing for the dashboard's sake."""
    with project.database.read() as session:
        noted = select(Tally.user_id, Tally.labelled).order_by(Tally.day)
        last = dict(session.execute(noted).all())
        changed = [row for row in session.execute(_LABELLED) if row[1] != last.get(row[0], 0)]
    if not changed:
        return
    day = now().date()
    rows = [{"user_id": person, "day": day, "labelled": labelled} for person, labelled in changed]
    with project.database.write() as session:
        people = Tally.user_id.in_([person for person, _ in changed])
        session.connection().execute(delete(Tally).where(people, Tally.day == day))
        session.connection().execute(insert(Tally), rows)
