"""Reading a table whose rows are sentences or citations, with or without labels."""

from collections import defaultdict
from dataclasses import replace

from annotator.domain.document import Document
from annotator.domain.errors import UserError
from annotator.domain.export_columns import added_columns
from annotator.importers.columns import PAPERS
from annotator.importers.formats.table.gathering import Gathering
from annotator.importers.formats.table.papers import make_document, with_citations
from annotator.importers.formats.table.rows import cell, nfc
from annotator.importers.grid import Grid, Row, missing_column, read_grid
from annotator.importers.source import Source

_ABOUT_THE_PAPER = ("title", "authors", "year")
_OF_EVERY_EXPORT = {"item", "paragraph", "evidence_item"}
# These speak of a label or a row, even where every row of a paper happens to agree.
_NOT_METADATA = {"id", "seconds", "confidence", "shown", "guideline", "at", "scheme"}


def read(source: Source) -> list[Document]:
    grid = read_grid(source.name, source.data, PAPERS, source.limits)
    made = documents(grid, source.id, "table")
    if made[0].citations_given:
        return made
    return [with_citations(each) for each in made]


def documents(grid: Grid, default_id: str, format_name: str) -> list[Document]:
    """`default_id` names the paper of a table that has no `document` column."""
    if "text" not in grid.columns:
        raise missing_column(grid, "text", "Head the sentences “text”, their papers “document”.")
    papers: defaultdict[str, Gathering] = defaultdict(Gathering)
    facts: defaultdict[str, dict[str, str]] = defaultdict(dict)
    extra = {name for name, heading in grid.columns.items() if heading.strip()}
    extra = {name for name in extra - PAPERS.keys() if name.lower() not in _NOT_METADATA}
    ours = format_name == "table" and grid.columns.keys() >= _OF_EVERY_EXPORT
    if ours:
        extra.difference_update(added_columns(list(grid.columns)))
    predicted = 0
    for row in grid.rows:
        paper = _document(row, grid) or default_id
        if "predicted" in (row[1].get("basis"), row[1].get("how")):
            predicted += bool(row[1].pop("label", ""))
        papers[paper].add(row)
        known = facts[paper]
        extra -= {
            name for name in extra if known.setdefault(name, cell(row, name)) != cell(row, name)
        }
        for name in _ABOUT_THE_PAPER:
            known[name] = known.get(name) or cell(row, name)
    if not papers:
        raise UserError("it has no rows under its header. Check that it is the file you meant.")
    warnings = grid.warnings
    if predicted:
        warnings += (f"{predicted} labels are a model's predictions, and were left out.",)
    given = bool({"citation", "start"} & grid.columns.keys())
    made: list[Document] = []
    for paper_id in list(papers):
        about = {
            name if name in _ABOUT_THE_PAPER else nfc(name.lower()): value
            for name, value in sorted(facts[paper_id].items())
            if value and (name in extra or name in _ABOUT_THE_PAPER)
        }
        document = make_document(paper_id, papers.pop(paper_id), about, format_name, ours)
        made.append(replace(document, warnings=() if made else warnings, citations_given=given))
    return made


def _document(row: Row, grid: Grid) -> str:
    named = cell(row, "document") or cell(row, "item").rpartition("/")[0]
    if not named and "document" in grid.columns:
        raise UserError(f"row {row[0]} has no document. Fill it in or remove the row.")
    return named
