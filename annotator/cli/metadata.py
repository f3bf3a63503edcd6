"""`metadata`: the table of facts about papers, in and out."""

from dataclasses import asdict
from pathlib import Path

import click

from annotator.cli.opening import current_project
from annotator.cli.output import chosen_format, output_option
from annotator.cli.terminal import json_option, print_json, print_table, progress, warn
from annotator.exporters.registry import FORMATS, UNTYPED_FORMATS, write_table
from annotator.services.core.paper_metadata import project_metadata
from annotator.services.papers.list_reports import missing_papers
from annotator.services.papers.metadata_upload import apply_table
from annotator.services.papers.published_columns import Column, choose_columns, list_columns


@click.command()
@click.argument("table", required=False, type=click.Path(dir_okay=False, path_type=Path))
@output_option("Write the papers' table to this .csv, .xlsx or .jsonl file, to fill in.")
@click.option("--columns", is_flag=True, help="Show which columns go into exports and releases.")
@click.option("--publish", multiple=True, metavar="COLUMN", help="Put this column into them.")
@click.option("--withhold", multiple=True, metavar="COLUMN", help="Keep this column out of them.")
@click.option("--missing", is_flag=True, help="Show the listed papers that have no text yet.")
@json_option
def metadata(
    table: Path | None,
    output: Path | None,
    columns: bool,
    publish: tuple[str, ...],
    withhold: tuple[str, ...],
    missing: bool,
    as_json: bool,
) -> None:
    """Give papers the DOI, licence, venue or any other column of TABLE. Without it, show them.

    A row names its paper under `document`, or by its DOI. An empty cell changes nothing, and a
    lone - clears. Columns that look like notes or file paths are withheld until you publish them.
    TABLE may also be a reference list, whose entries wait for papers that are not here yet.
    """
    if table and output:
        raise click.UsageError("Give either TABLE, to read, or -o, to write.")
    if missing and (table or columns or publish or withhold):
        raise click.UsageError("--missing goes only with -o or --json.")
    project = current_project()
    if columns or publish or withhold:
        if table or output:
            raise click.UsageError("Read or write the table first, and then choose its columns.")
        if publish or withhold:
            choose_columns(project, publish, withhold)
        _show_columns(list_columns(project), as_json)
        return
    if table:
        with progress("Storing") as advance:
            outcome = apply_table(project, table.name, table.read_bytes(), advance)
        print_json(outcome) if as_json else click.echo(outcome["summary"])
        for warning in outcome["warnings"]:
            warn(warning)
        return
    known = missing_papers(project) if missing else project_metadata(project)
    if output:
        write_table(known, FORMATS[chosen_format(None, output, UNTYPED_FORMATS)], output)
        click.echo(f"Wrote {output}.", err=as_json)
    if as_json:
        print_json(known.rows)
    elif not output:
        print_table(known.columns, ([value or "" for value in row.values()] for row in known.rows))


def _show_columns(columns: list[Column], as_json: bool) -> None:
    if as_json:
        print_json(list(map(asdict, columns)))
    else:
        print_table(
            ["Column", "Published", "Seems to hold", "Papers", "Example"],
            (
                [
                    x.name,
                    "yes" if x.published else "no",
                    x.looks_like or "",
                    x.papers,
                    x.example[:60],
                ]
                for x in columns
            ),
        )
