"""Tables of labels made elsewhere, long or wide, for measuring agreement."""

import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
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
    return sys.intern(unicodedata.normalize("NFC", row[1].get(column, "").strip().strip("\0")))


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
    values = {each: {_cell(row, each).casefold() for row in rows} - {""} for each in columns}
    spread = Counter(value for each in values.values() for value in each)
    # Annotators use the same labels, whereas ids and remarks are a column's own.
    shared = {each: sum(spread[value] > 1 for value in values[each]) for each in columns}
    apart = [each for each in columns if 4 * shared[each] < len(values[each])]
    numbered = [each for each in columns[:1] if len(values[each]) == len(rows) and len(columns) > 2]
    named = [each for each in apart if 2 * len(values[each]) > len(rows) and len(columns) > 2]
    item = "item" if "item" in grid.columns else next(iter(numbered + named), None)
    columns = [each for each in columns if each != item]
    annotators = [each for each in columns if _may_be_annotator(grid.columns[each])]
    if len(alike := [each for each in annotators if each not in apart]) > 1:
        annotators = alike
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


def _may_be_annotator(heading: str) -> bool:
    """pandas and R save their row numbers under no heading."""
    return heading.strip().lower() not in {"", *_DERIVED} and not heading.startswith("Unnamed: ")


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
            ratings[place] = replace(rating, **{field: changes[spelling]})  # type: ignore[arg-type]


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
