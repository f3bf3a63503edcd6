"""The lead's page of second rounds."""

from flask import Blueprint, flash, render_template, request
from flask.typing import ResponseReturnValue

from annotator.services.study import rounds
from annotator.services.study.plan import get_plan
from annotator.web.access import leads, project
from annotator.web.addresses import back
from annotator.web.arguments import words_to_find

blueprint = Blueprint("rounds", __name__, url_prefix="/plan/rounds")


@blueprint.get("")
@leads
def index() -> str:
    return render_template(
        "study/rounds.html",
        rounds=rounds.list_rounds(project(), request.args.get("person", type=int), words_to_find()),
        plan=get_plan(project()),
    )


@blueprint.post("")
@leads
def ask() -> ResponseReturnValue:
    firsts = request.form.getlist("assignment", type=int)
    rounds.ask_again(project(), firsts, request.form.get("days", -1, type=int))
    flash("Each paper comes back to them when its wait is over.", "good")
    return back()


@blueprint.post("/<int:assignment_id>/call-off")
@leads
def call_off(assignment_id: int) -> ResponseReturnValue:
    rounds.call_off(project(), assignment_id)
    flash("That second round is called off.", "good")
    return back()
