"""The units that results count, as one person may see them now.

Only papers of the corpus count. Where the viewer is blind, a paper's units stay and its labels are
withheld unless all are their own, so that no result takes a part of the scope for the whole.
"""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import func, select
from sqlalchemy.orm import Session

from annotator.domain.errors import UserError
from annotator.domain.gold import VOTING_ROUND
from annotator.domain.on_progress import OnProgress, no_progress
from annotator.domain.scheme import Scheme
from annotator.exploring.label_codes import LabelCodes, read_bits
from annotator.results.guesses import addresses, unpack_chances
from annotator.results.units import (
    DISPUTED,
    UNLABELLED,
    WITHHELD,
    CountedPaper,
    Flags,
    Floats,
    Numbers,
    Sections,
    Units,
)
from annotator.services.core.blindness import BlindError, blind_papers
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_scheme, refuse_while_merging
from annotator.services.core.scope import load_sample, load_scope
from annotator.services.exploring.covered_papers import Viewer
from annotator.services.exploring.packing import offsets, spread, unpack
from annotator.services.results import settled_labels
from annotator.services.results.settled_labels import (
    SECTION,
    Packed,
    kind_name,
    unit_record,
    vote_record,
)
from annotator.services.study.long_introductions import find_long_introductions
from annotator.storage.id_lists import among
from annotator.storage.tables.labels import Assignment, Decision
from annotator.storage.tables.learning import StoredModel
from annotator.storage.tables.papers import IN_CORPUS, PaperRow, UnitRow
from annotator.storage.tables.scope import PortionUnit

MOVES = "moves"  # the labels of a scheme with this grouping are steps
PAGE_SECONDS = 2.0  # for which a page counts before it shows how far it has come


class StillCounting(UserError):
    """Too many papers have changed to count them while a page waits."""

    def __init__(self, left: int, papers: int) -> None:
        super().__init__("The latest labels are still being counted. Try again in a moment.")
        self.done, self.papers = papers - left, papers


@dataclass(frozen=True)
class Counted:
    scheme: Scheme
    grouping: str | None
    units: Units
    withheld: tuple[int, ...]  # row ids of labelled papers on which the viewer is blind
    is_blind: bool  # on any counted paper, so that the model's guesses are withheld too

    @property
    def colours(self) -> list[str]:
        """For each of `units.names`. A group has the colour of its first label."""
        groups = self.scheme.groupings[self.grouping] if self.grouping else {}
        names = [next(iter(groups.get(name, ())), name) for name in self.units.names]
        return [label.colour if (label := self.scheme.find(x)) else "#888888" for x in names]


def counted_units(
    project: Project,
    viewer: Viewer,
    scheme: str,
    grouping: str | None = None,
    *,
    seconds: float | None = None,
    on_progress: OnProgress = no_progress,
) -> Counted:
    """Always as the labels stand now. After `seconds` of catching up it raises `StillCounting`.

    It records no exposure. Whatever shows a paper's own labels must call `record_shown`.
    """
    with project.database.read() as session:
        stamps = settled_labels.paper_stamps(session, scheme)
        arrays = settled_labels.stored_arrays(session, scheme, stamps)
        if len(arrays) == len(stamps):
            return _counted(session, viewer, scheme, grouping, arrays)
    left, papers = settled_labels.refresh(project, scheme, seconds, on_progress)
    if left:
        raise StillCounting(left, papers)
    with project.database.read() as session:
        stamps = settled_labels.paper_stamps(session, scheme)
        arrays = settled_labels.stored_arrays(session, scheme, stamps)
        choice = load_scheme(session, scheme), load_scope(session, scheme)
        for paper in stamps.keys() - arrays.keys():  # labelled in the meantime
            arrays[paper] = settled_labels.make_arrays(session, *choice, paper)
        return _counted(session, viewer, scheme, grouping, arrays)


def most_labelled_scheme(project: Project) -> str | None:
    """Where there is only imported gold, any scheme that has some."""
    labelled = select(Assignment.scheme).where(Assignment.labelled > 0).group_by(Assignment.scheme)
    most = labelled.order_by(func.sum(Assignment.labelled).desc(), Assignment.scheme)
    decided = select(Decision.scheme).filter_by(current=True).order_by(Decision.id)
    with project.database.read() as session:
        return session.scalar(most.limit(1)) or session.scalar(decided.limit(1))


def require_nothing_withheld(project: Project, counted: Counted) -> None:
    """Raise `BlindError`, whose page lets a lead look anyway."""
    if counted.withheld:
        with project.database.read() as session:
            rows = select(PaperRow).where(among(PaperRow.id, counted.withheld))
            raise BlindError(list(session.scalars(rows)))


def _counted(
    session: Session, viewer: Viewer, name: str, grouping: str | None, arrays: Mapping[int, Packed]
) -> Counted:
    refuse_while_merging(session, name)
    scheme, sample = load_scheme(session, name), load_sample(session, name)
    papers = [each for each in _papers(session) if arrays[each.id].units]
    packed, ids = [arrays[each.id] for each in papers], [each.id for each in papers]
    records, sizes = _joined((each.units for each in packed), unit_record(scheme))
    sections, section_counts = _joined((each.sections for each in packed), SECTION)
    row_id, position = spread(ids, sizes), records["position"].astype(np.intp)

    groups = scheme.grouping(grouping) if grouping else {each: each for each in scheme.names}
    names = tuple(scheme.groupings[grouping]) if grouping else scheme.names
    group_of = [names.index(groups[each]) for each in scheme.names]
    values, label = _grouped(scheme, records, names, group_of, packed, sizes)
    blind = blind_papers(session, viewer.id).intersection(ids) if viewer else set()
    unseen = blind & _labelled_by_others(session, name, viewer.id) if viewer and blind else set()
    hidden = np.isin(row_id, list(unseen)) & (label != UNLABELLED)
    label[hidden] = WITHHELD
    withheld = np.unique(row_id[hidden]).tolist()
    drawn, chances = np.zeros(len(label), bool), None
    if sample:
        drawn = _drawn(session, name, row_id, position)
    if sample and not blind:
        chances = _chances(session, scheme, row_id, records["number"])
    if grouping and chances is not None:
        chances = _chances_of_groups(chances, np.eye(len(names))[group_of], scheme.multiple)
    unfinished = _unfinished(session, name).intersection(ids).difference(withheld)
    units = Units(
        scheme.unit,
        names,
        papers,
        Sections(
            spread(range(len(papers)), section_counts),
            list(map(kind_name, sections["kinds"].tolist())),
            sections["words"].astype(np.intp),
        ),
        spread(range(len(sections)), sections["units"].tolist()),
        position,
        label,
        drawn,
        records["queued"],
        sample,
        chances,
        scheme.multiple,
        values.sets,
        tuple(work.name for work in load_scope(session, name).works),
        _titles(scheme, grouping),
        are_steps=not grouping and MOVES in scheme.groupings,
        unfinished=len(unfinished),
        long_introductions=tuple(each.key for each in find_long_introductions(session, name)),
    )
    return Counted(scheme, grouping, units, tuple(withheld), bool(blind))


def _titles(scheme: Scheme, grouping: str | None) -> dict[str, str]:
    """Of labels whose title says more than their name. A group stands for its labels."""
    if grouping:
        return {name: ", ".join(each) for name, each in scheme.groupings[grouping].items() if each}
    return {x.name: x.title for x in scheme.labels if x.title.lower() not in ("", x.name.lower())}


def _labelled_by_others(session: Session, scheme: str, user_id: int) -> set[int]:
    """Papers with another's labels, or with this person's first round while they repeat it."""
    labelled = select(Assignment.paper_id).filter_by(scheme=scheme).where(Assignment.labelled > 0)
    repeated = select(Assignment.paper_id).filter_by(user_id=user_id, scheme=scheme, state="open")
    decided = select(Decision.paper_id).filter_by(scheme=scheme, current=True)
    others = labelled.where(Assignment.user_id != user_id)
    return set(session.scalars(others.union(repeated.where(Assignment.round > 1), decided)))


def _papers(session: Session) -> list[CountedPaper]:
    query = select(
        PaperRow.id, PaperRow.key, PaperRow.title, PaperRow.year, PaperRow.facts, PaperRow.family
    )
    rows = session.connection().execute(query.where(IN_CORPUS).order_by(PaperRow.id)).all()
    return [CountedPaper(*row) for row in rows]


def _joined(blobs: Iterable[bytes], kind: np.dtype[Any]) -> tuple[NDArray[Any], list[int]]:
    """The papers' records as one array, and how many each paper has."""
    parts = list(blobs)
    return unpack(parts, kind), [len(each) // kind.itemsize for each in parts]


def _grouped(
    scheme: Scheme,
    records: NDArray[Any],
    names: tuple[str, ...],
    group_of: Sequence[int],
    packed: Sequence[Packed],
    sizes: Sequence[int],
) -> tuple[LabelCodes, Numbers]:
    """As in exports, people who differ only within a group agree."""
    votes, counts = _joined((each.votes for each in packed), vote_record(scheme))
    values, label = LabelCodes(scheme.names), records["label"].astype(np.intp)
    given = np.concatenate([label, votes["label"]])
    if scheme.multiple:
        values, given = read_bits(scheme, np.concatenate([records["bits"], votes["bits"]]))
    values, becomes = values.grouped(names, group_of)
    settled, voted = np.split(becomes[given.clip(0)], [len(label)])
    label = np.where(label >= 0, settled, label)
    unit = votes["unit"] + spread(offsets(sizes), counts)
    label[unit] = voted
    label[unit[label[unit] != voted]] = DISPUTED
    return values, label


def _chances_of_groups(chances: Floats, members: Floats, independent: bool) -> Floats:
    """`members` is (labels, groups). Of independent labels, the chance of having any."""
    if not independent:
        return chances @ members
    return np.column_stack([1 - (1 - chances[:, each > 0]).prod(axis=1) for each in members.T])


def _drawn(session: Session, scheme: str, row_id: Numbers, position: Numbers) -> Flags:
    query = select(PortionUnit.paper_id, UnitRow.position).join_from(PortionUnit, UnitRow)
    rows = session.execute(query.where(PortionUnit.scheme == scheme, PortionUnit.wanted)).all()
    pairs = np.array([*map(tuple, rows)], np.intp).reshape(-1, 2)
    return np.isin(addresses(row_id, position), addresses(pairs[:, 0], pairs[:, 1]))


def _chances(session: Session, scheme: Scheme, row_id: Numbers, number: Numbers) -> Floats | None:
    packed = session.scalar(select(StoredModel.held_out).filter_by(scheme=scheme.name))
    return unpack_chances(packed, scheme, row_id, number) if packed else None


def _unfinished(session: Session, scheme: str) -> set[int]:
    begun = select(Assignment.paper_id).where(Assignment.done > 0)
    return set(
        session.scalars(
            begun.filter_by(scheme=scheme, round=VOTING_ROUND, kind="paper", state="open")
        )
    )
