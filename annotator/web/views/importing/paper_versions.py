"""Replacing a paper by a better version."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from annotator.services.core import jobs
from annotator.services.importing import paper_versions
from annotator.web.access import leads, me, project
from annotator.web.presenting import waiting_page
from annotator.web.uploads import uploaded_files

blueprint = Blueprint("paper_versions", __name__, url_prefix="/paper-versions")


@blueprint.post("")
@leads
def propose() -> ResponseReturnValue:
    key = request.form["paper"]
    if twin := request.form.get("twin"):
        job = paper_versions.submit_twin(project(), me(), key, twin)
    else:
        job = paper_versions.submit_files(project(), me(), key, uploaded_files("files"))
    return redirect(url_for(".effect", job_id=job.id), 303)


@blueprint.get("/<int:job_id>")
@leads
def effect(job_id: int) -> ResponseReturnValue:
    job = jobs.get_job(project(), job_id, "version")
    if waiting := waiting_page(job, "Reading the better version"):
        return waiting
    if outlook := paper_versions.outlook(project(), job):
        return render_template("importing/version.html", outlook=outlook)
    return redirect(url_for("papers.show", key=job.arguments["paper"]), 303)


@blueprint.post("/<int:job_id>")
@leads
def confirm(job_id: int) -> ResponseReturnValue:
    job = jobs.get_job(project(), job_id, "version")
    row = paper_versions.confirm(project(), me(), job, request.form.get("revision", 0, type=int))
    flash("The better version is in place.")
    return redirect(url_for("papers.show", key=row.key), 303)
