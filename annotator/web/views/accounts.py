"""Logging in and out, and the links that set a password."""

from flask import Blueprint, redirect, render_template, request, session, url_for
from flask.typing import ResponseReturnValue

from annotator.domain.errors import UserError
from annotator.services import logins
from annotator.web.access import log_in, members, project, public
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
    return go_to(request.args.get("next"))


@blueprint.post("/logout")
@members
def logout() -> ResponseReturnValue:
    session.clear()
    return redirect(url_for(".login"), 303)


@blueprint.route("/join/<secret>", methods=["GET", "POST"])
@public
def join(secret: str) -> ResponseReturnValue:
    page = {"invited": logins.invited(project(), secret), "shortest": logins.SHORTEST_PASSWORD}
    if request.method != "POST":
        return render_template("accounts/join.html", **page)
    name, password = request.form.get("name", ""), request.form.get("password", "")
    try:
        log_in(logins.accept_link(project(), secret, name, password))
    except UserError as error:
        return render_template("accounts/join.html", error=error, **page), 400
    return go_to(None)
