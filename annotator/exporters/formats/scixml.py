"""SciXML, the format of the Argumentative Zoning and Citation Function corpora.

docs/exports.md lists what is added to it so that a file imports again with nothing lost.
"""

from collections.abc import Mapping, Sequence
from itertools import takewhile

from lxml import etree

from annotator.domain.paper import Citation, Paper, Paragraph, Section, Sentence
from annotator.domain.passage_cells import passage_cell, write_passages
from annotator.domain.places import is_excerpt, places
from annotator.domain.xml_text import escape
from annotator.exporters.corpus import Corpus, Entry, Part, Value

Element = etree.Element
Attributes = Mapping[str, Value]

_DEEPEST = 100  # of sections, and of citations in one another; XML parsers stop at 256 levels


def render(corpus: Corpus, part: Part) -> bytes:
    paper = part.paper
    labels = {
        unit: _on_unit(entries, alone=corpus.what != "labels")
        for unit, entries in part.by_unit().items()
    }
    if is_excerpt(paper) or any(each.excluded for each in paper.sections):
        for key, (paragraph, position) in places(paper).items():
            place = {"PARAGRAPH": paragraph, "SENTENCE_IN_PARAGRAPH": position}
            labels[key] = {**labels.get(key, {}), **place}
    root = etree.Element("PAPER", GENERATOR="Annotator")
    _add_front(root, paper, part.split)
    sections = [each for each in paper.sections if not each.excluded]
    abstract = list(takewhile(lambda each: each.kind == "abstract", sections))
    if abstract:
        _add_abstract(_add(root, "ABSTRACT"), abstract, labels)
    _add_sections(_add(root, "BODY"), sections[len(abstract) :], labels)
    _add_references(_add(root, "REFERENCELIST"), paper)
    if corpus.what == "labels":
        listed = _add(root, "LABELLIST")
        for entry in part.entries:
            _add(listed, "LABEL", {"UNIT": entry.unit.id, "NAME": entry.label, **_about(entry)})
    _break_lines(root)
    return etree.tostring(root, encoding="UTF-8", xml_declaration=True) + b"\n"


def _add(
    parent: Element, tag: str, attributes: Attributes | None = None, text: str = ""
) -> Element:
    element = etree.SubElement(parent, tag)
    for name, value in (attributes or {}).items():
        if isinstance(value, bool):
            element.set(name, "YES" if value else "NO")
        elif value not in (None, ""):
            element.set(name, escape(str(value)))
    element.text = escape(text) or None
    return element


def _on_unit(entries: Sequence[Entry], alone: bool) -> Attributes:
    """Where there may be several labels, the unit shows one only if its first round agrees."""
    name = "CFunc" if entries[0].unit.citation else "AZ"
    if alone:
        return {name: entries[0].label, **_about(entries[0])}
    given = {each.label for each in entries if each.details["round"] == 1}
    return {name: given.pop()} if len(given) == 1 else {}


def _about(entry: Entry) -> Attributes:
    about = {name.upper(): value for name, value in entry.details.items()}
    if evidence := entry.evidence:
        about |= {
            "EVIDENCE": evidence.text,
            "EVIDENCE_ITEM": evidence.sentence,
            "EVIDENCE_START": evidence.start,
            "EVIDENCE_END": evidence.end,
        }
        if evidence.more or evidence.label:
            about["PASSAGES"] = write_passages(list(map(passage_cell, evidence.passages)))
    return about


def _add_front(root: Element, paper: Paper, split: str) -> None:
    metadata = _add(root, "METADATA")
    _add(metadata, "FILENO", text=paper.id)
    appeared = _add(metadata, "APPEARED")
    _add(appeared, "CONFERENCE", text=paper.metadata.get("venue", ""))
    _add(appeared, "YEAR", text=str(paper.year or ""))
    for name, value in sorted(({**paper.metadata} | ({"split": split} if split else {})).items()):
        _add(metadata, "META", {"NAME": name}, value)
    _add(root, "TITLE", text=paper.title)
    authors = _add(root, "AUTHORLIST")
    for author in paper.authors:
        _add(authors, "AUTHOR", text=author)


def _add_abstract(
    element: Element, sections: Sequence[Section], labels: Mapping[str, Attributes]
) -> None:
    """The usual abstract is a bare run of sentences. A structured one has sections."""
    first, *others = sections
    if others or first.title != "Abstract" or [x.kind for x in first.paragraphs] != ["text"]:
        _add_sections(element, sections, labels, "A-S")
        return
    for sentence in first.paragraphs[0].sentences:
        _add_sentence(element, "A-S", sentence, labels)


def _add_sections(
    parent: Element, sections: Sequence[Section], labels: Mapping[str, Attributes], tag: str = "S"
) -> None:
    above: list[tuple[int, Element]] = []
    for section in sections:
        above = [each for each in above[:_DEEPEST] if each[0] < section.level]
        attributes: Attributes = {"DEPTH": section.level, "KIND": section.kind.replace("body", "")}
        element = _add(above[-1][1] if above else parent, "DIV", attributes)
        above.append((section.level, element))
        _add(element, "HEADER", text=section.title)
        for paragraph in section.paragraphs:
            _add_paragraph(element, tag, paragraph, labels)


def _add_paragraph(
    parent: Element, tag: str, paragraph: Paragraph, labels: Mapping[str, Attributes]
) -> None:
    if paragraph.kind != "text":
        _add(_add(parent, "EXAMPLE", {"KIND": paragraph.kind}), "EX-S", text=paragraph.text)
        return
    element = _add(parent, "P")
    for sentence in paragraph.sentences:
        _add_sentence(element, tag, sentence, labels)


def _add_sentence(
    parent: Element, tag: str, sentence: Sentence, labels: Mapping[str, Attributes]
) -> None:
    """Citations on one span nest. One that cannot is an empty element with START and END."""
    text, written = sentence.text, 0
    inside = [(_add(parent, tag, {"ID": sentence.id, **labels.get(sentence.id, {})}), len(text))]

    def write_to(end: int) -> None:
        nonlocal written
        element, words, written = inside[-1][0], escape(text[written:end]), end
        if len(element):
            element[-1].tail = (element[-1].tail or "") + words
        else:
            element.text = (element.text or "") + words

    for citation in sorted(sentence.citations, key=lambda each: (each.start, -each.end)):
        while len(inside) > 1 and inside[-1][1] <= citation.start:
            write_to(inside[-1][1])
            inside.pop()
        write_to(citation.start)
        element = _add_citation(inside[-1][0], citation, labels.get(citation.id, {}))
        if citation.end <= inside[-1][1] and len(inside) <= _DEEPEST:
            inside.append((element, citation.end))
        else:
            element.attrib.update({"START": str(citation.start), "END": str(citation.end)})
    while inside:
        write_to(inside[-1][1])
        inside.pop()


def _add_citation(parent: Element, citation: Citation, label: Attributes) -> Element:
    attributes = {"ID": citation.id, "REFID": citation.reference, "SELF": citation.is_self or None}
    return _add(
        parent, "REF" if citation.kind == "formal" else "REFAUTHOR", {**attributes, **label}
    )


def _add_references(parent: Element, paper: Paper) -> None:
    for each in paper.references:
        attributes = {
            "ID": each.id,
            "LABEL": each.label,
            "SURNAMES": "; ".join(each.authors),
            "DATE": each.year,
            "TITLE": each.title,
            "DOI": each.doi,
        }
        _add(parent, "REFERENCE", attributes, each.text)


def _break_lines(element: Element) -> None:
    """One element a line, except inside sentences, where every space is the paper's own."""
    if len(element) and element.tag not in ("S", "A-S"):
        element.text = "\n"
        for child in element:
            child.tail = "\n"
            _break_lines(child)
