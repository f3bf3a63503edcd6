"""Addresses within this site, and the links that people are sent."""

from urllib.parse import urlencode, urlsplit

from flask import redirect, request, url_for
from werkzeug import Response

from annotator.services.admin.hosts import is_loopback, link_to, shared_addresses
from annotator.web.access import project
from annotator.web.server import running_server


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
    """The lead's own address serves, unless it is one that only this computer can open."""
    server, address = running_server(), project().config.server.public_url or request.url_root
    if server and is_loopback(urlsplit(address).hostname or "") and server.may_switch:
        address = next(iter(shared_addresses(server.settings)), address)
    return link_to(address, secret)
