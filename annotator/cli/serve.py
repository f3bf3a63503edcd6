"""`serve` and `worker`."""

import errno
import gc
import signal
import socket
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

import click
from filelock import FileLock, Timeout
from waitress.server import create_server

from annotator.cli.opening import current_project
from annotator.cli.terminal import warn
from annotator.domain.errors import UserError
from annotator.services.accounts.logins import setup_link
from annotator.services.admin.disks import unsafe_place
from annotator.services.admin.hosts import link_to, server_address
from annotator.services.core.project import Project
from annotator.services.schemes.scheme_files import load_edited_files
from annotator.system.open_files import raise_open_file_limit
from annotator.web.app import create_app
from annotator.worker.database_watch import watched
from annotator.worker.log import start_log
from annotator.worker.supervisor import ENCODER, LEARNER, RUNNER, supervised

host_option = click.option("--host", metavar="H", help="The address to listen on.")
port_option = click.option(
    "--port", type=click.IntRange(0, 65535), metavar="N", help="0 takes any free port."
)


@click.command()
@host_option
@port_option
def serve(host: str | None, port: int | None) -> None:
    """Run the web server, the learner and the job runner, until Ctrl+C."""
    project = current_project(lenient=True)
    for problem in load_edited_files(project):
        warn(f"{problem} Its last good version stays in use.")
    if danger := unsafe_place(project):
        warn(danger)

    def greet(address: str) -> None:
        if secret := setup_link(project):
            click.echo(f"Open this one-time link to create the lead: {link_to(address, secret)}")

    run_server(project, host, port, greet)


@click.command()
def worker() -> None:
    """Run the learner alone, until Ctrl+C. It needs the same database as the server."""
    project = current_project(lenient=True)
    with _stoppable(), supervised(project, [LEARNER, ENCODER]):
        click.echo("The learner is running. Press Ctrl+C to stop.")
        while True:
            time.sleep(60)


def run_server(
    project: Project, host: str | None, port: int | None, greet: Callable[[str], None]
) -> None:
    """`greet` is given the server's address once it listens."""
    settings = project.config.server
    host, port = host or settings.host, settings.port if port is None else port
    children = [RUNNER, LEARNER, ENCODER] if project.config.learner.enabled else [RUNNER]
    with _only_server(project), _listening(host, port) as listener, _stoppable():
        server = create_server(
            create_app(project),
            sockets=[listener],
            threads=8,
            # Half of the files are left for the database, uploads and templates.
            connection_limit=min(500, raise_open_file_limit() // 2),
            asyncore_use_poll=True,  # `select` fails once more than 1,024 files are open
            max_request_body_size=(settings.upload_megabytes + 1) * 10**6,
            clear_untrusted_proxy_headers=not settings.behind_proxy,
        )
        bound = {"host": host, "port": listener.getsockname()[1]}
        address = server_address(settings.model_copy(update=bound | {"public_url": ""}))
        click.echo(f"Serving {project.folder} at {address} (press Ctrl+C to stop)")
        if settings.public_url:
            click.echo(f"Other people reach it at {settings.public_url}")
        greet(settings.public_url or address)
        _keep_saves_quick()
        with watched(project, children):
            server.run()


def _keep_saves_quick() -> None:
    gc.freeze()  # collections stop every thread, and need not go through the libraries again
    # After each statement a save waits this long for a thread that is rendering a page.
    sys.setswitchinterval(0.0005)


@contextmanager
def _only_server(project: Project) -> Iterator[None]:
    """PostgreSQL is made for several servers. On SQLite a second one is nearly always a mistake."""
    lock = FileLock(project.data / "serve.lock")
    try:
        if project.database.is_sqlite:
            lock.acquire(blocking=False)
    except Timeout:
        raise UserError(
            f"{project.folder} is already being served. Use that server, or stop it first."
        ) from None
    try:
        yield
    finally:
        lock.release()


def _listening(host: str, port: int) -> socket.socket:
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


@contextmanager
def _stoppable() -> Iterator[None]:
    """Log to standard error, and end in good order on Ctrl+C or a request to terminate."""
    start_log()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with suppress(KeyboardInterrupt):
        yield
