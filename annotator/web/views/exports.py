"""The lead's Export page."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from pydantic import ValidationError

from annotator.domain.errors import NotFoundError, UserError
from annotator.exporters.registry import CORPUS_FORMATS, FORMATS
from annotator.services.export_request import ExportRequest
from annotator.services.exports import REQUESTS, request_export, see_export
from annotator.services.jobs import get_job
from annotator.storage.tables.jobs import Job
from annotator.web.access import leads, me, project
from annotator.web.presenting import chosen_scheme, download_job_file, waiting_page

blueprint = Blueprint("exports", __name__, url_prefix="/exports")


@blueprint.get("")
@leads
def index() -> str:
    formats = [FORMATS[name] for name in CORPUS_FORMATS]
    return render_template("exports/index.html", scheme=chosen_scheme(), formats=formats)


@blueprint.post("")
@leads
def start() -> ResponseReturnValue:
    job = request_export(project(), me(), _requested(), keep="keep" in request.form)
    return redirect(url_for(".result", job_id=job.id), 303)


@blueprint.get("/<int:job_id>")
@leads
def result(job_id: int) -> str:
    job = _seen(job_id)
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


def _requested() -> ExportRequest:
    form = request.form
    single = ("what", "format", "rule", "grouping", "split", "seed")
    given = {name: form[name] for name in single if form.get(name)} | {
        "scheme": chosen_scheme().name,
        "include": form.getlist("include"),
        "with_text": "no_text" not in form,
    }
    try:
        return REQUESTS.validate_python(given)
    except ValidationError as error:
        field = error.errors()[0]["loc"][0]
        raise UserError(f"The form's “{field}” was not understood. Choose it again.") from None
