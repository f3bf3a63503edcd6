"""Storing the labels that come in a file, where they are new."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace

from sqlalchemy import insert, select
from sqlalchemy.orm import Session

from annotator.domain.document import ImportedLabel
from annotator.domain.errors import UserError
from annotator.domain.evidence import Evidence, locate, placed
from annotator.domain.paper import Paper, UnitKind, unit_kind
from annotator.domain.scheme import Category, Scheme
from annotator.services.core.batched_writes import LongWrite
from annotator.services.core.people import create_user, find_user
from annotator.services.core.schemes import load_scheme, mark_changed
from annotator.services.importing.label_mapping import ImportOptions
from annotator.services.study.assignments import create_assignment, find_assignment
from annotator.storage.history import Change, append_first, stored_evidence
from annotator.storage.tables.base import now
from annotator.storage.tables.labels import CurrentLabel, Decision
from annotator.storage.tables.papers import UnitRow


@dataclass(frozen=True)
class ImportedLabels:
    """One person's labels on a paper, by unit id, ready to be stored. With no owner, it is gold."""

    scheme: str
    owner: str | None
    round: int
    blind: bool
    changes: dict[str, Change]


def labellings(
    paper: Paper,
    labels: Iterable[ImportedLabel],
    schemes: Mapping[UnitKind, Scheme],
    options: ImportOptions,
) -> Iterator[ImportedLabels]:
    """Group a file's labels by owner and round, and locate their evidence.

    That is slow, so call it before taking the write lock.
    """
    groups: dict[tuple[UnitKind, str | None, int], list[ImportedLabel]] = defaultdict(list)
    for label in labels:
        round = label.round if options.person(label) else 1
        groups[unit_kind(label.unit), label.annotator, round].append(label)
    for (kind, _, round), owned in groups.items():
        changes = {label.unit: _change(paper, label, schemes[kind], options) for label in owned}
        blind = all(change.blind for change in changes.values())
        yield ImportedLabels(schemes[kind].name, options.person(owned[0]), round, blind, changes)


def _change(paper: Paper, label: ImportedLabel, scheme: Scheme, options: ImportOptions) -> Change:
    category = options.category(scheme, label.label)
    assert category, "choose_schemes has checked every label"
    evidence = Evidence.of(
        replace(passage, label=own)
        for passage in (label.evidence.passages if label.evidence else ())
        for own in _stands_for(passage, category, scheme, options)
    )
    if evidence and label.evidence_elsewhere:
        evidence = evidence.moved(lambda each: placed(each, paper, each.sentence))
    elif evidence:
        evidence = locate(paper, label.unit, evidence)
    blind = options.blind if label.blind is None else label.blind
    return Change(category.id, blind, evidence, label.note, label.unsure, label.how)


def _stands_for(
    passage: Evidence, value: Category, scheme: Scheme, options: ImportOptions
) -> list[str | None]:
    """The ids of the labels that a passage is for: none if its label was left out."""
    if passage.label is None:
        return [None]
    own = options.category(scheme, passage.label)
    parts = [each for each in (own.parts if own else ()) if each in value.parts]
    return [each.id if scheme.multiple else None for each in parts]


def store_labels(write: LongWrite, paper_id: int, given: Iterable[ImportedLabels]) -> Counter[str]:
    """Add what is new, and never overwrite. Counts what became of the labels."""
    counts = Counter[str]()
    live = select(UnitRow.key, UnitRow.id).filter_by(paper_id=paper_id, retired=False)
    for labelling in given:
        store = _store_gold if labelling.owner is None else _store_owned
        for keys in write.batches(list(labelling.changes)):
            ids = dict(write.session.execute(live.where(UnitRow.key.in_(keys))).all())
            changes = {ids[key]: labelling.changes[key] for key in keys if key in ids}
            known = load_scheme(write.session, labelling.scheme).by_id
            if any(change.label not in known for change in changes.values()):
                raise UserError("The scheme was changed meanwhile. Import the file again.")
            counts["unmatched"] += len(keys) - len(ids)
            counts += store(write.session, paper_id, labelling, changes)
    return counts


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
    session: Session, paper_id: int, labelling: ImportedLabels, changes: dict[int, Change]
) -> Counter[str]:
    where = {"scheme": labelling.scheme, "basis": "imported", "current": True}
    stored = select(Decision.unit_id, Decision.label).filter_by(**where)
    new, counts = _new_ones(
        changes, dict(session.execute(stored.where(Decision.unit_id.in_(changes))).all())
    )
    if new:
        session.connection().execute(
            insert(Decision).values(paper_id=paper_id, at=now(), **where),
            [
                {"unit_id": unit, "label": x.label, "evidence": stored_evidence(x.evidence)}
                for unit, x in new.items()
            ],
        )
        mark_changed(session)
    return counts + Counter(gold=len(new))


def _store_owned(
    session: Session, paper_id: int, labelling: ImportedLabels, changes: dict[int, Change]
) -> Counter[str]:
    owner, scheme, round = labelling.owner, labelling.scheme, labelling.round
    assert owner
    user = find_user(session, owner) or create_user(session, owner)
    assignment = find_assignment(session, user.id, paper_id, scheme, round)
    if assignment is None:
        assignment = create_assignment(
            session, user.id, paper_id, scheme, blind=labelling.blind, kind="imported", round=round
        )
        assignment.state = "handed_in"
        session.flush()
    stored = select(CurrentLabel.unit_id, CurrentLabel.label).where(
        CurrentLabel.assignment_id == assignment.id, CurrentLabel.unit_id.in_(changes)
    )
    new, counts = _new_ones(changes, dict(session.execute(stored).all()))
    append_first(session, assignment.id, scheme, new)
    return counts + Counter(labels=len(new))
