"""Writers to one SQLite file taking turns, across processes.

SQLite's own lock falls short in two ways. Its waiters sleep for up to 100 ms at a time and keep no
order, so an import can starve a save. And it is released before the checkpoint that may follow a
commit, while SQLite before 3.51.3 can corrupt a file in which a write and a checkpoint overlap.
"""

import os
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import lock_descriptor, unlock_descriptor
from sqlalchemy.exc import OperationalError

_POLL_SECONDS = 0.0005


class WriteLock:
    """The lock among processes that write to one SQLite file. For one thread at a time.

    Its files stay open. A `FileLock` would make them anew at each write, with their folder, even
    where the project has been moved away.
    """

    def __init__(self, database: Path) -> None:
        try:
            self._next, self._writing = (
                os.open(f"{database}-{name}", os.O_RDWR | os.O_CREAT, 0o666)
                for name in ("next", "turn")
            )
        except OSError as error:
            raise OperationalError(None, None, error) from None

    @contextmanager
    def take(self, seconds: float) -> Iterator[None]:
        deadline = time.monotonic() + seconds
        # Whoever waits holds `_next`, so the writer cannot take two turns in a row.
        _acquire(self._next, deadline)
        try:
            _acquire(self._writing, deadline)
        finally:
            unlock_descriptor(self._next)
        try:
            yield
        finally:
            unlock_descriptor(self._writing)

    def close(self) -> None:
        os.close(self._next)
        os.close(self._writing)


def _acquire(file: int, deadline: float) -> None:
    while not lock_descriptor(file, blocking=False):
        if time.monotonic() > deadline:
            raise OperationalError(None, None, sqlite3.OperationalError("database is locked"))
        time.sleep(_POLL_SECONDS)
