"""What a lead does with a cited work: have its citations labelled, and correct its matching."""

from typing import Any

from flask import Blueprint, abort, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from annotator.domain.errors import UserError
from annotator.exploring.meanings import choose
from annotator.exploring.words import QueryError
from annotator.services.core import jobs
from annotator.services.core.schemes import list_schemes
from annotator.services.exploring import work_corrections
from annotator.services.exploring.work_corrections import Place
from annotator.web.access import leads, me, project
from annotator.web.addresses import go_to
from annotator.web.arguments import integer, page_number
from annotator.web.presenting import flash_warnings, waiting_page

blueprint = Blueprint("works", __name__, url_prefix="/explore/works")


def _scheme() -> str:
    return choose(list_schemes(project()), "citation", request.values.get("scheme")).name


def _matching(place: Place, scheme: str) -> str:
    return url_for(".matching", paper_id=place[0], number=place[1], scheme=scheme)


@blueprint.get("/<int:paper_id>/<int:number>/entries")
@leads
def matching(paper_id: int, number: int) -> str:
    place, pages = (paper_id, number), (page_number(), page_number("corrections"))
    try:
        found = work_corrections.matching_page(project(), place, request.args.get("q"), *pages)
    except QueryError as error:
        flash(str(error), "error")
        found = work_corrections.matching_page(project(), place, "", *pages)
    return render_template("exploring/matching.html", found=found, scheme=_scheme())


@blueprint.get("/corrections")
@leads
def corrections() -> str:
    made = work_corrections.list_corrections(project(), page_number("corrections"))
    return render_template("exploring/corrections.html", made=made, scheme=_scheme())


@blueprint.post("/<int:paper_id>/<int:number>/label")
@leads
def label(paper_id: int, number: int) -> ResponseReturnValue:
    scheme = _scheme()
    return _start(url_for("scope.index", scheme=scheme), label=True, place=[paper_id, number])


@blueprint.post("/<int:paper_id>/<int:number>/join")
@leads
def join(paper_id: int, number: int) -> ResponseReturnValue:
    form, back = request.form, _matching((paper_id, number), _scheme())
    other_paper, other_number = (form.get(name, type=integer) for name in ("paper", "entry"))
    if other_paper is None or other_number is None:
        abort(400)
    one, other = ((paper_id, number), form["mark"]), ((other_paper, other_number), form["other"])
    try:
        return _start(back, said=work_corrections.join_works(project(), one, other))
    except UserError as error:
        return _refuse(back, error)


@blueprint.post("/<int:paper_id>/<int:number>/part")
@leads
def part(paper_id: int, number: int) -> ResponseReturnValue:
    scheme = _scheme()
    try:
        said, rest = work_corrections.part_entry(
            project(), (paper_id, number), request.form["mark"]
        )
    except UserError as error:
        return _refuse(_matching((paper_id, number), scheme), error)
    return _start(_matching(rest, scheme), said=said)


@blueprint.post("/corrections/<int:number>/undo")
@leads
def undo(number: int) -> ResponseReturnValue:
    back = request.form.get("next") or url_for(".corrections", scheme=_scheme())
    try:
        return _start(back, said=work_corrections.undo_correction(project(), number))
    except UserError as error:
        return _refuse(back, error)


def _refuse(back: str, error: UserError) -> ResponseReturnValue:
    flash(str(error), "error")
    return go_to(back)


def _start(then: str, **arguments: Any) -> ResponseReturnValue:
    job = jobs.submit(project(), me(), "works", {"then": then, "scheme": _scheme(), **arguments})
    return redirect(url_for(".outcome", job_id=job.id), 303)


@blueprint.get("/jobs/<int:job_id>")
@leads
def outcome(job_id: int) -> ResponseReturnValue:
    job = jobs.get_job(project(), job_id, "works")
    title = "Setting the scope" if job.arguments.get("label") else "Matching the references again"
    if waiting := waiting_page(job, title):
        return waiting
    if job.result:
        flash(job.result["said"], "good")
        flash_warnings(job.result["warnings"])
    return go_to(job.arguments["then"])
