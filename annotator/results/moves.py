"""Moves: runs of sentences with one label, and the order in which they follow one another.

A run ends where the label changes, at a sentence without a settled label, and where the scope
skips some of the paper. Nothing is said to follow anything across such a gap.

Where a sentence may have several labels, each label has its own runs, which may overlap. They are
in the order in which they begin, and those that begin together in the scheme's order.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from annotator.results.units import Flags, Numbers, Units

# Steps that are no moves. They stand in the place of a label's index.
GAP, START, END = -1, -2, -3
LONGEST_STRUCTURE = 20  # steps; a longer one is all but never shared

Steps = tuple[int, ...]


@dataclass(frozen=True, slots=True)
class Occurrences:
    steps: Steps
    count: int
    papers: int


class Moves:
    """The steps of some papers, in order: `START`, a paper's moves and gaps, `END`, and so on."""

    def __init__(self, units: Units, members: Numbers) -> None:
        """`members` are the indices of the sentences, in ascending order."""
        self.units, self.members = units, members
        label, paper = np.maximum(units.label[members], GAP), units.paper[members]
        opens = np.diff(paper, prepend=-1) != 0
        skips = (np.diff(units.position[members], prepend=0) != 1) & ~opens
        skips &= (label != GAP) & (np.roll(label, 1) != GAP)  # two gaps in a row are one
        runs, run_steps, run_lengths = _runs(units, label, opens | skips)
        places = [np.flatnonzero(opens), np.flatnonzero(skips), runs]
        places.append(np.flatnonzero(np.roll(opens, -1)))
        sizes = [len(each) for each in places]
        step, length = np.repeat([START, GAP, 0, END], sizes), np.zeros(sum(sizes), np.intp)
        of_runs = slice(sum(sizes[:2]), sum(sizes[:3]))
        step[of_runs], length[of_runs] = run_steps, run_lengths
        order = np.argsort(first := np.concatenate(places), kind="stable")
        self.step: Numbers = step[order]
        self.length: Numbers = length[order]  # in sentences; none where the scope skips
        self.first: Numbers = first[order]  # index into `members`
        self.paper: Numbers = paper[self.first]
        self.papers: Numbers = paper[opens]  # indices into `units.papers`

    @cached_property
    def labels(self) -> list[Occurrences]:
        """One for each of the scheme's labels, used or not."""
        found = {each.steps: each for each in self._counted(1)}
        codes = range(len(self.units.names))
        return [found.get((code,), Occurrences((code,), 0, 0)) for code in codes]

    def sentences(self, label: int) -> int:
        return int(self.length[self.step == label].sum())

    @cached_property
    def transitions(self) -> list[Occurrences]:
        """Pairs of steps, which also say how papers open and close."""
        pairs = self._counted(2)
        return [each for each in pairs if GAP not in each.steps and each.steps[0] != END]

    def sequences(self, length: int, most: int) -> list[Occurrences]:
        """Moves in a row: those that most papers have, and then those that occur most often."""
        return self._counted(length, most)

    def structures(self, most: int) -> list[Occurrences]:
        """The commonest orders of all of a paper's moves."""
        counts = Counter(
            tuple(self.step[part].tolist())
            for _, part in self.by_paper()
            if part.stop - part.start <= LONGEST_STRUCTURE + 2
        )
        ranked = sorted(counts, key=lambda steps: (-counts[steps], len(steps), steps))
        return [Occurrences(steps, counts[steps], counts[steps]) for steps in ranked[:most]]

    def find(self, steps: Sequence[int]) -> Numbers:
        """The indices at which these steps begin."""
        places = np.arange(len(self.step) - len(steps) + 1)
        for offset, step in enumerate(steps):
            places = places[self.step[places + offset] == step]
        return places

    def by_paper(self) -> Iterator[tuple[int, slice]]:
        """Each paper's index, with its part of the steps."""
        ends = [*np.flatnonzero(self.step == START).tolist(), len(self.step)]
        return zip(self.papers.tolist(), map(slice, ends, ends[1:]), strict=True)

    def runs(self, part: slice) -> list[tuple[int, int]]:
        """The moves and gaps among these steps, each with its number of sentences."""
        pairs = zip(self.step[part].tolist(), self.length[part].tolist(), strict=True)
        return [(step, length) for step, length in pairs if step >= GAP]

    def starts(self, part: slice) -> list[int]:
        """For each of `runs`, how many of the paper's sentences come before it."""
        first = self.first[part]
        return list((first - first[0])[self.step[part] >= GAP].tolist())

    def _counted(self, length: int, most: int | None = None) -> list[Occurrences]:
        """Each sequence of this many steps, or only the `most` commonest that are all moves."""
        if len(self.step) < length:
            return []
        windows = np.lib.stride_tricks.sliding_window_view(self.step, length)
        paper = self.paper[: len(windows)]
        if most:
            only_moves = np.logical_and.reduce([column >= 0 for column in windows.T])
            windows, paper = windows[only_moves], paper[only_moves]
        shape, width = (len(self.units.names) - END,) * length, len(self.units.papers)
        key = np.ravel_multi_index(tuple((windows - END).T), shape)
        in_papers, times = np.unique(key * width + paper, return_counts=True)
        keys, starts, papers = np.unique(in_papers // width, return_index=True, return_counts=True)
        counts = np.add.reduceat(times, starts)
        order = np.lexsort((-counts, -papers))[:most] if most else np.arange(len(keys))
        steps = np.transpose(np.unravel_index(keys[order], shape)) + END
        figures = zip(steps.tolist(), counts[order].tolist(), papers[order].tolist(), strict=True)
        return [Occurrences(tuple(each), count, within) for each, count, within in figures]


def _runs(units: Units, codes: Numbers, breaks: Flags) -> tuple[Numbers, Numbers, Numbers]:
    """Where each run begins, its label or `GAP`, and its length. A new one begins at a break."""
    if not units.sets:
        first = np.flatnonzero(breaks | (np.diff(codes, prepend=GAP) != 0))
        return first, codes[first], np.diff(first, append=len(codes))
    has = np.column_stack([codes == GAP, units.values.has[codes] & (codes != GAP)[:, None]])
    goes_on = has & np.roll(has, 1, axis=0) & ~breaks[:, None]
    column, first = np.nonzero((has & ~goes_on).T)
    _, last = np.nonzero((has & ~np.roll(goes_on, -1, axis=0)).T)
    order = np.lexsort((column, first))
    return first[order], column[order] + GAP, (last - first + 1)[order]
