"""The names and addresses under which a server is reached."""

import socket
from contextlib import suppress
from ipaddress import ip_address
from urllib.parse import urlsplit

import psutil

from annotator.services.core.config import ServerSettings

THIS_COMPUTER = "127.0.0.1"
NETWORK = "0.0.0.0"
_EVERYWHERE = (NETWORK, "::")
# How the adapters of containers, virtual machines and tunnels begin. Few colleagues are on those.
_VIRTUAL = ("br-", "bridge", "docker", "tun", "utun", "vbox", "veth", "virbr", "virtualbox", "vm")


def server_address(settings: ServerSettings) -> str:
    """What to type into a browser."""
    host = socket.gethostname() if settings.host in _EVERYWHERE else settings.host
    return settings.public_url or f"http://{f'[{host}]' if ':' in host else host}:{settings.port}"


def own_address(settings: ServerSettings) -> str:
    """What a browser on the server's computer opens, whether or not the network is admitted."""
    if settings.behind_proxy:
        return server_address(settings)
    host = {NETWORK: THIS_COMPUTER, "::": "::1"}.get(settings.host, settings.host)
    return server_address(settings.model_copy(update={"host": host, "public_url": ""}))


def shared_addresses(settings: ServerSettings) -> list[str]:
    """What other computers can open, the likeliest first. Few networks know a laptop's name."""
    if settings.public_url or settings.host != NETWORK:
        reached = settings.public_url or not is_loopback(settings.host)
        return [server_address(settings)] if reached else []
    up = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = sorted(
        (name.lower().startswith(_VIRTUAL), ip.is_link_local, str(ip))
        for name, addresses in psutil.net_if_addrs().items()
        for each in addresses
        if name in up and each.family == socket.AF_INET
        if not (ip := ip_address(each.address)).is_loopback
    )
    return [f"http://{ip}:{settings.port}" for *_, ip in found]


def is_loopback(host: str) -> bool:
    with suppress(ValueError):
        return ip_address(host).is_loopback
    return host == "localhost"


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
