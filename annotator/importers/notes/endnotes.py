"""Endnotes that a file only prints: numbered paragraphs, which raised numbers in the text call."""

import re
from collections.abc import Mapping
from dataclasses import replace
from itertools import takewhile

from annotator.importers.citations.references import parse_references
from annotator.importers.draft import Block, Call, Content, Draft, Heading
from annotator.importers.headings import part_named
from annotator.importers.normalise import clean
from annotator.importers.notes.wording import CITED_BEFORE, PAGE_WORD, PAGES, SAME_WORK, YEAR

_NUMBER = re.compile(r"(?:^|(?<=[.?!)’”] ))\[?(\d{1,4})[.)\]]? ?(?=[^\d\s.,;:)–-])", re.MULTILINE)
_AFTER_PAGE_WORD = re.compile(rf"{PAGE_WORD} $")
_SHORT_FORM = re.compile(
    rf"{SAME_WORK}|{CITED_BEFORE}|^.{{,80}},[’”]? (?:{PAGE_WORD} ?)?{PAGES}\.$"
)
_MOST_SKIPPED = 10  # marks in a row that may stand in tables, or have been lost


def heads_notes(item: Heading | Block) -> bool:
    if not isinstance(item, Heading):
        return False
    return part_named(item.title) == "notes" or item.title.lower().strip(" :.") in ("notes", "note")


def with_endnotes(draft: Draft) -> Draft:
    """With calls for them, if the draft has such notes, which then leave its text or its list."""
    content = draft.content
    for at, item in enumerate(content):
        if heads_notes(item):
            blocks = [*takewhile(lambda each: isinstance(each, Block), content[at + 1 :])]
            text = "\n".join(clean(each.text) for each in blocks if isinstance(each, Block))
            if called := _called(content[:at], _numbered(text)):
                return replace(draft, content=(*called, *content[at + 1 + len(blocks) :]))
    # A physicist's list says "ibid." too, but gives a year with it.
    undated = (each.text for each in draft.references if not re.search(YEAR, each.text))
    if (
        10 * sum(bool(_SHORT_FORM.search(each)) for each in undated) > len(draft.references)
        and not draft.marks_citations
    ):
        notes = {each.label: each.text for each in parse_references(draft.references)}
        if called := _called(content, notes):
            return replace(draft, content=tuple(called), references=())
    return draft


def _numbered(text: str) -> dict[str, str]:
    """The numbers count up from 1. One that opens a paragraph beats one in the middle of it."""
    opening = {each[1] for each in _NUMBER.finditer(text) if text[each.start() - 1] == "\n"}
    starts: list[re.Match[str]] = []
    for each in _NUMBER.finditer(text):
        inside = each.start() > 0 and text[each.start() - 1] != "\n"
        paged = _AFTER_PAGE_WORD.search(text, max(0, each.start() - 12), each.start())
        if int(each[1]) == len(starts) + 1 and not (inside and (paged or each[1] in opening)):
            starts.append(each)
    ends = [each.start() for each in starts[1:]] + [len(text)]
    return {x[1]: clean(text[x.end() : end]) for x, end in zip(starts, ends, strict=False)}


def _called(content: Content, notes: Mapping[str, str]) -> list[Heading | Block]:
    """Empty unless most of the notes have their mark. Marks count up, unlike exponents."""
    result, last, found = list(content), 0, 0
    for at, block in enumerate(content):
        if isinstance(block, Heading) or block.kind != "text":
            continue
        calls: list[Call] = []
        for start, end in sorted(block.raised):
            label = block.text[start:end].strip()
            if label.isdecimal() and label in notes and 0 < int(label) - last <= _MOST_SKIPPED:
                passed = filter(notes.__contains__, map(str, range(last + 1, int(label))))
                calls += [Call(start, start, notes[each], each, found=False) for each in passed]
                calls.append(Call(start, end, notes[label], label))
                last, found = int(label), found + 1
        result[at] = replace(block, calls=tuple(calls))
    if 2 * found <= len(notes):
        return []
    rest = (x for x in notes if not x.isdecimal() or int(x) > last)
    return result + [Block(f"{label} {notes[label]}", "footnote") for label in rest]
