"""`results`."""

from pathlib import Path

import click

from annotator.cli.opening import current_project
from annotator.cli.output import output_option
from annotator.cli.terminal import (
    json_option,
    print_json,
    print_table,
    printable,
    progress,
    scheme_option,
    warn,
)
from annotator.domain.errors import UserError
from annotator.exporters.destination import whole_file
from annotator.results.move_tables import whole_tables
from annotator.results.table import Table
from annotator.results.tables import all_tables
from annotator.results.wording import interval_note
from annotator.services.results.counted import counted_units
from annotator.services.results.report import SUFFIXES, Report, make_report, with_moves

_ENDINGS = ", ".join(f".{suffix}" for suffix in SUFFIXES)


@click.command()
@scheme_option
@click.option(
    "--by", default="", metavar="COLUMN", help="A metadata column, year, period:5 or section."
)
@click.option("--grouping", metavar="G", help="Count the groups of this grouping, not the labels.")
@click.option("--compare", nargs=2, metavar="A B", help="Give these two values' difference.")
@output_option(f"Write the tables or the chart to a file that ends in one of {_ENDINGS}.")
@json_option
def results(
    scheme: str,
    by: str,
    grouping: str | None,
    compare: tuple[str, str] | None,
    output: Path | None,
    as_json: bool,
) -> None:
    """Give each label's frequency, counted or estimated from a sample, and sentences' moves."""
    suffix = output.suffix.lower().removeprefix(".") if output else ""
    if output and suffix not in SUFFIXES:
        raise UserError(f"“{output}” does not tell the format. End it in one of {_ENDINGS}.")
    project = current_project()
    with progress("Counting the latest labels") as advance:
        counted = counted_units(project, None, scheme, grouping, on_progress=advance)
    report = with_moves(project, make_report(counted, by, compare))
    if output:
        content = report.file(suffix)
        with whole_file(output) as file:
            file.write(content)
    for caveat in report.caveats:
        warn(caveat.text + " `annotator sample` draws one." * (caveat.key == "no-sample"))
    if as_json:
        print_json(report.as_json())
    else:
        _print(report, output)


def _print(report: Report, output: Path | None) -> None:
    click.echo(printable(report.answer))
    if report.found.group().labelled:
        click.echo(printable(f"{report.basis} {interval_note(report.found)}".strip()))
        _print_tables([] if output else all_tables(report.found, report.pair))
        if moves := report.moves:
            said = [moves.answer(), *(each.text for each in moves.caveats()), moves.overlap]
            click.echo(printable(" ".join(filter(None, said))))
            _print_tables([] if output else whole_tables(moves)[:1])  # the others are long
    if output:
        click.echo(f"Wrote {output}.")


def _print_tables(tables: list[Table]) -> None:
    for table in tables:
        if rows := [[cell.text for cell in row] for row in table.rows]:
            print_table(table.columns, rows, printable(table.title))
