"""Moving every use of some labels to others, by new events and decisions. The old rows stay."""

from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import ColumnElement, case, func, insert, literal, null, select, true, update
from sqlalchemy.orm import Session

from annotator.domain.scheme import Scheme
from annotator.storage.id_lists import among
from annotator.storage.tables.base import UtcTime, now
from annotator.storage.tables.labels import Assignment, CurrentLabel, Decision, Event

_OTHER = Event.__table__.alias()
_SAME_UNIT = (_OTHER.c.assignment_id == CurrentLabel.assignment_id) & (
    _OTHER.c.unit_id == CurrentLabel.unit_id
)


def relabel(
    session: Session,
    scheme: Scheme,
    replacements: Mapping[str, str | None],
    papers: Collection[int] | None,
) -> tuple[dict[str, int], set[int]]:
    """Replace label ids by others, or clear them with None, in these papers or in all.

    Gives how many current labels each id had, and the assignments in which some were cleared.
    A moved label is the same judgement under another name, so it keeps its time and its blindness.
    A blind label that was revised later moves too, since agreement still reads it.
    """
    cleared = [old for old, new in replacements.items() if new is None]
    moved = _moved(replacements)
    values = {
        "label": _mapped(Event.label, replacements),
        "shown": _mapped(Event.shown, moved),
        "at": case((Event.label.in_(cleared), literal(now(), UtcTime)), else_=Event.at),
    }
    if cleared:  # so that its annotator can find it, and knows what to choose between
        was = {old: func.ltrim(Event.note + f" (Was {scheme.by_id[old].name}.)") for old in cleared}
        values["note"] = case(was, value=Event.label, else_=Event.note)
    chosen = select(Assignment.id).filter_by(scheme=scheme.name)
    if papers is not None:
        chosen = chosen.where(among(Assignment.paper_id, papers))
    touched = Event.assignment_id.in_(chosen) & _names_any(replacements)
    used = CurrentLabel.assignment_id.in_(chosen) & CurrentLabel.label.in_(replacements)
    uses = select(CurrentLabel.label, func.count()).where(used).group_by(CurrentLabel.label)
    counts = {label: count for label, count in session.execute(uses) if label}
    losers = select(CurrentLabel.assignment_id).where(used, CurrentLabel.label.in_(cleared))
    lost = set(session.scalars(losers.distinct())) if cleared else set()

    last_blind = select(func.max(_OTHER.c.id)).where(_SAME_UNIT, _OTHER.c.blind).scalar_subquery()
    revised = select(last_blind).where(
        CurrentLabel.assignment_id.in_(chosen),
        CurrentLabel.version > 1,
        last_blind != CurrentLabel.event_id,
    )
    mark = last_event(session)
    _copy(session, Event, values, touched & Event.id.in_(revised))
    # Each of those needs its unit's current label after it again.
    behind = select(CurrentLabel.event_id).where(_SAME_UNIT, _OTHER.c.id > mark)
    _repeat(session, values, Event.id.in_(behind), added=2)
    later = select(_OTHER.c.id).where(_OTHER.c.id > Event.id, _OTHER.c.unit_id == Event.unit_id)
    later = later.where(_OTHER.c.assignment_id == Event.assignment_id)
    _repeat(session, values, touched & (Event.id <= mark) & ~later.exists(), added=1)
    return counts, lost


def papers_using(
    session: Session, scheme: Scheme, replacements: Mapping[str, str | None], after: int
) -> set[int]:
    """The papers with an event later than `after` that names one of the replaced labels."""
    query = select(Assignment.paper_id).join_from(Event, Assignment)
    query = query.where(Event.scheme == scheme.name, Event.id > after, _names_any(replacements))
    return set(session.scalars(query))


def _moved(replacements: Mapping[str, str | None]) -> dict[str, str]:
    return {old: new for old, new in replacements.items() if new}


def _names_any(replacements: Mapping[str, str | None]) -> ColumnElement[bool]:
    return Event.label.in_(replacements) | Event.shown.in_(_moved(replacements))


def last_event(session: Session) -> int:
    return session.scalar(select(func.max(Event.id))) or 0


def _repeat(
    session: Session, values: Mapping[str, Any], which: ColumnElement[bool], added: int
) -> None:
    """Copy these current events, and make the copies current. Each unit gained `added` events."""
    mark = last_event(session)
    _copy(session, Event, values, which)
    session.connection().execute(
        update(CurrentLabel)
        .where(_SAME_UNIT, _OTHER.c.id > mark)
        .values(event_id=_OTHER.c.id, label=_OTHER.c.label, version=CurrentLabel.version + added)
    )


def redecide(
    session: Session,
    scheme: str,
    replacements: Mapping[str, str | None],
    papers: Collection[int] | None,
) -> dict[str, int]:
    """As `relabel`, for decisions. Gives how many each id had."""
    mark, moved = session.scalar(select(func.max(Decision.id))) or 0, _moved(replacements)
    current = (Decision.scheme == scheme) & Decision.current & (Decision.id <= mark)
    current &= true() if papers is None else among(Decision.paper_id, papers)
    uses = select(Decision.label, func.count()).where(current, Decision.label.in_(replacements))
    counts = dict(session.execute(uses.group_by(Decision.label)).all())
    if not counts:
        return {}
    values = {"label": _mapped(Decision.label, moved)}
    _copy(session, Decision, values, current & Decision.label.in_(moved))
    session.execute(
        update(Decision).where(current, Decision.label.in_(replacements)).values(current=False)
    )
    return counts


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
