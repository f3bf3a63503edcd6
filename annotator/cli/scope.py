"""`scope` and `sample`: which units are labelled."""

import click

from annotator.cli.opening import current_project
from annotator.cli.terminal import (
    json_option,
    pairs,
    print_json,
    print_table,
    printable,
    progress,
    scheme_option,
    warn,
)
from annotator.domain.wording import first_few
from annotator.services.core.schemes import get_scheme
from annotator.services.exploring.scope_options import sample_json, scope_from, scope_json
from annotator.services.study.scope import draw_sample, drop_sample
from annotator.services.study.scope_changes import (
    choose_scope,
    reopened_note,
    sample_sentence,
    scope_sentence,
)
from annotator.services.study.scope_sizes import ScopeSizes, read_sizes


def _each_pair(
    context: object, option: click.Parameter, given: tuple[str, ...]
) -> list[tuple[str, str]]:
    """Here a key may be repeated."""
    return [pair for each in given for pair in pairs(context, option, [each]).items()]


@click.command()
@scheme_option
@click.option(
    "--section",
    multiple=True,
    metavar="NAME",
    help="A kind of section, such as introduction or methods, or words of a heading.",
)
@click.option(
    "--cites", multiple=True, metavar="WORDS", help="Citations of the work with these words or DOI."
)
@click.option(
    "--metadata",
    multiple=True,
    metavar="KEY=VALUE",
    callback=_each_pair,
    help="Papers with this. Repeat a key for any of several values.",
)
@click.option("--formal-only", is_flag=True, help="No authors' names without a year or number.")
@click.option("--all", "everything", is_flag=True, help="Take everything again.")
@json_option
def scope(
    scheme: str,
    section: tuple[str, ...],
    cites: tuple[str, ...],
    metadata: list[tuple[str, str]],
    formal_only: bool,
    everything: bool,
    as_json: bool,
) -> None:
    """Set which units of a scheme are labelled. With no option, show it.

    The options replace the scope that there was. Labels outside it are hidden, and never deleted.
    """
    narrows = bool(section or cites or metadata or formal_only)
    if everything and narrows:
        raise click.UsageError("--all takes everything, so give no other choice with it.")
    project = current_project()
    get_scheme(project, scheme)
    if everything or narrows:
        rules = scope_from(project, section, cites, metadata, formal_only)
        with progress("Reading the papers") as advance:
            notes = choose_scope(project, scheme, rules, advance, keep_corrections=narrows)
        if len(rules.works) > len(cites):
            notes.append(f"The words found {len(rules.works)} works, and all are taken.")
        for note in notes:
            warn(note)
    sizes = read_sizes(project, scheme)
    print_json(scope_json(sizes)) if as_json else _show_scope(sizes)


def _show_scope(sizes: ScopeSizes) -> None:
    chosen = sizes.scope
    lines = [
        scope_sentence(sizes),
        chosen.sections and f"Sections: {', '.join(chosen.sections)}",
        *(f"Citations of {work.name}: {work.entries[0].text}" for work in chosen.works),
        chosen.formal_only and "Formal citations only",
        *(f"Papers whose {key} is {' or '.join(each)}" for key, each in chosen.metadata.items()),
        chosen.corrections and f"Corrected: {first_few(sorted(chosen.corrections), 20)}",
        sizes.missed and f"Nothing of: {first_few([paper.key for paper in sizes.missed], 20)}",
        sizes.sample and sample_sentence(sizes),
    ]
    click.echo(printable("\n".join(map(str, filter(None, lines)))))


@click.command()
@scheme_option
@click.option("--size", type=int, metavar="N", help="How many units: with --by, of each value.")
@click.option("--by", metavar="COLUMN", help="Draw within each value of this, such as year.")
@click.option("--seed", type=int, metavar="N", help="The default is the plan's.")
@click.option("--drop", is_flag=True, help="Label the whole scope after all. Labels stay.")
@json_option
def sample(
    scheme: str, size: int | None, by: str | None, seed: int | None, drop: bool, as_json: bool
) -> None:
    """Draw units of the scope at random, so that only they are labelled. With no option, show it.

    A larger size keeps those already drawn.
    """
    if drop and size is not None:
        raise click.UsageError("Give either --size or --drop.")
    if size is None and (by, seed) != (None, None):
        raise click.UsageError("--by and --seed are for a draw. Give its --size too.")
    project = current_project()
    get_scheme(project, scheme)
    with progress("Reading the papers") as advance:
        if drop:
            drop_sample(project, scheme, advance)
        elif size is not None:
            draw_sample(project, scheme, size, by, seed, advance)
    if (drop or size is not None) and (note := reopened_note(project, scheme)):
        warn(note)
    sizes = read_sizes(project, scheme)
    if as_json:
        print_json(sample_json(project, sizes))
        return
    click.echo(printable(sample_sentence(sizes)))
    if sizes.sample and (column := sizes.sample.by):
        print_table(
            [column, "In scope", "Drawn", "Margin"],
            (
                [value or "not known", *each, f"±{100 * each.margin:.1f}"]
                for value, each in sizes.strata(column).items()
            ),
        )
