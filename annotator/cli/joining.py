"""`scheme join` and `scheme part`."""

import click

from annotator.cli.opening import current_project
from annotator.cli.terminal import warn
from annotator.domain.wording import counted
from annotator.services.study.joining_schemes import join_schemes, part_scheme


@click.command()
@click.argument("names", metavar="SCHEME SCHEME...", nargs=-1, required=True)
def join(names: tuple[str, ...]) -> None:
    """Ask schemes of one unit in one pass, in this order."""
    joined = join_schemes(current_project(), names)
    click.echo(f"Asked together: {', '.join(each.name for each in joined.schemes)}.")
    if joined.apart:
        warn(
            f"They take different {joined.schemes[0].unit}s of {counted(joined.apart, 'paper')}, "
            "and are asked one after the other there. To change that, give them the same scope, "
            "and the same sample with the same seed."
        )


@click.command()
@click.argument("name", metavar="SCHEME")
def part(name: str) -> None:
    """Ask a joined scheme by itself again."""
    part_scheme(current_project(), name)
    click.echo(f"{name} is asked by itself again. Everyone keeps their papers and labels.")
