"""Finding a text in the print that it was read from. Both are given as `letters`.

The print has more, such as captions, running heads and line numbers, and may be in another order.
Long runs that agree are found first, and what is left is sought next to them. `difflib` on the
whole would take minutes, and would miss whatever is out of order.
"""

from collections.abc import Container, Iterator
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

# All in letters.
_SEED = 16  # so many seldom agree by chance
_LAST_SEED = 5  # the end of the text has no run after it to be sought beside
_STEP = 4
_CONVINCING = 60
_INTERRUPTION = 30  # a line's number, a note's mark or a few symbols
_NEAR = 12_000  # the next column or page
_FAR = 300_000  # bounds the search, so that time grows only as the text does
_LONGEST_GAP = 400
_HEADING = 100
_CANDIDATES = 12  # on each side


class Run(NamedTuple):
    """`text[start:end]` is printed from the letter `at` on."""

    start: int
    end: int
    at: int

    @property
    def size(self) -> int:
        return self.end - self.start

    @property
    def until(self) -> int:
        return self.at + self.size

    def cut(self, start: int, end: int) -> "Run":
        start = max(start, self.start)
        return Run(start, min(end, self.end), self.at + start - self.start)


def align(text: str, printed: str, line_starts: Container[int]) -> list[Run]:
    """In the order of the text, with no letter of it in two runs."""
    runs: list[Run] = []
    for run in _long_runs(text, printed):
        _append(runs, run, line_starts)
    if not runs:
        return []
    ends = [Run(0, 0, runs[0].at), *runs, Run(len(text), len(text), runs[-1].until)]
    short = [run for pair in pairwise(ends) for run in _between(text, printed, *pair)]
    return sorted(runs + short)


def _long_runs(text: str, printed: str) -> Iterator[Run]:
    """Each is as long as it can be in both directions, so neighbours may overlap."""
    taken = bytearray(len(printed))
    start = expected = floor = 0
    while start + _LAST_SEED <= len(text):
        at = _best_place(text, start, printed, expected, taken)
        if at is None:
            start += _STEP
            continue
        size = _agreeing(text, start, printed, at, len(text))
        back = 0
        while back < min(at, start - floor) and text[start - back - 1] == printed[at - back - 1]:
            back += 1
        if back + size >= _SEED or abs(at - expected) < _NEAR:
            yield Run(start - back, start + size, at - back)
        taken[at : at + size] = b"\1" * size
        start, expected = start + size, at + size
        floor = max(0, start - _CONVINCING)


def _best_place(text: str, start: int, printed: str, expected: int, taken: bytearray) -> int | None:
    seed = text[start : start + _SEED]
    if (at := printed.find(seed, expected, expected + _INTERRUPTION + _SEED)) >= 0:
        return at

    def merit(at: int) -> tuple[int, int]:
        size = _agreeing(text, start, printed, at, _CONVINCING)
        is_near = 0 <= at - expected < _NEAR
        return size + _SEED * is_near - 2 * _SEED * taken[at], -abs(at - expected)

    return max(_occurrences(seed, printed, expected), key=merit, default=None)


def _occurrences(seed: str, printed: str, around: int) -> Iterator[int]:
    after = before = around
    for _ in range(_CANDIDATES):
        if (at := printed.find(seed, after, around + _FAR)) < 0:
            break
        yield at
        after = at + 1
    for _ in range(_CANDIDATES):
        if (before := printed.rfind(seed, max(0, around - _FAR), before + len(seed) - 1)) < 0:
            break
        yield before


def _agreeing(text: str, start: int, printed: str, at: int, most: int) -> int:
    """How many letters agree from these places on."""
    most, size = min(most, len(text) - start, len(printed) - at), 0
    for stride in (256, 16, 1):
        while size + stride <= most and text.startswith(
            printed[at + size : at + size + stride], start + size
        ):
            size += stride
    return size


def _append(runs: list[Run], run: Run, line_starts: Container[int]) -> None:
    """Letters that two runs claim are parted where the print's lines are, or go to the longer."""
    while runs and run.start < runs[-1].end:
        last = runs.pop()

        def merit(cut: int, last: Run = last, run: Run = run) -> tuple[int, int]:
            edges = (last.at + cut - last.start, run.at + cut - run.start)
            return sum(each in line_starts for each in edges), cut * (last.size - run.size)

        if run.start > last.start:
            cut = max(range(run.start, last.end + 1), key=merit)
            run = run.cut(cut, run.end)
            if cut - last.start >= _SEED:  # else it may have agreed by chance
                runs.append(last.cut(last.start, cut))
    runs.append(run)


def _between(text: str, printed: str, before: Run, after: Run) -> Iterator[Run]:
    """The text between two runs is printed just after the first, or just before the second."""
    gap = text[before.end : after.start]
    if not 0 < len(gap) <= _LONGEST_GAP:
        return
    reach = 2 * len(gap) + _HEADING
    if 0 <= after.at - before.until <= 2 * reach:
        stretches = [range(before.until, after.at)]
    else:
        stretches = [
            range(before.until, min(before.until + reach, len(printed))),
            range(max(0, after.at - reach), after.at),
        ]
    places = [at for stretch in stretches for at in (*stretch, -1)]
    around = "".join(printed[each.start : each.stop] + " " for each in stretches)
    for start, at, size in SequenceMatcher(None, gap, around, False).get_matching_blocks():
        if size >= min(len(gap), 3):
            yield Run(before.end + start, before.end + start + size, places[at])
