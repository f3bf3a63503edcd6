"""Models against the annotators and against the final labels, and the tables' downloads."""

from dataclasses import replace

from flask import Blueprint, Response, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from annotator.domain.errors import NotFoundError
from annotator.results.model_scores import ModelScores
from annotator.results.table import TABLE_FORMATS, Table, table_file
from annotator.services.review.model_comparison import stored_comparison
from annotator.services.review.model_scores import ask_scores, stored_scores
from annotator.web.access import leads, me, project
from annotator.web.arguments import chosen_scheme
from annotator.web.downloads import download_bytes
from annotator.web.presenting import waiting_page

blueprint = Blueprint("comparison", __name__, url_prefix="/model/comparison")


@blueprint.get("/<int:job_id>")
@leads
def show(job_id: int) -> str:
    """The Model page waits at this address, since at its own every new label starts another job."""
    asked = stored_comparison(project(), me(), job_id)
    return render_template("learner/comparison_page.html", asked=asked)


@blueprint.get("/<int:job_id>/models.<any(xlsx, csv, tex):suffix>")
@leads
def download(job_id: int, suffix: str) -> Response:
    asked = stored_comparison(project(), me(), job_id)
    if asked.comparison is None:
        raise NotFoundError("This comparison is not ready. Open the Model page and wait for it.")
    return _file(asked.comparison.table(), asked.stale, f"{asked.scheme}-models", suffix)


@blueprint.get("/final")
@leads
def ask_for_scores() -> ResponseReturnValue:
    job = ask_scores(project(), me(), chosen_scheme().name, request.args.get("name", ""))
    return redirect(url_for(".scores", job_id=job.id), 303)


@blueprint.get("/final/<int:job_id>")
@leads
def scores(job_id: int) -> str:
    job, stale = stored_scores(project(), me(), job_id)
    return waiting_page(job, "Comparing with the final labels") or render_template(
        "learner/scores.html",
        job=job,
        stale=stale,
        scheme=job.arguments["labels"]["scheme"],
        scores=ModelScores(**job.result or {}),
        formats=TABLE_FORMATS,
    )


@blueprint.get("/final/<int:job_id>/scores.<any(xlsx, csv, tex):suffix>")
@leads
def download_scores(job_id: int, suffix: str) -> Response:
    job, stale = stored_scores(project(), me(), job_id)
    if not job.result:
        raise NotFoundError("These figures are not ready. Ask for them under Other models.")
    name = f"{job.arguments['labels']['scheme']}-{job.arguments['model']}"
    return _file(ModelScores(**job.result).table(), stale, name, suffix)


def _file(table: Table, stale: bool, name: str, suffix: str) -> Response:
    if stale:
        table = replace(table, note=f"{table.note} Work has gone on since this was worked out.")
    return download_bytes(table_file([table], suffix), f"{name}.{suffix}")
