"""A person's own work."""

from flask import Blueprint, render_template

from annotator.services.labelling.desk_page import outbox_name
from annotator.services.overview.home import own_work
from annotator.web.access import me, members, project
from annotator.web.arguments import page_number

blueprint = Blueprint("home", __name__)


@blueprint.get("/")
@members
def index() -> str:
    work = own_work(project(), me(), page_number(), page_number("handed-in"))
    return render_template("overview/home.html", work=work, outbox=outbox_name(me()))
