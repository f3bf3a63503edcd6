"""Opening the project that the command line names."""

from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

import click
from sqlalchemy.exc import DatabaseError

from annotator.domain.errors import UserError
from annotator.services.faults import explain_database_fault
from annotator.services.opening import open_project
from annotator.services.project import Project


def project_folder() -> Path:
    folder: Path = click.get_current_context().obj
    return folder


def current_project(*, lenient: bool = False) -> Project:
    """It is closed when the command ends."""
    return click.get_current_context().with_resource(_opened(lenient))


@contextmanager
def _opened(lenient: bool) -> Iterator[Project]:
    with database_faults(), closing(open_project(project_folder(), lenient=lenient)) as project:
        yield project


@contextmanager
def database_faults() -> Iterator[None]:
    try:
        yield
    except DatabaseError as error:
        raise UserError(explain_database_fault(error)) from None
