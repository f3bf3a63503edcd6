"""Long series of writes, such as an import's, that keep out of the way of people's saves."""

import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from datetime import timedelta
from typing import TypeVar

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.services.core.project import Project
from annotator.storage.clock import is_recent
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.learning import Lease

_HARMLESS_SECONDS = 0.004  # about as long as a save
_REST = 30  # times the rest of a write, so that one save in thirty waits longer than that
_LONGEST_REST_SECONDS = 1.0
_AT_WORK = timedelta(seconds=2)
_IN_THE_QUEUE = timedelta(seconds=20)
ROWS_PER_WRITE = 1000
ROWS_AT_ONCE = 10_000  # the most for which saves wait, where a part must not show by itself

T = TypeVar("T")


@contextmanager
def throttled_write(project: Project) -> Iterator[Session]:
    """A write, followed by a rest if it was long and people are labelling."""
    with project.database.write() as session:
        began = time.monotonic()
        yield session
    excess = time.monotonic() - began - _HARMLESS_SECONDS
    if excess > 0 and _is_anyone_labelling(project):
        time.sleep(min(_REST * excess, _LONGEST_REST_SECONDS))


class LongWrite:
    """A write that commits, and lets others in, whenever it has grown long. `session` is then
    another, so hold on to ids and not to rows."""

    def __init__(self, project: Project, turn: ExitStack, whole: bool) -> None:
        self._project, self._turn, self._whole, self._rows = project, turn, whole, 0
        self.session = turn.enter_context(throttled_write(project))

    def make_room(self, rows: int) -> None:
        """Commit first if work the size of so many `rows` would make this write too long."""
        if not self._whole and self._rows and self._rows + rows > ROWS_PER_WRITE:
            self._turn.close()
            self.session, self._rows = self._turn.enter_context(throttled_write(self._project)), 0
        self._rows += rows

    def batches(self, rows: Sequence[T]) -> Iterator[Sequence[T]]:
        for start in range(0, len(rows), ROWS_PER_WRITE):
            batch = rows[start : start + ROWS_PER_WRITE]
            self.make_room(len(batch))
            yield batch


@contextmanager
def long_write(project: Project, visible_rows: int | None = None) -> Iterator[LongWrite]:
    """A `LongWrite`. Its `visible_rows`, which show once stored, go in one commit unless many."""
    whole = visible_rows is not None and visible_rows <= ROWS_AT_ONCE
    with ExitStack() as turn:
        yield LongWrite(project, turn, whole)


def _is_anyone_labelling(project: Project) -> bool:
    """Whether anyone labelled lately, or renewed a lease: queue work leaves `active_at` alone."""
    active = select(Assignment.user_id).where(
        Assignment.kind != "imported", is_recent(Assignment.active_at, _AT_WORK)
    )
    leased = select(Lease.user_id).where(is_recent(Lease.at, _IN_THE_QUEUE))
    with project.database.read() as session:
        return session.scalars(select(active.exists() | leased.exists())).one()
