"""What a screen shows of a report. Its downloads and its JSON have all of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from annotator.agreement import wording
from annotator.agreement.display.label_tables import label_marks
from annotator.agreement.display.table import INTERVAL, Cell, Entry, Mark, Table
from annotator.agreement.display.tables import headline_chart, tables, without_empty_columns

MOST_WEAK_LABELS = 5

_ON_SUGGESTIONS = ("assistance", "pace", "suggestions")
_FOLDS = {
    "More on the labels": ("labels", "merges", "confusion", "groupings", "evidence"),
    "By annotator": ("pairs", "annotators", "use", "stability"),
    "By paper and over time": ("papers", "time", "guidelines", "pilot"),
    "The effect of suggestions": _ON_SUGGESTIONS,
    "Other measures, and what was counted": ("coefficients", "used"),
}
_SLICES = ("papers", "time", "guidelines")  # one row of these is the headline again
# Commands and files say "assisted" and "gold", and pages do not. Replaced in this order.
_PAGE_WORDS = {
    "Blind against assisted": "Blind, or with suggestions",
    "Blind with blind": "Both blind",
    "Blind with assisted": "One blind, one with suggestions",
    "Assisted with assisted is": "Agreement where both had suggestions is",
    "Assisted with assisted": "Both with suggestions",
    "An assisted label": "A label given with suggestions",
    "blind agrees with assisted about as well as with blind": "blind labels agree about as well "
    "with those given with suggestions as with each other",
    "Assisted": "With suggestions",
    "assisted": "with suggestions",
    "adjudicated or imported gold label": "decided or imported final label",
}


@dataclass(frozen=True)
class Digest:
    headline: Sequence[Mark]
    weak_labels: Sequence[Mark]  # the worst first
    more_weak_labels: int
    folds: dict[str, list[Table]]
    repeats: Sequence[Table]  # they say nothing new, so the page only offers their files


def digest(report: Entry) -> Digest:
    every = [_in_page_words(x) if x.key in _ON_SUGGESTIONS else x for x in screen_tables(report)]
    shown = {each.key: each for each in every if _is_news(each, report)}
    folds = {name: [shown[key] for key in keys if key in shown] for name, keys in _FOLDS.items()}
    weak = [
        _trimmed_mark(mark, report)
        for mark in reversed(label_marks(report))
        if wording.reading(mark.figure["value"]) == "low"
    ]
    return Digest(
        [_trimmed_mark(mark, report) for mark in headline_chart(report)],
        weak[:MOST_WEAK_LABELS],
        len(weak[MOST_WEAK_LABELS:]),
        {name: inside for name, inside in folds.items() if inside},
        [each for each in every if each.key not in shown],
    )


def screen_tables(report: Entry) -> list[Table]:
    """Every table, without the intervals that say nothing."""
    return [without_empty_columns(_trimmed(table, report)) for table in tables(report)]


def _in_page_words(table: Table) -> Table:
    """Only for a table that holds no name of a label, person or paper."""

    def say(text: str) -> str:
        for old, new in _PAGE_WORDS.items():
            text = text.replace(old, new)
        return text

    return replace(
        table,
        title=say(table.title),
        answer=say(table.answer),
        help=say(table.help),
        rows=[[replace(cell, text=say(cell.text)) for cell in row] for row in table.rows],
        chart=[replace(mark, name=say(mark.name)) for mark in table.chart],
    )


def _is_news(table: Table, report: Entry) -> bool:
    if table.key in _SLICES:
        return len(table.rows) > 1
    return table.key != "annotators" or report["annotators"] > 2  # two are a pair


def _has_intervals(report: Entry) -> bool:
    """Where the headline has too few papers for an interval, so has every part of it."""
    figure = wording.main_figure(report)
    return figure["value"] is None or bool(wording.interval(figure))


def _trimmed(table: Table, report: Entry) -> Table:
    kept = _has_intervals(report)

    def trim(cell: Cell) -> Cell:
        if not kept:
            return Cell()
        return Cell("too wide") if cell.values and wording.says_nothing(*cell.values) else cell

    if INTERVAL not in table.columns:
        return table
    place = table.columns.index(INTERVAL)
    return replace(
        table,
        rows=[[*row[:place], trim(row[place]), *row[place + 1 :]] for row in table.rows],
        chart=[_trimmed_mark(mark, report) for mark in table.chart],
    )


def _trimmed_mark(mark: Mark, report: Entry) -> Mark:
    if _has_intervals(report) and wording.interval(mark.figure):
        return mark
    return replace(mark, figure={"value": mark.figure["value"]})
