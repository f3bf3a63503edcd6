"""Addresses within this site, and the links that people are sent."""

from urllib.parse import urlencode, urlsplit

from flask import redirect, request, url_for
from werkzeug import Response

from annotator.services.admin.hosts import link_to
from annotator.web.access import project


def here() -> str:
    return request.script_root + request.full_path.removesuffix("?")


def page_address(name: str, page: int, path: str | None = None) -> str:
    """The present address, or `path`, with one list turned to another page."""
    others = [pair for pair in request.args.items(multi=True) if pair[0] != name]
    here_path = request.script_root + request.path
    return f"{path or here_path}?{urlencode([*others, (name, page)])}"


def go_to(address: str | None) -> Response:
    """Redirect to the address's path on this site, never to another site."""
    parts = urlsplit(address or "")
    path = "/" + parts.path.lstrip("/\\") if parts.path else url_for("home.index")
    return redirect(f"{path}?{parts.query}" if parts.query else path, 303)


def back() -> Response:
    return go_to(request.referrer)


def invitation_link(secret: str) -> str:
    return link_to(project().config.server.public_url or request.url_root, secret)
