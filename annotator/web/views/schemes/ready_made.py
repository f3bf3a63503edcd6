"""Reading a ready-made scheme, and taking a copy of it."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from annotator.authoring.ready_made import READY_MADE, ready_scheme, ready_texts
from annotator.domain.scheme import Scheme
from annotator.services.schemes.ready_made import copy_ready_made, free_name
from annotator.web.access import leads, project
from annotator.web.markdown import markdown_html

blueprint = Blueprint("ready_made", __name__, url_prefix="/ready-made")


@blueprint.app_template_global()
def ready_made_schemes() -> list[Scheme]:
    return [ready_scheme(name) for name in READY_MADE]


@blueprint.get("/<ready>")
@leads
def show(ready: str) -> str:
    return render_template(
        "schemes/ready_scheme.html",
        scheme=ready_scheme(ready),
        html=markdown_html(ready_texts(ready)[1]),
    )


@blueprint.post("/<ready>")
@leads
def copy(ready: str) -> ResponseReturnValue:
    name = free_name(project(), ready)
    copy_ready_made(project(), name, ready, multiple=bool(request.form.get("multiple")))
    flash("The scheme is added, and yours to change. Say in the plan who labels it.", "good")
    return redirect(url_for("schemes.labels", name=name), 303)
