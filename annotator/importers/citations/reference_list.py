"""Dividing the text under a "References" heading into entries."""

import re
from collections.abc import Iterable
from itertools import pairwise

from annotator.domain.language import HAN, breaks_unspaced
from annotator.domain.paper import Reference
from annotator.importers.citations.names import (
    CAPITAL,
    NAME,
    puts_surname_first,
    read_authors,
)
from annotator.importers.citations.references import LABEL, SAME_AUTHORS, UNDATED, YEAR
from annotator.importers.normalise import clean

_BULLET = re.compile(r"[•*·▪-] ")
_DATE = re.compile(rf"(?<![^\W{HAN}])(?:{YEAR}|{UNDATED})")
_DATE_NEXT = re.compile(rf"[ .,]*(?:\((?:{YEAR}|{UNDATED})|{YEAR}[a-z]?[.,:] )")
_UNFINISHED = re.compile(r"(?:[,;:&–/，-]|\band|\b[Ii]n)$(?<!\w/)")
_ENDS_ON_NUMBER = re.compile(r"\d\)?\.$")
_ENDS_ON_WORD = re.compile(r"[a-z]{2}\.$")
# "In Proceedings of" and "New York, NY: Acme"
_NOT_AN_OPENING = re.compile(rf"In:? |{NAME}(?: {NAME})?, [A-Z]{{2,3}}:")
_CAPITAL = re.compile(rf"{CAPITAL}|[{HAN}]")
_ONE_AUTHOR = re.compile(rf"{NAME} {NAME}\. \w")
_WIDEST_WRAPPED_LINE = 160


def split_references(lines: Iterable[str]) -> tuple[Reference, ...]:
    """Entries r1, r2…, from hard-wrapped lines or whole paragraphs.

    Only `id` and `text` are filled: assembling parses the rest. Keep indentation and blank
    lines where the file has them, as they are the best evidence after numbering.
    """
    rows = [row.rstrip() for line in lines for row in line.splitlines() or [""]]
    filled = [number for number, row in enumerate(rows) if clean(row)]
    texts = [clean(rows[number]) for number in filled]
    if not texts:
        return ()
    starts = (
        _by_labels(texts)
        or _by_bullets(texts)
        or _by_blank_lines(filled, texts)
        or _by_indentation([rows[number] for number in filled])
        or _by_wording(texts)
    )
    entries = (_join(texts[start:end]) for start, end in pairwise([*starts, len(texts)]))
    return tuple(Reference(f"r{number}", text) for number, text in enumerate(entries, 1))


def _by_labels(texts: list[str]) -> list[int]:
    """Numbers must count up and keep their form, since a wrapped line may open with a page."""
    labels = [(index, match) for index, text in enumerate(texts) if (match := LABEL.match(text))]
    if not labels or labels[0][0] > 2:
        return []
    form = labels[0][1].lastindex or 1
    values = [(index, match[form]) for index, match in labels if match[form]]
    if not values[0][1].isdecimal():
        return [index for index, _ in values] if labels[0][0] == 0 else []
    starts, last = [], int(values[0][1]) - 1
    for position, (index, value) in enumerate(values):
        step = int(value) - last if value.isdecimal() else 0
        next_comes = any(later == str(last + 1) for _, later in values[position : position + 5])
        if step == 1 or (step > 0 and form == 1) or (1 < step <= 3 and not next_comes):
            starts.append(index)
            last = int(value)
    return starts if 12 * len(starts) >= len(texts) and (starts[0] == 0 or starts[1:]) else []


def _by_bullets(texts: list[str]) -> list[int]:
    starts = [index for index, text in enumerate(texts) if _BULLET.match(text)]
    return starts if starts[:1] == [0] else []


def _by_blank_lines(filled: list[int], texts: list[str]) -> list[int]:
    """A few blank lines are only page breaks, and one after every line is double spacing."""
    starts = [0, *(i for i, (a, b) in enumerate(pairwise(filled), 1) if b - a > 1)]
    wording = len(_by_wording(texts))
    return starts if 1 < len(starts) < len(texts) and len(starts) >= 0.7 * wording else []


def _by_indentation(rows: list[str]) -> list[int]:
    indents = [len(row) - len(row.lstrip()) for row in rows]
    starts = [index for index, indent in enumerate(indents) if indent == indents[0]]
    return starts if 0.15 * len(rows) <= len(starts) <= 0.85 * len(rows) else []


def _by_wording(texts: list[str]) -> list[int]:
    """An entry opens with authors, once the one before it has a date and has come to a stop."""
    surname_first = (puts_surname_first(texts[0]) or sum(map(puts_surname_first, texts[:60]))) >= 0
    paragraphs = max(map(len, texts)) > _WIDEST_WRAPPED_LINE or all(map(_DATE.search, texts))
    starts, dated = [0], False
    for index, (before, text) in enumerate(pairwise(texts), 1):
        dated = dated or bool(_DATE.search(before))
        finished = not _UNFINISHED.search(before[-8:])
        if paragraphs:
            has_date = bool(_CAPITAL.match(text) and _DATE.search(text))
            opens = _opens_entry(text, surname_first) or (finished and has_date)
        elif dated and finished:
            # The authors may run on over the next lines.
            whole = text if _ENDS_ON_WORD.search(text[-3:]) else _join(texts[index : index + 4])
            lone = _ENDS_ON_NUMBER.search(before[-3:]) and _ONE_AUTHOR.match(text)
            opens = bool(lone) or _opens_entry(whole, surname_first)
        else:  # an entry that has no date, such as a web page, ends only before a clear opening
            stopped = _ENDS_ON_WORD.search(before[-3:]) or "://" in before
            opens = bool(stopped) and _opens_with_date(text, surname_first)
        if opens:
            starts.append(index)
            dated = False
    return starts


def _opens_with_date(text: str, surname_first: bool) -> bool:
    people, end = read_authors(text, surname_first)
    return bool(people and _DATE_NEXT.match(text, end) and (people[0].given or text[0].isupper()))


def _opens_entry(text: str, surname_first: bool) -> bool:
    if _NOT_AN_OPENING.match(text):
        return False
    if SAME_AUTHORS.match(text) or _opens_with_date(text, surname_first):
        return True
    people, end = read_authors(text, surname_first)
    if not people or not people[0].given:
        return False
    if surname_first:
        return puts_surname_first(text) >= 0
    # "Morgan Kaufmann, San Mateo." has the form of two authors, but lacks their "and".
    return "." in people[0].given or " and " in text[:end] or len(people) > 2


def _join(lines: list[str]) -> str:
    pieces = [lines[0][2:] if _BULLET.match(lines[0]) else lines[0]]
    for line in lines[1:]:
        if re.search(r"[a-zß-ÿа-я]-$", pieces[-1][-2:]) and line[0].islower():
            pieces[-1] = pieces[-1][:-1]
        elif not pieces[-1].endswith(("-", "–", "/")) and not breaks_unspaced(pieces[-1], line):
            pieces.append(" ")
        pieces.append(line)
    return "".join(pieces)
