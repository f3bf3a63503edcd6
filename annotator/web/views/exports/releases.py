"""The lead's releases: making one, reading its card, downloading and withdrawing it."""

from collections.abc import Mapping
from typing import Any

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from werkzeug.datastructures import MultiDict

from annotator.domain.errors import UserError
from annotator.services.core.jobs import get_job
from annotator.services.exports import releases
from annotator.services.exports.exports import see_export
from annotator.services.exports.release_gaps import release_gaps
from annotator.services.exports.release_request import ReleaseRequest, last_request, request_release
from annotator.services.overview.dashboard import read_dashboard
from annotator.storage.tables.releases import Release
from annotator.web.access import leads, me, project
from annotator.web.downloads import download_parts
from annotator.web.export_form import as_form, form_values, requested_export
from annotator.web.markdown import markdown_html
from annotator.web.presenting import waiting_page

blueprint = Blueprint("releases", __name__, url_prefix="/releases")


@blueprint.get("")
@leads
def index() -> str:
    if last := last_request(project()):
        return _form(_fields(last | {"name": ""}), like=last["name"])
    return _form(MultiDict())


def _form(given: MultiDict[str, str], like: str = "") -> str:
    return render_template(
        "exports/releases.html",
        releases=releases.list_releases(project()),
        gaps=release_gaps(project()),
        board=read_dashboard(project(), me()),
        like=like,
        **form_values(given),
    )


def _fields(stored: Mapping[str, Any]) -> MultiDict[str, str]:
    given = as_form(stored["gold"])
    given.setlist("scheme", stored["schemes"])
    for field in ("name", "description", "licence"):
        given[field] = stored.get(field, "")
    return given


@blueprint.post("")
@leads
def start() -> ResponseReturnValue:
    form = request.form
    try:
        wanted = ReleaseRequest(
            form.get("name", ""),
            tuple(filter(None, form.getlist("scheme"))),
            requested_export(""),
            form.get("description", ""),
            form.get("licence", ""),
        )
        job = request_release(project(), me(), wanted)
    except UserError as error:  # the form comes back as it was filled in
        flash(str(error), "error")
        return _form(form), 400
    return redirect(url_for(".making", job_id=job.id), 303)


@blueprint.get("/making/<int:job_id>")
@leads
def making(job_id: int) -> ResponseReturnValue:
    job = get_job(project(), job_id, "release")
    if job.state == "failed":
        flash(job.error or "", "error")
        return _form(_fields(job.arguments))
    name = (job.result or {}).get("name", "")
    return waiting_page(job, "Making the release") or redirect(url_for(".card", name=name))


@blueprint.get("/<name>")
@leads
def card(name: str) -> str:
    release = _seen(name)
    body = markdown_html(release.card.partition("\n")[2])  # the page has the title
    return render_template("exports/release.html", release=release, card=body)


@blueprint.get("/<name>/file")
@leads
def download(name: str) -> ResponseReturnValue:
    release = _seen(name)
    return download_parts(releases.zip_parts(project(), release), releases.file_name(release))


@blueprint.post("/<name>/withdraw")
@leads
def withdraw(name: str) -> ResponseReturnValue:
    releases.withdraw(project(), name)
    flash(f"“{name}” is withdrawn. Copies that were downloaded or backed up are as they were.")
    return redirect(url_for(".index"), 303)


def _seen(name: str) -> Release:
    release = releases.get_release(project(), name)
    see_export(project(), me(), release.papers)
    return release
