"""The queue of units that would teach the model most. Each is leased to one person for a while."""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import ColumnElement, Select, delete, or_, select
from sqlalchemy.orm import Session

from annotator.domain.errors import ForbiddenError
from annotator.services.assignments import create_assignment, find_assignment
from annotator.services.blindness import blind_papers
from annotator.services.practice import gate
from annotator.services.project import Project
from annotator.services.schemes import scheme_row
from annotator.storage.tables.base import now
from annotator.storage.tables.labels import Assignment, CurrentLabel, Decision, Event
from annotator.storage.tables.learning import QueueEntry
from annotator.storage.tables.papers import PaperRow, UnitRow
from annotator.storage.tables.people import User

QUEUE_SIZE = 300
BATCH = 10


def replace_queue(session: Session, scheme: str, ranked: Sequence[tuple[str, str]]) -> None:
    """`ranked` holds paper and unit keys, most useful first. Leases in force are kept."""
    entries = QueueEntry.scheme == scheme
    session.execute(delete(QueueEntry).where(entries, _is_free()))
    leased = set(session.scalars(select(QueueEntry.unit_id).where(entries)))
    units = (
        select(PaperRow.key, UnitRow.key, UnitRow.id)
        .join_from(PaperRow, UnitRow)
        .where(PaperRow.key.in_({paper for paper, _ in ranked}))
        .where(UnitRow.key.in_({unit for _, unit in ranked}))
    )
    ids = {(paper, unit): row_id for paper, unit, row_id in session.execute(units)}
    session.add_all(
        QueueEntry(scheme=scheme, unit_id=ids[key], rank=rank)
        for rank, key in enumerate(ranked)
        if ids[key] not in leased
    )


def take_units(project: Project, user: User, scheme: str) -> list[tuple[Assignment, str]]:
    """This person's batch, as assignments and unit keys, with those of one paper together.

    They keep the units that they hold until all are labelled, and then get a new batch. When all
    that is left is held by others, they share it, so that an abandoned tab stops nobody.
    """
    until = now() + timedelta(minutes=project.config.learner.lease_minutes)
    with project.database.write() as session:
        if reason := gate(session, user, scheme):
            raise ForbiddenError(reason)
        wanted = _unlabelled(session, user, scheme_row(session, scheme).name).limit(BATCH)
        batch = (
            session.execute(wanted.where(QueueEntry.user_id == user.id)).all()
            or session.execute(wanted.where(_is_free())).all()
            or session.execute(wanted).all()
        )
        taken = []
        for entry, unit in sorted(batch, key=lambda pair: (pair[1].paper_id, pair[1].position)):
            entry.user_id, entry.leased_until = user.id, until
            assignment = find_assignment(
                session, user.id, unit.paper_id, scheme
            ) or create_assignment(
                session, user.id, unit.paper_id, scheme, blind=False, kind="queue"
            )
            session.refresh(assignment)
            taken.append((assignment, unit.key))
    return taken


def held_units(session: Session, user: User, scheme: str) -> list[UnitRow]:
    """What is left of this person's batch."""
    held = _unlabelled(session, user, scheme).where(QueueEntry.user_id == user.id)
    return [unit for _, unit in session.execute(held)]


def has_units(session: Session, user: User, scheme: str) -> bool:
    first = session.execute(_unlabelled(session, user, scheme).limit(1)).first()
    return first is not None and gate(session, user, scheme) is None


def _is_free() -> ColumnElement[bool]:
    return or_(QueueEntry.leased_until.is_(None), QueueEntry.leased_until < now())


def _unlabelled(session: Session, user: User, scheme: str) -> Select[QueueEntry, UnitRow]:
    """The queue shows suggestions, so it leaves out the sample and all that is blind for them.

    A unit that this person marked unsure is left to others.
    """
    passed_over = (
        select(CurrentLabel.unit_id)
        .join(Assignment)
        .join(Event, Event.id == CurrentLabel.event_id)
        .where(Assignment.user_id == user.id, Assignment.scheme == scheme, Event.unsure)
    )
    has_label = (
        select(CurrentLabel.unit_id)
        .join(Assignment)
        .where(CurrentLabel.unit_id == UnitRow.id, Assignment.scheme == scheme)
        .where(CurrentLabel.label.is_not(None))
    )
    has_gold = select(Decision.id).filter_by(unit_id=UnitRow.id, scheme=scheme, current=True)
    finished = select(Assignment.paper_id).where(
        Assignment.user_id == user.id, Assignment.scheme == scheme, Assignment.state != "open"
    )
    return (
        select(QueueEntry, UnitRow)
        .join_from(QueueEntry, UnitRow)
        .join(PaperRow)
        .where(
            QueueEntry.scheme == scheme, ~UnitRow.retired, ~has_label.exists(), ~has_gold.exists()
        )
        .where(PaperRow.excluded.is_(None), PaperRow.purpose == "corpus")
        .where(
            PaperRow.family.not_in(
                select(PaperRow.family).filter_by(in_sample=True).correlate(None)
            )
        )
        .where(PaperRow.id.not_in(blind_papers(session, user.id)), PaperRow.id.not_in(finished))
        .where(UnitRow.id.not_in(passed_over))
        .order_by(QueueEntry.rank)
    )
