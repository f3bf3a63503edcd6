"""The tables about annotators: in pairs, against the others, and their use of the labels."""

from dataclasses import replace

from annotator.agreement.display.table import (
    DIFFERING,
    Cell,
    Entry,
    Table,
    agree_heading,
    coefficient,
    figures,
    share,
    units_heading,
    whole_sets,
)
from annotator.agreement.filters import Selection
from annotator.agreement.wording import FEW_ITEMS
from annotator.domain.wording import percent

_KAPPA = 3  # its column


def _range(rows: list[list[Cell]], who: str) -> str:
    """The lowest and highest kappa, of rows that rest on enough to be worth naming."""
    sure = [row for row in rows if row[_KAPPA].values and row[1].values[0] >= FEW_ITEMS]
    if len(sure) < 3:
        return ""
    sure.sort(key=lambda row: row[_KAPPA].values)
    low, high = (f"{row[_KAPPA].text} ({row[0].text})" for row in (sure[0], sure[-1]))
    aside = f", among those with {FEW_ITEMS} or more to compare" if len(sure) < len(rows) else ""
    return f"{who} range from {low} to {high}{aside}."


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
    ) + whole_sets(report)
    if report["pairs_not_shown"]:
        help += f" Not shown: the {report['pairs_not_shown']:,} pairs who share least."
    columns = ["Pair", units_heading(report), agree_heading(report), "Cohen's kappa"]
    return Table(
        "pairs", "Each pair of annotators", columns, rows, _range(rows, "Pairs"), help, main=_KAPPA
    )


def _annotators(report: Entry) -> Table:
    rows = [
        [
            Cell(name),
            *figures(entry, "kappa_with_others", Selection(annotators=(name,))),
            coefficient(
                entry["fleiss_kappa_without"], Selection(annotators=(name,), differing=True)
            ),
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
            agree_heading(report),
            "Kappa with others",
            "K without them",
            "K with them",
        ],
        rows,
        _range(rows, "Against the others, people"),
        help="If K rises clearly without someone, they read the guideline differently. "
        "That calls for a talk: it does not say who is right." + whole_sets(report),
        main=_KAPPA,
    )


def _use(report: Entry) -> Table:
    def cell(name: str, label: str, use: Entry | None) -> Cell:
        if use is None:
            return share(0.0)
        behind = Selection(labels=(label,), annotators=(name,)) if use["count"] else None
        own = share(use["share"], behind)
        return replace(own, text=f"{own.text} ({percent(use['others_share'])})")

    given = [name for name, entry in report["labels"].items() if entry["count"]]
    labels = report["confusion"]["labels"] if report["confusion"] else given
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


PEOPLE_TABLES = (_pairs, _annotators, _use)
