"""`import` and `inspect`."""

from functools import partial
from pathlib import Path
from typing import Any, get_args

import click

from annotator.cli.opening import current_project
from annotator.cli.terminal import (
    column_option,
    json_option,
    pairs,
    print_json,
    print_table,
    printable,
    progress,
    warn,
)
from annotator.domain.errors import UserError
from annotator.domain.paper import Paper
from annotator.domain.paper_json import paper_json, with_warnings
from annotator.domain.wording import counted
from annotator.importers.batch import read_paths
from annotator.importers.source import Offsets
from annotator.services.importing.imports import import_paths
from annotator.services.importing.label_mapping import ImportOptions
from annotator.services.importing.predictions import import_prediction_files

_renamings = partial(pairs, split=str.rsplit)  # what a file says may itself hold a =


@click.command("import")
@click.argument(
    "paths", metavar="PATH...", nargs=-1, required=True, type=click.Path(path_type=Path)
)
@click.option("--scheme", metavar="S", help="The scheme of the files' labels, if several fit.")
@click.option("--gold", is_flag=True, help="Store the files' labels as final.")
@click.option("--as", "owner", metavar="NAME", help="Store them as this person's.")
@click.option("--model", metavar="NAME", help="Store them as this model's predictions.")
@click.option(
    "--blind", is_flag=True, help="They were given without seeing others' or suggestions."
)
@click.option("--training-only", is_flag=True, help="The papers only teach the model.")
@click.option(
    "--map",
    "mapping",
    multiple=True,
    metavar="OLD=NEW",
    callback=_renamings,
    help="Read the label OLD as NEW. With no NEW, leave it out.",
)
@click.option(
    "--annotator",
    "people",
    multiple=True,
    metavar="OLD=NEW",
    callback=_renamings,
    help="Give the labels of the file's annotator OLD to the person NEW.",
)
@click.option(
    "--offsets",
    type=click.Choice(get_args(Offsets)),
    help="How doccano counted characters, where the import asks.",
)
@column_option
@json_option
def import_(paths: tuple[Path, ...], model: str | None, as_json: bool, **options: Any) -> None:
    """Bring in files, folders and archives. The status is 1 if any file could not be read."""
    project, chosen = current_project(), ImportOptions(**options)
    with progress("Importing") as advance:
        if model is None:
            report = import_paths(project, paths, chosen, advance, warn).as_json()
        else:
            report = import_prediction_files(project, paths, model, chosen, advance)
    if as_json:
        print_json(report)
    elif model is not None:
        click.echo(f"Stored {counted(report['predictions'], 'prediction')} of {report['model']}.")
    else:
        _print_import(report)
    for outcome in filter(None, [report["lists"], *report["metadata"]]):
        click.echo(outcome["summary"], err=as_json)
        for warning in outcome["warnings"]:
            warn(warning)
    for note in report["notes"]:
        warn(note)
    for failure in report["failures"]:
        click.secho("{file}: {cause}".format(**failure), fg="red", err=True)
    if report["failures"]:
        raise SystemExit(1)


def _print_import(report: dict[str, Any]) -> None:
    papers, counts = report["papers"], ("sentences", "citations", "references")
    if papers:
        print_table(
            ["Paper", "Sentences", "Citations", "References", "Worth a look"],
            ([each["id"], *(each[key] for key in counts), _remarks(each)] for each in papers),
        )
    click.echo(
        f"New papers: {report['new_papers']:,}. "
        f"Already there: {len(papers) - report['new_papers']:,}. "
        f"New final labels: {report['gold']:,}. New annotators' labels: {report['labels']:,}."
    )


def _remarks(paper: dict[str, Any]) -> str:
    known = [] if paper["new"] else [f"Already there ({paper['file']})."]
    return " ".join(known + paper["warnings"])


@click.command()
@click.argument("path", metavar="FILE", type=click.Path(path_type=Path))
@column_option
@json_option
def inspect(path: Path, columns: dict[str, str], as_json: bool) -> None:
    """Show how a paper is read. With several papers in FILE, the JSON is a list."""
    papers, refusals = [], []
    for reading in read_paths([path], columns=columns):
        if reading.error:
            refusals.append(f"{reading.name}: {reading.error}")
        for document in reading.documents:
            for note in document.notes:
                warn(f"{reading.name}: {note}")
            papers.append(with_warnings(document))
            for warning in papers[-1].warnings:
                warn(f"{document.paper.id}: {warning}")
    if as_json and papers:
        print_json(paper_json(papers[0]) if len(papers) == 1 else list(map(paper_json, papers)))
    else:
        for paper in papers:
            _print_paper(paper)
    if refusals:
        raise UserError("\n".join(refusals))


def _print_paper(paper: Paper) -> None:
    _say(paper.title or paper.id, bold=True)
    _say(", ".join([*paper.authors, str(paper.year or "no year")]))
    for section in paper.sections:
        _say(f"\n{'#' * section.level} {section.title}", bold=True)
        for paragraph in section.paragraphs:
            click.echo()
            if paragraph.text:
                _say(f"[{paragraph.kind}] {paragraph.text}", dim=True)
            for sentence in paragraph.sentences:
                _say(f"{sentence.id:>6} {sentence.text}")
                for each in sentence.citations:
                    words, own = sentence.text[each.start : each.end], ", self" * each.is_self
                    link = f"{each.reference or 'unresolved'} ({each.kind}{own})"
                    _say(f"{each.id:>12} {words} -> {link}", fg="cyan")
    _say("\nReferences", bold=True)
    for reference in paper.references:
        _say(f"{reference.id:>6} {reference.text}")


def _say(text: str, **style: Any) -> None:
    click.secho(printable(text), **style)
