"""The lead's Results page, the sentences behind its numbers, and its downloads."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any

from flask import Blueprint, Response, render_template, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup
from werkzeug.utils import secure_filename

from annotator.domain.paging import page_of
from annotator.results import tables
from annotator.results.chart import MOST_SIDE_BY_SIDE, draw_shares
from annotator.results.groups import useful_columns
from annotator.results.table import TABLE_FORMATS, table_file
from annotator.results.wording import duplicates
from annotator.services.results.counted import (
    MOVES,
    PAGE_SECONDS,
    Counted,
    StillCounting,
    counted_units,
    most_labelled_scheme,
    require_nothing_withheld,
)
from annotator.services.results.report import Report, index_of, make_report, record_papers_shown
from annotator.services.results.sentences import sentences_of
from annotator.web.access import leads, me, project
from annotator.web.arguments import chosen_scheme, page_number
from annotator.web.downloads import download_bytes

blueprint = Blueprint("results", __name__, url_prefix="/results")

_GROUPS_A_PAGE = 30
_CHOICES = ("scheme", "by", "grouping")


def chosen_units(seconds: float | None = PAGE_SECONDS) -> Counted:
    """Those of the request's `scheme` and `grouping`. With `whole`, a blind lead is asked first."""
    scheme = request.args.get("scheme") or most_labelled_scheme(project()) or chosen_scheme().name
    grouping = request.args.get("grouping") or None
    counted = counted_units(project(), me(), scheme, grouping, seconds=seconds)
    if "whole" in request.args:
        require_nothing_withheld(project(), counted)
    return counted


def address(route: str, counted: Counted, **arguments: Any) -> str:
    """The route's address, with the scheme, column and grouping that are chosen now."""
    kept: dict[str, Any] = {name: request.args.get(name) or None for name in _CHOICES}
    kept["scheme"] = counted.scheme.name
    return url_for(route, **kept | arguments)


def render_results(template: str, counted: Counted, **values: Any) -> str:
    """For a template that extends results/frame.html."""
    return render_template(
        template,
        counted=counted,
        scheme=counted.scheme,
        address=lambda route, **arguments: address(route, counted, **arguments),
        columns=lambda: useful_columns(counted.units),
        duplicates=lambda: duplicates(counted.units),
        has_steps=MOVES in counted.scheme.groupings,
        formats=TABLE_FORMATS,
        **values,
    )


def send_download(content: bytes, name: str) -> Response:
    return download_bytes(content, secure_filename(name))


@blueprint.app_errorhandler(StillCounting)
def _still_counting(error: StillCounting) -> ResponseReturnValue:
    return render_template("results/counting.html", progress=error), 202, {"Refresh": "0"}


def _report(seconds: float | None) -> Report:
    """The form still names the last column's two groups when another column is chosen."""
    report = make_report(chosen_units(seconds), request.args.get("by", ""))
    record_papers_shown(project(), me(), report)
    names, first, second = report.found.groups.names, *map(request.args.get, ("first", "second"))
    if first and second and first != second and {first, second} <= set(names):
        return replace(report, pair=(names.index(first), names.index(second)))
    return report


@blueprint.get("")
@leads
def index() -> str:
    report = _report(PAGE_SECONDS)
    found, counted = report.found, report.counted
    groups = page_of(range(len(found.groups.names)), page_number(), _GROUPS_A_PAGE)

    def behind(arguments: Mapping[str, str]) -> str:
        return address(".sentences", counted, **arguments)

    draw = partial(draw_shares, found, report.pair or groups, counted.colours)
    return render_results(
        "results/frequencies.html",
        counted,
        report=report,
        chart=Markup(draw(behind)),  # lxml has escaped all text
        narrow_chart=Markup(draw(narrow=True)),
        has_lines=found.speaks_for_scope and len(report.pair or groups) <= MOST_SIDE_BY_SIDE,
        groups=groups,
        behind=behind,
        overall=tables.frequency_table(found),
        shares=tables.share_table(found, groups) if groups else None,
        grouped=tables.frequency_table(found, groups) if groups else None,
        difference=tables.difference_table(found, report.pair) if report.pair else None,
    )


@blueprint.get("/sentences")
@leads
def sentences() -> str:
    report = _report(PAGE_SECONDS)
    found, label, group = report.found, request.args.get("label"), request.args.get("group")
    chosen = found.members(index_of(group, found.groups.names, "group") if group else None)
    chosen = chosen[found.used[chosen]]
    if label:
        units, wanted = found.units, index_of(label, found.units.names, "label")
        chosen = chosen[units.values.having(units.label[chosen], [wanted])]
    title = (label or "All labels") + (f" in {group}" if group else "")
    title += ", in the sample" * (found.method == "estimate")
    listed = sentences_of(project(), me(), found.units, chosen, page_number())
    return render_results("results/sentences.html", report.counted, listed=listed, title=title)


@blueprint.get("/download")
@leads
def download() -> Response:
    report, suffix = _report(seconds=None), request.args.get("format", "xlsx")
    found, key = report.found, request.args.get("table", "")
    if key == "difference" and report.pair:
        content = table_file([tables.difference_table(found, report.pair)], suffix)
    elif key == "shares" and found.groups.names:
        content = table_file([tables.share_table(found)], suffix)
    elif key in ("frequencies", "groups"):
        table = tables.whole_table(found) if key == "groups" else tables.frequency_table(found)
        content = table_file([table], suffix)
    else:
        content, key = report.file(suffix), "results"
    by = f" by {found.groups.heading}" if found.groups.column and key != "frequencies" else ""
    name = f"difference{by}" if key == "difference" else f"results{by}"
    name += " in full" * (key == "groups")
    return send_download(content, f"{report.counted.scheme.name} {name}.{suffix}")
