"""Tables of labels made elsewhere, long or wide, for measuring agreement."""

import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from annotator.domain.errors import UserError
from annotator.domain.rating import Rating, RatingTable
from annotator.importers.columns import RATINGS
from annotator.importers.grid import (
    Grid,
    Row,
    missing_column,
    read_grid,
    whole_number,
    yes_or_no,
)

_SHAPES = "Give it the columns item, annotator and label, or one column for each annotator."
_DERIVED = {"gold", "majority", "consensus", "adjudicated", "final", "agreement", "agree"}
_LOOKS_MISSING = {"na", "n/a", "#n/a", "none", "null", "nan", "-", "?"}


def read_ratings(name: str, data: bytes) -> RatingTable:
    """Raises `UserError`, with the file's name, for a table that cannot be trusted."""
    try:
        grid = read_grid(name, data, RATINGS)
        warnings = list(grid.warnings)
        numbers: list[int] = []
        ratings: list[Rating] = []
        for number, rating in _long(grid) if _is_long(grid) else _wide(grid, warnings):
            numbers.append(number)
            ratings.append(rating)
        if not ratings:
            raise UserError(f"it has no labels. {_SHAPES}")
        _unify(ratings, "label", warnings)
        _unify(ratings, "annotator", warnings)
        _place_in_documents(ratings, warnings)
        _refuse_repeats(ratings, numbers)
    except UserError as error:
        raise UserError(f"{name}: {error}") from error
    warnings += [
        f"“{label}” counts as a label ({count} in all). If it means no label, empty those cells."
        for label, count in Counter(each.label for each in ratings).items()
        if label.lower() in _LOOKS_MISSING
    ]
    return RatingTable(tuple(ratings), tuple(warnings))


def _is_long(grid: Grid) -> bool:
    if "annotator" in grid.columns and "label" not in grid.columns:
        raise missing_column(grid, "label", _SHAPES)
    return "annotator" in grid.columns


def _cell(row: Row, column: str) -> str:
    """Interned, since a large table says the same few things over and over."""
    return sys.intern(unicodedata.normalize("NFC", row[1].get(column, "").strip()))


def _rating(row: Row, item: str, annotator: str, label: str) -> tuple[int, Rating]:
    for column, value in (("item", item), ("annotator", annotator)):
        if not value:
            raise UserError(f"row {row[0]} has a label but no {column}. Fill it in.")
    document = _cell(row, "document") or None
    round_ = whole_number(row, "round", 1) or 1
    blind = yes_or_no(row, "blind")
    return row[0], Rating(item, annotator, label, document, round_, blind, _cell(row, "text"))


def _long(grid: Grid) -> Iterator[tuple[int, Rating]]:
    if not {"item", "text"} & grid.columns.keys():
        raise missing_column(grid, "item", _SHAPES)
    numbers: dict[tuple[object, ...], int] = {}
    occurrences: Counter[tuple[object, ...]] = Counter()
    for row in grid.rows:
        annotator = _cell(row, "annotator")
        if "item" in grid.columns:
            item = _cell(row, "item")
        else:  # one annotator's second row with a text is that text's second occurrence
            columns = ("document", "text", "citation", "start", "end", "reference")
            unit = tuple(_cell(row, column) for column in columns)
            occurrences[key := (unit, annotator, _cell(row, "round"))] += 1
            item = str(numbers.setdefault((unit, occurrences[key]), len(numbers) + 1))
        if label := _cell(row, "label"):
            yield _rating(row, item, annotator, label)


def _wide(grid: Grid, warnings: list[str]) -> Iterator[tuple[int, Rating]]:
    rows = list(grid.rows)
    used = {column for _, cells in rows for column, cell in cells.items() if cell.strip()}
    columns = [each for each in grid.columns if each in used and each not in RATINGS]
    item = "item" if "item" in grid.columns else None
    if item is None and columns and _names_items(rows, columns):
        item = columns.pop(0)
    annotators = [each for each in columns if _holds_labels(rows, each, grid.columns[each])]
    if len(annotators) < 2 or "label" in grid.columns:
        raise missing_column(grid, "annotator", _SHAPES)
    warnings += [
        f"The column “{each}” was not taken for an annotator."
        for each in columns
        if each not in annotators
    ]
    for row in rows:
        name = _cell(row, item) if item else f"row {row[0]}"
        for annotator in annotators:
            if label := _cell(row, annotator):
                yield _rating(row, name, annotator, label)


def _names_items(rows: Sequence[Row], columns: Sequence[str]) -> bool:
    """Whether the first column names the items, as against being one more annotator."""
    first = [_cell(row, columns[0]) for row in rows]
    labels = {_cell(row, column) for row in rows for column in columns[1:]} | {""}
    return len(set(first)) == len(first) or 2 * len(set(first) - labels) > len(set(first))


def _holds_labels(rows: Sequence[Row], column: str, heading: str) -> bool:
    if not heading.strip() or heading.startswith("Unnamed: ") or column.lower() in _DERIVED:
        return False
    distinct = len({_cell(row, column) for row in rows})
    return distinct < 30 or 2 * distinct < len(rows)  # ids, times and remarks seldom repeat


def _unify(ratings: list[Rating], field: str, warnings: list[str]) -> None:
    """Spellings that differ only in letter case, or as 1 and 1.0 do, become the commonest."""
    counts = Counter(getattr(each, field) for each in ratings)
    usual: dict[str, str] = {}
    changes = {}
    for spelling, _ in counts.most_common():
        kept = usual.setdefault(re.sub(r"^(-?\d+)[.,]0$", r"\1", spelling.casefold()), spelling)
        if kept != spelling:
            changes[spelling] = kept
            warnings.append(f"The {field} “{spelling}” was read as “{kept}”.")
    for place, rating in enumerate(ratings if changes else ()):
        if (spelling := getattr(rating, field)) in changes:
            ratings[place] = replace(rating, **{field: changes[spelling]})


def _place_in_documents(ratings: list[Rating], warnings: list[str]) -> None:
    """Give each item one document. Items numbered afresh in each document are told apart."""
    homes = {each.item: each.document for each in ratings if each.document}
    shared = any(each.document and homes[each.item] != each.document for each in ratings)
    if shared:
        warnings.append("Items with one name in different documents count as different items.")
    for place, rating in enumerate(ratings if homes else ()):
        if shared and rating.document:
            ratings[place] = replace(rating, item=sys.intern(f"{rating.document}/{rating.item}"))
        elif not shared and not rating.document and rating.item in homes:
            ratings[place] = replace(rating, document=homes[rating.item])


def _refuse_repeats(ratings: Iterable[Rating], numbers: Iterable[int]) -> None:
    seen: dict[tuple[str, int], dict[str, int]] = {}
    repeats = []
    for rating, number in zip(ratings, numbers, strict=True):
        first = seen.setdefault((rating.annotator, rating.round), {}).setdefault(
            rating.item, number
        )
        if first != number:
            repeats.append(f"rows {first} and {number} ({rating.annotator}, item {rating.item})")
    if repeats:
        more = f", and {len(repeats) - 5} more" if len(repeats) > 5 else ""
        raise UserError(
            f"one annotator labels an item twice in one round: {'; '.join(repeats[:5])}{more}. "
            "Remove one row of each pair, or add a “round” column."
        )
