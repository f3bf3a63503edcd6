"""The rows of a Parquet file."""

from collections.abc import Iterator
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from annotator.domain.errors import UserError
from annotator.importers.limits import Limits, too_large


def parquet_records(data: bytes, limits: Limits) -> Iterator[dict[str, Any]]:
    """Unpacked, it may be as large as any other table."""
    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        groups = map(file.metadata.row_group, range(file.num_row_groups))
        if sum(each.total_byte_size for each in groups) > limits.file_bytes:
            raise UserError(f"unpacked, {too_large(limits.file_bytes)}")
        # pandas stores an index that has no name as a column.
        names = [x for x in file.schema_arrow.names if not x.startswith("__index_level_")]
        size = 0
        for batch in file.iter_batches(256, columns=names, use_threads=False):
            if (size := size + batch.nbytes) > limits.file_bytes:  # repeated cells count only now
                raise UserError(f"unpacked, {too_large(limits.file_bytes)}")
            yield from batch.to_pylist()
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        raise UserError("it is damaged or not a Parquet file. Write or copy it again.") from error
