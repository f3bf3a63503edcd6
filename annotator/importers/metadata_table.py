"""Reading a lead's table of facts about papers: one row a paper, and any columns."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from annotator.domain.errors import UserError
from annotator.domain.wording import listed
from annotator.importers.citations.references import year_in
from annotator.importers.grid import Grid, Row, missing_column, read_grid
from annotator.importers.normalise import clean

CLEAR = "-"  # an empty cell changes nothing, so that a partial table loses nothing
MOST_COLUMNS = 200

_NAMES = {
    "document": ("document_id", "paper", "paper_id", "file", "filename", "file_name", "id"),
    "doi": (),
    "licence": ("license",),
    "venue": ("journal", "source_title", "publication_title", "conference"),
    "discipline": (),
    "title": (),
    "authors": ("author",),
    "year": ("publication_year",),
}
_STOPS = (".", "?", "!")
_DOI_PREFIX = re.compile(r"^(https?://(dx\.)?doi\.org/|doi:\s*)", re.IGNORECASE)


@dataclass(frozen=True)
class Facts:
    row: int
    document: str  # empty when only the DOI names the paper
    values: dict[str, str]  # by column in lower case; an empty one clears


def read_facts(name: str, data: bytes) -> tuple[list[Facts], tuple[str, ...]]:
    """The rows, and warnings. Raises `UserError`, with the file's name."""
    try:
        grid = read_grid(name, data, _NAMES)
        if not {"document", "doi"} & grid.columns.keys():
            raise missing_column(grid, "document", "Name each paper by its id there, or by “doi”.")
        if len(grid.columns) > MOST_COLUMNS:
            raise UserError(f"it has more than {MOST_COLUMNS} columns. Keep those that you need.")
        keys = column_keys(grid)
        rows, warnings = _without_na(list(grid.rows), keys)
        return [_facts(row, keys) for row in rows], (*grid.warnings, *warnings)
    except UserError as error:
        raise UserError(f"{name}: {error}") from error


def typed_column(heading: str) -> str:
    """The metadata's name for a column that the lead fills in on the page."""
    name = clean(heading).lower()
    name = next((x for x, others in _NAMES.items() if name.replace(" ", "_") in others), name)
    if name in ("", "document", "title", "authors"):
        raise UserError(f"“{heading[:40]}” cannot be filled in here. Choose another column.")
    return name


def typed_facts(column: str, cells: Iterable[tuple[int, str, str]]) -> list[Facts]:
    """Each cell is its row's number, its paper and its text. Here an empty one clears."""
    return [
        _facts((row, {"document": paper, column: clean(text) or CLEAR}), {column: column})
        for row, paper, text in cells
    ]


def has_a_row_a_paper(name: str, data: bytes) -> bool:
    """Whether it reads as such a table, names no paper twice and holds no running text."""
    try:
        rows, _ = read_facts(name, data)
    except UserError:
        return False
    papers = {each.document or each.values.get("doi") for each in rows}
    columns = {key for each in rows for key in each.values} - {*_NAMES, "notes", "abstract"}
    has_text = any(_is_running_text([x.values.get(key, "") for x in rows]) for key in columns)
    return 0 < len(papers) == len(rows) and not has_text


def _is_running_text(cells: list[str]) -> bool:
    ended = [each for each in cells if each.endswith(_STOPS)]
    return ended == cells or 2 * sum(len(each.split()) > 4 for each in ended) > len(cells)


def _without_na(rows: list[Row], keys: dict[str, str]) -> tuple[list[Row], list[str]]:
    """Where a DOI, a year or the like is NA, R wrote the table. Otherwise NA may be a region."""
    having = {key for _, cells in rows for key in keys if cells.get(key, "").strip() == "NA"}
    if having.isdisjoint(_NAMES):
        named = listed([f"“{keys[each]}”" for each in sorted(having)])
        kept = f"“NA” under {named} was kept as a value. If it means none, write “{CLEAR}” there."
        return rows, [kept] if having else []
    return [
        (number, {key: x for key, x in cells.items() if key not in having or x.strip() != "NA"})
        for number, cells in rows
    ], []


def column_keys(grid: Grid) -> dict[str, str]:
    """The metadata's name for each column that has a heading."""
    return {
        column: clean(column).lower()
        for column in grid.columns
        if column != "document" and grid.is_headed(column)
    }


def _facts(row: Row, keys: dict[str, str]) -> Facts:
    number, cells = row
    given = {key: clean(cells.get(column, "")) for column, key in keys.items()}
    values = {key: "" if value == CLEAR else value for key, value in given.items() if value}
    if values.get("doi"):
        values["doi"] = _DOI_PREFIX.sub("", values["doi"])
    if year := values.get("year"):
        if year_in(year) is None:
            raise UserError(f"row {number} has “{year[:40]}” under year. Write it as 2024.")
        values["year"] = str(year_in(year))
    return Facts(number, clean(cells.get("document", "")), values)


def author_names(cell: str) -> tuple[str, ...]:
    """Given names first, though reference managers write “Lee, L.; Kim, B.”."""
    names = [name.strip() for name in cell.split(";") if name.strip()]
    halves = [[half.strip() for half in name.split(",")] for name in names]
    if all(len(each) == 2 for each in halves) and (len(names) > 1 or " " not in cell.split(",")[0]):
        return tuple(f"{given} {surname}" for surname, given in halves)
    return tuple(names)
