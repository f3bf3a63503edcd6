"""Writers to one SQLite file taking turns, across processes.

SQLite's own lock falls short in two ways. Its waiters sleep for up to 100 ms at a time and keep no
order, so an import can starve a save. And it is released before the checkpoint that may follow a
commit, while SQLite before 3.51.3 can corrupt a file in which a write and a checkpoint overlap.
"""

import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_POLL_SECONDS = 0.0005


class _Lock:
    """An empty database serves as a file lock: it is portable, quick, and freed by a kill."""

    def __init__(self, file: Path) -> None:
        self.connection = sqlite3.connect(
            file, timeout=0, isolation_level=None, check_same_thread=False
        )
        self.ready = False

    def acquire(self, deadline: float) -> None:
        while True:
            try:
                if not self.ready:
                    self.connection.execute("PRAGMA journal_mode=MEMORY")
                    self.ready = True
                self.connection.execute("BEGIN IMMEDIATE")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
            time.sleep(_POLL_SECONDS)

    def release(self) -> None:
        self.connection.rollback()


class WriteLock:
    """One thread uses it at a time."""

    def __init__(self, database: Path) -> None:
        self._next, self._writing = (_Lock(Path(f"{database}-{n}")) for n in ("next", "turn"))

    @contextmanager
    def take(self, seconds: float) -> Iterator[None]:
        deadline = time.monotonic() + seconds
        # Whoever waits holds `_next`, so the writer cannot take two turns in a row.
        self._next.acquire(deadline)
        try:
            self._writing.acquire(deadline)
        finally:
            self._next.release()
        try:
            yield
        finally:
            self._writing.release()

    def close(self) -> None:
        self._next.connection.close()
        self._writing.connection.close()
