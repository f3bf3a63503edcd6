"""Making the marks of a paper's notes its citations, if the notes are where it cites."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count

from annotator.domain.paper import Reference
from annotator.domain.scripts import TO_RAISED
from annotator.importers.citations.author_year import find_dated
from annotator.importers.citations.index import AuthorIndex
from annotator.importers.citations.names import NAME, OTHERS
from annotator.importers.citations.references import parse_references
from annotator.importers.draft import Block, Call, Content, Draft, Heading, Mark, without_bare
from annotator.importers.lexicon import Vocabulary
from annotator.importers.literal import is_literal
from annotator.importers.normalise import clean
from annotator.importers.notes.endnotes import heads_notes, with_endnotes
from annotator.importers.notes.wording import YEAR

_IN_TEXT = re.compile(
    rf"\[\d{{1,3}}[\],–-]|(?<!\w){NAME}(?: {OTHERS})?"
    rf"(?:,? {YEAR}[a-z]?(?:[;)]|[,:] [\dpS])| \({YEAR})"
)


def with_note_citations(draft: Draft) -> Draft:
    """The draft itself, unless its notes cite more than twice as often as its running text.

    Otherwise each mark is a raised number that cites its note's works, and each note follows the
    paragraph that calls it.
    """
    if is_literal():
        return draft
    noted = draft if any(each.calls for each in _blocks(draft)) else with_endnotes(draft)
    if not any(each.calls for each in _blocks(noted)):
        return draft
    noted = _numbered(noted)
    calls = [call for block in _blocks(noted) for call in block.calls]
    in_text = sum(map(_citations_in, _running(noted)))
    if in_text > len(calls):
        return draft
    # Its patterns take longer to compile than most papers take to read.
    from annotator.importers.notes.works import Works

    listed = parse_references(noted.references)
    works = Works(listed)
    cited = {id(call): works.cited_by(call) for call in calls}
    marked = [
        key
        for block in _running(noted)
        for call in block.calls
        for key in (cited[id(call)] if call.found else ())
        if key
    ]
    # Beside a reference list, a stray work in a note is no habit.
    if len(marked) <= 2 * in_text or 4 * len(marked) < len(listed):
        return draft
    content: list[Heading | Block] = []
    for item in _without_notes(noted.content, calls):
        if isinstance(item, Heading):
            content.append(item)
            continue
        content.append(_with_marks(item, [cited[id(call)] for call in item.calls]))
        content += [Block(f"{call.label} {call.note}", "footnote") for call in item.calls]
    used = set(marked)
    return replace(
        noted,
        content=tuple(_with_dated(content, listed)),
        references=(*listed, *(each for each in works.added if each.id in used)),
        marks_citations=True,
        cites_in_notes=True,
    )


def _blocks(draft: Draft) -> Iterator[Block]:
    return (each for each in draft.content if isinstance(each, Block))


def _running(draft: Draft) -> Iterator[Block]:
    return (each for each in _blocks(draft) if each.kind == "text")


def _numbered(draft: Draft) -> Draft:
    """Where a file leaves the numbers of its notes to the typesetter, they count from 1."""
    numbers = count(1)

    def numbered(block: Block) -> Block:
        calls = (
            replace(call, note=clean(call.note), label=clean(call.label) or str(next(numbers)))
            for call in sorted(block.calls, key=lambda call: call.start)
        )
        return replace(block, calls=tuple(calls))

    content = (numbered(x) if isinstance(x, Block) and x.calls else x for x in draft.content)
    return replace(draft, content=tuple(content))


def _citations_in(block: Block) -> int:
    """Roughly: those that the file marks, or that look like one by name or number."""
    called = {call.start for call in block.calls}
    raised = sum(
        start not in called and block.text[start : start + 1].isdigit() for start, _ in block.raised
    )
    return max(len(block.marks), len(_IN_TEXT.findall(block.text)), raised)


def _without_notes(content: Content, calls: Sequence[Call]) -> Content:
    """Without the called notes where the file has them, or the heading that they leave bare."""

    def letters(text: str) -> str:
        return re.sub(r"[\W\d_]+", "", clean(text))

    notes = "".join(letters(call.note) for call in calls)
    kept = [
        each
        for each in content
        if isinstance(each, Heading)
        or each.kind not in ("footnote", "example")
        or each.calls
        or not (words := letters(each.text))
        or words not in notes
    ]
    return without_bare(kept, heads_notes)


def _with_marks(block: Block, cited: Sequence[Sequence[str]]) -> Block:
    """Each mark is set close to the word before it, in raised figures."""
    if not block.calls:
        return block
    calls = [(call, keys) for call, keys in zip(block.calls, cited, strict=True) if call.found]
    block = replace(block, calls=tuple(call for call, _ in calls))
    marks, raised = [], []
    text, pieces, done, length = block.text, list[str](), 0, 0
    shifts: list[tuple[int, int]] = []  # from each old offset on, how far the text has moved
    for call, keys in calls:
        before = text[done : call.start].rstrip()
        before = "," if pieces and before in ("", ",") else before
        sign = call.label.translate(TO_RAISED)
        start = length + len(before)
        done = max(done, call.start + len(text[call.start : call.end].rstrip()))
        apart = " " if text[done : done + 1].isalnum() and text[done].isascii() else ""
        pieces += [before, sign, apart]
        length = start + len(sign) + len(apart)
        shifts.append((done, length - done))
        raised.append((start, start + len(sign)))
        marks += [Mark(*raised[-1], tuple(keys), exact=True)] if keys else []

    def moved(start: int, end: int) -> tuple[int, int]:
        by = next((by for at, by in reversed(shifts) if at <= start), 0)
        return start + by, end + by

    def is_apart(start: int, end: int) -> bool:
        return not any(call.start < end and start < call.end for call, _ in calls)

    for mark in block.marks:
        if is_apart(mark.start, mark.end):
            start, end = moved(mark.start, mark.end)
            marks.append(replace(mark, start=start, end=end))
    raised += [moved(*span) for span in block.raised if is_apart(*span)]
    return Block("".join(pieces) + text[done:], block.kind, tuple(marks), tuple(raised))


def _with_dated(content: Content, listed: Sequence[Reference]) -> Iterator[Heading | Block]:
    """A work of the reference list may be cited by name and year in the text as well."""
    running = [each for each in content if isinstance(each, Block) and each.kind == "text"]
    if not listed or any(not mark.exact for each in running for mark in each.marks):
        yield from content
        return
    index, vocabulary = AuthorIndex(listed), Vocabulary(each.text for each in running)
    for each in content:
        if isinstance(each, Block) and each.kind == "text":
            dated = find_dated(each.text, index, vocabulary)
            found = (Mark(*x.span, (x.reference,), exact=True) for x in dated if x.reference)
            each = replace(each, marks=(*each.marks, *found))
        yield each
