"""The words on a page with their place and type, as PDFium reports them.

A call into PDFium costs about as much as all later work on a character, so a word is measured by
its first and last characters only.
"""

import ctypes
import math
import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise, repeat
from typing import NamedTuple

import pypdfium2 as pdfium
import pypdfium2.raw as raw

from annotator.domain.language import CHINESE
from annotator.importers.formats.pdf.characters import (
    ACCENTS,
    ADVENT_PUNCTUATION,
    TEX_OPERATOR_FONT,
    as_it_arrives,
    mend_characters,
    with_accent,
)
from annotator.importers.formats.pdf.symbols import MEASURED, Face, Faces, Ink
from annotator.importers.literal import is_literal

_WORD = re.compile(r"[^ \t\r\n\xa0\u2000-\u200a\u202f\u3000\x02]+\x02?|\x02")
_LONE_BREAK = re.compile(r"\t|\r(?!\n)|(?<!\r)\n")  # may be the code of a glyph
_ACCENT = re.compile(f"[{''.join(ACCENTS)}]")
_BOLD = re.compile(r"(?i:bold|black|heavy|demi|medi(?!um)|cmbx|sfbx|cmb\d)|[.-]BI?$|Bd|Sb|TBI?$")
_ITALIC = re.compile(r"(?i:ital|obli|cmti|sfti|cmsl|cmbxti)|It$|[.-]B?I$|TB?I$")
_MATHS = re.compile(
    r"(?i)math|symbol|cmmi|cmsy|cmex|ms[ab]m|mtmi|mtsy|mtex|mthsy|advp4c|[tp]x(mi|sy|ex)"
)
_CODE = re.compile(
    r"(?i)mono(?!t)|courier|consol|typewriter|(cm|cmsl|cmi|sf|tx|t1x)tt|^sf[si]t\d|menlo|nimbusmon"
    r"|sourcecode|gyrecursor"
)
_MISNAMING = (ADVENT_PUNCTUATION, TEX_OPERATOR_FONT)
_TIGHT_SPACE = 0.18  # ems
_SAMPLE = 600  # characters by which a font with no name is judged
_ITALIC_FLAG = 1 << 6
_ACCENT_REACH = 120  # PDFium may put an accent as far from its letter as the line's end


class Font(NamedTuple):
    name: str
    bold: bool
    italic: bool
    maths: bool
    code: bool


# Text recognition lays invisible words over the picture of a page.
RECOGNISED = Font("", bold=False, italic=False, maths=False, code=False)


@dataclass(slots=True)
class Word:
    """A word, or a part of one in type of its own. `y` is the baseline and grows down the page."""

    text: str
    left: float
    right: float
    y: float
    size: float
    font: Font
    spaced: bool  # the file has a space before it


class _Type(NamedTuple):
    size: float
    font: Font
    turns: int | None  # quarter turns anticlockwise; None for a slant, as watermarks have
    face: Face


def read_words(page: pdfium.PdfPage, faces: Faces) -> list[list[Word]]:
    """The page's words in the file's order, turned upright: one list for each direction of text.

    A direction with little text (a stamp in the margin, the label of an axis) is left out.
    `faces` gathers what the file's fonts show, for `mend_symbols`.
    """
    text_page = page.get_textpage()
    if not is_literal() and CHINESE.search(text_page.get_text_range()) and _widen_unseen(page):
        text_page.close()
        text_page = page.get_textpage()
    directions = _TextPage(text_page, faces).words(page.get_bbox())
    text_page.close()
    most = max(map(len, directions.values()), default=0)
    return [words for _, words in sorted(directions.items()) if len(words) >= min(most, 80)]


def _widen_unseen(page: pdfium.PdfPage) -> bool:
    """Where neither the file nor the system has a font, its glyphs have no width.

    PDFium then leaves out any that is drawn alone. An outline gives it a width.
    """
    texts = page.get_objects([raw.FPDF_PAGEOBJ_TEXT])
    unseen = [each for each in texts if (box := each.get_bounds())[2] - box[0] < 0.01]
    for each in unseen:
        if raw.FPDFTextObj_GetTextRenderMode(each) == raw.FPDF_TEXTRENDERMODE_FILL:
            raw.FPDFTextObj_SetTextRenderMode(each, raw.FPDF_TEXTRENDERMODE_FILL_STROKE)
            raw.FPDFPageObj_SetStrokeWidth(each, 1.0)
            raw.FPDFPageObj_Transform(each, 1, 0, 0, 1, 0, 0)  # measures it again
    return bool(unseen)


class _TextPage:
    """PDFium's answers about one page, with the buffers that it writes them to."""

    def __init__(self, page: pdfium.PdfTextPage, faces: Faces) -> None:
        self._faces = faces
        self._hidden = Face("", 0, "", maths=False)
        self._page = page.raw
        self._count = page.count_chars()
        self._types: dict[bytes, _Type] = {}
        self._fonts: dict[bytes, tuple[Font, Face]] = {}
        self._matrix = raw.FS_MATRIX()
        self._box = raw.FS_RECTF()

    def words(self, visible: tuple[float, float, float, float]) -> dict[int, list[Word]]:
        page, box = self._page, self._box
        x, y = ctypes.c_double(), ctypes.c_double()
        text = self._text()
        directions: dict[int, list[Word]] = defaultdict(list)
        for start, end, (size, font, turns, face) in self._runs(text):
            if turns is None or size < 1:
                continue
            raw.FPDFText_GetCharOrigin(page, start, x, y)
            if not (visible[0] - size < x.value < visible[2] and visible[1] < y.value < visible[3]):
                continue  # printers' marks outside the trimmed page
            raw.FPDFText_GetLooseCharBox(page, end - 1, box)
            if turns == 0:
                left, right, baseline = x.value, box.right, -y.value
            elif turns == 1:
                left, right, baseline = y.value, box.top, x.value
            elif turns == 2:
                left, right, baseline = -x.value, -box.left, y.value
            else:
                left, right, baseline = -y.value, -box.bottom, -x.value
            letters = text[start:end]
            if not face.seen.issuperset(letters):
                self._look_at(face, letters, start, size if turns == 0 else 0)
            if font.name in _MISNAMING or not (letters.isascii() and letters.isprintable()):
                if letters[-1] == "\x02" and raw.FPDFText_IsHyphen(page, end - 1):
                    letters = letters[:-1] + "-"
                letters = mend_characters(letters, font.name)
            if letters:
                spaced = text[start - 1] != "\n" and text[start - 1].isspace()
                words = directions[turns]
                tight = len(letters) > 11 or (
                    spaced and words and 0 < left - words[-1].right < _TIGHT_SPACE * size
                )
                word = Word(letters, left, max(left, right), baseline, size, font, spaced)
                if tight and turns == 0 and len(letters) == end - start > 3:
                    parts = self._unfused(word, start)
                    words += parts
                    face.words += parts
                else:
                    words.append(word)
                    face.words.append(word)
        return directions

    def _look_at(self, face: Face, letters: str, start: int, size: float) -> None:
        """Each character of a font is examined once. With no `size`, it is not measured."""
        x, y = ctypes.c_double(), ctypes.c_double()
        for index, letter in enumerate(letters, start):
            if face.name and letter not in face.seen:
                if raw.FPDFText_HasUnicodeMapError(self._page, index) == 1:
                    face.unmapped.add(chr(ord(letter) & 0xFFFF))
                if size and letter in MEASURED:
                    left, bottom, right, top = self._tight_box(index)
                    raw.FPDFText_GetCharOrigin(self._page, index, x, y)
                    raw.FPDFText_GetLooseCharBox(self._page, index, self._box)
                    ink = (right - left, bottom - y.value, top - y.value, self._box.right - x.value)
                    face.inks[letter] = Ink(*(each / size for each in ink))
            face.seen.add(letter)

    def _unfused(self, word: Word, start: int) -> list[Word]:
        """Where a line is set tightly, PDFium takes some of its spaces for kerning."""
        edges = []
        for index in range(start, start + len(word.text)):
            raw.FPDFText_GetLooseCharBox(self._page, index, self._box)
            edges.append((self._box.left, self._box.right))
        gaps = [after[0] - before[1] for before, after in pairwise(edges)]
        space = max(sorted(gaps)[len(gaps) // 2], 0) + 0.11 * word.size
        cuts = [index for index, gap in enumerate(gaps, 1) if gap > space]
        if not cuts or "/" in word.text:
            return [word]
        return [
            replace(
                word,
                text=word.text[a:b],
                left=edges[a][0],
                right=edges[b - 1][1],
                spaced=word.spaced or a > 0,
            )
            for a, b in pairwise([0, *cuts, len(edges)])
        ]

    def _text(self) -> str:
        """One character for each of PDFium's indices, which its own text call does not give."""
        codes = map(raw.FPDFText_GetUnicode, repeat(self._page), range(self._count))
        text = "".join([chr(code) if code < 0x110000 else "\ufffd" for code in codes])
        if not is_literal():
            text = _LONE_BREAK.sub(self._glyph_or_break, text)
        accents = [match.start() for match in _ACCENT.finditer(text)]
        if not accents:
            return text
        characters = list(text)
        for index in accents:
            self._place_accent(characters, index)
        return "".join(characters)

    def _glyph_or_break(self, code: re.Match[str]) -> str:
        is_glyph = raw.FPDFText_HasUnicodeMapError(self._page, code.start()) == 1
        return as_it_arrives(code[0]) if is_glyph else code[0]

    def _place_accent(self, characters: list[str], index: int) -> None:
        """TeX draws an accent as a character of its own, over or under its letter."""
        left, bottom, right, top = self._tight_box(index)
        middle, reach = (left + right) / 2, max(right - left, 2.5)
        for distance in range(1, _ACCENT_REACH):
            for other in (index + distance, index - distance):
                if not (0 <= other < self._count and characters[other].isalpha()):
                    continue
                box = self._tight_box(other)
                over = (box[1] + box[3]) / 2 < bottom < box[3] + reach
                under = characters[index] in "¸˛" and abs(top - box[1]) < reach
                if (over or under) and box[0] - 0.5 <= middle <= box[2] + 0.5:
                    characters[other] = with_accent(characters[other], characters[index])
                    # A line break leaves it to the gap between the parts whether they are one word.
                    characters[index] = "\n"
                    if characters[index + 1 : index + 2] == [" "]:
                        characters[index + 1] = "\n"
                    return

    def _tight_box(self, index: int) -> tuple[float, float, float, float]:
        left, right, bottom, top = (ctypes.c_double() for _ in range(4))
        raw.FPDFText_GetCharBox(self._page, index, left, right, bottom, top)
        return left.value, bottom.value, right.value, top.value

    def _runs(self, text: str) -> Iterator[tuple[int, int, _Type]]:
        """Words, cut where their type changes, as it does before a raised number."""
        for match in _WORD.finditer(text):
            start, end = match.span()
            kind = self._type(start)
            # "word²," ends in the type that it began with, so only letters are taken on trust.
            if end - start > 1 and (
                self._type(end - 1)[:3] != kind[:3] or not text[start : end - 1].isalpha()
            ):
                for index in range(start + 1, end):
                    following = self._type(index)
                    if following[:3] != kind[:3]:
                        yield start, index, kind
                        start, kind = index, following
            yield start, end, kind

    def _type(self, index: int) -> _Type:
        text_object = raw.FPDFText_GetTextObject(self._page, index)
        address = bytes(text_object)
        kind = self._types.get(address)
        if kind is None:
            matrix = self._matrix
            raw.FPDFText_GetMatrix(self._page, index, matrix)
            a, b = matrix.a, matrix.b
            # The font's own size is often 1, with the true size in the matrix.
            scale = abs(a * matrix.d - b * matrix.c) / (math.hypot(a, b) or 1)
            size = abs(raw.FPDFText_GetFontSize(self._page, index)) * scale
            angle = math.atan2(b, a) / (math.pi / 2)
            turns = round(angle) % 4 if abs(angle - round(angle)) < 0.05 else None
            hidden = (
                raw.FPDFTextObj_GetTextRenderMode(text_object) == raw.FPDF_TEXTRENDERMODE_INVISIBLE
            )
            handle = raw.FPDFTextObj_GetFont(text_object)
            font, face = (RECOGNISED, self._hidden) if hidden else self._font(handle, index)
            kind = self._types[address] = _Type(round(size, 1), font, turns, face)
        return kind

    def _font(self, handle: raw.FPDF_FONT, first: int) -> tuple[Font, Face]:
        address = bytes(handle)
        if address not in self._fonts:
            name = ctypes.create_string_buffer(256)
            raw.FPDFFont_GetBaseFontName(handle, name, len(name))
            flags = max(raw.FPDFFont_GetFlags(handle), 0)
            # Bitmap fonts have no name, but must still be told apart.
            font = _named_font(
                name.value.decode("latin-1") or address.hex(), bool(flags & _ITALIC_FLAG)
            )
            if not name.value and self._is_evenly_spaced(address, first):
                font = font._replace(code=True)
            size = ctypes.c_size_t()
            raw.FPDFFont_GetFontData(handle, None, 0, size)
            face = Face(name.value.decode("latin-1"), size.value, font.name, font.maths)
            self._fonts[address] = font, self._faces.setdefault((face.name, face.size), face)
        return self._fonts[address]

    def _is_evenly_spaced(self, font: bytes, first: int) -> bool:
        """Whether narrow letters take as much room as others, as they do on a typewriter."""
        page, x, y = self._page, ctypes.c_double(), ctypes.c_double()
        letters = []
        for index in range(first, min(first + _SAMPLE, self._count)):
            letter = chr(min(raw.FPDFText_GetUnicode(page, index), 127))
            in_font = letter.isalpha() and font == bytes(
                raw.FPDFTextObj_GetFont(raw.FPDFText_GetTextObject(page, index))
            )
            if in_font:
                raw.FPDFText_GetCharOrigin(page, index, x, y)
                letters.append((index, letter, x.value))
        widths = {a[1]: b[2] - a[2] for a, b in pairwise(letters) if b[0] == a[0] + 1}
        if len(widths) < 4 or widths.keys().isdisjoint("filrt") or widths.keys() <= {*"fijlrst"}:
            return False
        return max(widths.values()) < 1.1 * min(widths.values())


@lru_cache(maxsize=512)
def _named_font(name: str, italic: bool) -> Font:
    """A font's name, less the marks of its subset, says more of its weight than its flags do."""
    name = re.sub(r"^[A-Z]{6}\+|^[A-Za-z]{6}(?=Adv)|\+\w\w$|-Identity-H$", "", name)
    italic = italic or bool(_ITALIC.search(name))
    bold, maths, code = (bool(pattern.search(name)) for pattern in (_BOLD, _MATHS, _CODE))
    return Font(name, bold, italic, maths, code)
