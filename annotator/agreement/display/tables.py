"""A report as its reader meets it: tables in order, each with its answer and how to read it."""

from collections.abc import Callable
from dataclasses import replace
from math import ceil, sqrt

from annotator.agreement.display.side_tables import SIDE_TABLES
from annotator.agreement.display.table import (
    INTERVAL,
    MOST_MARKS,
    Cell,
    Entry,
    Mark,
    Table,
    coefficient,
    count,
    figures,
    interval,
    share,
    sliced,
    units_heading,
)
from annotator.agreement.filters import Selection
from annotator.agreement.wording import counted, decimal, percent

ALL, DIFFERING = Selection(), Selection(differing=True)


def tables(report: Entry) -> list[Table]:
    """Every table that has rows. A filtered or grouped one carries the unfiltered figure."""
    made = _build(report)
    if not report["unfiltered"]:
        return made
    plain = {table.key: table for table in _build(report["unfiltered"])}
    return [_beside(table, plain.get(table.key), baseline_name(report)) for table in made]


def baseline_name(report: Entry) -> str:
    if not report["grouping"]:
        return "Unfiltered"
    return "Unfiltered and ungrouped" if report["filters"] else "Ungrouped"


def headline_chart(report: Entry) -> list[Mark]:
    marks = [Mark("These labels", report["fleiss_kappa"], DIFFERING)]
    if report["unfiltered"]:
        marks.append(Mark(baseline_name(report), report["unfiltered"]["fleiss_kappa"], muted=True))
    for each in report["published"]:
        marks.append(Mark("Published human figure", {"value": each["kappa"]}, muted=True))
    return marks if report["fleiss_kappa"]["value"] is not None else []


def _build(report: Entry) -> list[Table]:
    builders: list[Callable[[Entry], Table]] = [_used]
    if report["items"]:
        builders = [_coefficients, _used, _labels, _confusion, _merges, _groupings]
        builders += [_pairs, _annotators, _use, _papers, _periods, _guidelines]
    for key, extras in SIDE_TABLES.items():
        builders += extras if report[key] else ()
    return [table for build in builders if (table := build(report)).rows]


def _beside(table: Table, plain: Table | None, name: str) -> Table:
    if plain is None or table.main is None:
        return table
    before = {row[0].text: replace(row[table.main], behind=None) for row in plain.rows}
    if not any(row[0].text in before for row in table.rows):
        return table
    rows = [[*row, before.get(row[0].text, Cell())] for row in table.rows]
    return replace(
        table, columns=[*table.columns, f"{name}: {table.columns[table.main]}"], rows=rows
    )


def _coefficients(report: Entry) -> Table:
    meanings = {
        "observed": ("Observed agreement", "How often two people gave the same label."),
        "fleiss_kappa": ("Fleiss' kappa (K)", "Agreement beyond chance. The figure to report."),
        "krippendorff_alpha": ("Krippendorff's alpha", "Like K. Some reviewers ask for it."),
        "gwet_ac1": ("Gwet's AC1", "Milder than K when one label dominates. Never give it alone."),
    }
    rows = [
        [
            Cell(name),
            coefficient(report[key], DIFFERING, percent=key == "observed"),
            interval(report[key], percent=key == "observed"),
            Cell(meaning),
        ]
        for key, (name, meaning) in meanings.items()
    ]
    left_out = "paper" if report["papers"] else "item"
    return Table(
        "coefficients",
        "Coefficients",
        ["Measure", "Value", INTERVAL, "What it is"],
        rows,
        f"Two people gave the same label {percent(report['observed']['value'])} of the time.",
        "A kappa of 0 is what guessing would reach, and 1 is perfect agreement. "
        f"Intervals come from leaving out one {left_out} at a time (the jackknife).",
        main=1,
    )


def _used(report: Entry) -> Table:
    used = report["used"]
    fewest, most = used["labels_an_item"]
    kind = "blind first-round label" if report["independent"] else "first-round label"
    answer = f"The figures use {counted(used['labels'], kind)}"
    if used["labels"]:
        each = str(most) if fewest == most else f"{fewest} to {most}"
        answer += f", {each} on each of {counted(report['items'], report['unit'])}"
        answer += f" in {counted(report['papers'], 'paper')}" if report["papers"] else ""
    unfinished = f"Of these, {used['not_handed_in']:,} are not yet handed in."
    rows = [
        [
            Cell("Used"),
            count(used["labels"], ALL),
            Cell(unfinished if used["not_handed_in"] else ""),
        ]
    ]
    rows += [
        [Cell("Left out"), count(each["labels"]), Cell(f"These {each['reason']}.")]
        for each in report["left_out"]
    ]
    answer += "." if report["left_out"] else ". None was left out."
    return Table("used", "What was counted", ["Labels", "Number", "Note"], rows, answer)


def _labels(report: Entry) -> Table:
    rows, chart = [], []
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
        if kappa["value"] is not None:
            chart.append(Mark(name, kappa, differing, muted="warning" in entry))
    chart.sort(key=lambda mark: -mark.figure["value"])
    sure = [f"{mark.name} ({decimal(mark.figure['value'])})" for mark in chart if not mark.muted]
    return Table(
        "labels",
        "Each label",
        ["Label", "Times given", units_heading(report), "K", INTERVAL, "Note"],
        rows,
        f"People agree most on {sure[0]} and least on {sure[-1]}." if len(sure) > 2 else "",
        "Each label is set against all the others taken as one. A low figure marks a definition "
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
        "Start here when you revise the guideline. If you do merge labels, report K before "
        "merging as well.",
        main=3,
    )


def _groupings(report: Entry) -> Table:
    rows = [
        [
            Cell(name),
            count(entry["categories"]),
            coefficient(entry["fleiss_kappa"], Selection(grouping=name, differing=True)),
            interval(entry["fleiss_kappa"]),
            coefficient((report["unfiltered"] if report["grouping"] else report)["fleiss_kappa"]),
            coefficient({"value": entry["published"][0]["kappa"]})
            if entry["published"]
            else Cell(),
        ]
        for name, entry in report["groupings"].items()
    ]
    plain = f"K {baseline_name(report).lower()}" if report["grouping"] else "K ungrouped"
    columns = ["Grouping", "Groups", "K", INTERVAL, plain, "Published"]
    help = "The same labels, counted as agreeing when they fall in the same group."
    return Table("groupings", "Each grouping", columns, rows, help=help, main=2)


def _pairs(report: Entry) -> Table:
    rows = [
        [
            Cell(f"{pair['a']} and {pair['b']}"),
            *figures(pair, "cohen_kappa", Selection(annotators=(pair["a"], pair["b"]))),
        ]
        for pair in report["pairs"]
    ]
    help = (
        f"Each pair on the {report['unit']}s that both labelled. For pairs who share none, kappa "
        "is undefined and there is no row."
    )
    if report["pairs_not_shown"]:
        help += f" Not shown: the {report['pairs_not_shown']:,} pairs who share least."
    columns = ["Pair", units_heading(report), "Agree", "Cohen's kappa"]
    return Table("pairs", "Each pair of annotators", columns, rows, help=help, main=3)


def _annotators(report: Entry) -> Table:
    rows = [
        [
            Cell(name),
            *figures(entry, "kappa_with_others", Selection(annotators=(name,))),
            coefficient(entry["fleiss_kappa_without"]),
            coefficient(report["fleiss_kappa"], DIFFERING),
        ]
        for name, entry in report["by_annotator"].items()
    ]
    return Table(
        "annotators",
        "Each annotator against the others",
        [
            "Annotator",
            units_heading(report),
            "Agree",
            "Kappa with others",
            "K without them",
            "K with them",
        ],
        rows,
        help="If K rises clearly without someone, they read the guideline differently. "
        "That calls for a talk: it does not say who is right.",
        main=3,
    )


def _use(report: Entry) -> Table:
    def cell(name: str, label: str, use: Entry | None) -> Cell:
        if use is None:
            return share(0.0)
        behind = Selection(labels=(label,), annotators=(name,)) if use["count"] else None
        own = share(use["share"], behind)
        return replace(own, text=f"{own.text} ({percent(use['others_share'])})")

    labels = report["confusion"]["labels"]
    rows = [
        [Cell(name), *(cell(name, label, entry["use"].get(label)) for label in labels)]
        for name, entry in report["by_annotator"].items()
    ]
    help = (
        f"A person's share of a label and, in brackets, the others' on the same {report['unit']}s."
    )
    return Table(
        "use", "Each annotator's use of the labels", ["Annotator", *labels], rows, help=help
    )


def _papers(report: Entry) -> Table:
    rows = [
        [
            Cell(entry["paper"]),
            *figures(entry, "fleiss_kappa", Selection(paper=entry["paper"])),
            count(entry["differing"], Selection(paper=entry["paper"], differing=True)),
        ]
        for entry in report["by_paper"]
    ]
    columns = ["Paper", units_heading(report), "Agree", "K", "Disagreements"]
    help = "Lowest first. One paper's K is rough, and low whenever one label fills the paper."
    return Table("papers", "Each paper", columns, rows, help=help, main=3)


def _periods(report: Entry) -> Table:
    slices = [
        (each["period"], each, Selection(period=each["period"])) for each in report["by_period"]
    ]
    help = f"Each {report['unit']} counts when its last label was given."
    return replace(sliced(report, "time", "Over time", "When", slices), help=help)


def _guidelines(report: Entry) -> Table:
    slices = [
        (each["guideline"], each, Selection(guideline=each["guideline"]))
        for each in report["by_guideline"]
    ]
    help = f"“Mixed” {report['unit']}s were labelled under different versions."
    return replace(
        sliced(report, "guidelines", "By guideline version", "Version", slices), help=help
    )
