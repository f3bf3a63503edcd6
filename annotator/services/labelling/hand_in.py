"""Handing papers in: by hand, or in a stream by the label that finishes one.

The questions of a pass are handed in together, and taken back together.
"""

from datetime import timedelta

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from annotator.domain.errors import UserError
from annotator.domain.wording import counted
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_scheme, mark_changed, scheme_row
from annotator.services.labelling.needed_evidence import units_lacking_evidence
from annotator.services.labelling.stream import stream_of
from annotator.services.study.assignments import obstacle_to_reopening, own_assignment
from annotator.services.study.passes import pass_of
from annotator.services.study.practice import record_score
from annotator.storage.clock import time_since
from annotator.storage.scope import is_wanted
from annotator.storage.tables.base import now
from annotator.storage.tables.labels import Assignment, CurrentLabel, Event, ParkedOperation
from annotator.storage.tables.papers import UnitRow
from annotator.storage.tables.people import User

REVOCABLE_FOR = timedelta(days=1)


def hand_in(project: Project, user: User, assignment_id: int) -> Assignment:
    """Units may stay unlabelled or unsure, but no label may lack evidence that it needs."""
    with project.database.write() as session:
        assignment = own_assignment(session, user, assignment_id)
        if assignment.state == "handed_in":
            return assignment
        if assignment.state == "closed":
            raise UserError("The lead has closed this paper, so it cannot be handed in.")
        if assignment.kind == "queue":
            raise UserError("Labels from the queue count as they are, and are not handed in.")
        together = pass_of(session, assignment)
        if lack := _lack_of_evidence(session, together):
            raise UserError(f"{lack}. Give it, and then hand the paper in.")
        _hand_in(session, together, revocable=False)
    return assignment


def hand_in_stream(project: Project, user: User, scheme: str) -> int:
    """Hand in the stream's papers that were opened and left unfinished, and give their number."""
    with project.database.write() as session:
        stream = stream_of(session, user, scheme_row(session, scheme).name)
        begun = stream.where(Assignment.state == "open", Assignment.active_at.is_not(None))
        assignments = session.scalars(begun).all()
        for each in assignments:
            together = pass_of(session, each)
            if lack := _lack_of_evidence(session, together):
                raise UserError(
                    f"{lack} in “{each.paper.title or each.paper.key}”, so nothing was handed in. "
                    "Close this, and press N until you are there."
                )
            _hand_in(session, together, revocable=False)
    return len(assignments)


def finish(project: Project, user: User, assignment_id: int) -> None:
    with project.database.write() as session:
        hand_in_if_finished(session, own_assignment(session, user, assignment_id))


def hand_in_if_finished(session: Session, assignment: Assignment) -> None:
    """It is finished when no wanted unit is unlabelled, unsure or incomplete, nor any parked."""
    if assignment.state != "open" or assignment.kind != "paper":
        return
    if not 0 < assignment.total <= assignment.done or assignment.paper.excluded is not None:
        return
    together = pass_of(session, assignment)
    if all(_is_settled(session, x) for x in together) and not _lack_of_evidence(session, together):
        _hand_in(session, together, revocable=True)


def _is_settled(session: Session, assignment: Assignment) -> bool:
    parked = select(ParkedOperation.id).filter_by(assignment_id=assignment.id, settled_at=None)
    return not (
        assignment.done < assignment.total
        or session.scalar(parked.limit(1))
        or session.scalar(_count(assignment).where(Event.unsure))
    )


def may_take_back(session: Session, assignment: Assignment) -> bool:
    """Whether its person may still change a paper that a stream handed in.

    Someone who was blind on it, and has since seen others' labels or suggestions, may not.
    """
    at, exposed = assignment.handed_in_at, assignment.exposed_at
    if assignment.state != "handed_in" or not assignment.revocable or at is None:
        return False
    if time_since(at) > REVOCABLE_FOR or (assignment.blind and exposed and exposed > at):
        return False
    return not assignment.replaced and not obstacle_to_reopening(session, assignment)


def take_back(session: Session, assignment: Assignment) -> bool:
    """Open it again if its person may, and give whether that was done."""
    if not may_take_back(session, assignment):
        return False
    for each in [x for x in pass_of(session, assignment) if may_take_back(session, x)]:
        each.state, each.handed_in_at, each.revocable = "open", None, False
        session.flush()
        mark_changed(session, each.scheme)
    return True


def _hand_in(session: Session, together: list[Assignment], revocable: bool) -> None:
    at = now()  # the same for all, so that their second rounds fall due together
    for each in together:
        each.state, each.handed_in_at, each.revocable = "handed_in", at, revocable
        record_score(session, each)
        mark_changed(session, each.scheme)


def _lack_of_evidence(session: Session, together: list[Assignment]) -> str | None:
    count = sum(
        len(units_lacking_evidence(session, load_scheme(session, each.scheme), _count(each)))
        for each in together
    )
    return f"{counted(count, 'label lacks', 'labels lack')} evidence" if count else None


def _count(assignment: Assignment) -> Select[int]:
    """A query that counts its current events on wanted units."""
    return (
        select(func.count())
        .join_from(CurrentLabel, Event)
        .join(UnitRow, UnitRow.id == CurrentLabel.unit_id)
        .where(CurrentLabel.assignment_id == assignment.id, is_wanted(assignment.scheme))
    )
