"""Dividing the units by a metadata column, by year or period, or by kind of section."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from annotator.domain.errors import UserError
from annotator.domain.scope import PERIOD, paper_value, usual_spellings
from annotator.domain.section_kinds import KINDS
from annotator.domain.wording import nearest
from annotator.results.units import CountedPaper, Numbers, Units

SECTION, PAPER = "section", "document"
NO_VALUE = "(no value)"
USUAL_PERIOD = f"{PERIOD}5"


@dataclass(frozen=True)
class Groups:
    column: str  # empty where the units are not divided
    names: tuple[str, ...]  # only those that have units
    of_section: Numbers  # index into `names`, or -1

    @property
    def heading(self) -> str:
        return "period" if self.column.startswith(PERIOD) else self.column


def divide(units: Units, column: str) -> Groups:
    """Values come in their natural order, and kinds of section in the order of a paper."""
    if not column:
        return Groups("", (), np.full(len(units.sections.paper), -1))
    column = _known_column(units.papers, column)
    if column == SECTION:
        values = list(units.sections.kind)
    else:
        by_paper = paper_values(units.papers, column)
        values = [by_paper[index] for index in units.sections.paper.tolist()]
    used = {values[index] for index in np.flatnonzero(np.bincount(units.section)).tolist()}
    names = sorted(used, key=_in_paper_order) if column == SECTION else sorted(used, key=_natural)
    numbers = {name: number for number, name in enumerate(names)}
    return Groups(column, tuple(names), np.array([numbers.get(x, -1) for x in values], np.intp))


def paper_values(papers: Sequence[CountedPaper], column: str) -> list[str]:
    """Values that differ only in letter case are one, spelt as most papers spell it."""
    if column == PAPER:
        return [paper.key for paper in papers]
    given = (paper_value(column, each.year, each.metadata) for each in papers)
    return [value or NO_VALUE for value in usual_spellings(given)]


def useful_columns(units: Units) -> list[str]:
    """Those worth offering: they divide the units, and not into single papers."""
    papers = units.papers
    keys = sorted({key for paper in papers for key in paper.metadata})
    columns = []
    for column in (*keys, "year", USUAL_PERIOD, f"{PERIOD}10"):
        values = {paper_value(column, each.year, each.metadata) for each in papers}
        short = column not in keys or max(map(len, values)) <= 80
        repeats = column not in keys or len(values) <= max(0.8 * len(papers), 12)
        if len(values) > 1 and short and repeats and column not in ("doi", "url"):
            columns.append(column)
    return columns + [SECTION] * (len(set(units.sections.kind)) > 1) + [PAPER] * (len(papers) > 1)


def _known_column(papers: Sequence[CountedPaper], column: str) -> str:
    keys = {key for paper in papers for key in paper.metadata}
    known = [*sorted(keys), "year", SECTION, PAPER]
    wanted = column.strip().casefold()
    length = wanted.removeprefix(PERIOD)
    if found := [each for each in (column, *known) if each in known and each.casefold() == wanted]:
        return found[0]
    if wanted.startswith(PERIOD) and length.isdecimal() and len(length) < 5 and int(length):
        return wanted
    if wanted == "period":
        return USUAL_PERIOD
    if not papers:
        return column
    hint = nearest(column, [*known, USUAL_PERIOD])
    raise UserError(f"No counted paper has the column “{column}”. {hint}")


def _natural(value: str) -> tuple[bool, float, str]:
    number = float(value) if value.isdecimal() else float("inf")
    return value == NO_VALUE, number, value.casefold()


def _in_paper_order(kind: str) -> tuple[int, str]:
    """“results and discussion” follows “results”, and “other” comes last."""
    first = kind.split()[0]
    return KINDS.index(first) if first in KINDS else len(KINDS), kind
