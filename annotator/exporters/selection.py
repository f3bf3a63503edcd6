"""Choosing the labels of an export from a snapshot, and counting what is left out."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace

from annotator.domain.gold import Settlement, settle
from annotator.domain.label import Basis, Label
from annotator.domain.paper import Paper, UnitKind
from annotator.domain.snapshot import LabelledPaper
from annotator.exporters.corpus import Entry


@dataclass
class Tally:
    """Filled in as the papers stream past."""

    papers: int = 0
    rows: int = 0
    units: int = 0
    unlabelled: int = 0
    disputed: int = 0
    unchecked: int = 0  # one person's label, which the gold rule does not accept
    not_handed_in: int = 0
    unplaced_evidence: int = 0
    bases: Counter[str] = field(default_factory=Counter)
    labels: Counter[str] = field(default_factory=Counter)

    def count(self, entries: Collection[Entry]) -> None:
        self.papers += bool(entries)
        self.rows += len(entries)
        self.units += len({entry.unit.id for entry in entries})
        self.labels.update(entry.label for entry in entries)
        self.unplaced_evidence += sum(
            not entry.evidence.sentence for entry in entries if entry.evidence
        )


def without_annotators(labelled: LabelledPaper, names: Collection[str]) -> LabelledPaper:
    if not names:
        return labelled
    return replace(
        labelled,
        labels=tuple(each for each in labelled.labels if each.annotator not in names),
        superseded=tuple(each for each in labelled.superseded if each.annotator not in names),
    )


def grouped(labelled: LabelledPaper, groups: Mapping[str, str]) -> LabelledPaper:
    """This comes before gold is settled, so people who differ within a group agree."""
    if not groups:
        return labelled
    return replace(
        labelled,
        labels=tuple(replace(each, label=groups[each.label]) for each in labelled.labels),
        decisions=tuple(replace(each, label=groups[each.label]) for each in labelled.decisions),
    )


def gold_entries(
    labelled: LabelledPaper, kind: UnitKind, rule: Collection[Basis], tally: Tally
) -> tuple[Entry, ...]:
    settlement = settle(labelled, rule)
    entries = tuple(
        Entry(unit, gold.label, gold.evidence, {"basis": gold.basis})
        for unit in labelled.paper.units(kind)
        if (gold := settlement.gold.get(unit.id))
    )
    tally.count(entries)
    tally.bases.update(gold.basis for gold in settlement.gold.values())
    _count_unsettled(labelled, kind, settlement, tally)
    return entries


def _count_unsettled(
    labelled: LabelledPaper, kind: UnitKind, settlement: Settlement, tally: Tally
) -> None:
    votes = [label for label in labelled.labels if label.round == 1]
    touched = settlement.gold.keys() | {label.unit for label in votes}
    tally.unlabelled += len(labelled.paper.units(kind)) - len(touched)
    tally.disputed += len(settlement.disputed)
    tally.unchecked += len(touched) - len(settlement.gold) - len(settlement.disputed)
    tally.not_handed_in += sum(not label.handed_in for label in votes)


def label_entries(
    paper: Paper, labels: Collection[Label], kind: UnitKind, tally: Tally
) -> tuple[Entry, ...]:
    entries = _in_reading_order(paper, labels, kind)
    tally.count(entries)
    tally.unlabelled += len(paper.units(kind)) - len({label.unit for label in labels})
    tally.not_handed_in += sum(not label.handed_in for label in labels)
    return entries


def _in_reading_order(paper: Paper, labels: Iterable[Label], kind: UnitKind) -> tuple[Entry, ...]:
    by_unit: dict[str, list[Label]] = {}
    for label in sorted(labels, key=lambda each: (each.annotator, each.round)):
        by_unit.setdefault(label.unit, []).append(label)
    return tuple(
        Entry(
            unit,
            label.label,
            label.evidence,
            {
                "annotator": label.annotator,
                "round": label.round,
                "blind": label.blind,
                "how": label.how,
                "unsure": label.unsure,
                "note": label.note,
            },
        )
        for unit in paper.units(kind)
        for label in by_unit.get(unit.id, ())
    )
