"""Connections and transactions, on SQLite or PostgreSQL."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, create_engine, event, make_url
from sqlalchemy.orm import Session

from annotator.storage.tables.base import all_tables

_BUSY_SECONDS = 30
_WRITE_LOCK = 0x616E6E6F  # any number, as long as every process uses the same


class Database:
    """Writers take turns on both databases, so a check and the write after it cannot be parted."""

    def __init__(self, url: str | URL) -> None:
        all_tables()
        self.url = make_url(url)
        self.is_sqlite = self.url.get_backend_name() == "sqlite"
        # Waiting here is fair and wakes at once; waiting inside SQLite is neither.
        self._turn = threading.Lock()
        options: dict[str, Any] = {"max_overflow": 30, "hide_parameters": True}
        if self.is_sqlite:
            self.engine = create_engine(
                self.url, connect_args={"timeout": _BUSY_SECONDS}, **options
            )
            event.listen(self.engine, "connect", _set_up_sqlite)
        else:
            self.url = self.url.set(drivername="postgresql+psycopg")
            self.engine = create_engine(self.url, pool_pre_ping=True, **options)

    @property
    def file(self) -> Path | None:
        return Path(self.url.database or "") if self.is_sqlite else None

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

    @contextmanager
    def write(self) -> Iterator[Session]:
        """Commits durably on leaving, or changes nothing. Keep it short, and never nest it."""
        with self._turn, self.engine.connect() as connection:
            self.begin_write(connection)
            with Session(connection) as session:
                yield session
                session.flush()
                connection.commit()

    def begin_write(self, connection: Connection) -> None:
        # SQLite fails at once when a read turns into a write, so the lock is taken first.
        connection.exec_driver_sql(
            "BEGIN IMMEDIATE" if self.is_sqlite else f"SELECT pg_advisory_xact_lock({_WRITE_LOCK})"
        )

    def close(self) -> None:
        self.engine.dispose()


def _set_up_sqlite(connection: Any, _record: object) -> None:
    connection.isolation_level = None  # the driver must not begin transactions by itself
    connection.execute("PRAGMA synchronous=FULL")
    connection.execute("PRAGMA foreign_keys=ON")
