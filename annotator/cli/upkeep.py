"""`doctor`, `backup` and `restore`."""

from dataclasses import asdict
from pathlib import Path

import click

from annotator.cli.opening import current_project, database_faults, project_folder
from annotator.cli.terminal import json_option, print_json
from annotator.services import restoring
from annotator.services.backups import back_up_to
from annotator.services.doctor import examine

_COLOURS = {"ok": "green", "warning": "yellow", "error": "red"}


@click.command()
@json_option
def doctor(as_json: bool) -> None:
    """Check the settings, schemes, database, history, learner and backups.

    The status is 1 for damage or invalid settings, and 0 for warnings.
    """
    findings = examine(project_folder())
    healthy = all(each.level != "error" for each in findings)
    if as_json:
        print_json({"healthy": healthy, "findings": [asdict(each) for each in findings]})
    else:
        for each in findings:
            level = click.style(f"{each.level:8}", fg=_COLOURS[each.level])
            click.echo(f"{level}{each.check:10}{each.text}")
    click.get_current_context().exit(0 if healthy else 1)


@click.command()
@click.argument("file", type=click.Path(dir_okay=False, path_type=Path))
def backup(file: Path) -> None:
    """Write the whole project to FILE, a zip. People may go on working meanwhile."""
    back_up_to(current_project(lenient=True), file)
    click.echo(f"Wrote {file} ({file.stat().st_size / 1e6:,.1f} MB).")


@click.command()
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option("--database", default="", metavar="URL", help="An empty PostgreSQL database to fill.")
def restore(file: Path, folder: Path, database: str) -> None:
    """Verify a backup, and make a project from it in DIR, which must be new or empty."""
    with database_faults():
        at = restoring.restore(file, folder, database)
    click.echo(f"Restored the project as it was on {at:%Y-%m-%d at %H:%M} UTC.")
    click.echo(f'Start it with: annotator -C "{folder}" serve')
