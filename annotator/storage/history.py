"""The append-only history of labels, and the current labels that follow from it."""

from collections.abc import Iterable, Mapping
from dataclasses import asdict, dataclass
from datetime import datetime
from typing import Any

from sqlalchemy import Connection, bindparam, func, insert, literal, select, update
from sqlalchemy.orm import Session

from annotator.domain.evidence import Evidence
from annotator.domain.label import How
from annotator.storage.id_lists import among
from annotator.storage.queue_work import is_queue_work
from annotator.storage.scope import is_wanted
from annotator.storage.tables.base import now
from annotator.storage.tables.labels import Assignment, CurrentLabel, Event
from annotator.storage.tables.papers import UnitRow


@dataclass(frozen=True)
class Change:
    """A unit's whole new state. `label` and `shown` are label ids."""

    label: str | None
    blind: bool
    evidence: Evidence | None = None
    note: str = ""
    unsure: bool = False
    how: How = "chosen"
    shown: str | None = None
    shown_by: str | None = None
    seconds: float | None = None
    guideline: int | None = None


_OWN_LABELS = (
    select(func.count())
    .select_from(CurrentLabel)
    .join(UnitRow)
    .where(CurrentLabel.assignment_id == Assignment.id, CurrentLabel.label.is_not(None))
)
# What `Assignment.labelled` and `Assignment.done` must equal.
LABELLED = _OWN_LABELS.where(~UnitRow.retired).scalar_subquery()
DONE = _OWN_LABELS.where(is_wanted(Assignment.scheme)).scalar_subquery()

_THIS_LABEL = (CurrentLabel.assignment_id == bindparam("assignment")) & (
    CurrentLabel.unit_id == bindparam("unit")
)
_READ_LABEL = select(CurrentLabel.version, CurrentLabel.label).where(_THIS_LABEL)
_UPDATE_LABEL = update(CurrentLabel).where(_THIS_LABEL)
_INSERT_LABEL = insert(CurrentLabel)
_INSERT_EVENT = insert(Event).returning(Event.id)
_FROM_QUEUE = select(Assignment.id).where(
    Assignment.id == bindparam("assignment"), is_queue_work(bindparam("unit"))
)
_COUNT_WANTED = select(func.count(UnitRow.id)).where(
    UnitRow.id.in_(bindparam("units")), is_wanted(bindparam("scheme"))
)
_ADVANCE = (
    update(Assignment)
    .where(Assignment.id == bindparam("assignment"))
    .values(labelled=Assignment.labelled + bindparam("more"), changes=Assignment.changes + 1)
    .values(done=Assignment.done + bindparam("more_done"))
)


def append(
    session: Session,
    assignment_id: int,
    scheme: str,
    changes: Mapping[int, Change],
    times: Mapping[int, datetime] | None = None,
) -> dict[int, int]:
    """Record changes by unit row id, and give the new versions.

    With `times`, by unit, earlier labels are said again: their annotator did nothing new, so the
    labels keep those times and the annotator their place in the paper. Work in the queue leaves
    their place alone too.
    """
    if not changes:
        return {}
    connection, at = session.connection(), now()
    versions, gained, lost = {}, list[int](), list[int]()
    for unit, change in changes.items():
        event = _event(assignment_id, scheme, unit, change, times[unit] if times else at)
        event_id = connection.execute(_INSERT_EVENT, event).scalar_one()
        where = {"assignment": assignment_id, "unit": unit}
        before = connection.execute(_READ_LABEL, where).first()
        versions[unit] = before.version + 1 if before else 1
        values = {"event_id": event_id, "version": versions[unit], "label": change.label}
        if before:
            connection.execute(_UPDATE_LABEL, values | where)
        else:
            connection.execute(
                _INSERT_LABEL, values | {"assignment_id": assignment_id, "unit_id": unit}
            )
        if (change.label is not None) != bool(before and before.label is not None):
            (lost if change.label is None else gained).append(unit)
    stays = times or connection.execute(_FROM_QUEUE, where).first()
    place = {} if stays else {"last_unit_id": unit, "active_at": at}
    _advance(connection, assignment_id, scheme, gained, lost, place)
    return versions


def append_first(
    session: Session, assignment_id: int, scheme: str, changes: Mapping[int, Change]
) -> None:
    """As `append`, in a few statements, for many units that have had no event in the assignment."""
    if not changes:
        return
    connection, at = session.connection(), now()
    connection.execute(
        insert(Event), [_event(assignment_id, scheme, *each, at) for each in changes.items()]
    )
    added = select(Event.assignment_id, Event.unit_id, Event.id, literal(1), Event.label).where(
        Event.assignment_id == assignment_id, Event.unit_id.in_(changes)
    )
    columns = ["assignment_id", "unit_id", "event_id", "version", "label"]
    connection.execute(insert(CurrentLabel).from_select(columns, added))
    gained = [unit for unit, change in changes.items() if change.label is not None]
    place = {"last_unit_id": [*changes][-1], "active_at": at}
    _advance(connection, assignment_id, scheme, gained, [], place)


def _advance(
    connection: Connection,
    assignment_id: int,
    scheme: str,
    gained: list[int],
    lost: list[int],
    place: Mapping[str, object],
) -> None:
    """Count the units that gained and lost a label into the assignment's progress."""

    def wanted(units: list[int]) -> int:
        where = {"units": units, "scheme": scheme}
        return connection.execute(_COUNT_WANTED, where).scalar_one() if units else 0

    more = {"more": len(gained) - len(lost), "more_done": wanted(gained) - wanted(lost)}
    connection.execute(_ADVANCE, {"assignment": assignment_id, **more, **place})


def _event(
    assignment_id: int, scheme: str, unit: int, change: Change, at: datetime
) -> dict[str, Any]:
    evidence = stored_evidence(change.evidence)
    where = {"assignment_id": assignment_id, "scheme": scheme, "unit_id": unit}
    return vars(change) | where | {"evidence": evidence, "at": at}


def version_of(session: Session, assignment_id: int, unit_id: int) -> int:
    """0 for a unit that has never had a label."""
    where = {"assignment": assignment_id, "unit": unit_id}
    current = session.connection().execute(_READ_LABEL, where).first()
    return current.version if current else 0


def evidence_from(stored: Mapping[str, Any] | None) -> Evidence | None:
    if not stored:
        return None
    return Evidence(**{**stored, "more": tuple(Evidence(**x) for x in stored.get("more", ()))})


def stored_evidence(evidence: Evidence | None) -> dict[str, Any] | None:
    if evidence is None:
        return None
    stored = asdict(evidence) | {"more": [stored_evidence(each) for each in evidence.more]}
    return {key: x for key, x in stored.items() if x or key not in ("label", "more")}


def recount(session: Session, paper_id: int) -> None:
    """Bring the progress of a paper's assignments up to date after its units changed."""
    own = update(Assignment).where(Assignment.paper_id == paper_id)
    session.execute(own.values(labelled=LABELLED, done=DONE))


def recount_done(session: Session, scheme: str, papers: Iterable[int]) -> None:
    """Likewise after these papers' wanted units changed."""
    own = update(Assignment).where(Assignment.scheme == scheme, among(Assignment.paper_id, papers))
    session.execute(own.values(done=DONE))
