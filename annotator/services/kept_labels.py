"""Labels on units that were changed: kept until the lead moves them or sets them aside."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.domain.errors import UserError
from annotator.domain.evidence import Evidence, locate
from annotator.domain.paper import Unit
from annotator.domain.scheme import Scheme
from annotator.domain.wording import listed
from annotator.services.blindness import look
from annotator.services.papers import reachable_paper
from annotator.services.project import Project
from annotator.services.revisions import copy_labels
from annotator.services.schemes import load_schemes, mark_changed
from annotator.storage.history import evidence_from
from annotator.storage.papers import load_paper, unit_ids
from annotator.storage.tables.labels import Assignment, CurrentLabel, Decision, Event
from annotator.storage.tables.mending import Mend, Retirement
from annotator.storage.tables.papers import PaperRow, UnitRow
from annotator.storage.tables.people import User


@dataclass(frozen=True)
class KeptLabel:
    owner: str  # a person's name, or gold's basis
    assignment_id: int | None
    scheme: Scheme
    label: str
    evidence: Evidence | None
    at: datetime


@dataclass(frozen=True)
class ChangedUnit:
    row: UnitRow
    change: str
    successors: list[Unit]
    labels: list[KeptLabel] = field(default_factory=list)


def successors(session: Session, paper_id: int) -> dict[str, list[str]]:
    """For each unit that is gone for good, the units that stand for it now."""
    query = select(UnitRow.key, Retirement.successors).join(Retirement)
    final: dict[str, list[str]] = {}
    # A unit is retired later than the one that it succeeds.
    newest_first = query.where(UnitRow.paper_id == paper_id).order_by(Retirement.mend_id.desc())
    for key, direct in session.execute(newest_first):
        final[key] = list(dict.fromkeys(x for each in direct for x in final.get(each, [each])))
    return final


def changed_units(session: Session, paper_id: int) -> list[ChangedUnit]:
    """Those with a label that some successor lacks, unless its owner has since chosen another.

    The caller answers for blindness.
    """
    waiting = session.execute(
        select(UnitRow, Mend.summary, Mend.at)
        .join_from(UnitRow, Retirement)
        .join(Mend)
        .where(UnitRow.paper_id == paper_id, ~Retirement.reviewed)
        .order_by(UnitRow.kind.desc(), UnitRow.position, UnitRow.id)
    ).all()
    if not waiting:
        return []
    paper, following = load_paper(session, paper_id), successors(session, paper_id)
    labels, changed = _labels_by_unit(session, paper_id), []
    for row, summary, changed_at in waiting:
        now = [paper.units_by_id[key] for key in following[row.key] if key in paper.units_by_id]
        kept = [
            label
            for whose, label in labels[row.key].items()
            if not now or any(_waits(label, labels[x.id].get(whose), changed_at) for x in now)
        ]
        if kept:
            changed.append(ChangedUnit(row, summary, now, kept))
    return changed


def _waits(kept: KeptLabel, later: KeptLabel | None, changed_at: datetime) -> bool:
    """A label that was moved there from another unit keeps its time, and settles nothing."""
    return later is None or (later.label != kept.label and later.at < changed_at)


def _labels_by_unit(session: Session, paper_id: int) -> dict[str, dict[object, KeptLabel]]:
    schemes = {each.name: each for each in load_schemes(session)}
    given = (
        select(UnitRow.key, User.name, Assignment.id, Event.scheme, Event.label, Event.evidence)
        .add_columns(Event.at)
        .join_from(Assignment, CurrentLabel)
        .join(Event, Event.id == CurrentLabel.event_id)
        .join(UnitRow, UnitRow.id == CurrentLabel.unit_id)
        .join(User, User.id == Assignment.user_id)
        .where(Assignment.paper_id == paper_id, Event.label.is_not(None))
        .order_by(User.folded_name, Assignment.id)
    )
    gold = (
        select(UnitRow.key, Decision.basis, Decision.scheme, Decision.label, Decision.evidence)
        .add_columns(Decision.at)
        .join_from(Decision, UnitRow)
        .where(Decision.paper_id == paper_id, Decision.current)
    )
    rows: list[Any] = [
        *session.execute(given),
        *((key, f"Gold, {basis}", None, *rest) for key, basis, *rest in session.execute(gold)),
    ]
    labels: dict[str, dict[object, KeptLabel]] = defaultdict(dict)
    for key, owner, assignment_id, name, label, evidence, at in rows:
        known = schemes[name].by_id.get(label)
        labels[key][assignment_id or (owner, name)] = KeptLabel(
            owner,
            assignment_id,
            schemes[name],
            known.name if known else label,
            evidence_from(evidence),
            at,
        )
    return labels


def label_counts(session: Session, paper_id: int) -> Counter[str]:
    """How many labels and gold decisions each unit has, in all schemes."""
    return Counter({key: len(each) for key, each in _labels_by_unit(session, paper_id).items()})


def kept_for(session: Session, assignment: Assignment) -> list[tuple[ChangedUnit, KeptLabel]]:
    """One person's own labels that wait, which they may see even when blind."""
    return [
        (ChangedUnit(unit.row, unit.change, unit.successors), label)
        for unit in changed_units(session, assignment.paper_id)
        for label in unit.labels
        if label.assignment_id == assignment.id
    ]


def kept_counts(session: Session) -> dict[int, int]:
    """By paper, for those that have any. Numbers show nobody's label."""
    unreviewed = select(UnitRow.paper_id).join(Retirement).where(~Retirement.reviewed)
    given = select(CurrentLabel.label).where(
        CurrentLabel.unit_id == UnitRow.id, CurrentLabel.label.is_not(None)
    )
    gold = select(Decision.id).where(Decision.unit_id == UnitRow.id, Decision.current)
    papers = session.scalars(unreviewed.where(given.exists() | gold.exists()).distinct()).all()
    return {each: count for each in papers if (count := kept_count(session, each))}


def kept_count(session: Session, paper_id: int) -> int:
    return sum(len(each.labels) for each in changed_units(session, paper_id))


def list_for_review(
    project: Project, lead: User, paper_id: int
) -> tuple[PaperRow, list[ChangedUnit]]:
    with project.database.read() as session:
        row = reachable_paper(session, lead, paper_id)
        changed = changed_units(session, row.id)
    if changed:
        look(project, lead, [row.id], "labels kept for review")
    return row, changed


def review(project: Project, lead: User, paper_id: int, key: str, targets: Collection[str]) -> int:
    """Copy a changed unit's labels to these of its successors, or with none set them aside.

    Either way they stay in the history. Gives how many were copied.
    """
    with project.database.write() as session:
        row = reachable_paper(session, lead, paper_id)
        unit = next((each for each in changed_units(session, row.id) if each.row.key == key), None)
        if unit is None or not set(targets) <= {each.id for each in unit.successors}:
            raise UserError("These labels were dealt with, or the paper changed. Reload the page.")
        paper, ids = load_paper(session, row.id), unit_ids(session, row.id)
        keys = {ids[target]: target for target in targets}

        def place(target: int, evidence: Evidence) -> Evidence:
            return locate(paper, keys[target], evidence) if evidence.sentence else evidence

        copied = copy_labels(session, row.id, {unit.row.id: list(keys)}, place)
        session.get_one(Retirement, unit.row.id).reviewed = True
        summary = f"Set the labels of {key} aside"
        if targets:
            summary = f"Moved the labels of {key} to {listed(list(keys.values()))}"
        session.add(Mend(paper_id=row.id, user_id=lead.id, unit=key, summary=summary))
        mark_changed(session)
    return copied


def uncontested(changed: Sequence[ChangedUnit]) -> list[ChangedUnit]:
    """Those that have successors, and share none with another."""
    claims = Counter(each.id for unit in changed for each in unit.successors)
    return [x for x in changed if x.successors and all(claims[y.id] == 1 for y in x.successors)]


def move_uncontested(project: Project, lead: User, paper_id: int) -> int:
    with project.database.read() as session:
        units = uncontested(changed_units(session, reachable_paper(session, lead, paper_id).id))
    return sum(
        review(project, lead, paper_id, unit.row.key, [each.id for each in unit.successors])
        for unit in units
    )
