"""Reading the TEI that GROBID makes from a PDF."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count

from annotator.domain.document import Document
from annotator.domain.errors import UserError
from annotator.domain.paper import Reference, SectionKind
from annotator.importers.assemble import assemble
from annotator.importers.citations.references import entry_text, year_in
from annotator.importers.draft import Block, BlockWriter, Call, Draft, Heading, Mark
from annotator.importers.headings import heading_level, section_kind
from annotator.importers.lexicon import INNER_ABBREVIATIONS, LETTERED
from annotator.importers.literal import is_literal
from annotator.importers.mathml import linear
from annotator.importers.notation import lowered, raised
from annotator.importers.source import Source
from annotator.importers.xml import Element, parse_xml, text_of

_ID = "{http://www.w3.org/XML/1998/namespace}id"
_SHOWN = ("figure", "note", "formula")
_SHOWN_WHOLE = (*_SHOWN, "head", "title")
_SET_APART = re.compile(
    r"\b(?P<word>[a-z]{3,30}) (?P<numbers>\d{1,3}(?:[,–-]\d{1,3}){0,20})(?= [,.;:](?:\s|$))"
)


def read(source: Source) -> list[Document]:
    root = parse_xml(source.data, keep_namespaces=False)
    if not is_literal():
        _write_out_notation(root)
    own = "teiHeader/fileDesc/sourceDesc/biblStruct"
    authors = root.findall(f"{own}/analytic/author/persName") or root.findall(
        "teiHeader/fileDesc/titleStmt/author"
    )
    entries = (
        entry
        for listed in root.iterfind("text//listBibl")
        for entry in listed
        if entry.tag in ("biblStruct", "bibl")
    )
    draft = Draft(
        title=text_of(root.find("teiHeader/fileDesc/titleStmt/title")),
        authors=tuple(" ".join(_name(author)) for author in authors),
        year=_year(root.find("teiHeader/fileDesc/publicationStmt")) or _year(root.find(own)),
        content=tuple(_with_notes(_content(root), root)),
        references=tuple(map(_reference, entries, count())),
        metadata={
            "doi": text_of(root.find(f"{own}/idno[@type='DOI']")),
            "venue": text_of(root.find(f"{own}/monogr/title")),
        },
    )
    paper = assemble(source.id, draft)
    if not paper.sentences:
        raise UserError(
            "it has no running text. Use GROBID's full-text service, or the PDF itself."
        )
    return [Document(paper, "tei")]


def _write_out_notation(root: Element) -> None:
    """Superscripts in paragraphs are left until it is known which of them are citations."""
    for element in list(root.iter("math", "hi")):
        level = _level(element)
        if element.tag == "math":
            words = linear(element)
        elif level == "sub" and element.find(".//ref") is None:
            words = lowered("".join(map(str, element.itertext())))
        elif level == "sup" and next(element.iterancestors(*_SHOWN_WHOLE), None) is not None:
            words = raised("".join(map(str, element.itertext())))
        else:
            continue
        element.text, element[:] = words, []


def _level(element: Element) -> str:
    styles = element.get("rend", "").split()
    return next((x[:3] for x in styles if x in ("sub", "subscript", "sup", "superscript")), "")


def _content(root: Element) -> Iterator[Heading | Block]:
    for abstract in root.iterfind("teiHeader/profileDesc/abstract"):
        if text_of(abstract):
            yield Heading("Abstract", kind="abstract")
            yield from _division(abstract, 1, "abstract")
    for body in root.iterfind("text/body"):
        yield Heading("")
        yield from _division(body, 0, "body")
    for back in root.iterfind("text/back"):
        yield Heading("", kind="back")
        yield from _division(back, 0, "back")


def _with_notes(content: Iterable[Heading | Block], root: Element) -> Iterator[Heading | Block]:
    """A call that names a note by its id gets that note's words and number."""
    notes = {f"#{each.get(_ID)}": each for each in root.iter("note")}
    for item in content:
        if isinstance(item, Block) and item.calls:
            calls = (
                replace(call, note=text_of(notes[call.note]), label=notes[call.note].get("n", ""))
                if call.note in notes
                else call
                for call in item.calls
                if call.note in notes or not call.note.startswith("#")
            )
            item = replace(item, calls=tuple(calls))
        yield item


def _division(parent: Element, level: int, kind: SectionKind) -> Iterator[Heading | Block]:
    """GROBID's divisions are flat: a heading's number tells its level."""
    if not len(parent):
        yield Block(text_of(parent))
    for child in parent:
        if child.tag == "div":
            head = child.find("head")
            if head is None or not text_of(head):
                yield from _division(child, level, kind)
                continue
            own_level = max(level + 1, heading_level(head.get("n", "")))
            own_kind = section_kind(text_of(head)) if kind == "body" else kind
            yield Heading(text_of(head), own_level, own_kind)
            yield from _division(child, own_level, own_kind)
        elif child.tag in ("p", "item", "ab", "quote"):
            writer, shown = BlockWriter(), list[Element]()
            _write(child, writer, shown)
            yield _with_lost_superscripts(writer.take())
            for element in shown:
                yield from _shown(element)
        elif child.tag == "list":
            yield from _division(child, level, kind)
        elif child.tag in _SHOWN:
            yield from _shown(child)


def _with_lost_superscripts(block: Block) -> Block:
    """Raised numbers that GROBID did not mark keep a space on both sides: "in moths 2,8 ."."""
    lost = [
        match.span("numbers")
        for match in _SET_APART.finditer(block.text)
        if match["word"] not in LETTERED and match["word"] not in INNER_ABBREVIATIONS
    ]
    return replace(block, raised=(*block.raised, *lost))


def _write(element: Element, writer: BlockWriter, shown: list[Element]) -> None:
    writer.write(element.text)
    for child in element:
        if child.tag in _SHOWN and (child.tag != "formula" or child.get("rend") == "display"):
            shown.append(child)
            if child.tag == "note":
                at = len(writer)
                writer.calls.append(Call(at, at, text_of(child), child.get("n", "")))
            writer.write(child.tail)
            continue
        start = len(writer)
        _write(child, writer, shown)
        if child.tag == "ref" and child.get("type") == "bibr":
            targets = tuple(each.lstrip("#") for each in child.get("target", "").split())
            writer.marks.append(Mark(start, len(writer), targets, guessed=True))
        elif child.get("type") == "foot" or _level(child) == "sup":
            writer.raised.append((start, len(writer)))
        if child.tag in ("ref", "ptr") and child.get("target", "").startswith("#"):
            writer.calls.append(Call(start, len(writer), child.get("target", "")))
        # GROBID drops the space between sentences, and between the members of one bracket.
        apart = child.tag in ("s", "lb", "item") or (child.text or "").endswith((";", ","))
        writer.write(child.tail or " " * apart)


def _shown(element: Element) -> Iterator[Block]:
    if element.tag != "figure":
        text = " ".join(map(str, element.itertext()))
        yield Block(
            f"{element.get('n', '')} {text}", "footnote" if element.tag == "note" else "formula"
        )
        return
    head, caption = text_of(element.find("head")), text_of(element.find("figDesc"))
    repeated = caption.replace(" ", "").startswith(head.replace(" ", "")[:7])
    yield Block(caption if repeated else f"{head} {caption}", "caption")
    yield Block("\n".join(" | ".join(map(text_of, row)) for row in element.iter("row")), "table")


def _name(person: Element) -> tuple[str, str]:
    """Given names and surname."""
    given = " ".join(map(text_of, person.iter("forename")))
    return given, " ".join(map(text_of, person.iter("surname"))) or (
        "" if given else text_of(person)
    )


def _year(holder: Element | None) -> int | None:
    dates = () if holder is None else holder.iter("date")
    return next(filter(None, (year_in(each.get("when") or text_of(each)) for each in dates)), None)


def _reference(entry: Element, position: int) -> Reference:
    reference_id = entry.get(_ID, f"#{position}")
    raw = text_of(entry if entry.tag == "bibl" else entry.find("note[@type='raw_reference']"))
    if entry.tag == "bibl":
        return Reference(reference_id, raw)
    people = [
        _name(person)
        for person in entry.findall("analytic/author/persName")
        or entry.findall("monogr/author/persName")
        or entry.findall("monogr/editor/persName")
    ]
    title, *venues = [text for each in entry.iter("title") if (text := text_of(each))] or [""]
    year = str(_year(entry) or "")
    scopes = [
        text_of(each) or "–".join(filter(None, (each.get("from"), each.get("to"))))
        for each in entry.iter("biblScope")
    ]
    return Reference(
        reference_id,
        raw or entry_text(people, year, title, [*venues, *scopes]) or text_of(entry),
        tuple(surname for _, surname in people),
        year,
        title,
        text_of(entry.find(".//idno[@type='DOI']")),
    )
