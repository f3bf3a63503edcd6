"""Uploading papers, how its tables were understood, and what came of it."""

from typing import get_args

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from annotator.importers.columns import PAPER_ROLES
from annotator.importers.source import Offsets
from annotator.services.core import jobs
from annotator.services.core.people import list_people
from annotator.services.importing import uploads
from annotator.services.importing.label_mapping import ImportOptions
from annotator.web.access import leads, me, project
from annotator.web.arguments import integer, one_of
from annotator.web.columns import chosen_columns, offered
from annotator.web.presenting import waiting_page
from annotator.web.uploads import uploaded_files

blueprint = Blueprint("imports", __name__, url_prefix="/imports")

_UNDECIDED = "?"


def _options() -> ImportOptions:
    form = request.form
    mapping = dict(zip(form.getlist("spelling"), form.getlist("meaning"), strict=False))
    people = zip(form.getlist("annotator"), form.getlist("person"), strict=False)
    return ImportOptions(
        scheme=form.get("scheme") or None,
        gold=form.get("labels") == "gold",
        owner=form.get("owner", "") if form.get("labels") == "person" else None,
        blind="blind" in form,
        training_only="training_only" in form,
        mapping={old: new for old, new in mapping.items() if new != _UNDECIDED},
        people={old: new for old, new in people if new.strip() not in ("", old)},
        offsets=one_of("offsets", (None, *get_args(Offsets))),
        columns=chosen_columns(),
    )


@blueprint.post("")
@leads
def upload() -> ResponseReturnValue:
    """A batch of files. With `more` the reply names the upload, which later batches give."""
    files = uploaded_files("files")
    if job_id := request.form.get("upload", type=integer):
        job = jobs.get_job(project(), job_id, "import")
    else:
        job = uploads.begin(project(), me(), _options())
    uploads.add_files(project(), job, files)
    if "more" in request.form:
        return "", 204, {"Upload": str(job.id)}
    jobs.start(project(), job)
    return redirect(url_for(".result", job_id=job.id), 303)


@blueprint.get("/<int:job_id>")
@leads
def result(job_id: int) -> str:
    job = jobs.get_job(project(), job_id, "import")
    if waiting := waiting_page(job, "Reading your papers"):
        return waiting
    template = "preview" if "tables" in (job.result or {}) else "imported"
    return render_template(
        f"importing/{template}.html",
        job=job,
        report=job.result,
        asked=uploads.questions(project(), job),
        people=list_people(project()),
        roles=offered(PAPER_ROLES),
    )


@blueprint.post("/<int:job_id>")
@leads
def answer(job_id: int) -> ResponseReturnValue:
    job = jobs.get_job(project(), job_id, "import")
    if "discard" in request.form:
        uploads.discard(project(), job)
        flash("The upload is closed, and nothing more was stored.")
        return redirect(url_for("papers.index"), 303)
    go, base = "go" in request.form, request.form.get("base")
    uploads.answer(project(), job, _options(), go=go, base=base)
    return redirect(url_for(".result", job_id=job.id), 303)
