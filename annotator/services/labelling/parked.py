"""Operations that no longer applied when they arrived, and placing or dismissing them."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from annotator.domain.errors import ForbiddenError, NotFoundError, UserError
from annotator.domain.evidence import Evidence
from annotator.domain.paper import unit_id
from annotator.domain.scheme import SEPARATOR, Category, spelt_apart
from annotator.domain.wording import listed
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_scheme
from annotator.services.labelling.label_names import present_label
from annotator.services.labelling.operations import LONGEST_TEXT, Operation, force_operation
from annotator.services.papers.label_review import successors
from annotator.storage.history import stored_evidence
from annotator.storage.tables.base import now
from annotator.storage.tables.labels import Assignment, CurrentLabel, ParkedOperation
from annotator.storage.tables.papers import UnitRow
from annotator.storage.tables.people import User

_NEARBY = 3  # units on each side of a retired one that are offered in its place

# An operation holds a unit's whole state, so the last of a unit stands for those before it.
LATEST_WAITING = (
    select(func.max(ParkedOperation.id))
    .where(ParkedOperation.settled_at.is_(None))
    .group_by(ParkedOperation.assignment_id, ParkedOperation.unit_id)
    .correlate(None)
)


@dataclass(frozen=True)
class Parked:
    id: int
    assignment: Assignment
    unit: UnitRow
    label: str | None  # by its present name
    placed: str | None  # what placing it would give, which may be a part of its set
    stored: str | None  # the label that the unit has now
    operation: Operation
    reason: str
    places: Sequence[UnitRow]  # where it may go, the likeliest first


def waiting(session: Session, assignment_id: int) -> list[Parked]:
    """An assignment's parked labels. The caller must check blindness."""
    query = (
        select(ParkedOperation, Assignment, UnitRow)
        .join_from(ParkedOperation, Assignment)
        .join(UnitRow, UnitRow.id == ParkedOperation.unit_id)
        .where(ParkedOperation.id.in_(LATEST_WAITING), Assignment.id == assignment_id)
        .order_by(ParkedOperation.id)
    )
    return [_described(session, *row) for row in session.execute(query).all()]


def parked_json(session: Session, assignment: Assignment) -> list[dict[str, Any]]:
    paper = assignment.paper.key
    return [
        {
            "id": each.id,
            "text": each.unit.text,
            "label": each.label,
            "placed": each.placed,
            "stored": each.stored,
            "evidence": _words(each.operation),
            "note": each.operation.note,
            "reason": each.reason,
            "retired": each.unit.retired,
            "places": [{"unit": unit_id(paper, one.key), "text": one.text} for one in each.places],
        }
        for each in waiting(session, assignment.id)
    ]


def _words(operation: Operation) -> str | None:
    evidence = operation.evidence.evidence() if operation.evidence else None
    return evidence.words if evidence else None


def settle(project: Project, user: User, parked_id: int, units: Sequence[str]) -> None:
    """Put the label on these units, or dismiss it when none is given."""
    with project.database.write() as session:
        row = session.get(ParkedOperation, parked_id)
        assignment = session.get(Assignment, row.assignment_id) if row else None
        if row is None or assignment is None or not (user.is_lead or assignment.user_id == user.id):
            raise NotFoundError("There is no such label to place.")
        if units and assignment.state != "open" and not user.is_lead:
            raise ForbiddenError("This paper is no longer open, so the lead places its labels.")
        if row.settled_at is None:
            _settle(session, assignment, row, units)


def place_all(project: Project, assignment_id: int) -> int:
    """Put each of an assignment's labels on its own unit, where that is still there."""
    with project.database.write() as session:
        fitting = [each for each in waiting(session, assignment_id) if not each.unit.retired]
        if not fitting:
            raise UserError("The text of all these labels was mended. Place each by itself.")
        for each in fitting:
            row = session.get_one(ParkedOperation, each.id)
            _settle(session, each.assignment, row, [each.operation.unit])
    return len(fitting)


def _settle(
    session: Session, assignment: Assignment, row: ParkedOperation, units: Sequence[str]
) -> None:
    operation = Operation.model_validate(row.operation)
    where: dict[str, Any] = {"assignment": assignment.id}
    if _label_today(session, assignment, operation) is None:
        # A split may have left a part with the name.
        where |= _what_is_left(session, assignment, operation) or {"scheme_version": None}
    for unit in dict.fromkeys(units):
        moved = row.operation | where | {"unit": unit}
        force_operation(session, assignment.user_id, Operation.model_validate(moved))
    session.execute(
        update(ParkedOperation)
        .filter_by(assignment_id=assignment.id, unit_id=row.unit_id, settled_at=None)
        .where(ParkedOperation.id <= row.id)
        .values(settled_at=now())
    )


def _described(
    session: Session, row: ParkedOperation, assignment: Assignment, unit: UnitRow
) -> Parked:
    operation = Operation.model_validate(row.operation)
    labels = load_scheme(session, assignment.scheme).by_id
    given = _label_today(session, assignment, operation)
    current = session.get(CurrentLabel, (assignment.id, unit.id))
    left = {} if given else _what_is_left(session, assignment, operation)
    placed = _label_today(session, assignment, operation.model_copy(update=left)) if left else given
    stored = labels.get(current.label) if current and current.label else None
    return Parked(
        row.id,
        assignment,
        unit,
        label=given.name if given else operation.label,
        placed=placed.name if placed else operation.label,
        stored=stored.name if stored else None,
        operation=operation,
        reason=row.reason,
        places=_places(session, unit) if unit.retired else [unit],
    )


def _label_today(session: Session, assignment: Assignment, operation: Operation) -> Category | None:
    if not operation.label:
        return None
    scheme, latest = load_scheme(session, assignment.scheme), assignment.scheme_row.version
    return present_label(session, scheme, latest, operation.label, operation.scheme_version)


def _what_is_left(session: Session, assignment: Assignment, operation: Operation) -> dict[str, Any]:
    """The fields of a set without its labels that have gone. Empty if all have.

    Of labels that may no longer stand together, the first is left.
    """
    latest = assignment.scheme_row.version
    then = load_scheme(session, assignment.scheme, min(operation.scheme_version or latest, latest))
    names = spelt_apart(operation.label or "") if then.multiple else []
    left = [
        name
        for name in names
        if _label_today(session, assignment, operation.model_copy(update={"label": name}))
    ]
    left = left[:1] if left == names else left
    if not 0 < len(left) < len(names):
        return {}
    gone = [name for name in names if name not in left]
    given = operation.evidence.evidence() if operation.evidence else None
    lost = [then.find(name) for name in gone]
    kept = [x for x in (given.passages if given else ()) if then.find(x.label or "") not in lost]
    note = f"{operation.note or ''} (Was also {listed(gone)}.)".lstrip()
    return {
        "label": SEPARATOR.join(left),
        "evidence": stored_evidence(Evidence.of(kept)),
        "note": note[-LONGEST_TEXT:],
        "unsure": True,
    }


def _places(session: Session, retired: UnitRow) -> list[UnitRow]:
    """The units that took its place, or else those that stand about where it stood."""
    others = session.scalars(
        select(UnitRow)
        .filter_by(paper_id=retired.paper_id, kind=retired.kind, retired=False)
        .order_by(UnitRow.position)
    ).all()
    following = successors(session, retired.paper_id).get(retired.key, ())
    return [each for each in others if each.key in following] or [
        each for each in others if abs(each.position - retired.position) <= _NEARBY
    ]
