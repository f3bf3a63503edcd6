"""A report as its reader meets it: tables in order, each with its answer and how to read it."""

from collections.abc import Callable
from dataclasses import replace
from itertools import compress
from textwrap import shorten

from annotator.agreement.display.label_tables import label_tables
from annotator.agreement.display.people_tables import PEOPLE_TABLES
from annotator.agreement.display.side_tables import SIDE_TABLES
from annotator.agreement.display.table import (
    ALL,
    DIFFERING,
    INTERVAL,
    Cell,
    Entry,
    Mark,
    Table,
    agree_heading,
    coefficient,
    count,
    figures,
    interval,
    sliced,
    units_heading,
    whole_sets,
)
from annotator.agreement.filters import LEFT_OUT, Selection
from annotator.agreement.wording import main_figure, symbol
from annotator.domain.wording import counted, percent

_FOR_SETS = {
    "krippendorff_alpha": (
        "Krippendorff's alpha (MASI)",
        "Agreement beyond chance, with credit for sets that overlap. The figure to report.",
    ),
    "observed": ("Observed agreement", "How often two people gave the very same set."),
    "fleiss_kappa": ("Fleiss' kappa (K) on exact matches", "Gives no credit for a partial match."),
}


def tables(report: Entry) -> list[Table]:
    """Every table that has rows. A filtered or grouped one carries the unfiltered figure."""
    made = _build(report)
    if report["unfiltered"]:
        plain = {table.key: table for table in _build(report["unfiltered"])}
        made = [_beside(table, plain.get(table.key), baseline_name(report)) for table in made]
    return [without_empty_columns(table) for table in made]


def baseline_name(report: Entry) -> str:
    if not report["grouping"]:
        return "Unfiltered"
    return "Unfiltered and ungrouped" if report["filters"] else "Ungrouped"


def headline_chart(report: Entry) -> list[Mark]:
    marks = [Mark("These labels", main_figure(report), DIFFERING)]
    if report["unfiltered"]:
        marks.append(Mark(baseline_name(report), main_figure(report["unfiltered"]), muted=True))
    for each in () if report.get("multiple") else report["published"]:  # K is not alpha
        marks.append(Mark(each["name"], {"value": each["kappa"]}, muted=True))
    return marks if main_figure(report)["value"] is not None else []


def _build(report: Entry) -> list[Table]:
    builders: list[Callable[[Entry], Table]] = [_used] if report["left_out"] else []
    if report["items"]:
        builders = [_coefficients, _used, *label_tables(report), _groupings]
        builders += [*PEOPLE_TABLES, _papers, _periods, _guidelines]
    for key, extras in SIDE_TABLES.items():
        builders += extras if report[key] else ()
    return [table for build in builders if (table := build(report)).rows]


def _beside(table: Table, plain: Table | None, name: str) -> Table:
    if plain is None or table.main is None:
        return table
    before = {row[0].text: replace(row[table.main], behind=None) for row in plain.rows}
    place = table.main + 1 + (INTERVAL in table.columns)
    columns = [*table.columns[:place], name, *table.columns[place:]]
    rows = [[*row[:place], before.get(row[0].text, Cell()), *row[place:]] for row in table.rows]
    return replace(table, columns=columns, rows=rows)


def without_empty_columns(table: Table) -> Table:
    filled = [any(cell.text for cell in column) for column in zip(*table.rows, strict=True)]
    rows = [list(compress(row, filled)) for row in table.rows]
    return replace(table, columns=list(compress(table.columns, filled)), rows=rows, main=None)


def _coefficients(report: Entry) -> Table:
    meanings = {
        "observed": ("Observed agreement", "How often two people gave the same label."),
        "fleiss_kappa": ("Fleiss' kappa (K)", "Agreement beyond chance. The figure to report."),
        "krippendorff_alpha": ("Krippendorff's alpha", "Like K. Some reviewers ask for it."),
        "gwet_ac1": ("Gwet's AC1", "Milder than K when one label dominates. Never give it alone."),
    }
    same, name = "the same label", "A kappa"
    if report.get("multiple"):
        meanings, same, name = _FOR_SETS, "the very same set of labels", "A coefficient"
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
        f"Two people gave {same} {percent(report['observed']['value'])} of the time.",
        f"{name} of 0 is what guessing would reach, and 1 is perfect agreement. "
        f"Any interval comes from leaving out one {left_out} at a time (the jackknife).",
        main=1,
    )


def _used(report: Entry) -> Table:
    used = report["used"]
    fewest, most = used["labels_an_item"]
    kind = "blind first-round label" if report["independent"] else "first-round label"
    kind += " set" if report.get("multiple") else ""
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
    for each in report["left_out"]:
        behind = Selection(each["kind"]) if each["kind"] in LEFT_OUT else None
        note = Cell(f"These {each['reason']}.")
        rows.append([Cell("Left out"), count(each["labels"], behind), note])
    others = sum(each["labels"] for each in report["left_out"])
    answer += f". They leave out {others:,}." if others else "."
    return Table("used", "What was counted", ["Labels", "Number", "Note"], rows, answer)


def _groupings(report: Entry) -> Table:
    rows = [
        [
            Cell(name),
            count(entry["categories"]),
            coefficient(main_figure(entry), Selection(grouping=name, differing=True)),
            interval(main_figure(entry)),
            coefficient(main_figure(report["unfiltered"] if report["grouping"] else report)),
            coefficient({"value": entry["published"][0]["kappa"]})
            if entry["published"] and not report.get("multiple")
            else Cell(),
        ]
        for name, entry in report["groupings"].items()
    ]
    plain = baseline_name(report).lower() if report["grouping"] else "ungrouped"
    columns = [
        "Grouping",
        "Groups",
        symbol(report),
        INTERVAL,
        f"{symbol(report)} {plain}",
        "Published",
    ]
    help = "The same labels, counted as agreeing when they fall in the same group."
    return Table("groupings", "Each grouping", columns, rows, help=help, main=2)


def _papers(report: Entry) -> Table:
    rows = [
        [
            Cell(entry["paper"]),
            *figures(entry, "fleiss_kappa", Selection(paper=entry["paper"])),
            count(entry["differing"], Selection(paper=entry["paper"], differing=True)),
            Cell(shorten(entry["title"], 60, placeholder="…")),
        ]
        for entry in report["by_paper"]
    ]
    columns = ["Paper", units_heading(report), agree_heading(report), "K", "Disagreements", "Title"]
    help = "Lowest first. One paper's K is rough, and low whenever one label fills the paper."
    help += whole_sets(report)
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
    help = f"A {report['unit']} labelled under different versions counts as “mixed”."
    return replace(
        sliced(report, "guidelines", "By guideline version", "Version", slices), help=help
    )
