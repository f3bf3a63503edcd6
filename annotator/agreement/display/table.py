"""A table of the report, from which its page, terminal, CSV and LaTeX forms are all drawn."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from annotator.agreement import wording
from annotator.agreement.filters import Selection
from annotator.domain.wording import decimal
from annotator.domain.wording import percent as as_percent

INTERVAL = "95% interval"
MOST_MARKS = 20
ALL, DIFFERING = Selection(), Selection(differing=True)

Entry = Mapping[str, Any]  # a report, or any part of one
Slice = tuple[str, Entry, Selection]  # a name, a short report, and the units behind it


@dataclass(frozen=True, slots=True)
class Cell:
    text: str = ""
    values: tuple[float, ...] = ()  # the exact numbers; none for words
    behind: Selection | None = None
    reason: str = ""  # why the figure is undefined
    shade: str = ""  # in the confusion matrix: "same", or "1" to "4"


@dataclass(frozen=True, slots=True)
class Mark:
    """A line of a chart: a kappa with its interval."""

    name: str
    figure: Entry
    behind: Selection | None = None
    muted: bool = False  # there for comparison, or resting on too little


@dataclass(frozen=True)
class Table:
    key: str
    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[Cell]]  # each starts with its name
    answer: str = ""  # what the table comes to, in a sentence
    help: str = ""  # how to read it
    chart: Sequence[Mark] = ()
    main: int | None = None  # the column that a filtered report repeats unfiltered
    symbol: str = "K"  # the figure in its chart

    @property
    def numeric(self) -> list[bool]:
        """For each column, whether it holds figures rather than words."""
        columns = zip(*self.rows, strict=True)
        return [any(cell.values or cell.reason for cell in column) for column in columns]

    @property
    def reasons(self) -> list[str]:
        """Why the undefined figures are so, each reason once."""
        return list(dict.fromkeys(cell.reason for row in self.rows for cell in row if cell.reason))


def count(number: int, behind: Selection | None = None) -> Cell:
    return Cell(f"{number:,}", (number,), behind if number else None)


def share(value: float, behind: Selection | None = None) -> Cell:
    return Cell(as_percent(value), (value,), behind)


def amount(value: float | None, pattern: str, behind: Selection | None = None) -> Cell:
    return Cell() if value is None else Cell(pattern.format(value), (value,), behind)


def coefficient(figure: Entry, behind: Selection | None = None, *, percent: bool = False) -> Cell:
    value = figure["value"]
    if value is None:
        return Cell("undefined", reason=figure["reason"])
    return share(value, behind) if percent else Cell(decimal(value), (value,), behind)


def interval(figure: Entry, *, percent: bool = False) -> Cell:
    ends = wording.bounds(figure)
    if ends is None:
        reason = figure.get("interval_reason", "")
        return Cell("undefined" if reason else "", reason=reason)
    if percent:
        ends = max(ends[0], 0), ends[1]
        return Cell(" to ".join(map(as_percent, ends)), ends)
    return Cell(wording.span(*ends), ends)


def units_heading(report: Entry) -> str:
    return f"{report['unit'].capitalize()}s"


def agree_heading(report: Entry) -> str:
    return "Same set" if report.get("multiple") else "Agree"


def whole_sets(report: Entry) -> str:
    """What the help of a table that gives K must add, where labels are sets."""
    note = (
        " Here two people agree only if they gave the very same set, which is stricter than alpha."
    )
    return note if report.get("multiple") else ""


def figures(entry: Entry, key: str, behind: Selection) -> list[Cell]:
    """How many units, how often people agree, and the kappa named by `key`."""
    differing = replace(behind, differing=True)
    return [
        count(entry["items"], behind),
        coefficient(entry["observed"], differing, percent=True),
        coefficient(entry[key], differing),
    ]


def sliced(report: Entry, key: str, title: str, name: str, slices: Iterable[Slice]) -> Table:
    rows, chart, symbol = [], [], "K"
    for text, entry, behind in slices:
        kappa, symbol = wording.main_figure(entry), wording.symbol(entry)
        rows.append([Cell(text), *figures(entry, wording.main_key(entry), behind), interval(kappa)])
        chart.append(Mark(text, kappa, replace(behind, differing=True)))
    columns = [name, units_heading(report), agree_heading(report), symbol, INTERVAL]
    drawn = sum(mark.figure["value"] is not None for mark in chart) > 1
    marks = chart[-MOST_MARKS:] if drawn else ()
    return Table(key, title, columns, rows, chart=marks, main=3, symbol=symbol)
