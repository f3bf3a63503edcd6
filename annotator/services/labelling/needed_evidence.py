"""Finding the stored labels that lack evidence which their scheme requires."""

from sqlalchemy import Select, false
from sqlalchemy.orm import Session

from annotator.domain.scheme import SEPARATOR, Scheme
from annotator.storage.history import evidence_from
from annotator.storage.tables.labels import CurrentLabel, Event


def units_lacking_evidence(session: Session, scheme: Scheme, labels: Select[int]) -> list[int]:
    """`labels` is a query that joins `CurrentLabel` and `Event`. Gives units' row ids."""
    needy = [label.id for label in scheme.labels if label.evidence == "required"]
    if not needy:
        return []
    rows = labels.with_only_columns(CurrentLabel.unit_id, Event.label, Event.evidence).where(
        Event.label.in_(needy) & Event.evidence.is_(None)
        | (Event.label.contains(SEPARATOR) if scheme.multiple else false())
    )
    return [
        unit
        for unit, label, stored in session.execute(rows)
        if label and scheme.by_id[label].lacking_evidence(scheme.named(evidence_from(stored)))
    ]
