"""The comparison of models with the annotators, once it is worked out, and its downloads."""

from dataclasses import replace

from flask import Blueprint, Response, render_template

from annotator.domain.errors import NotFoundError
from annotator.results.table import table_file
from annotator.services.review.model_comparison import stored_comparison
from annotator.web.access import leads, me, project
from annotator.web.presenting import download_parts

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
    table = asked.comparison.table()
    if asked.stale:
        table = replace(table, note=f"{table.note} Work has gone on since this was worked out.")
    return download_parts([table_file([table], suffix)], f"{asked.scheme}-models.{suffix}")
