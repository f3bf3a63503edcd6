"""What reading a file gives: a paper, the labels that came with it, and the original."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from annotator.domain.evidence import Evidence
from annotator.domain.label import How
from annotator.domain.paper import Paper
from annotator.domain.reference_list import OwnTable, ReferenceList


@dataclass(frozen=True, slots=True)
class ImportedLabel:
    """A label as the file spells it, not yet matched to a scheme. `unit` is a local id.

    Several labels on the unit are spelt `A; B`.
    """

    unit: str
    label: str
    annotator: str | None = None
    evidence: Evidence | None = None
    round: int = 1
    blind: bool | None = None  # None when the file does not say
    how: How = "chosen"
    note: str = ""
    unsure: bool = False
    evidence_elsewhere: bool = False  # in text that the file lacks, so only its position is tried
    rows: tuple[int, ...] = field(default=(), compare=False)  # of a table, where it is several


@dataclass(frozen=True, slots=True)
class Original:
    """The file to keep with a paper. A paper made of several files is kept as one zip."""

    name: str
    data: bytes


@dataclass(frozen=True)
class Document:
    paper: Paper
    format: str
    labels: tuple[ImportedLabel, ...] = ()
    original: Original | None = None  # None for the papers of a table
    warnings: tuple[str, ...] = ()
    citations_given: bool = False  # listed by the file, so each is wanted exactly as it stands
    exported: bool = False  # by this product, so its ids mean the same in the paper's other exports
    rows: Mapping[str, int] = field(default_factory=dict)  # a table's first row for each sentence
    # The reading for a scheme that takes several labels, where rows far apart may be one unit.
    as_sets: "Document | None" = None
    # How a table's columns were taken, for someone who saw no preview. It is not kept.
    notes: tuple[str, ...] = ()
    lacks_its_labels: bool = False  # its table names annotators, and has no column of labels


@dataclass(frozen=True)
class Reading:
    """The outcome for one file: its documents, or why it could not be read."""

    name: str  # as the user knows it, such as "papers.zip/smith2020.pdf"
    documents: tuple[Document, ...] = ()
    error: str | None = None
    asks_offsets: bool = False  # the error would go if the user said how offsets are counted
    listed: ReferenceList | OwnTable | None = None  # where the error is that it is no paper
