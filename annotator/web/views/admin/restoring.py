"""Restoring a backup from a new project's setup link."""

from flask import Blueprint, flash, redirect, url_for
from flask.typing import ResponseReturnValue

from annotator.domain.errors import NotFoundError, UserError
from annotator.services.accounts.logins import is_setup_link
from annotator.services.admin.restoring_here import unpack_beside
from annotator.web.access import project, public
from annotator.web.server import running_server
from annotator.web.uploads import uploaded_files

blueprint = Blueprint("restoring", __name__)


@blueprint.post("/join/<secret>/restore")
@public
def restore(secret: str) -> ResponseReturnValue:
    server = running_server()
    if not (server and is_setup_link(project(), secret)):
        raise NotFoundError("This link does not set up a new project now, so nothing was restored.")
    if not server.restoring.acquire(blocking=False):
        raise UserError("A backup is being restored already. Wait a moment, and then log in.")
    try:
        server.restored, setup, summary = unpack_beside(project(), *uploaded_files("backup")[0])
    except BaseException:
        server.restoring.release()
        raise
    server.stop()
    if setup:
        flash(f"{summary} It has no lead yet.", "good")
        return redirect(url_for("accounts.join", secret=setup), 303)
    flash(f"{summary} Log in with the name and password that you had in it.", "good")
    return redirect(url_for("accounts.login"), 303)
