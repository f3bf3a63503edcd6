"""The lead's table of facts about papers."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from annotator.domain.errors import UserError
from annotator.domain.near_spellings import spelling_doubt
from annotator.domain.wording import counted
from annotator.importers.metadata_table import typed_column
from annotator.services.core import jobs
from annotator.services.core.paper_metadata import project_metadata
from annotator.services.papers.list_reports import list_counts
from annotator.services.papers.metadata_page import metadata_page
from annotator.services.papers.metadata_upload import fill_column
from annotator.services.papers.published_columns import choose_columns
from annotator.web.access import leads, me, project
from annotator.web.arguments import page_number
from annotator.web.downloads import download_workbook
from annotator.web.presenting import flash_warnings, waiting_page
from annotator.web.uploads import uploaded_files

blueprint = Blueprint("metadata", __name__, url_prefix="/metadata")


@blueprint.get("")
@leads
def index() -> str:
    column = typed_column(request.args.get("column", "").strip() or "discipline")
    table, lists = metadata_page(project(), page_number()), list_counts(project())
    typed = dict(zip(*map(request.form.getlist, ("paper", "value")), strict=False))  # if refused
    doubt = spelling_doubt(table.counts.get(column, ()) if column != "doi" else ())
    return render_template(
        "papers/metadata.html", table=table, lists=lists, column=column, typed=typed, doubt=doubt
    )


@blueprint.post("/cells")
@leads
def fill() -> ResponseReturnValue:
    """Only the cells that differ from what the form showed are saved."""
    column = request.args.get("column", "")
    rows = enumerate(zip(*map(request.form.getlist, ("paper", "was", "value")), strict=False), 1)
    cells = [(row, paper, value) for row, (paper, was, value) in rows if value != was]
    try:
        warnings = fill_column(project(), column, cells)["warnings"] if cells else []
    except UserError as error:
        flash(f"Nothing was saved: {error}", "error")
        return index(), 400
    flash(f"Saved for {counted(len(cells), 'paper')}.", "good")
    flash_warnings(warnings)
    return redirect(url_for(".index", column=column, page=page_number()), 303)


@blueprint.post("/columns")
@leads
def choose() -> ResponseReturnValue:
    """The form says what was published when it was drawn, and only the difference is saved."""
    before, after = (set(request.form.getlist(name)) for name in ("was_published", "published"))
    try:
        choose_columns(project(), after - before, before - after)
    except UserError as error:
        flash(str(error), "error")
    else:
        flash("Saved. Releases and exports that were already made stay as they are.", "good")
    return redirect(url_for(".index"), 303)


@blueprint.get("/papers.xlsx")
@leads
def download() -> ResponseReturnValue:
    return download_workbook(project_metadata(project()), "papers.xlsx")


@blueprint.post("")
@leads
def upload() -> ResponseReturnValue:
    try:
        job = jobs.submit(project(), me(), "metadata", {}, uploaded_files("table")[:1])
    except UserError as error:
        flash(str(error), "error")
        return index(), 400
    return redirect(url_for(".storing", job_id=job.id), 303)


@blueprint.get("/<int:job_id>")
@leads
def storing(job_id: int) -> ResponseReturnValue:
    job = jobs.get_job(project(), job_id, "metadata")
    if not job.finished:
        return waiting_page(job, "Reading the table") or ""
    if job.result:
        flash(job.result["summary"], "good")
        flash_warnings(job.result["warnings"])
        if "listed" in job.result:
            return redirect(url_for("reference_lists.index"))
    else:
        flash(job.error or "", "error")
    return redirect(url_for(".index"))
