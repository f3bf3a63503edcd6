"""Fonts whose symbols pass for other characters, as in "p , .001": mending them, or marking them.

A glyph's own name is believed first, then the layout of a well-known font. A glyph that has
neither, and cannot be the character that it claims to be, becomes UNKNOWN.
"""

import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from string import ascii_letters, digits
from typing import NamedTuple, Protocol

from annotator.domain.paper import Paper
from annotator.domain.wording import counted
from annotator.importers.formats.pdf.characters import UNKNOWN, UNNAMED, as_it_arrives
from annotator.importers.formats.pdf.glyph_names import TEX_SYMBOLS, GlyphNames, meaning
from annotator.importers.literal import is_literal
from annotator.importers.symbol_font import ALL_SYMBOLS

MEASURED = frozenset("abcdehiklmnorstuvwxz,.!" + digits)

_FEWEST_DOUBTFUL = 3  # sentences; fewer are seen and mended in passing
_WORD = re.compile("[A-Za-z]{4}")
_PICTURES = re.compile("(?i)wingdings|webdings|dingbats")
_NUMBERED = '!"#$%&'  # what Word on macOS calls the glyphs of an equation's indices
_PI_WIDTH = 0.833  # ems, of every sign in Mathematical Pi


def _layout(claimed: str, drawn: str) -> dict[str, str]:
    return dict(zip(claimed, drawn, strict=True))


_PI_SIGNS = _layout("1234567890,.#$", "+−×÷=±∓°′″<>≤≥")
_TEX_SIGNS = {chr(code): sign for code, sign in enumerate(TEX_SYMBOLS) if code != 32}
_LAYOUTS = {
    r"(?i)Greek.?with.?Math|UnvGMP|Math(?:ematical)?Pi(?:LTStd)?-?(?:One|1)|AdvP(?:586B|7DA6)$": (
        _PI_SIGNS | _layout("abdefghklmnprstuvxzDFGLSV", "αβδεφγηκλμνπρστθωχζΔΦΓΛΣΩ")
    ),
    r"AdvPSMP1[013]$": _layout(
        "abcdefghijklmnpqrstuvwxCDHKNPRUWX", "αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ"
    ),
    r"AdvP4C4E74$": _layout("!012fgj", "→′∞∈{}|"),
    r"AdvP4C4E51$": _layout(":;=", ".,/"),
    r"^CMB?SY\d": _TEX_SIGNS,
    r"^MT2SY": _layout("!CDIWfgj", "→+=;:{}|") | {x: y for x, y in _TEX_SIGNS.items() if x < " "},
    r"^MT2MI": _layout("./:;=Œ\x8d", "().,/[]"),
}


class Ink(NamedTuple):
    """A glyph's measures in ems, with heights from the baseline."""

    width: float
    bottom: float
    top: float
    advance: float


class _Spelt(Protocol):
    text: str
    spaced: bool


@dataclass(eq=False)
class Face:
    """What one font has shown in a file. Characters are as PDFium gives them."""

    name: str  # as the file has it
    size: int  # of its program, in bytes
    family: str
    maths: bool
    words: list[_Spelt] = field(default_factory=list)
    seen: set[str] = field(default_factory=set)
    unmapped: set[str] = field(default_factory=set)  # PDFium gave the code, for want of a meaning
    inks: dict[str, Ink] = field(default_factory=dict)


Faces = dict[tuple[str, int], Face]  # by name and size


def mend_symbols(faces: Iterable[Face], data: bytes) -> None:
    """Respell the faces' words in place. Some may be left empty."""
    names = GlyphNames(data)
    for face in faces:
        changes = {} if is_literal() else _changes(face, names)
        table = {ord(as_it_arrives(old)): new for old, new in changes.items()}
        # A picture that opens a line is a bullet.
        words = (x for x in face.words if x.spaced or not _PICTURES.search(face.family))
        for word in words if table else ():
            word.text = word.text.translate(table)
        for word in face.words if face.maths else ():
            word.text = UNNAMED.sub(UNKNOWN, word.text)


def _changes(face: Face, names: GlyphNames) -> dict[str, str]:
    has_words = any(_WORD.search(word.text) for word in face.words)
    odd = set() if has_words else {x for x in face.inks if _is_misshapen(x, face)}
    doubted = face.unmapped | odd
    glyphs = names.of(face.name, face.size) if doubted else {}
    named = {
        each: text
        for each in doubted
        if (text := meaning(glyphs.get(ord(each), ""), face.name)) is not None
        and not (text == each and each in odd)
    }
    layout = _layout_of(face, odd - named.keys())
    known = {each: layout[each] for each in face.seen & layout.keys()} | named
    if has_words:  # its unnamed glyphs are ligatures, which `spelling` works out
        return known
    lost = doubted - named.keys() - (face.inks.keys() - odd)
    if _PICTURES.search(face.family):
        lost |= {each for each in face.seen if each.isalnum()}
    elif lost & odd and 2 * len(odd) >= len(face.inks):  # then its other letters are no better
        lost |= (face.seen & set(ascii_letters)) - named.keys()
    return dict.fromkeys(lost, UNKNOWN) | known


def _layout_of(face: Face, odd: set[str]) -> Mapping[str, str]:
    for pattern, layout in _LAYOUTS.items():
        if re.search(pattern, face.family):
            return layout
    if "CambriaMath" in face.family and face.seen <= set(_NUMBERED):
        return dict.fromkeys(_NUMBERED, UNKNOWN)
    if "Symbol" in face.family:
        return {chr(code): sign for code, sign in ALL_SYMBOLS.items()}
    # Typesetters rename Mathematical Pi, but its signs keep their one width.
    wide = {x for x in odd & set("1234567,.") if abs(face.inks[x].advance - _PI_WIDTH) < 0.01}
    return {each: _PI_SIGNS[each] for each in wide}


def _is_misshapen(character: str, face: Face) -> bool:
    ink = face.inks[character]
    height = ink.top - ink.bottom
    if height <= 0:
        return False
    if character in ",.":
        return ink.top > 0.35
    if character == "!":
        return ink.width > 0.6 * height
    if character in digits:
        squat = ink.width > 0.9 * height and ink.advance > 0.72 and ink.top < 0.68
        return squat or (ink.bottom > 0.1 and height < 0.42)
    is_tall = character in "acemnorsuvwxz" and ink.top > 0.64  # but so are some small capitals
    return ink.bottom < -0.13 or (is_tall and "AdvP" in face.family)


def symbol_warnings(paper: Paper) -> tuple[str, ...]:
    doubtful = [unit for unit in paper.sentences if UNKNOWN in unit.text]
    if len(doubtful) < _FEWEST_DOUBTFUL:
        return ()
    text = doubtful[0].text
    at = text.index(UNKNOWN)
    quoted = text[max(0, at - 30) : at + 20].strip()
    return (
        f"Its fonts do not say what some symbols are. They stand as {UNKNOWN} in "
        f"{counted(len(doubtful), 'sentence')}, first in “{quoted}”. "
        "Correct them from the printed page, or use the paper's XML.",
    )
