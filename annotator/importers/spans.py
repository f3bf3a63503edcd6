"""Stretches of a paragraph's text."""

from bisect import bisect_left
from collections.abc import Iterable
from typing import TypeVar

Span = tuple[int, int]
_At = TypeVar("_At", int, float)


def merged(spans: Iterable[tuple[_At, _At]], gap: int = 0) -> list[tuple[_At, _At]]:
    """In order, and as one where they overlap or are less than `gap` apart."""
    covered: list[tuple[_At, _At]] = []
    for start, end in sorted(spans):
        if covered and start < covered[-1][1] + gap:
            covered[-1] = (covered[-1][0], max(covered[-1][1], end))
        else:
            covered.append((start, end))
    return covered


class Cover:
    """The text that some spans cover, for quick tests of overlap."""

    def __init__(self, spans: Iterable[Span]) -> None:
        covered = merged(spans)
        self._starts = [start for start, _ in covered]
        self._ends = [end for _, end in covered]

    def overlaps(self, start: int, end: int) -> bool:
        """Touching is not overlapping. An empty span overlaps what it lies strictly inside."""
        index = bisect_left(self._starts, end)
        return index > 0 and start < self._ends[index - 1]
