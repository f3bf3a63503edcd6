"""A report as its reader meets it: tables in order, each with its answer and how to read it."""

from collections.abc import Callable, Iterable
from dataclasses import replace
from math import ceil, sqrt

from annotator.agreement.filters import Selection
from annotator.agreement.table import (
    INTERVAL,
    Cell,
    Entry,
    Mark,
    Table,
    amount,
    coefficient,
    count,
    interval,
    share,
)
from annotator.agreement.wording import counted, decimal, percent

ALL, DIFFERING = Selection(), Selection(differing=True)
MOST_MARKS = 20

Slice = tuple[str, Entry, Selection]  # a name, a short report, and the units behind it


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
    for key, extras in _OPTIONAL.items():
        builders += extras if report[key] else ()
    return [table for build in builders if (table := build(report)).rows]


def _beside(table: Table, plain: Table | None, name: str) -> Table:
    if plain is None or table.main is None:
        return table
    figures = {row[0].text: replace(row[table.main], behind=None) for row in plain.rows}
    if not any(row[0].text in figures for row in table.rows):
        return table
    rows = [[*row, figures.get(row[0].text, Cell())] for row in table.rows]
    return replace(
        table, columns=[*table.columns, f"{name}: {table.columns[table.main]}"], rows=rows
    )


def _units(report: Entry) -> str:
    return f"{report['unit'].capitalize()}s"


def _figures(entry: Entry, key: str, behind: Selection) -> list[Cell]:
    """How many units, how often people agree, and the kappa named by `key`."""
    differing = replace(behind, differing=True)
    return [
        count(entry["items"], behind),
        coefficient(entry["observed"], differing, percent=True),
        coefficient(entry[key], differing),
    ]


def _sliced(report: Entry, key: str, title: str, name: str, slices: Iterable[Slice]) -> Table:
    rows, chart = [], []
    for text, entry, behind in slices:
        kappa = entry["fleiss_kappa"]
        rows.append([Cell(text), *_figures(entry, "fleiss_kappa", behind), interval(kappa)])
        chart.append(Mark(text, kappa, replace(behind, differing=True)))
    columns = [name, _units(report), "Agree", "K", INTERVAL]
    drawn = sum(mark.figure["value"] is not None for mark in chart) > 1
    return Table(key, title, columns, rows, chart=chart[-MOST_MARKS:] if drawn else (), main=3)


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
        ["Label", "Times given", _units(report), "K", INTERVAL, "Note"],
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
        ["Labels", _units(report), "Share of disagreement", "K if merged", "K as it is"],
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
            *_figures(pair, "cohen_kappa", Selection(annotators=(pair["a"], pair["b"]))),
        ]
        for pair in report["pairs"]
    ]
    help = (
        f"Each pair on the {report['unit']}s that both labelled. For pairs who share none, kappa "
        "is undefined and there is no row."
    )
    if report["pairs_not_shown"]:
        help += f" Not shown: the {report['pairs_not_shown']:,} pairs who share least."
    columns = ["Pair", _units(report), "Agree", "Cohen's kappa"]
    return Table("pairs", "Each pair of annotators", columns, rows, help=help, main=3)


def _annotators(report: Entry) -> Table:
    rows = [
        [
            Cell(name),
            *_figures(entry, "kappa_with_others", Selection(annotators=(name,))),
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
            _units(report),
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
    help = f"Each person's share of a label and, in brackets, the others' on the same {report['unit']}s."
    return Table(
        "use", "Each annotator's use of the labels", ["Annotator", *labels], rows, help=help
    )


def _papers(report: Entry) -> Table:
    rows = [
        [
            Cell(entry["paper"]),
            *_figures(entry, "fleiss_kappa", Selection(paper=entry["paper"])),
            count(entry["differing"], Selection(paper=entry["paper"], differing=True)),
        ]
        for entry in report["by_paper"]
    ]
    columns = ["Paper", _units(report), "Agree", "K", "Disagreements"]
    help = "Lowest first. One paper's K is rough, and low whenever one label fills the paper."
    return Table("papers", "Each paper", columns, rows, help=help, main=3)


def _periods(report: Entry) -> Table:
    slices = [
        (each["period"], each, Selection(period=each["period"])) for each in report["by_period"]
    ]
    help = f"Each {report['unit']} counts when its last label was given."
    return replace(_sliced(report, "time", "Over time", "When", slices), help=help)


def _guidelines(report: Entry) -> Table:
    slices = [
        (each["guideline"], each, Selection(guideline=each["guideline"]))
        for each in report["by_guideline"]
    ]
    help = f"“Mixed” {report['unit']}s were labelled under different versions."
    return replace(
        _sliced(report, "guidelines", "By guideline version", "Version", slices), help=help
    )


def _evidence(report: Entry) -> Table:
    whole = report["evidence"]
    entries = [("All labels", whole, Selection("evidence"))]
    entries += [
        (name, each, Selection("evidence", (name,))) for name, each in whole["labels"].items()
    ]
    rows = [
        [
            Cell(name),
            count(entry["pairs"], behind),
            *(share(entry[key], behind) for key in ("mean_overlap", "same", "apart")),
        ]
        for name, entry, behind in entries
    ]
    return Table(
        "evidence",
        "Evidence",
        ["Label", "Comparisons", "Overlap", "Same words", "Nothing shared"],
        rows,
        "Where two people give the same label with evidence, they share "
        f"{percent(whole['mean_overlap'])} of its words on average.",
        "Little overlap means that people reach the same label for different reasons.",
        main=2,
    )


def _stability(report: Entry) -> Table:
    whole = report["stability"]
    slices = [("Everyone", whole, Selection("stability"))]
    for each in whole["annotators"]:
        behind = Selection("stability", annotators=(each["annotator"],), round=each["round"])
        slices.append((f"{each['annotator']}, round {each['round']}", each, behind))
    table = _sliced(report, "stability", "Stability", "Who", slices)
    days = [amount(entry["days_apart"], "{:.0f}") for _, entry, _ in slices]
    answer = f"Labelling again, people kept their label {percent(whole['observed']['value'])} of the time."
    if not whole["independent"]:
        answer += " It is not known that their first labels were hidden from them."
    return replace(
        table,
        columns=[*table.columns, "Days apart"],
        rows=[[*row, apart] for row, apart in zip(table.rows, days, strict=True)],
        answer=answer,
        help="Each person's later round against their own first. "
        "People rarely agree with others more than with themselves.",
    )


def _pilot(report: Entry) -> Table:
    pilot = report["pilot"]
    name = "Pilot" if pilot["independent"] else "Pilot, not known to be independent"
    table = _sliced(report, "pilot", "Pilot papers", "Papers", [(name, pilot, Selection("pilot"))])
    return replace(table, help="These papers were for developing the guideline.")


def _assistance(report: Entry) -> Table:
    both = report["assistance"]
    slices = [
        ("Blind with blind", both["blind"], Selection("blind")),
        ("Blind with assisted", both["mixed"], Selection("mixed")),
        ("Assisted with assisted", both["assisted"], Selection("assisted")),
    ]
    return replace(
        _sliced(report, "assistance", "Blind against assisted", "Compared", slices),
        help="If blind agrees with assisted about as well as with blind, suggestions did the "
        "corpus no visible harm. Assisted with assisted is inflated by the shared suggestions.",
    )


def _pace(report: Entry) -> Table:
    unit = report["unit"]
    rows = [
        [
            Cell(name.capitalize()),
            count(entry["labels"]),
            amount(entry["median"], "{:.1f}"),
            amount(entry["median_on_shared_items"], "{:.1f}"),
        ]
        for name, entry in report["assistance"]["seconds"].items()
        if entry["labels"]
    ]
    columns = ["Condition", "Timed labels", "Median seconds", f"On {unit}s labelled both ways"]
    return Table("pace", "Time to label", columns, rows, main=2)


def _suggestions(report: Entry) -> Table:
    found = report["assistance"]["suggestions"]
    rows = [
        [Cell("Shown"), count(found["shown"])],
        [Cell("Accepted"), count(found["accepted"])],
        [Cell("Shown where they can be checked"), count(found["checked"])],
        [Cell("Of those, wrong"), count(found["wrong"], Selection("wrong"))],
        [Cell("Wrong and accepted"), count(found["wrong_accepted"], Selection("accepted"))],
    ]
    rate = found["wrong_accepted_share"]
    return Table(
        "suggestions",
        "Wrong suggestions",
        ["Suggestions", "Number"],
        rows if found["shown"] else [],
        rate.get("reason") or f"People accepted {percent(rate['value'])} of wrong suggestions.",
        "A suggestion counts as wrong if it differs from the adjudicated or imported gold label "
        "or, without one, from the label that all blind annotators gave.",
        main=1,
    )


_OPTIONAL: dict[str, list[Callable[[Entry], Table]]] = {
    "evidence": [_evidence],
    "stability": [_stability],
    "assistance": [_assistance, _pace, _suggestions],
    "pilot": [_pilot],
}
