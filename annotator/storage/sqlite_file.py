"""Connections to a SQLite file, which are refused once the file is no longer at its path.

SQLite goes on writing to a file that was moved, deleted or replaced, and reports success.
"""

import os
import sqlite3
import threading
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

from annotator.domain.errors import UserError

_OLDEST = (3, 35, 0)  # the first with RETURNING
_LOG_BYTES = 64 << 20  # the log grows during a long read, and is cut back to this afterwards
_GONE = "moved, renamed or deleted"
_REPLACED = "replaced by another copy"


class DisplacedError(sqlite3.OperationalError):
    """The database is not where it was opened. Callers meet it inside SQLAlchemy's error."""

    def __init__(self, how: str) -> None:
        super().__init__(
            f"The project's database was {how} while it was in use, so nothing more is saved. "
            "The lead must stop the server, read its last messages, and start it again."
        )


class OldSqliteError(UserError):
    """The SQLite library is so old that it would open the project, and then fail every save."""


def refuse_old_sqlite() -> None:
    if sqlite3.sqlite_version_info < _OLDEST:
        raise OldSqliteError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and Annotator needs 3.35 or later. "
            "Install Annotator with a newer Python, or use PostgreSQL."
        )


class SqliteFile:
    """Connects to a database file, and never creates it. A new database begins as an empty file."""

    def __init__(self, path: Path, busy_seconds: float) -> None:
        self.path, self._busy_seconds = path, busy_seconds
        self._lock = threading.Lock()
        # While this is open, SQLite keeps its log, and no other file can get the files' numbers.
        self._held: sqlite3.Connection | None = None
        self._seen: dict[str, os.stat_result] = {}
        self._displaced: str | None = None

    def connect(self) -> sqlite3.Connection:
        self.check()
        with self._lock:
            self._held = self._held or self._open()
            self._held.execute("PRAGMA schema_version").fetchall()  # a read opens the log
            logged = self._held.execute("PRAGMA journal_mode").fetchall() == [("wal",)]
            for ending in ("", "-wal", "-shm") if logged else ("",):
                self._seen.setdefault(f"{self.path}{ending}", Path(f"{self.path}{ending}").stat())
        return self._open()

    def _open(self) -> sqlite3.Connection:
        if not self.path.exists():
            raise DisplacedError(_GONE)
        connection = sqlite3.connect(
            f"file:{quote(os.fsencode(self.path), safe='')}?mode=rw",
            uri=True,
            timeout=self._busy_seconds,
            isolation_level=None,  # the driver must not begin transactions by itself
            check_same_thread=False,
        )
        connection.execute("PRAGMA synchronous=FULL")
        connection.execute("PRAGMA foreign_keys=ON")
        connection.execute("PRAGMA fullfsync=ON")  # macOS's plain fsync stops at the disk's cache
        connection.execute(f"PRAGMA journal_size_limit={_LOG_BYTES}")
        return connection

    def check(self) -> None:
        """Raise `DisplacedError` if the file was moved or replaced, and ever after."""
        if not self._displaced:
            with self._lock:
                self._displaced = self._displaced or self._displacement()
        if self._displaced:
            raise DisplacedError(self._displaced)

    def _displacement(self) -> str | None:
        for name, before in self._seen.items():
            try:
                now = self._seen[name] = Path(name).stat()
            except OSError:
                return _GONE
            # A database never shrinks in use, so a smaller one is an older copy written over it.
            shrunk = name == str(self.path) and now.st_size < before.st_size
            if shrunk or not os.path.samestat(before, now):
                return _REPLACED
        return None

    def version(self) -> int:
        """Changes with every commit, since the connection that is asked never writes."""
        with self._lock:
            assert self._held
            return int(self._held.execute("PRAGMA data_version").fetchall()[0][0])

    def salvage(self, copy: Path) -> None:
        """Copy the database from the files that are still open, wherever they have gone."""
        assert self._held
        with closing(sqlite3.connect(copy)) as target:
            self._held.backup(target)

    def empty_log(self) -> None:
        """Checkpoint and empty the log, which would corrupt another copy of the database."""
        assert self._held
        self._held.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchall()

    def close(self) -> None:
        with self._lock:
            if self._held:
                self._held.close()
            self._held, self._seen = None, {}
