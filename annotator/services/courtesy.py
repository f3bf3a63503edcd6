"""Long series of writes, such as an import's, that keep out of the way of people's saves."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.services.project import Project
from annotator.storage.tables.base import now
from annotator.storage.tables.labels import Assignment

_HARMLESS_SECONDS = 0.004  # about as long as a save
_REST = 30  # times the rest of a write, so that one save in thirty waits longer than that
_LONGEST_REST_SECONDS = 1.0
_AT_WORK = timedelta(seconds=2)


@contextmanager
def courteous_write(project: Project) -> Iterator[Session]:
    """A write, followed by a rest if it was long and people are labelling."""
    with project.database.write() as session:
        began = time.monotonic()
        yield session
    excess = time.monotonic() - began - _HARMLESS_SECONDS
    if excess > 0 and _is_anyone_labelling(project):
        time.sleep(min(_REST * excess, _LONGEST_REST_SECONDS))


def _is_anyone_labelling(project: Project) -> bool:
    active = select(Assignment.id).where(
        Assignment.kind != "imported", Assignment.active_at > now() - _AT_WORK
    )
    with project.database.read() as session:
        return session.scalar(active.limit(1)) is not None
