"""Storing the labels that come in a file, where they are new."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.domain.document import Document, ImportedLabel
from annotator.domain.evidence import locate
from annotator.domain.paper import Paper
from annotator.domain.scheme import Scheme
from annotator.services.assignments import create_assignment, find_assignment
from annotator.services.label_mapping import ImportOptions
from annotator.services.people import create_user, find_user
from annotator.storage.history import Change, append
from annotator.storage.papers import unit_ids
from annotator.storage.tables.labels import CurrentLabel, Decision
from annotator.storage.tables.papers import PaperRow


def with_evidence_located(document: Document) -> Document:
    """For a new paper, so that the slow part is over before other writers have to wait."""

    def located(label: ImportedLabel) -> ImportedLabel:
        if label.evidence is None or label.evidence_elsewhere:
            return label
        evidence = locate(document.paper, label.unit, label.evidence)
        return replace(label, evidence=evidence, evidence_elsewhere=evidence.sentence is None)

    return replace(document, labels=tuple(map(located, document.labels)))


def store_labels(
    session: Session,
    row: PaperRow,
    paper: Paper,
    labels: Sequence[ImportedLabel],
    scheme: Scheme,
    options: ImportOptions,
) -> Counter[str]:
    """Add what is new, and never overwrite. Counts `gold`, `labels`, `same`, `differing`."""
    by_owner: dict[tuple[str | None, int], list[ImportedLabel]] = defaultdict(list)
    for label in labels:
        by_owner[label.annotator, label.round if options.person(label) else 1].append(label)
    ids, counts = unit_ids(session, row.id), Counter[str]()
    for (_, round), owned in by_owner.items():
        owner = options.person(owned[0])
        changes = {ids[label.unit]: _change(paper, label, scheme, options) for label in owned}
        if owner is None:
            counts += _store_gold(session, row, scheme, changes)
        else:
            counts += _store_owned(session, row, scheme, changes, owner, round)
    return counts


def _change(paper: Paper, label: ImportedLabel, scheme: Scheme, options: ImportOptions) -> Change:
    category = options.category(scheme, label.label)
    assert category, "choose_schemes has checked every label"
    evidence = label.evidence
    if evidence and not label.evidence_elsewhere:
        evidence = locate(paper, label.unit, evidence)
    blind = options.blind if label.blind is None else label.blind
    return Change(category.id, blind, evidence, label.note, label.unsure, label.how)


def _new_ones(
    changes: dict[int, Change], stored: Mapping[int, str | None]
) -> tuple[dict[int, Change], Counter[str]]:
    counts = Counter(
        "same" if stored[unit] == change.label else "differing"
        for unit, change in changes.items()
        if unit in stored
    )
    return {unit: change for unit, change in changes.items() if unit not in stored}, counts


def _store_gold(
    session: Session, row: PaperRow, scheme: Scheme, changes: dict[int, Change]
) -> Counter[str]:
    where = {"paper_id": row.id, "scheme": scheme.name, "basis": "imported", "current": True}
    stored = session.execute(select(Decision.unit_id, Decision.label).filter_by(**where))
    new, counts = _new_ones(changes, dict(stored.all()))
    session.add_all(
        Decision(
            unit_id=unit,
            label=each.label,
            evidence=each.evidence and asdict(each.evidence),
            **where,
        )
        for unit, each in new.items()
    )
    return counts + Counter(gold=len(new))


def _store_owned(
    session: Session,
    row: PaperRow,
    scheme: Scheme,
    changes: dict[int, Change],
    owner: str,
    round: int,
) -> Counter[str]:
    user = find_user(session, owner) or create_user(session, owner)
    assignment = find_assignment(session, user.id, row.id, scheme.name, round)
    if assignment is None:
        blind = all(change.blind for change in changes.values())
        assignment = create_assignment(
            session, user.id, row.id, scheme.name, blind=blind, kind="imported", round=round
        )
        assignment.state = "handed_in"
        session.flush()
    stored = session.execute(
        select(CurrentLabel.unit_id, CurrentLabel.label).filter_by(assignment_id=assignment.id)
    )
    new, counts = _new_ones(changes, dict(stored.all()))
    append(session, assignment.id, scheme.name, new)
    return counts + Counter(labels=len(new))
