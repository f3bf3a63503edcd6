"""Reading a Word manuscript."""

import re
import zipfile
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from annotator.domain.document import Document
from annotator.domain.errors import UserError
from annotator.domain.paper import Reference
from annotator.importers.archives import DAMAGE, open_office_file
from annotator.importers.assemble import assemble
from annotator.importers.byline import names_in, unraised
from annotator.importers.citations.references import year_in
from annotator.importers.draft import Block, Draft, Heading
from annotator.importers.formats.word.linking import Linker
from annotator.importers.formats.word.paragraphs import Paragraphs, WordParagraph
from annotator.importers.formats.word.roles import Part, parts_of
from annotator.importers.formats.word.styles import Styles, attribute
from annotator.importers.headings import heading_kind
from annotator.importers.outline import APART, outline
from annotator.importers.source import Source
from annotator.importers.xml import Element, parse_xml

_DAMAGED = "it is damaged or not a Word file. Open it and save it again as .docx."


def _open(source: Source) -> tuple[zipfile.ZipFile, Element, Styles]:
    archive = open_office_file(source.data, source.limits, "Word")
    names = (name for name in archive.namelist() if re.fullmatch(r"word/document\d*\.xml", name))
    root = _xml(archive, next(names, ""))
    if root is None:
        raise UserError(_DAMAGED)
    styles = Styles(_xml(archive, "word/styles.xml"), _xml(archive, "word/numbering.xml"))
    return archive, root, styles


def paragraph_texts(source: Source) -> list[str]:
    _, root, styles = _open(source)
    return [each.text for each in Paragraphs(styles).read(root)]


def read(source: Source) -> list[Document]:
    archive, root, styles = _open(source)
    parts = _with_references(parts_of(list(Paragraphs(styles).read(root))))

    def texts(role: str) -> list[WordParagraph]:
        return [each.paragraph for each in parts if each.role == role]

    printed = [
        Reference(f"r{place}", each.text, label=str(each.number or ""))
        for place, each in enumerate(texts("reference"), 1)
    ]
    linker = Linker(printed, (cited for each in parts for cited in each.paragraph.cited))
    draft = Draft(
        title=next((unraised(each.block, " ").strip() for each in texts("title")), ""),
        authors=tuple(name for each in texts("author") for name in _authors(each)),
        year=year_in(" ".join(each.text for each in texts("date"))),
        content=tuple(_content(parts, linker, _notes(archive, styles))),
        references=tuple(linker.references),
    )
    warnings: tuple[str, ...] = ()
    if next(root.iter("ins", "del"), None) is not None:
        warnings = ("It has tracked changes, and was read as if all were accepted.",)
    return [Document(assemble(source.id, outline(draft)), "word", warnings=warnings)]


def _xml(archive: zipfile.ZipFile, name: str) -> Element | None:
    if name not in archive.namelist():
        return None
    try:
        return parse_xml(archive.read(name), keep_namespaces=False)
    except (*DAMAGE, RuntimeError) as error:
        raise UserError(_DAMAGED) from error


def _authors(paragraph: WordParagraph) -> tuple[str, ...]:
    text = unraised(paragraph.block)
    return names_in(text) or names_in(text.split("\n")[0])


def _notes(archive: zipfile.ZipFile, styles: Styles) -> dict[str, str]:
    notes = {}
    for kind in ("footnote", "endnote"):
        root = _xml(archive, f"word/{kind}s.xml")
        for note in () if root is None else root:
            text = " ".join(each.text for each in Paragraphs(styles).read(note))
            notes[f"{kind} {attribute(note, 'id')}"] = text
    return notes


def _with_references(parts: Sequence[Part]) -> list[Part]:
    """Under the heading of the reference list, each paragraph is an entry."""
    result, inside = [], False
    for part in parts:
        if part.role in ("heading", "caption", "table"):
            inside = part.role == "heading" and heading_kind(part.paragraph.text) == "references"
        result.append(replace(part, role="reference") if inside and part.role == "text" else part)
    return result


def _content(
    parts: Sequence[Part], linker: Linker, notes: Mapping[str, str]
) -> Iterator[Heading | Block]:
    previous = ""
    for part in parts:
        paragraph, role = part.paragraph, part.role
        if role in ("title", "author", "date", "reference", "none"):
            continue
        if role == "abstract" and previous != "abstract" and heading_kind(previous) != "abstract":
            yield Heading("Abstract", APART, "abstract")
        elif previous == "abstract" and role not in ("abstract", "heading"):
            yield Heading("", APART)
        previous = paragraph.text if role == "heading" else role
        if role == "heading":
            yield Heading(unraised(paragraph.block, " ").strip().rstrip(":"), part.level)
            continue
        block = paragraph.block
        marks = tuple(mark for each in paragraph.cited for mark in linker.marks(block.text, each))
        calls = tuple(replace(call, note=notes.get(call.note, "")) for call in block.calls)
        yield replace(block, kind="text" if role == "abstract" else role, marks=marks, calls=calls)
        yield from (Block(call.note, "footnote") for call in calls)
