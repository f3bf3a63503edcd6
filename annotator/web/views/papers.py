"""The lead's list of papers, and assigning them."""

from collections import defaultdict
from io import BytesIO

from flask import Blueprint, Response, flash, render_template, request, send_file
from flask.typing import ResponseReturnValue

from annotator.domain.errors import UserError
from annotator.services.assignments import assign, list_assignments
from annotator.services.papers import list_papers, original_file
from annotator.services.people import list_people
from annotator.web.access import leads, me, members, project
from annotator.web.addresses import back
from annotator.web.presenting import counted

blueprint = Blueprint("papers", __name__, url_prefix="/papers")

_MODES = {"blind": True, "assisted": False}


@blueprint.get("")
@leads
def index() -> str:
    assignments = defaultdict(list)
    for assignment in list_assignments(project()):
        assignments[assignment.paper_id].append(assignment)
    return render_template(
        "papers/index.html",
        papers=list_papers(project()),
        people=list_people(project()),
        assignments=assignments,
    )


@blueprint.post("/assign")
@leads
def assign_papers() -> ResponseReturnValue:
    keys, name = request.form.getlist("paper"), request.form["person"]
    if not keys:
        raise UserError("Tick the papers to assign first.")
    blind = _MODES.get(request.form.get("mode", ""))
    done = assign(project(), keys, name, request.form["scheme"], blind)
    papers = counted(done.blind + done.assisted, "paper")
    flash(f"Assigned {papers} to {name}: {done.blind} blind, {done.assisted} assisted.")
    for warning in done.warnings:
        flash(warning, "warning")
    return back()


@blueprint.get("/<int:paper_id>/original")
@members
def original(paper_id: int) -> Response:
    """Only a PDF opens in the browser, which shows it outside our origin. The rest download."""
    file = original_file(project(), me(), paper_id)
    is_pdf = file.data.startswith(b"%PDF-")
    response = send_file(
        BytesIO(file.data),
        mimetype="application/pdf" if is_pdf else "application/octet-stream",
        as_attachment=not is_pdf,
        download_name=" ".join(file.name.split()),
    )
    # Browsers do not show a PDF under `sandbox`, or without `object-src`.
    policy = "default-src 'none'; object-src 'self'" if is_pdf else "sandbox"
    response.headers["Content-Security-Policy"] = policy
    return response
