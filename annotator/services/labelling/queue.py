"""The queue: the units that are open to a person, the most useful first, leased a batch at a time.

What is open is read from the labels at each request. The learner's ranking only orders it, so the
queue has units before any training, and when those that were ranked are used up.
"""

from collections.abc import Sequence
from datetime import timedelta

from sqlalchemy import ColumnElement, Select, delete, select
from sqlalchemy.orm import Session

from annotator.domain.errors import ForbiddenError
from annotator.domain.scheme import Scheme
from annotator.services.core.blindness import blind_paper_ids
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_scheme, used_schemes
from annotator.services.labelling.needed_evidence import units_lacking_evidence
from annotator.services.study.assignments import create_assignment, find_assignment
from annotator.services.study.practice import gate
from annotator.storage.clock import is_recent
from annotator.storage.id_lists import among
from annotator.storage.queue_work import is_queue_work
from annotator.storage.scope import in_scope, is_drawn
from annotator.storage.tables.base import now
from annotator.storage.tables.labels import Assignment, CurrentLabel, Decision, Event
from annotator.storage.tables.learning import Lease, QueueEntry
from annotator.storage.tables.papers import IN_CORPUS, PaperRow, UnitRow
from annotator.storage.tables.people import User
from annotator.storage.tables.scope import Portion

QUEUE_SIZE = 300
BATCH = 10

# The queue shows suggestions, so it leaves out the reliability sample and its likely duplicates.
QUEUE_PAPERS = IN_CORPUS & PaperRow.family.not_in(
    select(PaperRow.family).filter_by(in_sample=True).correlate(None)
)


def replace_queue(session: Session, scheme: str, ranked: Sequence[tuple[str, str]]) -> None:
    """Store a ranking: paper and unit keys, most useful first."""
    session.execute(delete(QueueEntry).filter_by(scheme=scheme))
    units = (
        select(PaperRow.key, UnitRow.key, UnitRow.id)
        .join_from(PaperRow, UnitRow)
        .where(PaperRow.key.in_({paper for paper, _ in ranked}))
        .where(UnitRow.key.in_({unit for _, unit in ranked}))
    )
    ids = {(paper, unit): row_id for paper, unit, row_id in session.execute(units)}
    session.add_all(
        QueueEntry(scheme=scheme, unit_id=ids[key], rank=rank) for rank, key in enumerate(ranked)
    )


def take_units(
    project: Project, user: User, scheme: str, more: bool = False
) -> list[tuple[Assignment, str]]:
    """This person's batch, as assignments and unit keys, with those of one paper together.

    With `more`, a batch that has been begun is joined by the next, whose papers can then be loaded.
    """
    term = timedelta(minutes=project.config.learner.lease_minutes)
    with project.database.write() as session:
        if reason := gate(session, user, scheme):
            raise ForbiddenError(reason)
        batch = _choose_batch(session, user, load_scheme(session, scheme), term, more)
        labelled = _own_labels(user, scheme).where(CurrentLabel.label.is_not(None))
        session.execute(
            delete(Lease)
            .filter_by(user_id=user.id, scheme=scheme)
            .where(Lease.unit_id.not_in(labelled))
        )
        taken = []
        for unit in sorted(batch, key=lambda each: (each.paper_id, each.position)):
            session.merge(Lease(user_id=user.id, scheme=scheme, unit_id=unit.id, at=now()))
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
    unfinished, unlabelled = _open_units(session, user, load_scheme(session, scheme))
    leased = unlabelled.where(UnitRow.id.in_(_leased(scheme).filter_by(user_id=user.id)))
    return [*session.scalars(unfinished), *session.scalars(leased)]


def has_units(session: Session, user: User, scheme: str) -> bool:
    """Whether to show this person the queue: the scheme is in use, and a unit is open to them."""
    if scheme not in used_schemes(session) or gate(session, user, scheme):
        return False
    unfinished, unlabelled = _open_units(session, user, load_scheme(session, scheme))
    return any(session.scalar(each.limit(1)) for each in (unlabelled, unfinished))


def _choose_batch(
    session: Session, user: User, scheme: Scheme, term: timedelta, more: bool
) -> list[UnitRow]:
    """The units that the person holds and has yet to label, or else a new batch.

    When all that is left is held by others, they share it, so that an abandoned tab stops nobody.
    """
    unfinished, unlabelled = _open_units(session, user, scheme)
    own = UnitRow.id.in_(_leased(scheme.name).filter_by(user_id=user.id))
    free = UnitRow.id.not_in(
        _leased(scheme.name).where(Lease.user_id != user.id, is_recent(Lease.at, term))
    )
    ranked = unlabelled.join(QueueEntry).where(QueueEntry.scheme == scheme.name)
    held = [*session.scalars(unfinished), *session.scalars(unlabelled.where(own, free))]
    if held and not (more and len(held) < BATCH):
        return held
    choices = [
        ranked.where(free, ~own).order_by(QueueEntry.rank),
        unlabelled.where(free, ~own).order_by(UnitRow.id),
    ]
    if not held:
        choices += [unlabelled.where(own), unlabelled.order_by(UnitRow.id)]
    for choice in choices:
        if batch := session.scalars(choice.limit(BATCH)).all():
            return [*held, *batch]
    return held


def _open_units(
    session: Session, user: User, scheme: Scheme
) -> tuple[Select[UnitRow], Select[UnitRow]]:
    """Two queries for units: queue labels that lack their evidence, and units with no label.

    Both leave out what is blind or finished for this person, and what they marked unsure. Drawn
    units are left to the plan, so that the model has no say in which of them get a label.
    """
    own_work = select(Assignment.paper_id).filter_by(user_id=user.id, scheme=scheme.name)
    own_labels = _own_labels(user, scheme.name).join(Event, Event.id == CurrentLabel.event_id)
    papers = select(PaperRow.id).where(
        QUEUE_PAPERS,
        PaperRow.id.not_in(blind_paper_ids(user.id)),
        PaperRow.id.not_in(select(Portion.paper_id).filter_by(scheme=scheme.name, in_scope=0)),
        PaperRow.id.not_in(own_work.where(Assignment.state != "open")),
    )
    units = select(UnitRow).where(
        UnitRow.kind == scheme.unit,
        in_scope(scheme.name),
        ~is_drawn(scheme.name),
        UnitRow.id.not_in(own_labels.where(Event.unsure)),
    )
    from_queue = own_labels.where(is_queue_work(CurrentLabel.unit_id))
    unfinished = units_lacking_evidence(session, scheme, from_queue)
    return (
        units.where(UnitRow.paper_id.in_(papers), among(UnitRow.id, unfinished)),
        units.where(UnitRow.paper_id.in_(papers.where(~_is_full(scheme))), _has_no_label(scheme)),
    )


def _is_full(scheme: Scheme) -> ColumnElement[bool]:
    """The condition that one person labelled the whole paper, which spares checking its units."""
    size = PaperRow.sentences if scheme.unit == "sentence" else PaperRow.citations
    work = select(Assignment.id).filter_by(paper_id=PaperRow.id, scheme=scheme.name)
    return work.where(Assignment.labelled == size).exists()


def _has_no_label(scheme: Scheme) -> ColumnElement[bool]:
    label = (
        select(CurrentLabel.unit_id)
        .join(Assignment)
        .where(CurrentLabel.unit_id == UnitRow.id, Assignment.scheme == scheme.name)
        .where(CurrentLabel.label.is_not(None))
    )
    gold = select(Decision.id).filter_by(unit_id=UnitRow.id, scheme=scheme.name, current=True)
    return ~label.exists() & ~gold.exists()


def _own_labels(user: User, scheme: str) -> Select[int]:
    """A query for the ids of the units on which this person has a current label row."""
    own = (Assignment.user_id == user.id) & (Assignment.scheme == scheme)
    return select(CurrentLabel.unit_id).join(Assignment).where(own)


def _leased(scheme: str) -> Select[int]:
    return select(Lease.unit_id).filter_by(scheme=scheme)
