"""`backup` and `restore`."""

from pathlib import Path

import click

from annotator.cli.opening import current_project, database_faults
from annotator.services.admin import restoring
from annotator.services.admin.backups import back_up_to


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
    click.echo(f'Start it with: annotator open "{folder}"')
