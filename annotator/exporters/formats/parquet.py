"""Parquet, whose columns have the same types whatever their values are."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import islice
from typing import IO

import pyarrow as pa
import pyarrow.parquet as pq

from annotator.domain.export_columns import LABELS, column_type, list_columns, passage_keys
from annotator.exporters.rows import Table

GROUP_ROWS = 20_000  # in memory at once, here and for a reader


def write(table: Table, file: IO[bytes]) -> None:
    schema, rows = schema_of(table.columns), iter(table.rows)
    pieces = iter(lambda: list(islice(rows, 1_000)), [])
    write_pieces((pa.Table.from_pylist(each, schema) for each in pieces), schema, file)


def write_pieces(
    pieces: Iterable[pa.Table],
    schema: pa.Schema,
    file: IO[bytes],
    footer: Mapping[str, str] | None = None,
) -> None:
    with pq.ParquetWriter(file, schema, compression="zstd") as writer:
        if footer:
            writer.add_key_value_metadata(footer)
        group, rows = [], 0
        for piece in pieces:
            group.append(piece)
            rows += len(piece)
            if rows >= GROUP_ROWS:
                writer.write_table(pa.concat_tables(group))
                group, rows = [], 0
        if rows:
            writer.write_table(pa.concat_tables(group))


def schema_of(columns: Sequence[str]) -> pa.Schema:
    return pa.schema([(name, _type(name, columns)) for name in columns])


def _type(column: str, columns: Sequence[str]) -> pa.DataType:
    if column not in list_columns(columns):
        return pa.type_for_alias(column_type(column, columns))
    if column == LABELS:
        return pa.list_(pa.string())
    keys = passage_keys(with_text="text" in columns)
    return pa.list_(pa.struct([(key, _type(key, ())) for key in keys]))
