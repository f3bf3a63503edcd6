"""A person's own work."""

from flask import Blueprint, render_template

from annotator.services.assignments import list_assignments
from annotator.web.access import me, members, project

blueprint = Blueprint("home", __name__)


@blueprint.get("/")
@members
def index() -> str:
    return render_template("home.html", assignments=list_assignments(project(), me()))
