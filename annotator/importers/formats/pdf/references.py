"""Finding reference lists, and cutting them into entries."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from annotator.domain.language import HAN
from annotator.importers.formats.pdf.headings import is_named_heading, looks_like_heading
from annotator.importers.formats.pdf.lines import LOWER, RAISE, Line, same_size
from annotator.importers.formats.pdf.passages import Body, TextBlock, ends_sentence, has_room
from annotator.importers.formats.pdf.wording import (
    APPENDIX,
    CAPTION,
    IMPRINT,
    LEADS_TO_PAGE,
    YEAR,
    length_in_words,
    names_references,
)

_NUMBER = re.compile(
    rf"(?:[\[(［]|{RAISE})(\d{{1,4}})\.?(?:[\])］]|{LOWER}) ?|(\d{{1,3}})(?:[.)](?!\d) ?| |$)"
)
_TAG = re.compile(r"\[([^\W\d][^\]]{0,15}\d\d[a-z]?)\] ?")
_CAPITAL = "[A-ZÀ-ÞĀ-ŽЀ-Я]"
_SURNAME = rf"(?:[a-z]{{1,3}} ){{0,2}}{_CAPITAL}[\w’'-]+(?: {_CAPITAL}[\w’'-]+)?"
_AUTHOR = re.compile(
    rf"{_SURNAME},? {_CAPITAL}(?:\.|[A-Z-]{{0,3}}(?:[,.:]| (?:\(|and |& |et al|\d{{4}})))"
    rf"|(?:{_CAPITAL}\.[ -]?){{1,3}}{_SURNAME}|[{HAN}]{{2,4}}[,，.．]"
)
_ADDRESS = re.compile(r"https?:|www\.|\w/ ?\w")
_MOST_CELLS = 400


@dataclass(frozen=True, slots=True)
class Entry:
    label: str
    lines: list[Line]


def take_references(passages: list[TextBlock], body: Body) -> tuple[list[TextBlock], list[Entry]]:
    """The passages that are not part of a reference list, and the entries of those that are."""
    rest: list[TextBlock] = []
    entries: list[Entry] = []
    headed = {i for i, passage in enumerate(passages) if _heads_list(passage, passages, i)}
    index = 0
    while index < len(passages):
        start = index + (index in headed)
        if index in headed or (
            index > max(headed, default=0) and _opens_list(passages, index, entries)
        ):
            listed, others, end = _extent(passages, start, body)
            found = _split(listed)
            if found:
                entries += found
                rest += others
                index = end
                continue
        rest.append(passages[index])
        index += 1
    return rest, entries


def _lines_from(passages: list[TextBlock], index: int, count: int) -> list[Line]:
    return [line for passage in passages[index : index + count] for line in passage.lines][:count]


def _heads_list(passage: TextBlock, passages: list[TextBlock], index: int) -> bool:
    """The same word heads a table's column, or stands in a table of contents."""
    if not names_references(passage.text) or passage.text[0].islower():
        return False
    lines = _lines_from(passages, index + 1, 25)
    if passage.tabular and not any(length_in_words(line.text) > 6 for line in lines[:3]):
        return False
    counted = list(filter(None, map(_number, lines)))[:3] == [1, 2, 3] and _number(lines[0])
    if counted and not (passage.tabular or any(LEADS_TO_PAGE.search(x.text) for x in lines)):
        return True  # web pages have no years
    worded = sum(
        length_in_words(line.text) > 2 for line in lines
    )  # a figure may follow a short list
    return sum(bool(YEAR.search(line.text)) for line in lines) >= min(3, worded / 8) > 0


def _number(line: Line) -> int | None:
    match = _NUMBER.match(line.marked)
    return int(match[1] or match[2]) if match else None


def _opens_list(passages: list[TextBlock], index: int, before: list[Entry]) -> bool:
    """A list with no heading is known by its authors and years; a second one numbers on."""
    first = passages[index].lines[0]
    number = _number(first)
    if before:
        if not before[-1].label.isdecimal() or number != int(before[-1].label) + 1:
            return False
    elif number not in (1, None) or passages[index].tabular:
        return False
    # Physicists' lists hold notes too, and may open with one.
    dated = first.text[0] == "[" or any(YEAR.search(it.text) for it in passages[index].lines[:5])
    if not _AUTHOR.match(_NUMBER.sub("", first.marked, 1) if number else first.text) and not (
        number and dated
    ):
        return False
    lines = [
        line
        for line in _lines_from(passages, index, 30 if number else 16)
        if same_size(line.size, first.size)
    ]
    starts = [line for line in lines if number is None or _number(line)]
    authors = sum(
        bool(_AUTHOR.match(_NUMBER.sub("", line.marked, 1) if number else line.text))
        for line in starts
    )
    years = sum(bool(YEAR.search(line.text)) for line in lines)
    if number is None and (passages[index].is_prose or index < len(passages) / 3):
        return False
    return min(authors, years) >= (1 if before else 3 if number else 4)


def _extent(
    passages: list[TextBlock], start: int, body: Body
) -> tuple[list[TextBlock], list[TextBlock], int]:
    """The list's passages, those that float among them, and the index after the last."""
    sizes = Counter(
        line.size for line in _lines_from(passages, start, 25) if YEAR.search(line.text)
    )
    size = sizes.most_common(1)[0][0] if sizes else passages[start].size
    listed: list[TextBlock] = []
    others: list[TextBlock] = []
    waiting: list[TextBlock] = []
    end, floats_end = start, 0
    for index in range(start, len(passages)):
        passage = passages[index]
        if listed and passage.page > passages[index - 1].page and index > floats_end:
            floats_end = _past_floats(passages, index, size)
            if floats_end:
                others, waiting = others + waiting, []
        if index < floats_end:
            others.append(passage)
        elif index == floats_end and listed:
            listed.append(passage)
            end = index + 1
        elif listed and (_ends_list(passage, size, body) or passage.page > listed[-1].page + 3):
            if not _resumes(passages, index, listed):
                break
            waiting.append(passage)
        elif _in_size(passage, size, None if waiting or not listed else listed[-1]) and not (
            _is_float(passage, waiting) or _is_footnote(passage, listed)
        ):
            listed.append(passage)
            others += waiting
            end, waiting = index + 1, []
        else:
            waiting.append(passage)
    return listed, others, end


def _in_size(passage: TextBlock, size: float, above: TextBlock | None) -> bool:
    """Most of an entry, or the whole of its last line, may be a web address in smaller type."""
    first = passage.lines[0]
    if same_size(passage.size, size):
        return True
    if same_size(first.words[0].size, size):
        return bool(_ADDRESS.search(passage.text))
    under = above and above.page == first.page and 0 < first.y - above.lines[-1].y < 1.5 * size
    return bool(under and _ADDRESS.search(first.text))


def _past_floats(passages: list[TextBlock], index: int, size: float) -> int:
    """Where the list goes on, after the figures and tables that open a page. Else 0."""
    caption = None
    for later, passage in enumerate(passages[index : index + _MOST_CELLS], index):
        if is_named_heading(passage) or APPENDIX.match(passage.text):
            break
        if CAPTION.match(passage.text):
            caption = passage
        elif (
            passage.tabular
            or not same_size(passage.size, size)
            or (caption and passage.box is caption.box)
        ):
            continue
        elif any(YEAR.search(line.text) for line in passage.box.lines):
            lines = _lines_from(passages, later, 12)
            authors = sum(bool(_AUTHOR.match(_NUMBER.sub("", x.marked, 1))) for x in lines)
            return later if caption and authors > 1 else 0
        elif passage.is_prose and len(passage.lines) > 2:
            break
    return 0


def _ends_list(passage: TextBlock, size: float, body: Body) -> bool:
    in_entry = passage.text.lower().startswith(("doi", "10.", "http", "proceedings")) or (
        0.5 < passage.indent < 4 and same_size(passage.size, size)
    )
    if is_named_heading(passage) or (
        IMPRINT.match(passage.text) and passage.lines[0] is passage.box.lines[0] and not in_entry
    ):
        return True
    if not looks_like_heading(passage, body):
        return False
    if passage.size > 1.05 * size:
        return True
    apart = passage.lines[0] is passage.box.lines[0] or same_size(size, body.size)
    name = _AUTHOR.match(passage.text) or YEAR.search(passage.text) or _number(passage.lines[0])
    return apart and not name and passage.font.bold and passage.text[-1] != "."


def _resumes(passages: list[TextBlock], index: int, listed: list[TextBlock]) -> bool:
    """Whether the list goes on in the next column, past what the page puts under its start."""
    last = listed[-1]
    for passage in passages[index + 1 : index + 12]:
        if passage.page > last.page + 1 or names_references(passage.text):
            break
        if same_size(passage.size, last.size) and passage.font == last.font:
            texts = [_NUMBER.sub("", line.marked, 1) for line in passage.box.lines]
            authors = sum(bool(_AUTHOR.match(text)) for text in texts)
            if authors >= max(2, len(texts) / 6) and sum(bool(YEAR.search(t)) for t in texts) >= 2:
                return True
    return False


def _is_float(passage: TextBlock, waiting: list[TextBlock]) -> bool:
    if CAPTION.match(passage.text):
        return True
    if waiting and waiting[-1].box is passage.box:
        return True
    after_caption = any(CAPTION.match(other.text) for other in waiting[:3])
    return after_caption and (
        passage.tabular or not any(YEAR.search(line.text) for line in passage.box.lines)
    )


def _is_footnote(passage: TextBlock, listed: list[TextBlock]) -> bool:
    first = passage.lines[0]
    marked = first.marked[0] == RAISE and first is passage.box.lines[0]
    return marked and passage.is_prose and bool(listed) and listed[0].lines[0].marked[0] != RAISE


def _split(passages: list[TextBlock]) -> list[Entry]:
    lines = [line for passage in passages for line in passage.lines]
    if not lines:
        return []
    columns = _columns(lines)
    entries = _by_numbers(columns) or _by_tags(lines) or _by_shape(columns)
    # What follows a list in the same type, such as an author's biography, is seldom dated.
    while (
        entries
        and not entries[-1].label
        and not any(
            YEAR.search(line.text) or _AUTHOR.match(line.text) for line in entries[-1].lines
        )
    ):
        entries.pop()
    return entries


def _columns(lines: list[Line]) -> list[list[Line]]:
    columns = [[lines[0]]]
    for above, line in pairwise(lines):
        if line.page != above.page or line.y < above.y - line.size:
            columns.append([])
        columns[-1].append(line)
    return columns


def _by_numbers(columns: list[list[Line]]) -> list[Entry]:
    first = next((line for line in _flat(columns)[:4] if _number(line)), None)
    if first is None:
        return []
    expected, spacing = _number(first) or 1, _spacing(columns)
    entries: list[Entry] = []
    last = first
    for column in columns:
        edge = min(line.left for line in column)
        for line in column:
            number = _number(line) if (line.text[0] == "[") == (first.text[0] == "[") else None
            # A page or volume number may begin a line, but not at the edge where the labels are.
            at_edge = line.left < edge + 1.3 * line.size or line is first
            follows = number == expected and (
                at_edge or ends_sentence(last) or line.left < last.left - 2
            )
            skips = (
                number and expected < number <= expected + 2 and line.left < edge + 0.7 * line.size
            )
            if number and (follows or skips):
                entries.append(Entry(str(number), [line]))
                expected = number + 1
            elif (
                entries
                and entries[-1].lines[-1] is last
                and (line is column[0] or line.y - last.y < 1.4 * spacing)
            ):
                entries[-1].lines.append(line)
            last = line
    lines = len(_flat(columns))
    convincing = len(entries) > lines / 40 and sum(len(e.lines) for e in entries) > 0.3 * lines
    return entries if convincing else []


def _flat(columns: list[list[Line]]) -> list[Line]:
    return [line for column in columns for line in column]


def _spacing(columns: list[list[Line]]) -> float:
    """The distance from line to line within an entry."""
    steps = [below.y - above.y for column in columns for above, below in pairwise(column)]
    steps = sorted(step for step in steps if step > 2)
    return steps[len(steps) // 5] if steps else 0


def _by_tags(lines: list[Line]) -> list[Entry]:
    entries: list[Entry] = []
    if _TAG.match(lines[0].text):
        for line in lines:
            if tag := _TAG.match(line.text):
                entries.append(Entry(tag[1], []))
            entries[-1].lines.append(line)
    return entries


def _by_shape(columns: list[list[Line]]) -> list[Entry]:
    """Unlabelled entries are told apart by indentation, by spacing, or failing both by words."""
    pairs = [pair for column in columns for pair in pairwise(column)]
    indented = sum(abs(below.left - above.left) > 0.4 * below.size for above, below in pairs)
    tight = _spacing(columns)
    spaced = sum(below.y - above.y > 1.15 * tight for above, below in pairs) > len(pairs) / 10
    first = columns[0]
    hanging = first[0].left < min(line.left for line in first) + 0.4 * first[0].size
    entries: list[Entry] = []
    last = None
    for column in columns:
        edge = Counter(round(line.left) for line in column)
        left = min((x for x, count in edge.items() if count > len(column) / 12), default=min(edge))
        right = max(line.right for line in column)
        two_levels = indented > len(pairs) / 8 and max(edge) - left > 0.4 * column[0].size
        for line in column:
            if last is None:
                begins = True
            elif two_levels:
                begins = (line.left < left + 0.4 * line.size) == hanging
            elif spaced and line is not column[0]:
                begins = line.y - last.y > 1.15 * tight
            else:
                done = any(YEAR.search(other.text) for other in entries[-1].lines[:30])
                room = line is not column[0] and has_room(last, line, right)
                begins = done and (
                    room
                    or (
                        bool(_AUTHOR.match(line.text))
                        and (ends_sentence(last) or last.text[-1].isdigit() or line is column[0])
                    )
                )
            if begins:
                entries.append(Entry("", []))
            entries[-1].lines.append(line)
            last = line
    return entries
