"""Statements that every save runs or waits for, sent straight to the driver.

SQLAlchemy still writes their SQL and converts their values. Skipping the rest of its work for each
call matters only here, where it costs several times what the database does.
"""

from collections import namedtuple
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from sqlalchemy import Connection, Dialect, Insert, Select, Update
from sqlalchemy.exc import DBAPIError

_Convert = Callable[[Any], Any] | None


@contextmanager
def driver_errors(dialect: Dialect) -> Iterator[None]:
    """Raise the driver's errors as SQLAlchemy does, so that callers know one kind."""
    try:
        yield
    except dialect.loaded_dbapi.Error as error:
        raise DBAPIError.instance(None, None, error, dialect.loaded_dbapi.Error) from error


class Prepared:
    """Give every value by name. Columns' Python defaults and `IN` lists are not supported."""

    def __init__(self, statement: Select[*tuple[Any, ...]] | Insert | Update) -> None:
        self._statement = statement
        self._compiled: dict[tuple[str, ...], _Compiled] = {}

    def rows(self, connection: Connection, values: Mapping[str, Any]) -> list[Any]:
        """Named tuples, or none for a statement that returns nothing."""
        dialect = connection.dialect
        key = (dialect.name, *values)
        if key not in self._compiled:
            self._compiled[key] = _Compiled(self._statement, dialect, list(values))
        with driver_errors(dialect):
            return self._compiled[key].run(connection.connection.cursor(), values)

    def first(self, connection: Connection, values: Mapping[str, Any]) -> Any:
        return next(iter(self.rows(connection, values)), None)


class _Compiled:
    def __init__(
        self,
        statement: Select[*tuple[Any, ...]] | Insert | Update,
        dialect: Dialect,
        keys: list[str],
    ) -> None:
        compiled = statement.compile(dialect=dialect, column_keys=keys)
        if compiled.prefetch or compiled.post_compile_params:
            raise TypeError(f"This statement needs a default or a list filled in: {compiled}")
        self.sql, self.order = str(compiled), compiled.positiontup
        binds = {name: bind for bind, name in compiled.bind_names.items()}
        self.fixed = {name: bind.value for name, bind in binds.items() if not bind.required}
        self.going: dict[str, _Convert] = {
            name: bind.type.dialect_impl(dialect).bind_processor(dialect)
            for name, bind in binds.items()
        }
        columns = statement.exported_columns
        self.coming: list[_Convert] = [
            column.type.dialect_impl(dialect).result_processor(dialect, None) for column in columns
        ]
        self.row: Any = namedtuple("row", map(str, columns.keys()), rename=True)  # type: ignore[misc]

    def run(self, cursor: Any, values: Mapping[str, Any]) -> list[Any]:
        given = {**self.fixed, **values}
        sent = {name: to(given[name]) if to else given[name] for name, to in self.going.items()}
        cursor.execute(self.sql, sent if self.order is None else [sent[n] for n in self.order])
        return [
            self.row(
                *[to(value) if to else value for to, value in zip(self.coming, row, strict=True)]
            )
            for row in (cursor.fetchall() if self.coming else ())
        ]
