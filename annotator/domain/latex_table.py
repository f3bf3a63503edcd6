"""Rows of text as a LaTeX table, in which no text is read as a command."""

from collections.abc import Sequence

from pylatexenc.latexencode import unicode_to_latex

_PAGE_OF_ROWS = 40


def latex_table(
    caption: str, alignment: str, columns: Sequence[str], rows: Sequence[Sequence[str]]
) -> str:
    """`alignment` is as `tabular` takes it. A table too long for a page becomes a `longtable`."""
    caption = rf"\caption{{{_latex(caption)}}}"
    head = [r"\toprule", _line(columns), r"\midrule"]
    body = [*map(_line, rows), r"\bottomrule"]
    if len(rows) > _PAGE_OF_ROWS:
        lines = [r"% Needs \usepackage{booktabs,longtable}", rf"\begin{{longtable}}{{{alignment}}}"]
        lines += [caption + r" \\", *head, r"\endhead", *body, r"\end{longtable}"]
    else:
        lines = [r"% Needs \usepackage{booktabs}", r"\begin{table}", r"\centering", caption]
        lines += [rf"\begin{{tabular}}{{{alignment}}}", *head, *body, r"\end{tabular}"]
        lines.append(r"\end{table}")
    return "\n".join(lines) + "\n"


def _line(cells: Sequence[str]) -> str:
    line = " & ".join(map(_latex, cells))
    # After a line break or a rule, LaTeX would read these as that command's options.
    return ("{}" if line.startswith(("[", "*", "(")) else "") + line + r" \\"


def _latex(text: str) -> str:
    escaped: str = unicode_to_latex(" ".join(text.split()), unknown_char_warning=False)
    return escaped.replace("|", r"\textbar{}")
