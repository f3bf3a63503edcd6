"""The lead's replies to a person's questions, reports and proposed mends."""

from dataclasses import dataclass
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session, aliased

from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.mending import Mend
from annotator.storage.tables.people import User
from annotator.storage.tables.questions import UnitQuestion

_MOST = 50
_OUTCOMES = {"applied": "Approved.", "declined": "Declined.", "closed": "Closed."}


@dataclass(frozen=True)
class Reply:
    asked: str
    answer: str
    at: datetime
    assignment_id: int | None  # where it can be read in its place, unless the paper is excluded
    unit: str | None


def replies_to(session: Session, user: User) -> list[Reply]:
    """The newest first, whether or not the paper has been handed in since."""
    replies = _answers(session, user) + _mend_replies(session, user)
    return sorted(replies, key=lambda each: each.at, reverse=True)[:_MOST]


def _answers(session: Session, user: User) -> list[Reply]:
    """The lead's answers to this person's questions.

    Those of a first round are held back during the second, since they may name its labels.
    """
    later = aliased(Assignment)
    repeating = select(later.id).where(
        (later.user_id == user.id) & (later.paper_id == Assignment.paper_id),
        (later.scheme == Assignment.scheme) & (later.round > Assignment.round),
        later.blind & (later.state == "open") & ~later.waived,
    )
    query = (
        select(UnitQuestion)
        .join(Assignment)
        .where(Assignment.user_id == user.id, ~repeating.exists())
        .where(UnitQuestion.answered_at.is_not(None))
    )
    return [
        Reply(
            each.text,
            each.answer or "",
            each.answered_at or each.asked_at,
            each.assignment_id if each.assignment.paper.excluded is None else None,
            each.unit.key,
        )
        for each in session.scalars(query.order_by(UnitQuestion.answered_at.desc()).limit(_MOST))
    ]


def _mend_replies(session: Session, user: User) -> list[Reply]:
    latest = (
        select(Assignment.id)
        .where(Assignment.user_id == user.id, Assignment.paper_id == Mend.paper_id)
        .order_by(Assignment.round.desc(), Assignment.id)
        .limit(1)
        .scalar_subquery()
    )
    query = select(Mend, latest).where(Mend.user_id == user.id, Mend.decided_by != user.id)
    return [
        Reply(
            mend.note or mend.summary,
            f"{_OUTCOMES.get(mend.status, '')} {mend.answer}".strip(),
            mend.at,
            assignment_id if mend.paper.excluded is None else None,
            mend.unit,
        )
        for mend, assignment_id in session.execute(query.order_by(Mend.at.desc()).limit(_MOST))
    ]
