"""The names of fonts' glyphs, which PDFium does not pass on, and the characters that they mean."""

import io
import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Any
from unicodedata import normalize

from fontTools import agl
from fontTools.cffLib import CFFFontSet
from pypdf import PdfReader

# Both report every oddity of a file that they read all the same.
for _library in ("pypdf", "fontTools"):
    logging.getLogger(_library).setLevel(logging.ERROR)

# The signs of TeX's symbol font, by their codes. Advent names the first of them C0, C1 and so on.
TEX_SYMBOLS = "−·×∗÷⋄±∓⊕⊖⊗⊘⊙○°•≍≡⊆⊇≤≥⪯⪰∼≈⊂⊃≪≫≺≻←→↑↓↔↗↘≃⇐⇒⇑⇓⇔↖↙∝′∞∈∋△▽\u0338↦∀∃¬∅"

# Linotype's Mathematical Pi fonts give each glyph an H and a number. These count on from the first.
_LINOTYPE = {
    9001: "ΑΒΓΔΕΖΗΘΙΚΛΜΝΞΟΠΡΣΤΥΦΧΨΩ",
    9251: "αβγδεζηθικλμνξοπρσςτυφχψω",
    9278: "φ",
    9280: "ε",
    11001: "+−×÷=±∓",
    11009: "∞",
    11011: "∼",
    11013: "≡",
    11015: "≈",
    11021: "<>",
    11032: "′″°",
    11349: "≤≥",
    20849: "()[]{}⟨⟩",
    20858: "∑",
    20881: "√",
}
# TeX's names that Adobe's list lacks. Accents and the pieces of tall brackets spell nothing.
_TEX = {
    "prime": "′",
    "negationslash": "\u0338",
    "lessmuch": "≪",
    "greatermuch": "≫",
    "similarequal": "≃",
    "lessorsimilar": "≲",
    "greaterorsimilar": "≳",
    "lessorequalslant": "≤",
    "greaterorequalslant": "≥",
    "circledot": "⊙",
    "epsilon1": "ε",
    "rho1": "ρ",
    "lscript": "ℓ",
    "star": "⋆",
    "bardbl": "‖",
    "vextendsingle": "|",
    "angbracketleft": "⟨",
    "angbracketright": "⟩",
    "Delta": "Δ",
    "Omega": "Ω",
    **dict.fromkeys(("hat", "tilde", "vector", "radicalvertex"), ""),
}
_NAMED = {
    **_TEX,
    **{f"C{code}": sign for code, sign in enumerate(TEX_SYMBOLS[:32])},
    **{f"H{n}": x for first, signs in _LINOTYPE.items() for n, x in enumerate(signs, first)},
}
_SIZE = re.compile(r"(?<=[a-z]{3})(?:[bB]igg?|text|display|wide(?:r|st)?)$")
_PIECE = re.compile(r"(?:paren|bracket|brace)(?:left|right)?(?:tp|bt|ex|mid)|bracehtip\w+")
_SUBSET = re.compile(r"^[A-Z]{6}\+")
_BUILT_IN = re.compile(rb"dup (\d{1,3}) ?/([\w.]+) put")


def meaning(name: str, font: str) -> str | None:
    """None for a name that says nothing. Outside Advent's fonts, C20 may be any 20th glyph."""
    if re.fullmatch(r"C\d+", name) and "Adv" not in font:
        return None
    if _PIECE.fullmatch(name):
        return ""
    name = _SIZE.sub("", name)
    if name in _NAMED:
        return _NAMED[name]
    text: str = agl.toUnicode(name)
    text = normalize("NFKC", text) if "\ufb00" <= text[:1] <= "\ufb06" else text
    return text if text and text.isprintable() else None


class GlyphNames:
    """Opens the file only when it is first asked. A part that cannot be parsed gives no names."""

    def __init__(self, data: bytes) -> None:
        self._data = data

    def of(self, font: str, size: int) -> Mapping[int, str]:
        """By code. Subsets of a font share its name, and differ in the `size` of their programs.

        Where even that is the same, a code on which they differ has no name.
        """
        found: dict[int, str] = {}
        for each in self._fonts.get(_SUBSET.sub("", font), {}).values():
            with suppress(Exception):  # damaged fonts make both libraries raise all sorts
                if len(program := _program(each)) not in (0, size):
                    continue
                for code, name in _encoding(each, program).items():
                    found[code] = name if found.get(code, name) == name else ""
        return found

    @cached_property
    def _fonts(self) -> dict[str, dict[int, Any]]:
        fonts: dict[str, dict[int, Any]] = {}
        seen: set[int] = set()
        with suppress(Exception):  # PDFium opens some files that pypdf cannot
            for page in PdfReader(io.BytesIO(self._data)).pages:
                for font in _fonts_in(page, seen):
                    name = _SUBSET.sub("", str(_entry(font, "/BaseFont"))[1:])
                    fonts.setdefault(name, {})[id(font)] = font
        return fonts


def _entry(holder: Any, key: str) -> Any:
    """With any reference followed. What is missing is an empty dictionary."""
    return holder[key] if isinstance(holder, dict) and key in holder else {}


def _fonts_in(holder: Any, seen: set[int]) -> Iterator[Any]:
    """Those of a page, and of the forms that it draws."""
    resources = _entry(holder, "/Resources")
    if resources and id(resources) not in seen:
        seen.add(id(resources))
        fonts, drawn = _entry(resources, "/Font"), _entry(resources, "/XObject")
        yield from (fonts[key] for key in fonts)
        for key in drawn:
            yield from _fonts_in(drawn[key], seen)


def _program(font: Any) -> bytes:
    descriptor = _entry(font, "/FontDescriptor")
    keys = (key for key in ("/FontFile", "/FontFile2", "/FontFile3") if key in descriptor)
    return next((bytes(descriptor[key].get_data()) for key in keys), b"")


def _encoding(font: Any, program: bytes) -> dict[int, str]:
    """The font program's own, with the differences that the PDF states."""
    names, code = _built_in(_entry(font, "/FontDescriptor"), program), 0
    for item in _entry(_entry(font, "/Encoding"), "/Differences"):
        if isinstance(item, int):
            code = item
        else:
            names[code], code = str(item)[1:], code + 1
    return names


def _built_in(descriptor: Any, program: bytes) -> dict[int, str]:
    if "/FontFile" in descriptor:
        opening = program.partition(b"eexec")[0]
        return {int(code): name.decode() for code, name in _BUILT_IN.findall(opening)}
    if _entry(_entry(descriptor, "/FontFile3"), "/Subtype") == "/Type1C":
        fonts = CFFFontSet()
        fonts.decompile(io.BytesIO(program), None)
        if isinstance(encoding := fonts[0].Encoding, list):
            return {code: name for code, name in enumerate(encoding) if name != ".notdef"}
    return {}
