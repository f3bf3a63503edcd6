"""What annotators have left for the lead: questions, parked labels and papers handed in."""

from dataclasses import dataclass

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from annotator.domain.paper import Unit
from annotator.domain.scheme import Scheme
from annotator.services.core.blindness import blind_papers, record_exposure
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_schemes
from annotator.services.labelling.parked import LATEST_WAITING, Parked, waiting
from annotator.services.study.assignments import obstacle_to_reopening
from annotator.storage.id_lists import among
from annotator.storage.papers import load_paper
from annotator.storage.tables.labels import Assignment, CurrentLabel, ParkedOperation
from annotator.storage.tables.people import User
from annotator.storage.tables.questions import UnitQuestion

_SHOWN = 50


@dataclass(frozen=True)
class Asked:
    question: UnitQuestion
    unit: Unit | None  # None once it is retired
    label: str | None


@dataclass(frozen=True)
class Inbox:
    schemes: dict[str, Scheme]
    open: list[Asked]
    answered: list[Asked]
    parked: list[Parked]
    handed_in: list[tuple[Assignment, bool]]  # each with whether it can be reopened
    hidden: int  # questions and parked labels on papers that the lead is labelling blind


def count_waiting(session: Session, lead: User) -> tuple[int, int]:
    """The open questions and the parked labels that this lead's inbox shows."""
    visible = select(func.count()).where(
        ~among(Assignment.paper_id, blind_papers(session, lead.id))
    )
    questions = visible.join_from(UnitQuestion, Assignment).where(UnitQuestion.answer.is_(None))
    parked = visible.join_from(ParkedOperation, Assignment)
    parked = parked.where(ParkedOperation.id.in_(LATEST_WAITING))
    return session.scalars(questions).one(), session.scalars(parked).one()


def read_inbox(project: Project, lead: User) -> Inbox:
    with project.database.read() as session:
        schemes = {each.name: each for each in load_schemes(session)}
        blind = blind_papers(session, lead.id)

        def may_see(assignment: Assignment) -> bool:
            return assignment.paper_id not in blind

        def asked(question: UnitQuestion) -> Asked:
            assignment = question.assignment
            current = session.get(CurrentLabel, (assignment.id, question.unit_id))
            label = schemes[assignment.scheme].by_id.get((current and current.label) or "")
            unit = load_paper(session, assignment.paper_id).units_by_id.get(question.unit.key)
            return Asked(question, unit, label.name if label else None)

        questions = select(UnitQuestion)
        unanswered = session.scalars(
            questions.filter_by(answer=None).order_by(UnitQuestion.id)
        ).all()
        answered = session.scalars(
            questions.where(UnitQuestion.answer.is_not(None))
            .order_by(UnitQuestion.answered_at.desc())
            .limit(_SHOWN)
        ).all()
        parked = waiting(session)
        handed_in = (
            select(Assignment).filter_by(state="handed_in").where(Assignment.kind != "imported")
        )
        inbox = Inbox(
            schemes,
            open=[asked(each) for each in unanswered if may_see(each.assignment)],
            answered=[asked(each) for each in answered if may_see(each.assignment)],
            parked=[each for each in parked if may_see(each.assignment)],
            handed_in=[
                (each, not obstacle_to_reopening(session, each))
                for each in session.scalars(
                    handed_in.order_by(Assignment.handed_in_at.desc()).limit(_SHOWN)
                ).all()
            ],
            hidden=sum(not may_see(each.assignment) for each in unanswered)
            + sum(not may_see(each.assignment) for each in parked),
        )
    shown = [each.question.assignment for each in inbox.open + inbox.answered]
    shown += [each.assignment for each in inbox.parked]
    record_exposure(
        project, lead, {each.paper_id for each in shown if each.user_id != lead.id}, "questions"
    )
    return inbox
