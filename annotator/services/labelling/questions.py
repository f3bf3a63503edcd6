"""Annotators' questions about units, and the lead's answers."""

from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.domain.errors import NotFoundError, UserError
from annotator.domain.paper import split_unit_id, unit_id
from annotator.services.core.project import Project
from annotator.services.labelling.operations import LONGEST_TEXT
from annotator.services.study.assignments import own_assignment
from annotator.storage.papers import unit_ids
from annotator.storage.tables.base import now
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.people import User
from annotator.storage.tables.questions import UnitQuestion


def ask(project: Project, user: User, assignment_id: int, unit: str, text: str) -> None:
    """Asking the same again, as after a lost reply, changes nothing."""
    text = _checked(text, "question")
    with project.database.write() as session:
        assignment = own_assignment(session, user, assignment_id)
        row_id = unit_ids(session, assignment.paper_id).get(split_unit_id(unit)[1])
        if row_id is None:
            raise NotFoundError(f"This paper has no unit “{unit}”.")
        values = {"assignment_id": assignment.id, "unit_id": row_id, "text": text}
        if session.scalar(select(UnitQuestion.id).filter_by(**values)) is None:
            session.add(UnitQuestion(**values))


def answer(
    project: Project, lead: User, question_id: int, text: str, base: str | None = None
) -> None:
    """`base` is the answer that the lead's form showed, with "" for none."""
    text = _checked(text, "answer")
    with project.database.write() as session:
        question = session.get(UnitQuestion, question_id)
        if question is None:
            raise NotFoundError("There is no such question.")
        # By words, since browsers change line ends.
        if base is not None and (question.answer or "").split() not in (base.split(), text.split()):
            raise UserError(
                f"Another answer came in while you were writing, so yours was not sent: {text}"
            )
        question.answer, question.answered_by, question.answered_at = text, lead.id, now()


def questions_json(session: Session, assignment: Assignment) -> list[dict[str, Any]]:
    asked = select(UnitQuestion).filter_by(assignment_id=assignment.id).order_by(UnitQuestion.id)
    return [
        {
            "unit": unit_id(assignment.paper.key, each.unit.key),
            "text": each.text,
            "answer": each.answer,
        }
        for each in session.scalars(asked)
    ]


def _checked(text: str, what: str) -> str:
    if not text.strip():
        raise UserError(f"Write the {what} first.")
    if len(text) > LONGEST_TEXT:
        raise UserError(f"The {what} is longer than {LONGEST_TEXT:,} characters. Shorten it.")
    return text.strip()
