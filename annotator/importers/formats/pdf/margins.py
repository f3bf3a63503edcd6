"""What is printed around the text: line numbers, running heads and feet, and page numbers."""

import re
from collections import Counter, defaultdict
from itertools import pairwise

from annotator.importers.formats.pdf.lines import Line
from annotator.importers.formats.pdf.words import Word

_PAGE_NUMBER = re.compile(r"(?i)\W*(page )?(\d{1,5}|[ivx]{1,4})( ?(of|/) ?\d+)?\W*")
_NOT_A_LETTER = re.compile(r"[\W\d]+")
_EDGE_ROWS = 4


def without_line_numbers(words: list[Word]) -> list[Word]:
    numbers = sorted(
        (word for word in words if len(word.text) < 6 and word.text.isdecimal()),
        key=lambda word: word.left,
    )
    stacks: list[list[Word]] = []
    for word in numbers:
        # Numbers may be set flush right, and so begin a digit further left from 10 or 100 on.
        if stacks and word.left - stacks[-1][0].left < 1.3 * word.size:
            stacks[-1].append(word)
        else:
            stacks.append([word])
    unwanted = {
        id(word) for stack in stacks if len(stack) > 2 for word in _line_numbers(stack, words)
    }
    return [word for word in words if id(word) not in unwanted] if unwanted else words


def _line_numbers(stack: list[Word], words: list[Word]) -> list[Word]:
    """The stack's numbers if they count lines, and not references, which take several each."""
    size = Counter(word.size for word in stack).most_common(1)[0][0]
    stack = sorted((word for word in stack if word.size == size), key=lambda word: word.y)
    steps = Counter(int(below.text) - int(above.text) for above, below in pairwise(stack))
    step = max((1, 5), key=steps.__getitem__)
    if steps[step] < max(2, 0.7 * (len(stack) - 1)):
        return []
    left, right = min(word.left for word in stack), max(word.right for word in stack)
    level = [word for word in words if stack[0].y - 2 <= word.y <= stack[-1].y + 2]
    crossing = sum(word.left < right and word.right > left for word in level) - len(stack)
    if crossing > 0.3 * len(stack):
        return []
    rows = {
        round(word.y / 3)
        for word in level
        if right < word.left < right + 8 * word.size and len(word.text) > 3
    }
    in_margin = not any(word.right < left for word in level)
    close = min(below.y - above.y for above, below in pairwise(stack)) < 4 * size * step
    counts_rows = len(rows) <= (1.25 if step == 1 else 6) * len(stack)
    return stack if close and counts_rows and (in_margin or len(stack) > 7) else []


def without_running_heads(pages: list[list[Line]]) -> list[list[Line]]:
    """Drop what recurs at one height near the top or bottom of pages, whatever numbers it holds."""
    places: dict[str, dict[int, set[int]]] = defaultdict(lambda: defaultdict(set))
    edges = [_edge_lines(lines) for lines in pages]
    for lines in edges:
        for line in lines:
            places[_wording(line)][round(line.y / 4)].add(line.page)

    def recurs(line: Line) -> bool:
        wording, row = _wording(line), round(line.y / 4)
        heights = places[wording]
        count = len(heights[row - 1] | heights[row] | heights[row + 1])
        if not wording and not _PAGE_NUMBER.fullmatch(line.text):
            return False
        return count >= (2 if len(pages) < 7 and len(wording) != 1 else max(3, len(pages) // 8))

    kept = []
    for lines, edge in zip(pages, edges, strict=True):
        unwanted = {line for line in edge if recurs(line) or _is_page_number(line, lines)}
        kept.append([line for line in lines if line not in unwanted])
    return kept


def _wording(line: Line) -> str:
    return _NOT_A_LETTER.sub("", line.text).lower()


def _edge_lines(lines: list[Line]) -> list[Line]:
    """The lines of the first and last few rows of a page."""
    rows = sorted({round(line.y / 4) for line in lines})
    outer = {*rows[:_EDGE_ROWS], *rows[-_EDGE_ROWS:]}
    return [line for line in lines if round(line.y / 4) in outer]


def _is_page_number(line: Line, lines: list[Line]) -> bool:
    outermost = line.y < lines[0].y + 2 or line.y > lines[-1].y - 2
    return outermost and bool(_PAGE_NUMBER.fullmatch(line.text)) and line.text[-1] not in ".)]"
