"""A new project's first question, and starting alone."""

from flask import Blueprint, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from annotator.authoring.scheme_wording import in_form_words
from annotator.domain.errors import UserError
from annotator.services.core.schemes import get_scheme, names_in_use
from annotator.services.overview import first_steps
from annotator.services.study.first_steps import start_alone
from annotator.services.study.long_introductions import long_introductions
from annotator.services.study.scope_changes import scope_sentence
from annotator.services.study.scope_sizes import read_sizes
from annotator.web.access import leads, me, project
from annotator.web.scheme_form import make_own_scheme

blueprint = Blueprint("first_steps", __name__, url_prefix="/first-steps")


@blueprint.app_template_global()
def study_setup() -> first_steps.Setup | None:
    return first_steps.setup_under_way(project())


@blueprint.app_template_global()
def scope_so_far(scheme: str) -> tuple[str, int]:
    """What the scope takes, in a sentence, and how many introductions look too long."""
    sizes = read_sizes(project(), scheme)
    return scope_sentence(sizes), len(long_introductions(project(), scheme))


@blueprint.route("", methods=["GET", "POST"])
@leads
def index() -> ResponseReturnValue:
    if not (setup := study_setup()):
        return redirect(url_for("schemes.index"), 303)
    if request.method != "POST":
        return _page(names_in_use(project()) if setup.chosen else [], setup.part)
    ticked, part = request.form.getlist("chosen"), request.form.get("part") == "yes"
    try:
        if any(request.form.get(field, "").strip() for field in ("name", "labels")):
            ticked.append(make_own_scheme())
        first_steps.choose_schemes(project(), ticked, part=part)
    except UserError as error:
        return _page(ticked, part, in_form_words(error)), 400
    return redirect(url_for("scope.first" if part and setup.papers else "papers.index"), 303)


def _page(ticked: list[str], part: bool, error: str | None = None) -> str:
    offered = first_steps.offered_schemes(project())
    return render_template(
        "overview/first_steps.html",
        offered=offered,
        own_scopes=first_steps.OWN_SCOPES,
        ticked=ticked,
        part=part,
        error=error,
    )


@blueprint.post("/start")
@leads
def start() -> ResponseReturnValue:
    """For a lead who works alone, whose plan needs no choices: in one scheme, or in all."""
    named = request.form.get("scheme")
    work = start_alone(
        project(), me(), [get_scheme(project(), named).name] if named else names_in_use(project())
    )
    address = url_for("desk.page", assignment_id=work) if work else url_for("home.index")
    return redirect(address, 303)
