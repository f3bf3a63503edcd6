"""Putting the web application together."""

import mimetypes
import pkgutil
from datetime import timedelta
from importlib import import_module
from urllib.parse import quote

from flask import Flask, Response, request
from werkzeug.exceptions import SecurityError
from werkzeug.middleware.proxy_fix import ProxyFix
from werkzeug.routing import IntegerConverter, PathConverter

from annotator.services.accounts.logins import is_setup_link
from annotator.services.accounts.tokens import digest
from annotator.services.admin.hosts import is_trusted
from annotator.services.core.project import Project
from annotator.web import views
from annotator.web.access import guard, permission_needed
from annotator.web.cookies import LoginCookies
from annotator.web.errors import explain_errors
from annotator.web.presenting import add_template_functions
from annotator.web.static_files import static_address

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
_LARGEST_REQUEST = 16_000_000  # but for a lead's uploads


class _RowId(IntegerConverter):
    regex = r"[0-9]{1,9}"  # a longer number overflows the database's integers


class _PaperId(PathConverter):
    """A paper's id in a route. It can be any text, such as an address or a file's path."""

    regex = r"(?s:.+)"
    part_isolating = False

    def to_url(self, value: str) -> str:
        # Browsers and proxies tidy away "//", "/./" and "/../".
        is_tidy = not {"", ".", ".."} & set(value.split("/"))
        return quote(value, safe="/" * is_tidy)


def create_app(project: Project) -> Flask:
    # Windows can map .js to text/plain, which browsers refuse to run as a module.
    mimetypes.add_type("text/javascript", ".js")
    app = Flask(__package__, static_url_path=static_address())
    app.extensions["project"] = project
    app.url_map.converters["int"] = _RowId
    app.url_map.converters["paper"] = _PaperId
    app.json.sort_keys = False  # type: ignore[attr-defined]
    _configure(app, project)
    _protect(app, project)
    guard(app)
    explain_errors(app)
    add_template_functions(app)
    for name in view_modules():
        app.register_blueprint(import_module(name).blueprint)
    return app


def view_modules() -> list[str]:
    """The modules of every room in `views`. Each has a `blueprint`."""
    found = pkgutil.walk_packages(views.__path__, f"{views.__name__}.")
    return [module.name for module in found if not module.ispkg]


def _configure(app: Flask, project: Project) -> None:
    app.session_interface = LoginCookies(project.config.server.public_url)
    app.config.update(
        SECRET_KEY=project.secret_key,
        # Cookies ignore ports, so two projects on one computer need different names.
        SESSION_COOKIE_NAME=f"annotator-{digest(project.secret_key)[:8]}",
        SESSION_COOKIE_SAMESITE="Lax",
        SESSION_REFRESH_EACH_REQUEST=False,
        PERMANENT_SESSION_LIFETIME=timedelta(days=30),
        MAX_FORM_PARTS=10_000,
        MAX_FORM_MEMORY_SIZE=2_000_000,
        WTF_CSRF_CHECK_DEFAULT=False,  # `guard` checks, once it knows how the person logged in
        WTF_CSRF_TIME_LIMIT=None,  # tied to the login, so that an outbox never stalls
    )
    if project.config.server.behind_proxy:
        app.wsgi_app = ProxyFix(app.wsgi_app, x_prefix=1)  # type: ignore[method-assign]


def _may_upload(project: Project) -> bool:
    if request.endpoint == "restoring.restore" and request.view_args:
        return is_setup_link(project, request.view_args["secret"])
    return permission_needed() == "lead"


def _protect(app: Flask, project: Project) -> None:
    server = project.config.server

    @app.before_request
    def limit() -> None:
        if not is_trusted(server, request.host):
            raise SecurityError
        if request.endpoint != "static":
            project.database.check_in_place()
        upload = request.mimetype == "multipart/form-data" and _may_upload(project)
        request.max_content_length = server.upload_megabytes * 10**6 if upload else _LARGEST_REQUEST

    @app.after_request
    def add_headers(response: Response) -> Response:
        response.headers.setdefault("Content-Security-Policy", _POLICY)
        if request.endpoint == "static" and response.status_code == 200:
            response.headers["Cache-Control"] = "public, max-age=31536000, immutable"
        response.headers.setdefault("Cache-Control", "no-store")
        response.headers["X-Content-Type-Options"] = "nosniff"
        response.headers["Referrer-Policy"] = "same-origin"
        return response
