"""Practice papers: the lead's page of them, and a person's score."""

from flask import Blueprint, flash, render_template, request
from flask.typing import ResponseReturnValue

from annotator.services.study import practice_and_pilots
from annotator.services.study.plan import get_plan
from annotator.services.study.practice import marked
from annotator.web.access import leads, me, members, project
from annotator.web.addresses import back
from annotator.web.arguments import words_to_find

blueprint = Blueprint("practice", __name__)


@blueprint.get("/plan/practice")
@leads
def index() -> str:
    return render_template(
        "study/practice.html",
        practice=practice_and_pilots.list_practice(project(), words_to_find()),
        plan=get_plan(project()),
    )


@blueprint.post("/plan/practice/give-out")
@leads
def give_out() -> ResponseReturnValue:
    practice_and_pilots.give_out(project(), request.form["paper"], request.form["scheme"])
    flash("The paper is ready for practice. What has no answer is not scored.", "good")
    return back()


@blueprint.post("/plan/practice/exempt/<int:user_id>")
@leads
def exempt(user_id: int) -> ResponseReturnValue:
    practice_and_pilots.exempt(project(), user_id, request.form["scheme"])
    flash("They can begin their papers now.", "good")
    return back()


@blueprint.post("/practice/<int:assignment_id>/again")
@leads
def try_again(assignment_id: int) -> ResponseReturnValue:
    practice_and_pilots.try_again(project(), assignment_id)
    flash("The paper is in their list again, with a clean sheet.", "good")
    return back()


@blueprint.get("/practice/<int:assignment_id>")
@members
def score(assignment_id: int) -> str:
    return render_template("study/score.html", sheet=marked(project(), me(), assignment_id))
