"""Lines stacked into boxes, and a page's boxes put in reading order."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise

from annotator.importers.formats.pdf.lines import Line, same_size
from annotator.importers.formats.pdf.wording import (
    EQUATION_NUMBER,
    YEAR,
    length_in_words,
    names_references,
)
from annotator.importers.formats.pdf.words import Font
from annotator.importers.spans import merged

_DEEPEST_CUT = 12
_NARROWEST_GAP = 2  # points

Spacings = Mapping[tuple[float, Font | None], float]
Spans = list[tuple[float, float]]


@dataclass(slots=True, eq=False)
class Box:
    """Lines in one size of type, evenly spaced one under another."""

    lines: list[Line]
    left: float
    right: float
    top: float
    bottom: float


def line_spacings(pages: list[list[Line]]) -> Spacings:
    """For each size of type, and each font in it, the commonest distance from line to line."""
    distances: dict[tuple[float, Font | None], Counter[float]] = defaultdict(Counter)
    for lines in pages:
        last: dict[tuple[float, bool], Line] = {}
        middle = (min(line.left for line in lines) + max(line.right for line in lines)) / 2
        for line in lines:
            if length_in_words(line.text) < 4 or line.gaps:
                continue
            side = (line.size, line.left < middle)
            above, last[side] = last.get(side), line
            if above and 0.9 < (line.y - above.y) / line.size < 3.2:
                distance = round((line.y - above.y) * 2) / 2
                distances[line.size, None][distance] += 1
                distances[line.size, line.font][distance] += 1
    commonest = {kind: counts.most_common(1)[0] for kind, counts in distances.items()}
    return {
        (size, font): distance
        for (size, font), (distance, count) in commonest.items()
        if count >= 3 or distance < 1.6 * size
    }


def find_boxes(lines: list[Line], spacings: Spacings) -> list[Box]:
    """The boxes of a page in reading order, from its lines from top to bottom."""
    stacks: list[list[Line]] = []
    open_stacks: list[list[Line]] = []
    for line in lines:
        spacing = spacings.get((line.size, line.font)) or spacings.get((line.size, None), 0)
        reach = max(1.18 * spacing, 1.42 * line.size)
        open_stacks = [s for s in open_stacks[-40:] if line.y - s[-1].y < 4 * s[-1].size]
        above = [stack for stack in open_stacks if _is_over(stack[-1], line)]
        nearest = max(above, key=lambda stack: stack[-1].y, default=None)
        if (
            nearest
            and _same_type(nearest[-1], line)
            and 0.5 * line.size < line.y - nearest[-1].y <= reach
            and sum(abs(stack[-1].y - nearest[-1].y) < 1 for stack in above) == 1
        ):
            nearest.append(line)
        else:
            stacks.append([line])
            open_stacks.append(stacks[-1])
    return _in_order([_box(stack) for stack in stacks], 0)


def _is_over(above: Line, line: Line) -> bool:
    shared = min(above.right, line.right) - max(above.left, line.left)
    if shared < 0 and any(EQUATION_NUMBER.match(each.text) for each in (above, line)):
        return False  # it ends one column, across a narrow gutter from the next
    aligned = abs(above.left - line.left) < 4 * line.size and shared > -line.size
    return aligned or shared > 0.5 * min(above.width, line.width)


def _same_type(above: Line, line: Line) -> bool:
    """A heading that is run into its paragraph may be of another size."""
    if same_size(above.size, line.size):
        return True
    last, first = above.words[-1], line.words[0]
    level = abs(last.y - above.y) < 0.5 and abs(first.y - line.y) < 0.5
    return level and last.size == first.size and last.font == first.font and len(above.words) > 4


def _box(lines: list[Line]) -> Box:
    rights = sorted(line.right for line in lines)
    # A line or two that overrun into the gutter must not hide the gutter.
    usual = rights[len(rights) // 2]
    justified = sum(abs(right - usual) < 1 for right in rights) > max(1, len(rights) / 3)
    right = usual if justified else rights[-2] if len(lines) > 5 else rights[-1]
    top, bottom = lines[0].y - 0.7 * lines[0].size, lines[-1].y + 0.1 * lines[-1].size
    return Box(lines, min(line.left for line in lines), right, top, bottom)


def _in_order(boxes: list[Box], depth: int) -> list[Box]:
    """Cut into bands that keep their columns, each band into columns, and so on inwards."""
    if len(boxes) > 1 and depth < _DEEPEST_CUT:
        parts = _bands(boxes)
        if len(parts) == 1:
            parts = _columns(boxes)
        if len(parts) > 1:
            return [box for part in parts for box in _in_order(part, depth + 1)]
    return sorted(boxes, key=lambda box: (box.top, box.left))


def _bands(boxes: list[Box]) -> list[list[Box]]:
    """White space across the page ends a band only if the columns change there."""
    bands: list[list[list[Box]]] = []
    spans: Spans = []
    for strip in _strips(boxes):
        own = _spans(strip)
        together = merged(spans + own, _NARROWEST_GAP)
        if bands and _shares_gutter(together, spans, own) and not _starts_afresh(strip, bands[-1]):
            bands[-1].append(strip)
            spans = together
        else:
            bands.append([strip])
            spans = own
    parts: list[list[Box]] = []
    for strips in bands:
        band = [box for strip in strips for box in strip]
        if len(strips) > 1 and _has_columns(band):
            while parts and _tops(parts[-1], band):
                band = parts.pop() + band
            parts.append(band)
        else:
            parts += strips
    return parts


def _tops(strip: list[Box], band: list[Box]) -> bool:
    """Whether what stands above some columns is the start of them.

    Beside a picture, one column starts alone. And a first row may have been put with what is
    centred above it, whose gaps it also fits.
    """
    spans = _spans(band)
    if any(all(x - 2 < box.left and box.right < end + 2 for box in strip) for x, end in spans):
        return True
    first = min(band, key=lambda box: box.top)
    size = first.lines[0].size
    close = first.top - max(box.bottom for box in strip) < 1.5 * size
    row = all(len(box.lines) < 3 and box.lines[0].size < 1.3 * size for box in strip)
    return close and row and len(_columns(strip + band)) == len(spans)


def _strips(boxes: list[Box]) -> list[list[Box]]:
    strips: list[list[Box]] = []
    bottom = float("-inf")
    for box in sorted(boxes, key=lambda box: box.top):
        if box.top > bottom:
            strips.append([])
        strips[-1].append(box)
        bottom = max(bottom, box.bottom)
    return strips


def _has_columns(band: list[Box]) -> bool:
    """A few lines scattered over a title page leave gaps too."""
    lengths = (
        sum(len(line.text) for box in column for line in box.lines) for column in _columns(band)
    )
    return sum(length > 100 for length in lengths) > 1


def _shares_gutter(together: Spans, above: Spans, below: Spans) -> bool:
    if len(together) == 1:
        return False
    # A margin note leaves one gutter open all down a page whose other columns change.
    return len(together) >= min(_wide(above), 3) and _wide(together) >= _wide(below)


def _wide(spans: Spans) -> int:
    return sum(right - left > 120 for left, right in spans)


def _starts_afresh(strip: list[Box], above: list[list[Box]]) -> bool:
    """References or notes in small type may start across the page, under columns that end level."""
    first = min(strip, key=lambda box: box.left)
    if strip[0].top - max(box.bottom for box in above[-1]) < first.lines[0].size:
        return False
    text = max((box for boxes in above[-8:] for box in boxes), key=lambda box: len(box.lines))
    headed = bool(names_references(first.lines[0].text))
    others = [box for box in strip if box is not first or not headed]
    if headed and _list_goes_on(first, [box for boxes in above for box in boxes]):
        return False
    small = all(box.lines[0].size < 0.96 * text.lines[0].size for box in others)
    return small and (
        headed
        or (
            len(text.lines) > 3
            and len(_columns(strip)) > 1
            and first.lines[0].text.lstrip("[(")[0] == "1"
        )
    )


def _list_goes_on(heading: Box, above: list[Box]) -> bool:
    """Whether a list that begins low in one column already fills the top of the next."""
    beyond = [box for box in above if box.left > heading.left + 120]
    own = [line for box in above if box not in beyond for line in box.lines]
    usual = Counter(line.size for line in own).most_common(1)
    lines = [line for box in beyond for line in box.lines]
    in_text_size = sum(same_size(line.size, size) for line in lines for size, _ in usual)
    dated = sum(bool(YEAR.search(line.text)) for line in lines)
    edge = min((line.left for line in lines), default=0)
    hanging = sum(0.5 < (line.left - edge) / line.size < 3 for line in lines) > 0.4 * len(lines)
    return (hanging or in_text_size < 0.2 * len(lines)) and dated > len(lines) / 8


def _spans(boxes: list[Box]) -> Spans:
    """The stretches of x that they cover."""
    return merged(((box.left, box.right) for box in boxes), _NARROWEST_GAP)


def _columns(boxes: list[Box]) -> list[list[Box]]:
    starts = [left for left, _ in _spans(boxes)]
    return [
        [box for box in boxes if left <= box.left < right]
        for left, right in pairwise([*starts, float("inf")])
    ]
