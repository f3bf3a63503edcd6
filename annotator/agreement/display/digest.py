"""What a screen shows of a report. Its downloads and its JSON have all of it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from annotator.agreement import wording
from annotator.agreement.display.label_tables import label_marks
from annotator.agreement.display.table import INTERVAL, Cell, Entry, Mark, Table
from annotator.agreement.display.tables import headline_chart, tables, without_empty_columns

MOST_WEAK_LABELS = 5

_FOLDS = {
    "More on the labels": ("labels", "merges", "confusion", "groupings", "evidence"),
    "By annotator": ("pairs", "annotators", "use", "stability"),
    "By paper and over time": ("papers", "time", "guidelines", "pilot"),
    "The effect of suggestions": ("assistance", "pace", "suggestions"),
    "Other measures, and what was counted": ("coefficients", "used"),
}
_SLICES = ("papers", "time", "guidelines")  # one row of these is the headline again


@dataclass(frozen=True)
class Digest:
    headline: Sequence[Mark]
    weak_labels: Sequence[Mark]  # the worst first
    more_weak_labels: int
    folds: dict[str, list[Table]]
    repeats: Sequence[Table]  # they say nothing new, so the page only offers their files


def digest(report: Entry) -> Digest:
    every = screen_tables(report)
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


def _is_news(table: Table, report: Entry) -> bool:
    if table.key in _SLICES:
        return len(table.rows) > 1
    return table.key != "annotators" or report["annotators"] > 2  # two are a pair


def _has_intervals(report: Entry) -> bool:
    """Where the headline has too few papers for an interval, so has every part of it."""
    figure = wording.main_figure(report)
    ends = wording.bounds(figure)
    return figure["value"] is None or (ends is not None and not wording.says_nothing(*ends))


def _trimmed(table: Table, report: Entry) -> Table:
    kept = _has_intervals(report)

    def trim(cell: Cell) -> Cell:
        if not kept:
            return Cell()
        if cell.values and wording.has_no_width(*cell.values):
            return Cell("none")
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
