"""The labelling page, and the way into it from the queue."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from annotator.services.labelling.desk_page import open_desk, outbox_name
from annotator.services.labelling.queue import take_units
from annotator.web.access import me, members, project
from annotator.web.arguments import integer
from annotator.web.static_files import FOLDER

blueprint = Blueprint("desk", __name__)

# Named in the page, so that the browser fetches them all at once and not import by import.
_MODULES = sorted({each.name for each in FOLDER.glob("js/desk/*.js")} - {"home.js"})
_EMPTY_QUEUE = "The queue has nothing more for you: every unit that is open to you has a label."


@blueprint.get("/desk/<int:assignment_id>")
@members
def page(assignment_id: int) -> str:
    assignment, opening = open_desk(project(), me(), assignment_id, "queue" in request.args)
    return render_template(
        "labelling/page.html",
        assignment=assignment,
        opening=opening,
        outbox=outbox_name(me()),
        modules=_MODULES,
        empty_queue=_EMPTY_QUEUE,
    )


@blueprint.post("/queue/<scheme>")
@members
def queue(scheme: str) -> ResponseReturnValue:
    for assignment, unit in take_units(project(), me(), scheme):
        return redirect(url_for(".page", assignment_id=assignment.id, queue=1, _anchor=unit), 303)
    # Someone who comes from a paper stays in it, where the last label can still be undone.
    if last := request.form.get("assignment", type=integer):
        anchor = request.form.get("unit")
        return redirect(url_for(".page", assignment_id=last, queue="empty", _anchor=anchor), 303)
    flash(_EMPTY_QUEUE)
    return redirect(url_for("home.index"), 303)
