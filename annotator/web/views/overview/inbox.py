"""The lead's page of questions, parked labels and papers handed in."""

from flask import Blueprint, flash, render_template, request
from flask.typing import ResponseReturnValue

from annotator.domain.errors import UserError
from annotator.domain.wording import counted
from annotator.services.labelling import parked, questions
from annotator.services.overview.inbox import read_inbox
from annotator.services.study import assignments
from annotator.web.access import leads, me, project
from annotator.web.addresses import back
from annotator.web.arguments import page_number

blueprint = Blueprint("inbox", __name__, url_prefix="/inbox")


@blueprint.get("")
@leads
def index() -> str:
    numbers = map(page_number, ("page", "parked", "answered"))
    return render_template("overview/inbox.html", inbox=read_inbox(project(), me(), *numbers))


@blueprint.post("/questions/<int:question_id>")
@leads
def answer(question_id: int) -> ResponseReturnValue:
    form = request.form
    questions.answer(project(), me(), question_id, form.get("answer", ""), form.get("base"))
    flash("They find your answer where they asked, and under My work.", "good")
    return back()


@blueprint.post("/parked/<int:parked_id>")
@leads
def settle(parked_id: int) -> ResponseReturnValue:
    dismissing = "dismiss" in request.form
    units = [] if dismissing else request.form.getlist("unit")
    if not units and not dismissing:
        raise UserError("Tick where the label goes first.")
    parked.settle(project(), me(), parked_id, units)
    flash("Dismissed the label." if dismissing else "Placed the label.", "good")
    return back()


@blueprint.post("/assignments/<int:assignment_id>/place")
@leads
def place_all(assignment_id: int) -> ResponseReturnValue:
    flash(f"Placed {counted(parked.place_all(project(), assignment_id), 'label')}.", "good")
    return back()


@blueprint.post("/assignments/<int:assignment_id>/reopen")
@leads
def reopen(assignment_id: int) -> ResponseReturnValue:
    reopened = assignments.reopen(project(), assignment_id)
    flash(f"{reopened.user.name} can label {reopened.paper.key} again.", "good")
    return back()
