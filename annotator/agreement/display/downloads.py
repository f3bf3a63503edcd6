"""The report's tables as CSV and as LaTeX."""

import csv
import io
from collections.abc import Sequence

from pylatexenc.latexencode import unicode_to_latex

from annotator.agreement.display.table import INTERVAL, Cell, Entry, Table
from annotator.agreement.display.tables import baseline_name
from annotator.domain.cells import protect

_PAGE_OF_ROWS = 40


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
            fields += cell.values or [protect(cell.text)] * (2 if column == INTERVAL else 1)
        writer.writerow(fields + [note] * bool(note))
    return out.getvalue().encode("utf-8-sig")


def table_latex(table: Table, report: Entry) -> str:
    alignment = "l" + "".join("r" if each else "p{5cm}" for each in table.numeric[1:])
    caption = rf"\caption{{{_latex(f'{table.title}. {caveats(report)}')}}}"
    head = [r"\toprule", _line([Cell(column) for column in table.columns]), r"\midrule"]
    body = [*map(_line, table.rows), r"\bottomrule"]
    if len(table.rows) > _PAGE_OF_ROWS:
        lines = [r"% Needs \usepackage{booktabs,longtable}", rf"\begin{{longtable}}{{{alignment}}}"]
        lines += [caption + r" \\", *head, r"\endhead", *body, r"\end{longtable}"]
    else:
        lines = [r"% Needs \usepackage{booktabs}", r"\begin{table}", r"\centering", caption]
        lines += [rf"\begin{{tabular}}{{{alignment}}}", *head, *body, r"\end{tabular}"]
        lines.append(r"\end{table}")
    return "\n".join(lines) + "\n"


def _line(cells: Sequence[Cell]) -> str:
    line = " & ".join(_latex(cell.text) for cell in cells)
    # After a line break or a rule, LaTeX would read these as that command's options.
    return ("{}" if line.startswith(("[", "*", "(")) else "") + line + r" \\"


def _latex(text: str) -> str:
    escaped: str = unicode_to_latex(" ".join(text.split()), unknown_char_warning=False)
    return escaped.replace("|", r"\textbar{}")
