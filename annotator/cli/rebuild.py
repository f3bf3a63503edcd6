"""`rebuild`: put the text back into an export that was published without it."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from annotator.cli.output import chosen_format, format_option, output_option
from annotator.cli.terminal import column_option, json_option, print_json, progress, warn
from annotator.domain.wording import counted, first_few
from annotator.exporters.registry import FORMATS, TABLE_FORMATS
from annotator.services.exports.rebuild import rebuild_corpus

_MOST_NAMED = 20


@click.command()
@click.argument("export", type=click.Path(dir_okay=False, path_type=Path))
@click.argument(
    "copies", metavar="PAPERS...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@format_option(TABLE_FORMATS)
@output_option("The file to write.", required=True)
@column_option
@json_option
def rebuild(
    export: Path,
    copies: tuple[Path, ...],
    format: str | None,
    output: Path,
    columns: dict[str, str],
    as_json: bool,
) -> None:
    """Rebuild a corpus from EXPORT, made with --no-text, and your own copies of its papers.

    It needs no project. The status is 1 if anything does not match.
    """
    form = FORMATS[chosen_format(format, output, TABLE_FORMATS)]
    with progress("Reading the papers") as advance:
        outcome = rebuild_corpus(export, copies, form, output, advance, columns)
    if as_json:
        print_json(outcome)
    else:
        click.echo(f"Rebuilt {outcome['rebuilt']:,} of {counted(outcome['rows'], 'row')}.")
        click.echo(f"Wrote {output}." if outcome["path"] else "Nothing was written.")
    for failure in outcome["failures"]:
        warn("{file}: {cause}".format(**failure))
    for mismatch in outcome["mismatches"]:
        _explain(mismatch)
    if outcome["mismatches"]:
        raise SystemExit(1)


def _explain(mismatch: dict[str, Any]) -> None:
    name = mismatch["document"]
    if not mismatch["has_copy"]:
        warn(f"{name}: no copy was found, so {counted(mismatch['rows'], 'row')} stayed out.")
        return
    if items := mismatch["missing"]:
        warn(f"{name}: left out, since their sentences do not match your copy: {_some(items)}")
    if items := mismatch["without_evidence"]:
        warn(f"{name}: kept without their evidence, which is not in your copy: {_some(items)}")


def _some(items: Sequence[str]) -> str:
    return first_few(items, _MOST_NAMED) + " (see --json)" * (len(items) > _MOST_NAMED) + "."
