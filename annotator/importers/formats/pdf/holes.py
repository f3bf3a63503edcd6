"""Formulas that are drawn as pictures, and so leave holes in the lines of the text."""

from bisect import bisect_left
from collections import Counter
from dataclasses import replace
from itertools import pairwise
from statistics import median

from annotator.importers.draft import FORMULA
from annotator.importers.formats.pdf.lines import Line, make_line
from annotator.importers.formats.pdf.words import Word

_FEWEST_HOLES = 6  # that cannot be anything else
_STOPS = (",", ".", ";")


def with_holes_filled(pages: list[list[Line]]) -> list[list[Line]]:
    """The pieces of each line rejoined, with `FORMULA` between them, in a paper that has holes."""
    lines = [line for page in pages for line in page if len(line.words) > 5]
    stranded = Counter(
        (line.size, line.font) for line in lines if " ," in line.text and _strands_a_comma(line)
    )
    if not stranded or stranded.most_common(1)[0][1] < _FEWEST_HOLES:
        return pages
    (size, _), _ = stranded.most_common(1)[0]
    return [_filled(page, size) for page in pages]


def _strands_a_comma(line: Line) -> bool:
    return any(
        after.text == "," and before.text.isalpha() and after.left - before.right > 0.6 * line.size
        for before, after in pairwise(line.words)
    )


def _filled(lines: list[Line], size: float) -> list[Line]:
    """A line of text spans its column, and shows where the pieces of the next few rows belong."""
    own = [line for line in lines if line.size == size]
    heights = [line.y for line in own]
    long = [line for line in own if len(line.words) > 6]
    edges = Counter((round(line.left), round(line.right)) for line in long)
    columns = [column for column, count in edges.most_common(3) if count > 2]
    changes: dict[Line, Line | None] = {}
    for left, right in columns:
        for line in own:
            if line in changes or not left - 2 < line.left <= line.right < right + 2:
                continue
            start, end = (bisect_left(heights, line.y + reach * size) for reach in (-1.5, 1.5))
            near = [x for x in own[start:end] if left - 2 < x.left and x.right < right + 2]
            row = [x for x in near if abs(x.y - line.y) < 0.3 * size and x not in changes]
            others = [word for x in near if x not in row for word in x.words]
            if sum(word.text.islower() for word in others) < 4:
                continue
            words = sorted((word for x in row for word in x.words), key=lambda word: word.left)
            goes_on = any(x.y > line.y + 0.3 * size and x.text[0].islower() for x in near)
            changes |= dict.fromkeys(row)
            filled = _with_formulas(words, left, right if goes_on else 0)
            changes[line] = replace(make_line(filled, line.page), gaps=0)
    return [kept for line in lines if (kept := changes.get(line, line))]


def _with_formulas(words: list[Word], left: float, right: float) -> list[Word]:
    first, last = words[0], words[-1]
    size = max(word.size for word in words)

    def formula(start: float, end: float) -> Word:
        return replace(first, text=FORMULA, left=start, right=end, spaced=True)

    gaps = [after.left - before.right for before, after in pairwise(words)]
    space = min(median(gaps), 0.6 * size) if gaps else 0
    set_in = first.left - left
    opens = (set_in > 0.4 * size and first.text.startswith(_STOPS)) or (
        set_in > 3 * size and first.text[0].islower()
    )
    filled = [formula(left, first.left), first] if opens else [first]
    for (before, word), gap in zip(pairwise(words), gaps, strict=True):
        stop = word.text.startswith((*_STOPS, ")"))
        widest = 2 * size if before.text[-1] in ".:?!)" else space + 0.55 * size
        if gap > (0.6 * size if stop else widest):
            opened = before.text[-1] == "("
            hole = formula(before.right + (0 if opened else 0.2 * size), word.left)
            filled.append(replace(hole, spaced=not opened))
            word = replace(word, spaced=not stop)
        filled.append(word)
    if right - last.right > size and last.text[-1] not in ".?!":
        filled.append(formula(last.right + 0.2 * size, right))
    return filled
