"""`open`."""

import threading
import time
import webbrowser
from contextlib import closing
from pathlib import Path

import click

from annotator.cli.opening import database_faults
from annotator.cli.serve import port_option, run_server, warn_of_problems
from annotator.domain.errors import UserError
from annotator.services.accounts.logins import setup_link
from annotator.services.admin.finding import is_project, is_source, project_for
from annotator.services.admin.hosts import link_to, own_address
from annotator.services.admin.launchers import LAUNCHER, write_launchers
from annotator.services.admin.project_folder import create_project, open_project
from annotator.services.admin.serving import AlreadyServedError, listening
from annotator.services.core.config import ServerSettings
from annotator.services.core.project import Project

_START_SECONDS = 20


@click.command("open")
@click.argument(
    "folder", metavar="[DIR]", required=False, type=click.Path(file_okay=False, path_type=Path)
)
@port_option
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.pass_obj
def open_(start: Path, folder: Path | None, port: int | None, no_browser: bool) -> None:
    """Make or find the project in DIR, serve it, and open it in the browser.

    In a folder that holds other files, a new project gets a folder of its own.
    """
    with database_faults(), closing(_found_or_made(start, folder)) as project:

        def show(settings: ServerSettings) -> threading.Thread:
            address = own_address(settings)
            if secret := setup_link(project, keep_earlier=True):
                address = link_to(address, secret)
            click.echo(f"If no browser opens, go to {address}")
            # Some browsers return only when they are closed.
            browser = threading.Thread(
                target=None if no_browser else webbrowser.open, args=[address], daemon=True
            )
            browser.start()
            return browser

        warn_of_problems(project)
        if not is_source(project.folder):
            write_launchers(project.folder)
            click.echo(f'On another day, double-click "{LAUNCHER}" in {project.folder}')
        try:
            run_server(project, None, port, show, opening=True)
        except AlreadyServedError:
            click.echo(f"{project.folder} is already open.")
            show(_once_listening(project)).join(_START_SECONDS)


def _found_or_made(start: Path, named: Path | None) -> Project:
    folder = project_for(start / (named or ""), look_above=named is None and start == Path())
    if is_project(folder):
        return open_project(folder, lenient=True)
    project = create_project(folder)
    click.echo(f"Made a project in {folder}")
    return project


def _once_listening(project: Project) -> ServerSettings:
    """Two double clicks can come within one start."""
    deadline = time.monotonic() + _START_SECONDS
    while not (settings := listening(project)):
        if time.monotonic() > deadline:
            raise UserError("Its server has not said where it listens. Stop it, and try again.")
        time.sleep(0.1)
    return settings
