"""The lead's pages about language models: adding one, confirming what it gets, and its runs."""

from typing import get_args

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from annotator.domain.errors import UserError
from annotator.services.core.schemes import get_scheme
from annotator.services.learner import language_runs as runs
from annotator.services.learner.language_models import add_language_model
from annotator.services.learner.language_offers import Offer, Part, Wish
from annotator.web.access import leads, me, project
from annotator.web.arguments import chosen_scheme, integer, one_of
from annotator.web.presenting import waiting_page

blueprint = Blueprint("language_models", __name__, url_prefix="/model/language")


@blueprint.post("/add")
@leads
def add() -> ResponseReturnValue:
    form = request.form
    name = add_language_model(project(), form.get("name", ""), form["address"], form["model"])
    flash(f"{name} was added. Nothing has been sent to it.", "good")
    return _to_models()


@blueprint.post("/remove")
@leads
def remove() -> ResponseReturnValue:
    runs.remove_language_model(project(), request.form["name"])
    return _to_models()


@blueprint.post("/runs")
@leads
def offer() -> ResponseReturnValue:
    limit = request.form.get("limit", type=integer)
    if request.form.get("limit") and not limit:
        raise UserError("“At most” takes a whole number above 0, or nothing.")
    wish = Wish(
        scheme=chosen_scheme().name,
        name=request.form["name"],
        part=one_of("part", get_args(Part)),
        limit=limit,
        again="again" in request.form,
    )
    return _to_run(runs.ask_for_offer(project(), me(), wish).id)


@blueprint.get("/runs/<int:job_id>")
@leads
def show(job_id: int) -> str:
    job = runs.get_language_job(project(), job_id)
    if job.kind != runs.OFFER:
        run = runs.as_run(job)
        scheme = get_scheme(project(), run.offer.scheme)
        return render_template("learner/language_run.html", scheme=scheme, run=run)
    return waiting_page(job, "Counting what would be sent") or render_template(
        "learner/language_offer.html", job=job, offer=Offer.model_validate(job.result)
    )


@blueprint.post("/runs/<int:job_id>/confirm")
@leads
def confirm(job_id: int) -> ResponseReturnValue:
    runs.confirm(project(), me(), job_id)
    return _to_run(job_id)


@blueprint.post("/runs/<int:job_id>/stop")
@leads
def stop(job_id: int) -> ResponseReturnValue:
    runs.stop_run(project(), job_id)
    return _to_run(job_id)


def _to_run(job_id: int) -> ResponseReturnValue:
    return redirect(url_for(".show", job_id=job_id), 303)


def _to_models() -> ResponseReturnValue:
    scheme = chosen_scheme().name
    return redirect(url_for("named_models.index", scheme=scheme, _anchor="language-models"), 303)
