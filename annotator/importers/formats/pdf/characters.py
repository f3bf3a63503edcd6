"""Characters that a PDF draws in one way and a reader spells in another."""

import re
import unicodedata

from annotator.importers.literal import is_literal
from annotator.importers.symbol_font import SYMBOL_FONT

# Each accent that can stand alone, with its combining form.
ACCENTS = {
    "´": "\u0301",
    "`": "\u0300",
    "¨": "\u0308",
    "ˆ": "\u0302",
    "˜": "\u0303",
    "¯": "\u0304",
    "˘": "\u0306",
    "˙": "\u0307",
    "˚": "\u030a",
    "˝": "\u030b",
    "ˇ": "\u030c",
    "¸": "\u0327",
    "˛": "\u0328",
}

# A glyph that the font does not name arrives as its code in the font. Such codes are moved to a
# private plane, where nothing takes them for white space, until `spelling` works out the letters.
_UNNAMED_PLANE = 0x100000
UNNAMED = re.compile("[\U00100000-\U001000ff\ue000-\uf8ff\ufffd]")
_CONTROL = re.compile("[\x00-\x1f\x7f-\x9f]")

UNKNOWN = "\ufffd"  # stands in the text for a symbol that could not be read

# The Advent typesetting system, which several large publishers use, gives symbols letters' names.
ADVENT_PUNCTUATION = "AdvPS44A44B"
_ADVENT_DASHES = str.maketrans("ed", "–—")
_ADVENT_SYMBOLS = str.maketrans("¼þðÞ", "=+()")
# TeX's large operators have no Unicode values, and arrive as the letters at their codes.
TEX_OPERATOR_FONT = "CMEX10"
_TEX_OPERATORS = str.maketrans("PXQYRZS[T\\pqrs", "∑∑∏∏∫∫⋃⋃⋂⋂√√√√")
_TEX_CHARACTERS = {0x10: "“", 0x11: "”", 0x15: "–", 0x16: "—", 0x1B: "ff", 0x1C: "fi", 0x1D: "fl"}

_SPELLINGS: dict[int, str] = {
    **{code: chr(_UNNAMED_PLANE + code) for code in (*range(0x20), *range(0x7F, 0xA0))},
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
    **dict.fromkeys((0x200B, 0xFEFF, 0xFDD0, 0xFDD1, 0xFFFE, 0xFFFF), ""),
    **dict.fromkeys((0x2010, 0x2011), "-"),
    0x2206: "Δ",  # fonts name the Greek capital as the sign for an increment
    0xF0B7: "•",  # Word's bullet, from the Symbol font
}


def mend_characters(word: str, font: str) -> str:
    """Spell out ligatures, and pair the halves in which PDFium gives rarer characters."""
    word = word.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore")
    if word.endswith("\xad") and not word.endswith("-\xad"):
        word = word[:-1] + "-"
    # Word on macOS writes one hyphen as three characters.
    word = word.replace("-\xad\u2010", "-").replace("\xad", "").translate(_SPELLINGS)
    if font == ADVENT_PUNCTUATION:
        return word.translate(_ADVENT_DASHES)
    if font == TEX_OPERATOR_FONT:
        word = word.translate(_TEX_OPERATORS)
    if "Symbol" in font:
        word = word.translate(SYMBOL_FONT)
    if "Adv" in font and not word.strip("¼þðÞ"):
        return word.translate(_ADVENT_SYMBOLS)
    return word


def as_it_arrives(character: str) -> str:
    """A control code as it stands in a word."""
    return chr(_UNNAMED_PLANE + ord(character)) if _CONTROL.match(character) else character


def with_accent(letter: str, accent: str) -> str:
    """The accented letter as one character, or the bare letter where Unicode has none."""
    return unicodedata.normalize("NFC", letter.replace("ı", "i") + ACCENTS.get(accent, ""))[0]


def tex_character(glyph: str) -> str:
    """What TeX's text fonts keep at an unnamed glyph's code. Other such glyphs are left out."""
    if glyph == UNKNOWN and not is_literal():
        return glyph
    return _TEX_CHARACTERS.get(ord(glyph) - _UNNAMED_PLANE, "")
