"""Shares as an SVG chart."""

from collections.abc import Sequence
from math import ceil

from annotator.domain.wording import counted, percent
from annotator.exploring.svg import Element, add
from annotator.exploring.typesetting import shorten, width
from annotator.results.drawing import (
    INK,
    SMALL,
    TEXT,
    WIDTH,
    Address,
    add_name,
    finished,
    new_chart,
    room_for,
)
from annotator.results.frequencies import Frequencies, Group
from annotator.results.wording import file_note, interval_note, pair_note

MOST_SIDE_BY_SIDE = 3  # groups; more get a row each
_MOST_COLUMNS = 5
_MARGIN, _TOP = 50, 8
_NARROW, _SHORTEST_AXIS = 360, 200


def draw_shares(
    found: Frequencies,
    groups: Sequence[int],
    colours: Sequence[str],
    address: Address | None = None,
    narrow: bool = False,
) -> str:
    """Of these groups, or of all papers if there are none.

    It is for a page with an `address`, for a phone if `narrow`, and else for a file.
    """
    shown = [found.group(index) for index in groups] or [found.group()]
    drawing = new_chart("Each label's share" + f" by {found.groups.heading}" * bool(groups))
    side_by_side = len(shown) <= MOST_SIDE_BY_SIDE
    labels = found.units.names if side_by_side or not found.given else found.given
    colour_of = dict(zip(found.units.names, colours, strict=True))
    colour_of = {name: colour_of[name] for name in labels}
    chart = _Chart(drawing, colour_of, address, _NARROW if narrow else WIDTH)
    if side_by_side:
        height = chart.bars(shown, named=bool(groups))
    elif found.units.multiple:
        height = chart.columns_of_bars(shown)
    else:
        height = chart.divided_bars(shown, found.units.kind)
    if address or narrow:
        return finished(drawing, height, across=chart.across)
    note = f"{file_note(found, labels)} {interval_note(found) * side_by_side}"
    if len(groups) == 2:
        note = f"{pair_note(found, groups)} {note}"
    return finished(drawing, height, note.strip())


class _Chart:
    """Each way of drawing gives the height that it took."""

    def __init__(
        self, drawing: Element, colours: dict[str, str], address: Address | None, across: int
    ) -> None:
        self.drawing, self.colours, self.address = drawing, colours, address
        self.across = across  # long names widen it

    @property
    def right(self) -> int:
        return self.across - _MARGIN

    def bars(self, groups: Sequence[Group], named: bool) -> int:
        """A bar for each label and group, with its interval as a line."""
        names = room_for(list(self.colours))
        left = names + (room_for([group.name for group in groups]) if named else 0)
        line, gap = (18, 10) if named else (26, 0)
        every = [each for group in groups for each in group.labels.values()]
        highest = max(each.interval[1] if each.interval else each.share or 0 for each in every)
        top = max(ceil(highest * 10 - 1e-9), 1) / 10
        bottom = _TOP + len(self.colours) * (line * len(groups) + gap) - gap
        self._axis(left, top, bottom)
        scale, y = (self.right - left) / top, _TOP + line / 2
        for name, colour in self.colours.items():
            add_name(self.drawing, name, names, y, font_weight="bold")
            for group in groups:
                each = group.labels[name]
                if named:
                    add_name(self.drawing, group.name, left, y)
                bar = self._part(group, name, named)
                length = (each.share or 0) * scale
                box = {"x": left, "y": y - 7, "width": length, "height": 14}
                add(bar, "rect", None, **box, fill=colour, opacity=".75")
                low, high = (left + end * scale for end in each.interval or (0, 0))
                if high > low:
                    path = f"M{low:.1f} {y - 3}v6m0-3H{high:.1f}m0-3v6"
                    add(bar, "path", d=path, stroke=INK, fill="none")
                text = "none labelled" if each.share is None else percent(each.share)
                add(bar, "text", text, x=max(high, left + length) + 6, y=y + 4)
                y += line
            y += gap
        return bottom + 24

    def divided_bars(self, groups: Sequence[Group], kind: str) -> int:
        """A bar for each group, divided among the labels."""
        left, line = room_for([group.name for group in groups]), 24
        bottom = _TOP + line * len(groups)
        self._axis(left, 1.0, bottom)
        for row, group in enumerate(groups):
            x, y = float(left), _TOP + line * (row + 0.5)
            add_name(self.drawing, group.name, left, y)
            add(
                self.drawing,
                "text",
                f"{group.labelled:,}",
                x=self.right + 6,
                y=y + 4,
                font_size=SMALL,
            )
            if not group.labelled:
                text = f"{counted(group.units, kind)}, none labelled"
                add(self.drawing, "text", text, x=x + 4, y=y + 4, font_size=SMALL)
            for name, each in group.labels.items():
                if length := (each.share or 0) * (self.right - left):
                    part, colour = self._part(group, name, named=True), self.colours[name]
                    box = {"x": x, "y": y - 10, "width": max(length - 1, 0.5), "height": 20}
                    add(part, "rect", None, **box, fill=colour)
                    texts = (f"{name} {percent(each.share or 0)}", name, "")
                    text = next(
                        text for text in texts if not text or width(text, SMALL) + 8 < length
                    )
                    add(part, "text", text, x=x + 4, y=y + 4, font_size=SMALL, fill=_ink_on(colour))
                    x += length
        return self._legend(left, bottom + 42, kind)

    def columns_of_bars(self, groups: Sequence[Group]) -> int:
        """A column for each label, since shares that overlap cannot divide one bar."""
        left, line, names = room_for([group.name for group in groups]), 20, list(self.colours)
        columns = ceil(len(names) / ceil(len(names) / (_MOST_COLUMNS * self.across // WIDTH)))
        self.across = max(self.across, left + _SHORTEST_AXIS)
        room, y = (self.across - left) / columns, _TOP + line // 2
        highest = max(each.share or 0 for group in groups for each in group.labels.values())
        for first in range(0, len(names), columns):
            places = [(x, left + at * room) for at, x in enumerate(names[first : first + columns])]
            for name, x in places:
                heading = shorten(name, TEXT, room - 8, bold=True)
                add(self.drawing, "text", heading, x=x, y=y + 4, font_weight="bold")
            for group in groups:
                y += line
                add_name(self.drawing, group.name, left, y)
                for name, x in places:
                    share, part = group.labels[name].share, self._part(group, name, named=True)
                    length = (share or 0) / (highest or 1) * (room - 48)
                    box = {"x": x, "y": y - 7, "width": length, "height": 14}
                    add(part, "rect", None, **box, fill=self.colours[name], opacity=".75")
                    text = "–" if share is None else percent(share)
                    add(part, "text", text, x=x + length + 4, y=y + 4, font_size=SMALL)
            y += line + 12
        return y - line

    def _part(self, group: Group, name: str, named: bool) -> Element:
        each = group.labels[name]
        behind = {"label": name} | ({"group": group.name} if named else {})
        if self.address and each.count:
            part = add(self.drawing, "a", href=self.address(behind), tabindex=-1)
        else:
            part = add(self.drawing, "g")
        add(part, "title", f"{name}{f' in {group.name}' * named}: {percent(each.share or 0)}")
        return part

    def _axis(self, left: int, top: float, bottom: int) -> None:
        self.across = max(self.across, left + _SHORTEST_AXIS + _MARGIN)
        step = 2 if top <= 0.1 else 5 if top <= 0.3 else 10 if top <= 0.7 else 20
        for tick in range(0, round(top * 100) + 1, step):
            x = left + (self.right - left) * tick / 100 / top
            add(self.drawing, "path", d=f"M{x:.1f} {_TOP}V{bottom + 3}", stroke=INK, opacity=".15")
            text = {"font_size": SMALL, "text_anchor": "middle"}
            add(self.drawing, "text", f"{tick}%", x=x, y=bottom + 16, **text)

    def _legend(self, left: int, y: int, kind: str) -> int:
        x = float(left)
        for name, colour in [*self.colours.items(), (f"At right: {kind}s labelled", "none")]:
            room = width(name, 12) + 30
            if x + room > self.across and x > left:
                x, y = left, y + 20
            add(self.drawing, "rect", x=x, y=y - 10, width=12, height=12, fill=colour)
            add(self.drawing, "text", name, x=x + 17, y=y, font_size=12)
            x += room
        return y + 10


def _ink_on(colour: str) -> str:
    red, green, blue = bytes.fromhex(colour[1:])
    return "#000" if 0.299 * red + 0.587 * green + 0.114 * blue > 110 else "#fff"
