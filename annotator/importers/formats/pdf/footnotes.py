"""Footnotes: reading them off their pages, and taking their marks out of the running text."""

import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from annotator.importers.draft import Block, Call, Heading
from annotator.importers.formats.pdf.lines import LOWER, RAISE, Line, same_size
from annotator.importers.formats.pdf.passages import Body, TextBlock, ends_sentence
from annotator.importers.formats.pdf.references import Entry
from annotator.importers.formats.pdf.roles import Part
from annotator.importers.formats.pdf.spelling import Speller
from annotator.importers.formats.pdf.wording import IMPRINT
from annotator.importers.normalise import rewrite

# The note's own number may stand on the line: "1. The lamps were lit".
_NOTE = re.compile(rf"{RAISE}([^{LOWER}]+){LOWER}|(\d{{1,3}})\.? (?=[A-Z“‘]|http|www)")
_NUMBER = re.compile(rf"{RAISE}(\d{{1,4}}){LOWER} ?|(\d{{1,4}})[.)]? (?=[^\W\d_]|[“‘„«])")
# After a short word or a figure, a raised number is more likely an exponent.
_CALL = re.compile(
    rf"(?:(?<=[^\W\d_]{{3}})|(?<=[.,;:?!”’)\]]))(?<!\d\.) ?{RAISE}([\d*∗†‡§]+){LOWER}"
)
_AFTER_A_FIGURE = re.compile(rf"(?<=\d)(?<!\b10)(?<!\b2){RAISE}(\d+){LOWER}")
_RAISED_NUMBER = re.compile(rf"{RAISE}(\d{{1,4}}){LOWER}")
_HERE = "\ufdef"  # no character at all: it keeps a mark's place while lines are joined
_PLACES = re.compile(_HERE)


@dataclass(frozen=True, slots=True)
class _Note:
    label: str
    lines: list[Line]


def are_footnotes(entries: Sequence[Entry], rest: Sequence[TextBlock], body: Body) -> bool:
    """Whether a supposed reference list stands under its own marks, with the text going on."""
    text = [each for each in rest if each.is_prose and same_size(each.size, body.size)]
    marks = _marks(line for each in text for line in each.lines)
    called = sum((each.lines[0].page, each.label) in marks for each in entries)
    return called > 0.8 * len(entries) and entries[0].lines[0].page < text[-1].page


def _marks(lines: Iterable[Line]) -> set[tuple[int, str]]:
    return {(x.page, label) for x in lines for label in _RAISED_NUMBER.findall(x.marked)}


def take_note_marks(
    parts: list[Part], passages: list[TextBlock], body: Body, speller: Speller
) -> list[Call]:
    """The footnotes in order, for `with_calls`. `passages` has those that got no role, too."""
    lines = [line for part in parts if part.role == "text" for line in part.passage.lines]
    taken = {
        line
        for part in parts
        if part.role not in ("footnote", "example")
        for line in part.passage.lines
    }
    notes = _notes([each for each in passages if each.lines[0] not in taken], lines, body)
    changes = {line: dict.fromkeys(spans, "") for line, spans in _removed(parts, lines).items()}
    calls: list[Call] = []
    for note, line, mark in _with_marks(notes, lines):
        text = speller.text(note.lines).removeprefix(note.label).lstrip(".) ")
        printed = 0
        if line and mark:
            own = changes.setdefault(line, {})
            span = next((each for each in own if each[1] == mark.end()), None)
            printed = 0 if span else len(note.label)
            own[span or mark.span()] = f"{RAISE}{_HERE}{note.label[:printed]}{LOWER}"
        calls.append(Call(0, printed, text, note.label, found=bool(line)))
    for line, own in changes.items():
        for (start, end), new in sorted(own.items(), reverse=True):
            line.marked = line.marked[:start] + new + line.marked[end:]
    return calls


def with_calls(
    content: Iterable[Heading | Block], calls: Sequence[Call]
) -> tuple[Heading | Block, ...]:
    """Each call at the place that `take_note_marks` kept for it."""
    waiting, result = deque(calls), []
    for item in content:
        if isinstance(item, Block) and _HERE in item.text:
            own = []
            for place in _PLACES.finditer(item.text):
                while waiting:
                    call = waiting.popleft()
                    own.append(replace(call, start=place.end(), end=place.end() + call.end))
                    if call.found:
                        break
            item = rewrite(replace(item, calls=tuple(own)), _PLACES, lambda _: "")
            item = replace(item, raised=tuple(x for x in item.raised if x[0] < x[1]))
        result.append(item)
    return tuple(result)


def _removed(parts: list[Part], lines: list[Line]) -> dict[Line, list[tuple[int, int]]]:
    """A mark goes if a note on its page has it, unless the paper raises its citations too."""
    notes = {
        (line.page, mark[1] or mark[2])
        for part in parts
        if part.role == "footnote"
        for line in part.passage.lines
        if (mark := _NOTE.match(line.marked))
    }
    raising = [line for line in lines if RAISE in line.marked]
    calls = [(line, call) for line in raising for call in _CALL.finditer(line.marked)]
    answered = [(line, call) for line, call in calls if (line.page, call[1]) in notes]
    going = [x for x in answered if len(answered) > len(calls) / 2 or not x[1][1].isdecimal()]
    # A note that nothing else calls may be called after a number, which its mark would falsify.
    uncalled = notes - {(line.page, call[1]) for line, call in answered}
    for line in raising if len(answered) >= len(calls) / 2 else ():
        found = _AFTER_A_FIGURE.finditer(line.marked)
        going += [(line, call) for call in found if (line.page, call[1]) in uncalled]
    spans: dict[Line, list[tuple[int, int]]] = {}
    for line, call in going:
        spans.setdefault(line, []).append(call.span())
    return spans


def _notes(passages: list[TextBlock], text: list[Line], body: Body) -> list[_Note]:
    """A note opens with a number that its page raises, and may run on to the next page."""
    marks = _marks(text)
    lines = [
        line
        for passage in passages
        if passage.size < 1.02 * body.size and not IMPRINT.match(passage.text)
        for line in passage.lines
    ]
    numbers = {line: number for line in lines if (number := _NUMBER.match(line.marked))}
    sizes = Counter(x.size for x, n in numbers.items() if (x.page, n[1] or n[2]) in marks)
    if not sizes:
        return []
    size = sizes.most_common(1)[0][0]
    notes: list[_Note] = []
    for line in (each for each in lines if same_size(each.size, size)):
        number, last = numbers.get(line), notes[-1].lines[-1] if notes else None
        label = (number[1] or number[2]) if number else ""
        is_next = not notes or (label and int(label) == int(notes[-1].label) + 1)
        is_first = last is None or last.page < line.page
        called = (line.page, label) in marks
        if number and (number[1] or (called and (is_next or is_first))):
            notes.append(_Note(label, [line]))
        elif last and _goes_on(last, line):
            notes[-1].lines.append(line)
    return notes


def _goes_on(last: Line, line: Line) -> bool:
    if line.page == last.page and 0 <= line.y - last.y < 2 * line.size:
        return True
    turned = line.page == last.page + 1 or (line.page == last.page and line.left > last.right)
    return turned and not ends_sentence(last) and len(line.words) > 1


def _with_marks(
    notes: list[_Note], lines: list[Line]
) -> Iterator[tuple[_Note, Line | None, re.Match[str] | None]]:
    """Each note with its mark, which stands on its page, after the mark of the note before."""
    marks: dict[tuple[int, str], list[tuple[tuple[int, int], Line, re.Match[str]]]] = {}
    for rank, line in enumerate(lines):
        for mark in _RAISED_NUMBER.finditer(line.marked):
            marks.setdefault((line.page, mark[1]), []).append(((rank, mark.start()), line, mark))
    done = (-1, 0)
    for note in notes:
        page = note.lines[0].page
        near = (x for at in (page, page - 1) for x in marks.get((at, note.label), ()))
        later = [each for each in near if each[0] > done]
        sure = (x for x in later if x[2].end() in (c.end() for c in _CALL.finditer(x[1].marked)))
        if found := next(sure, later[0] if later else None):
            done = found[0]
            yield note, found[1], found[2]
        else:
            yield note, None, None
