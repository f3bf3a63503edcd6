"""Several works under one number, as chemists list them: "[2] a) …; b) …", cited as [2a,b]."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise
from string import ascii_lowercase

from annotator.domain.paper import Reference
from annotator.importers.citations.references import LABEL
from annotator.importers.draft import Mark
from annotator.importers.normalise import clean

_PART = re.compile(r"(?:^|(?<=[;.:,] ))\(?([a-z])\) ")
_PART_LABEL = re.compile(r"(\d{1,4})([a-z])")
_LETTERS = re.compile(r"(?<=\d)[a-z](?:[,–-] ?[a-z](?![a-z.]))*+")
_LONGEST_LEAD = 80  # "For reviews, see: a)"


def separate_works(entries: Sequence[Reference]) -> Iterator[Reference]:
    """The entries, with "2a" and "2b" in place of "2". The first work keeps the entry's id."""
    for entry in entries:
        text, number = clean(entry.text), entry.label.strip("[](). ")
        if label := LABEL.match(text):
            text, number = text[label.end() :], next(filter(None, label.groups()))
        parts: list[re.Match[str]] = []
        for part in _PART.finditer(text):
            if part[1] == ascii_lowercase[len(parts) : len(parts) + 1]:
                parts.append(part)
        if len(parts) < 2 or parts[0].start() > _LONGEST_LEAD or not number.isdecimal():
            yield entry
            continue
        for own, following in pairwise([*parts, None]):
            assert own
            work = text[own.end() : following.start() if following else None].rstrip(";, ")
            key = entry.id if own is parts[0] else f"{entry.id} {own[1]}"
            yield Reference(key, f"[{number}{own[1]}] {work}")


def works_by_letter(references: Sequence[Reference]) -> dict[str, dict[str, str]]:
    """For the id of each "2a", the ids of all the works under its number."""
    numbers = defaultdict[str, dict[str, str]](dict)
    for reference in references:
        if label := _PART_LABEL.fullmatch(reference.label):
            numbers[label[1]][label[2]] = reference.id
    return {works["a"]: works for works in numbers.values() if "a" in works}


def with_works(text: str, mark: Mark, works: Mapping[str, Mapping[str, str]]) -> Mark:
    """A mark that found its numbers, led to the works that its letters name, or else to all."""
    written = _LETTERS.search(text, mark.start, mark.end) if len(mark.references) == 1 else None
    letters = [
        chr(code)
        for run in (written.group().replace(" ", "").split(",") if written else ())
        for code in range(ord(run[0]), ord(run[-1]) + 1)
    ]
    references: list[str] = []
    for first in mark.references:
        parts = works.get(first)
        references += [parts.get(letter, "") for letter in letters or parts] if parts else [first]
    return replace(mark, references=tuple(references))
