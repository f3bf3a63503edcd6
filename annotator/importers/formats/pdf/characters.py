"""Characters that a PDF draws in one way and a reader spells in another."""

import re
import unicodedata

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

_TEX_DASHES = {0x15: "–", 0x16: "—"}
_TEX_CHARACTERS = _TEX_DASHES | dict(
    zip(range(0x1B, 0x20), ("ff", "fi", "fl", "ffi", "ffl"), strict=True)
)

_SPELLINGS: dict[int, str] = {
    **{code: chr(_UNNAMED_PLANE + code) for code in (*range(0x20), *range(0x7F, 0xA0))},
    **{code: unicodedata.normalize("NFKC", chr(code)) for code in range(0xFB00, 0xFB07)},
    **dict.fromkeys((0x200B, 0xFEFF, 0xFDD0, 0xFDD1, 0xFFFE, 0xFFFF), ""),
    **dict.fromkeys((0x2010, 0x2011), "-"),
    0xF0B7: "•",  # Word's bullet, from the Symbol font
}


def mend_characters(word: str) -> str:
    """Spell out ligatures, and pair the halves in which PDFium gives rarer characters."""
    word = word.encode("utf-16-le", "surrogatepass").decode("utf-16-le", "ignore")
    if word.endswith("\xad") and not word.endswith("-\xad"):
        word = word[:-1] + "-"
    # Word on macOS writes one hyphen as three characters.
    return word.replace("-\xad\u2010", "-").replace("\xad", "").translate(_SPELLINGS)


def with_accent(letter: str, accent: str) -> str:
    """The accented letter as one character, or the bare letter where Unicode has none."""
    return unicodedata.normalize("NFC", letter.replace("ı", "i") + ACCENTS.get(accent, ""))[0]


def tex_character(glyph: str, in_word: bool) -> str:
    """What TeX's text fonts keep at an unnamed glyph's code. Other such glyphs are left out."""
    code = ord(glyph) - _UNNAMED_PLANE
    return (_TEX_CHARACTERS if in_word else _TEX_DASHES).get(code, "")
