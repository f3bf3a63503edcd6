"""Reading SciXML, the format of the Argumentative Zoning and Citation Function corpora."""

import re
from collections import defaultdict, deque
from collections.abc import Iterator
from itertools import count

from annotator.domain.document import Document, ImportedLabel
from annotator.domain.errors import UserError
from annotator.domain.paper import Paper, Reference, SectionKind
from annotator.importers.assemble import assemble
from annotator.importers.citations.references import year_in
from annotator.importers.draft import Block, BlockWriter, Draft, Heading, Mark
from annotator.importers.formats.scixml_exported import CITATIONS, SENTENCES, read_exported
from annotator.importers.headings import section_kind
from annotator.importers.normalise import clean
from annotator.importers.notation import lowered
from annotator.importers.source import Source
from annotator.importers.xml import Element, parse_xml, text_of

_RAISED, _LOWERED = ("SP", "SUP"), ("SB", "SUB")
# The corpora replace these with empty elements. Their names stand in, as in the literature.
_PLACEHOLDERS = ("EQN", "CREF", "IMAGE")


def read(source: Source) -> list[Document]:
    root = parse_xml(source.data, keep_namespaces=False)
    if root.get("GENERATOR") == "Annotator":
        return [read_exported(root, source.id)]
    for element in root.iter(*_PLACEHOLDERS, *SENTENCES, *CITATIONS):
        if not len(element) and not text_of(element):
            element.text = element.tag if element.tag in _PLACEHOLDERS else "…"
    reader = _Reader(root)
    content = tuple(reader.content(root, 0, "body"))
    if not reader.sentences:
        raise UserError("it has no S or A-S sentences. Check that it is a whole SciXML paper.")
    authors = [each for part in root for each in part if each.tag in ("AUTHOR", "CURRENT_AUTHOR")]
    draft = Draft(
        title=text_of(root.find("TITLE")) or text_of(root.find("CURRENT_TITLE")),
        authors=tuple(" ".join(map(str, author.itertext())) for author in authors),
        year=year_in(text_of(root.find("METADATA//YEAR"))),
        content=content,
        references=tuple(map(_reference, root.iter("REFERENCE"), count())),
        metadata={"venue": text_of(root.find("METADATA//CONFERENCE"))},
        marks_citations=root.find(".//REF") is not None,
    )
    paper = assemble(source.id, draft)
    return [Document(paper, "scixml", tuple(_labels(paper, reader.sentences)))]


class _Reader:
    def __init__(self, root: Element) -> None:
        self.sentences: list[Element] = []
        self._marks_self = root.find(".//*[@SELF]") is not None
        self._ids = {each.get("ID") for each in root.iter("REFERENCE")} - {None}

    def content(self, parent: Element, level: int, kind: SectionKind) -> Iterator[Heading | Block]:
        writer = BlockWriter()
        for child in parent:
            if child.tag in SENTENCES:
                self._write_sentence(child, writer)
                continue
            if child.tag in ("IMAGE", "HEADER", "METADATA", "REFERENCELIST"):
                continue
            yield writer.take()
            if child.tag == "ABSTRACT":
                yield Heading("Abstract", kind="abstract")
                yield from self.content(child, 1, "abstract")
            elif child.tag == "DIV":
                title = text_of(child.find("HEADER"))
                own_kind = section_kind(title) if level == 0 else kind
                yield Heading(title, level + 1, own_kind)
                yield from self.content(child, level + 1, own_kind)
            elif child.tag == "EXAMPLE" and child.find(".//S") is None:
                yield Block("\n".join(map(text_of, child)) or text_of(child), "example")
            else:
                if child.tag == "BODY":
                    yield Heading("")
                yield from self.content(child, level, kind)
        yield writer.take()

    def _write_sentence(self, sentence: Element, writer: BlockWriter) -> None:
        start = len(writer)
        self._write(sentence, writer)
        if not text_of(sentence):
            writer.write("…")
        writer.sentences.append((start, len(writer)))
        writer.write(" ")
        self.sentences.append(sentence)

    def _write(self, element: Element, writer: BlockWriter) -> None:
        writer.write(lowered(element.text or "") if element.tag in _LOWERED else element.text)
        for child in element:
            start = len(writer)
            self._write(child, writer)
            if child.tag in _RAISED:
                writer.raised.append((start, len(writer)))
            if child.tag in CITATIONS:
                target = child.get("REFID", "")
                is_self = child.get("SELF", "").upper() == "YES"
                mark = Mark(
                    start,
                    len(writer),
                    (target,) if target in self._ids else (),
                    "formal" if child.tag == "REF" else "name",
                    exact=True,
                    is_self=is_self if self._marks_self else None,
                )
                writer.marks.append(mark)
            writer.write(child.tail)


def _reference(entry: Element, position: int) -> Reference:
    for label in entry.findall("REFLABEL"):
        label.text = ""
    surnames: list[str] = []
    joined = False  # "Della Pietra" is marked as two surnames side by side
    for element in entry.iter("SURNAME"):
        surnames.append(f"{surnames.pop()} {text_of(element)}" if joined else text_of(element))
        joined = bool(element.tail) and not clean(element.tail or "")
        if re.match(r"'\w| [A-Z][a-z]+(?:[.,]| \()", element.tail or "") and len(surnames) == 1:
            surnames = []  # a middle name was marked, as in "Bonnie Lynn Webber", so parse the text
            break
    year = text_of(entry.find(".//DATE"))
    return Reference(entry.get("ID", f"#{position}"), text_of(entry), tuple(surnames), year.lower())


def _labels(paper: Paper, elements: list[Element]) -> Iterator[ImportedLabel]:
    for unit, element in zip(paper.sentences, elements, strict=True):
        if zone := element.get("AZ", "").strip():
            yield ImportedLabel(unit.id, zone)
        by_words: dict[str, deque[str]] = defaultdict(deque)
        for citation in unit.sentence.citations:
            by_words[unit.text[citation.start : citation.end]].append(citation.id)
        for marked in element.iter(*CITATIONS):
            if ids := by_words[text_of(marked)]:
                citation_id = ids.popleft()
                if function := marked.get("CFunc", marked.get("CFUNC", "")).strip():
                    yield ImportedLabel(citation_id, function)
