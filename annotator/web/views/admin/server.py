"""What a lead at the server's own computer can do to it: admit the network, and stop it."""

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from annotator.domain.errors import ForbiddenError
from annotator.services.admin.finding import is_source
from annotator.services.admin.launchers import LAUNCHER, write_launchers
from annotator.web.access import leads, project
from annotator.web.server import is_at_the_server, running_server

blueprint = Blueprint("server", __name__, url_prefix="/server")


@blueprint.app_template_global()
def may_stop_server() -> bool:
    server = running_server()
    return bool(server and server.may_stop and is_at_the_server())


@blueprint.post("/network")
@leads
def network() -> ResponseReturnValue:
    server = running_server()
    if not (server and server.may_switch and is_at_the_server()):
        raise ForbiddenError("Who can reach this server is set on the computer that runs it.")
    admitted = request.form.get("admit") == "yes"
    server.admit_network(admitted)
    if request.form.get("name"):  # the link that was just shown had the old address
        return redirect(url_for("people.new_link"), 307)
    flash(
        "The local network is admitted." if admitted else "The local network is shut out.", "good"
    )
    return redirect(url_for("people.index"), 303)


@blueprint.post("/stop")
@leads
def stop() -> str:
    server = running_server()
    if not (server and may_stop_server()):
        raise ForbiddenError("This server is stopped where it was started, and not from a page.")
    folder = project().folder
    if not is_source(folder):
        write_launchers(folder)
    launcher = LAUNCHER if (folder / LAUNCHER).exists() else None
    page = render_template("admin/stopped.html", folder=folder, launcher=launcher)
    server.stop()
    return page
