"""A person's own work: their papers, where they stopped, and what waits for them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import Row, func, select
from sqlalchemy.orm import Session

from annotator.domain.paging import PAGE_SIZE, Page
from annotator.domain.scheme import Scheme
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_schemes
from annotator.services.labelling.queue import has_units
from annotator.services.labelling.replies import Reply, replies_to
from annotator.services.study.assignments import whole_papers
from annotator.services.study.practice import all_held_back
from annotator.storage.clock import time_since
from annotator.storage.id_lists import among
from annotator.storage.tables.labels import Assignment, ParkedOperation
from annotator.storage.tables.people import User

# What is read of every assignment. Only those on the page are loaded whole.
_OUTLINE = (
    Assignment.id,
    Assignment.paper_id,
    Assignment.scheme,
    Assignment.round,
    Assignment.kind,
    Assignment.state,
    Assignment.labelled,
    Assignment.active_at,
)


@dataclass(frozen=True)
class Work:
    next: Assignment | None  # where they stopped, or else the first on their list
    open: Page[Assignment]
    handed_in: Page[Assignment]
    open_papers: int  # a paper in two schemes is two assignments
    papers_handed_in: int
    held_back: dict[int, str]  # why an open assignment cannot be started yet, by its id
    queues: list[tuple[Scheme, int]]  # each with how many of its units the person has labelled
    to_place: list[Assignment]  # those with parked labels
    replies: list[Reply]


def own_work(project: Project, user: User, open_page: int = 1, handed_in_page: int = 1) -> Work:
    own = Assignment.user_id == user.id
    with project.database.read() as session:
        rows = session.execute(whole_papers(user).with_only_columns(*_OUTLINE)).all()
        current = [each for each in rows if each.state == "open"]
        repeated = {(x.paper_id, x.scheme, x.round - 1) for x in current if x.round > 1}
        handed_in = [
            each
            for each in rows
            if each.state != "open" and (each.paper_id, each.scheme, each.round) not in repeated
        ]
        shown = _page(session, current, open_page)
        from_queue = select(Assignment.scheme, func.sum(Assignment.labelled)).filter_by(
            kind="queue"
        )
        labelled = dict(session.execute(from_queue.where(own).group_by(Assignment.scheme)).all())
        parked = select(ParkedOperation.assignment_id).filter_by(settled_at=None)
        return Work(
            next=_next(session, current),
            open=shown,
            handed_in=_page(session, handed_in, handed_in_page),
            open_papers=len({each.paper_id for each in current}),
            papers_handed_in=len({each.paper_id for each in handed_in}),
            held_back=all_held_back(session, shown),
            replies=replies_to(session, user),
            queues=[
                (scheme, labelled.get(scheme.name, 0))
                for scheme in load_schemes(session)
                if has_units(session, user, scheme.name)
            ],
            to_place=list(
                session.scalars(
                    select(Assignment).where(own, Assignment.id.in_(parked)).order_by(Assignment.id)
                )
            ),
        )


def _page(session: Session, rows: Sequence[Row[*tuple[Any, ...]]], number: int) -> Page[Assignment]:
    def read(start: int, stop: int) -> Sequence[Assignment]:
        shown = among(Assignment.id, [each.id for each in rows[start:stop]])
        return session.scalars(whole_papers().where(shown)).all()

    return Page(read, len(rows), number, PAGE_SIZE)


def _next(session: Session, current: Sequence[Row[*tuple[Any, ...]]]) -> Assignment | None:
    """Assignments that are alike are held back alike, so only the first of each sort is loaded."""
    begun = sorted((x for x in current if x.active_at), key=lambda x: time_since(x.active_at))
    firsts: dict[tuple[object, ...], int] = {}
    for row, paper, scheme, round, kind, _, labelled, _ in (*begun, *current):
        firsts.setdefault((scheme, round, bool(labelled), kind == "practice" and paper), row)
    candidates = [session.get_one(Assignment, row) for row in firsts.values()]
    held_back = all_held_back(session, candidates)
    return next((each for each in candidates if each.id not in held_back), None)
