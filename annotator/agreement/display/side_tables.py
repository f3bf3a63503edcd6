"""The tables that stand apart from the headline: evidence, stability, suggestions, the pilot."""

from collections.abc import Callable
from dataclasses import replace

from annotator.agreement.display.table import (
    Cell,
    Entry,
    Table,
    amount,
    count,
    share,
    sliced,
    whole_sets,
)
from annotator.agreement.filters import Selection
from annotator.domain.wording import decimal, percent

_ZONES_STUDY = "Teufel and Moens (2000)"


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
    table = sliced(report, "stability", "Stability", "Who", slices)
    days = [amount(entry["days_apart"], "{:.0f}") for _, entry, _ in slices]
    first = "whole first set" if report.get("multiple") else "first label"
    on_zones = any(each["source"].startswith(_ZONES_STUDY) for each in report["published"])
    found = f" On zones, {_ZONES_STUDY} found K of .76 to .82 after six weeks."
    answer = f"People kept their {first} {percent(whole['observed']['value'])} of the time."
    if not whole["independent"]:
        answer += " It is not known that their first labels were hidden from them."
    return replace(
        table,
        columns=[*table.columns, "Days apart"],
        rows=[[*row, apart] for row, apart in zip(table.rows, days, strict=True)],
        answer=answer,
        help="Whether people agree with themselves: a later round against their own first."
        + found * on_zones,
    )


def _pilot(report: Entry) -> Table:
    pilot = report["pilot"]
    name = "Pilot" if pilot["independent"] else "Pilot, not known to be independent"
    table = sliced(report, "pilot", "Pilot papers", "Papers", [(name, pilot, Selection("pilot"))])
    return replace(table, help="These papers were for developing the guideline.")


def _assistance(report: Entry) -> Table:
    both = report["assistance"]
    slices = [
        ("Both blind", both["blind"], Selection("blind")),
        ("One blind, one with suggestions", both["mixed"], Selection("mixed")),
        ("Both with suggestions", both["assisted"], Selection("assisted")),
    ]
    slices = [each for each in slices if each[1]["items"]]
    mixed, blind = (both[key]["fleiss_kappa"]["value"] for key in ("mixed", "blind"))
    answer = f"No {report['unit']} has been labelled both blind and with suggestions yet."
    if both["mixed"]["items"]:
        same = percent(both["mixed"]["observed"]["value"])
        answer = f"A label given with suggestions matches a blind one {same} of the time."
    if mixed is not None and blind is not None:
        answer += f" That is K = {decimal(mixed)}, against {decimal(blind)} between blind labels."
    return replace(
        sliced(report, "assistance", "Blind, or with suggestions", "Compared", slices),
        answer=answer,
        help="If blind labels agree about as well with those given with suggestions as with each "
        "other, suggestions did the corpus no visible harm. Where both had suggestions, sharing "
        "them inflates agreement." + whole_sets(report),
    )


def _pace(report: Entry) -> Table:
    unit = report["unit"]
    rows = [
        [
            Cell("Blind" if name == "blind" else "With suggestions"),
            count(entry["labels"]),
            amount(entry["median"], "{:.1f}"),
            amount(entry["median_on_shared_items"], "{:.1f}", Selection("mixed")),
        ]
        for name, entry in report["assistance"]["seconds"].items()
        if entry["labels"]
    ]
    columns = ["Condition", "Timed labels", "Median seconds", f"On {unit}s labelled both ways"]
    times = [f"{row[2].text} seconds {row[0].text.lower()}" for row in rows]
    answer = f"A {unit} typically takes {' and '.join(times)}."
    return Table("pace", "Time to label", columns, rows, answer, main=2)


def _suggestions(report: Entry) -> Table:
    found = report["assistance"]["suggestions"]
    names = {
        "shown": "Shown",
        "accepted": "Accepted",
        "checked": "Shown where they can be checked",
        "wrong": "Of those, wrong",
        "wrong_accepted": "Wrong and accepted",
    }
    rows = [[Cell(name), count(found[key], Selection(key))] for key, name in names.items()]
    rate = found["wrong_accepted_share"]
    return Table(
        "suggestions",
        "Wrong suggestions",
        ["Suggestions", "Number"],
        rows if found["shown"] else [],
        rate.get("reason") or f"People accepted {percent(rate['value'])} of wrong suggestions.",
        "A suggestion counts as wrong if it differs from the settled or imported final label "
        "or, without one, from the label that all blind annotators gave.",
        main=1,
    )


# By the key of the report that they show, which is None where it does not apply.
SIDE_TABLES: dict[str, list[Callable[[Entry], Table]]] = {
    "evidence": [_evidence],
    "stability": [_stability],
    "assistance": [_assistance, _pace, _suggestions],
    "pilot": [_pilot],
}
