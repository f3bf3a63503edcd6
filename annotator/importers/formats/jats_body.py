"""Reading the sections and paragraphs of a JATS article."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Mapping
from dataclasses import replace

from annotator.domain.paper import ParagraphKind, SectionKind
from annotator.importers.draft import FORMULA, Block, BlockWriter, Call, Heading, Mark
from annotator.importers.headings import section_kind
from annotator.importers.literal import is_literal
from annotator.importers.mathml import linear
from annotator.importers.normalise import clean, rewrite
from annotator.importers.notation import gap, lowered, raised
from annotator.importers.tex.typesetter import plain_formula
from annotator.importers.xml import Element, text_of

_SECTIONS = {"sec": "", "ack": "Acknowledgements", "app": "Appendix", "notes": ""}
_SECTIONS |= {"fn-group": "Notes", "glossary": "Glossary"}
_FLOATS = {"fig", "fig-group", "table-wrap", "table-wrap-group", "supplementary-material", "media"}
_SHOWN: dict[str, ParagraphKind] = {
    "disp-formula": "formula",
    "chem-struct-wrap": "formula",
    "preformat": "example",
    "code": "example",
    "verse-group": "example",
    "fn": "footnote",
    "def-item": "table",
}
# Blocks that may stand inside a <p>, and end the text before them.
_CONTAINERS = {"list", "def-list", "disp-quote", "statement", "speech", "disp-formula-group", "p"}
_LEFT_OUT = {"title", "label", "ref-list", "bio", "object-id", "sec-meta", "kwd-group", "alt-text"}
_NOT_TEXT = {"annotation", "annotation-xml", "object-id", "alt-text", "long-desc", "index-term"}
_NOT_TEXT |= {"contrib-group", "permissions", "fn"}
_APART = {"p", "title", "label", "td", "th", "term", "def", "break", "list-item", "caption"}
_MATHML_ROWS = {"math", "mrow", "msub", "msup", "msubsup", "mfrac", "msqrt", "mstyle", "semantics"}
_MATHML_ROWS |= {"mover", "munder", "munderover", "mfenced"}
# The line breaks that pretty-printing puts around inline elements.
_LAYOUT = re.compile(r"(?<=[(\[])\s*\n\s*|(?<!\s)[ \t]*+\n\s*+(?=[)\],.;:])")


def plain_text(element: Element | None) -> str:
    """The words of a title, caption or formula, with one form of each formula."""
    return "" if element is None else clean(_LAYOUT.sub("", "".join(_pieces(element))))


def _pieces(element: Element) -> Iterator[str]:
    if element.tag == "alternatives":
        forms = sorted(element, key=lambda form: form.tag != "math")
        yield next(filter(None, map(plain_text, forms)), "")
    elif element.tag == "tex-math":
        tex = text_of(element).rpartition(r"\begin{document}")[2]
        tex = tex.partition(r"\end{document}")[0].strip(" $")
        yield tex if is_literal() else plain_formula(tex)
    elif element.tag == "math" and not is_literal():
        yield linear(element)
    else:
        maths = element.tag in _MATHML_ROWS
        yield (element.text or "").strip() if maths else element.text or ""
        for child in element:
            if child.tag not in _NOT_TEXT:
                yield _at_its_level(child, "".join(_pieces(child)))
            yield " " if child.tag in _APART else ""
            yield (child.tail or "").strip() if maths else child.tail or ""


def _at_its_level(element: Element, words: str) -> str:
    if element.tag == "sup" and element.find(".//xref") is None:
        return raised(words)
    return lowered(words) if element.tag == "sub" else words


class BodyReader:
    """`targets` gives, for each id that an <xref> may name, the reference's id and its label."""

    def __init__(self, targets: Mapping[str, tuple[str, str]]) -> None:
        self._targets = targets
        self._labels = dict(targets.values())
        self._notes: dict[str | None, Element] = {}

    def section(
        self, element: Element, level: int, kind: SectionKind, untitled: str = ""
    ) -> Iterator[Heading | Block]:
        title = plain_text(element.find("title")) or untitled
        if level == 1 and kind == "body":
            kind = section_kind(title)
        yield Heading(title, max(level, 1), kind)
        for child in element:
            yield from self._block(child, level, kind)

    def _block(self, element: Element, level: int, kind: SectionKind) -> Iterator[Heading | Block]:
        tag = element.tag
        if tag in _SECTIONS:
            if any(child.tag not in _LEFT_OUT for child in element):
                yield from self.section(element, level + 1, kind, _SECTIONS[tag])
        elif tag == "p":
            yield from self._paragraph(element, level, kind)
        elif tag in _FLOATS:
            yield from _float(element)
        elif tag in ("preformat", "code"):
            yield Block("".join(_pieces(element)), "example")
        elif tag in _SHOWN:
            yield Block(plain_text(element), _SHOWN[tag])
        elif tag == "boxed-text":  # its headings would cut the section that it stands in
            for child in element:
                for item in self._block(child, level, kind):
                    yield Block(item.title, "caption") if isinstance(item, Heading) else item
        elif tag == "caption":
            yield Block(plain_text(element), "caption")
        elif tag not in _LEFT_OUT:
            for child in element:
                yield from self._block(child, level, kind)

    def _paragraph(
        self, paragraph: Element, level: int, kind: SectionKind
    ) -> Iterator[Heading | Block]:
        writer = BlockWriter()
        floats: list[Element] = []  # shown after the paragraph, so that they cut no sentence

        def finish() -> Iterator[Heading | Block]:
            block = rewrite(writer.take(), _LAYOUT, lambda _: "")
            yield self._with_numbers(block)
            for element in floats:
                yield from self._block(element, level, kind)
            floats.clear()

        writer.write(paragraph.text)
        for child in paragraph:
            goes_on = re.match(r"\s*[a-z,;.]", child.tail or "") and len(writer)
            if child.tag == "disp-formula" and goes_on:
                label = text_of(child.find("label")).strip("()")
                writer.write(f" [formula {label}]" if label else f" {FORMULA}")
                writer.write(" " if (child.tail or "")[0].isalpha() else "")
                floats.append(child)
            elif child.tag in _CONTAINERS or child.tag in ("disp-formula", "preformat", "code"):
                floats.append(child)
                yield from finish()
            else:
                self._inline(child, writer, floats)
            writer.write(child.tail)
        yield from finish()

    def _inline(self, element: Element, writer: BlockWriter, floats: list[Element]) -> None:
        if _abuts_number(element):
            writer.write(",")
        tag, start = element.tag, len(writer)
        if tag in _FLOATS or tag in _SHOWN or tag == "boxed-text":
            floats.append(element)
        elif tag in ("inline-formula", "alternatives", "math", "tex-math"):
            words = plain_text(element) or FORMULA
            writer.write(gap(_text_before(element)[-1:], words) + words)
        elif tag == "sub" and element.find(".//xref") is None:
            writer.write(lowered("".join(_pieces(element))))
        elif tag == "break":
            writer.write(" ")
        elif tag not in _NOT_TEXT:
            writer.write(element.text)
            for child in element:
                self._inline(child, writer, floats)
                writer.write(child.tail)
        if tag == "sup" or element.get("ref-type") == "fn":
            writer.raised.append((start, len(writer)))
        if (note := self._note_called_by(element)) is not None:
            label = text_of(note.find("label")) or (text_of(element) if tag == "xref" else "")
            words = " ".join(plain_text(each) for each in note if each.tag != "label")
            rids = (name for each in note.iter("xref") for name in each.get("rid", "").split())
            works = tuple(self._targets[name][0] for name in rids if name in self._targets)
            writer.calls.append(Call(start, len(writer), words, label.strip("[]()."), works))
        if tag == "xref":
            names = element.get("rid", "").split()
            cited = [self._targets[name][0] for name in names if name in self._targets]
            if cited or element.get("ref-type") == "bibr":
                writer.marks.append(Mark(start, len(writer), tuple(dict.fromkeys(cited))))

    def _note_called_by(self, element: Element) -> Element | None:
        if element.get("ref-type") != "fn":
            return element if element.tag == "fn" else None
        if not self._notes:
            self._notes = {each.get("id"): each for each in element.getroottree().iter("fn")}
        return self._notes.get(element.get("rid", ""))

    def _with_numbers(self, block: Block) -> Block:
        """Write out "[3]" for an empty <xref>, whose text the publisher's site would supply."""
        text = block.text
        seen = {
            at for mark in block.marks if mark.start < mark.end for at in (mark.start, mark.end)
        }
        writer, done = BlockWriter(), 0
        places, shifts = list[int](), [0]  # how far the text has moved after each place
        for mark in sorted(block.marks, key=lambda each: (each.start, each.end)):
            at = mark.start
            after_year = re.search(r"\d{4}[a-z]?\)? ?$", text[max(0, at - 7) : at])
            if at < mark.end or after_year or seen & {at - 1, at, at + 1} or not mark.references:
                writer.marks.append(replace(mark, start=at + shifts[-1], end=mark.end + shifts[-1]))
                continue
            writer.write(text[done:at])
            done, start = at, len(writer)
            numbers = ", ".join(self._labels[each] for each in mark.references)
            bracketed = re.search(r"[\[(][\s,;–-]*$", text[max(0, at - 12) : at])
            writer.write(numbers if bracketed else f"[{numbers}]")
            writer.marks.append(replace(mark, start=start, end=len(writer)))
            places.append(at)
            shifts.append(len(writer) - at)
        if not places:
            return block
        for start, end in block.raised:
            if any(map(str.isalnum, text[start:end])):  # not the comma between two such numbers
                shift = shifts[bisect_right(places, start)]
                writer.raised.append((start + shift, end + shift))
        for call in block.calls:
            shift = shifts[bisect_right(places, call.start)]
            writer.calls.append(replace(call, start=call.start + shift, end=call.end + shift))
        writer.write(text[done:])
        return writer.take()


def _text_before(element: Element) -> str:
    before, parent = element.getprevious(), element.getparent()
    return (parent is not None and parent.text if before is None else before.tail) or ""


def _abuts_number(element: Element) -> bool:
    """Some publishers leave the comma of "1,2" to their site, so the file reads "12"."""
    before = element.getprevious()
    return (
        before is not None
        and element.tag == before.tag == "xref"
        and not before.tail
        and text_of(before).isdecimal()
        and text_of(element).isdecimal()
    )


def _float(element: Element) -> Iterator[Block]:
    caption = f"{plain_text(element.find('label'))} {plain_text(element.find('caption'))}"
    yield Block(caption, "caption")
    for child in element:
        if child.tag in _FLOATS:
            yield from _float(child)
        elif child.tag == "table-wrap-foot":
            yield Block(plain_text(child), "footnote")
        elif child.tag in ("table", "alternatives"):
            rows = (" | ".join(map(plain_text, row)) for row in child.iter("tr", "row"))
            yield Block("\n".join(rows), "table")
