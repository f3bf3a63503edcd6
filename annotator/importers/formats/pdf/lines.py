"""Words gathered into lines, none of which crosses from one column to the next."""

import re
from bisect import bisect_left
from collections import Counter, defaultdict
from dataclasses import dataclass, replace
from itertools import groupby, pairwise
from statistics import median
from unicodedata import normalize

from annotator.importers.formats.pdf.words import Font, Word
from annotator.importers.literal import is_literal
from annotator.importers.notation import fraction, lowered

# Superscripts travel inside the text between two characters that Unicode reserves for such use.
RAISE, LOWER = "\ufdd0", "\ufdd1"

# Distances are in ems.
_WIDEST_SPACE = 3.0
_NARROWEST_GUTTER = 0.8
_CELL_GAP = 1.5
_TAB = 4.5

_STRUCK = re.compile("\u0338 ?(.?)")
_LABEL = re.compile(r"[\[(]?\w{1,3}(\.\d+)*[.\])]?|[•▪◦●■–-]")


@dataclass(slots=True, eq=False)
class Line:
    """`size`, `font` and the baseline `y` are those of most of its letters."""

    words: list[Word]
    text: str
    marked: str  # the text with its superscripts between RAISE and LOWER
    page: int
    left: float
    right: float
    y: float
    size: float
    font: Font
    gaps: int  # wide spaces, as between the cells of a table

    @property
    def width(self) -> float:
        return self.right - self.left


def same_size(one: float, other: float) -> bool:
    return abs(one - other) <= 0.035 * max(one, other)


def find_lines(words: list[Word], page: int) -> list[Line]:
    """The lines of a page, from top to bottom."""
    initials = [word for word in words if len(word.text) == 1 and word.text.isupper()]
    usual = Counter(word.size for word in words).most_common(1)[0][0] if words else 0
    initials = [word for word in initials if word.size > 2 * usual]
    drop_caps = [word for word in initials[:20] if _is_drop_cap(word, words)]
    if drop_caps:
        words = [word for word in words if word not in drop_caps]
    runs = _join_strays(_cut_at_gutters(_runs(words)))
    lines = sorted((make_line(run, page) for run in runs), key=lambda line: line.y)
    lines = _join_stretched(_join_spread(lines))
    _trim_overruns(lines)
    for letter in drop_caps:
        _restore_drop_cap(letter, lines)
    return lines


def make_line(words: list[Word], page: int) -> Line:
    letters: dict[tuple[float, Font], int] = defaultdict(int)
    for word in words:
        letters[word.size, word.font] += len(word.text)
    size, font = max(letters, key=letters.__getitem__)
    y = next(word.y for word in words if word.size == size and word.font == font)
    if len(letters) > 1:
        # Small capitals, or a long list of raised numbers, may outnumber the line's own type.
        largest = max(words, key=lambda word: word.size if word.text[0].isalpha() else 0)
        raised = largest.y - y > 0.2 * largest.size
        if size < largest.size < 1.7 * size and (
            raised or all(word.text.upper() == word.text for word in words)
        ):
            size, y = largest.size, largest.y
    marked, gaps = _spell(words, size, y)
    text = marked.replace(RAISE, "").replace(LOWER, "")
    right = max(word.right for word in words[-3:])
    return Line(words, text, marked, page, words[0].left, right, y, size, font, gaps)


def _spell(words: list[Word], size: float, y: float) -> tuple[str, int]:
    parts: list[str] = []
    gaps, edge = 0, words[0].left
    tracking = _tracking(words)
    for word in _with_fractions(words, size, y):
        gap = (word.left - edge) / size
        if parts and (gap > 0.15 + tracking or (word.spaced and gap > -0.3 and not tracking)):
            parts.append(" ")
            gaps += gap > _CELL_GAP and len(parts) > 2
        if y - word.y > 0.15 * size and word.size < 0.92 * size:
            parts.append(RAISE + word.text + LOWER)
        elif word.y - y > 0.08 * size and word.size < 0.92 * size:
            parts.append(lowered(word.text))
        else:
            parts.append(word.text)
        edge = max(edge, word.right)
    marked = "".join(parts).replace(LOWER + RAISE, "").replace(f"{LOWER} {RAISE}", " ")
    if "\u0338" in marked:  # TeX draws the stroke of ≠ before its sign
        marked = _STRUCK.sub(lambda x: normalize("NFC", x[1] + "\u0338"), marked)
    return marked, gaps


def _with_fractions(words: list[Word], size: float, y: float) -> list[Word]:
    """Small type that is centred over small type is a fraction, unless it clings to a letter."""
    if is_literal() or all(word.size >= 0.92 * size for word in words):
        return words
    result: list[Word] = []
    for is_small, group in groupby(words, lambda word: word.size < 0.92 * size):
        run = list(group)
        above = [word for word in run if y - word.y > 0.2 * size]
        below = [word for word in run if word.y - y > 0.2 * size]
        if is_small and above and below and len(above) + len(below) == len(run):
            left, right = min(x.left for x in run), max(x.right for x in run)
            middles = [(side[0].left + side[-1].right) / 2 for side in (above, below)]
            clings = result and result[-1].text[-1].isalpha() and left - result[-1].right < size / 9
            is_limits = result and result[-1].text[-1] in "∑∏∫⋃⋂)]|"
            if abs(middles[0] - middles[1]) < 0.06 * size and not (clings or is_limits):
                text = fraction(*("".join(x.text for x in side) for side in (above, below)))
                is_mixed = bool(result) and result[-1].text[-1].isdecimal()
                spaced = run[0].spaced or is_mixed
                run = [Word(text, left, right, y, size, run[0].font, spaced)]
        result += run
    return result


def _tracking(words: list[Word]) -> float:
    """The space, in ems, between the letters of a line set like H E A D I N G."""
    if len(words) < 5 or len(words[1].text) > 3:
        return 0
    if sum(len(word.text) == 1 and word.text.isalpha() for word in words) < 0.6 * len(words):
        return 0
    if any(word.font.maths or word.font.italic for word in words):
        return 0
    gap = median((after.left - before.right) / after.size for before, after in pairwise(words))
    return gap if 0.05 < gap < 0.7 else 0


def _runs(words: list[Word]) -> list[list[Word]]:
    """Words that follow each other both in the file and along a baseline."""
    runs: list[list[Word]] = []
    last = anchor = None
    for word in words:
        if last and anchor:
            em = max(word.size, anchor.size)
            gap = (word.left - last.right) / em
            reach = _WIDEST_SPACE if word.size == anchor.size or len(runs[-1]) < 2 else _CELL_GAP
            # A tall sign and its limits, in a formula within a line, stray far from the baseline.
            tall = gap < 0.6 and (word.font.maths or (last.font.maths and word.size < 0.75 * em))
            level = abs(word.y - anchor.y) < (0.95 if tall and len(runs[-1]) > 1 else 0.6) * em
            if level and gap < reach and word.left > last.left - em:
                if word.text != last.text or abs(word.left - last.left) > 0.1 * em:  # overprinted
                    runs[-1].append(word)
                last = word
                if word.size >= anchor.size and not word.font.maths:
                    anchor = word
                continue
        runs.append([word])
        last = anchor = word
    return runs


def _cut_at_gutters(runs: list[list[Word]]) -> list[list[Word]]:
    """Some files draw a page row by row. A gutter is then a gap that ends at one x in many rows."""
    gaps = [
        [
            index
            for index, (before, after) in enumerate(pairwise(run), 1)
            if after.left - before.right > _NARROWEST_GUTTER * after.size
        ]
        for run in runs
    ]
    edges = Counter(
        round(run[index].left)
        for run, indices in zip(runs, gaps, strict=True)
        for index in indices
        if 4 <= index <= len(run) - 4
    )
    gutters = [x for x, rows in edges.items() if rows >= 6]
    if not gutters:
        return runs
    cut: list[list[Word]] = []
    for run, indices in zip(runs, gaps, strict=True):
        starts = [
            index
            for index in indices
            if any(run[index - 1].right < x - 1 < run[index].left for x in gutters)
        ]
        cut += [run[start:end] for start, end in pairwise([0, *starts, len(run)])]
    return cut


def _join_strays(runs: list[list[Word]]) -> list[list[Word]]:
    """Put back the parts of a line that the file draws out of turn: fractions, links, labels."""
    joined: list[list[Word]] = []
    rows: dict[int, list[tuple[Word, list[Word]]]] = defaultdict(list)
    starts = Counter(round(run[0].left) for run in runs if len(run) > 4)
    ends = Counter(round(run[-1].right) for run in runs if len(run) > 4)
    drawn_before = {id(run): before for before, run in pairwise(runs)}
    for run in sorted(runs, key=lambda run: run[0].left):
        anchor = max(run, key=lambda word: (len(word.text) > 2, word.size))
        row = round(anchor.y / 6)
        opens_column = len(run) > 2 and _is_edge(run[0].left, starts)
        for other, host in (*rows[row][-4:], *rows[row - 1][-4:], *rows[row + 1][-4:]):
            em = max(anchor.size, other.size)
            gap = (run[0].left - host[-1].right) / em
            labelled = len(run) > 2 and _is_label(host, ends)
            if labelled and opens_column and gap > _CELL_GAP and host[0].text[-1].isalnum():
                labelled = drawn_before.get(id(run)) is host  # else a cell in the column before
            if (
                abs(anchor.y - other.y) < 0.5 * em
                and em < 2 * min(anchor.size, other.size)
                and not (opens_column and run[0].left - host[0].left > 10 * em)  # an overrun
                and gap
                < (0.6 if not labelled else _WIDEST_SPACE if host[0].text.isalnum() else _TAB)
                and (gap > -1 or _fits_between(run, host))
            ):
                host += run
                host.sort(key=lambda word: word.left)
                break
        else:
            joined.append(run)
            rows[row].append((anchor, run))
    return joined


def _is_label(run: list[Word], ends: Counter[int]) -> bool:
    """An equation's number ends where full lines do, and is no label for the next column."""
    alone = len(run) == 1 and bool(_LABEL.fullmatch(run[0].text))
    return alone and not _is_edge(run[0].right, ends)


def _is_edge(x: float, edges: Counter[int]) -> bool:
    return sum(edges[round(x) + shift] for shift in (-1, 0, 1)) > 4


def _fits_between(run: list[Word], host: list[Word]) -> bool:
    """A line that overruns into the next column lies over that one's words, not among them."""
    if run[-1].right > host[-1].right + 5 * run[0].size:
        return False
    middle = (run[0].left + run[0].right) / 2
    return len(run) < 3 or not any(word.left < middle < word.right for word in host)


def _join_spread(lines: list[Line]) -> list[Line]:
    """Beside a very long word, a justified line may have a few words far and evenly apart."""
    rows: dict[tuple[int, float], list[Line]] = defaultdict(list)
    for line in lines:
        if line.text.count(" ") <= line.gaps + 1:
            rows[round(line.y), line.size].append(line)
    heights = [line.y for line in lines]
    changes: dict[Line, Line | None] = {}
    for (y, size), row in rows.items():
        if len(row) == 1 and not row[0].gaps:
            continue
        row.sort(key=lambda line: line.left)
        near = lines[bisect_left(heights, y - 2.7 * size) : bisect_left(heights, y + 2.7 * size)]
        for full in (x for x in near[:20] if len(x.text) > 25 and not x.gaps and x.size == size):
            parts = [x for x in row if full.left - 2 * size < x.left and x.right < full.right + 1]
            words = [word for part in parts for word in part.words]
            if words and changes.keys().isdisjoint(parts) and _fills_evenly(words, full):
                changes |= dict.fromkeys(parts)
                changes[parts[0]] = replace(make_line(words, full.page), gaps=0)
    return [kept for line in lines if (kept := changes.get(line, line))]


def _fills_evenly(words: list[Word], full: Line) -> bool:
    gaps = (after.left - before.right for before, after in pairwise(words))
    spaces = [gap for gap in gaps if gap > 0.15 * full.size]
    flush = words[0].left < full.left + 2 * full.size and words[-1].right > full.right - 1
    return flush and len(spaces) > 1 and max(spaces) < 1.1 * min(spaces)


def _join_stretched(lines: list[Line]) -> list[Line]:
    """A justified line with a very wide space in it still ends where its neighbours do."""
    joined: list[Line] = []
    for index, line in enumerate(lines):
        last = joined[-1] if joined else None
        if last and abs(last.y - line.y) < 0.5 and last.size == line.size and len(last.words) < 6:
            first, second = (last, line) if last.left < line.left else (line, last)
            if first.right < second.left and any(
                abs(other.right - second.right) < 1
                and abs(other.left - first.left) < 2 * line.size
                and 1 < abs(other.y - line.y) < 1.4 * line.size
                and len(other.words) > 4
                and not other.gaps
                for other in lines[max(index - 5, 0) : index + 5]
            ):
                joined[-1] = replace(make_line(first.words + second.words, line.page), gaps=0)
                continue
        joined.append(line)
    return joined


def _trim_overruns(lines: list[Line]) -> None:
    """An address too long for its column runs on into the next, and would seem to span both."""
    for index, line in enumerate(lines):
        near = [other for other in lines[max(index - 5, 0) : index + 6] if len(other.words) > 3]
        edges = [
            (other.y < line.y, other.right)
            for other in near
            if other.right < line.right - 5
            and abs(other.left - line.left) < 2 * line.size
            and abs(other.y - line.y) < 2.7 * line.size
        ]
        for above, right in edges:
            if above and any(not higher and abs(right - end) < 0.3 for higher, end in edges):
                line.right = right
        for other in near:
            if (
                line.left + 10 * line.size < other.left < line.right + 0.5 * line.size < other.right
                and abs(other.y - line.y) < 0.75 * line.size
            ):
                line.right = other.left - 1.5 * line.size


def _beside(letter: Word, other: Word | Line) -> bool:
    return (
        other.size < letter.size / 1.8
        and -0.3 * letter.size < other.left - letter.right < 1.5 * other.size
        and -0.3 * other.size < letter.y - other.y < 0.8 * letter.size
    )


def _is_drop_cap(letter: Word, words: list[Word]) -> bool:
    return len({round(word.y) for word in words if _beside(letter, word)}) >= 2


def _restore_drop_cap(letter: Word, lines: list[Line]) -> None:
    beside = [line for line in lines if _beside(letter, line)]
    for line in beside:
        line.left = letter.left
    if beside:
        first = beside[0]
        first.text, first.marked = letter.text + first.text, letter.text + first.marked
        first.words[0].text = letter.text + first.words[0].text
