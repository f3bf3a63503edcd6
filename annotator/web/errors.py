"""Turning errors into pages, or into JSON for the API."""

from flask import Flask, current_app, flash, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue
from flask_wtf.csrf import CSRFError
from sqlalchemy.exc import OperationalError
from werkzeug.exceptions import HTTPException, SecurityError

from annotator.domain.errors import ForbiddenError, NotFoundError, UserError
from annotator.domain.wording import without_commands
from annotator.services.core.blindness import BlindError
from annotator.services.core.faults import explain_database_fault
from annotator.web.access import me
from annotator.web.addresses import back, here

_MESSAGES = {
    404: "There is no such page.",
    500: "Something went wrong on the server. What was saved before is kept.",
}


def explain_errors(app: Flask) -> None:
    app.add_template_filter(without_commands)  # for the messages that jobs have stored
    app.register_error_handler(UserError, _user_error)
    app.register_error_handler(HTTPException, _http_error)
    app.register_error_handler(OperationalError, _database_error)


def _is_api() -> bool:
    return request.path.startswith("/api/")


def _reply(message: str, status: int, **details: object) -> ResponseReturnValue:
    if _is_api():
        return {"error": message} | details, status
    return render_template("error.html", message=without_commands(message), status=status), status


def _user_error(error: UserError) -> ResponseReturnValue:
    if isinstance(error, BlindError) and me().is_lead and not _is_api():
        return render_template("blind.html", papers=error.papers), 403
    if isinstance(error, ForbiddenError):
        return _reply(str(error), 403)
    if isinstance(error, NotFoundError):
        return _reply(str(error), 404)
    if request.method == "POST" and request.referrer and not _is_api():
        flash(without_commands(str(error)), "error")
        return back()
    return _reply(str(error), 400)


def _http_error(error: HTTPException) -> ResponseReturnValue:
    status = error.code or 500
    if isinstance(error, SecurityError):
        message = (
            "This server does not answer to that name. Add it to trusted_hosts in config.toml."
        )
        return message, status, {"Content-Type": "text/plain; charset=utf-8"}
    if isinstance(error, CSRFError):
        message = (
            "This page is from an earlier login, so nothing was changed. Reload it and try again."
        )
        return _reply(message, status, stale_login=True)
    if status == 401 and not _is_api():
        return redirect(url_for("accounts.login", next=here() if request.method == "GET" else None))
    if status == 413:
        most = (request.max_content_length or 0) // 10**6
        return _reply(f"That is too large, so nothing was stored. The limit is {most} MB.", status)
    return _reply(_MESSAGES.get(status) or error.description or error.name, status)


def _database_error(error: OperationalError) -> ResponseReturnValue:
    message = explain_database_fault(error)
    if _is_api() or request.endpoint == "site.health":
        return {"error": message}, 503
    # `render_template` would look up who is logged in.
    return current_app.jinja_env.get_template("unavailable.html").render(message=message), 503
