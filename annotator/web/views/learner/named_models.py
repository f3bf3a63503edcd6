"""The lead's page about other people's models."""

from contextlib import ExitStack
from tempfile import TemporaryFile

from flask import Blueprint, flash, redirect, render_template, request, send_file, url_for
from flask.typing import ResponseReturnValue

from annotator.domain.wording import counted, listed
from annotator.exporters.registry import FORMATS
from annotator.services.core import jobs
from annotator.services.core.named_models import checked_name
from annotator.services.exports.units_to_predict import write_units
from annotator.services.learner import named_models as service
from annotator.services.learner.former_annotators import possible_models, turn_into_model
from annotator.services.learner.language_runs import language_choices
from annotator.web.access import leads, me, project
from annotator.web.arguments import chosen_scheme, one_of
from annotator.web.presenting import flash_warnings, waiting_page
from annotator.web.uploads import uploaded_files

blueprint = Blueprint("named_models", __name__, url_prefix="/model/others")


@blueprint.get("")
@leads
def index() -> str:
    scheme = chosen_scheme()
    return render_template(
        "learner/named_models.html",
        scheme=scheme,
        models=service.list_models(project(), scheme.name),
        units=service.count_units(project(), scheme.name),
        people=possible_models(project()),
        language=language_choices(project(), scheme.name),
    )


@blueprint.get("/units")
@leads
def units() -> ResponseReturnValue:
    scheme, form = chosen_scheme(), FORMATS[one_of("format", ["csv", "xlsx", "jsonl"])]
    with ExitStack() as unless_sent:
        file = unless_sent.enter_context(TemporaryFile())
        write_units(project(), scheme.name, form, file)
        file.seek(0)
        unless_sent.pop_all()
    name = form.file_name(f"{scheme.name}-to-predict")
    return send_file(file, as_attachment=True, download_name=name)


@blueprint.post("")
@leads
def upload() -> ResponseReturnValue:
    arguments = {"scheme": chosen_scheme().name, "model": checked_name(request.form["name"])}
    job = jobs.submit(project(), me(), "predictions", arguments, uploaded_files("table")[:1])
    return redirect(url_for(".storing", job_id=job.id), 303)


@blueprint.get("/<int:job_id>")
@leads
def storing(job_id: int) -> ResponseReturnValue:
    job = jobs.get_job(project(), job_id, "predictions")
    if not job.finished:
        return waiting_page(job, "Reading the predictions") or ""
    if not job.result:
        flash(job.error or "", "error")
        return _to_page(job.arguments["scheme"], job.arguments["model"])
    count = counted(job.result["predictions"], "prediction")
    flash(f"Stored {count} of {job.result['model']}.", "good")
    flash_warnings(job.result["notes"])
    return _to_page(job.arguments["scheme"])


@blueprint.post("/show")
@leads
def show() -> ResponseReturnValue:
    scheme, name = chosen_scheme().name, request.form.get("name")
    service.show_model(project(), scheme, name)
    return _to_page(scheme)


@blueprint.post("/remove")
@leads
def remove() -> ResponseReturnValue:
    scheme, name = chosen_scheme().name, request.form["name"]
    service.remove_model(project(), scheme, name)
    flash(f"Removed {name} and its predictions.", "good")
    return _to_page(scheme)


@blueprint.post("/from-annotator")
@leads
def from_annotator() -> ResponseReturnValue:
    scheme, person = chosen_scheme().name, request.form["person"]
    added = turn_into_model(project(), person, request.form.get("name", "").strip())
    gains = [f"{counted(count, 'prediction')} in {name}" for name, count in added.items()]
    flash(f"{person} is now a model, and no longer a person. Added {listed(gains)}.", "good")
    return _to_page(scheme if scheme in added else next(iter(added)))


def _to_page(scheme: str, name: str | None = None) -> ResponseReturnValue:
    """`name` fills in the form of an upload that failed."""
    return redirect(url_for(".index", scheme=scheme, name=name), 303)
