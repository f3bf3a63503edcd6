"""Saying how a table would be understood, before anything is stored."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

from annotator.domain.document import Document
from annotator.domain.errors import UserError
from annotator.domain.export_columns import PASSAGES, list_columns
from annotator.domain.paper import UnitKind, unit_kind
from annotator.domain.reference_list import NotAPaperError
from annotator.importers.column_roles import Column, described_columns, read_paper_table
from annotator.importers.columns import METADATA
from annotator.importers.formats.table.notes import column_doubts
from annotator.importers.normalise import nfc
from annotator.importers.reading import read_documents
from annotator.importers.registry import Format
from annotator.importers.source import OffsetsError, Source


@dataclass(frozen=True)
class TableDescription:
    """With an `error` the counts are zero, but the columns may still show what went wrong."""

    format: str = "table"
    columns: tuple[Column, ...] = ()  # none for another tool's export, whose shape is fixed
    papers: int = 0
    sentences: int = 0
    citations: int = 0
    labels: Mapping[UnitKind, Mapping[str, int]] = field(default_factory=dict)
    rows: Mapping[str, Sequence[int]] = field(default_factory=dict)  # the first with each `A; B`
    annotators: Mapping[str, int] = field(default_factory=dict)  # "" is no one named
    warnings: tuple[str, ...] = ()
    error: str | None = None
    asks_offsets: bool = False
    documents: tuple[Document, ...] = ()  # to compare with the project's papers


def describe_table(form: Format, source: Source) -> TableDescription:
    """Reads the whole table, as an import would, and raises only for a reference list."""
    documents: list[Document] = []
    described = TableDescription(form.name)
    try:
        documents = read_documents(form, source)
    except NotAPaperError:
        raise
    except UserError as error:
        asks = isinstance(error, OffsetsError)
        described = replace(described, error=str(error), asks_offsets=asks)
    labels = [label for each in documents for label in each.labels]
    by_kind: dict[UnitKind, Counter[str]] = defaultdict(Counter)
    for label in labels:
        by_kind[unit_kind(label.unit)][label.label] += 1
    columns, doubts = _columns(source, documents) if form.name == "table" else ((), [])
    return replace(
        described,
        columns=columns,
        documents=tuple(documents),
        papers=len(documents),
        sentences=sum(len(each.paper.sentences) for each in documents),
        citations=sum(len(each.paper.citations) for each in documents),
        labels={kind: dict(counts.most_common()) for kind, counts in by_kind.items()},
        rows={each.label: each.rows for each in reversed(labels) if each.rows},
        annotators=dict(Counter(each.annotator or "" for each in labels).most_common()),
        warnings=(*doubts, *(warning for each in documents for warning in each.warnings)),
    )


def _columns(source: Source, documents: Sequence[Document]) -> tuple[tuple[Column, ...], list[str]]:
    """Also what looks wrong about them."""
    try:
        table = read_paper_table(source.name, source.data, source.columns, source.limits)
        facts = {key for each in documents for key in each.paper.metadata}
        roles = {x: METADATA for x in table.having(None) if nfc(x.lower()) in facts}
        if PASSAGES in list_columns(list(table.grid.columns)):
            roles[PASSAGES] = PASSAGES
        return described_columns(table, {**roles, **table.roles}), column_doubts(table, documents)
    except UserError:  # reading the table has already given this error
        return (), []
