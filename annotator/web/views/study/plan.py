"""The study plan: reading what follows from it, changing it, and starting it."""

from typing import Any

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from annotator.domain.errors import UserError
from annotator.domain.plan import Plan
from annotator.services.core.schemes import list_schemes
from annotator.services.study import plan as plans
from annotator.services.study.assignments import list_assignments
from annotator.web.access import leads, me, project

blueprint = Blueprint("plan", __name__, url_prefix="/plan")

# Each number of the form, with what it must be. An empty one takes its default.
_NUMBERS = {
    "per_paper": "The people on each paper must be a whole number from 1 to 20.",
    "sample_people": "The people on each blind paper must be a whole number from 2 to 20.",
    "sample_share": "The blind papers must be from 0 to 100% of the papers.",
    "check_share": "The blind check must be from 0 to 100% of the other papers.",
    "repeat_papers": "The papers to label again must be a whole number from 0 to 1,000.",
    "repeat_days": "The wait must be a whole number of days from 0 to 730.",
    "pass_mark": "The pass mark must be above 0 and at most 100%.",
    "seed": "The seed must be a whole number of up to nine digits.",
}
_PERCENTAGES = ("sample_share", "check_share", "pass_mark")


@blueprint.get("")
@leads
def index() -> str:
    return render_template("study/plan.html", outlook=plans.outlook(project()))


@blueprint.post("")
@leads
def change() -> ResponseReturnValue:
    try:
        plans.change_plan(project(), _base(), **_settings())
    except plans.StalePlanError as error:
        flash(str(error), "error")
        outlook = plans.outlook(project(), **error.merged.settings())
        return render_template("study/plan.html", outlook=outlook, unsaved=True), 409
    if "start" not in request.form:
        flash("The plan is saved.", "good")
        return redirect(url_for(".index"), 303)
    plans.start(project())
    flash("The study has started. Everyone finds their papers under My work.", "good")
    has_work = bool(list_assignments(project(), me()))
    return redirect(url_for("home.index" if has_work else "dashboard.index"), 303)


@blueprint.post("/preview")
@leads
def preview() -> str:
    outlook = plans.outlook(project(), **_settings())
    return render_template("study/outlook.html", outlook=outlook, unsaved=True)


def _base() -> Plan | None:
    try:
        return Plan.model_validate_json(request.form["base"]) if "base" in request.form else None
    except ValueError:
        raise UserError("The form was not understood. Reload the page, and try again.") from None


def _settings() -> dict[str, Any]:
    form = request.form
    settings: dict[str, Any] = {name: name in form for name in ("assisted", "pilot_only")}
    settings["teams"] = {
        scheme.name: tuple(form.getlist(f"team:{scheme.name}", type=int))
        for scheme in list_schemes(project())
    }
    return settings | {name: _number(name) for name in _NUMBERS if name in form}


def _number(name: str) -> Any:
    typed = request.form[name].strip()
    if not typed:
        return Plan.model_fields[name].default
    try:
        value = float(typed) / (100 if name in _PERCENTAGES else 1)
        return getattr(Plan.model_validate({name: value}), name)
    except ValueError:
        raise UserError(f"{_NUMBERS[name]} Nothing was changed.") from None
