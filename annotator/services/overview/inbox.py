"""What annotators have left for the lead: questions, parked labels and papers handed in."""

from collections.abc import Iterable
from dataclasses import dataclass

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from annotator.domain.paging import Page
from annotator.domain.paper import Unit
from annotator.domain.scheme import Scheme
from annotator.services.core.blindness import blind_papers, record_exposure
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_schemes
from annotator.services.labelling.parked import LATEST_WAITING, Parked, waiting
from annotator.services.study.assignments import obstacle_to_reopening
from annotator.storage.id_lists import among
from annotator.storage.paging import read_page
from annotator.storage.papers import load_paper
from annotator.storage.tables.labels import Assignment, CurrentLabel, ParkedOperation
from annotator.storage.tables.people import User
from annotator.storage.tables.questions import UnitQuestion

_QUESTIONS = 10  # on a page; each one's paper is read
_PARKED = 5  # assignments on a page, each with all its parked labels
_HANDED_IN = 20


@dataclass(frozen=True)
class Asked:
    question: UnitQuestion
    unit: Unit | None  # None once it is retired
    label: str | None


@dataclass(frozen=True)
class Inbox:
    schemes: dict[str, Scheme]
    open: Page[Asked]
    answered: Page[Asked]
    parked: list[Parked]  # of the assignments in `parking`
    parking: Page[int]
    parked_total: int
    handed_in: list[tuple[Assignment, bool]]  # each with whether it can be reopened
    hidden: int  # questions and parked labels on papers that the lead is labelling blind


def count_waiting(session: Session, lead: User) -> tuple[int, int]:
    """The open questions and the parked labels that this lead's inbox shows."""
    return _count_waiting(session, blind_papers(session, lead.id))


def _count_waiting(session: Session, left_out: Iterable[int] = ()) -> tuple[int, int]:
    visible = select(func.count()).where(~among(Assignment.paper_id, left_out))
    questions = visible.join_from(UnitQuestion, Assignment).where(UnitQuestion.answer.is_(None))
    parked = visible.join_from(ParkedOperation, Assignment)
    parked = parked.where(ParkedOperation.id.in_(LATEST_WAITING))
    return session.scalars(questions).one(), session.scalars(parked).one()


def read_inbox(
    project: Project, lead: User, open_page: int = 1, parked_page: int = 1, answered_page: int = 1
) -> Inbox:
    with project.database.read() as session:
        schemes = {each.name: each for each in load_schemes(session)}
        blind = blind_papers(session, lead.id)
        visible = ~among(Assignment.paper_id, blind)

        def asked(question: UnitQuestion) -> Asked:
            assignment = question.assignment
            current = session.get(CurrentLabel, (assignment.id, question.unit_id))
            label = schemes[assignment.scheme].by_id.get((current and current.label) or "")
            unit = load_paper(session, assignment.paper_id).units_by_id.get(question.unit.key)
            return Asked(question, unit, label.name if label else None)

        def page(query: Select[UnitQuestion], number: int) -> Page[Asked]:
            return read_page(session, query, number, _QUESTIONS).map(asked)

        questions = select(UnitQuestion).join(Assignment).where(visible)
        unanswered = questions.where(UnitQuestion.answer.is_(None)).order_by(UnitQuestion.id)
        answered = questions.where(UnitQuestion.answer.is_not(None)).order_by(
            UnitQuestion.answered_at.desc(), UnitQuestion.id
        )
        having = select(ParkedOperation.assignment_id).where(ParkedOperation.id.in_(LATEST_WAITING))
        parks = select(Assignment.id).where(visible, Assignment.id.in_(having))
        parking = read_page(session, parks.order_by(Assignment.id), parked_page, _PARKED)
        questions_total, parked_total = _count_waiting(session, blind)
        handed_in = (
            select(Assignment).filter_by(state="handed_in").where(Assignment.kind != "imported")
        )
        inbox = Inbox(
            schemes,
            open=page(unanswered, open_page),
            answered=page(answered, answered_page),
            parked=[each for assignment in parking for each in waiting(session, assignment)],
            parking=parking,
            parked_total=parked_total,
            handed_in=[
                (each, not obstacle_to_reopening(session, each))
                for each in session.scalars(
                    handed_in.order_by(Assignment.handed_in_at.desc()).limit(_HANDED_IN)
                ).all()
            ],
            hidden=sum(_count_waiting(session)) - questions_total - parked_total,
        )
    shown = [each.question.assignment for each in inbox.open + inbox.answered]
    shown += [each.assignment for each in inbox.parked]
    record_exposure(
        project, lead, {each.paper_id for each in shown if each.user_id != lead.id}, "questions"
    )
    return inbox
