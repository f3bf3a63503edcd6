"""Reference lists: which listed papers have no text yet, and which matches are in doubt."""

from typing import get_args

from flask import Blueprint, Response, flash, render_template, request, url_for
from flask.typing import ResponseReturnValue

from annotator.domain.errors import UserError
from annotator.services.papers import list_reports, reference_lists
from annotator.web.access import leads, project
from annotator.web.addresses import go_to
from annotator.web.arguments import one_of, page_number
from annotator.web.downloads import download_workbook
from annotator.web.presenting import flash_warnings

blueprint = Blueprint("reference_lists", __name__, url_prefix="/lists")


@blueprint.get("")
@leads
def index() -> str:
    tab = one_of("show", (None, *get_args(list_reports.Tab)))
    page = list_reports.lists_page(project(), tab, page_number(), page_number("lists"))
    return render_template("papers/lists.html", page=page, entry_name=list_reports.entry_name)


@blueprint.get("/missing.xlsx")
@leads
def download() -> Response:
    return download_workbook(list_reports.missing_papers(project()), "papers-with-no-text.xlsx")


@blueprint.post("/<int:entry_id>")
@leads
def decide(entry_id: int) -> ResponseReturnValue:
    paper = request.form["paper"].strip()
    try:
        if "refuse" in request.form:
            reference_lists.refuse_match(project(), entry_id, paper)
            flash(f"That entry is not {paper}, which has none of its metadata now.", "good")
        else:
            outcome = reference_lists.confirm_match(project(), entry_id, paper)
            flash(f"{paper} has that entry's metadata now.", "good")
            flash_warnings(outcome.warnings(project()))
    except UserError as error:
        flash(str(error), "error")
    return go_to(request.form.get("next") or url_for(".index"))


@blueprint.post("/forget")
@leads
def forget() -> ResponseReturnValue:
    reference_lists.forget_list(project(), request.form["list"])
    flash("The list is forgotten. Papers keep the metadata that they got from it.", "good")
    return go_to(url_for(".index"))
