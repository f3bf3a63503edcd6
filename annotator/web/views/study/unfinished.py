"""The lead's page of unfinished papers that nobody is working on."""

from flask import Blueprint, flash, render_template, request
from flask.typing import ResponseReturnValue

from annotator.services.study import unfinished
from annotator.web.access import leads, project
from annotator.web.addresses import back
from annotator.web.arguments import page_number

blueprint = Blueprint("unfinished", __name__, url_prefix="/plan/unfinished")


@blueprint.get("")
@leads
def index() -> str:
    gaps, shown = unfinished.list_unfinished(project(), page_number())
    return render_template("study/unfinished.html", gaps=gaps, shown=shown)


@blueprint.post("/give")
@leads
def give() -> ResponseReturnValue:
    form = request.form
    unfinished.give(project(), form["paper"], form["scheme"], form["person"])
    flash(f"{form['person']} finds {form['paper']} under My work.", "good")
    return back()


@blueprint.post("/leave")
@leads
def leave() -> ResponseReturnValue:
    unfinished.leave(project(), request.form["paper"], request.form["scheme"])
    flash("It stays as it is, and the dashboard stops asking.", "good")
    return back()
