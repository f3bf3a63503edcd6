"""What commands print: results on standard output; warnings and progress on standard error."""

import json
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

import click
from rich import box
from rich.console import Console
from rich.progress import MofNCompleteColumn, Progress
from rich.table import Table

from annotator.domain.on_progress import OnProgress

json_option = click.option("--json", "as_json", is_flag=True, help="Print one JSON value.")
scheme_option = click.option("--scheme", required=True, metavar="S", help="The scheme's name.")


def print_json(value: object) -> None:
    click.echo(json.dumps(value, indent=2, allow_nan=False))


def warn(message: str) -> None:
    click.secho(message, fg="yellow", err=True)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]], title: str = "") -> None:
    """Cells are plain text: brackets in them are never read as Rich's markup."""
    table = Table(*headings, title=title or None, title_justify="left", box=box.SIMPLE_HEAD)
    for column in table.columns:
        column.overflow = "fold"
    for row in rows:
        table.add_row(*map(str, row))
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
