"""Logging in and out, the links that set a password, and one's own account."""

from flask import Blueprint, flash, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from annotator.domain.errors import NotFoundError, UserError
from annotator.services import logins, tokens
from annotator.services.assignments import list_assignments
from annotator.web.access import log_in, me, members, project, public, stay_logged_in
from annotator.web.addresses import go_to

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
    session.clear()
    return redirect(url_for(".login"), 303)


@blueprint.route("/join/<secret>", methods=["GET", "POST"])
@public
def join(secret: str) -> ResponseReturnValue:
    try:
        page = {"invited": logins.invited(project(), secret), "shortest": logins.SHORTEST_PASSWORD}
    except NotFoundError:
        # It is often the only address that an annotator has, so they come back by it.
        return render_template("accounts/used.html"), 404
    if request.method != "POST":
        return render_template("accounts/join.html", **page)
    name, password = request.form.get("name", ""), request.form.get("password", "")
    try:
        log_in(logins.accept_link(project(), secret, name, password))
    except UserError as error:
        return render_template("accounts/join.html", error=error, **page), 400
    return go_to(None if page["invited"] else url_for("papers.index"))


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
