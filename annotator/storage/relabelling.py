"""Moving every use of some labels to others, by new events and decisions. The old rows stay."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from typing import Any

from sqlalchemy import (
    ColumnElement,
    Select,
    bindparam,
    case,
    false,
    func,
    insert,
    literal,
    null,
    select,
    true,
    update,
)
from sqlalchemy.orm import Session

from annotator.domain.relabelling import Moves
from annotator.domain.scheme import SEPARATOR
from annotator.domain.wording import listed
from annotator.storage.history import evidence_from, stored_evidence
from annotator.storage.id_lists import among
from annotator.storage.tables.base import UtcTime, now
from annotator.storage.tables.labels import Assignment, CurrentLabel, Decision, Event

_OTHER = Event.__table__.alias()
_SAME_UNIT = (_OTHER.c.assignment_id == CurrentLabel.assignment_id) & (
    _OTHER.c.unit_id == CurrentLabel.unit_id
)
_LAST_BLIND = select(func.max(_OTHER.c.id)).where(_SAME_UNIT, _OTHER.c.blind).scalar_subquery()
# The ids of blind events that were revised later, which agreement still reads.
_REVISED = select(_LAST_BLIND).where(CurrentLabel.version > 1, CurrentLabel.event_id != _LAST_BLIND)


def relabel(
    session: Session, moves: Moves, papers: Collection[int] | None
) -> tuple[dict[str, int], set[int]]:
    """Replace label ids by others, or clear them, in these papers or in all.

    Gives how many current labels each id had, and the assignments in which somebody must choose
    again. A moved label is the same judgement under another name, so it keeps its time and its
    blindness. A blind label that was revised later moves too, since agreement still reads it.
    A set that loses a split label keeps its others, and is marked unsure so that it is found.
    """
    chosen = select(Assignment.id).filter_by(scheme=moves.old.name)
    if papers is not None:
        chosen = chosen.where(among(Assignment.paper_id, papers))
    replacements = _event_values(session, moves, Event.assignment_id.in_(chosen))
    cleared = [old for old, new in replacements.items() if new is None]
    remarks = _remarks(moves, replacements)
    values = {
        "label": _mapped(Event.label, replacements),
        "shown": _mapped(Event.shown, _moved(replacements)),
        "at": case((Event.label.in_(cleared), literal(now(), UtcTime)), else_=Event.at),
        "note": _remarked(Event.note, Event.label, remarks),
    }
    if lessened := [old for old in remarks if replacements[old]]:
        values["unsure"] = case((Event.label.in_(lessened), true()), else_=Event.unsure)
    touched = Event.assignment_id.in_(chosen) & _names_any(replacements)
    used = CurrentLabel.assignment_id.in_(chosen) & CurrentLabel.label.in_(replacements)
    uses = select(CurrentLabel.label, func.count()).where(used).group_by(CurrentLabel.label)
    counts = _by_label(moves, session.execute(uses))
    losers = select(CurrentLabel.assignment_id).where(used, CurrentLabel.label.in_(remarks))
    lost = set(session.scalars(losers.distinct())) if remarks else set()

    revised = _REVISED.where(CurrentLabel.assignment_id.in_(chosen))
    mark = last_event(session)
    _copy(session, Event, values, touched & Event.id.in_(revised))
    # Each of those needs its unit's current label after it again.
    behind = select(CurrentLabel.event_id).where(_SAME_UNIT, _OTHER.c.id > mark)
    _repeat(session, values, Event.id.in_(behind), added=2)
    later = select(_OTHER.c.id).where(_OTHER.c.id > Event.id, _OTHER.c.unit_id == Event.unit_id)
    later = later.where(_OTHER.c.assignment_id == Event.assignment_id)
    _repeat(session, values, touched & (Event.id <= mark) & ~later.exists(), added=1)
    _move_passages(session, moves, Event, mark)
    return counts, lost


def clear_labels(session: Session, assignments: Select[int]) -> None:
    """Take back all that these assignments say. The events are blind, so no blind label stands."""
    said: dict[str, Any] = dict.fromkeys(
        ("label", "evidence", "shown", "shown_by", "seconds"), null()
    )
    said |= {"note": literal(""), "unsure": false(), "blind": true(), "at": literal(now(), UtcTime)}
    current = select(CurrentLabel.event_id).where(CurrentLabel.assignment_id.in_(assignments))
    _repeat(session, said, Event.id.in_(current), added=1)
    emptied = update(Assignment).where(Assignment.id.in_(assignments.correlate(None)))
    session.execute(emptied.values(labelled=0, done=0, changes=Assignment.changes + 1))


def papers_using(session: Session, moves: Moves, after: int) -> set[int]:
    """The papers with an event later than `after` that names one of the replaced labels."""
    later = (Event.scheme == moves.old.name) & (Event.id > after)
    query = select(Assignment.paper_id).join_from(Event, Assignment)
    return set(
        session.scalars(query.where(later, _names_any(_event_values(session, moves, later))))
    )


def stored_sets(session: Session, scheme: str) -> Counter[str]:
    """How often each set stands in labels, in the blind labels behind them, and in decisions."""
    own = CurrentLabel.assignment_id.in_(select(Assignment.id).filter_by(scheme=scheme))
    found = Counter[str]()
    sources: list[tuple[Any, ColumnElement[bool]]] = [
        (CurrentLabel.label, own),
        (Event.label, Event.id.in_(_REVISED.where(own))),
        (Decision.label, (Decision.scheme == scheme) & Decision.current),
    ]
    for label, which in sources:
        query = select(label, func.count()).where(which, label.contains(SEPARATOR)).group_by(label)
        found.update(dict(session.execute(query).all()))
    return found


def _event_values(
    session: Session, moves: Moves, which: ColumnElement[bool]
) -> dict[str, str | None]:
    return _values(session, moves, *(select(x).where(which) for x in (Event.label, Event.shown)))


def _values(session: Session, moves: Moves, *queries: Select[Any]) -> dict[str, str | None]:
    """What each stored value becomes: the replaced labels, and the sets that the queries find."""
    found = dict(moves.replacements)
    for query in queries if moves.old.multiple else ():
        sets = session.scalars(
            query.where(query.selected_columns[0].contains(SEPARATOR)).distinct()
        )
        found |= {each: moves.value(each) for each in sets if moves.among(each)}
    return found


def _by_label(moves: Moves, uses: Iterable[Any]) -> dict[str, int]:
    counts = Counter[str]()
    for value, count in uses:
        counts.update(dict.fromkeys(moves.among(value), count))
    return counts


def _remarks(moves: Moves, replacements: Mapping[str, str | None]) -> dict[str, str]:
    """By stored value: what tells its annotator where to choose again, and between what."""
    return {
        old: f" (Was {'also ' if new else ''}{listed(names)}.)"
        for old, new in replacements.items()
        if (names := moves.to_choose_again(old))
    }


def _remarked(text: Any, label: Any, remarks: Mapping[str, str]) -> Any:
    whens = {old: func.ltrim(text + remark) for old, remark in remarks.items()}
    return case(whens, value=label, else_=text) if whens else text


def _move_passages(
    session: Session, moves: Moves, table: type[Event | Decision], mark: int
) -> None:
    """In the copies just made, which are the rows after `mark`, passages follow their labels."""
    if not moves.old.multiple:
        return
    copies = select(table.id, table.label, table.evidence).where(table.id > mark)
    changed = []
    for row, label, stored in session.execute(copies.where(table.evidence.is_not(None))).all():
        before = evidence_from(stored)
        if before and (after := moves.evidence(before, label)) != before:
            changed.append({"row": row, "evidence": stored_evidence(after)})
    if changed:
        session.connection().execute(update(table).where(table.id == bindparam("row")), changed)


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


def redecide(session: Session, moves: Moves, papers: Collection[int] | None) -> dict[str, int]:
    """As `relabel`, for decisions. Gives how many each id had."""
    mark = session.scalar(select(func.max(Decision.id))) or 0
    current = (Decision.scheme == moves.old.name) & Decision.current & (Decision.id <= mark)
    current &= true() if papers is None else among(Decision.paper_id, papers)
    replacements = _values(session, moves, select(Decision.label).where(current))
    uses = select(Decision.label, func.count()).where(current, Decision.label.in_(replacements))
    counts = _by_label(moves, session.execute(uses.group_by(Decision.label)))
    if not counts:
        return {}
    moved = _moved(replacements)
    values = {
        "label": _mapped(Decision.label, moved),
        "reason": _remarked(Decision.reason, Decision.label, _remarks(moves, moved)),
    }
    _copy(session, Decision, values, current & Decision.label.in_(moved))
    _move_passages(session, moves, Decision, mark)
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
