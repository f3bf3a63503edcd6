"""Tables of labels made elsewhere, long or wide, for measuring agreement."""

import re
import sys
import unicodedata
from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace

from annotator.domain.errors import UserError
from annotator.domain.rating import Rating, RatingTable
from annotator.domain.scheme import spelt_apart, spelt_together
from annotator.domain.template import SHIPPED_SCHEMES, shipped_scheme
from annotator.domain.wording import counted
from annotator.importers.column_guessing import LOOKS_MISSING, label_key, plain_label
from annotator.importers.column_roles import (
    WIDE_ROW,
    Choices,
    Column,
    Table,
    check_headings,
    check_roles,
    described_columns,
    long_grid,
    read_rating_table,
    unshared_labels,
)
from annotator.importers.columns import ITEM_LABELS, PERSON_LABELS, RATING_ROLES, UNIT_COLUMNS
from annotator.importers.grid import Grid, Row, missing_column, whole_number, yes_or_no

_SHAPES = (
    "It needs the columns item, annotator and label, or a column or a row for each annotator. "
    "Say what each column is (--column)."
)
_ONCE = "Nor does it name each annotator in just one row."
_SEVERAL = "If an item may have several labels, say so (--multiple)."


def read_ratings(
    name: str, data: bytes, *, multiple: bool = False, columns: Choices | None = None
) -> RatingTable:
    """Raises `UserError`, with the file's name, for a table that cannot be trusted.

    With `multiple`, an item's labels stand in one cell, as in `A; B`, or in a row each.
    """
    columns = columns or {}
    check_roles(columns, RATING_ROLES)
    try:
        table = read_rating_table(name, data, columns)
        check_headings(columns, table.headings)
        warnings = [*table.grid.warnings, *_guesses(table)]
        numbers: list[int] = []
        ratings: list[Rating] = []
        for number, rating in _ratings(_checked_grid(table), multiple):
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
        if label.lower() in LOOKS_MISSING
    ]
    if joined := next((label for label in counts if len(spelt_apart(label)) > 1), None):
        warnings.append(f"“{joined}” counts as one label. {_SEVERAL}")
    doubt = unshared_labels((x.annotator, x.label) for x in ratings) or _turned(table, ratings)
    kept = tuple(_as_sets(ratings) if multiple else ratings)
    return RatingTable(kept, tuple(filter(None, [doubt, *warnings])), multiple, doubt)


def rating_columns(name: str, data: bytes, columns: Choices) -> tuple[Column, ...]:
    """How each column is read. There are none if the file does not read as a table at all."""
    try:
        table = read_rating_table(name, data, columns)
        roles = {column: role for column, role in table.roles.items() if role in RATING_ROLES}
        return described_columns(table, roles)
    except UserError:
        return ()


def _guesses(table: Table) -> list[str]:
    """What the user should know of how the columns were taken."""
    left_out = [each for each in table.having(None) if each in table.filled]
    if table.having(PERSON_LABELS):
        return [f"The column “{each}” was not taken for an annotator." for each in left_out]
    if table.having(ITEM_LABELS):
        turned = ["Each row was read as an annotator, and each column as an item."]
        return turned * table.is_guessed("annotator") + [
            f"The column “{each}” was not taken for an item." for each in left_out
        ]
    return []


def _turned(table: Table, ratings: list[Rating]) -> str | None:
    """A doubt where no heading names the items, and cells agree more down than across."""
    if not table.is_guessed(PERSON_LABELS) or not table.is_guessed("item"):
        return None
    if _alike((x.annotator, x.label) for x in ratings) <= _alike(
        (x.item, x.label) for x in ratings
    ):
        return None
    annotators, items = len(table.having(PERSON_LABELS)), len({x.item for x in ratings})
    return (
        f"Read as {counted(annotators, 'annotator')} and {counted(items, 'item')}, the table has "
        "less agreement than chance gives. If each row is an "
        f"annotator, say that {table.named(table.having('item'))} names the annotator."
    )


def _alike(labels: Iterable[tuple[str, str]]) -> float:
    """Of the pairs of labels that have one key, the share that are the same."""
    counts, totals = Counter(labels), Counter[str]()
    for (key, _), count in counts.items():
        totals[key] += count
    same, pairs = (sum(n * (n - 1) for n in each.values()) for each in (counts, totals))
    return same / pairs if pairs else 0.0


def _checked_grid(table: Table) -> Grid:
    grid = long_grid(table, "item")
    if len(table.having(PERSON_LABELS)) == 1 and not table.having("annotator"):
        raise UserError(f"it has only one annotator's labels. {_SHAPES}")
    if "annotator" not in grid.columns:
        if len(table.filled) > 1 and not table.having("label"):
            raise UserError(
                f"no two of its columns share a label, and it has no “annotator” column. {_SHAPES}"
            )
        raise missing_column(table.grid, "annotator", _SHAPES)
    if "label" not in grid.columns:
        raise missing_column(table.grid, "label", f"{_ONCE} {_SHAPES}")
    if not {"item", "text"} & grid.columns.keys() and not table.having(PERSON_LABELS):
        raise missing_column(table.grid, "item", _SHAPES)
    return grid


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
        label = sys.intern(spelt_together(sorted({each.label for each in own})))
        blind = min((each.blind for each in own if each.blind is not None), default=None)
        yield replace(own[0], label=label, blind=blind)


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


def _ratings(grid: Grid, multiple: bool) -> Iterator[tuple[int, Rating]]:
    numbers: dict[tuple[object, ...], int] = {}
    occurrences: Counter[tuple[object, ...]] = Counter()
    held: dict[tuple[object, ...], list[str]] = {}
    for row in grid.rows:
        if WIDE_ROW in row[1] and not row[1].get("label"):  # most cells, in a crowd's table
            continue
        annotator, labels = _cell(row, "annotator"), _labels(_cell(row, "label"), multiple)
        if "item" in grid.columns:
            item = _cell(row, "item")
        elif WIDE_ROW in row[1]:
            item = sys.intern(f"row {row[0]}")
        else:  # one annotator's second row with a text is that text's second occurrence
            unit = tuple(_cell(row, column) for column in UNIT_COLUMNS)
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


def _unify(ratings: list[Rating], field: str, warnings: list[str]) -> None:
    """Spellings of one label or name become the commonest of those that are plainly written."""
    counts = Counter(getattr(each, field) for each in ratings)
    plain, key = (plain_label, _label_keys(counts)) if field == "label" else (str, _name_key)
    usual: dict[str, str] = {}
    changes = {}
    for spelling, _ in sorted(counts.most_common(), key=lambda each: plain(each[0]) != each[0]):
        kept = usual.setdefault(key(spelling), spelling)
        if kept != spelling:
            changes[spelling] = kept
            warnings.append(f"The {field} “{spelling}” was read as “{kept}”.")
    for place, rating in enumerate(ratings if changes else ()):
        if (spelling := getattr(rating, field)) in changes:
            ratings[place] = replace(rating, **{field: changes[spelling]})  # type: ignore[arg-type]


def _label_keys(spellings: Collection[str]) -> Callable[[str], str]:
    """Where all are labels of one shipped scheme, its aliases count too, as BKG for BACKGROUND."""
    for scheme in map(shipped_scheme, SHIPPED_SCHEMES):
        ids = {x: label.id for x in spellings if (label := scheme.find(plain_label(x)))}
        if len(ids) == len(spellings):
            return ids.__getitem__
    return label_key


def _name_key(name: str) -> str:
    return re.sub(r"^(\d+)[.,]0$", r"\1", name.casefold())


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
