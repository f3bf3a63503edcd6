"""`search`, `index`, `map` and `summary`."""

from pathlib import Path
from typing import Any, get_args

import click

from annotator.cli.opening import current_project
from annotator.cli.output import chosen_format, format_option, output_option
from annotator.cli.terminal import json_option, print_json, print_table, printable, progress, warn
from annotator.domain.wording import counted
from annotator.exploring.counts import SOURCE_WORDS
from annotator.exploring.map_drawing import draw_map
from annotator.exploring.meanings import choose
from annotator.exploring.summary import DEFAULT_LENGTH, HEADINGS
from annotator.exporters.destination import whole_file
from annotator.exporters.registry import UNTYPED_FORMATS
from annotator.services.core.project import Project
from annotator.services.core.schemes import get_scheme, list_schemes
from annotator.services.exploring import index_download, json_answers, papers
from annotator.services.exploring import search as searching
from annotator.services.exploring.index import WORKS_PAGE, Order, citation_index
from annotator.services.exploring.refresh import refresh
from annotator.system.file_names import safe_name

_scheme_option = click.option("--scheme", metavar="S", help="The default is the first that fits.")


def _fresh_project() -> Project:
    project = current_project()
    with progress("Reading new papers and labels") as advance:
        refresh(project, on_progress=advance)
    return project


def _note_unlabelled(count: int, kind: str) -> None:
    if count:
        warn(f"No label or guess for {counted(count, kind)}. `annotator train` adds the guesses.")


@click.command()
@click.argument("words", nargs=-1)
@click.option("--scheme", required=True, metavar="S", help="Whose units and labels to search.")
@click.option("--label", default="", metavar="L", help="Only units with this label.")
@click.option("--section", default="", metavar="HEADING", help="Only under such a heading.")
@click.option("--annotator", default="", metavar="NAME", help="Search this person's labels.")
@click.option(
    "--source", type=click.Choice(["gold", "model"]), help="Only people's labels, or only guesses."
)
@click.option("--limit", default=searching.PAGE, type=click.IntRange(0), help="How many to show.")
@json_option
def search(words: tuple[str, ...], scheme: str, limit: int, as_json: bool, **filters: Any) -> None:
    """Find the units whose sentence has all WORDS. Quote a phrase; * is any ending."""
    project = _fresh_project()
    # The shell has taken the quotation marks from a phrase, unless they were quoted in turn.
    text = " ".join(each if '"' in each else f'"{each}"' for each in words if each.strip())
    query, chosen = searching.Query(text, page_size=limit, **filters), get_scheme(project, scheme)
    results = searching.search(project, None, chosen, query)
    _note_unlabelled(results.total - results.count.total, chosen.unit)
    found = json_answers.results_json(results)
    if as_json:
        print_json(found)
        return
    if found["hits"]:
        rows = (
            [
                hit["item"],
                hit["label"] or "",
                SOURCE_WORDS.get(hit["source"], hit["source"] or ""),
                hit["text"],
            ]
            for hit in found["hits"]
        )
        print_table(["Unit", "Label", "From", "Sentence"], rows)
    total, shown = counted(found["total"], chosen.unit), len(found["hits"])
    more = f" These are the first {shown:,}; --limit shows more." * (0 < shown < found["total"])
    apart = f": {results.count}" if results.count.total else ""
    click.echo(f"{total} in {counted(found['papers'], 'paper')}{apart}.{more}")


@click.command()
@click.argument("words", nargs=-1)
@_scheme_option
@click.option(
    "--order", type=click.Choice(get_args(Order)), default="papers", help="The count to sort by."
)
@click.option("--limit", default=WORKS_PAGE, type=click.IntRange(0), help="How many to show.")
@output_option("Write the whole index to this file.")
@format_option(UNTYPED_FORMATS)
@click.option(
    "--rows",
    type=click.Choice(get_args(index_download.Rows)),
    default="works",
    help="In the file, a row for each work, or for each citation with its sentence.",
)
@json_option
def index(
    words: tuple[str, ...],
    scheme: str | None,
    order: Order,
    limit: int,
    output: Path | None,
    format: str | None,
    rows: index_download.Rows,
    as_json: bool,
) -> None:
    """List the works that the corpus cites, or those with WORDS in their reference."""
    if output is None and (format or rows != "works"):
        raise click.UsageError("--format and --rows are for a file. Name one with -o.")
    if output and words:
        raise click.UsageError("The file holds every work, so give either words or -o.")
    project = _fresh_project()
    chosen = choose(list_schemes(project), "citation", scheme)
    if output:
        form = chosen_format(format, output, UNTYPED_FORMATS)
        index_download.write_index(project, None, chosen, rows, form, output)
        print_json({"path": str(output)}) if as_json else click.echo(f"Wrote {output}.")
        return
    found = citation_index(project, None, chosen, " ".join(words), order, page_size=limit)
    _note_unlabelled(found.citations.unlabelled, "citation")
    if as_json:
        print_json(
            {"total": found.matching, "works": list(map(json_answers.work_json, found.works))}
        )
        return
    if found.works:
        print_table(
            ["Work", "Title", "Papers", "Citations", "Contrastive", "Continuative", "Self"],
            (
                [
                    *(each.name, each.reference.title, each.papers, each.citations),
                    *(each.stances["contrastive"], each.stances["continuative"]),
                    each.self_citations,
                ]
                for each in found.works
            ),
        )
    click.echo(f"Showing {len(found.works):,} of {counted(found.matching, 'work')}.")


@click.command("map")
@click.argument("paper")
@_scheme_option
@click.option("--sentences", type=click.IntRange(0), help="How many links show their sentence.")
@output_option("The SVG file. The default is in exports/, or none with --json.")
@json_option
def map_(
    paper: str, scheme: str | None, sentences: int | None, output: Path | None, as_json: bool
) -> None:
    """Draw PAPER among the works that it cites and the project's papers that cite it."""
    project = _fresh_project()
    found = papers.paper_map(project, None, paper, scheme)
    _note_unlabelled(sum(not each.best.basis for each in found.citations.links), "link")
    if output or not as_json:
        output = output or project.folder / "exports" / f"{safe_name(paper)}-map.svg"
        with whole_file(output) as file:
            file.write(draw_map(found.citations, sentences).encode())
    print_json(json_answers.map_json(found)) if as_json else click.echo(f"Wrote {output}.")


@click.command()
@click.argument("paper")
@_scheme_option
@click.option("--length", default=DEFAULT_LENGTH, type=click.IntRange(1), help="In sentences.")
@click.option("--background", is_flag=True, help="Give the background too.")
@json_option
def summary(paper: str, scheme: str | None, length: int, background: bool, as_json: bool) -> None:
    """Give PAPER's aim, what it contrasts itself with and what it builds on, in its own words."""
    found = papers.paper_summary(
        current_project(), None, paper, scheme, length, background=background
    )
    _note_unlabelled(found.summary.unlabelled, "sentence")
    if as_json:
        print_json(json_answers.summary_json(found))
        return
    for part, lines in found.summary.lines.items():
        available = str(found.summary.available[part]) or "none"
        click.secho(f"{HEADINGS[part]} ({len(lines)} shown, of {available})", bold=True)
        for line in lines:
            source = SOURCE_WORDS[line.verdict.source]
            click.echo(f"  {printable(line.text)} [{line.sentence}, {source}]")
