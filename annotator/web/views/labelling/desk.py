"""The labelling page, and the way into it from the queue."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from annotator.services.labelling.desk_page import OutOfScopeError, open_desk, outbox_name
from annotator.services.labelling.queue import take_units
from annotator.web.access import me, members, project
from annotator.web.static_files import FOLDER
from annotator.web.views.labelling.desk_api import with_original

blueprint = Blueprint("desk", __name__)

# Named in the page, so that the browser fetches them all at once and not import by import.
_MODULES = sorted({each.name for each in FOLDER.glob("js/desk/*.js")} - {"home.js"})
_EMPTY_QUEUE = "The queue has nothing more for you: all that is open to you has a label."


@blueprint.get("/desk/<int:assignment_id>")
@members
def page(assignment_id: int) -> ResponseReturnValue:
    try:
        assignment, opening = open_desk(project(), me(), assignment_id, "queue" in request.args)
    except OutOfScopeError as error:
        flash(str(error))
        return redirect(url_for("home.index"), 303)
    return render_template(
        "labelling/page.html",
        assignment=assignment,
        opening=with_original(assignment, opening),
        outbox=outbox_name(me()),
        modules=_MODULES,
        empty_queue=_EMPTY_QUEUE,
    )


@blueprint.post("/queue/<scheme>")
@members
def queue(scheme: str) -> ResponseReturnValue:
    for assignment, unit in take_units(project(), me(), scheme):
        return redirect(url_for(".page", assignment_id=assignment.id, queue=1, _anchor=unit), 303)
    flash(_EMPTY_QUEUE)
    return redirect(url_for("home.index"), 303)
