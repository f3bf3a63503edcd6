"""Practice papers: the lead's page of them, an annotator's feedback, and the score."""

from typing import Any

from flask import Blueprint, flash, render_template, request
from flask.typing import ResponseReturnValue

from annotator.services import stages
from annotator.services.plan import get_plan
from annotator.services.practice import feedback, marked
from annotator.web.access import leads, me, members, project
from annotator.web.addresses import back

blueprint = Blueprint("practice", __name__)


@blueprint.get("/plan/practice")
@leads
def index() -> str:
    return render_template(
        "study/practice.html", practice=stages.list_practice(project()), plan=get_plan(project())
    )


@blueprint.post("/plan/practice/give-out")
@leads
def give_out() -> ResponseReturnValue:
    stages.give_out(project(), request.form["paper"], request.form["scheme"])
    flash("The paper is ready for practice. Units with no gold are not scored.", "good")
    return back()


@blueprint.post("/plan/practice/exempt/<int:user_id>")
@leads
def exempt(user_id: int) -> ResponseReturnValue:
    stages.exempt(project(), user_id, request.form["scheme"])
    flash("They can begin their papers now.", "good")
    return back()


@blueprint.post("/practice/<int:assignment_id>/again")
@leads
def try_again(assignment_id: int) -> ResponseReturnValue:
    stages.try_again(project(), assignment_id)
    flash("The paper is in their list again, with a clean sheet.", "good")
    return back()


@blueprint.get("/practice/<int:assignment_id>")
@members
def score(assignment_id: int) -> str:
    return render_template("study/score.html", sheet=marked(project(), me(), assignment_id))


@blueprint.get("/api/v1/assignments/<int:assignment_id>/practice")
@members
def answers(assignment_id: int) -> dict[str, Any]:
    """The gold and its explanation for each practice unit already answered, and the score."""
    return feedback(project(), me(), assignment_id)
