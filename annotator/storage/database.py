"""Connections and transactions, on SQLite or PostgreSQL."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from functools import cached_property
from pathlib import Path
from typing import Any, Self

from sqlalchemy import URL, Connection, create_engine, event, make_url, text
from sqlalchemy.exc import OperationalError
from sqlalchemy.orm import Session

from annotator.storage.postgresql import postgresql_engine
from annotator.storage.sqlite_file import DisplacedError, SqliteFile
from annotator.storage.tables.base import all_tables
from annotator.storage.write_lock import WriteLock

_BUSY_SECONDS = 30
_WRITE_LOCK = 0x616E6E6F  # any number, as long as every process uses the same
# The limits keep a server whose host vanished in mid-write from stopping all the others for good.
_POSTGRESQL_TURN = (
    f"SELECT set_config('lock_timeout', '{_BUSY_SECONDS}s', true), "
    "set_config('idle_in_transaction_session_timeout', '120s', true), "
)
_ALONE = f"pg_advisory_xact_lock({_WRITE_LOCK})"
# Locks with two keys never meet those with one.
_BESIDE_OTHERS = f"pg_advisory_xact_lock_shared({_WRITE_LOCK}), pg_advisory_xact_lock(1, {{:d}})"
_ROWS_WRITTEN = text(
    "SELECT tup_inserted + tup_updated + tup_deleted FROM pg_stat_database "
    "WHERE datname = current_database()"
)


class Database:
    """Writers take turns on both databases, so a check and the write after it cannot be parted."""

    def __init__(self, url: str | URL) -> None:
        all_tables()
        self.url = make_url(url)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        self.committed = (
            threading.Event()
        )  # set at each write, and cleared by whoever waits for one
        self._thread_lock = threading.Lock()
        self._file_lock: WriteLock | None = None
        # The connection used last has the warmest cache.
        options: dict[str, Any] = {
            "pool_size": 10,  # one for each of the server's threads; any more are opened each time
            "max_overflow": 25,
            "pool_use_lifo": True,
            "hide_parameters": True,
        }
        self.sqlite: SqliteFile | None = None
        if self.file:
            self.sqlite = file = SqliteFile(self.file, _BUSY_SECONDS)
            self.engine = create_engine(self.url, creator=file.connect, **options)
            event.listen(self.engine, "checkout", lambda *_: file.check())
        else:
            self.url = self.url.set(drivername="postgresql+psycopg")
            self.engine = postgresql_engine(self.url, **options)

    @classmethod
    def in_file(cls, file: Path) -> Self:
        return cls(URL.create("sqlite", database=str(file)))

    @cached_property
    def file(self) -> Path | None:
        return Path(self.url.database or "") if self.is_sqlite else None

    def check_in_place(self) -> None:
        """Raise an `OperationalError` if the open SQLite file was moved or replaced."""
        try:
            if self.sqlite:
                self.sqlite.check()
        except DisplacedError as error:
            raise OperationalError(None, None, error) from None

    def version(self) -> object:
        """A value that changes when any process has written. PostgreSQL may take seconds to say."""
        with self.autocommit() as connection:
            return self.sqlite.version() if self.sqlite else connection.scalar(_ROWS_WRITTEN)

    @contextmanager
    def read(self) -> Iterator[Session]:
        """One consistent view. Rows stay readable after it ends."""
        with self.engine.connect() as connection:
            connection.exec_driver_sql(
                "BEGIN"
                if self.is_sqlite
                else "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ READ ONLY"
            )
            with Session(connection, autoflush=False) as session:
                yield session
            connection.commit()  # a rollback makes psycopg forget its prepared statements

    @contextmanager
    def autocommit(self) -> Iterator[Connection]:
        """For one query, which needs no transaction and so saves PostgreSQL two round trips."""
        with self.engine.connect() as connection:
            if not self.is_sqlite:
                connection.execution_options(isolation_level="AUTOCOMMIT")
            yield connection

    @contextmanager
    def write(self, person: int | None = None) -> Iterator[Session]:
        """Commits durably on leaving, or changes nothing. Keep it short, and never nest it.

        Give a `person` if it changes only that person's labels, and depends on nobody else's.
        PostgreSQL runs such writes of different people side by side.
        """
        alone = self.is_sqlite or person is None
        turn = self.write_lock() if alone else nullcontext()
        with turn, self.engine.connect() as connection:
            self.begin_write(connection, person)
            with Session(connection) as session:
                yield session
                session.flush()
                connection.commit()
            self.check_in_place()  # what went to a file that has just gone is not acknowledged
        self.committed.set()

    @contextmanager
    def write_lock(self) -> Iterator[None]:
        """Keeps out this process's other writers, and on SQLite those of every process."""
        with self._thread_lock:
            if self.file and not self._file_lock:
                self.engine.connect().close()  # no lock files are made where the database is gone
                self._file_lock = WriteLock(self.file)
            with self._file_lock.take(_BUSY_SECONDS) if self._file_lock else nullcontext():
                yield

    def begin_write(self, connection: Connection, person: int | None = None) -> None:
        """Begin a write transaction. The caller holds the `write_lock`."""
        locks = _ALONE if person is None else _BESIDE_OTHERS.format(person)
        # SQLite fails at once when a read turns into a write, so the lock is taken first.
        lock = "BEGIN IMMEDIATE" if self.is_sqlite else _POSTGRESQL_TURN + locks
        connection.exec_driver_sql(lock)

    def close(self) -> None:
        with self._thread_lock:
            if self._file_lock:
                self._file_lock.close()
            self._file_lock = None
        self.engine.dispose()
        if self.sqlite:
            self.sqlite.close()
