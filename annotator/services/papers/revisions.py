"""Storing a changed paper with its line in the log, and keeping labels and evidence in step."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import fields, replace
from datetime import datetime
from functools import partial

from sqlalchemy import ColumnElement, delete, func, select, update
from sqlalchemy.orm import Session

from annotator.domain.evidence import Evidence
from annotator.domain.revision import NewId, Revision, found_again, fresh_ids, moved_evidence, whole
from annotator.services.core.schemes import mark_changed
from annotator.services.core.scope import rescope
from annotator.storage.history import Change, append, evidence_from, recount, stored_evidence
from annotator.storage.papers import load_paper, store_paper, unit_ids
from annotator.storage.predictions import copy_predictions
from annotator.storage.tables.base import now
from annotator.storage.tables.labels import Assignment, CurrentLabel, Decision, Event
from annotator.storage.tables.learning import QueueEntry
from annotator.storage.tables.mending import Mend, Retirement
from annotator.storage.tables.papers import PaperRow, UnitRow

# Says where a passage of evidence stands for a label that goes to the unit with this row id.
Place = Callable[[int, Evidence], Evidence]
# Whose a label is: an assignment's id, or gold's basis and scheme.
Owner = int | tuple[str, str]
# Gives the row ids of the units to which an owner's label on the unit with this row id goes.
Targets = Callable[[Owner, int], Sequence[int]]


def new_ids(session: Session, paper_id: int) -> NewId:
    """Gives unit ids that the paper has never had."""
    paper = whole(load_paper(session, paper_id))
    return fresh_ids([*unit_ids(session, paper_id), *paper.units_by_id])


def store_revision(
    session: Session,
    row: PaperRow,
    revision: Revision,
    entry: Mend,
    moves: Mapping[str, str] | None = None,
) -> None:
    """Labels stay on retired units for review, unless `moves` names a unit to copy them to."""
    old, new, moves = whole(load_paper(session, row.id)), whole(revision.paper), moves or {}
    store_paper(session, row, revision.paper)
    if entry.edit is None:  # another text has come in, to which earlier mends do not belong
        session.execute(update(Mend).filter_by(paper_id=row.id).values(reversal=None))
    entry.status, entry.at, entry.summary = "applied", now(), revision.summary
    entry.before, entry.after = list(revision.before), list(revision.after)
    session.add(entry)
    session.flush()
    ids = unit_ids(session, row.id)
    gone = session.execute(
        select(UnitRow.key, Retirement).join(Retirement).where(UnitRow.paper_id == row.id)
    )
    revived = {key: retirement for key, retirement in gone if key in new.units_by_id}
    for retirement in revived.values():
        session.delete(retirement)
    session.add_all(
        Retirement(
            unit_id=ids[key], mend_id=entry.id, successors=list(heirs), reviewed=key in moves
        )
        for key, heirs in revision.successors.items()
        if key in ids  # a section that was excluded from the start may have had no rows
    )
    rescope(session, row.id)
    retired = select(UnitRow.id).filter_by(paper_id=row.id, retired=True)
    session.execute(delete(QueueEntry).where(QueueEntry.unit_id.in_(retired)))
    if revision.successors or revived:

        def move(passage: Evidence) -> Evidence:
            moved = moved_evidence(passage, old, new, revision.successors)
            return found_again(moved, new, revived)

        _follow_evidence(session, row.id, move)
        if targets := {ids[a]: [ids[b]] for a, b in moves.items() if a in ids}:
            copy_labels(
                session, row.id, lambda _, unit: targets.get(unit, ()), lambda _, was: move(was)
            )
            copy_predictions(session, row.id, targets)
    mark_changed(session)


def _current_events(session: Session, paper_id: int, *only: ColumnElement[bool]) -> Sequence[Event]:
    query = (
        select(Event)
        .join(CurrentLabel, CurrentLabel.event_id == Event.id)
        .join(Assignment, Assignment.id == CurrentLabel.assignment_id)
        .where(Assignment.paper_id == paper_id, *only)
    )
    return session.scalars(query.order_by(Event.id)).all()


def _decisions(session: Session, paper_id: int) -> Sequence[Decision]:
    query = select(Decision).filter_by(paper_id=paper_id, current=True).order_by(Decision.id)
    return session.scalars(query).all()


def _follow_evidence(session: Session, paper_id: int, move: Callable[[Evidence], Evidence]) -> None:
    """Move the evidence of labels and gold on unchanged units to where its words now stand."""
    gone = set(session.scalars(select(UnitRow.id).filter_by(paper_id=paper_id).join(Retirement)))
    moved = [
        (event, event.unit_id, evidence)
        for event in _current_events(session, paper_id, Event.evidence.is_not(None))
        if (was := evidence_from(event.evidence)) and event.unit_id not in gone
        if (evidence := was.moved(move)) != was
    ]
    _restate(session, moved)
    for decision in _decisions(session, paper_id):
        was = evidence_from(decision.evidence)
        if was and decision.unit_id not in gone:
            decision.evidence = stored_evidence(was.moved(move))


def copy_labels(session: Session, paper_id: int, targets: Targets, place: Place) -> int:
    """Copy labels and gold between unit rows, over any that is there. Gives their number."""

    def placed(unit: int, source: Event | Decision) -> Evidence | None:
        evidence = evidence_from(source.evidence)
        return evidence and evidence.moved(partial(place, unit))

    blind, earlier, current = _last_blind(session, paper_id), [], []
    for event in _current_events(session, paper_id):
        for unit in targets(event.assignment_id, event.unit_id):
            if was := blind.get((event.assignment_id, event.unit_id)):
                earlier.append((was, unit, placed(unit, was)))
            current.append((event, unit, placed(unit, event)))
    _restate(session, earlier)
    _restate(session, current)
    recount(session, paper_id)  # a label in an excluded section is no progress
    copied = sum(event.label is not None for event, _, _ in current)
    for gold in _decisions(session, paper_id):
        for unit in targets((gold.basis, gold.scheme), gold.unit_id):
            there = update(Decision).filter_by(unit_id=unit, scheme=gold.scheme, basis=gold.basis)
            session.execute(there.values(current=False))
            session.add(_decision_on(unit, gold, placed(unit, gold)))
            copied += 1
    return copied


def _decision_on(unit_id: int, decision: Decision, evidence: Evidence | None) -> Decision:
    same = {each.key: getattr(decision, each.key) for each in Decision.__table__.columns}
    new = {"id": None, "unit_id": unit_id, "evidence": stored_evidence(evidence)}
    return Decision(**same | new)


def _last_blind(session: Session, paper_id: int) -> dict[tuple[int, int], Event]:
    """Labels as they stood while their annotators were blind, where they have changed since."""
    last = (
        select(func.max(Event.id))
        .join(Assignment, Assignment.id == Event.assignment_id)
        .where(Assignment.paper_id == paper_id, Event.blind)
        .group_by(Event.assignment_id, Event.unit_id)
        .correlate(None)
    )
    same = (CurrentLabel.assignment_id == Event.assignment_id) & (
        CurrentLabel.unit_id == Event.unit_id
    )
    changed = select(Event).join(CurrentLabel, same).where(CurrentLabel.event_id != Event.id)
    found = session.scalars(changed.where(Event.id.in_(last)))
    return {(each.assignment_id, each.unit_id): each for each in found}


def _restate(session: Session, labels: Sequence[tuple[Event, int, Evidence | None]]) -> None:
    """Append a copy of each event, with its old time, on that unit and with that evidence."""
    changes: dict[tuple[int, str], dict[int, Change]] = defaultdict(dict)
    times: dict[int, dict[int, datetime]] = defaultdict(dict)
    for event, unit, evidence in labels:
        said = {each.name: getattr(event, each.name) for each in fields(Change)}
        changes[event.assignment_id, event.scheme][unit] = replace(
            Change(**said), evidence=evidence
        )
        times[event.assignment_id][unit] = event.at
    for (assignment_id, scheme), own in changes.items():
        append(session, assignment_id, scheme, own, times[assignment_id])
