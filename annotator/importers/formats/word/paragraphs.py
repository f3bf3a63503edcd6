"""A Word document's paragraphs as they read with every tracked change accepted."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from annotator.domain.paper import Reference
from annotator.importers.draft import Block, BlockWriter, Call
from annotator.importers.formats.word import equations, fields
from annotator.importers.formats.word.styles import Styles, attribute
from annotator.importers.literal import is_literal
from annotator.importers.notation import lowered
from annotator.importers.symbol_font import ALL_SYMBOLS, SYMBOL_FONT
from annotator.importers.xml import Element

# Text boxes and drawings stand outside the running text; `Fallback` repeats them.
_UNREAD = {"del", "moveFrom", "pPr", "sdtPr", "Fallback", "drawing", "pict", "object"}
_CHARACTERS = {"tab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_OFF = (None, "0", "false", "off")


@dataclass(frozen=True, slots=True)
class Cited:
    """The printed words of a citation field, and the works in its code."""

    start: int
    end: int
    works: tuple[Reference, ...]


@dataclass
class WordParagraph:
    block: Block = field(default_factory=lambda: Block(""))
    styles: list[str] = field(default_factory=list)
    outline_level: int | None = None
    number: int | None = None
    centred: bool = False
    is_table: bool = False
    in_bibliography: bool = False
    cited: list[Cited] = field(default_factory=list)
    letters: Counter[str] = field(default_factory=Counter)  # all, bold, italic, formula
    sizes: Counter[int] = field(default_factory=Counter)

    @property
    def text(self) -> str:
        return self.block.text.strip()

    def is_all(self, quality: str) -> bool:
        return self.letters[quality] >= 0.95 * self.letters["all"] > 0


@dataclass
class _Field:
    code: str = ""
    data: str = ""
    start: int | None = None  # of its printed words, once they have begun


class Paragraphs:
    """A field may run over many paragraphs, so one reader goes through them all in order."""

    def __init__(self, styles: Styles) -> None:
        self._styles = styles
        self._fields: list[_Field] = []
        self._current = WordParagraph()
        self._writer = BlockWriter()

    def read(self, parent: Element) -> Iterator[WordParagraph]:
        for child in parent:
            if child.tag == "p":
                yield from self._paragraph(child)
            elif child.tag == "tbl":
                yield from self._table(child)
            elif child.tag == "sdt":
                self._fields.append(_Field(attribute(child.find("sdtPr/tag")) or "", start=0))
                yield from self.read(child)
                del self._fields[-1:]
            elif child.tag not in _UNREAD:
                yield from self.read(child)

    def _paragraph(self, element: Element) -> Iterator[WordParagraph]:
        paragraph = self._current
        self._inline(element, element)
        if element.find("pPr/rPr/del") is not None and element.getnext() is not None:
            return  # its end was deleted, so it runs on into the next
        self._current = WordParagraph()
        paragraph.block = self._writer.take()
        paragraph.styles = self._styles.names(element)
        level = self._styles.of_paragraph(element, "pPr/outlineLvl") or ""
        paragraph.outline_level = int(level) + 1 if level in tuple("012345678") else None
        paragraph.centred = self._styles.of_paragraph(element, "pPr/jc") == "center"
        if paragraph.text:
            paragraph.number = self._styles.number(element)
            yield paragraph

    def _table(self, table: Element) -> Iterator[WordParagraph]:
        rows = [
            [list(self.read(cell)) for cell in row.iterfind("tc")] for row in table.iterfind("tr")
        ]
        cells = [cell for row in rows for cell in row]
        if len(cells) == 1:  # a frame round ordinary text
            yield from cells[0]
            return
        words = ([" ".join(each.text for each in cell) for cell in row] for row in rows)
        yield WordParagraph(Block("\n".join(map(" | ".join, words))), is_table=True)

    def _inline(self, parent: Element, paragraph: Element) -> None:
        for child in parent:
            if child.tag == "r":
                self._run(child, paragraph)
            elif child.tag == "oMath":
                self._write(equations.linear(child), {"formula": True})
            elif child.tag in ("fldSimple", "sdt"):
                code = attribute(child, "instr") or attribute(child.find("sdtPr/tag")) or ""
                self._fields.append(_Field(code, start=len(self._writer)))
                self._inline(child, paragraph)
                self._end_field()
            elif child.tag not in _UNREAD:
                self._inline(child, paragraph)

    def _run(self, run: Element, paragraph: Element) -> None:
        def setting(name: str) -> str | None:
            return self._styles.of_run(run, paragraph, name)

        for child in run:
            if child.tag == "fldChar":
                self._field_character(child)
            elif child.tag == "instrText" and self._fields:
                self._fields[-1].code += child.text or ""
            elif child.tag in ("footnoteReference", "endnoteReference"):
                # The note's kind and id stand for its text, which is in another file.
                at, key = len(self._writer), f"{child.tag[:-9]} {attribute(child, 'id')}"
                self._writer.calls.append(Call(at, at, key))
            elif (text := _text(child)) and setting("vanish") in _OFF:
                level = setting("vertAlign")
                raised = level == "superscript"
                text = lowered(text) if level == "subscript" else text
                qualities = {"bold": setting("b") not in _OFF, "italic": setting("i") not in _OFF}
                self._write(text, qualities, raised)
                size = setting("sz") or ""
                self._current.sizes[int(size) if size.isdecimal() else 20] += len(text)

    def _write(self, text: str, qualities: Mapping[str, bool], raised: bool = False) -> None:
        if any(each.start is None or fields.is_contents(each.code) for each in self._fields):
            return
        current = self._current
        current.in_bibliography |= any(fields.is_bibliography(each.code) for each in self._fields)
        writer = self._writer
        if raised:  # Word cuts one superscript into several runs at will
            joins = writer.raised and writer.raised[-1][1] == len(writer)
            start = writer.raised.pop()[0] if joins else len(writer)
            writer.raised.append((start, len(writer) + len(text)))
        writer.write(text)
        letters = 0 if raised else sum(map(str.isalpha, text))
        current.letters.update({name: letters for name, held in qualities.items() if held})
        current.letters["all"] += letters

    def _field_character(self, element: Element) -> None:
        kind = attribute(element, "fldCharType")
        if kind == "begin":
            self._fields.append(_Field(data=element.findtext("fldData") or ""))
        elif kind == "separate" and self._fields:
            self._fields[-1].start = len(self._writer)
        elif kind == "end":
            self._end_field()

    def _end_field(self) -> None:
        if not self._fields:
            return
        ended = self._fields.pop()
        if self._fields and ended.data:  # EndNote nests a field that holds the outer one's data
            self._fields[-1].data = ended.data
        end = len(self._writer)
        if ended.start is not None and ended.start < end:
            works = fields.cited_works(ended.code, ended.data)
            self._current.cited += [Cited(ended.start, end, tuple(works))] if works else []


def _text(element: Element) -> str:
    symbols, unknown = (SYMBOL_FONT, "") if is_literal() else (ALL_SYMBOLS, "\ufffd")
    if element.tag == "t":
        return (element.text or "").translate(symbols)
    if element.tag == "sym" and attribute(element, "font") == "Symbol":
        code = re.search("[0-9A-Fa-f]{2}$", attribute(element, "char") or "")
        return symbols.get(0xF000 + int(code[0], 16), unknown) if code else unknown
    return _CHARACTERS.get(str(element.tag), "")
