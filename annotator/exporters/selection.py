"""Choosing the labels of an export from a snapshot, and counting what is left out."""

from collections import Counter
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeVar

from annotator.domain.export_columns import SHOWN_BY
from annotator.domain.gold import settle
from annotator.domain.label import Basis, Gold, Label
from annotator.domain.paper import Paper, UnitKind
from annotator.domain.scheme import Scheme, spelt_together
from annotator.domain.snapshot import LabelledPaper
from annotator.exporters.corpus import Entry

_Given = TypeVar("_Given", Label, Gold)


@dataclass(frozen=True)
class Filtered:
    """What a request did to the project's papers and people. Its numbers count papers."""

    annotators: tuple[str, ...]  # left out, as their names are stored
    not_picked: int  # of the corpus, where the lead named papers by hand
    metadata: Mapping[str, str]  # what the papers had to have
    not_matching: int  # of the corpus, for lack of that
    set_aside: Counter[str]  # by purpose, or as "excluded"
    included: Counter[str]  # by purpose: those that come though they are not of the corpus

    @property
    def not_chosen(self) -> int:
        return self.not_picked + self.not_matching


@dataclass
class Tally:
    """Filled in as the papers stream past."""

    papers: int = 0
    rows: int = 0
    units: int = 0
    unlabelled: int = 0  # though asked for; by everyone, even those who were left out
    disputed: int = 0
    unchecked: int = 0  # one person's label, which the gold rule does not accept
    not_handed_in: int = 0
    unplaced_evidence: int = 0
    bases: Counter[str] = field(default_factory=Counter)
    labels: Counter[str] = field(default_factory=Counter)
    left_out_labels: int = 0  # of the annotators who were left out, in any round
    only_left_out: int = 0  # units that nobody else labelled
    only_later_round: int = 0  # units whose labels have no vote
    drawn: int = 0  # of `units`, those in the sample

    def as_json(self) -> dict[str, object]:
        """A study without a sample has no figure about one."""
        return {name: value for name, value in vars(self).items() if name != "drawn" or value}

    def count(self, entries: Collection[Entry], drawn: Collection[str] | None) -> None:
        units = {entry.unit.id for entry in entries}
        self.papers += bool(entries)
        self.rows += len(entries)
        self.units += len(units)
        self.drawn += len(units.intersection(drawn or ()))
        self.labels.update(entry.label for entry in entries)
        self.unplaced_evidence += sum(
            not all(each.sentence for each in entry.evidence.passages)
            for entry in entries
            if entry.evidence
        )

    def count_sets_apart(self, scheme: Scheme) -> None:
        """From then on, `labels` counts the entries that have each label, alone or not."""
        given, self.labels = self.labels, Counter()
        for value, count in given.items():
            self.labels.update(dict.fromkeys(scheme.split(value), count))


def without_annotators(labelled: LabelledPaper, names: Collection[str]) -> LabelledPaper:
    if not names:
        return labelled
    return replace(
        labelled,
        labels=tuple(each for each in labelled.labels if each.annotator not in names),
        superseded=tuple(each for each in labelled.superseded if each.annotator not in names),
    )


def grouped(labelled: LabelledPaper, scheme: Scheme, grouping: str | None) -> LabelledPaper:
    """This comes before gold is settled, so people who differ within a group agree."""
    if not grouping:
        return labelled
    groups, order = scheme.grouping(grouping), scheme.groupings[grouping]

    def regrouped(given: _Given) -> _Given:
        own = {groups[name] for name in scheme.split(given.label)}
        label = spelt_together(name for name in order if name in own)
        evidence = given.evidence and given.evidence.relabelled(groups.get)
        return replace(given, label=label, evidence=evidence)

    return replace(
        labelled,
        labels=tuple(map(regrouped, labelled.labels)),
        decisions=tuple(map(regrouped, labelled.decisions)),
    )


def gold_entries(
    labelled: LabelledPaper,
    kind: UnitKind,
    rule: Collection[Basis],
    tally: Tally,
    without: Collection[str],
) -> tuple[Entry, ...]:
    """`without` names the annotators whose labels have no vote."""
    kept = without_annotators(labelled, without)
    settlement = settle(kept, rule)
    entries = tuple(
        Entry(unit, gold.label, gold.evidence, {"basis": gold.basis})
        for unit in labelled.paper.units(kind)
        if (gold := settlement.gold.get(unit.id))
    )
    tally.count(entries, labelled.drawn)
    tally.bases.update(gold.basis for gold in settlement.gold.values())
    votes = [label for label in kept.labels if label.round == 1]
    judged = settlement.gold.keys() | {label.unit for label in votes}
    tally.disputed += len(settlement.disputed)
    tally.unchecked += len(judged) - len(settlement.gold) - len(settlement.disputed)
    tally.not_handed_in += sum(not label.handed_in for label in votes)
    _count_the_rest(labelled, kind, judged, tally, without)
    return entries


def label_entries(
    labelled: LabelledPaper,
    kind: UnitKind,
    tally: Tally,
    without: Collection[str],
    with_shown_by: bool = False,
) -> tuple[Entry, ...]:
    labels = without_annotators(labelled, without).labels
    entries = in_reading_order(labelled.paper, labels, kind, with_shown_by)
    tally.count(entries, labelled.drawn)
    tally.not_handed_in += sum(not label.handed_in for label in labels)
    _count_the_rest(labelled, kind, {label.unit for label in labels}, tally, without)
    return entries


def _count_the_rest(
    labelled: LabelledPaper, kind: UnitKind, done: set[str], tally: Tally, without: Collection[str]
) -> None:
    """Puts each unit that is not among those `done` under its one reason."""
    anyones = {label.unit for label in labelled.labels} - done
    kept = {label.unit for label in labelled.labels if label.annotator not in without} - done
    tally.only_later_round += len(kept)
    tally.only_left_out += len(anyones - kept)
    asked = {x.id for x in labelled.units(kind)} if labelled.drawn is None else labelled.drawn
    tally.unlabelled += len(asked - done - anyones)
    tally.left_out_labels += sum(label.annotator in without for label in labelled.labels)


def in_reading_order(
    paper: Paper, labels: Iterable[Label], kind: UnitKind, with_shown_by: bool = False
) -> tuple[Entry, ...]:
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
                **({SHOWN_BY: label.suggester} if with_shown_by else {}),
            },
        )
        for unit in paper.units(kind)
        for label in by_unit.get(unit.id, ())
    )
