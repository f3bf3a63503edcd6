"""Telling, before an export's header is written, whether any evidence has several passages."""

from collections.abc import Collection
from typing import Any

from sqlalchemy import ColumnElement, String, cast, select
from sqlalchemy.orm import Session

from annotator.storage.tables.labels import Assignment, CurrentLabel, Decision, Event


def has_several_passages(session: Session, scheme: str, papers: Collection[int]) -> bool:
    """Among the labels and decisions that stand now on these papers."""
    labels = (
        select(Assignment.paper_id)
        .join_from(Assignment, CurrentLabel)
        .join(Event, Event.id == CurrentLabel.event_id)
        .where(Assignment.scheme == scheme, _has_more(Event.evidence))
    )
    decisions = select(Decision.paper_id).filter_by(scheme=scheme, current=True)
    found = session.scalars(labels.union(decisions.where(_has_more(Decision.evidence))))
    return not set(found).isdisjoint(papers)


def _has_more(evidence: Any) -> ColumnElement[bool]:
    """In JSON, only a key can look like this, and it is stored only with further passages."""
    return cast(evidence, String).contains('"more":')
