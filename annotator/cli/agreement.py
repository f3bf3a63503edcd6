"""`agreement`: the report of a project or a table, for reading or as JSON."""

import textwrap
from datetime import datetime
from pathlib import Path
from typing import Any

import click

from annotator.agreement.display.digest import screen_tables
from annotator.agreement.display.page import report_file
from annotator.agreement.display.table import Table
from annotator.agreement.display.tables import baseline_name
from annotator.agreement.filters import Filters
from annotator.agreement.report import Report, study_report
from annotator.agreement.study import Study, project_study, table_study
from annotator.agreement.wording import published
from annotator.cli.output import check_output
from annotator.cli.terminal import (
    column_option,
    json_option,
    metadata_option,
    print_json,
    print_table,
    printable,
    warn,
)
from annotator.exporters.destination import whole_file
from annotator.importers.ratings import read_ratings

_MOST_ROWS = 15
_WIDTH = 100
_FILE = click.Path(dir_okay=False, path_type=Path)
_DAY = click.DateTime(["%Y-%m-%d"])


@click.command()
@click.option("--scheme", metavar="S", help="Report on the project's labels in this scheme.")
@click.option("--table", type=_FILE, help="Report on a table of labels. Needs no project.")
@click.option("--multiple", is_flag=True, help="The table's items may have several labels: A; B.")
@column_option
@click.option("--grouping", metavar="G", help="Count labels of one group as the same.")
@click.option("--annotator", "annotators", multiple=True, metavar="NAME", help="Only these people.")
@click.option("--paper", "papers", multiple=True, metavar="ID", help="Only these papers.")
@click.option("--section", "sections", multiple=True, metavar="HEADING", help="Only under these.")
@metadata_option
@click.option("--since", type=_DAY, help="Only labels given on or after this day.")
@click.option("--until", type=_DAY, help="Only labels given on or before this day.")
@click.option("--with-pilot", is_flag=True, help="Count pilot papers too.")
@click.option(
    "--html", type=_FILE, callback=check_output, help="Also write the whole report to this file."
)
@json_option
def agreement(
    scheme: str | None,
    table: Path | None,
    multiple: bool,
    columns: dict[str, str],
    grouping: str | None,
    html: Path | None,
    as_json: bool,
    **filters: Any,
) -> None:
    """Report how far annotators agree. Give --scheme or --table."""
    if table and html and html.resolve() == table.resolve():
        raise click.UsageError(f"{html} is the table itself. Name another file to write.")
    doubt = None
    if table and not scheme:
        read = read_ratings(table.name, table.read_bytes(), multiple=multiple, columns=columns)
        study, doubt = table_study(read), read.doubt
    elif scheme and not table:
        if columns:
            raise click.UsageError("--column is for a table. Give it with --table FILE.")
        study = _project_study(scheme)
        if multiple and not study.multiple:
            raise click.UsageError(f"--multiple is for a table. “{scheme}” takes one label a unit.")
    else:
        raise click.UsageError("Give either --scheme S, for the project, or --table FILE.")
    if doubt:
        warn(doubt)
    report = study_report(study, grouping=grouping, filters=_filters(**filters))
    if html:
        title = table.name if table else (study.scheme and study.scheme.title) or scheme
        with whole_file(html) as file:
            file.write(report_file(report, f"Agreement: {title}").encode())
    if as_json:
        print_json(report)
    else:
        _print_report(report)
    for warning in report["warnings"]:
        if warning != doubt:
            warn(warning)


def _project_study(scheme: str) -> Study:
    # Imported here, since loading the database's libraries would double the time for a table.
    from annotator.cli.opening import current_project
    from annotator.services.core.snapshot import open_snapshot

    with open_snapshot(current_project(), scheme) as snapshot:
        return project_study(snapshot)


def _filters(since: datetime | None, until: datetime | None, **others: Any) -> Filters:
    return Filters(
        since=since.date() if since else None,
        until=until.date() if until else None,
        **others,
    )


def _print_report(report: Report) -> None:
    doubt = ", not known to be independent" if report["items"] and not report["independent"] else ""
    click.secho(report["statement"] + doubt, bold=True)
    _say(report["meaning"])
    if report["grouping"]:
        _say(f"Labels are grouped by {report['grouping']}.")
    if report["filters"]:
        _say(f"Filtered by {'; '.join(report['filters'])}.")
    if report["unfiltered"]:
        _say(f"{baseline_name(report)}: {report['unfiltered']['statement']}.")
    for each in report["published"]:
        _say(published(each))
    for table in screen_tables(report):
        _print_part(table)


def _print_part(table: Table) -> None:
    click.secho(f"\n{table.title}", bold=True)
    _say(table.answer)
    if len(table.columns) > _MOST_ROWS:
        _say("This is too wide to show here. --html and --json have it.")
        return
    rows = ([cell.text for cell in row] for row in table.rows[:_MOST_ROWS])
    print_table(table.columns, rows)
    if len(table.rows) > _MOST_ROWS:
        _say(f"The first {_MOST_ROWS} of {len(table.rows):,} rows. --html and --json have all.")
    for reason in table.reasons:
        _say(f"Undefined: {reason}")
    _say(table.help, dim=True)


def _say(text: str, dim: bool = False) -> None:
    if text:
        click.secho(textwrap.fill(printable(text), _WIDTH), dim=dim)
