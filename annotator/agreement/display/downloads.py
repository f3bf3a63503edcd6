"""The report's tables as CSV and as LaTeX."""

import csv
import io

from annotator.agreement.display.table import INTERVAL, Entry, Table
from annotator.agreement.display.tables import baseline_name
from annotator.domain.cells import protect
from annotator.domain.latex_table import latex_table

# Programs find a CSV's rows by release 1's names for them. By table, and the name on the page.
_ROW_NAMES = {
    ("assistance", "Both blind"): "Blind with blind",
    ("assistance", "One blind, one with suggestions"): "Blind with assisted",
    ("assistance", "Both with suggestions"): "Assisted with assisted",
    ("pace", "With suggestions"): "Assisted",
}


def caveats(report: Entry) -> str:
    """What must travel with a table that leaves its report."""
    notes = []
    if report["items"] and not report["independent"]:
        notes.append("Not known to be independent.")
    if report["grouping"]:
        notes.append(f"Labels grouped by {report['grouping']}.")
    if report["filters"]:
        notes.append(f"Filtered by {'; '.join(report['filters'])}.")
    if report["unfiltered"]:
        notes.append(f"{baseline_name(report)}: {report['unfiltered']['statement']}.")
    if report.get("withheld"):
        notes.append(report["withheld"])
    return " ".join(notes)


def table_csv(table: Table, report: Entry) -> bytes:
    """Unrounded numbers, in UTF-8 with the mark that Excel needs to see it as such."""
    note = caveats(report)
    out = io.StringIO()
    writer = csv.writer(out)
    header: list[str] = []
    for column in table.columns:
        header += ["95% from", "95% to"] if column == INTERVAL else [protect(column)]
    writer.writerow(header + ["Caveats"] * bool(note))
    for row in table.rows:
        fields: list[str | float] = []
        for column, cell in zip(table.columns, row, strict=True):
            text = _ROW_NAMES.get((table.key, cell.text), cell.text)
            fields += cell.values or [protect(text)] * (2 if column == INTERVAL else 1)
        writer.writerow(fields + [note] * bool(note))
    return out.getvalue().encode("utf-8-sig")


def table_latex(table: Table, report: Entry) -> str:
    alignment = "l" + "".join("r" if each else "p{5cm}" for each in table.numeric[1:])
    rows = [[cell.text for cell in row] for row in table.rows]
    return latex_table(f"{table.title}. {caveats(report)}", alignment, table.columns, rows)
