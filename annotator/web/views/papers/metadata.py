"""The lead's table of facts about papers."""

from io import BytesIO

from flask import Blueprint, flash, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from annotator.domain.errors import UserError
from annotator.exporters.registry import FORMATS
from annotator.services.core import jobs
from annotator.services.core.paper_metadata import (
    project_metadata,
)
from annotator.services.papers.list_reports import list_counts
from annotator.services.papers.metadata_page import metadata_page
from annotator.services.papers.published_columns import choose_columns
from annotator.web.access import leads, me, project
from annotator.web.arguments import page_number
from annotator.web.presenting import waiting_page
from annotator.web.uploads import uploaded_files

blueprint = Blueprint("metadata", __name__, url_prefix="/metadata")


@blueprint.get("")
@leads
def index() -> str:
    table, lists = metadata_page(project(), page_number()), list_counts(project())
    return render_template("papers/metadata.html", table=table, lists=lists)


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
    file = BytesIO()
    FORMATS["xlsx"].module.write(project_metadata(project()), file)
    file.seek(0)
    return send_file(file, as_attachment=True, download_name="papers.xlsx")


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
        for warning in job.result["warnings"]:
            flash(warning, "warning")
        if "listed" in job.result:
            return redirect(url_for("reference_lists.index"))
    else:
        flash(job.error or "", "error")
    return redirect(url_for(".index"))
