"""`serve` and `worker`."""

import gc
import signal
import socket
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

import click

from annotator.cli.opening import current_project
from annotator.cli.terminal import warn
from annotator.services.accounts.logins import setup_link
from annotator.services.admin.disks import unsafe_place
from annotator.services.admin.hosts import link_to, own_address, server_address, shared_addresses
from annotator.services.admin.project_folder import open_project
from annotator.services.admin.restoring_here import SETTINGS_LEFT_OUT, take_over
from annotator.services.admin.serving import note_listening, only_server, usual_port, was_served
from annotator.services.core.config import ServerSettings
from annotator.services.core.project import Project
from annotator.services.schemes.scheme_files import load_edited_files
from annotator.web.app import create_app
from annotator.web.ports import listen, listen_near
from annotator.web.server import Server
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
    warn_of_problems(project)

    def greet(settings: ServerSettings) -> None:
        if secret := setup_link(project):
            link = link_to(server_address(settings), secret)
            click.echo(f"Open this one-time link to create the lead: {link}")

    run_server(project, host, port, greet)


@click.command()
def worker() -> None:
    """Run the learner alone, until Ctrl+C. It needs the same database as the server."""
    project = current_project(lenient=True)
    with _stoppable(), supervised(project, [LEARNER, ENCODER]):
        click.echo("The learner is running. Press Ctrl+C to stop.")
        while True:
            time.sleep(60)


def warn_of_problems(project: Project) -> None:
    for problem in load_edited_files(project):
        warn(f"{problem} Its last good version stays in use.")
    if danger := unsafe_place(project):
        warn(danger)


def run_server(
    project: Project,
    host: str | None,
    port: int | None,
    greet: Callable[[ServerSettings], object],
    *,
    opening: bool = False,
) -> None:
    """`greet` is told where the server listens. For `opening`, any free port will do."""
    host = host or project.config.server.host
    # A service manager gives no terminal, and would undo a stop or leave nobody able to.
    by_hand = opening or bool(sys.stdin and sys.stdin.isatty())
    # PostgreSQL is made for several servers. On SQLite a second one is nearly always a mistake.
    shared = not (opening or project.database.is_sqlite)
    with only_server(project, shared=shared), _stoppable(), ExitStack() as stack:
        server = Server(project, _listener(project, host, port, opening), host, by_hand)
        stack.callback(lambda: server.listener.close())
        server.prepare(create_app(project))
        note_listening(project, host, server.port, as_usual=bool(port))
        _announce(server)
        greet(server.settings)
        while restored := _serve(server):
            project.close()
            take_over(project.folder, restored)
            project = stack.enter_context(closing(open_project(project.folder, lenient=True)))
            click.echo("Restored the backup.")
            if (project.folder / SETTINGS_LEFT_OUT).exists():
                warn(f"Some of its settings were not taken over. They are in {SETTINGS_LEFT_OUT}.")
            server = Server(project, server.listener, server.host, by_hand)
            server.prepare(create_app(project))


def _listener(project: Project, host: str, port: int | None, opening: bool) -> socket.socket:
    if port is not None or not opening:
        return listen(host, project.config.server.port if port is None else port)
    listener = listen_near(host, usual := usual_port(project))
    if usual not in (0, listener.getsockname()[1]) and was_served(project):
        warn(
            f"Another program has the usual port, {usual}, so today's address differs. Earlier "
            "links, and labels that wait in a browser, work again once that port is free."
        )
    return listener


def _announce(server: Server) -> None:
    settings = server.settings
    address = own_address(settings.model_copy(update={"public_url": ""}))
    click.echo(f"Serving {server.project.folder} at {address} (press Ctrl+C to stop)")
    if others := [each for each in shared_addresses(settings)[:1] if each != address]:
        click.echo(f"That address is for this computer. Other people reach it at {others[0]}")


def _serve(server: Server) -> Path | None:
    """Until it stops. Gives the backup that is to take the project's place, if any."""
    learns = server.project.config.learner.enabled
    _keep_saves_quick()
    with watched(server.project, [RUNNER, LEARNER, ENCODER] if learns else [RUNNER]):
        server.run()
    return server.restored


def _keep_saves_quick() -> None:
    gc.freeze()  # collections stop every thread, and need not go through the libraries again
    # After each statement a save waits this long for a thread that is rendering a page.
    sys.setswitchinterval(0.0005)


@contextmanager
def _stoppable() -> Iterator[None]:
    """Log to standard error, and end in good order on Ctrl+C or a request to terminate."""
    start_log()
    signal.signal(signal.SIGTERM, lambda *_: sys.exit(0))
    with suppress(KeyboardInterrupt):
        yield
