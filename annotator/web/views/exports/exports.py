"""The lead's Export page."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from annotator.domain.errors import NotFoundError, UserError
from annotator.domain.scheme import Scheme
from annotator.services.core.jobs import get_job
from annotator.services.core.schemes import get_scheme
from annotator.services.exports.export_choices import has_sample
from annotator.services.exports.exports import request_export, see_export
from annotator.storage.tables.jobs import Job
from annotator.web.access import leads, me, project
from annotator.web.arguments import chosen_scheme
from annotator.web.downloads import download_job_file
from annotator.web.export_form import as_form, form_values, requested_export
from annotator.web.presenting import waiting_page

blueprint = Blueprint("exports", __name__, url_prefix="/exports")


@blueprint.get("")
@leads
def index() -> str:
    return _form(chosen_scheme(), request.form)


def _form(scheme: Scheme, given: MultiDict[str, str]) -> str:
    values = form_values(given) | {"has_sample": has_sample(project(), scheme.name)}
    return render_template("exports/index.html", scheme=scheme, **values)


@blueprint.post("")
@leads
def start() -> ResponseReturnValue:
    try:
        wanted = requested_export(chosen_scheme().name)
    except UserError as error:  # the form comes back as it was filled in
        flash(str(error), "error")
        return index(), 400
    job = request_export(project(), me(), wanted, keep="keep" in request.form)
    return redirect(url_for(".result", job_id=job.id), 303)


@blueprint.get("/<int:job_id>")
@leads
def result(job_id: int) -> str:
    job = _seen(job_id)
    if job.state == "failed":
        flash(job.error or "", "error")
        wanted = job.arguments["request"]
        return _form(get_scheme(project(), wanted["scheme"]), as_form(wanted))
    return waiting_page(job, "Exporting") or render_template("exports/result.html", job=job)


@blueprint.get("/<int:job_id>/file")
@leads
def download(job_id: int) -> ResponseReturnValue:
    job = _seen(job_id)
    if job.result is None or job.result["path"]:
        raise NotFoundError("This export has no file to download. Ask for it again.")
    return download_job_file(job, job.result["name"])


def _seen(job_id: int) -> Job:
    job = get_job(project(), job_id, "export")
    if job.result:
        see_export(project(), me(), job.result["documents"])
    return job
