"""The lead's dashboard, and what other pages show of the study."""

from flask import Blueprint, render_template

from annotator.services.admin.backups import backup_state
from annotator.services.overview.dashboard import read_dashboard
from annotator.services.overview.notices import Notices, notices_for
from annotator.web.access import leads, me, project

blueprint = Blueprint("dashboard", __name__)


@blueprint.get("/dashboard")
@leads
def index() -> str:
    return render_template(
        "overview/dashboard.html",
        board=read_dashboard(project(), me()),
        backups=backup_state(project()),
    )


@blueprint.app_template_global()
def study_notices() -> Notices:
    return notices_for(project(), me())
