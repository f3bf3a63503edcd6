"""The running web server, which a page can open to the network, close again or stop."""

import socket
import threading
from concurrent.futures import Future
from pathlib import Path
from queue import SimpleQueue
from typing import Any

from flask import Flask, current_app, request
from waitress import wasyncore
from waitress.server import create_server

from annotator.domain.errors import UserError
from annotator.services.admin.hosts import NETWORK, THIS_COMPUTER, is_loopback
from annotator.services.admin.serving import note_listening
from annotator.services.core.config import ServerSettings, write_setting
from annotator.services.core.project import Project
from annotator.system.open_files import raise_open_file_limit
from annotator.web.ports import listen


class Server:
    """One project on one port. `run` is for the main thread, and the rest for requests."""

    def __init__(self, project: Project, listener: socket.socket, host: str, by_hand: bool) -> None:
        self.project, self.listener, self.host = project, listener, host
        self.port: int = listener.getsockname()[1]
        self.restored: Path | None = None  # what is to take the project's place
        self.restoring = threading.Lock()
        self._by_hand, self._ending = by_hand, False
        self._moves: SimpleQueue[tuple[str, Future[None]]] = SimpleQueue()
        self._sockets: dict[int, Any] = {}

    @property
    def settings(self) -> ServerSettings:
        return self.project.config.server.model_copy(update={"host": self.host, "port": self.port})

    @property
    def may_switch(self) -> bool:
        """An address or a proxy that someone has set up is theirs to change."""
        arranged = self.settings.behind_proxy or self.settings.public_url
        return not arranged and self.host in (THIS_COMPUTER, "localhost", NETWORK)

    @property
    def may_stop(self) -> bool:
        """Only what a person started, and can start again. A proxy hides who is asking."""
        proxied = self.settings.behind_proxy or (
            self.settings.public_url and is_loopback(self.host)
        )
        return self._by_hand and not proxied

    def prepare(self, app: Flask) -> None:
        app.extensions["server"] = self
        settings = self.settings
        self._waitress: Any = create_server(
            app,
            map=self._sockets,
            sockets=[self.listener],
            threads=8,
            # Half of the files are left for the database, uploads and templates.
            connection_limit=min(500, raise_open_file_limit() // 2),
            max_request_body_size=(settings.upload_megabytes + 1) * 10**6,
            clear_untrusted_proxy_headers=not settings.behind_proxy,
        )

    def run(self) -> None:
        """Until `stop`. The listener stays open, so that browsers wait for a successor."""
        try:
            while not self._ending:
                # `select` fails once more than 1,024 files are open.
                wasyncore.loop(timeout=1, use_poll=True, map=self._sockets, count=1)
                while not self._moves.empty():
                    self._move(*self._moves.get())
        finally:
            self._waitress.task_dispatcher.shutdown()  # lets requests finish
        self._waitress.del_channel()
        for channel in list(self._waitress.active_channels.values()):
            channel.handle_close()

    def stop(self) -> None:
        self._ending = True
        self._waitress.pull_trigger()

    def admit_network(self, admitted: bool) -> None:
        """Now, and on later days."""
        host = NETWORK if admitted else THIS_COMPUTER
        if admitted:  # a fault in the settings must keep it closed, and never keep it open
            write_setting(self.project.folder, "server", "host", host)
        moved: Future[None] = Future()
        self._moves.put((host, moved))
        self._waitress.pull_trigger()
        try:
            moved.result()
        finally:
            note_listening(self.project, self.host, self.port)
            write_setting(self.project.folder, "server", "host", self.host)

    def _move(self, host: str, moved: Future[None]) -> None:
        self._waitress.del_channel()
        self.listener.close()
        try:
            self.listener, self.host = listen(host, self.port), host
            moved.set_result(None)
        except UserError:
            self.listener = listen(self.host, self.port)
            moved.set_exception(
                UserError(
                    f"Another program uses port {self.port}, so nothing was changed. "
                    "Stop Annotator and open it again."
                )
            )
        self.listener.setblocking(False)
        self._waitress.set_socket(self.listener)
        for channel in self._waitress.active_channels.values():
            if is_loopback(self.host) and not is_loopback(channel.addr[0]):
                channel.will_close = True


def running_server() -> Server | None:
    """None where another program serves the application."""
    server: Server | None = current_app.extensions.get("server")
    return server


def is_at_the_server() -> bool:
    """Whether this request comes from the server's own computer."""
    return is_loopback(request.remote_addr or "")
