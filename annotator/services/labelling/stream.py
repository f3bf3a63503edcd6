"""Streams: a person's papers in one scheme, which follow one another on the labelling page."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import ColumnElement, Select, func, select, true, tuple_
from sqlalchemy.orm import Session

from annotator.services.core.project import Project
from annotator.services.core.schemes import scheme_row
from annotator.services.core.scope import load_sample, load_scope
from annotator.services.labelling.desk import paper_stamp
from annotator.services.study.assignments import whole_papers
from annotator.services.study.passes import done_in_pass, is_first_of_pass
from annotator.services.study.practice import gate
from annotator.storage.scope import UNITS_WANTED
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.papers import PaperRow
from annotator.storage.tables.people import User
from annotator.storage.tables.schemes import SchemeRow

SHORT = 30  # sentences, at most, in a short paper
MANY = 5  # short papers, at least, that make a stream
_NAMED = 8  # of the papers that come next

_IS_OPEN = Assignment.state == "open"


@dataclass(frozen=True)
class Progress:
    """How far a stream has come. Papers that were handed in count too."""

    papers: int
    open: int
    unopened: int
    assisted: int  # open papers that are not blind
    done: int  # units, as are the next two
    total: int
    unlabelled: int  # in open papers


def stream_of(session: Session, user: User, scheme: str) -> Select[Assignment]:
    """A query for the stream's assignments, open or handed in, in their order.

    It has all papers where a sample, sections or works cut them down, and otherwise the short ones.
    Joined schemes have one stream, which is that of the first.
    """
    return (
        whole_papers(user)
        .join(PaperRow, PaperRow.id == Assignment.paper_id)
        .join(SchemeRow, SchemeRow.name == Assignment.scheme)
        .where(Assignment.scheme == scheme, PaperRow.purpose != "practice", UNITS_WANTED > 0)
        .where(is_first_of_pass(session, user))
        .where(true() if _is_cut_down(session, scheme) else PaperRow.sentences <= SHORT)
    )


def has_stream(session: Session, user: User, scheme: str) -> bool:
    """Whether to begin one. A page that has begun goes on, however few papers are left."""
    least = 1 if _is_cut_down(session, scheme) else MANY
    found = session.scalars(ids_of(stream_of(session, user, scheme)).limit(least)).all()
    return len(found) == least


def _is_cut_down(session: Session, scheme: str) -> bool:
    scope = load_scope(session, scheme)
    return bool(scope.sections or scope.works or load_sample(session, scheme))


def ids_of(stream: Select[Assignment]) -> Select[int]:
    return stream.with_only_columns(Assignment.id).order_by(None).correlate(None)


def is_in_stream(session: Session, assignment: Assignment) -> bool:
    user, scheme = assignment.user, assignment.scheme
    own = ids_of(stream_of(session, user, scheme)).where(Assignment.id == assignment.id)
    return session.scalar(own) is not None and has_stream(session, user, scheme)


def has_unlabelled(session: Session, user: User, scheme: str) -> ColumnElement[bool]:
    """A condition for a stream's query."""
    return done_in_pass(session, user, scheme) < UNITS_WANTED


def progress_of(session: Session, user: User, scheme: str) -> Progress:
    done = done_in_pass(session, user, scheme)
    counts = (
        stream_of(session, user, scheme)
        .order_by(None)
        .with_only_columns(
            func.count(Assignment.id),
            func.count().filter(_IS_OPEN),
            func.count().filter(_IS_OPEN, Assignment.active_at.is_(None)),
            func.count().filter(_IS_OPEN, ~Assignment.blind),
            func.sum(done),
            func.sum(UNITS_WANTED),
            func.sum(UNITS_WANTED - done).filter(_IS_OPEN),
        )
    )
    return Progress(*(int(each or 0) for each in session.execute(counts).one()))


def stream_json(session: Session, user: User, scheme: str, after: int) -> dict[str, Any]:
    """The progress, and the open papers that follow an assignment, going round the list's end.

    Those with unlabelled units come first.
    """
    named = [
        {"id": work.id, "unlabelled": work.total - done} | paper_stamp(work)
        for work, done in _following(session, user, scheme, after)
    ]
    held_back = gate(session, user, scheme)
    return vars(progress_of(session, user, scheme)) | {"next": named, "held_back": held_back}


def stream_state(project: Project, user: User, scheme: str, after: int) -> dict[str, Any]:
    with project.database.read() as session:
        return stream_json(session, user, scheme_row(session, scheme).name, after)


def _following(
    session: Session, user: User, scheme: str, after: int
) -> list[tuple[Assignment, int]]:
    """Each with its units that are done."""
    others = stream_of(session, user, scheme).where(_IS_OPEN, Assignment.id != after)
    if gate(session, user, scheme):  # only what has been begun may be finished
        others = others.where((Assignment.labelled > 0) | (Assignment.round > 1))
    rank = session.scalar(select(Assignment.rank).filter_by(id=after, user_id=user.id))
    done = done_in_pass(session, user, scheme)
    order = [done >= UNITS_WANTED, Assignment.rank, Assignment.id]
    if rank is not None:
        order.insert(1, tuple_(Assignment.rank, Assignment.id) < (rank, after))
    rows = session.execute(ids_of(others).add_columns(done).order_by(*order).limit(_NAMED)).all()
    return [(session.get_one(Assignment, each), count) for each, count in rows]
