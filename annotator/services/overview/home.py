"""A person's own work: their papers, where they stopped, and what waits for them."""

from dataclasses import dataclass

from sqlalchemy import Select, case, exists, func, select
from sqlalchemy.orm import Session, aliased

from annotator.domain.paging import Page
from annotator.domain.scheme import Scheme
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_schemes
from annotator.services.labelling.lead_replies import Reply, replies_to
from annotator.services.labelling.queue import has_units
from annotator.services.labelling.stream import (
    Progress,
    has_stream,
    has_unlabelled,
    ids_of,
    is_in_stream,
    progress_of,
    stream_of,
)
from annotator.services.study.assignments import whole_papers
from annotator.services.study.passes import asked_in, is_first_of_pass, pass_of, passes_of
from annotator.services.study.practice import all_held_back, gate
from annotator.storage.clock import time_since
from annotator.storage.paging import read_page
from annotator.storage.tables.base import now
from annotator.storage.tables.labels import Assignment, ParkedOperation
from annotator.storage.tables.people import User

_LATER = aliased(Assignment)
_BEING_REPEATED = exists().where(
    (_LATER.user_id == Assignment.user_id) & (_LATER.paper_id == Assignment.paper_id),
    (_LATER.scheme == Assignment.scheme) & (_LATER.round == Assignment.round + 1),
    _LATER.state == "open",
)


@dataclass(frozen=True)
class Stream:
    scheme: Scheme
    progress: Progress
    next: Assignment | None  # None while all its papers are held back
    held_back: str | None
    questions: list[str]  # the schemes that its papers ask


@dataclass(frozen=True)
class Work:
    next: Assignment | None  # where they stopped, or else the first on their list
    streams: list[Stream]  # those with open papers
    open: Page[Assignment]  # apart from those of streams
    handed_in: Page[Assignment]
    open_papers: int  # a paper in two schemes is two assignments
    papers_handed_in: int
    passes: dict[int, list[Assignment]]  # all that a listed assignment stands for, by its id
    held_back: dict[int, str]  # why an open assignment cannot be started yet, by its id
    queues: list[tuple[Scheme, int]]  # each with how many of its units the person has labelled
    to_place: list[Assignment]  # those with parked labels
    replies: list[Reply]


def own_work(project: Project, user: User, open_page: int = 1, handed_in_page: int = 1) -> Work:
    own = Assignment.user_id == user.id
    with project.database.read() as session:
        lines = whole_papers(user).where(is_first_of_pass(session, user))
        current = lines.where(Assignment.state == "open")
        handed_in = lines.where(Assignment.state != "open", ~_BEING_REPEATED)
        single, streams, next_up = current, [], _next(session, current)
        for scheme in load_schemes(session):
            if not has_stream(session, user, scheme.name):
                continue
            stream = stream_of(session, user, scheme.name)
            single = single.where(Assignment.id.not_in(ids_of(stream)))
            if (progress := progress_of(session, user, scheme.name)).open:
                first = next_up
                is_next = first and first.scheme == scheme.name and is_in_stream(session, first)
                if not (first and is_next and _is_unfinished(session, first)):
                    left = stream.where(Assignment.state == "open")
                    if progress.unlabelled:
                        left = left.where(has_unlabelled(session, user, scheme.name))
                    first = _next(session, left)
                    next_up = first if is_next and first else next_up
                why = None if first else gate(session, user, scheme.name)
                asked = asked_in(session, user, scheme.name, ids_of(stream))
                streams.append(Stream(scheme, progress, first, why, asked))
        shown = read_page(session, single, open_page)
        finished = read_page(session, handed_in, handed_in_page)
        from_queue = select(Assignment.scheme, func.sum(Assignment.labelled)).filter_by(
            kind="queue"
        )
        labelled = dict(session.execute(from_queue.where(own).group_by(Assignment.scheme)).all())
        parked = select(ParkedOperation.assignment_id).filter_by(settled_at=None)
        return Work(
            next=next_up,
            streams=streams,
            open=shown,
            handed_in=finished,
            open_papers=_count_papers(session, single, shown),
            papers_handed_in=_count_papers(session, handed_in),
            passes=passes_of(session, user, [x for x in (next_up, *shown, *finished) if x]),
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


def _is_unfinished(session: Session, assignment: Assignment) -> bool:
    return any(each.done < each.total for each in pass_of(session, assignment))


def _count_papers(
    session: Session, work: Select[Assignment], shown: Page[Assignment] | None = None
) -> int:
    if shown is not None and shown.last == 1:
        return len({each.paper_id for each in shown})
    count = func.count(Assignment.paper_id.distinct())
    return session.scalars(work.with_only_columns(count).order_by(None)).one()


def _next(session: Session, current: Select[Assignment]) -> Assignment | None:
    """Assignments that are alike are held back alike, so only the first of each sort is loaded."""
    place = func.row_number().over(
        partition_by=[
            Assignment.scheme,
            Assignment.round,
            Assignment.labelled > 0,
            case((Assignment.kind == "practice", Assignment.paper_id)),
            Assignment.active_at > now(),  # after the clock was set back
        ],
        order_by=[Assignment.active_at.desc(), Assignment.rank, Assignment.id],
    )
    placed = (
        current.with_only_columns(Assignment.id, place.label("place")).order_by(None).subquery()
    )
    ids = session.scalars(select(placed.c.id).where(placed.c.place == 1)).all()
    firsts = session.scalars(whole_papers().where(Assignment.id.in_(ids))).all()
    held_back = all_held_back(session, firsts)
    ready = [each for each in firsts if each.id not in held_back]
    begun = {each.active_at: each for each in ready if each.active_at}
    return begun[min(begun, key=time_since)] if begun else next(iter(ready), None)
