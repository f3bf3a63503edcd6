"""The tables about labels: each on its own, which are confused, and what that costs."""

from collections.abc import Callable
from dataclasses import replace
from math import ceil, sqrt

from annotator.agreement.display.table import (
    DIFFERING,
    INTERVAL,
    MOST_MARKS,
    Cell,
    Entry,
    Mark,
    Table,
    coefficient,
    count,
    interval,
    share,
    units_heading,
)
from annotator.agreement.filters import Selection
from annotator.domain.wording import counted, decimal


def label_marks(report: Entry) -> list[Mark]:
    """The labels that have a kappa, the best first."""
    marks = [
        Mark(name, kappa, Selection(labels=(name,), differing=True), muted="warning" in entry)
        for name, entry in report["labels"].items()
        if (kappa := entry["fleiss_kappa"])["value"] is not None
    ]
    return sorted(marks, key=lambda mark: -mark.figure["value"])


def _labels(report: Entry) -> Table:
    rows, chart = [], label_marks(report)
    for name, entry in report["labels"].items():
        kappa, behind = entry["fleiss_kappa"], Selection(labels=(name,))
        differing = replace(behind, differing=True)
        rows.append(
            [
                Cell(name),
                count(entry["count"], behind),
                count(entry["items"], behind),
                coefficient(kappa, differing),
                interval(kappa),
                Cell(entry.get("warning", "")),
            ]
        )
    sure = [f"{mark.name} ({decimal(mark.figure['value'])})" for mark in chart if not mark.muted]
    how = (
        "counts as present or absent, whatever stands beside it"
        if report.get("multiple")
        else "is set against all the others taken as one"
    )
    return Table(
        "labels",
        "Each label",
        ["Label", "Times given", units_heading(report), "K", INTERVAL, "Note"],
        rows,
        f"People agree most on {sure[0]} and least on {sure[-1]}." if len(sure) > 2 else "",
        f"Each label {how}. A low figure marks a definition "
        "that needs work; a hollow dot, too few cases to say.",
        chart if len(chart) <= MOST_MARKS else (),
        main=3,
    )


def _confusion(report: Entry) -> Table:
    names, matrix = report["confusion"]["labels"], report["confusion"]["items"]
    worst = max((max(row[:place], default=0) for place, row in enumerate(matrix)), default=0)

    def cell(first: str, second: str, items: int) -> Cell:
        shade = "same" if first == second else str(ceil(4 * sqrt(items / max(worst, 1))))
        return replace(count(items, Selection(labels=(first, second))), shade=shade)

    rows = [
        [Cell(first), *(cell(first, *each) for each in zip(names, row, strict=True))]
        for first, row in zip(names, matrix, strict=True)
    ]
    unit, rarer = report["unit"], report["confusion"]["labels_not_shown"]
    return Table(
        "confusion",
        "Confusion matrix",
        ["Label", *names],
        rows,
        f"People differ on {report['used']['differing_items']:,} of "
        f"{counted(report['items'], unit)}.",
        f"A cell counts the {unit}s to which one person gave the row's label and another the "
        "column's. The diagonal is agreement."
        + (f" Not shown: {counted(rarer, 'rarer label')}." if rarer else ""),
    )


def _merges(report: Entry) -> Table:
    rows = []
    for entry in report["merges"]:
        behind = Selection(labels=tuple(entry["labels"]))
        rows.append(
            [
                Cell(" and ".join(entry["labels"])),
                count(entry["items"], behind),
                share(entry["share_of_disagreement"], behind),
                coefficient(entry["fleiss_kappa"], behind),
                coefficient(report["fleiss_kappa"], DIFFERING),
            ]
        )
    return Table(
        "merges",
        "The costliest confusions",
        ["Labels", units_heading(report), "Share of disagreement", "K if merged", "K as it is"],
        rows,
        f"{rows[0][0].text} account for {rows[0][2].text} of all disagreement." if rows else "",
        "Start here when you revise the guideline. Merging common labels can lower K, because "
        "it makes guessing easier. If you do merge labels, report K before merging as well.",
        main=3,
    )


def label_tables(report: Entry) -> list[Callable[[Entry], Table]]:
    """Labels that may stand together are not confused with each other."""
    return [_labels] if report.get("multiple") else [_labels, _confusion, _merges]
