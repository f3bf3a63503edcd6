"""Boxes cut into passages: paragraphs, headings, captions and the like, not yet told apart."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median, mode

from annotator.domain.language import CHINESE, HAN
from annotator.importers.formats.pdf.code import is_code
from annotator.importers.formats.pdf.columns import Box, find_boxes, line_spacings
from annotator.importers.formats.pdf.lines import LOWER, RAISE, Line, same_size
from annotator.importers.formats.pdf.wording import (
    BULLET,
    CAPTION,
    EQUATION_NUMBER,
    IMPRINT,
    LIST_ITEM,
    SECTION_NUMBER,
    length_in_words,
    names_references,
    names_usual_part,
    opens_keywords,
)
from annotator.importers.formats.pdf.words import Font
from annotator.importers.lexicon import INNER_ABBREVIATIONS

_SENTENCE_END = re.compile(
    rf"[.?!。！？][\"'”’“»)）\]]* ?(?:{RAISE}[^{LOWER}]*{LOWER}|\[[\d,– -]+\])?$"
)
_PLAIN_WORD = re.compile(rf"(?<!\S)[(“‘]?[^\W\d_][a-zß-žа-џ’'-]+[.,;:)”]*(?!\S)|[{HAN}]{{3}}")
_CHINESE_CLAUSE = re.compile(f"[{HAN}]{{5}}[，。；：、,]")
_FIRST_LETTERS = re.compile(r"[^\W\d_]+")
_BEFORE_A_NUMBER = re.compile(r" (?:Table|Figure|Section|Chapter|Experiment|Study|Equation)$")
_FIRST_REFERENCE = re.compile(r"\[1\] |1\.? ?[A-Z]\.")
_RELATION = re.compile("[=≤≥≈∝∑∏∫≡←→∈<>∼¼]")

Column = tuple[float, float]


@dataclass(frozen=True, slots=True)
class Body:
    """The type of the running text."""

    size: float
    font: Font
    leading: float  # from line to line, in ems


@dataclass(eq=False)
class TextBlock:
    lines: list[Line]
    box: Box
    column: Column  # the edges of the running text in this part of the page
    tabular: bool  # most of its lines are cells, with others beside them

    @property
    def page(self) -> int:
        return self.lines[0].page

    @cached_property
    def size(self) -> float:
        """Not that of a heading that opens it, nor of an address or some code that ends it."""
        if len(self.lines) < 3:
            return self.lines[-1].size
        return mode(line.size for line in reversed(self.lines))

    @cached_property
    def font(self) -> Font:
        letters: Counter[Font] = Counter()
        for line in self.lines:
            letters[line.font] += len(line.text)
        return letters.most_common(1)[0][0]

    @cached_property
    def text(self) -> str:
        return " ".join(line.text for line in self.lines)

    @property
    def is_prose(self) -> bool:
        return self.is_wordy and not self.tabular

    @cached_property
    def is_wordy(self) -> bool:
        """Made of sentences, unlike a list of names, an address or a row of figures."""
        if _is_chinese(self.text):
            return bool(_CHINESE_CLAUSE.search(self.text))
        words = self.text.split()
        small = sum(word[0].islower() and len(word) > 1 for word in words)
        return len(words) >= 7 and small >= 0.45 * len(words)

    @property
    def is_closed(self) -> bool:
        return ends_sentence(self.lines[-1])

    @property
    def opens_in_mid_sentence(self) -> bool:
        """With a word in small letters, unlike "mRNA" and "pH", which may open a sentence."""
        word = _FIRST_LETTERS.match(self.text)
        return bool(word and word[0].islower())

    @property
    def indent(self) -> float:
        """From the column's edge, in ems."""
        return (self.lines[0].left - self.column[0]) / self.size

    @cached_property
    def is_formula(self) -> bool:
        return all(_is_formula(line, self.column) for line in self.lines)


def _is_chinese(text: str) -> bool:
    return not text.isascii() and len(CHINESE.findall(text)) > max(10, len(text) / 4)


def ends_sentence(line: Line) -> bool:
    shortened = line.text.rpartition(" ")[2].lstrip("([").lower().removesuffix(".")
    return shortened not in INNER_ABBREVIATIONS and bool(_SENTENCE_END.search(line.marked[-80:]))


def has_room(line: Line, following: Line, right: float) -> bool:
    """Whether the line was ended on purpose, since the next word would have fitted on it."""
    word = len(following.text.partition(" ")[0]) * following.width / len(following.text)
    if CHINESE.search(following.text[:8]):  # it may be broken after any sign
        word = min(word, 2 * line.size)
    return line.right + 1.15 * word + 0.7 * line.size < right


def opens_item(line: Line, above: Line) -> bool:
    """Not the "g)" after "a column (1", nor the "2." after "as shown in Table"."""
    label = LIST_ITEM.match(line.text)
    if not label or (label[0][0].isdigit() and _BEFORE_A_NUMBER.search(above.text)):
        return False
    closes = label[0].endswith(") ") and not label[0].startswith("(")
    return not (closes and above.text.rfind("(") > above.text.rfind(")"))


def right_edge(box: Box, column: Column) -> float:
    """Where full lines end, which a box of a few short lines does not show."""
    filled = (
        len(box.lines) > 3
        and sum(
            length_in_words(line.text) > 4 and line.right > box.right - 3 * line.size
            for line in box.lines
        )
        > 1
    )
    return box.right if filled else max(box.right, column[1])


def _find_body(pages: list[list[Box]]) -> Body:
    """The commonest type among lines of sentences, which leaves out references and tables."""
    sizes: Counter[float] = Counter()
    fonts: dict[float, Counter[Font]] = defaultdict(Counter)
    lines = (line for boxes in pages for box in boxes for line in box.lines)
    as_code = [line.font.code for line in lines if is_plain(line)]
    typewritten = sum(as_code) > 0.8 * len(as_code)
    weight = 2.0
    for rank, boxes in enumerate(pages):
        # Methods in small print, references and reviews come late, and may be the longer part.
        weight = min(weight, 2.0 if rank < 0.5 * len(pages) else 1.0)
        for line in (line for box in boxes for line in box.lines):
            if rank > 0 and names_references(line.text):
                weight = min(weight, 0.3)
            plain = is_plain(line) and (typewritten or not line.font.code)
            length = len(line.text) * (2 if _is_chinese(line.text) else 1)  # signs are wide
            letters = round(length * (weight if plain else 0.05)) + 1
            sizes[line.size] += letters
            fonts[line.size][line.font] += letters
    size = sizes.most_common(1)[0][0]
    stacks = (box.lines for boxes in pages for box in boxes if box.lines[0].size == size)
    steps = [below.y - above.y for lines in stacks for above, below in pairwise(lines)]
    return Body(size, fonts[size].most_common(1)[0][0], median(steps or [size]) / size)


def is_plain(line: Line) -> bool:
    small = sum(word.text.islower() for word in line.words)
    return (small >= 4 and small > 0.6 * len(line.words)) or _is_chinese(line.text)


def find_passages(pages: list[list[Line]]) -> tuple[list[TextBlock], Body]:
    """In reading order, with the type of the running text."""
    spacings = line_spacings(pages)
    boxes = [find_boxes(lines, spacings) for lines in pages]
    body = _find_body(boxes)
    return _passages(boxes, body), body


def _passages(pages: list[list[Box]], body: Body) -> list[TextBlock]:
    columns = [_text_columns(boxes, body) for boxes in pages]
    usual = Counter(column for found in columns for column in found.values())
    fallback = [column for column, _ in usual.most_common(6)]
    passages = []
    for boxes, own in zip(pages, columns, strict=True):
        rows = sorted((line for box in boxes for line in box.lines), key=lambda line: line.y)
        for box in boxes:
            nearest = sorted(
                own, key=lambda other: max(other.top - box.bottom, box.top - other.bottom)
            )
            column = _column_of(box, [own[other] for other in nearest]) or _column_of(box, fallback)
            column = column or (box.left, box.right)
            for lines in _cut(box, column, body):
                cells = sum(_is_cell(line, rows, column) for line in lines)
                passages.append(TextBlock(lines, box, column, cells > len(lines) / 2))
    return passages


def _text_columns(boxes: list[Box], body: Body) -> dict[Box, Column]:
    """The column of each box of running text. A list or quotation takes that of the text around."""
    texts = []
    for box in boxes:
        if same_size(box.lines[0].size, body.size):
            full = sum(
                len(_PLAIN_WORD.findall(line.text)) >= 4 and not line.gaps for line in box.lines[:8]
            )
            if full >= 2:
                texts.append(box)
    columns: dict[Box, Column] = {}
    for box in texts:
        reach = 0.3 * (box.right - box.left)
        around = [
            o
            for o in texts
            if box.left - reach < o.left <= box.left + 2
            and box.right - 2 <= o.right < box.right + reach
        ]
        longest = max(around, key=lambda other: len(other.lines))
        columns[box] = (round(longest.left), round(longest.right))
    return columns


def _column_of(box: Box, columns: list[Column]) -> Column | None:
    """The first of the columns that holds the box."""
    starts_in = [(left, right) for left, right in columns if left - 8 <= box.left < right]
    holds = [(left, right) for left, right in starts_in if box.right < right + 25]
    return holds[0] if holds else (starts_in[0][0], box.right) if starts_in else None


def _is_cell(line: Line, rows: list[Line], column: Column) -> bool:
    if line.gaps:
        return line.gaps > 1 or len(_PLAIN_WORD.findall(line.text)) < 5
    if line.width > 0.8 * (column[1] - column[0]):
        return False
    first = bisect_left(rows, line.y - 0.4 * line.size, key=lambda other: other.y)
    last = bisect_right(rows, line.y + 0.4 * line.size, key=lambda other: other.y)
    return any(
        other is not line and column[0] - 3 < other.left < column[1] for other in rows[first:last]
    )


def _is_formula(line: Line, column: Column) -> bool:
    """A displayed formula stands in from the margin and has few words."""
    if line.left - column[0] < 0.9 * line.size and not EQUATION_NUMBER.search(line.text):
        return False
    maths = _RELATION.search(line.text) or any(word.font.maths for word in line.words)
    if not maths:
        return bool(EQUATION_NUMBER.fullmatch(line.text)) and line.left > column[0] + 3 * line.size
    words = [word for word in _PLAIN_WORD.findall(line.text) if len(word) > 2]
    if BULLET.match(line.text) and words:
        return False
    if line.font.bold and len(words) > 1 and not _RELATION.search(line.text):
        return False  # a centred heading with a symbol in it
    far_in = line.left - column[0] > 3.7 * line.size and line.right < column[1] - 2 * line.size
    return len(words) < 2 or (far_in and len(words) < 5) or (line.gaps > 0 and len(words) < 4)


def _cut(box: Box, column: Column, body: Body) -> list[list[Line]]:
    right = right_edge(box, column)
    passages = [[box.lines[0]]]
    for line in box.lines[1:]:
        if _begins_passage(line, passages[-1], (column[0], right), body):
            passages.append([])
        passages[-1].append(line)
    return passages


def _is_next_item(line: Line, first: Line, column: Column) -> bool:
    set_in = abs(line.left - first.left) < 1 and line.left > column[0] + 0.5 * line.size
    return set_in and bool(LIST_ITEM.match(line.text) and LIST_ITEM.match(first.text))


def _begins_passage(line: Line, above: list[Line], column: Column, body: Body) -> bool:
    last = above[-1]
    room, closed = has_room(last, line, column[1]), ends_sentence(last)
    code, under_code = is_code(line, body.font), is_code(last, body.font)
    if code != under_code and room:
        return True
    if code and under_code:
        return False
    if BULLET.match(line.text) and (room or closed or line.text[0] not in "–-*·"):
        return True
    if _is_formula(line, column) != _is_formula(last, column):
        return True
    if (closed or room) and not line.text[0].islower() and names_references(line.text):
        return True
    noted = closed or room or above[0].marked[0] == RAISE
    if noted and line.marked[0] == RAISE and line.size < 0.95 * body.size:
        return True  # the next footnote
    if noted and _FIRST_REFERENCE.match(line.text) and above[0].marked[0] in f"{RAISE}*∗†‡":
        return True  # under a note on the authors
    if _is_next_item(line, above[0], column):
        return True
    if closed and (room or line.left - last.left > 0.6 * line.size):
        hanging = len(above) == 1 and not room
        return not hanging
    titled = (room or closed) and SECTION_NUMBER.match(line.text) and line.font != body.font
    if titled and line.font.bold and not last.font.bold:
        return True
    if room and line.left - column[0] > 1.5 * line.size and _is_chinese(line.text):
        return last.text[-1] != "，"  # every paragraph is set in by two signs
    if (room or closed or last.text[-1] in ":;") and opens_item(line, last):
        in_list = last.text[-1] in ":;" and bool(LIST_ITEM.match(above[0].text))
        return room or in_list or abs(line.left - last.left) > 2
    if (room or closed) and (CAPTION.match(line.text) or opens_keywords(line.text)):
        return room or line.words[0].font != last.words[-1].font
    if titled:
        return True
    if closed:
        emphasised = all(word.font != body.font for word in line.words if word.text.isalpha())
        bold = line.words[0].font.bold and line.font.bold and not last.font.bold
        return bold or (emphasised and last.font == body.font and line.text[0].isupper())
    set_in = 0.6 * line.size < line.left - last.left < 4 * line.size and last.left < column[0] + 1
    if room and set_in and line.font == last.font == body.font and _may_open(line):
        return True  # the paragraph before ends in a colon or an address
    return _is_under_heading(line, above, room, body)


def _may_open(line: Line) -> bool:
    return line.text[0].isalpha() and not line.text[0].islower()


def _is_under_heading(line: Line, above: list[Line], room: bool, body: Body) -> bool:
    """A heading with no space under it differs from the next line in type."""
    last = above[-1]
    if len(above) > 3 or line.text[0].islower() or last.text[-1] in ",;":
        return False
    if names_usual_part(last.text) or names_references(last.text):
        return room
    fonts = [word.font for each in above for word in each.words if word.text.isalpha()]
    apart = bool(fonts) and all(font != body.font and not font.code for font in fonts)
    run_in = last.text[-1] == ":"
    ended = room or (len(fonts) > 3 and line.words[0].font == body.font and not run_in)
    if apart and ended and line.font == body.font and _may_open(line):
        return True
    if last.font != body.font and last.words[-1].font != line.words[0].font:
        numbered = bool(SECTION_NUMBER.match(above[0].text)) and above[0].font == last.font
        titled = numbered or (last.font.bold and above[0].font.bold)
        return last.font != line.font and (room or titled)
    return room and last.text.isupper() and not line.text.isupper()


def is_paragraph(passage: TextBlock) -> bool:
    # With keywords beside it, an abstract looks like a table's cell, but for its long lines.
    prose = passage.is_prose or (passage.is_wordy and length_in_words(passage.lines[0].text) > 10)
    announces = len(passage.lines) > 1 and passage.text[-1] == ":"
    sentences = prose and (len(passage.lines) > 2 or passage.is_closed or announces)
    return (
        sentences
        and not IMPRINT.match(passage.text)
        and not opens_keywords(passage.text)
        and not CAPTION.match(passage.text)
    )
