"""The lead's page of backups."""

from flask import Blueprint, Response, flash, redirect, render_template, send_file, url_for
from flask.typing import ResponseReturnValue

from annotator.services.admin.backups import backup_state, backups_folder, take_away
from annotator.services.core.jobs import get_job, submit
from annotator.web.access import leads, me, project
from annotator.web.presenting import waiting_page

blueprint = Blueprint("backups", __name__, url_prefix="/backups")


@blueprint.get("")
@leads
def index() -> str:
    return render_template(
        "admin/backups/index.html",
        backups=backup_state(project()),
        folder=backups_folder(project()),
        settings=project().config.backups,
    )


@blueprint.post("")
@leads
def start() -> ResponseReturnValue:
    job = submit(project(), me(), "backup", {})
    return redirect(url_for(".progress", job_id=job.id), 303)


@blueprint.get("/jobs/<int:job_id>")
@leads
def progress(job_id: int) -> ResponseReturnValue:
    if page := waiting_page(get_job(project(), job_id, "backup"), "Backing up"):
        return page
    flash("The backup is made.", "good")
    return redirect(url_for(".index"), 303)


@blueprint.get("/files/<name>")
@leads
def download(name: str) -> Response:
    """Send a backup. It shows no label, so it ends nobody's blindness."""
    return send_file(take_away(project(), name).path, as_attachment=True, conditional=False)
