"""Reading a table whose rows are sentences or citations, with or without labels."""

from collections import defaultdict
from dataclasses import replace

from annotator.domain.document import Document
from annotator.domain.errors import UserError
from annotator.domain.export_columns import added_columns, list_columns, page_columns
from annotator.domain.scheme import SEPARATOR
from annotator.domain.wording import counted
from annotator.importers.column_roles import long_grid, read_paper_table
from annotator.importers.columns import ITEM_LABELS, PAPERS
from annotator.importers.formats.table.gathering import Gathering
from annotator.importers.formats.table.notes import column_notes
from annotator.importers.formats.table.papers import make_document, with_citations
from annotator.importers.formats.table.rows import label_cell
from annotator.importers.grid import Grid, Row, cell, missing_column
from annotator.importers.normalise import nfc
from annotator.importers.source import Source

_Pairs = list[tuple[int, int]]

_NO_TEXT = "Say which holds the sentences (--column HEADING=text)."
_ABOUT_THE_PAPER = ("title", "authors", "year")
_OF_EVERY_EXPORT = {"item", "paragraph", "evidence_item"}
# These speak of a label or a row, even where every row of a paper happens to agree.
_NOT_METADATA = {"id", "seconds", "confidence", "shown", "shown_by", "guideline", "at", "scheme"}


def read(source: Source) -> list[Document]:
    made, doubtful = _read(source, far_apart=False)
    if not doubtful:
        return made
    (first, second), others = doubtful[0], len(doubtful) - 1
    warning = (
        f"Rows {first} and {second} give the same words different labels"
        + f", as do {counted(others, 'more pair')}" * bool(others)
        + ". In a scheme that takes several labels they go together; in any other, the words "
        "stand twice. A column “item” would say which rows belong together."
    )
    made[0] = replace(made[0], warnings=(*made[0].warnings, warning))
    as_sets, _ = _read(source, far_apart=True)
    return [replace(each, as_sets=other) for each, other in zip(made, as_sets, strict=True)]


def _read(source: Source, far_apart: bool) -> tuple[list[Document], _Pairs]:
    table = read_paper_table(source.name, source.data, source.columns, source.limits)
    if not table.having("text") and not table.having(ITEM_LABELS):
        raise missing_column(table.grid, "text", _NO_TEXT)
    made, doubtful = _documents(long_grid(table, "text"), source.id, "table", far_apart)
    lacking = bool(table.having("annotator")) and not table.has_labels
    made[0] = replace(made[0], notes=column_notes(table, made), lacks_its_labels=lacking)
    return made if made[0].citations_given else list(map(with_citations, made)), doubtful


def documents(grid: Grid, default_id: str, format_name: str) -> list[Document]:
    """`default_id` names the paper of a table that has no `document` column."""
    return _documents(grid, default_id, format_name, far_apart=False)[0]


def _documents(
    grid: Grid, default_id: str, format_name: str, far_apart: bool
) -> tuple[list[Document], _Pairs]:
    """Also the rows far apart that may be one unit, unless the table spells its sets otherwise."""
    papers: defaultdict[str, Gathering] = defaultdict(lambda: Gathering(far_apart))
    facts: defaultdict[str, dict[str, str]] = defaultdict(dict)
    extra = {name for name, heading in grid.columns.items() if heading.strip()}
    extra = {name for name in extra - PAPERS.keys() if name.lower() not in _NOT_METADATA}
    ours = format_name == "table" and grid.columns.keys() >= _OF_EVERY_EXPORT
    if ours:
        extra.difference_update(added_columns(list(grid.columns)), list_columns(list(grid.columns)))
        extra.difference_update(page_columns(list(grid.columns)))
    predicted, has_sets = 0, False
    for row in grid.rows:
        paper = _document(row, grid) or default_id
        if "predicted" in (row[1].get("basis"), row[1].get("how")):
            predicted += bool(row[1].pop("label", ""))
        papers[paper].add(row)
        has_sets = has_sets or SEPARATOR in label_cell(row)
        known = facts[paper]
        extra -= {
            name for name in extra if known.setdefault(name, cell(row, name)) != cell(row, name)
        }
        for name in _ABOUT_THE_PAPER:
            known[name] = known.get(name) or cell(row, name)
    if not papers:
        raise UserError("it has no rows under its header. Check that it is the file you meant.")
    doubtful = sorted(pair for each in papers.values() for pair in each.doubtful)
    if has_sets or len(doubtful) < sum(each.further_labels for each in papers.values()):
        doubtful = []
    warnings = grid.warnings
    if predicted:
        warnings += (f"{predicted} labels are a model's predictions, and were left out.",)
    given = bool({"citation", "start"} & grid.columns.keys())
    made: list[Document] = []
    for paper_id in list(papers):
        about = {
            name if name in _ABOUT_THE_PAPER else nfc(grid.columns[name].strip().lower()): value
            for name, value in sorted(facts[paper_id].items())
            if value and (name in extra or name in _ABOUT_THE_PAPER)
        }
        document = make_document(paper_id, papers.pop(paper_id), about, format_name, ours)
        made.append(replace(document, warnings=() if made else warnings, citations_given=given))
    return made, doubtful


def _document(row: Row, grid: Grid) -> str:
    named = cell(row, "document") or cell(row, "item").rpartition("/")[0]
    if not named and "document" in grid.columns:
        raise UserError(f"row {row[0]} has no document. Fill it in or remove the row.")
    return named
