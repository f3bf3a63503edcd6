"""CSL-JSON, the format of citation processors, which Zotero also exports."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from annotator.domain.reference_list import Entry
from annotator.importers.bibliography import csl_date, csl_people, csl_text
from annotator.importers.formats.lists.entries import joined, make_entry

_VARIABLES = {
    "title": "title",
    "doi": "DOI",
    "url": "URL",
    "type": "type",
    "venue": "container-title",
    "language": "language",
    "licence": "license",
    "volume": "volume",
    "issue": "issue",
    "publisher": "publisher",
    "notes": "note",
}
_SIGNS = {"issued", "container-title"}


def items_in(records: Iterable[Mapping[str, Any]]) -> Iterator[Mapping[str, Any]]:
    """A list's items may also stand under `references` or `items`."""
    for record in records:
        inner = None if "title" in record else record.get("references") or record.get("items")
        yield from (
            (x for x in inner if isinstance(x, dict)) if isinstance(inner, list) else [record]
        )


def is_item(item: Mapping[str, Any]) -> bool:
    if "document" in item or "text" in item:
        return False
    has_names = any(surname for _, surname in csl_people(item))
    return has_names or bool(_SIGNS & item.keys()) or item.keys() >= {"id", "type", "title"}


def csl_entry(item: Mapping[str, Any]) -> Entry:
    columns = {column: _first(item.get(name)) for column, name in _VARIABLES.items()}
    keywords = item.get("keyword") or item.get("categories")
    columns |= {
        "year": csl_date(item.get("issued")),
        "keywords": joined(
            map(csl_text, keywords) if isinstance(keywords, list) else _first(keywords).split(",")
        ),
    }
    return make_entry(columns, map(" ".join, csl_people(item)))


def _first(value: object) -> str:
    """Crossref gives titles as lists."""
    return csl_text(value[0] if isinstance(value, list) and value else value)
