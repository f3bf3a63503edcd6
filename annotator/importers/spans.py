"""Stretches of a paragraph's text."""

from bisect import bisect_left
from collections.abc import Iterable

Span = tuple[int, int]


class Cover:
    """The text that some spans cover, for quick tests of overlap."""

    def __init__(self, spans: Iterable[Span]) -> None:
        self._starts: list[int] = []
        self._ends: list[int] = []
        for start, end in sorted(spans):
            if self._ends and start < self._ends[-1]:
                self._ends[-1] = max(end, self._ends[-1])
            else:
                self._starts.append(start)
                self._ends.append(end)

    def overlaps(self, start: int, end: int) -> bool:
        """Touching is not overlapping. An empty span overlaps what it lies strictly inside."""
        index = bisect_left(self._starts, end)
        return index > 0 and start < self._ends[index - 1]
