"""Saying how a table would be understood, before anything is stored."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

from annotator.domain.document import Document
from annotator.domain.errors import UserError
from annotator.importers import registry
from annotator.importers.columns import MEANINGS, PAPERS
from annotator.importers.grid import read_grid
from annotator.importers.source import Source


@dataclass(frozen=True, slots=True)
class Column:
    heading: str
    role: str  # our name for it, "metadata" or "unused"
    meaning: str
    examples: tuple[str, ...]


@dataclass(frozen=True)
class TableDescription:
    """With an `error` the counts are zero, but the columns may still show what went wrong."""

    format: str = "table"
    columns: tuple[Column, ...] = ()  # none for another tool's export, whose shape is fixed
    papers: int = 0
    sentences: int = 0
    citations: int = 0
    labels: Mapping[str, int] = field(default_factory=dict)
    annotators: Mapping[str, int] = field(default_factory=dict)  # "" is no one named
    warnings: tuple[str, ...] = ()
    error: str | None = None


def is_table(name: str, head: bytes) -> bool:
    """Whether `describe_table` has something to say of a file that begins with `head`."""
    try:
        return registry.identify(name, head).holds == "rows"
    except UserError:
        return False


def describe_table(
    name: str, data: bytes, companions: Mapping[str, bytes] | None = None
) -> TableDescription:
    """Reads the whole table, as an import would, and never raises for a bad one."""
    if not is_table(name, data):
        return TableDescription(error="it is not a table. Give a CSV, TSV, XLSX or JSONL file.")
    form = registry.identify(name, data)
    documents: list[Document] = []
    described = TableDescription(form.name)
    try:
        documents = form.reader()(Source(name, registry.paper_id(name), data, companions or {}))
    except UserError as error:
        described = replace(described, error=str(error))
    labels = [label for each in documents for label in each.labels]
    return replace(
        described,
        columns=_columns(name, data, documents) if form.name == "table" else (),
        papers=len(documents),
        sentences=sum(len(each.paper.sentences) for each in documents),
        citations=sum(len(each.paper.citations) for each in documents),
        labels=dict(Counter(each.label for each in labels).most_common()),
        annotators=dict(Counter(each.annotator or "" for each in labels).most_common()),
        warnings=tuple(warning for each in documents for warning in each.warnings),
    )


def _columns(name: str, data: bytes, documents: Sequence[Document]) -> tuple[Column, ...]:
    try:
        grid = read_grid(name, data, PAPERS)
        rows = [cells for _, cells in islice(grid.rows, 200)]
    except UserError:  # reading the table has already given this error
        return ()
    metadata = {key for each in documents for key in each.paper.metadata}
    columns = []
    for ours, heading in grid.columns.items():
        role = ours if ours in PAPERS else "metadata" if ours.lower() in metadata else "unused"
        examples = dict.fromkeys(cell[:120] for row in rows if (cell := row.get(ours, "").strip()))
        columns.append(Column(heading, role, MEANINGS[role], tuple(examples)[:3]))
    return tuple(columns)
