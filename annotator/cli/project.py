"""`init`, `scheme` and `status`."""

from pathlib import Path

import click

from annotator.authoring.ready_made import READY_MADE
from annotator.cli.joining import join, part
from annotator.cli.opening import current_project
from annotator.cli.terminal import json_option, print_json, print_table
from annotator.domain.paper import UnitKind
from annotator.services.admin.launchers import write_launchers
from annotator.services.admin.project_folder import create_project
from annotator.services.overview.status import project_status
from annotator.services.schemes.putting_aside import bring_back, put_aside
from annotator.services.schemes.ready_made import copy_ready_made
from annotator.services.schemes.scheme_files import new_scheme


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
@click.pass_obj
def init(start: Path, folder: Path) -> None:
    """Make a project in DIR, with the shipped schemes and guidelines."""
    folder = start / folder
    create_project(folder).close()
    write_launchers(folder)
    click.echo(f'Made a project in {folder}. Start it with: annotator open "{folder}"')


@click.group()
def scheme() -> None:
    """Make and join schemes, or put one aside."""


scheme.add_command(join)
scheme.add_command(part)


@scheme.command()
@click.argument("name")
@click.option("--unit", type=click.Choice(["sentence", "citation"], case_sensitive=False))
@click.option("--labels", metavar="A,B,C", help="Its labels, with commas between.")
@click.option(
    "--from",
    "ready",
    type=click.Choice(READY_MADE, case_sensitive=False),
    help="Copy a ready-made scheme, instead of giving a unit and labels.",
)
@click.option("--multiple", is_flag=True, help="A unit may have several labels.")
def new(
    name: str, unit: UnitKind | None, labels: str | None, ready: str | None, multiple: bool
) -> None:
    """Write a scheme file and a guideline outline, or copy a ready-made scheme."""
    if ready and unit is None and labels is None:
        files = copy_ready_made(current_project(), name, ready, multiple=multiple)
    elif not ready and unit and labels is not None:
        names = [label.strip() for label in labels.split(",") if label.strip()]
        files = new_scheme(current_project(), name, unit, names, multiple=multiple)
    else:
        raise click.UsageError("Give either --unit and --labels, or --from.")
    for file in files:
        click.echo(f"Wrote {file}")


@scheme.command()
@click.argument("names", metavar="NAME...", nargs=-1, required=True)
def aside(names: tuple[str, ...]) -> None:
    """Take schemes out of the tabs, the plan and the queue. Their labels stay."""
    put_aside(current_project(), names)
    click.echo(f"Put aside: {', '.join(names)}. `annotator scheme use` brings one back.")


@scheme.command()
@click.argument("name")
def use(name: str) -> None:
    """Bring back a scheme that was put aside."""
    bring_back(current_project(), name)
    click.echo(f"“{name}” is in use. Say in the plan who labels it.")


@click.command()
@json_option
def status(as_json: bool) -> None:
    """Show how far the labelling has come."""
    report = project_status(current_project())
    if as_json:
        print_json(report)
        return
    click.echo(
        "Papers: {papers:,}. Sentences: {sentences:,}. Citations: {citations:,}.".format(**report)
    )
    columns = ("units", "labels", "gold", "assignments", "handed_in", "trained_on")
    print_table(
        [
            "Scheme",
            "Units",
            "Labels",
            "Imported or settled",
            "Assignments",
            "Handed in",
            "Trained on",
        ],
        (
            [name, *(f"{each[key]:,}" for key in columns)]
            for name, each in report["schemes"].items()
        ),
    )
