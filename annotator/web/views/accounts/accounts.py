"""Logging in and out, the links that set a password, and one's own account."""

from contextlib import suppress

from flask import Blueprint, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from annotator.domain.errors import NotFoundError, UserError
from annotator.services.accounts import logins, tokens
from annotator.services.admin.disks import unsafe_place
from annotator.services.admin.restoring_here import may_restore
from annotator.services.study.assignments import list_assignments
from annotator.web.access import end_login, log_in, me, members, project, public, stay_logged_in
from annotator.web.addresses import go_to
from annotator.web.server import running_server

blueprint = Blueprint("accounts", __name__)


@blueprint.route("/login", methods=["GET", "POST"])
@public
def login() -> ResponseReturnValue:
    if request.method != "POST":
        return render_template("accounts/login.html")
    name, password = request.form.get("name", ""), request.form.get("password", "")
    try:
        log_in(logins.check_login(project(), name, password, request.remote_addr or ""))
    except UserError as error:
        status = 429 if isinstance(error, logins.TooManyAttemptsError) else 401
        return render_template("accounts/login.html", error=error), status
    wanted = request.args.get("next")
    if me().is_lead and wanted in (None, url_for("home.index")):
        wanted = None if list_assignments(project(), me()) else url_for("dashboard.index")
    return go_to(wanted)


@blueprint.post("/logout")
@members
def logout() -> ResponseReturnValue:
    end_login()
    return redirect(url_for(".login"), 303)


@blueprint.route("/join/<secret>", methods=["GET", "POST"])
@public
def join(secret: str) -> ResponseReturnValue:
    name, password = request.form.get("name", ""), request.form.get("password", "")
    page: dict[str, object] = {"secret": secret, "shortest": logins.SHORTEST_PASSWORD}
    try:
        page["invited"] = logins.invited(project(), secret)
        if not page["invited"]:
            page["restorable"] = running_server() and may_restore(project())
            page["danger"] = unsafe_place(project())
        if request.method != "POST":
            return render_template("accounts/join.html", **page)
        log_in(logins.accept_link(project(), secret, name, password))
    except NotFoundError:
        return _used_link(name, password)
    except UserError as error:
        return render_template("accounts/join.html", error=error, **page), 400
    return go_to(None if page["invited"] else url_for("first_steps.index"))


def _used_link(name: str, password: str) -> ResponseReturnValue:
    """Answer a link that was used already. The second click of a double click becomes a login."""
    if password:
        with suppress(UserError):
            log_in(logins.check_login(project(), name, password, request.remote_addr or ""))
            return go_to(None)
    # It is often the only address that an annotator has, so they come back by it.
    return render_template("accounts/used.html"), 404


@blueprint.get("/account")
@members
def own(secret: str | None = None) -> str:
    return render_template(
        "accounts/own.html",
        tokens=tokens.count_api_tokens(project(), me()),
        shortest=logins.SHORTEST_PASSWORD,
        secret=secret,
    )


@blueprint.post("/account/password")
@members
def change_password() -> ResponseReturnValue:
    present, new = request.form["present"], request.form["password"]
    stay_logged_in(logins.change_password(project(), me(), present, new, request.remote_addr or ""))
    flash("Your password is changed.", "good")
    return redirect(url_for(".own"), 303)


@blueprint.post("/account/tokens")
@members
def new_token() -> str:
    return own(tokens.new_api_token(project(), me().name))


@blueprint.post("/account/tokens/revoke")
@members
def revoke() -> ResponseReturnValue:
    tokens.revoke_tokens(project(), me().name)
    flash("Your tokens no longer work.", "good")
    return redirect(url_for(".own"), 303)
