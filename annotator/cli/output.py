"""The options of commands that write a corpus: in which format, and where."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import click

from annotator.domain.template import OWN_FOLDER, is_own_file
from annotator.exporters.registry import FORMATS

Decorator = Callable[[Callable[..., Any]], Callable[..., Any]]


def format_option(names: Sequence[str]) -> Decorator:
    return click.option(
        "--format",
        type=click.Choice(names, case_sensitive=False),
        help="The default goes by the output's suffix, or is jsonl.",
    )


def output_option(help: str, required: bool = False) -> Decorator:
    return click.option(
        "-o",
        "--output",
        type=click.Path(path_type=Path),
        callback=check_output,
        metavar="PATH",
        required=required,
        help=help,
    )


def check_output(context: click.Context, _option: object, path: Path | None) -> Path | None:
    if path == Path("-"):
        raise click.BadParameter("This cannot go to standard output. Name a file.")
    folders = context.obj, context.obj / OWN_FOLDER  # a command finds its project in either
    if path and any(is_own_file(folder, path) for folder in folders):
        raise click.BadParameter(f"{path} belongs to the project itself. Name another file.")
    return path


def chosen_format(given: str | None, output: Path | None, names: Sequence[str]) -> str:
    """Refuses one that is not installed, before any work is done for it."""
    name = _named_format(given, output, names)
    FORMATS[name].check_installed()
    return name


def _named_format(given: str | None, output: Path | None, names: Sequence[str]) -> str:
    if given or output is None:
        return given or "jsonl"
    for name in names:
        if FORMATS[name].is_table and output.suffix.lower() == FORMATS[name].suffix:
            return name
    if output.is_dir() and not output.suffix:
        return "jsonl"
    raise click.UsageError(f"“{output}” does not tell the format. Choose from: {', '.join(names)}.")
