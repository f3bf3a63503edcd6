"""Reading the SciXML that `export` writes, exactly as it stands: nothing is found or tidied again.

It carries ids, evidence and annotators, which the published corpora do not have.
"""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from typing import Any, get_args

from annotator.domain.document import Document, ImportedLabel
from annotator.domain.errors import UserError
from annotator.domain.paper import (
    Citation,
    Paper,
    Paragraph,
    ParagraphKind,
    Reference,
    Section,
    SectionKind,
    Sentence,
    in_text_order,
    unit_kind,
)
from annotator.domain.xml_text import unescape
from annotator.importers.citations.references import year_in
from annotator.importers.formats.table.rows import label_of
from annotator.importers.grid import whole_number
from annotator.importers.normalise import nfc
from annotator.importers.xml import Element

SENTENCES = ("S", "A-S")
CITATIONS = ("REF", "REFAUTHOR")
_REMEDY = "Mend it, or remove GENERATOR from PAPER to have the file read as plain SciXML."


def read_exported(root: Element, default_id: str) -> Document:
    _check_ids(root)
    references = tuple(map(_reference, root.iter("REFERENCE")))
    known = {each.id for each in references}
    for element in root.iter(*CITATIONS):
        if _get(element, "REFID") not in known:
            element.set("REFID", "")
    paper = Paper(
        _text(root.find("METADATA/FILENO")).strip() or default_id,
        title=_text(root.find("TITLE")),
        authors=tuple(map(_text, root.iterfind("AUTHORLIST/AUTHOR"))),
        year=year_in(_text(root.find("METADATA//YEAR"))),
        sections=tuple(_sections(root)),
        references=references,
        metadata={_get(each, "NAME"): _text(each) for each in root.iterfind("METADATA/META")},
    )
    labels, predicted = _labels(root, paper)
    warning = f"{predicted} labels are a model's predictions, and were left out."
    warnings = (warning,) if predicted else ()
    return Document(paper, "scixml", labels, warnings=warnings, citations_given=True, exported=True)


def _get(element: Element, name: str) -> str:
    return unescape(element.get(name, ""))


def _text(element: Element | None) -> str:
    pieces = () if element is None else element.itertext()
    return nfc("".join(unescape(str(each)) for each in pieces))


def _row(element: Element) -> tuple[int, dict[str, str]]:
    """Its attributes as a table's row, numbered by its line."""
    cells = {str(name).lower(): _get(element, str(name)) for name in element.attrib}
    return element.sourceline or 0, cells


def _check_ids(root: Element) -> None:
    seen = Counter[str]()
    for element in root.iter(*SENTENCES, *CITATIONS):
        name, letter = _get(element, "ID"), "s" if element.tag in SENTENCES else "c"
        seen[name] += 1
        if seen[name] > 1 or not re.fullmatch(f"{letter}[0-9]{{1,9}}", name):
            raise UserError(
                f"the {element.tag!s} on line {element.sourceline} needs an ID of its own, "
                f"such as {letter}12. {_REMEDY}"
            )


def _sections(root: Element) -> Iterator[Section]:
    for element in root.iter("ABSTRACT", "BODY", "DIV"):
        paragraphs = tuple(map(_paragraph, element.iterchildren("P", "EXAMPLE")))
        if (bare := _paragraph(element)).sentences:
            paragraphs = (bare, *paragraphs)
        if element.tag == "DIV":
            kind = _one_of(SectionKind, element, "body")
            level = whole_number(_row(element), "depth") or 1
            yield Section(_text(element.find("HEADER")), paragraphs, level, kind)
        elif paragraphs and element.tag == "ABSTRACT":
            yield Section("Abstract", paragraphs, kind="abstract")
        elif paragraphs:
            yield Section("", paragraphs)


def _one_of(kinds: Any, element: Element, default: str) -> Any:
    return element.get("KIND") if element.get("KIND") in get_args(kinds) else default


def _paragraph(element: Element) -> Paragraph:
    if element.tag == "EXAMPLE":
        return Paragraph(
            (), _one_of(ParagraphKind, element, "example"), _text(element.find("EX-S"))
        )
    return Paragraph(tuple(map(_sentence, element.iterchildren(*SENTENCES))))


def _sentence(element: Element) -> Sentence:
    text = _text(element)
    citations = in_text_order(_citations(element, 0))
    if not text.strip() or not all(each.start < each.end <= len(text) for each in citations):
        raise UserError(
            f"the sentence on line {element.sourceline}, or a citation in it, marks no words. "
            + _REMEDY
        )
    row = _row(element)
    paragraph = whole_number(row, "paragraph")
    place = None if paragraph is None else (paragraph, whole_number(row, "sentence_in_paragraph"))
    return Sentence(_get(element, "ID"), text, citations, place)


def _citations(parent: Element, offset: int) -> Iterator[Citation]:
    offset += len(nfc(unescape(parent.text or "")))
    for child in parent:
        end = offset + len(_text(child))
        if child.tag in CITATIONS:
            given = [whole_number(_row(child), name) for name in ("start", "end")]
            yield Citation(
                _get(child, "ID"),
                offset if given[0] is None else given[0],
                end if given[1] is None else given[1],
                _get(child, "REFID") or None,
                "formal" if child.tag == "REF" else "name",
                child.get("SELF") == "YES",
            )
        yield from _citations(child, offset)
        offset = end + len(nfc(unescape(child.tail or "")))


def _reference(element: Element) -> Reference:
    surnames = tuple(filter(None, _get(element, "SURNAMES").split("; ")))
    details = (_get(element, name) for name in ("DATE", "TITLE", "DOI", "LABEL"))
    return Reference(_get(element, "ID"), _text(element), surnames, *details)


def _labels(root: Element, paper: Paper) -> tuple[tuple[ImportedLabel, ...], int]:
    """Every annotator's from the list, if there is one. Also how many were only predictions."""
    listed = root.find("LABELLIST")
    elements = root.iter(*SENTENCES, *CITATIONS) if listed is None else listed.iter("LABEL")
    labels, predicted = [], 0
    for line, cells in map(_row, elements):
        unit = cells.get("unit") or cells.get("id", "")
        cells["label"] = cells.get("name") or cells.get(_attribute(unit), "")
        if not cells["label"].strip():
            continue
        if unit not in paper.units_by_id:
            raise UserError(f"the label on line {line} is on nothing in the paper. {_REMEDY}")
        if cells.get("basis") == "predicted":
            predicted += 1
        else:
            labels.append(replace(label_of((line, {"evidence_item": ""} | cells)), unit=unit))
    return tuple(labels), predicted


def _attribute(unit: str) -> str:
    return "az" if unit_kind(unit) == "sentence" else "cfunc"
