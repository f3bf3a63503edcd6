"""`export`, and the options that it shares with `release`."""

from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

import click

from annotator.cli.opening import current_project
from annotator.cli.output import chosen_format, format_option, output_option
from annotator.cli.terminal import (
    json_option,
    metadata_option,
    print_json,
    progress,
    scheme_option,
    warn,
)
from annotator.domain.gold import GOLD_RULES
from annotator.exporters.registry import CORPUS_FORMATS
from annotator.services.exports.export_request import ExportRequest
from annotator.services.exports.exports import export_to

Command = TypeVar("Command", bound=Callable[..., Any])


_CORPUS_OPTIONS = (
    click.option(
        "--rule",
        type=click.Choice(GOLD_RULES),
        default="default",
        help="Which labels count as final.",
    ),
    click.option("--grouping", metavar="G", help="Write each label's group in its place."),
    click.option("--paper", "papers", multiple=True, metavar="ID", help="Only these papers."),
    metadata_option,
    click.option(
        "--without-annotator",
        "without_annotators",
        multiple=True,
        metavar="NAME",
        help="Leave out this person's labels.",
    ),
    click.option("--split", default="", metavar="80/10/10", help="Train, dev and test, by paper."),
    click.option("--seed", default=0, help="Another seed gives another split."),
    click.option(
        "--text/--no-text",
        "with_text",
        default=True,
        help="Without text, positions and checksums stand in for it. See `annotator rebuild`.",
    ),
)


def warn_of_columns(warnings: list[str]) -> None:
    for warning in warnings:
        warn(f"{warning} `annotator metadata --withhold COLUMN` keeps a column out.")


def corpus_options(command: Command) -> Command:
    for option in reversed(_CORPUS_OPTIONS):
        command = option(command)
    return command


@click.command()
@scheme_option
@click.option(
    "--what",
    type=click.Choice(["gold", "labels"]),
    default="gold",
    help="The final labels (gold), or every annotator's.",
)
@format_option(CORPUS_FORMATS)
@output_option("A file; for scixml and webanno, a folder or a .zip. The default is in exports/.")
@click.option(
    "--include",
    type=click.Choice(["pilot", "practice", "training"]),
    multiple=True,
    help="Also these papers, which otherwise stay out.",
)
@click.option(
    "--context",
    default="",
    metavar="N|paragraph",
    help="Add N sentences on each side of each unit, or the rest of its paragraph.",
)
@click.option(
    "--beside", multiple=True, metavar="S", help="Add this scheme's final label to each row."
)
@click.option("--weights", is_flag=True, help="Add each drawn unit's weight and stratum.")
@corpus_options
@json_option
def export(format: str | None, output: Path | None, as_json: bool, **options: Any) -> None:
    """Write the final labels, or every annotator's. Suggestions are never exported."""
    request = ExportRequest(format=chosen_format(format, output, CORPUS_FORMATS), **options)
    with progress("Exporting") as advance:
        outcome = export_to(current_project(), request, output, advance)
    warn_of_columns(outcome["warnings"])
    if as_json:
        print_json(outcome)
    else:
        click.echo("\n".join([*outcome["summary"], f"Wrote {outcome['path']}."]))
