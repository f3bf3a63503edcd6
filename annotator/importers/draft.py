"""What a format's reader gives: a paper before its sentences and citations are found."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from annotator.domain.paper import CitationKind, ParagraphKind, Reference, SectionKind
from annotator.importers.spans import Span

FORMULA = "[formula]"  # stands in a sentence for a formula that is shown after the paragraph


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
    guessed: bool = False  # a program such as GROBID made it, so it may be wrong
    is_self: bool | None = None  # None when the file does not say


@dataclass(frozen=True, slots=True)
class Call:
    """The place of a note's mark, with the note. The span is empty if the text omits the mark."""

    start: int
    end: int
    note: str
    label: str = ""  # the note's printed number, if the file has one
    works: tuple[str, ...] = ()  # the references that the file itself marks in the note
    found: bool = True  # False for a note whose mark was not found, which stands by the next one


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
    raised: tuple[Span, ...] = ()  # superscripts, which may be citations or exponents
    sentences: tuple[Span, ...] = ()  # when the file itself divides the paragraph
    calls: tuple[Call, ...] = ()


Content = Sequence[Heading | Block]


def without_bare(content: Content, may_go: Callable[[Heading], bool]) -> Content:
    """Without such headings as `may_go`, where no block stands under them."""
    return [
        each
        for each, after in pairwise([*content, Heading("")])
        if not (isinstance(each, Heading) and isinstance(after, Heading) and may_go(each))
    ]


class BlockWriter:
    """Gathers a paragraph piece by piece. `len` is the offset at which the next piece starts."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self._length = 0
        self.marks: list[Mark] = []
        self.raised: list[Span] = []
        self.sentences: list[Span] = []
        self.calls: list[Call] = []

    def __len__(self) -> int:
        return self._length

    def write(self, text: str | None) -> None:
        if text:
            self._pieces.append(text)
            self._length += len(text)

    def take(self, kind: ParagraphKind = "text") -> Block:
        """The paragraph so far. What is written next starts another."""
        text = "".join(self._pieces)
        spans = tuple(self.marks), tuple(self.raised), tuple(self.sentences)
        block = Block(text, kind, *spans, calls=tuple(self.calls))
        self._pieces, self._length = [], 0
        self.marks, self.raised, self.sentences, self.calls = [], [], [], []
        return block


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
    cites_in_notes: bool = False  # then names in the text are people, not works
    warnings: tuple[str, ...] = ()
