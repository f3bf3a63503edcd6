"""The lead's list of disagreements, and settling them."""

from typing import get_args

from flask import Blueprint, flash, render_template, request
from flask.typing import ResponseReturnValue

from annotator.services import decisions
from annotator.services.disputes import PAGE, View, list_disputes
from annotator.web.access import leads, me, project
from annotator.web.addresses import back
from annotator.web.presenting import chosen_scheme

blueprint = Blueprint("gold", __name__, url_prefix="/disagreements")


@blueprint.get("")
@leads
def index() -> str:
    scheme, page = chosen_scheme(), max(request.args.get("page", 1, type=int), 1)
    view = next((each for each in get_args(View) if each == request.args.get("view")), "open")
    disputes = list_disputes(project(), me(), scheme, view, page)
    return render_template(
        "gold/index.html", scheme=scheme, view=view, page=page, page_size=PAGE, disputes=disputes
    )


@blueprint.post("")
@leads
def decide() -> ResponseReturnValue:
    form = request.form
    decisions.decide(
        project(), me(), form["scheme"], form["unit"], form["label"], reason=form.get("reason", "")
    )
    flash(f"Settled as {form['label']}.")
    return back()
