"""Fitting text into a drawing, where nothing wraps by itself. Widths are about Arial's."""

import re
import unicodedata
from collections.abc import Iterator

# In ems. XML has no way to write control characters, so they become spaces.
_WIDTHS = {
    character: width
    for characters, width in [
        ("ijl'’‘|", 0.23),
        (" ftI.,:;!/[]", 0.28),
        ("r()-“”", 0.34),
        ("cksvxyzJ", 0.5),
        ("mwMW%…—", 0.9),
    ]
    for character in characters
}
_UNWRITABLE = re.compile("[\x00-\x1f\ud800-\udfff\ufffe\uffff]")
_ENDING = re.compile(r"(?: \d{4}\w?)?\*?$")
_SLACK = 1.03  # for fonts that only resemble Arial
_BOLD = 1.09

Span = tuple[int, int]


def writable(text: str) -> str:
    """As long as the text, so that offsets still hold."""
    return _UNWRITABLE.sub(" ", text)


def _ems(character: str) -> float:
    if unicodedata.east_asian_width(character) in "WF":
        return 1.0
    return _WIDTHS.get(character, 0.72 if character.isupper() else 0.56)


def width(text: str, size: float, *, bold: bool = False) -> float:
    return sum(map(_ems, text)) * size * _SLACK * (_BOLD if bold else 1)


def shorten(text: str, size: float, room: float, *, bold: bool = False) -> str:
    """Cuts the middle, since a name ends in its year."""
    if width(text, size, bold=bold) <= room:
        return text
    tail = _ENDING.findall(text)[0]
    head = text.removesuffix(tail)[: int(room / size / 0.2)]
    while head and width(f"{head}…{tail}", size, bold=bold) > room:
        head = head[:-1]
    return f"{head.rstrip()}…{tail}"


def wrap(text: str, size: float, room: float) -> Iterator[Span]:
    """Each line's span. A word that is wider than the room is broken."""
    used, start, space = 0.0, 0, 0
    for index in range(len(text)):
        if text[index] == " ":
            space = index
        used += width(text[index], size)
        if used > room and index > start:
            end = space if space > start else index
            yield start, end
            start = end + (text[end] == " ")
            used = width(text[start : index + 1], size)
    if start < len(text):
        yield start, len(text)


def excerpt(text: str, size: float, room: float, most: int, keep: Span = (0, 0)) -> list[Span]:
    """At most `most` lines, which begin late enough to show `keep`."""
    lines = list(wrap(text, size, room))
    first = next((number for number, (_, end) in enumerate(lines) if end > keep[0]), 0)
    last = next((number for number, (_, end) in enumerate(lines) if end >= keep[1]), first)
    begin = max(0, min(first, last - most + 1))
    return lines[begin : begin + most]
