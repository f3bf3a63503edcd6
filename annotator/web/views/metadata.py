"""The lead's table of facts about papers."""

from io import BytesIO

from flask import Blueprint, flash, redirect, render_template, send_file, url_for
from flask.typing import ResponseReturnValue

from annotator.exporters.registry import FORMATS
from annotator.services import jobs
from annotator.services.paper_metadata import (
    project_metadata,
    value_counts,
)
from annotator.web.access import leads, me, project
from annotator.web.presenting import waiting_page
from annotator.web.uploads import uploaded_files

blueprint = Blueprint("metadata", __name__, url_prefix="/metadata")


@blueprint.get("")
@leads
def index() -> str:
    table = project_metadata(project())
    return render_template("exports/metadata.html", table=table, counts=value_counts(table))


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
    job = jobs.submit(project(), me(), "metadata", {}, uploaded_files("table")[:1])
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
    else:
        flash(job.error or "", "error")
    return redirect(url_for(".index"))
