"""Listening on a port."""

import errno
import os
import socket
from contextlib import suppress

from annotator.domain.errors import UserError

_NEIGHBOURS = 20


def listen(host: str, port: int) -> socket.socket:
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        return socket.create_server((host, port), family=family, backlog=1024)
    except OSError as error:
        if error.errno == errno.EADDRINUSE:
            raise UserError(
                f"Port {port} is in use by another program. Choose another with --port."
            ) from None
        raise UserError(
            f"Cannot listen on {host}:{port}: {error.strerror}. Check --host and --port."
        ) from None


def listen_near(host: str, port: int) -> socket.socket:
    """On this port if it is free, or else on the next that is, so that days are alike."""
    for each in range(port, min(port + _NEIGHBOURS, 2**16)):
        with suppress(OSError, UserError):
            _check_unused(each)
            return listen(host, each)
    return listen(host, 0)


def _check_unused(port: int) -> None:
    """Windows and macOS give a port out twice: once for one address, and once for all."""
    for host in ("0.0.0.0", "127.0.0.1"):
        with socket.socket() as trial:
            if os.name == "posix":  # or the last server's closed connections would count
                trial.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
            trial.bind((host, port))
