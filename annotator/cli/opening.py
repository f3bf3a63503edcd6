"""Opening the project that the command line names."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import click
from sqlalchemy.exc import DatabaseError

from annotator.cli.terminal import warn
from annotator.domain.errors import UserError
from annotator.domain.template import OWN_FOLDER
from annotator.services.admin.finding import is_project
from annotator.services.admin.project_folder import open_project
from annotator.services.core.faults import explain_database_fault
from annotator.services.core.people import has_lead
from annotator.services.core.project import Project


def project_folder() -> Path:
    """Where `open` has put a project in a folder of its own, other commands find it too."""
    folder: Path = click.get_current_context().obj
    inner = folder / OWN_FOLDER
    return inner if is_project(inner) and not is_project(folder) else folder


def current_project(*, lenient: bool = False) -> Project:
    """It is closed when the command ends."""
    return click.get_current_context().with_resource(_opened(lenient))


@contextmanager
def _opened(lenient: bool) -> Iterator[Project]:
    with database_faults(), closing(open_project(project_folder(), lenient=lenient)) as project:
        _warn_of_wrong_folder(project)
        yield project


def _warn_of_wrong_folder(project: Project) -> None:
    """The source folder is a project too, so there a forgotten -C finds an empty one."""
    inner = [
        each.parent.name
        for each in sorted(project.folder.glob("*/config.toml"))
        if (each.parent / "data").is_dir()
    ]
    with project.database.read() as session:
        if inner and not has_lead(session):
            warn(
                f"This works on {project.folder}, where no study is set up. If you meant "
                f'{" or ".join(inner)}, put -C before the command: annotator -C "{inner[0]}" ...'
            )


@contextmanager
def database_faults() -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        raise UserError(explain_database_fault(error)) from None
