"""Moving every use of some labels to others, by new events and decisions. The old rows stay."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import ColumnElement, case, func, insert, literal, null, select, tuple_, update
from sqlalchemy.orm import Session

from annotator.storage.tables.base import UtcTime, now
from annotator.storage.tables.labels import Assignment, CurrentLabel, Decision, Event

_OTHER = Event.__table__.alias()
_SAME_UNIT = (_OTHER.c.assignment_id == CurrentLabel.assignment_id) & (
    _OTHER.c.unit_id == CurrentLabel.unit_id
)


def relabel(
    session: Session, scheme: str, replacements: Mapping[str, str | None], names: Mapping[str, str]
) -> set[int]:
    """Replace label ids by others, or clear them with None. Gives the assignments that lost any.

    A moved label is the same judgement under another name, so it keeps its time and its blindness.
    A blind label that was revised later moves too, since agreement still reads it.
    """
    cleared = [old for old, new in replacements.items() if new is None]
    moved = {old: new for old, new in replacements.items() if new}
    values = {
        "label": _mapped(Event.label, replacements),
        "shown": _mapped(Event.shown, moved),
        "at": case((Event.label.in_(cleared), literal(now(), UtcTime)), else_=Event.at),
    }
    if cleared:  # so that its annotator can find it, and knows what to choose between
        was = {old: func.ltrim(Event.note + f" (Was {names[old]}.)") for old in cleared}
        values["note"] = case(was, value=Event.label, else_=Event.note)
    touched = (Event.scheme == scheme) & (Event.label.in_(replacements) | Event.shown.in_(moved))
    mark = session.scalar(select(func.max(Event.id))) or 0
    losers = select(Assignment.id).join(CurrentLabel).where(Assignment.scheme == scheme)
    lost = set(session.scalars(losers.where(CurrentLabel.label.in_(cleared)).distinct()))

    last_blind = select(func.max(_OTHER.c.id)).where(_SAME_UNIT, _OTHER.c.blind).scalar_subquery()
    revised = select(last_blind).where(
        CurrentLabel.version > 1, last_blind != CurrentLabel.event_id
    )
    _copy(session, Event, values, touched & Event.id.in_(revised))
    fresh = select(_OTHER.c.assignment_id, _OTHER.c.unit_id).where(_OTHER.c.id > mark)
    is_fresh = tuple_(CurrentLabel.assignment_id, CurrentLabel.unit_id).in_(fresh)
    behind = Event.id.in_(select(CurrentLabel.event_id).where(is_fresh))
    _copy(session, Event, values, Event.id.in_(select(CurrentLabel.event_id)) & (touched | behind))

    latest = select(_OTHER.c.id).where(_SAME_UNIT).order_by(_OTHER.c.id.desc()).limit(1)
    added = select(func.count()).where(_SAME_UNIT, _OTHER.c.id > mark)
    session.connection().execute(
        update(CurrentLabel)
        .where(is_fresh)
        .values(
            event_id=latest.scalar_subquery(),
            label=latest.with_only_columns(_OTHER.c.label).scalar_subquery(),
            version=CurrentLabel.version + added.scalar_subquery(),
        )
    )
    _redecide(session, scheme, replacements, moved)
    return lost


def _redecide(
    session: Session, scheme: str, replacements: Mapping[str, str | None], moved: Mapping[str, str]
) -> None:
    mark = session.scalar(select(func.max(Decision.id))) or 0
    current = (Decision.scheme == scheme) & Decision.current & (Decision.id <= mark)
    values = {"label": _mapped(Decision.label, moved)}
    _copy(session, Decision, values, current & Decision.label.in_(moved))
    session.execute(
        update(Decision).where(current, Decision.label.in_(replacements)).values(current=False)
    )


def _mapped(column: Any, replacements: Mapping[str, str | None]) -> Any:
    whens = [(column == old, new or null()) for old, new in replacements.items()]
    return case(*whens, else_=column) if whens else column


def _copy(
    session: Session,
    table: type[Event | Decision],
    values: Mapping[str, Any],
    which: ColumnElement[bool],
) -> None:
    columns = [column for column in table.__table__.columns if column.name != "id"]
    copies = select(*(values.get(column.name, column) for column in columns)).where(which)
    names = [column.name for column in columns]
    session.connection().execute(insert(table).from_select(names, copies.order_by(table.id)))
