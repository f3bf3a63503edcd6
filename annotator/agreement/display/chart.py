"""Where things go in a chart of kappas: a dot and its interval a line, on one scale."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import floor

from annotator.agreement import wording
from annotator.agreement.display.table import Mark
from annotator.domain.wording import decimal

WIDTH, RIGHT = 720, 660
TOP, LINE, AXIS = 24, 28, 26
_LONGEST_NAME, _LETTER = 26, 7  # letters, and the room for one


@dataclass(frozen=True)
class Dot:
    mark: Mark
    name: str
    text: str
    x: float
    y: float
    ends: tuple[float, float] | None


@dataclass(frozen=True)
class Chart:
    dots: list[Dot]
    ticks: list[tuple[float, str]]
    bands: list[tuple[str, float, float]]  # a reading, where it starts, and its width
    bottom: float
    height: float
    left: float
    width: float = WIDTH


def lay_out(marks: Sequence[Mark]) -> Chart:
    """The scale always runs to 1, and from 0 unless something lies below."""
    marks = [mark for mark in marks if mark.figure["value"] is not None]
    lowest = min((wording.bounds(mark.figure) or [mark.figure["value"]])[0] for mark in marks)
    first = floor(min(lowest, 0) * 5)
    left = 44 + _LETTER * min(max(len(mark.name) for mark in marks), _LONGEST_NAME)

    def x(value: float) -> float:
        return round(left + (RIGHT - left) * (5 * value - first) / (5 - first), 1)

    dots = []
    for line, mark in enumerate(marks):
        value, ends = mark.figure["value"], wording.bounds(mark.figure)
        name = mark.name[: _LONGEST_NAME - 1] + "…" if mark.name[_LONGEST_NAME:] else mark.name
        span = (x(ends[0]), x(ends[1])) if ends else None
        y = TOP + LINE * (line + 0.5)
        dots.append(Dot(mark, name, decimal(value), x(value), y, span))
    edges = {
        "low": (first / 5, wording.MARGINAL),
        "marginal": (wording.MARGINAL, wording.RELIABLE),
        "reliable": (wording.RELIABLE, 1),
    }
    bottom = TOP + LINE * len(marks)
    return Chart(
        dots,
        ticks=[(x(step / 5), decimal(step / 5)) for step in range(first, 6)],
        bands=[(name, x(low), round(x(high) - x(low), 1)) for name, (low, high) in edges.items()],
        bottom=bottom,
        height=bottom + AXIS,
        left=left,
    )
