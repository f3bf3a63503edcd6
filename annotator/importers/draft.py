"""What a format's reader gives: a paper before its sentences and citations are found."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from annotator.domain.paper import CitationKind, ParagraphKind, Reference, SectionKind


@dataclass(frozen=True, slots=True)
class Mark:
    """A citation that the file itself marks, with the ids of the references it points to.

    The span may be rough (only the year, or with its brackets): assembling tidies it.
    """

    start: int
    end: int
    references: tuple[str, ...] = ()
    kind: CitationKind = "formal"
    exact: bool = False  # people drew the span, so it is not tidied
    is_self: bool | None = None  # None when the file does not say


@dataclass(frozen=True, slots=True)
class Heading:
    title: str
    level: int = 1
    kind: SectionKind = "body"


@dataclass(frozen=True, slots=True)
class Block:
    """A paragraph. Offsets count in `text` as given; assembling normalises both together."""

    text: str
    kind: ParagraphKind = "text"
    marks: tuple[Mark, ...] = ()
    raised: tuple[tuple[int, int], ...] = ()  # superscripts, which may be citations or exponents
    sentences: tuple[tuple[int, int], ...] = ()  # when the file itself divides the paragraph


@dataclass(frozen=True)
class Draft:
    """A reference needs only `id` and `text`: assembling parses the fields that are empty."""

    title: str = ""
    authors: tuple[str, ...] = ()  # given names first
    year: int | None = None
    content: tuple[Heading | Block, ...] = ()
    references: tuple[Reference, ...] = ()
    metadata: Mapping[str, str] = field(default_factory=dict)
    marks_citations: bool = False  # the file marks its formal citations, so trust it for those
    warnings: tuple[str, ...] = ()
