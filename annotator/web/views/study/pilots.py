"""Setting papers apart for practice or a pilot, and opening papers for discussion."""

from flask import Blueprint, abort, flash, render_template, request
from flask.typing import ResponseReturnValue

from annotator.domain.snapshot import Purpose
from annotator.domain.wording import listed
from annotator.services.study import discussion, practice_and_pilots
from annotator.services.study.plan import get_plan
from annotator.web.access import leads, project
from annotator.web.addresses import back
from annotator.web.arguments import page_number, words_to_find
from annotator.web.presenting import flash_warnings

blueprint = Blueprint("pilots", __name__, url_prefix="/plan")

_PURPOSES: dict[Purpose, str] = {
    "practice": "is now a practice paper.",
    "pilot": "is now a pilot paper.",
    "corpus": "now counts in the corpus, like any other paper.",
}


@blueprint.get("/pilot")
@leads
def index() -> str:
    return render_template(
        "study/pilots.html",
        pilots=practice_and_pilots.list_pilots(
            project(), words_to_find(), page_number(), page_number("ready")
        ),
        plan=get_plan(project()),
    )


@blueprint.post("/purpose")
@leads
def set_purpose() -> ResponseReturnValue:
    key = request.form["paper"]
    purpose = next((each for each in _PURPOSES if each == request.form["purpose"]), None)
    if purpose is None:
        abort(400)
    warnings = practice_and_pilots.set_purpose(project(), [key], purpose)
    flash(f"{key} {_PURPOSES[purpose]}", "good")
    flash_warnings(warnings)
    return back()


@blueprint.post("/discussion/open")
@leads
def open_discussion() -> ResponseReturnValue:
    if blind := discussion.open_discussion(
        project(), request.form["paper"], request.form["scheme"]
    ):
        flash(
            f"It is open, but not yet for {listed(blind)}, still labelling this paper blind in "
            "another scheme or round. Each finds it under My work once that is handed in.",
            "warning",
        )
    else:
        flash("Those who labelled the paper now find it under My work, with all labels.", "good")
    return back()


@blueprint.post("/discussion/close")
@leads
def close_discussion() -> ResponseReturnValue:
    discussion.close_discussion(project(), request.form["paper"], request.form["scheme"])
    flash("The discussion is closed.", "good")
    return back()
