"""The lead's page of people, and inviting them."""

from flask import Blueprint, render_template, request

from annotator.services.logins import add_user, reset_link
from annotator.services.people import list_people
from annotator.web.access import leads, project
from annotator.web.addresses import invitation_link

blueprint = Blueprint("people", __name__, url_prefix="/people")


@blueprint.get("")
@leads
def index() -> str:
    return _page()


@blueprint.post("")
@leads
def invite() -> str:
    name, is_lead = request.form["name"], request.form.get("role") == "lead"
    return _page(name, add_user(project(), name, "lead" if is_lead else "annotator"))


@blueprint.post("/link")
@leads
def new_link() -> str:
    return _page(request.form["name"], reset_link(project(), request.form["name"]))


def _page(invited: str = "", secret: str | None = None) -> str:
    """A link is shown in the reply itself and never again, as only its hash is kept."""
    return render_template(
        "people/index.html",
        people=list_people(project(), removed=True),
        invited=invited,
        link=secret and invitation_link(secret),
    )
