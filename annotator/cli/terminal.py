"""Options that commands share, and printing. Warnings and progress go to standard error."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial

import click
from rich import box
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table

from annotator.domain.on_progress import OnProgress

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")
scheme_option = click.option("--scheme", required=True, metavar="S", help="The scheme's name.")


def pairs(
    _context: object,
    option: click.Parameter,
    given: Sequence[str],
    split: Callable[..., list[str]] = str.split,
) -> dict[str, str]:
    """The callback of a repeated option whose values are of the form KEY=VALUE."""
    if wrong := [pair for pair in given if "=" not in pair]:
        raise click.BadParameter(f"“{wrong[0]}” is not of the form {option.metavar}.")
    return {key.strip(): value.strip() for key, value in (split(pair, "=", 1) for pair in given)}


metadata_option = click.option(
    "--metadata", multiple=True, metavar="KEY=VALUE", callback=pairs, help="Only papers with this."
)
column_option = click.option(
    "--column",
    "columns",
    multiple=True,
    metavar="HEADING=ROLE",
    callback=partial(pairs, split=str.rsplit),
    help="Say what a table's column is: text, document, item, annotator-labels, label, annotator, "
    "unused, or another of the manual's columns.",
)


def printable(text: str) -> str:
    """A terminal would obey the control characters in a user's text. Line ends stay."""
    return re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", text)


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2, allow_nan=False))


def warn(message: str) -> None:
    click.secho(printable(message), fg="yellow", err=True)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], title: str = "") -> None:
    """Cells are plain text: brackets in them are never read as Rich's markup."""
    table = Table(
        *map(printable, headings), title=title or None, title_justify="left", box=box.SIMPLE_HEAD
    )
    for column in table.columns:
        column.overflow = "fold"
    for row in rows:
        table.add_row(*(printable(str(cell)) for cell in row))
    console = Console(markup=False, emoji=False, highlight=False)
    if not console.is_terminal:
        console.width = 200
    console.print(table)


@contextmanager
def progress(description: str) -> Iterator[OnProgress]:
    """Gives a function to call with how much is done of how much."""
    console = Console(stderr=True)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    with Progress(
        *columns,
        console=console,
        transient=True,
        redirect_stdout=False,
        disable=not console.is_terminal,
    ) as bars:
        task = bars.add_task(description, total=None)
        yield lambda done, total: bars.update(task, completed=done, total=total)
