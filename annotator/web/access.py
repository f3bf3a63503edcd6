"""Who may reach which route. A route that declares no permission is closed to everyone."""

import secrets
from collections.abc import Callable
from typing import Any, Literal, TypeVar, cast

from flask import Flask, Request, abort, current_app, redirect, request, session, url_for
from flask.typing import ResponseReturnValue
from flask_login import LoginManager, UserMixin, current_user, login_user
from flask_wtf.csrf import CSRFError, CSRFProtect, validate_csrf
from wtforms import ValidationError

from annotator.domain.errors import ForbiddenError
from annotator.services.accounts.logins import log_out, user_for_api_token, user_for_login_key
from annotator.services.accounts.tokens import digest
from annotator.services.core.project import Project
from annotator.storage.tables.people import User

Permission = Literal["public", "member", "lead"]
View = TypeVar("View", bound=Callable[..., Any])


def _declares(permission: Permission) -> Callable[[View], View]:
    def declare(view: View) -> View:
        view.__dict__["permission"] = permission
        return view

    return declare


public = _declares("public")
members = _declares("member")
leads = _declares("lead")


class _Login(UserMixin):  # type: ignore[misc]
    def __init__(self, user: User) -> None:
        self.user, self.id = user, user.login_key


def project() -> Project:
    return cast(Project, current_app.extensions["project"])


def me() -> User:
    """The person behind this request, on a route for members or leads."""
    return cast(User, current_user.user)


def visitor() -> User | None:
    return cast(User | None, getattr(current_user, "user", None))


def log_in(user: User) -> None:
    session.clear()  # drops the last person's CSRF token, so that their open tabs cannot post
    session.permanent = True
    session["login"] = secrets.token_hex(16)
    if request.form.get("csrf_token"):
        session["came_by"] = _form_digest()
    stay_logged_in(user)


def end_login() -> None:
    """No copy of this browser's cookie works afterwards."""
    if _bearer(request) is None:
        log_out(project(), me(), _login_id())
    session.clear()


def _login_id() -> str:
    """Tells a person's logins apart. A cookie that has no id takes its CSRF secret for one."""
    return str(session.setdefault("login", session.get("csrf_token", "")))


def _form_digest() -> str:
    form = request.form
    return digest(f"{request.path} {form.get('csrf_token')} {form.get('name')}")[:16]


def stay_logged_in(user: User) -> None:
    """After a change of password, which ends all of a person's logins. Open tabs go on saving."""
    login_user(_Login(user))


def permission_needed() -> Permission | None:
    return getattr(current_app.view_functions.get(request.endpoint or ""), "permission", None)


def guard(app: Flask) -> None:
    logins = LoginManager(app)
    logins.session_protection = None  # it only marks logins as stale, which nothing here asks
    logins.user_loader(_from_cookie)
    logins.request_loader(_from_token)
    csrf = CSRFProtect(app)

    @app.before_request
    def check() -> ResponseReturnValue | None:
        if request.endpoint in (None, "static"):
            return None
        permission = permission_needed()
        if permission != "public" and visitor() is None:
            abort(401, "Log in, or send an API token.")
        if permission is None or (permission == "lead" and not me().is_lead):
            raise ForbiddenError("Only the project's lead can do this.")
        # Another site cannot make a browser send a bearer token, so those need no CSRF token.
        if request.method in ("GET", "HEAD", "OPTIONS") or _bearer(request) is not None:
            return None
        # A second click on the button that has just logged the person in, and changed their token.
        if permission == "public" and visitor() and session.get("came_by") == _form_digest():
            return redirect(url_for("home.index"), 303)
        if token := request.headers.get("X-CSRFToken"):
            _check_token(token)
        else:
            csrf.protect()
        return None


def _check_token(token: str) -> None:
    """Unlike `protect`, this asks for no referrer: another site cannot set the header."""
    try:
        validate_csrf(token)
    except ValidationError as error:
        raise CSRFError(str(error)) from None


def _bearer(incoming: Request) -> str | None:
    given = incoming.authorization
    return (given.token or "") if given and given.type == "bearer" else None


def _from_cookie(key: str) -> _Login | None:
    if _bearer(request) is not None:
        return None
    user = user_for_login_key(project(), key, _login_id())
    return _Login(user) if user else None


def _from_token(incoming: Request) -> _Login | None:
    token = _bearer(incoming)
    user = user_for_api_token(project(), token) if token else None
    return _Login(user) if user else None
