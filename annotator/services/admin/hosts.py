"""The names and addresses under which a server is reached."""

import socket
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

from annotator.services.core.config import ServerSettings

_EVERYWHERE = ("0.0.0.0", "::")


def server_address(settings: ServerSettings) -> str:
    """What to type into a browser."""
    host = socket.gethostname() if settings.host in _EVERYWHERE else settings.host
    return settings.public_url or f"http://{f'[{host}]' if ':' in host else host}:{settings.port}"


def link_to(address: str, secret: str) -> str:
    return f"{address.rstrip('/')}/join/{secret}"


def is_trusted(settings: ServerSettings, host: str) -> bool:
    """Whether a request's host is one of this server's names, or a bare address.

    A page elsewhere can point a name of its own at this server, but never a bare address.
    """
    with suppress(ValueError):
        name = urlsplit(f"//{host}").hostname or ""
        own = socket.gethostname().lower()
        known = {"localhost", own, f"{own}.local", settings.host.lower()}
        known |= {urlsplit(settings.public_url).hostname or own}
        return name in known | set(settings.trusted_hosts) or bool(ip_address(name))
    return False
