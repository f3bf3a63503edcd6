"""What every template and view may use to present things."""

from collections.abc import Iterable
from datetime import UTC, datetime

from click import format_filename
from flask import Flask, flash, g, render_template, request

from annotator.domain.paging import PAGE_SIZE, page_of
from annotator.domain.scheme import Scheme
from annotator.domain.template import OWN_FOLDER
from annotator.domain.wording import counted, decimal, percent
from annotator.services.core.config import ProjectSettings
from annotator.services.core.schemes import list_schemes, names_aside
from annotator.storage.tables.jobs import Job
from annotator.web.access import project, visitor
from annotator.web.addresses import here, page_address
from annotator.web.arguments import page_number

_SPANS = (("day", 86400), ("hour", 3600), ("minute", 60))


def add_template_functions(app: Flask) -> None:
    # Jinja's `trim_blocks` stays off: it runs together sentences that stand on lines of their own.
    app.jinja_env.filters |= {
        "counted": counted,
        "ago": ago,
        "scheme_title": _scheme_title,
        "percent": lambda share: "–" if share is None else percent(share),
        "figure": lambda value: "–" if value is None else decimal(value),
        "commas": "{:,}".format,
        "paged": lambda items, name="page", size=PAGE_SIZE: page_of(items, page_number(name), size),
    }
    app.jinja_env.globals |= {
        "visitor": visitor,
        "here": here,
        "page_address": page_address,
        "project_name": lambda: project().config.project.name,
        "folder_name": _folder_name,
        "all_schemes": _schemes,
        "label_colours": _label_colours,
    }


def _folder_name() -> str:
    """What tells a project with no name of its own from another. Strangers are not told."""
    if not visitor() or project().config.project.name != ProjectSettings().name:
        return ""
    folder = project().folder
    return format_filename(folder.parent.name if folder.name == OWN_FOLDER else folder.name)


def _schemes(*, aside: bool = False) -> list[Scheme]:
    """Those in use and the one that the page is about, or with `aside` all. Read once a page."""
    if "schemes" not in g:
        g.schemes, g.aside = list_schemes(project()), names_aside(project())
    named = (request.view_args or {}).get("scheme") or request.args.get("scheme")
    return [each for each in g.schemes if aside or each.name == named or each.name not in g.aside]


def _scheme_title(name: str) -> str:
    return next((x.title for x in _schemes(aside=True) if x.name == name and x.title), name)


def _label_colours() -> str:
    used = {label.colour[1:] for scheme in _schemes(aside=True) for label in scheme.labels}
    return "-".join(sorted(used))


def ago(moment: datetime) -> str:
    seconds = (datetime.now(UTC) - moment).total_seconds()
    for name, length in _SPANS:
        if seconds >= length:
            return f"{counted(int(seconds // length), name)} ago"
    return "just now"


def waiting_page(job: Job, title: str) -> str | None:
    """A page that shows progress and reloads when the job ends, or None once it has its result."""
    return None if job.state == "done" else render_template("job.html", job=job, title=title)


def flash_warnings(warnings: Iterable[str]) -> None:
    for warning in warnings:
        flash(warning, "warning")
