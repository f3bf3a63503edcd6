"""Telling authors' names from the affiliations and addresses printed among them."""

import re

from annotator.domain.language import ENGLISH, HAN, citing, listed
from annotator.importers.draft import Block
from annotator.importers.headings import part_named
from annotator.importers.lexicon import ORGANISATIONS, PARTICLES

_MARKS = re.compile(r"\([^()]*\)|\d(?:st|nd|rd|th)\b|[\d⁰¹²³⁴⁵⁶⁷⁸⁹*∗†‡§¶⋆♠♣♦♥◊#^✉\[\]]+")
_DEGREE = re.compile(r"(Ph\.?D|M\.?D|M\.?Sc|B\.?Sc|MPH|Jr|Sr|II|III|IEEE|.*Member|Fellow)\.?|[a-z]")
_PLACE = re.compile(
    r"\b(universi|institut|departm|dept|school|college|laborator|labs?\b|cent(er|re)\b|faculty"
    r"|research|hospital|academy|division|corporation|inc\b|ltd\b|gmbh|sciences?\b|street\b"
    r"|united\b|group\b|correspond|abstract|keywords|running|submitted|draft|version)",
    re.IGNORECASE,
)
# Not the "y" or "e" of "Ortega y Gasset", unless whole names stand on both sides.
_BETWEEN = re.compile(
    rf"[,;&·•，、；]|\band\b|(?<=[{HAN}]{{2}}) (?=[{HAN}]{{2}})"
    rf"| (?![ye] \S+ ?(?:,|$))(?![{HAN}]){citing('and')} "
)
# A group may sign a paper, but "Universidade Federal" is an address.
_BODIES = ORGANISATIONS.difference(listed("citations", "organisations", ENGLISH))
_CHINESE_NAME = re.compile(rf"[{HAN}] ?[{HAN}]{{1,2}}")
_PREFIXED = re.compile(r"(?:\w['’]|[ae]l-)\w+")  # "d'Alembert", "al-Amin"


def names_in(line: str) -> tuple[str, ...]:
    """The people that a line lists, or none if it holds anything else."""
    parts = _BETWEEN.split(_MARKS.sub(",", re.sub(r"^\s*[Bb]y ", "", line[:5_000])))
    names = [" ".join(part.split()) for part in parts]
    names = [name for name in names if name.strip(".") and not _DEGREE.fullmatch(name)]
    return tuple(_divided(names)) if all(map(_is_name, names)) else ()


def _divided(names: list[str]) -> list[str]:
    """Three names that stood side by side on the page may have nothing between them."""
    words = names[0].split() if len(names) == 1 else []
    if len(words) == 6 and all(word.istitle() and word.isalpha() for word in words):
        return [" ".join(words[at : at + 2]) for at in (0, 2, 4)]
    return names


def unraised(block: Block, filler: str = ",") -> str:
    """The text without its superscripts, which on a title page point to addresses."""
    letters = list(block.text)
    for start, end in block.raised:
        letters[start:end] = filler * (end - start)
    return "".join(letters)


def _is_name(text: str) -> bool:
    words = text.split()
    return bool(_CHINESE_NAME.fullmatch(text) and not part_named(text)) or (
        2 <= len(words) <= 6
        and not _PLACE.search(text)
        and _BODIES.isdisjoint(text.lower().split())
        and not re.search(r"[@:/?!]", text)
        and all(map(fits_a_name, words))
    )


def fits_a_name(word: str) -> bool:
    return (
        word[0].isupper() or word in PARTICLES or word in ("y", "e") or bool(_PREFIXED.match(word))
    )
