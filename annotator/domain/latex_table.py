"""Rows of text as a LaTeX table, in which no text is read as a command."""

import re
from collections.abc import Sequence

from pylatexenc.latexencode import unicode_to_latex

_PAGE_OF_ROWS = 40
_OTHER_SCRIPTS = "% Some of its letters need XeLaTeX or LuaLaTeX, and a font that has them\n"
# The library's commands for these exist only in an encoding that few documents load.
_CYRILLIC = re.compile("([\u0400-\u052f]+)")


def latex_table(
    caption: str, alignment: str, columns: Sequence[str], rows: Sequence[Sequence[str]]
) -> str:
    """`alignment` is as `tabular` takes it.

    A table too wide for the text shrinks. One too long for a page is a `longtable` in small type.
    """
    caption = rf"\caption{{{_latex(caption)}}}"
    head = [r"\toprule", _line(columns), r"\midrule"]
    body = [*map(_line, rows), r"\bottomrule"]
    if len(rows) > _PAGE_OF_ROWS:
        lines = [r"% Needs \usepackage{booktabs,longtable}"]
        lines += [r"{\footnotesize\setlength{\tabcolsep}{3pt}"]
        lines += [rf"\begin{{longtable}}{{{alignment}}}", caption + r" \\", *head, r"\endhead"]
        lines += [*body, r"\end{longtable}}"]
    else:
        lines = [r"% Needs \usepackage{booktabs}, and graphicx to shrink to the text's width"]
        lines += [r"\begin{table}", r"\centering", r"\providecommand{\resizebox}[3]{#3}"]
        lines += [caption, r"\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{%"]
        lines += [rf"\begin{{tabular}}{{{alignment}}}", *head, *body, r"\end{tabular}}"]
        lines.append(r"\end{table}")
    text = "\n".join(lines) + "\n"
    return text if text.isascii() else _OTHER_SCRIPTS + text


def _line(cells: Sequence[str]) -> str:
    line = " & ".join(map(_latex, cells))
    # After a line break or a rule, LaTeX would read these as that command's options.
    return ("{}" if line.startswith(("[", "*", "(")) else "") + line + r" \\"


def _latex(text: str) -> str:
    pieces = _CYRILLIC.split(" ".join(text.split()))
    pieces[::2] = [unicode_to_latex(each, unknown_char_warning=False) for each in pieces[::2]]
    return "".join(pieces).replace("|", r"\textbar{}")
