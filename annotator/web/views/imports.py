"""Uploading papers, and what came of an upload."""

from dataclasses import asdict

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from annotator.services.imported_labels import ImportOptions
from annotator.services.jobs import get_job, submit
from annotator.web.access import leads, me, project
from annotator.web.presenting import waiting_page
from annotator.web.uploads import uploaded_files

blueprint = Blueprint("imports", __name__, url_prefix="/imports")


@blueprint.post("")
@leads
def upload() -> ResponseReturnValue:
    form = request.form
    options = ImportOptions(
        scheme=form.get("scheme") or None,
        gold=form.get("labels") == "gold",
        owner=form.get("owner", "") if form.get("labels") == "person" else None,
        blind="blind" in form,
        training_only="training_only" in form,
    )
    job = submit(project(), me(), "import", asdict(options), uploaded_files("files"))
    return redirect(url_for(".result", job_id=job.id), 303)


@blueprint.get("/<int:job_id>")
@leads
def result(job_id: int) -> str:
    job = get_job(project(), job_id, "import")
    return waiting_page(job, "Reading your papers") or render_template(
        "papers/imported.html", report=job.result
    )
