"""`release`: frozen bundles to publish."""

from pathlib import Path
from typing import Any

import click

from annotator.cli.export import corpus_options, warn_of_columns
from annotator.cli.opening import current_project
from annotator.cli.output import output_option
from annotator.cli.terminal import json_option, print_json, print_table, progress
from annotator.exporters.registry import CORPUS_FORMATS
from annotator.services.exports import releases
from annotator.services.exports.export_request import ExportRequest
from annotator.services.exports.release_making import make_release
from annotator.services.exports.release_request import ReleaseRequest
from annotator.services.papers.published_columns import list_columns, privacy_warnings
from annotator.storage.tables.releases import Release

_where = output_option("A .zip, or a folder. The default is exports/NAME.zip.")


@click.group()
def release() -> None:
    """Freeze the final and raw labels, guidelines and agreement report, with a data card."""


@release.command()
@click.argument("name")
@click.option(
    "--scheme", "schemes", multiple=True, metavar="S", help="The default is all that have labels."
)
@click.option(
    "--format",
    type=click.Choice(CORPUS_FORMATS, case_sensitive=False),
    default="jsonl",
    help="Of the final labels. The raw labels are always CSV.",
)
@click.option("--description", default="", help="The data card's first lines.")
@click.option("--licence", default="", help="Of the labels, such as “CC BY 4.0”.")
@click.option(
    "--language", default="", metavar="CODES", help="Such as en,de, in place of the papers' own."
)
@corpus_options
@_where
@json_option
def new(
    name: str,
    schemes: tuple[str, ...],
    description: str,
    licence: str,
    language: str,
    output: Path | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Make a release, keep it in the project, and write a copy."""
    project = current_project()
    request = ReleaseRequest(
        name, schemes, ExportRequest("", **options), description, licence, language
    )
    warnings = privacy_warnings(list_columns(project))
    warn_of_columns(warnings)
    with progress("Releasing") as advance:
        made = make_release(project, request, advance)
    click.echo("\n".join([f"The project now keeps “{made.name}”.", *made.summary]), err=as_json)
    path = releases.copy_release(project, made, output)
    if as_json:
        print_json(_json(made) | {"path": str(path), "warnings": warnings})
    else:
        click.echo(f"Wrote {path}.")


@release.command("list")
@json_option
def list_(as_json: bool) -> None:
    """Show the project's releases."""
    found = releases.list_releases(current_project())
    if as_json:
        print_json(list(map(_json, found)))
    elif found:
        print_table(
            ["Release", "Made", "Holds"],
            (
                [
                    x.name,
                    x.created_at.date(),
                    "Withdrawn" if x.withdrawn_at else "\n".join(x.summary),
                ]
                for x in found
            ),
        )
    else:
        click.echo("There is no release yet. `annotator release new NAME` makes one.")


@release.command()
@click.argument("name")
@_where
def copy(name: str, output: Path | None) -> None:
    """Write a release again, byte for byte as it was made."""
    project = current_project()
    path = releases.copy_release(project, releases.get_release(project, name), output)
    click.echo(f"Wrote {path}.")


@release.command()
@click.argument("name")
@click.confirmation_option(prompt="Its files are deleted from the project for good. Go on?")
def withdraw(name: str) -> None:
    """Delete a release's files from the project. Its name cannot be used again."""
    releases.withdraw(current_project(), name)
    click.echo("Withdrawn. Copies in exports/, in backups and elsewhere are as they were.")


def _json(made: Release) -> dict[str, Any]:
    return {
        "name": made.name,
        "created": made.created_at.isoformat(),
        "withdrawn": made.withdrawn_at is not None,
        "bytes": made.size,
        "sha256": made.sha256,
        "summary": made.summary,
    }
