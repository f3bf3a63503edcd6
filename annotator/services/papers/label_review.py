"""Labels on units that were changed: kept until the lead moves them or sets them aside."""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.domain.errors import UserError
from annotator.domain.evidence import Evidence, locate
from annotator.domain.paper import Unit
from annotator.domain.revision import whole
from annotator.domain.scheme import Scheme
from annotator.domain.wording import counted, listed
from annotator.services.core.blindness import record_exposure
from annotator.services.core.papers import reachable_paper
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_schemes, mark_changed
from annotator.services.core.scope import direct_successors
from annotator.services.papers.revisions import Owner, copy_labels
from annotator.storage.history import evidence_from
from annotator.storage.papers import load_paper, unit_ids
from annotator.storage.tables.labels import Assignment, CurrentLabel, Decision, Event
from annotator.storage.tables.mending import Mend, Retirement
from annotator.storage.tables.papers import PaperRow, UnitRow
from annotator.storage.tables.people import User


@dataclass(frozen=True)
class KeptLabel:
    owner: Owner
    owner_name: str
    scheme: Scheme
    label: str
    evidence: Evidence | None
    at: datetime
    places: Sequence[str] = ()  # the successors that its owner has not labelled anew
    free: Sequence[str] = ()  # those of them to which it can move
    replaces: Sequence[str] = ()  # those of them where an undo brought an older label back


@dataclass(frozen=True)
class ChangedUnit:
    row: UnitRow
    change: str
    successors: list[Unit]  # the places of its labels
    labels: list[KeptLabel] = field(default_factory=list)


def successors(session: Session, paper_id: int) -> dict[str, list[str]]:
    """For each unit that is gone, the units that stand for it now."""
    query = select(UnitRow.key, Retirement.successors).join(Retirement)
    final: dict[str, list[str]] = {}
    # A unit is retired later than the one that it succeeds.
    newest_first = query.where(UnitRow.paper_id == paper_id).order_by(Retirement.mend_id.desc())
    for key, direct in session.execute(newest_first):
        final[key] = list(dict.fromkeys(x for each in direct for x in final.get(each, [each])))
    return final


class _Lineage:
    """A paper's labels, and which of its units gave way to which."""

    def __init__(self, session: Session, paper_id: int) -> None:
        self.paper, self.ids = whole(load_paper(session, paper_id)), unit_ids(session, paper_id)
        self.labels = _labels_by_owner(session, paper_id)
        self._direct = direct_successors(session, [paper_id])[paper_id]

    def reach(self, key: str, stops: Collection[str]) -> tuple[list[str], bool]:
        """The units that descend from `key` through none of `stops`, and whether any was met."""
        found, ahead = dict[str, None](), [key]
        while ahead:
            if (each := ahead.pop()) not in found:
                found[each] = None
                if each == key or each not in stops:
                    ahead += reversed(self._direct.get(each, ()))
        del found[key]
        present = [x for x in found if x in self.paper.units_by_id and x in self.ids]
        return [x for x in present if x not in stops], any(x in stops for x in found)

    def waiting(self, key: str, kept: KeptLabel, change: Mend) -> KeptLabel | None:
        """The label with its places, or None if later labels have settled it.

        One given anew settles its unit and all that descend from it. One that was moved there from
        another unit keeps its time, and settles nothing unless it is the same label.
        """
        own = self.labels[kept.owner]
        is_undo = (change.edit or {}).get("kind") == "undo"
        back = [own[each] for each in self._direct[key] if each in own]
        if is_undo and any((each.label, each.at) == (kept.label, kept.at) for each in back):
            return None  # it was moved here from a unit that is back
        settled = {
            other
            for other, label in own.items()
            if label.label == kept.label or label.at >= change.at
        }
        places, is_settled = self.reach(key, settled)
        if is_settled and not places:
            return None
        older = [x for x in places if is_undo and x in own and own[x].at < kept.at]
        free = [x for x in places if x not in own or x in older]
        return replace(kept, places=places, free=free, replaces=older)


def changed_units(session: Session, paper_id: int) -> list[ChangedUnit]:
    """The retired units whose labels wait for review. The caller must check blindness.

    A label waits if some successor lacks it, unless its owner has since chosen another.
    """
    unreviewed = session.execute(
        select(UnitRow, Mend)
        .join_from(UnitRow, Retirement)
        .join(Mend, Mend.id == Retirement.mend_id)
        .where(UnitRow.paper_id == paper_id, ~Retirement.reviewed)
        .order_by(UnitRow.kind.desc(), UnitRow.position, UnitRow.id)
    ).all()
    if not unreviewed:
        return []
    lineage, changed = _Lineage(session, paper_id), []
    for row, change in unreviewed:
        given = (own[row.key] for own in lineage.labels.values() if row.key in own)
        if kept := [x for each in given if (x := lineage.waiting(row.key, each, change))]:
            places = {key for label in kept for key in label.places}
            units = [unit for key, unit in lineage.paper.units_by_id.items() if key in places]
            changed.append(ChangedUnit(row, change.summary, units, kept))
    return changed


def _labels_by_owner(session: Session, paper_id: int) -> dict[Owner, dict[str, KeptLabel]]:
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
        *(
            (key, f"Final label, {basis}", (basis, name), name, *rest)
            for key, basis, name, *rest in session.execute(gold)
        ),
    ]
    labels: dict[Owner, dict[str, KeptLabel]] = defaultdict(dict)
    for key, owner_name, owner, name, label, evidence, at in rows:
        known = schemes[name].by_id.get(label)
        labels[owner][key] = KeptLabel(
            owner,
            owner_name,
            schemes[name],
            known.name if known else label,
            schemes[name].named(evidence_from(evidence)),
            at,
        )
    return labels


def label_counts(session: Session, paper_id: int) -> Counter[str]:
    """How many labels and gold decisions each unit has, in all schemes."""
    return Counter(key for own in _labels_by_owner(session, paper_id).values() for key in own)


def kept_for(session: Session, assignment: Assignment) -> list[tuple[ChangedUnit, KeptLabel]]:
    """One person's own labels that wait, which they may see even when blind."""
    return [
        (
            ChangedUnit(
                unit.row, unit.change, [x for x in unit.successors if x.id in label.places]
            ),
            label,
        )
        for unit in changed_units(session, assignment.paper_id)
        for label in unit.labels
        if label.owner == assignment.id
    ]


def papers_to_review(session: Session, after: int = 0) -> Iterator[tuple[int, int]]:
    """Each included paper that has any, by row id, with its count. Each takes some milliseconds."""
    unreviewed = select(UnitRow.paper_id).join(Retirement).where(~Retirement.reviewed)
    given = select(CurrentLabel.label).where(
        CurrentLabel.unit_id == UnitRow.id, CurrentLabel.label.is_not(None)
    )
    gold = select(Decision.id).where(Decision.unit_id == UnitRow.id, Decision.current)
    included = select(PaperRow.id).filter_by(excluded=None).where(PaperRow.id > after)
    query = included.where(PaperRow.id.in_(unreviewed.where(given.exists() | gold.exists())))
    papers = session.scalars(query.order_by(PaperRow.id)).all()
    return ((each, count) for each in papers if (count := kept_count(session, each)))


def kept_count(session: Session, paper_id: int) -> int:
    return sum(len(each.labels) for each in changed_units(session, paper_id))


def list_for_review(
    project: Project, lead: User, paper_id: int
) -> tuple[PaperRow, list[ChangedUnit]]:
    with project.database.read() as session:
        row = reachable_paper(session, lead, paper_id)
        changed = changed_units(session, row.id)
    if changed:
        record_exposure(project, lead, [row.id], "labels kept for review")
    return row, changed


def review(project: Project, lead: User, paper_id: int, key: str, targets: Collection[str]) -> int:
    """Copy a changed unit's labels to these of its successors, or with none set them aside.

    Either way they stay in the history. Gives how many were copied.
    """
    with project.database.write() as session:
        row = reachable_paper(session, lead, paper_id)
        unit = next((each for each in changed_units(session, row.id) if each.row.key == key), None)
        offered = successors(session, row.id).get(key, ())
        if unit is None or not set(targets) <= set(offered):
            raise UserError("These labels were dealt with, or the paper changed. Reload the page.")
        return _review(session, lead, unit, targets)


def _review(session: Session, lead: User, unit: ChangedUnit, targets: Collection[str]) -> int:
    key, paper_id = unit.row.key, unit.row.paper_id
    moves = {
        each.owner: to for each in unit.labels if (to := [x for x in each.free if x in targets])
    }
    if targets and not moves:
        raise UserError(
            "Nothing was moved, since each of these has a label there already. Set them aside, "
            "or have them given anew."
        )
    copied, summary = 0, f"Set the labels of {key} aside"
    if moves:
        copied = _copy(session, unit.row, moves)
        reached = [x.id for x in unit.successors if any(x.id in to for to in moves.values())]
        summary = f"Moved the labels of {key} to {listed(reached)}"
        if left := len(unit.labels) - len(moves):
            summary += f", and set {counted(left, 'label')} aside"
    session.get_one(Retirement, unit.row.id).reviewed = True
    session.add(Mend(paper_id=paper_id, user_id=lead.id, unit=key, summary=summary))
    mark_changed(session)
    return copied


def _copy(session: Session, source: UnitRow, moves: Mapping[Owner, Sequence[str]]) -> int:
    paper, ids = whole(load_paper(session, source.paper_id)), unit_ids(session, source.paper_id)
    keys = {row_id: key for key, row_id in ids.items()}

    def targets(owner: Owner, unit_id: int) -> list[int]:
        return [ids[key] for key in moves.get(owner, ())] if unit_id == source.id else []

    def place(target: int, evidence: Evidence) -> Evidence:
        return locate(paper, keys[target], evidence) if evidence.sentence else evidence

    return copy_labels(session, source.paper_id, targets, place)


def uncontested(changed: Sequence[ChangedUnit]) -> list[ChangedUnit]:
    """The units whose labels can all move to their successors, with no rival from one owner."""
    claims = Counter((x.owner, key) for unit in changed for x in unit.labels for key in x.places)

    def is_clear(label: KeptLabel) -> bool:
        alone = all(claims[label.owner, key] == 1 for key in label.places)
        return alone and bool(label.places) and label.free == label.places and not label.replaces

    return [unit for unit in changed if all(map(is_clear, unit.labels))]


def move_uncontested(project: Project, lead: User, paper_id: int) -> int:
    """Move the labels of every uncontested unit, one write a unit so that saves need not wait."""
    with project.database.read() as session:
        units = uncontested(changed_units(session, reachable_paper(session, lead, paper_id).id))
    return sum(
        review(project, lead, paper_id, unit.row.key, [each.id for each in unit.successors])
        for unit in units
    )
