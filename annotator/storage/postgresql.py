"""Connections to PostgreSQL, directly or through a pooler such as PgBouncer."""

from typing import Any

from sqlalchemy import URL, Engine, create_engine, event

from annotator.domain.errors import UserError


def postgresql_engine(url: URL, **options: Any) -> Engine:
    arguments: dict[str, Any] = {"connect_timeout": 10, "client_encoding": "utf8"}
    if (threshold := url.query.get("prepare_threshold")) is not None:
        arguments["prepare_threshold"] = _prepare_threshold(str(threshold))
    engine = create_engine(
        url,
        pool_pre_ping=True,
        # At a stricter default, a writer would see the data as it was before it got its turn.
        isolation_level="READ COMMITTED",
        connect_args=arguments,
        **options,
    )
    if threshold is None:
        event.listen(engine, "connect", _prepare_nothing_behind_a_pooler, insert=True)
    return engine


def _prepare_threshold(text: str) -> int | None:
    """The url's `prepare_threshold` as the driver takes it: a number or None."""
    if text.lower() == "none":
        return None
    if not text.isdecimal():
        raise UserError("In the database url, prepare_threshold must be a number or none.")
    return int(text)


def _prepare_nothing_behind_a_pooler(connection: Any, _record: object) -> None:
    """A pooler gives each transaction to any server process, which may lack a prepared statement.

    It shows itself by greeting us with a process id of its own making.
    """
    [answering] = connection.execute("SELECT pg_backend_pid()").fetchone()
    connection.commit()
    if answering != connection.info.backend_pid:
        connection.prepare_threshold = None
