"""Moves as SVG: the share of papers that have each label, and a strip for each paper."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from annotator.domain.wording import counted
from annotator.exploring.svg import Element, add
from annotator.exploring.typesetting import shorten, width
from annotator.results.drawing import (
    INK,
    LONGEST_NAME,
    SMALL,
    WIDTH,
    Address,
    add_name,
    finished,
    new_chart,
    room_for,
)
from annotator.results.move_analysis import MoveAnalysis
from annotator.results.move_tables import Groups, behind
from annotator.results.moves import GAP

_BAND, _LANES = 18, 24  # the heights of a strip's blocks, and at most of the lines under them


@dataclass(frozen=True, slots=True)
class Look:
    name: str
    tag: str
    colour: str


@dataclass(frozen=True, slots=True)
class Strip:
    paper: str
    group: str
    runs: Sequence[tuple[int, int]]  # as `Moves.runs` gives them
    starts: Sequence[int] = ()  # of each run, where they may overlap

    @property
    def size(self) -> int:
        if self.starts:
            return max(at + size for at, (_, size) in zip(self.starts, self.runs, strict=True))
        return sum(length for _, length in self.runs)


def draw_statuses(
    analysis: MoveAnalysis, groups: Groups, looks: Sequence[Look], address: Address | None = None
) -> str:
    """A bar for each label and group, against the thresholds."""
    drawing, limits = (
        new_chart(f"The share of papers that have each {analysis.noun}"),
        analysis.thresholds,
    )
    names = room_for([look.name for look in looks])
    left = names + (
        0 if list(groups) == [None] else room_for(list(map(analysis.group_name, groups)))
    )
    scale, (line, gap) = WIDTH - 210 - left, (26, 0) if len(groups) == 1 else (18, 10)
    y = 32
    for code, look in enumerate(looks):
        add_name(drawing, look.name, names, y, font_weight="bold")
        for group in groups:
            moves = analysis.moves(group)
            having, papers = moves.labels[code].papers, len(moves.papers)
            if left > names:
                add_name(drawing, analysis.group_name(group), left, y)
            link = address(behind(analysis, group, (code,), "papers")) if address and having else ""
            bar = add(drawing, "a", href=link, tabindex=-1) if link else drawing
            add(
                bar,
                "rect",
                x=left,
                y=y - 7,
                width=scale * having / papers,
                height=14,
                fill=look.colour,
            )
            text = f"{having:,} of {papers:,}, {limits.status(having, papers)}"
            add(bar, "text", text, x=left + scale + 12, y=y + 4)
            y += line
        y += gap
    bottom = y - gap - line // 2
    add(drawing, "path", d=f"M{left} 18V{bottom}", stroke=INK, opacity=".3")
    # One line is named above the bars and one below, so that close thresholds stay legible.
    for name, least, at in (
        ("obligatory", limits.obligatory, 12),
        ("conventional", limits.conventional, bottom + 14),
    ):
        x = left + scale * least / 100
        add(drawing, "path", d=f"M{x:.1f} 18V{bottom}", stroke=INK, stroke_dasharray="3 3")
        text = f"{name}: {least}% of papers"
        add(drawing, "text", text, x=x, y=at, font_size=SMALL, text_anchor="middle")
    return finished(drawing, bottom + 22, "" if address else analysis.file_note)


def draw_strips(
    analysis: MoveAnalysis,
    strips: Sequence[Strip],
    looks: Sequence[Look],
    address: Callable[[str], str] | None = None,
) -> str:
    """A move is a block with its tag and, below that, a line at a height of its label's own.

    So a block that is too narrow for its tag can still be read without its colour. Moves
    that may overlap have a lane for each label instead.
    """
    drawing = new_chart(f"Each paper's {analysis.noun}s, from its start to its end")
    overlap = any(strip.starts for strip in strips)
    lane = max(min(8.0, 72 / len(looks)), 4.0) if overlap else min(3.0, _LANES / len(looks))
    height = max(lane * len(looks), _BAND + 10) if overlap else _BAND + 2 + lane * len(looks)
    left = room_for([text for strip in strips for text in (strip.paper, strip.group)])
    y = _lane_legend(drawing, looks) if overlap else _legend(drawing, looks, lane, height)
    for strip in strips:
        size = strip.size
        row = add(drawing, "a", href=address(strip.paper)) if address else add(drawing, "g")
        moves = counted(sum(step != GAP for step, _ in strip.runs), analysis.noun)
        add(row, "title", f"{strip.paper}: {moves} in {counted(size, 'sentence')}")
        add_name(row, strip.paper, left, y + _BAND / 2)
        if strip.group:
            add_name(row, strip.group, left, y + _BAND + 6, font_size=SMALL)
        body = add(row, "g", transform=f"translate({left} {y:.1f})", font_size=SMALL)
        if overlap:
            _lanes(body, strip, looks, lane, (WIDTH - 90 - left) / size)
        else:
            _strip(body, strip.runs, looks, lane, (WIDTH - 90 - left) / size)
        text = counted(size, "sentence")
        add(row, "text", text, x=WIDTH - 82, y=y + _BAND / 2 + 4, font_size=SMALL)
        y += height + 12
    return finished(drawing, round(y), "" if address else analysis.file_note)


def _strip(
    body: Element, runs: Sequence[tuple[int, int]], looks: Sequence[Look], lane: float, scale: float
) -> None:
    """One path holds all of a label's blocks, which keeps a long paper's strip small."""
    paths, tags, x = defaultdict[int, str](str), [], 0.0
    for step, length in runs:
        room = length * scale
        if step != GAP:
            paths[step] += f"M{x:.1f} 0h{room:.1f}"
            tags += [(looks[step].tag, x + 3)] * (width(looks[step].tag, SMALL) + 5 < room)
        elif not length:
            paths[GAP] += f"M{x:.1f} -4v{_BAND + 8}"
        x += room
    add(body, "rect", y=_BAND, width=x, height=2 + lane * len(looks), opacity=".06")
    for step, path in sorted(paths.items(), reverse=True):
        if step == GAP:
            add(body, "path", d=path, stroke=INK, stroke_width=2)
            continue
        band = {"stroke": looks[step].colour, "stroke_width": _BAND, "opacity": ".55"}
        add(body, "path", None, d=path, transform=f"translate(0 {_BAND // 2})", **band)
        down = f"translate(0 {_BAND + 1 + lane * (step + 0.5):.1f})"
        add(body, "path", d=path, transform=down, stroke=INK, stroke_width=2, opacity=".75")
    for tag, start in tags:
        add(body, "text", tag, x=start, y=_BAND - 5)


def _lanes(body: Element, strip: Strip, looks: Sequence[Look], lane: float, scale: float) -> None:
    paths, height = defaultdict[int, str](str), lane * len(looks)
    for (step, length), start in zip(strip.runs, strip.starts, strict=True):
        if step != GAP:
            paths[step] += f"M{start * scale:.1f} {lane * (step + 0.5):.1f}h{length * scale:.1f}"
        elif not length:
            paths[GAP] += f"M{start * scale:.1f} -4v{height + 8:.1f}"
    for code in range(len(looks)):
        shade = ".04" if code % 2 else ".08"
        add(body, "rect", y=lane * code, width=strip.size * scale, height=lane, opacity=shade)
    for step, path in sorted(paths.items(), reverse=True):
        colour, thickness = (INK, 2.0) if step == GAP else (looks[step].colour, lane - 1)
        add(body, "path", d=path, stroke=colour, stroke_width=thickness)


def _lane_legend(drawing: Element, looks: Sequence[Look]) -> float:
    """Gives where the strips can begin."""
    opening = "Lanes from the top:"
    add(drawing, "text", opening, y=14, font_size=SMALL)
    x, y = width(opening, SMALL) + 10, 14.0
    for look in looks:
        name = shorten(look.name, SMALL, LONGEST_NAME)
        room = width(name, SMALL) + 30
        if x + room > WIDTH:
            x, y = 0.0, y + 18
        add(drawing, "rect", x=x, y=y - 8, width=14, height=8, fill=look.colour)
        add(drawing, "text", name, x=x + 18, y=y, font_size=SMALL)
        x += room
    return y + 18


def _legend(drawing: Element, looks: Sequence[Look], lane: float, height: float) -> float:
    """Gives where the strips can begin."""
    x, y = 0.0, 2.0
    for code, look in enumerate(looks):
        block = width(look.tag, SMALL) + 8
        name = shorten(look.name, SMALL, LONGEST_NAME) if look.name != look.tag else ""
        room = block + width(name, SMALL) + 16
        if x + room > WIDTH:
            x, y = 0.0, y + height + 8
        key = add(drawing, "g", transform=f"translate({x:.1f} {y:.1f})", font_size=SMALL)
        _strip(key, [(code, 1)], looks, lane, block)
        add(key, "text", name, x=block + 4, y=_BAND - 5)
        x += room
    return y + height + 22
