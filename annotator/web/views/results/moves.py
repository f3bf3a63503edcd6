"""The Moves tab of the Results page, what is behind its numbers, and its downloads."""

from collections.abc import Mapping
from typing import Any

from flask import Blueprint, Response, flash, redirect, request, url_for
from flask.typing import ResponseReturnValue
from markupsafe import Markup

from annotator.domain.errors import NotFoundError, UserError
from annotator.domain.paging import page_of
from annotator.results import move_tables
from annotator.results.move_analysis import MoveAnalysis, Thresholds
from annotator.results.move_charts import draw_statuses, draw_strips
from annotator.results.moves import Steps
from annotator.results.table import table_file
from annotator.services.results import moves as service
from annotator.services.results.counted import PAGE_SECONDS, Counted
from annotator.services.results.report import MOST_DRAWN, index_of
from annotator.web.access import leads, me, project
from annotator.web.arguments import chosen_scheme, integer, page_number
from annotator.web.views.results.results import address, chosen_units, render_results, send_download

blueprint = Blueprint("moves", __name__, url_prefix="/results/moves")

_ROWS_A_PAGE = 60
_WIDEST_MATRIX = 12  # labels


def _analysis(seconds: float | None = PAGE_SECONDS) -> tuple[Counted, MoveAnalysis]:
    counted = chosen_units(seconds)
    return counted, service.analyse_moves(project(), counted, request.args.get("by", ""))


def _group(analysis: MoveAnalysis) -> int | None:
    if not (name := request.args.get("group")):
        return None
    names = tuple(map(analysis.group_name, analysis.counted_groups))
    return analysis.counted_groups[index_of(name, names, "group with a wholly labelled paper")]


def _steps(analysis: MoveAnalysis) -> Steps:
    text = request.args.get("steps")
    return move_tables.parse_steps(text, len(analysis.units.names)) if text else ()


def _strips(counted: Counted, analysis: MoveAnalysis, having: Steps = ()) -> dict[str, Any]:
    strips, reserved = service.strips_of(
        project(), me(), analysis, _group(analysis), having, page_number("strips")
    )
    drawn = strips and draw_strips(
        analysis,
        strips,
        service.looks_of(counted),
        lambda key: address(".paper", counted, paper=key),
    )
    return {"strips": strips, "reserved": reserved, "drawn_strips": Markup(drawn or "")}


@blueprint.get("")
@leads
def index() -> str:
    counted, analysis = _analysis()
    if analysis.obstacle:
        return render_results("results/moves.html", counted, analysis=analysis)
    group, size = _group(analysis), max(_ROWS_A_PAGE // len(analysis.units.names), 2)
    paged = page_of(analysis.counted_groups if group is None else [], page_number(), size)
    groups: list[int | None] = [group, *paged]
    used = sum(bool(each.count) for each in analysis.moves(group).labels)

    def behind(arguments: Mapping[str, str]) -> str:
        rest = {name: value for name, value in arguments.items() if name != "show"}
        return address(f".{arguments['show']}", counted, **rest)

    return render_results(
        "results/moves.html",
        counted,
        analysis=analysis,
        group=group,
        paged=paged,
        behind=behind,
        # lxml has escaped all text
        chart=Markup(draw_statuses(analysis, groups, service.looks_of(counted), behind)),
        labels=move_tables.label_table(analysis, groups),
        orders=[
            move_tables.transition_matrix(analysis, group)
            if used <= _WIDEST_MATRIX
            else move_tables.transition_table(analysis, [group], _ROWS_A_PAGE),
            move_tables.sequence_table(analysis, [group]),
            move_tables.structure_table(analysis, [group]),
        ],
        **_strips(counted, analysis),
    )


@blueprint.post("/thresholds")
@leads
def thresholds() -> ResponseReturnValue:
    form, scheme = request.form, chosen_scheme().name
    try:
        given = Thresholds(form.get("obligatory", 0, integer), form.get("conventional", 0, integer))
        service.set_thresholds(project(), scheme, given)
    except UserError as error:
        flash(str(error), "error")
    kept: dict[str, Any] = {x: request.args.get(x) for x in ("by", "grouping", "group")}
    return redirect(url_for(".index", scheme=scheme, **kept), 303)


@blueprint.get("/papers")
@leads
def papers() -> str:
    counted, analysis = _analysis()
    steps = _steps(analysis)
    title, strips = analysis.in_words(steps) or "Moves", _strips(counted, analysis, steps)
    return render_results("results/move_papers.html", counted, title=title, **strips)


@blueprint.get("/sentences")
@leads
def sentences() -> str:
    counted, analysis = _analysis()
    steps = move_tables.parse_steps(request.args.get("steps", ""), len(analysis.units.names))
    moves = analysis.moves(_group(analysis))
    shown, reserved = service.passages_with(project(), me(), moves, steps, page_number())
    title = analysis.in_words(steps)
    return render_results(
        "results/move_passages.html", counted, title=title, shown=shown, reserved=reserved
    )


@blueprint.get("/paper")
@leads
def paper() -> str:
    (counted, analysis), key = _analysis(), request.args.get("paper", "")
    shown = service.paper_moves(project(), me(), analysis.moves(), key, page_number())
    if not shown:
        raise NotFoundError(f"“{key}” is not among the papers that are wholly labelled.")
    title = shown[0].paper.title or key
    return render_results(
        "results/move_passages.html",
        counted,
        title=title,
        shown=shown,
        one_paper=True,
        noun=analysis.noun,
    )


@blueprint.get("/download")
@leads
def download() -> Response:
    counted, analysis = _analysis(seconds=None)
    if analysis.obstacle:
        raise UserError(analysis.obstacle)
    key, suffix = request.args.get("table", "moves"), request.args.get("format", "xlsx")
    index_of(key, (*move_tables.TABLES, "strips"), "table")
    group, looks = _group(analysis), service.looks_of(counted)
    groups = [None, *analysis.counted_groups] if group is None else [group]
    if key == "strips":
        strips, _ = service.strips_of(project(), me(), analysis, group, _steps(analysis))
        if not strips:
            raise NotFoundError("There is no strip to draw. Go back to the results.")
        content, suffix = draw_strips(analysis, strips, looks).encode(), "svg"
    elif (key, suffix) == ("moves", "svg"):
        if len(groups) > MOST_DRAWN:
            raise UserError(f"A chart holds at most {MOST_DRAWN} groups. Take a table instead.")
        content = draw_statuses(analysis, groups, looks).encode()
    else:
        content = table_file([move_tables.TABLES[key](analysis, groups)], suffix)
    by = f" by {analysis.groups.heading}" if analysis.groups.column else ""
    which = by if group is None else f" {analysis.group_name(group)}"
    what = f"{analysis.noun}s" if key == "moves" else "steps " * counted.units.are_steps + key
    return send_download(content, f"{counted.scheme.name} {what}{which}.{suffix}")
