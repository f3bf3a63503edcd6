"""The citations that Zotero, Mendeley and EndNote keep in a Word document's fields."""

import base64
import json
import re
from typing import Any

from annotator.domain.errors import UserError
from annotator.domain.paper import Reference
from annotator.importers.bibliography import csl_work, make_work
from annotator.importers.xml import Element, parse_xml, text_of

_MENDELEY_CITE = "MENDELEY_CITATION_v3_"


def is_bibliography(code: str) -> bool:
    return bool(
        re.search(r"CSL_BIBLIOGRAPHY|EN\.REFLIST|^\s*(MENDELEY_)?BIBLIOGRAPHY\b", code[:300])
    )


def is_contents(code: str) -> bool:
    return code.split()[:1] == ["TOC"]


def cited_works(code: str, data: str = "") -> list[Reference]:
    """The works of a field's code, or of the data that EndNote moves out of a long one.

    A field that is damaged gives none, and its citation is then found from its printed words.
    """
    try:
        if code.startswith(_MENDELEY_CITE):
            return _csl(_unpacked(code.removeprefix(_MENDELEY_CITE)))
        if "CSL_CITATION" in code:
            return _csl(code)
        if "EN.CITE" in code:
            return _endnote(code if "<EndNote>" in code else _unpacked(data))
    except (ValueError, RecursionError, UserError):
        pass
    return []


def _unpacked(text: str) -> str:
    return base64.b64decode(text + "==").decode("utf-8", "replace")


def _csl(code: str) -> list[Reference]:
    citation: Any = json.JSONDecoder(strict=False).raw_decode(code, code.index("{"))[0]
    items = citation.get("citationItems")
    described = [each.get("itemData") for each in items or () if isinstance(each, dict)]
    return [csl_work("", each) for each in described if isinstance(each, dict)]


def _endnote(code: str) -> list[Reference]:
    source = code[code.index("<EndNote>") : code.rindex("</EndNote>")] + "</EndNote>"
    return [_record(each) for each in parse_xml(source.encode()).iterfind("Cite/record")]


def _record(record: Element) -> Reference:
    def field(path: str) -> str:
        return text_of(record.find(path))

    names = (
        text_of(each).partition(",") for each in record.iterfind("contributors/authors/author")
    )
    people = [(given.strip(), surname) for surname, _, given in names]
    details = [field("titles/secondary-title"), field("volume"), field("pages")]
    doi = field("electronic-resource-num")
    return make_work("", people, field("dates/year"), field("titles/title"), details, doi)
