"""Keeping named models' predictions in step with schemes and papers that change."""

from collections.abc import Mapping, Sequence
from typing import Any

from sqlalchemy import ColumnElement, bindparam, case, delete, insert, select, update
from sqlalchemy.orm import Session

from annotator.domain.relabelling import Moves
from annotator.domain.scheme import Scheme
from annotator.storage.history import evidence_from, stored_evidence
from annotator.storage.tables.base import now
from annotator.storage.tables.named_models import NamedModel, PredictionRow
from annotator.storage.tables.schemes import SchemeRow


def mark_predicted(session: Session, which: ColumnElement[bool]) -> bool:
    """Say that these models' predictions changed, and give whether there is any such model.

    The time makes the learner wait for a pause in them, as it does for labels.
    """
    schemes = SchemeRow.name.in_(select(NamedModel.scheme).where(which))
    session.connection().execute(update(SchemeRow).where(schemes).values(revised_at=now()))
    changed = update(NamedModel).where(which).values(changes=NamedModel.changes + 1)
    return bool(session.connection().execute(changed).rowcount)


def follow_scheme(
    session: Session, old: Scheme, new: Scheme, replacements: Mapping[str, str | None]
) -> None:
    """Predictions go where people's labels go. Those that would need choosing again are deleted.

    A label that left the scheme with no word in `replacements` goes to whichever has its name.
    """
    own = PredictionRow.model_id.in_(select(NamedModel.id).filter_by(scheme=old.name))
    heirs = {x.id: new.find(x.name) for x in old.labels if x.id not in new.by_id}
    moves = Moves(old, new, {**{x: y.id if y else None for x, y in heirs.items()}, **replacements})
    stored = session.scalars(select(PredictionRow.label).where(own).distinct()).all()
    changed = {x: value for x in filter(None, stored) if (value := _value(moves, x)) != x}
    if old.unit != new.unit:
        session.execute(delete(PredictionRow).where(own))
    elif changed:
        moved = {before: after for before, after in changed.items() if after}
        lost = PredictionRow.label.in_(changed.keys() - moved.keys())
        session.execute(delete(PredictionRow).where(own, lost))
        if moved:
            _move(session, moves, own & PredictionRow.label.in_(moved), moved)
    else:
        return
    mark_predicted(session, NamedModel.scheme == old.name)


def _value(moves: Moves, stored: str) -> str | None:
    value = None if moves.to_choose_again(stored) else moves.value(stored)
    return value if value in moves.new.by_id else None


def _move(
    session: Session, moves: Moves, which: ColumnElement[bool], values: Mapping[str, str]
) -> None:
    row, connection = PredictionRow, session.connection()
    if moves.old.multiple:  # passages name their labels
        query = select(row.model_id, row.unit_id, row.label, row.evidence).where(which)
        changed = [
            {"model": model, "unit": unit, "evidence": stored_evidence(after)}
            for model, unit, label, stored in connection.execute(query).all()
            if label and (before := evidence_from(stored))
            if (after := moves.evidence(before, values[label])) != before
        ]
        if changed:
            one = update(row).filter_by(model_id=bindparam("model"), unit_id=bindparam("unit"))
            connection.execute(one, changed)
    connection.execute(update(row).where(which).values(label=case(values, value=row.label)))


def copy_predictions(session: Session, paper_id: int, targets: Mapping[int, Sequence[int]]) -> None:
    """To the units that stand for these in another version of the paper, all by row id."""
    rows = session.execute(select(PredictionRow.__table__).filter_by(paper_id=paper_id)).all()
    taken = {(row.model_id, row.unit_id) for row in rows}
    copies: dict[tuple[int, int], dict[str, Any]] = {
        (row.model_id, unit): row._asdict() | {"unit_id": unit}
        for row in rows
        for unit in targets.get(row.unit_id, ())
        if (row.model_id, unit) not in taken
    }
    if copies:
        session.connection().execute(insert(PredictionRow), list(copies.values()))
        mark_predicted(session, NamedModel.id.in_({model for model, _ in copies}))
