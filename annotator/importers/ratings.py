"""Tables of labels made elsewhere, long or wide, for measuring agreement."""

import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace

from annotator.domain.errors import UserError
from annotator.domain.rating import Rating, RatingTable
from annotator.domain.scheme import SEPARATOR, spelt_apart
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
_SEVERAL = "If an item may have several labels, say so: tick the box, or give --multiple."
_DERIVED = {"gold", "majority", "consensus", "adjudicated", "final", "agreement", "agree"}
_LOOKS_MISSING = {"na", "n/a", "#n/a", "none", "null", "nan", "-", "?"}


def read_ratings(name: str, data: bytes, *, multiple: bool = False) -> RatingTable:
    """Raises `UserError`, with the file's name, for a table that cannot be trusted.

    With `multiple`, an item's labels stand in one cell, as in `A; B`, or in a row each.
    """
    try:
        grid = read_grid(name, data, RATINGS)
        warnings = list(grid.warnings)
        numbers: list[int] = []
        ratings: list[Rating] = []
        found = _long(grid, multiple) if _is_long(grid) else _wide(grid, multiple, warnings)
        for number, rating in found:
            numbers.append(number)
            ratings.append(rating)
        if not ratings:
            raise UserError(f"it has no labels. {_SHAPES}")
        _unify(ratings, "label", warnings)
        _unify(ratings, "annotator", warnings)
        _place_in_documents(ratings, warnings)
        _refuse_repeats(ratings, numbers, multiple)
    except UserError as error:
        raise UserError(f"{name}: {error}") from error
    counts = Counter(each.label for each in ratings)
    warnings += [
        f"“{label}” counts as a label ({count} in all). If it means no label, empty those cells."
        for label, count in counts.items()
        if label.lower() in _LOOKS_MISSING
    ]
    if joined := next((label for label in counts if len(spelt_apart(label)) > 1), None):
        warnings.append(f"“{joined}” counts as one label. {_SEVERAL}")
    return RatingTable(tuple(_as_sets(ratings) if multiple else ratings), tuple(warnings), multiple)


def _labels(cell: str, multiple: bool) -> list[str]:
    if multiple:
        return [sys.intern(each) for each in spelt_apart(cell)]
    return [cell] if cell else []


def _as_sets(ratings: Iterable[Rating]) -> Iterator[Rating]:
    """One rating for all that an annotator gave an item in a round. It is blind if all are."""
    given: dict[tuple[str, str, int], list[Rating]] = {}
    for rating in ratings:
        given.setdefault((rating.item, rating.annotator, rating.round), []).append(rating)
    for own in given.values():
        label = sys.intern(f"{SEPARATOR} ".join(sorted({each.label for each in own})))
        blind = min((each.blind for each in own if each.blind is not None), default=None)
        yield replace(own[0], label=label, blind=blind)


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


def _long(grid: Grid, multiple: bool) -> Iterator[tuple[int, Rating]]:
    if not {"item", "text"} & grid.columns.keys():
        raise missing_column(grid, "item", _SHAPES)
    numbers: dict[tuple[object, ...], int] = {}
    occurrences: Counter[tuple[object, ...]] = Counter()
    held: dict[tuple[object, ...], list[str]] = {}
    for row in grid.rows:
        annotator, labels = _cell(row, "annotator"), _labels(_cell(row, "label"), multiple)
        if "item" in grid.columns:
            item = _cell(row, "item")
        else:  # one annotator's second row with a text is that text's second occurrence
            columns = ("document", "text", "citation", "start", "end", "reference")
            unit = tuple(_cell(row, column) for column in columns)
            key = unit, annotator, _cell(row, "round")
            # Unless it is a row for one more of that occurrence's labels.
            if multiple and len(labels) == 1 and held.get(key) and labels[0] not in held[key]:
                held[key] += labels
            else:
                occurrences[key] += 1
                held[key] = [*labels] if multiple and len(labels) == 1 else []
            item = str(numbers.setdefault((unit, occurrences[key]), len(numbers) + 1))
        for label in labels:
            yield _rating(row, item, annotator, label)


def _wide(grid: Grid, multiple: bool, warnings: list[str]) -> Iterator[tuple[int, Rating]]:
    rows = list(grid.rows)
    used = {column for _, cells in rows for column, cell in cells.items() if cell.strip()}
    columns = [each for each in grid.columns if each in used and each not in RATINGS]
    values = {
        each: {x.casefold() for row in rows for x in _labels(_cell(row, each), multiple)}
        for each in columns
    }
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
            for label in _labels(_cell(row, annotator), multiple):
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


def _refuse_repeats(ratings: Iterable[Rating], numbers: Iterable[int], multiple: bool) -> None:
    seen: dict[tuple[str, int, str], dict[str, int]] = {}
    repeats = []
    for rating, number in zip(ratings, numbers, strict=True):
        key = rating.annotator, rating.round, rating.label if multiple else ""
        first = seen.setdefault(key, {}).setdefault(rating.item, number)
        if first != number:
            repeats.append(f"rows {first} and {number} ({rating.annotator}, item {rating.item})")
    if repeats:
        more = f", and {len(repeats) - 5} more" if len(repeats) > 5 else ""
        does = "gives an item the same label" if multiple else "labels an item"
        raise UserError(
            f"one annotator {does} twice in one round: {'; '.join(repeats[:5])}{more}. "
            "Remove one row of each pair, or add a “round” column."
            + ("" if multiple else f" {_SEVERAL}")
        )
