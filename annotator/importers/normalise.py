"""Bringing a paragraph to NFC with single spaces, while its spans stay on the same words."""

import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable
from dataclasses import replace

from annotator.importers.draft import Block
from annotator.importers.spans import Span

# Soft hyphens, zero-width spaces, and the control characters that databases and XML refuse.
_INVISIBLE = "\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\xad\u200b\u2060\ud800-\udfff\ufeff\ufffe\uffff"
_NOISE = re.compile(f"[{_INVISIBLE}]+")
_ODD_SPACE = re.compile(r"\s{2,}|[^\S ]|^ | \Z")
_WORD = re.compile(r"\S+")


def clean(text: str) -> str:
    """The text in NFC, on one line, with single spaces."""
    visible = text if text.isprintable() else _NOISE.sub("", text)
    return unicodedata.normalize("NFC", " ".join(visible.split()))


def nfc(text: str) -> str:
    # JSON can spell half of a surrogate pair, which no database stores.
    return unicodedata.normalize("NFC", re.sub("[\0\ud800-\udfff]", "\ufffd", text))


def normalise(block: Block) -> Block:
    """Spans lose the spaces at their ends. A mark may be left empty; other empty spans go."""
    if not (block.marks or block.raised or block.sentences):
        return replace(block, text=clean(block.text))
    block = rewrite(block, _NOISE, lambda _: "")
    if block.text != " ".join(block.text.split()):
        block = rewrite(block, _ODD_SPACE, _single_space)
    if not unicodedata.is_normalized("NFC", block.text):
        block = rewrite(block, _WORD, lambda word: unicodedata.normalize("NFC", word.group()))
    text = block.text

    def trim(start: int, end: int) -> Span:
        end = max(0, min(end, len(text)))
        start = max(0, min(start, end))
        start += text[start:end].startswith(" ")
        return start, end - text[start:end].endswith(" ")

    def trim_all(spans: tuple[Span, ...]) -> tuple[Span, ...]:
        return tuple(sorted(span for each in spans if (span := trim(*each))[0] < span[1]))

    marks = []
    for mark in block.marks:
        start, end = trim(mark.start, mark.end)
        marks.append(replace(mark, start=start, end=end))
    marks.sort(key=lambda mark: (mark.start, mark.end))
    return Block(text, block.kind, tuple(marks), trim_all(block.raised), trim_all(block.sentences))


def _single_space(run: re.Match[str]) -> str:
    return "" if run.start() == 0 or run.end() == len(run.string) else " "


def rewrite(block: Block, pattern: re.Pattern[str], new: Callable[[re.Match[str]], str]) -> Block:
    """Like `pattern.sub`, and the block's spans move with their words."""
    return with_changes(block, ((*x.span(), new(x)) for x in pattern.finditer(block.text)))


def with_changes(block: Block, changes: Iterable[tuple[int, int, str]]) -> Block:
    """Each change gives a start, an end and the text to put there. They come in order."""
    old_starts: list[int] = []
    old_ends: list[int] = []
    new_starts: list[int] = []
    shifts = [0]  # how far the text has moved after each change

    pieces, done = [], 0
    for start, end, words in changes:
        pieces += [block.text[done:start], words]
        done = end
        if len(words) != end - start:
            old_starts.append(start)
            old_ends.append(end)
            new_starts.append(start + shifts[-1])
            shifts.append(shifts[-1] + len(words) - (end - start))

    def move(offset: int) -> int:
        passed = bisect_right(old_ends, offset)
        if bisect_left(old_starts, offset) > passed:  # inside a change
            inside = new_starts[passed] + offset - old_starts[passed]
            return min(inside, old_ends[passed] + shifts[passed + 1])
        return offset + shifts[passed]

    text = "".join(pieces) + block.text[done:]
    if not old_starts:
        return replace(block, text=text)
    return Block(
        text,
        block.kind,
        tuple(replace(mark, start=move(mark.start), end=move(mark.end)) for mark in block.marks),
        tuple((move(start), move(end)) for start, end in block.raised),
        tuple((move(start), move(end)) for start, end in block.sentences),
        tuple(replace(call, start=move(call.start), end=move(call.end)) for call in block.calls),
    )
