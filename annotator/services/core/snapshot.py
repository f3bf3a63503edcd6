"""Reading a scheme's labels and decisions as a snapshot, a paper at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from sqlalchemy import Row, Select, bindparam, exists, func, select, union
from sqlalchemy.orm import Session

from annotator.domain.evidence import Evidence
from annotator.domain.label import Gold, Label
from annotator.domain.scheme import Scheme
from annotator.domain.snapshot import LabelledPaper, Snapshot
from annotator.services.core.named_models import predicted_papers, read_predictions
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_scheme, refuse_while_merging, scheme_row
from annotator.services.core.scope import portion_digests, portion_keys
from annotator.storage.history import evidence_from
from annotator.storage.papers import load_paper
from annotator.storage.tables.labels import Assignment, CurrentLabel, Decision, Event
from annotator.storage.tables.papers import PaperRow, UnitRow
from annotator.storage.tables.people import User

# Each `scheme` and `paper_id` in which a label or a decision stands.
WITH_LABELS = union(
    select(Assignment.scheme, Assignment.paper_id).where(Assignment.labelled > 0),
    select(Decision.scheme, Decision.paper_id).where(Decision.current),
).subquery()

_OF_PAPER = (Assignment.paper_id == bindparam("paper")) & (Assignment.scheme == bindparam("scheme"))


def _labels(*conditions: Any) -> Select[*tuple[Any, ...]]:
    return (
        select(
            UnitRow.key,
            User.name,
            Event.label,
            Assignment.round,
            Event.blind,
            Event.how,
            Event.evidence,
            Event.note,
            Event.unsure,
            Event.seconds,
            Event.shown,
            Event.guideline,
            Event.at,
            Assignment.state != "open",
            Assignment.kind,
            Event.shown_by,
        )
        .join_from(Assignment, CurrentLabel)
        .join(Event, *conditions)
        .join(UnitRow, UnitRow.id == CurrentLabel.unit_id)
        .join(User, User.id == Assignment.user_id)
        .where(_OF_PAPER, ~UnitRow.retired, Event.label.is_not(None))
        .order_by(UnitRow.position, User.folded_name, Assignment.round)
    )


_EARLIER = Event.__table__.alias()
_LAST_BLIND = (
    select(func.max(_EARLIER.c.id))
    .where(_EARLIER.c.assignment_id == CurrentLabel.assignment_id)
    .where(_EARLIER.c.unit_id == CurrentLabel.unit_id, _EARLIER.c.blind)
    .correlate(CurrentLabel)
    .scalar_subquery()
)
_CURRENT = _labels(Event.id == CurrentLabel.event_id)
_SUPERSEDED = _labels(Event.id == _LAST_BLIND).where(
    CurrentLabel.version > 1, Event.id != CurrentLabel.event_id
)
_DECISIONS = (
    select(UnitRow.key, Decision.label, Decision.basis, Decision.evidence, Decision.reason)
    .join_from(Decision, UnitRow)
    .where(Decision.paper_id == bindparam("paper"), Decision.scheme == bindparam("scheme"))
    .where(Decision.current, ~UnitRow.retired)
    .order_by(UnitRow.position, Decision.id)
)


@contextmanager
def open_snapshot(project: Project, scheme: str) -> Iterator[Snapshot]:
    """All papers that are not excluded, as of one moment. Read them inside."""
    with project.database.read() as session:
        yield read_snapshot(session, scheme)


def read_snapshot(
    session: Session, name: str, *, with_hidden: bool = False, with_predictions: bool = False
) -> Snapshot:
    """`with_hidden` keeps the labels outside the scheme's scope."""
    refuse_while_merging(session, name)
    scheme = load_scheme(session, name)
    rows = session.scalars(select(PaperRow).filter_by(excluded=None).order_by(PaperRow.id)).all()
    worked_on = select(Assignment.paper_id).where(
        Assignment.scheme == name, exists().where(CurrentLabel.assignment_id == Assignment.id)
    )
    decided = select(Decision.paper_id).filter_by(scheme=name)
    touched = set(session.scalars(worked_on.union(decided)))  # the others need no queries of labels
    parts = portion_digests(session, name)
    predicted = predicted_papers(session, name) if with_predictions else set()

    def read(row: PaperRow) -> LabelledPaper:
        if row.id in predicted:
            return replace(labels_of(row), predictions=read_predictions(session, scheme, row.id))
        return labels_of(row)

    def labels_of(row: PaperRow) -> LabelledPaper:
        if row.id not in touched and row.id not in parts:
            return LabelledPaper(
                load_paper(session, row.id), purpose=row.purpose, family=row.family
            )
        labelled = _with_hidden(session, scheme, row)
        return labelled if with_hidden else labelled.within_scope()

    return Snapshot(scheme, map(read, rows))


def labelled_paper(session: Session, scheme: Scheme, row: PaperRow) -> LabelledPaper:
    """With the labels in the scheme's scope."""
    return _with_hidden(session, scheme, row).within_scope()


def _with_hidden(session: Session, scheme: Scheme, row: PaperRow) -> LabelledPaper:
    portion = portion_keys(session, scheme.name, row.id)
    connection, where = session.connection(), {"paper": row.id, "scheme": scheme.name}
    return LabelledPaper(
        load_paper(session, row.id),
        labels=tuple(_label(each, scheme) for each in connection.execute(_CURRENT, where).all()),
        superseded=tuple(_label(each, scheme) for each in connection.execute(_SUPERSEDED, where)),
        decisions=tuple(
            Gold(unit, scheme.by_id[label].name, basis, _evidence(evidence, scheme), reason)
            for unit, label, basis, evidence, reason in connection.execute(_DECISIONS, where)
        ),
        purpose=row.purpose,
        family=row.family,
        scope=portion.scope,
        drawn=portion.drawn,
    )


def _label(row: Row[*tuple[Any, ...]], scheme: Scheme) -> Label:
    unit, who, label, round, blind, how, evidence, note, unsure, seconds, shown, *rest = row
    guideline, at, closed, kind, shown_by = rest
    return Label(
        unit,
        who,
        _name(label, scheme) or label,  # a superseded label may have left the scheme since
        round,
        blind,
        how,
        _evidence(evidence, scheme),
        note,
        unsure,
        seconds,
        _name(shown, scheme),
        guideline,
        at,
        handed_in=closed or kind == "queue",  # units from the queue are never handed in
        shown_by=shown_by,
    )


def _name(stored: str | None, scheme: Scheme) -> str | None:
    label = scheme.by_id.get(stored) if stored else None
    return label.name if label else None


def _evidence(stored: dict[str, Any] | None, scheme: Scheme) -> Evidence | None:
    return scheme.named(evidence_from(stored)) if stored else None


def stamp(session: Session, name: str) -> str:
    """Changes whenever the scheme's snapshot does, so stored results can tell that they are old."""
    # The newest event would not do: on PostgreSQL an older one can be committed after it.
    changes = session.scalar(select(func.sum(Assignment.changes)).filter_by(scheme=name))
    return f"{scheme_row(session, name).revision}.{changes or 0}"
