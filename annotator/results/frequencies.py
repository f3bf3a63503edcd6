"""Each label's frequency, in all and in each group: counted, or estimated from the sample."""

from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from annotator.results.estimator import FEWEST_FOR_SLOPE, Estimate, Sampled, estimate
from annotator.results.groups import PAPER, Groups, divide
from annotator.results.intervals import Interval, jackknife_difference, jackknife_share, newcombe
from annotator.results.units import Flags, Floats, Numbers, Units

ALL = "all"
# With this much of the scope labelled, the rest cannot move a share by more than two points.
NEARLY_ALL = 0.98

Method = Literal["count", "estimate"]


@dataclass(frozen=True, slots=True)
class Frequency:
    count: int  # this and `papers` are of people's labels alone
    papers: int
    share: float | None
    interval: Interval | None
    rate: float | None  # for 1,000 words


@dataclass(frozen=True)
class Group:
    name: str
    units: int
    labelled: int
    papers: int
    labelled_papers: int
    words: int
    labels: dict[str, Frequency]
    covered: int  # the units that the figures speak of: an estimate, not of strata with no label
    saved: int = 0  # labels that the model saved
    guided: bool = False  # the model's guesses had a part in the figures


@dataclass(frozen=True, slots=True)
class Difference:
    """The first group's share less the second's."""

    value: float | None
    interval: Interval | None


class Frequencies:
    """Groups are worked out when asked for, by their index in `groups.names`; None is all."""

    def __init__(self, units: Units, by: str = "") -> None:
        self.units = units
        self.groups: Groups = divide(units, by)
        settled = units.label >= 0
        self.complete = bool(settled.all())
        self.sample_complete = bool(settled[units.drawn].all())
        # The queue chose its units for being hard. Once the whole sample is labelled, it no longer
        # matters which of its units came first.
        sampled = settled & units.drawn & (self.sample_complete | ~units.queued)
        # A few gaps in a labelled scope do not send it back to its sample.
        gaps = np.count_nonzero(~settled)
        nearly = bool(gaps <= (1 - NEARLY_ALL) * len(settled) + 1e-9)
        outgrown = self.complete or (nearly and np.count_nonzero(settled & ~sampled) > gaps)
        self.method: Method = "estimate" if sampled.any() and not outgrown else "count"
        self.used: Flags = sampled if self.method == "estimate" else settled
        self.speaks_for_scope = self.method == "estimate" or nearly
        self._found: dict[int | None, Group] = {}

    def group(self, index: int | None = None) -> Group:
        if index not in self._found:
            self._found[index] = self._group(index)
        return self._found[index]

    def members(self, index: int | None) -> Numbers:
        """The indices of a group's units."""
        if index is None:
            return np.arange(len(self.used))
        order, ends = self._by_group
        return order[ends[index] : ends[index + 1]]

    def differences(self, first: int, second: int) -> dict[str, Difference]:
        found = {}
        counts = [self._cluster_counts(self.members(each)) for each in (first, second)]
        present = counts[0][1] + counts[1][1] > 0
        (one, of_one), (other, of_other) = ((x[present], sizes[present]) for x, sizes in counts)
        for code, name in enumerate(self.units.names):
            a, b = self.group(first).labels[name], self.group(second).labels[name]
            interval = None
            if a.share is None or b.share is None:
                found[name] = Difference(None, None)
                continue
            if a.interval and b.interval and self.method == "estimate":
                interval = newcombe(a.share, a.interval, b.share, b.interval)
            elif self.method == "count" and self.speaks_for_scope:
                interval = jackknife_difference((one[:, code], of_one), (other[:, code], of_other))
            found[name] = Difference(a.share - b.share, interval)
        return found

    def groups_of_few_papers(self, enough: int) -> list[str]:
        """Those with labels, but in fewer papers than this. A paper is no such group."""
        if self.groups.column in ("", PAPER):
            return []
        sections = np.flatnonzero(np.bincount(self.units.section[self.used]))
        pairs = np.column_stack([self.groups.of_section, self.units.sections.paper])[sections]
        papers = np.bincount(np.unique(pairs, axis=0)[:, 0])
        return [self.groups.names[x] for x in np.flatnonzero((papers > 0) & (papers < enough))]

    @cached_property
    def unsampled_strata(self) -> list[str]:
        """Those with no labelled unit in the sample, of which an estimate can say nothing."""
        names, _, rates = self._strata
        return [name for name, rate in zip(names, rates, strict=True) if not rate]

    @cached_property
    def covered_papers(self) -> Flags:
        """All, but for an estimate those of the `unsampled_strata`."""
        covered = np.ones(len(self.units.papers), bool)
        if self.method == "estimate":
            _, stratum, rates = self._strata
            covered[self.units.paper[rates[stratum] == 0]] = False
        return covered

    @cached_property
    def guided(self) -> bool:
        """Whether the model's guesses have a part in any figure."""
        if self.method != "estimate" or self.units.chances is None:
            return False
        sizes = np.bincount(self.groups.of_section[self.units.section[self.used]] + 1)[1:]
        large = np.flatnonzero(sizes >= 2 * FEWEST_FOR_SLOPE).tolist()
        return any(self.group(index).guided for index in (None, *large))

    @cached_property
    def given(self) -> list[str]:
        """The labels that some counted unit has."""
        return [name for name, each in self.group().labels.items() if each.count]

    def _group(self, index: int | None) -> Group:
        units, members = self.units, self.members(index)
        used = members[self.used[members]]
        papers, in_paper = _renumbered(units.paper[used])
        by_paper = self._crossed(in_paper, len(papers), used)
        covered = members[self.covered_papers[units.paper[members]]]
        counts, saved, guided = by_paper.sum(axis=0), 0, False
        shares: list[float | None] = [None] * len(counts)
        intervals: list[Interval | None] = [None] * len(counts)
        if len(used) and self.method == "estimate":
            found = self._estimate(covered, used)
            shares, intervals = [*found.shares], [*found.intervals]
            saved, guided = found.saved, found.guided
        elif len(used):
            shares = (counts / len(used)).tolist()
            if self.speaks_for_scope:
                clusters, sizes = self._cluster_counts(members)
                intervals = [jackknife_share(x, sizes[sizes > 0]) for x in clusters[sizes > 0].T]
        sections = slice(None) if index is None else self.groups.of_section == index
        words = int(units.sections.words[sections].sum())
        read = (units.sections.words * self.covered_papers[units.sections.paper])[sections].sum()
        density = 1000 * len(covered) / int(read) if read and self.speaks_for_scope else None
        labels = {
            name: Frequency(
                int(counts[code]),
                int(np.count_nonzero(by_paper[:, code])),
                share,
                intervals[code],
                None if share is None or density is None else share * density,
            )
            for code, (name, share) in enumerate(zip(units.names, shares, strict=True))
        }
        name = ALL if index is None else self.groups.names[index]
        in_group = len(_renumbered(units.paper[members])[0])
        sizes_of_group = len(members), len(used), in_group, len(papers), words
        return Group(name, *sizes_of_group, labels, len(covered), saved, guided)

    def _estimate(self, members: Numbers, used: Numbers) -> Estimate:
        _, stratum, rates = self._strata
        sizes = np.bincount(stratum[members], minlength=len(rates))
        has = self.units.values.has if self.units.multiple else None
        sampled = Sampled(self.units.label[used], stratum[used], sizes, rates, has)
        labels, chances = len(self.units.names), self.units.chances
        if chances is None:
            return estimate(sampled, labels)
        return estimate(sampled, labels, chances[used], chances[members].mean(axis=0))

    def _cluster_counts(self, members: Numbers) -> tuple[Floats, Floats]:
        """(clusters, labels), and each cluster's units.

        Likely duplicates are one cluster: they are no independent papers.
        """
        used, (count, cluster) = members[self.used[members]], self._clusters
        row = cluster[self.units.paper[used]]
        return self._crossed(row, count, used), np.bincount(row, minlength=count).astype(float)

    def _crossed(self, row: Numbers, rows: int, used: Numbers) -> Floats:
        """(rows, labels): how many of these units have the label, alone or beside others."""
        at, label = self.units.values.apart(self.units.label[used])
        columns = len(self.units.names)
        counts = np.bincount(row[at] * columns + label, minlength=rows * columns)
        return counts.reshape(rows, columns).astype(float)

    @cached_property
    def _clusters(self) -> tuple[int, Numbers]:
        names, cluster = _numbered([paper.family or paper.key for paper in self.units.papers])
        return len(names), cluster

    @cached_property
    def _strata(self) -> tuple[list[str], Numbers, Floats]:
        """Their names, each unit's, and the share of each that is in the sample and labelled."""
        sample, papers = self.units.sample, self.units.papers
        values = [sample.stratum(each.year, each.metadata) if sample else "" for each in papers]
        names, of_paper = _numbered(values)
        stratum = of_paper[self.units.paper]
        taken = np.bincount(stratum[self.used], minlength=len(names))
        return names, stratum, taken / np.bincount(stratum, minlength=len(names))

    @cached_property
    def _by_group(self) -> tuple[Numbers, Numbers]:
        group = self.groups.of_section[self.units.section]
        order = np.argsort(group, kind="stable")
        return order, np.searchsorted(group[order], np.arange(len(self.groups.names) + 1))


def _numbered(values: list[str]) -> tuple[list[str], Numbers]:
    numbers = {value: number for number, value in enumerate(dict.fromkeys(values))}
    return list(numbers), np.array([numbers[value] for value in values], np.intp)


def _renumbered(ascending: Numbers) -> tuple[Numbers, Numbers]:
    """The distinct values, and each value's index among them."""
    is_new = np.diff(ascending, prepend=-1) > 0
    return ascending[is_new], np.cumsum(is_new) - 1
