"""Labels as their annotators gave them, before the lead merged any in the scheme.

Merging raises agreement by itself, so a release reports the figure from before.
"""

from dataclasses import replace
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.domain.label import Label
from annotator.domain.scheme import SEPARATOR, Scheme
from annotator.domain.snapshot import LabelledPaper
from annotator.services.schemes.past_merges import Merge
from annotator.storage.tables.labels import Assignment, Event
from annotator.storage.tables.papers import PaperRow, UnitRow
from annotator.storage.tables.people import User


def unmerged_scheme(scheme: Scheme, merges: list[Merge]) -> Scheme:
    """With the merged labels back, each in the groups of the label that it went into."""
    back = {x.label.name: x for x in merges if x.into and x.label.id not in scheme.by_id}
    groupings = {
        name: {
            group: (*members, *(old for old, merge in back.items() if merge.into in members))
            for group, members in groups.items()
        }
        for name, groups in scheme.groupings.items()
    }
    labels = (*scheme.labels, *(merge.label for merge in back.values()))
    fields: dict[str, Any] = {name: getattr(scheme, name) for name in Scheme.model_fields}
    fields.update(labels=labels, groupings=groupings)
    return Scheme.model_construct(**fields)  # unchecked, since an heir takes over keys and aliases


def as_given(
    session: Session, scheme: Scheme, merges: list[Merge], labelled: LabelledPaper
) -> LabelledPaper:
    """The paper with its labels as they were before these merges.

    A merge copies an event and keeps its time, so the first with that time is the original.
    """
    if not merges:
        return labelled
    gone = [merge.label.id for merge in merges]
    had_one = Event.label.in_(gone) | Event.shown.in_(gone)
    if scheme.multiple:
        had_one |= Event.label.contains(SEPARATOR) | Event.shown.contains(SEPARATOR)
    events = (
        select(UnitRow.key, User.name, Assignment.round, Event.at, Event.label, Event.shown)
        .join_from(PaperRow, Assignment)
        .join(Event, Event.assignment_id == Assignment.id)
        .join(UnitRow, UnitRow.id == Event.unit_id)
        .join(User, User.id == Assignment.user_id)
        .where(PaperRow.key == labelled.paper.id, Assignment.scheme == scheme.name)
        .where(had_one)
        .order_by(Event.id.desc())
    )
    first = {tuple(row[:-2]): (row.label, row.shown) for row in session.execute(events)}
    unmerged = unmerged_scheme(scheme, merges)

    def before(stored: str | None, now: str) -> str:
        """The name of what was stored, if the merges made `now` of that."""
        ids = (stored or "").split(SEPARATOR) if scheme.multiple else [stored or ""]
        kept = [(x, _heir(scheme, merges, x, now)) for x in ids if x in unmerged.by_id]
        kept = [(each, heir) for each, heir in kept if heir]
        if {heir for _, heir in kept} != set(scheme.split(now)):
            return now
        return unmerged.together(unmerged.by_id[each] for each, _ in kept).name

    def original(label: Label) -> Label:
        was, shown = first.get((label.unit, label.annotator, label.round, label.at), ("", ""))
        name = before(was, label.label)
        own = scheme.split(name)
        return replace(
            label,
            label=name,
            shown=label.shown and before(shown, label.shown),
            evidence=label.evidence
            and label.evidence.relabelled(lambda x: x if x in own else None),
        )

    return replace(
        labelled,
        labels=tuple(map(original, labelled.labels)),
        superseded=tuple(map(original, labelled.superseded)),
    )


def _heir(scheme: Scheme, merges: list[Merge], stored: str, now: str) -> str | None:
    """Which of the labels in `now` a stored label has become."""
    heirs = [merge.into for merge in merges if merge.label.id == stored]
    heirs += [label.name for label in scheme.labels if label.id == stored]
    return next((each for each in heirs if each in scheme.split(now)), None)
