"""What is printed around the text: line numbers, running heads and feet, and page numbers."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from itertools import pairwise

from annotator.importers.formats.pdf.lines import Line
from annotator.importers.formats.pdf.wording import CAPTION, YEAR
from annotator.importers.formats.pdf.words import Word
from annotator.importers.notes.wording import PAGE_WORD, PAGES, SAME_AUTHOR, SAME_WORK

_PAGE_NUMBER = re.compile(r"(?i)\W*(page )?(\d{1,5}|[ivx]{1,4})( ?(of|/) ?\d+)?\W*(?<![.,;)\]])")
_NOT_A_LETTER = re.compile(r"[\W\d]+")
_NOTE_NUMBER = re.compile(r"\d{1,4}[.)]? ?")
_SHORT_FORM = re.compile(rf"{SAME_WORK}|{SAME_AUTHOR}|.*, {PAGE_WORD} ?{PAGES}\.$")
_EDGE_ROWS = 4


def without_line_numbers(pages: list[list[Word]]) -> list[list[Word]]:
    """Numbers that count the lines of one page show where those of a sparse page stand."""
    stacks = [_margin_stacks(words) for words in pages]
    counting = [
        [stack for stack in found if _counts_lines(stack, words)]
        for words, found in zip(pages, stacks, strict=True)
    ]
    if sum(map(bool, counting)) <= len(pages) / 4:  # a table's rows, or references of one line
        return pages
    places = Counter((round(s[0].right / 10), s[0].size) for found in counting for s in found)

    def in_usual_place(word: Word) -> bool:
        x = round(word.right / 10)
        return sum(places[x + shift, word.size] for shift in (-1, 0, 1)) > max(1, len(pages) / 4)

    kept = []
    for words, found, counted in zip(pages, stacks, counting, strict=True):
        unwanted = {
            id(word)
            for stack in found
            if in_usual_place(stack[0]) or stack in counted
            for word in stack
        }
        kept.append([word for word in words if id(word) not in unwanted] if unwanted else words)
    return kept


def _margin_stacks(words: list[Word]) -> list[list[Word]]:
    """Whole numbers in one size, one under another, with no text running between them."""
    numbers = [word for word in words if len(word.text) < 6 and word.text.isdecimal()]
    stacks: list[list[Word]] = []
    for word in sorted(numbers, key=lambda word: (word.size, word.left)):
        # Numbers may be set flush right, and so begin a digit further left from 10 or 100 on.
        first = stacks[-1][0] if stacks else None
        if first and first.size == word.size and word.left - first.left < 1.3 * word.size:
            stacks[-1].append(word)
        else:
            stacks.append([word])
    lefts, rights = sorted(word.left for word in words), sorted(word.right for word in words)

    def is_clear(stack: list[Word]) -> bool:
        left, right = min(word.left for word in stack), max(word.right for word in stack)
        crossing = bisect_left(lefts, right) - bisect_right(rights, left) - len(stack)
        if crossing > 3 + 0.3 * len(stack) and len(stack) > 7:  # a title or abstract above columns
            top, bottom = min(word.y for word in stack), max(word.y for word in stack)
            level = (word for word in words if top - 1 < word.y < bottom + 1)
            crossing = sum(word.left < right and left < word.right for word in level) - len(stack)
        return crossing <= 3 + 0.3 * len(stack)  # a running head may cross

    return [sorted(stack, key=lambda word: word.y) for stack in stacks if is_clear(stack)]


def _counts_lines(stack: list[Word], words: list[Word]) -> bool:
    """The numbers of references also count up, but by one for every few lines."""
    steps = Counter(int(below.text) - int(above.text) for above, below in pairwise(stack))
    step = max((1, 5), key=steps.__getitem__)
    if steps[step] < max(2, 0.7 * (len(stack) - 1)):
        return False
    first = stack[0]
    level = [word for word in words if first.y - 2 <= word.y <= stack[-1].y + 2]
    rows = {
        round(word.y / 3)
        for word in level
        if first.right < word.left < first.right + 80 and len(word.text) > 3
    }
    if step == 1 and len(rows) > 1.25 * len(stack):
        return False
    in_margin = not any(word.right < first.left - first.size for word in level)
    return in_margin or len(stack) > 7 or all(word.left <= first.right for word in level)


def without_running_heads(pages: list[list[Line]]) -> list[list[Line]]:
    """Drop what recurs at one height near the top or bottom of pages, whatever numbers it holds."""
    places: dict[str, dict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
    imprints: dict[tuple[str, float], set[int]] = defaultdict(set)
    edges = [_edge_lines(lines) for lines in pages]
    for lines in edges:
        for line in lines:
            places[_wording(line)][round(line.y / 4)].add(line.page)
            imprints[_wording(line), line.size].add(line.page)

    def recurs(line: Line) -> bool:
        wording, row = _wording(line), round(line.y / 4)
        heights = places[wording]
        found = heights[row - 1] | heights[row] | heights[row + 1]
        if len(wording) > 20 and YEAR.search(line.text):  # the first page's may stand elsewhere
            found = found | imprints[wording, line.size]
        count = len(found)
        if count == 2 and 0 in found and line.font.bold and len(line.words) > 3:
            return False  # a manuscript's title, given again above its text
        if CAPTION.match(line.text):
            return False  # "Table 1" and "Table 2" may each head a page
        if (note := _NOTE_NUMBER.match(line.text)) and _SHORT_FORM.match(line.text[note.end() :]):
            return False  # and "12 Ibid., p. 4." may end many
        if not wording and not _PAGE_NUMBER.fullmatch(line.text):
            return False
        return count >= (2 if len(pages) < 7 and len(wording) != 1 else max(3, len(pages) // 8))

    unwanted = {
        line
        for lines, edge in zip(pages, edges, strict=True)
        for line in edge
        if recurs(line) or _is_page_number(line, lines)
    }
    unwanted -= _titles_like_heads(unwanted)
    unwanted |= _changing_heads(pages, unwanted)
    return [[line for line in lines if line not in unwanted] for lines in pages]


def _titles_like_heads(heads: set[Line]) -> set[Line]:
    """A title may stand just where its words later head the pages, in smaller type."""
    later = {_wording(line): line.size for line in heads if line.page > 1}
    return {
        line
        for line in heads
        if line.page == 0 and len(line.words) > 3 and not YEAR.search(line.text)
        if line.size > 1.3 * later.get(_wording(line), line.size)
    }


def _changing_heads(pages: list[list[Line]], heads: set[Line]) -> set[Line]:
    """Heads that name the current section seldom recur, but stand in the row of those that do."""
    tops = []
    for lines in filter(None, pages):
        row = [line for line in lines[:4] if line.y < lines[0].y + 2]
        if len(lines) == len(row) or lines[len(row)].y - row[0].y > 1.6 * row[0].size:
            tops.append(row)
    places = Counter(
        place for row in tops for place in {(round(x.y), x.size) for x in row if x in heads}
    )
    return {
        line
        for row in tops
        for line in row
        if line.page > 0 and not CAPTION.match(line.text)
        if places[round(line.y), line.size] >= max(3, len(pages) / 3)
    }


def _wording(line: Line) -> str:
    return _NOT_A_LETTER.sub("", line.text).lower()


def _edge_lines(lines: list[Line]) -> list[Line]:
    """The lines of the first and last few rows of a page."""
    rows = sorted({round(line.y / 4) for line in lines})
    outer = {*rows[:_EDGE_ROWS], *rows[-_EDGE_ROWS:]}
    return [line for line in lines if round(line.y / 4) in outer]


def _is_page_number(line: Line, lines: list[Line]) -> bool:
    outermost = line.y < lines[0].y + 2 or line.y > lines[-1].y - 2
    return outermost and bool(_PAGE_NUMBER.fullmatch(line.text))
