"""`demo`."""

import os
from contextlib import closing
from dataclasses import replace

import click

from annotator.cli.serve import host_option, port_option, run_server
from annotator.services.admin.demo import VISITOR, create_demo
from annotator.services.admin.hosts import server_address
from annotator.services.core.config import ProjectSettings, ServerSettings
from annotator.system.scratch import scratch_folder


@click.command()
@host_option
@port_option
def demo(host: str | None, port: int | None) -> None:
    """Serve a throwaway project with invented papers and simulated annotators."""
    os.environ.pop("ANNOTATOR_DATABASE_URL", None)  # simulated labels must never reach a real study
    with scratch_folder() as folder:
        click.echo("Preparing the sample papers…")
        project, password = create_demo(folder)
        named = project.config.model_copy(
            update={"project": ProjectSettings(name="Annotator demo")}
        )

        def greet(settings: ServerSettings) -> None:
            address = server_address(settings)
            click.echo(f"Open {address} and log in as {VISITOR} with the password {password}")
            click.echo("The other annotators are simulated. All is deleted when the demo stops.")

        with closing(project):
            run_server(replace(project, config=named), host, port, greet)
