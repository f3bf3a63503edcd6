"""Tables with a row for each paper, as Zotero, Scopus, OpenAlex and their like export them."""

import re
from collections.abc import Mapping

from annotator.domain.reference_list import Entry, ReferenceList
from annotator.importers.formats.lists.entries import given_first, joined, make_entry
from annotator.importers.grid import Grid
from annotator.importers.metadata_table import column_keys

# Our name for a column, and the others' names for it, best first.
NAMES = {
    "text": ("sentence", "sentence_text"),
    "document": ("document_id", "paper", "paper_id"),
    "title": ("display_name", "article_title", "document_title", "item_title"),
    "full names": ("author_full_names",),
    "authors": (
        *("author", "author_names"),
        *("authorships.author.display_name", "authorships.raw_author_name"),
    ),
    "year": ("publication_year", "date", "publication_date"),
    "doi": ("item_doi",),
    "url": ("link", "primary_location.landing_page_url"),
    "venue": (
        *("publication_title", "source_title", "journal", "journal/book", "source"),
        *("primary_location.source.display_name", "primary_location_display_name"),
    ),
    "item type": ("item_type", "document_type", "type"),
    "language": ("language_of_original_document",),
    "licence": ("license", "rights", "primary_location.license", "best_oa_location.license"),
    "keywords": ("author_keywords", "keyword", "keywords.display_name", "automatic_tags"),
    "field": ("primary_topic.field.display_name",),
    "subfield": ("primary_topic.subfield.display_name",),
    "domain": ("primary_topic.domain.display_name",),
    "topic": ("primary_topic.display_name",),
    "open access": ("open_access_status", "open_access", "open_access.oa_status", "oa_status"),
    "cited by": ("cited_by", "cited_by_count", "citation_count"),
    "volume": ("biblio.volume", "biblio_volume"),
    "issue": ("biblio.issue", "biblio_issue"),
    "file attachments": ("file_attachments", "file", "filename", "file_name"),
}
# Headings that nobody's own table of papers would have.
_OF_A_TOOL = re.compile(
    r"item.type|eid|author.full.names|author\(s\).id|source.title|cited.by(.count)?"
    r"|citation.count|work.id|display.name|(authorships|primary.location)\..*"
)
# Other people's writing, addresses, and a tool's own bookkeeping.
_NOT_KEPT = re.compile(
    r".*(abstract|affiliation|address|e-?mail|orcid|funding|referenc|related|\bauthor|\w\.\w).*"
    r"|.*[\s_](ids?|urls?|date)|ids?|key|eid|cites|source|(date|access|library)[\s_].*|date"
    r"|display.name"
)


def is_list(grid: Grid) -> bool:
    columns = grid.columns.keys()
    about = {"authors", "full names", "year", "doi", "venue", "file attachments"}
    return "title" in columns and bool(about & columns) and not {"text", "document"} & columns


def is_from_a_tool(grid: Grid) -> bool:
    return any(_OF_A_TOOL.fullmatch(each.strip().lower()) for each in grid.columns.values())


def read_rows(grid: Grid) -> ReferenceList:
    """Columns that we do not know are kept, since the lead may have added them."""
    keys = {
        column: key
        for column, key in column_keys(grid).items()
        if column in NAMES or not _NOT_KEPT.fullmatch(key)
    }
    rows = ({key: cells.get(column, "") for column, key in keys.items()} for _, cells in grid.rows)
    return ReferenceList(tuple(map(_entry, rows)), grid.warnings)


def _entry(row: Mapping[str, str]) -> Entry:
    columns = dict(row)
    brief = columns.pop("authors", "")
    authors = re.sub(r" ?\(\d+\)", "", columns.pop("full names", "")).strip() or brief
    columns["type"] = columns.pop("item type", "")
    columns["keywords"] = joined(re.split("[;|]", columns.get("keywords", "")))
    files = re.split(r";\s", columns.get("file attachments", "") + " ")
    return make_entry(columns, _names(authors), files)


def _names(cell: str) -> list[str]:
    """OpenAlex has "Ada Lee|Bo Kim", Zotero "Lee, Ada; Kim, Bo", and Scopus "Lee A., Kim B."."""
    if cell.startswith("[No author"):
        return []
    if "|" in cell:
        return cell.split("|")
    names = cell.split(";")
    parts = cell.split(",")
    if len(names) == 1 and all(" " in each.strip() for each in parts):
        # One "García López, Ana María" is told from two people by the lack of final initials.
        names = parts if len(parts) > 2 or parts[0].endswith(".") else names
    return [given_first(each) for each in names]
