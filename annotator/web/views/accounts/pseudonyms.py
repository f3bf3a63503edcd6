"""Replacing a person's name by a pseudonym."""

from flask import Blueprint, render_template, request

from annotator.services.admin.pseudonyms import replace_name
from annotator.services.core.people import get_person
from annotator.web.access import leads, project

blueprint = Blueprint("pseudonyms", __name__, url_prefix="/people")


@blueprint.route("/<int:user_id>/pseudonym", methods=["GET", "POST"])
@leads
def page(user_id: int) -> str:
    """The form, and after it where the old name still stands, which can be shown only once."""
    traces = None
    if request.method == "POST":
        name = get_person(project(), user_id).name
        traces = replace_name(project(), name, request.form["pseudonym"])
    person = get_person(project(), user_id)
    return render_template("accounts/pseudonym.html", person=person, traces=traces)
