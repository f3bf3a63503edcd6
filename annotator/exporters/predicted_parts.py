"""Predictions as a folder of Parquet files, which together are the one table of a local run.

Each part's footer says what it was made from, so a part and its record appear in one step.
"""

import re
import shutil
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from pydantic import TypeAdapter

from annotator.domain.errors import UserError
from annotator.domain.scheme import Scheme
from annotator.exporters.corpus import Corpus
from annotator.exporters.destination import whole_file
from annotator.exporters.formats.parquet import GROUP_ROWS, schema_of, write_pieces
from annotator.exporters.predicted import Guessed, predicted_part
from annotator.exporters.registry import FORMATS, write_table
from annotator.exporters.rows import Table, table_of

# Written last. Arrow and `datasets` both pass over a folder with such a name.
FAILURES = Path("__finished", "failures.csv")
_PART = re.compile(r"part-(\d{6})\.parquet")
_FOOTER = "annotator"
_WITH_PAPER_ID = ("item", "document", "sentence")


class PaperRows(NamedTuple):
    id: str
    metadata: tuple[str, ...]
    packed: bytes  # a compressed Arrow stream


@dataclass
class Record:
    """What went into a part."""

    model: str
    inputs: str = ""  # a hash of its sources
    labelled: int = 0  # of those
    textless: int = 0
    failures: list[tuple[str, str]] = field(default_factory=list)
    papers: list[str] = field(default_factory=list)
    metadata: tuple[str, ...] = ()  # the keys that it has columns for


_RECORD = TypeAdapter(Record)


def pack_rows(schemes: tuple[Scheme, ...], papers: Iterable[Guessed]) -> list[PaperRows]:
    """For a worker to do, so that one client can keep up with many."""
    packed, options = [], pa.ipc.IpcWriteOptions(compression="zstd", use_threads=False)
    for paper, guesses in papers:
        keys = tuple(sorted(paper.metadata))
        table = table_of(Corpus(schemes, "predicted", [predicted_part(paper, guesses)], keys))
        schema, sink = schema_of(table.columns), pa.BufferOutputStream()
        with pa.ipc.new_stream(sink, schema, options=options) as writer:
            writer.write_table(pa.Table.from_pylist(list(table.rows), schema))
        packed.append(PaperRows(paper.id, keys, sink.getvalue().to_pybytes()))
    return packed


@dataclass(frozen=True)
class PartFolder:
    path: Path
    schemes: tuple[Scheme, ...]

    def part(self, number: int) -> Path:
        return self.path / f"part-{number:06}.parquet"

    def numbers(self) -> list[int]:
        """Of the parts that are there. Any other file would be read as one of them."""
        names = sorted(x.name for x in self.path.iterdir() if not x.name.startswith((".", "_")))
        if other := next((name for name in names if not _PART.fullmatch(name)), None):
            raise UserError(
                f"{self.path} holds files that are no part of these predictions, such as {other}. "
                "Name a new or empty folder."
            )
        return [int(_PART.sub(r"\1", name)) for name in names]

    def record(self, number: int) -> Record:
        try:
            footer = pq.read_metadata(self.part(number)).metadata or {}
            return _RECORD.validate_json(footer[_FOOTER.encode()])
        except (KeyError, ValueError, OSError):
            raise UserError(
                f"{self.part(number)} is damaged, or was not written by this command. Remove it "
                "to have it made again, or name a new folder."
            ) from None

    def write(self, number: int, record: Record, papers: Sequence[PaperRows]) -> None:
        """`record` has the ids that the papers are to have."""
        tables = map(_renamed, papers, record.papers)
        self._write(number, record, tables)

    def finish(self, metadata: tuple[str, ...]) -> None:
        """Gives every part the same columns, since readers take them from the first."""
        numbers = self.numbers()
        for number in numbers:
            if (record := self.record(number)).metadata != metadata:
                self._write(number, replace(record, metadata=metadata), self._tables(number))
        failures = (each for number in numbers for each in self.record(number).failures)
        rows = ({"file": name, "cause": cause} for name, cause in failures)
        write_table(Table(("file", "cause"), rows), FORMATS["csv"], self.path / FAILURES)

    def reopen(self) -> None:
        """Takes away the sign that the run is finished."""
        shutil.rmtree(self.path / FAILURES.parent, ignore_errors=True)

    def _tables(self, number: int) -> Iterator[pa.Table]:
        with pq.ParquetFile(self.part(number)) as file:
            for batch in file.iter_batches(GROUP_ROWS):
                yield pa.Table.from_batches([batch])

    def _write(self, number: int, record: Record, tables: Iterable[pa.Table]) -> None:
        columns = table_of(Corpus(self.schemes, "predicted", (), record.metadata)).columns
        schema, footer = schema_of(columns), {_FOOTER: _RECORD.dump_json(record).decode()}
        self.reopen()
        with whole_file(self.part(number)) as file:
            write_pieces((_widened(each, schema) for each in tables), schema, file, footer)


def _renamed(paper: PaperRows, name: str) -> pa.Table:
    table = pa.ipc.open_stream(paper.packed).read_all()
    for place, column in enumerate(table.column_names):
        if name != paper.id and column in _WITH_PAPER_ID:
            values = pc.utf8_replace_slice(table[column], 0, len(paper.id), name)
            table = table.set_column(place, column, values)
    return table


def _widened(table: pa.Table, schema: pa.Schema) -> pa.Table:
    """Metadata that only other papers have is empty text."""
    present, empty = set(table.column_names), pa.repeat("", len(table))
    return pa.table([table[x] if x in present else empty for x in schema.names], schema=schema)
