"""What each column of a table is: as the user says, or else as its heading and values suggest."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice

from annotator.domain.errors import UserError
from annotator.domain.text import folded_words
from annotator.domain.wording import first_few
from annotator.importers import column_guessing as guessing
from annotator.importers.columns import (
    ITEM_LABELS,
    MEANINGS,
    METADATA,
    PAPERS,
    PERSON_LABELS,
    RATINGS,
    UNUSED,
)
from annotator.importers.grid import Grid, Row, read_grid, spelling
from annotator.importers.limits import Limits

Choices = Mapping[str, str]  # a role for each heading that the user has spoken of

WIDE_ROW = "wide row"  # in a row made from one cell of labels, the file's row that had it
_OF_MANY_COLUMNS = (PERSON_LABELS, ITEM_LABELS, METADATA, UNUSED)
# Beside a column for each annotator, nothing says whose these are.
_OF_ONE_LABEL = {"note", "how", "unsure", *(each for each in PAPERS if each.startswith("evidence"))}
_SAMPLED, _EXAMPLES, _MOST_NAMED = 200, 3, 8
_DEFAULTS = Limits()


@dataclass(frozen=True, slots=True)
class Column:
    """As a preview shows it."""

    heading: str
    role: str
    meaning: str
    examples: tuple[str, ...]


@dataclass(frozen=True)
class Table:
    grid: Grid
    roles: Mapping[str, str]  # by the grid's names. A column that nothing explains has none
    chosen: Collection[str]  # the columns whose role the user gave
    filled: Collection[str] = ()  # those that are not empty, where the cells were looked at

    def heading(self, column: str) -> str:
        return self.grid.columns[column].strip() or column

    @property
    def headings(self) -> list[str]:
        return list(map(self.heading, self.grid.columns))

    @property
    def has_labels(self) -> bool:
        return not {"label", PERSON_LABELS, ITEM_LABELS}.isdisjoint(self.roles.values())

    def having(self, role: str | None) -> list[str]:
        return [each for each in self.grid.columns if self.roles.get(each) == role]

    def named(self, columns: Iterable[str]) -> str:
        return first_few([f"“{self.heading(each)[:40]}”" for each in columns], _MOST_NAMED)

    def is_guessed(self, role: str) -> bool:
        return any(each not in self.chosen and each != role for each in self.having(role))


def read_paper_table(name: str, data: bytes, choices: Choices, limits: Limits = _DEFAULTS) -> Table:
    table = as_named(read_grid(name, data, PAPERS, limits, choices), PAPERS, choices)
    if table.having("label") or not table.having(None):
        return _without_annotators_remarks(table)
    table, cells = _with_cells(table)
    roles, free = dict(table.roles), _free(table, cells)
    if table.having("annotator") and not table.having("text"):
        sentences = filter(guessing.is_a_sentence, free if _has_a_row_each(table, cells) else ())
        roles |= dict.fromkeys(sentences, ITEM_LABELS)
    elif not table.having("annotator"):
        papers = next((cells[x] for x in table.having("document") if x in cells), None)
        people = {x: own for x, own in cells.items() if not guessing.names_predictions(x)}
        for group in _annotator_groups(table, people):
            own = {each: cells[each] for each in group}
            in_papers = papers or [""] * len(own[group[0]])
            if any(x in table.chosen for x in group) or guessing.could_be_a_schemes(own, in_papers):
                roles = dict.fromkeys(group, PERSON_LABELS) | roles
                break
    return _without_annotators_remarks(_with_label(replace(table, roles=roles), free))


def read_rating_table(name: str, data: bytes, choices: Choices) -> Table:
    table = as_named(read_grid(name, data, RATINGS, headings=choices), RATINGS, choices)
    if table.having("annotator") and table.having("label"):
        return table
    table, cells = _with_cells(table)
    roles, free = dict(table.roles), _free(table, cells)
    names_units = table.having("item") or table.having("text")
    if table.having(PERSON_LABELS):  # a column of labels beside them is nobody's
        roles |= {each: UNUSED for each in table.having("label") if each not in table.chosen}
    elif table.having("label"):
        return table
    elif not names_units and not table.having("annotator") and free:
        first, *others = free
        corner = table.grid.columns[first]
        if table.having(ITEM_LABELS) or guessing.has_raters_in_rows(corner, free[first], others):
            roles[first] = "annotator"
            del free[first]
    if "annotator" in roles.values():
        table = replace(table, roles=roles)
        if not names_units and _has_a_row_each(table, cells):
            headed = {each: free[each] for each in free if table.grid.is_headed(each)}
            roles |= dict.fromkeys(guessing.item_columns(headed), ITEM_LABELS)
        return _with_label(replace(table, roles=roles), free)
    said = {each: cells[each] for each in table.having(PERSON_LABELS) if each in cells}
    if not table.having("item") and (item := guessing.naming_column(free | said)) in free:
        roles[item] = "item"
    for group in _annotator_groups(replace(table, roles=roles), cells)[:1]:
        roles = dict.fromkeys(group, PERSON_LABELS) | roles
    return replace(table, roles=roles)


def paper_headings(name: str, data: bytes, choices: Choices, limits: Limits) -> dict[str, None]:
    table = as_named(read_grid(name, data, PAPERS, limits, choices), PAPERS, choices)
    return dict.fromkeys(table.headings)


def check_roles(choices: Choices, roles: Sequence[str]) -> None:
    for heading, role in choices.items():
        if role not in roles:
            raise UserError(
                f"“{heading}” cannot be read as “{role}”. Give one of {', '.join(roles)}."
            )


def check_headings(choices: Choices, headings: Collection[str]) -> None:
    """A slip in a heading would otherwise be passed over."""
    present = set(map(spelling, headings))
    for heading in choices:
        if spelling(heading) not in present:
            others = first_few([each[:30] for each in headings], 2 * _MOST_NAMED)
            found = f"The columns are {others}." if headings else "No table was found."
            raise UserError(f"There is no column “{heading}”. {found}")


def described_columns(table: Table, roles: Mapping[str, str]) -> tuple[Column, ...]:
    """A column that `roles` lacks is not used. Empty columns with no heading are left out."""
    sample, columns = [cells for _, cells in islice(table.grid.rows, _SAMPLED)], []
    for column, heading in table.grid.columns.items():
        role = roles.get(column, UNUSED)
        examples = dict.fromkeys(x[:120] for row in sample if (x := row.get(column, "").strip()))
        if examples or heading.strip():
            shown = tuple(examples)[:_EXAMPLES]
            columns.append(Column(table.heading(column), role, MEANINGS[role], shown))
    return tuple(columns)


def long_grid(table: Table, heading_as: str) -> Grid:
    """The table with each column under its role's name, and at most one label in a row.

    `heading_as` is the column that takes the headings of a table with a row for each annotator.
    """
    _refuse_conflicts(table)
    grid, annotators, items = table.grid, table.having(PERSON_LABELS), table.having(ITEM_LABELS)
    names = {each: each for each in table.having(None)}
    names |= {each: role for each, role in table.roles.items() if role not in _OF_MANY_COLUMNS}
    names |= {each: f"{METADATA}: {each}" for each in table.having(METADATA)}
    if all(names.get(each) == each for each in grid.columns):
        return grid
    made = "annotator" if annotators else heading_as
    headings = {each: table.heading(each) for each in annotators or items}
    keeps_own = not headings or bool(table.having("label"))

    def rows() -> Iterator[Row]:
        for number, cells in grid.rows:
            shared = {name: cells[column] for column, name in names.items() if column in cells}
            if keeps_own:
                yield number, shared | {WIDE_ROW: str(number)} if headings else shared
            for column, heading in headings.items():
                own = {made: heading, "label": cells.get(column, ""), WIDE_ROW: str(number)}
                yield number, shared | own

    columns = {name: grid.columns[column] for column, name in names.items()}
    return Grid(
        columns | ({made: made, "label": "label"} if headings else {}), rows(), grid.warnings
    )


def unshared_labels(given: Iterable[tuple[str, str]]) -> str | None:
    """A warning if these pairs of annotator and label have several annotators, and no label two."""
    pairs = {(name, guessing.label_key(label)) for name, label in set(given)}
    names = sorted({f"“{name}”" for name, _ in pairs})
    if len(names) < 2 or len({label for _, label in pairs}) < len(pairs):
        return None
    return (
        f"The annotators share no label: {first_few(names, _MOST_NAMED)}. "
        "Check that each column is read as what it is."
    )


def as_named(grid: Grid, known: Collection[str], choices: Choices) -> Table:
    """A column that loses its role to a chosen one is not used, so it cannot become metadata."""
    said = {spelling(heading): role for heading, role in choices.items()}
    spelt = {each: spelling(heading.strip() or each) for each, heading in grid.columns.items()}
    chosen = {each: said[spelt[each]] for each in grid.columns if spelt[each] in said}
    taken = set(chosen.values())
    roles = {each: UNUSED if each in taken else each for each in grid.columns if each in known}
    return Table(grid, roles | chosen, chosen.keys())


def _with_cells(table: Table) -> tuple[Table, dict[str, list[str]]]:
    """The table with its rows in memory, and the cells of each column that has any."""
    rows = list(table.grid.rows)
    cells = {x: [row.get(x, "").strip() for _, row in rows] for x in table.grid.columns}
    cells = {column: own for column, own in cells.items() if any(own)}
    return replace(table, grid=replace(table.grid, rows=iter(rows)), filled=set(cells)), cells


def _free(table: Table, cells: guessing.Cells) -> dict[str, Sequence[str]]:
    return {column: own for column, own in cells.items() if column not in table.roles}


def _has_a_row_each(table: Table, cells: guessing.Cells) -> bool:
    who = [cells[x] for x in table.having("annotator") + table.having("round") if x in cells]
    return bool(who) and max(Counter(zip(*who, strict=True)).values()) == 1


def _annotator_groups(table: Table, cells: guessing.Cells) -> list[list[str]]:
    """One with a chosen annotator comes first. Setting a column aside leaves its fellows in."""
    aside = set(table.having(UNUSED))
    candidates = {
        column: own
        for column, own in cells.items()
        if table.roles.get(column) in (None, PERSON_LABELS, UNUSED) and table.grid.is_headed(column)
    }
    groups = ([x for x in each if x not in aside] for each in guessing.annotator_groups(candidates))
    return sorted(filter(None, groups), key=lambda each: not any(x in table.chosen for x in each))


def _with_label(table: Table, free: Iterable[str]) -> Table:
    """Where nothing else holds labels, the one column with a heading such as “AZ label” does."""
    found = list(filter(guessing.names_a_label, free))
    if len(found) != 1 or table.having(PERSON_LABELS) or table.having(ITEM_LABELS):
        return table
    return replace(table, roles={**table.roles, found[0]: "label"})


def _without_annotators_remarks(table: Table) -> Table:
    """Neither “comments” nor “Ann's doubts” is everybody's note, or a fact about the paper."""
    names = [{*folded_words(table.heading(x))} for x in table.having(PERSON_LABELS)]
    if not names:
        return table
    remarks = [x for x in table.roles.keys() & _OF_ONE_LABEL if x not in table.chosen]
    remarks += [x for x in table.having(None) if any(each <= {*folded_words(x)} for each in names)]
    return replace(table, roles={**table.roles, **dict.fromkeys(remarks, UNUSED)})


def _refuse_conflicts(table: Table) -> None:
    for role, count in Counter(table.roles.values()).items():
        if count > 1 and role not in _OF_MANY_COLUMNS:
            hint = ", or say that each is an annotator's labels" * (role == "label")
            raise UserError(
                f"only one column can be “{role}”, not {table.named(table.having(role))}. "
                f"Choose one{hint}."
            )
    if table.having(ITEM_LABELS) and (table.having(PERSON_LABELS) or table.having("label")):
        raise UserError(
            "it has both a column for each item and other columns of labels. Choose one shape."
        )
    if table.having(ITEM_LABELS) and not table.having("annotator"):
        raise UserError("it has a column for each item. Say which column names the annotators.")
