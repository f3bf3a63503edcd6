"""The report as HTML: the body of the lead's page, and a file that needs nothing else."""

from collections.abc import Callable, Sequence
from datetime import date
from importlib.resources import files
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from annotator import __version__
from annotator.agreement import wording
from annotator.agreement.display.chart import lay_out
from annotator.agreement.display.digest import digest
from annotator.agreement.display.table import Entry
from annotator.agreement.display.tables import baseline_name, headline_chart, tables
from annotator.agreement.filters import Selection
from annotator.domain.paging import Page
from annotator.domain.wording import counted, decimal, percent

_templates = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    undefined=StrictUndefined,
)
_templates.globals |= {"lay_out": lay_out, "wording": wording, "Selection": Selection}
_templates.globals |= {"counted": counted, "decimal": decimal, "percent": percent}
_templates.globals |= {"link": None, "download": None, "paged": None}  # a file has none


def stylesheet() -> str:
    return (files(__package__) / "templates" / "report.css").read_text("utf-8")


def report_body(
    report: Entry,
    *,
    link: Callable[[Selection], str],
    download: Callable[[str, str], str],
    paged: Callable[[str, Sequence[Any]], tuple[Page[Any], Markup]],
    is_open: Callable[[str], bool],
) -> Markup:
    """`link` gives the address of the units behind a number; `download`, a table's in a format.

    `paged` takes a table's key and rows, and gives the rows to show with their pager.
    `is_open` says by its key whether a table is to be seen at once.
    """
    shown = digest(report)
    return _body(
        "page.html",
        report,
        headline=shown.headline,
        digest=shown,
        link=link,
        download=download,
        paged=paged,
        is_open=is_open,
    )


def _body(template: str, report: Entry, **values: Any) -> Markup:
    page = _templates.get_template(template)
    return Markup(page.render(report=report, baseline=baseline_name(report), **values))


def report_file(report: Entry, title: str, day: date | None = None) -> str:
    return _templates.get_template("file.html").render(
        title=title,
        day=day,
        version=__version__,
        body=_body("whole.html", report, headline=headline_chart(report), tables=tables(report)),
        stylesheet=Markup(stylesheet()),
    )
