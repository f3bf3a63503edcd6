"""Copying a whole database, of any known format, between SQLite and PostgreSQL."""

from contextlib import closing
from pathlib import Path
from typing import Any

from sqlalchemy import (
    JSON,
    Connection,
    MetaData,
    Result,
    Table,
    delete,
    event,
    func,
    insert,
    select,
)
from sqlalchemy.types import LargeBinary

from annotator.storage.database import Database
from annotator.storage.migrate import migrate, stored_format

_BATCH_ROWS = 1000
_BATCH_LARGE_ROWS = 8  # of a table that holds files


def copy_to_file(source: Database, file: Path) -> None:
    """The database as of one moment, as a new SQLite file. Writers do not wait for it."""
    if source.is_sqlite:
        with source.engine.connect() as connection:
            # Unlike a copy of the file, this includes the log and leaves out what was deleted.
            connection.exec_driver_sql("VACUUM INTO ?", (str(file),))
    else:
        file.touch()
        with closing(Database.in_file(file)) as target:
            copy_rows(source, target)


def copy_rows(source: Database, target: Database) -> None:
    """Fill an empty database, whole or not at all."""
    with source.read() as reading:
        migrate(target, back_up=lambda: None, to=stored_format(reading.connection()))
        originals = {table.name: table for table in _tables(reading.connection())}
        with target.write() as writing:
            tables = _tables(writing.connection())
            for table in reversed(tables):
                writing.execute(delete(table))  # a migration may have put rows there
            for table in tables:
                _copy_table(
                    reading.connection(), originals[table.name], writing.connection(), table
                )


def is_empty(database: Database) -> bool:
    with database.read() as session:
        tables = _tables(session.connection())
        return not any(session.scalar(select(select(table).exists())) for table in tables)


def _tables(connection: Connection) -> list[Table]:
    """Parents first. Read from the database, whose format may be older than the program's."""
    metadata = MetaData()

    @event.listens_for(metadata, "column_reflect")
    def keep_nulls(_inspector: object, _table: object, column: dict[str, Any]) -> None:
        if isinstance(column["type"], JSON):
            column["type"] = JSON(none_as_null=True)

    metadata.reflect(connection, only=lambda name, _: name != "alembic_version")
    return metadata.sorted_tables


def _copy_table(source: Connection, original: Table, target: Connection, table: Table) -> None:
    large = any(isinstance(column.type, LargeBinary) for column in table.columns)
    query = select(original).order_by(*original.primary_key)
    query = query.execution_options(yield_per=_BATCH_LARGE_ROWS if large else _BATCH_ROWS)
    rows = source.execute(query)
    if target.dialect.name == "postgresql":
        _stream_in(target, table, rows)
    else:
        for batch in rows.mappings().partitions():
            target.execute(insert(table), [dict(row) for row in batch])


def _stream_in(target: Connection, table: Table, rows: Result[*tuple[Any, ...]]) -> None:
    """By PostgreSQL's COPY, which is several times as quick as INSERT."""
    dialect, names = target.dialect, list(rows.keys())
    quoted = dialect.identifier_preparer.quote
    converters = [table.c[n].type.dialect_impl(dialect).bind_processor(dialect) for n in names]
    statement = f"COPY {quoted(table.name)} ({', '.join(map(quoted, names))}) FROM STDIN"
    cursor: Any = target.connection.cursor()
    with cursor.copy(statement) as copy:
        for row in rows:
            copy.write_row([to(x) if to else x for to, x in zip(converters, row, strict=True)])
    if (serial := table.autoincrement_column) is not None:
        sequence = func.pg_get_serial_sequence(table.name, serial.name)
        target.execute(select(func.setval(sequence, func.max(serial))))
    # Until it has statistics, PostgreSQL plans every query blind.
    target.exec_driver_sql(f"ANALYZE {quoted(table.name)}")
