"""A paper: sections of paragraphs of sentences, with its references and citations.

Text is NFC. Offsets are code points from the start of a sentence. Ids here are local to the
paper (`s12`, `c7`); `unit_id` makes the public form (`9405001/s12`).
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

from annotator.domain.language_detection import detect_language

UnitKind = Literal["sentence", "citation"]
CitationKind = Literal["formal", "name"]
SectionKind = Literal["abstract", "body", "back"]
# Only "text" has sentences to label. "context" is what a table gives as `before` and `after`.
ParagraphKind = Literal["text", "caption", "example", "formula", "footnote", "table", "context"]
# A paragraph's number and, if it is known, a sentence's number in that paragraph. Both from 0.
Place = tuple[int, int | None]


def unit_id(paper: str, unit: str) -> str:
    return f"{paper}/{unit}"


def split_unit_id(unit: str) -> tuple[str, str]:
    """The paper's id, which may itself contain slashes, and the local id."""
    paper, _, local = unit.rpartition("/")
    return paper, local


def id_number(key: str) -> int:
    """12 for the local id `s12`, `c12` or `r12`, and 0 for an id of any other form."""
    return int(key[1:]) if key[1:].isdecimal() and len(key) < 20 else 0


def unit_kind(unit: str) -> UnitKind:
    return "sentence" if split_unit_id(unit)[1].startswith("s") else "citation"


@dataclass(frozen=True, slots=True)
class Reference:
    """An entry of the reference list. `authors` are surnames; `label` is its number or tag."""

    id: str
    text: str
    authors: tuple[str, ...] = ()
    year: str = ""  # with its letter, as in "2003a"
    title: str = ""
    doi: str = ""
    label: str = ""


@dataclass(frozen=True, slots=True)
class Citation:
    """A span in a sentence and the reference it points to. `[3–6]` is four on one span."""

    id: str
    start: int
    end: int
    reference: str | None = None
    kind: CitationKind = "formal"
    is_self: bool = False


def in_text_order(citations: Iterable[Citation]) -> tuple[Citation, ...]:
    """As a sentence holds them. Those on one span keep their order."""
    return tuple(sorted(citations, key=lambda each: (each.start, each.end)))


@dataclass(frozen=True, slots=True)
class Sentence:
    id: str
    text: str
    citations: tuple[Citation, ...] = ()
    # In an excerpt, where it stood in the whole paper: see `annotator.domain.places`.
    place: Place | None = field(default=None, compare=False)
    page: int | None = field(default=None, compare=False)  # of a PDF, from 1, where it begins


@dataclass(frozen=True, slots=True)
class Paragraph:
    """Running text as `sentences`, or something that is only shown as `text`."""

    sentences: tuple[Sentence, ...] = ()
    kind: ParagraphKind = "text"
    text: str = ""


@dataclass(frozen=True, slots=True)
class Section:
    """A heading and the paragraphs up to the next heading of any level."""

    title: str
    paragraphs: tuple[Paragraph, ...] = ()
    level: int = 1
    kind: SectionKind = "body"
    excluded: str = ""  # the lead's reason; an excluded section has no units


@dataclass(frozen=True, slots=True)
class Unit:
    """A sentence or a citation, with where it stands."""

    id: str
    sentence: Sentence
    citation: Citation | None
    section: int  # index into `Paper.sections`
    paragraph: int  # index among all of the paper's paragraphs
    position: int  # index of the sentence in `Paper.sentences`

    @property
    def text(self) -> str:
        """The sentence, or the citation's own words."""
        if self.citation is None:
            return self.sentence.text
        return self.sentence.text[self.citation.start : self.citation.end]


@dataclass(frozen=True)
class Paper:
    id: str
    title: str = ""
    authors: tuple[str, ...] = ()
    year: int | None = None
    sections: tuple[Section, ...] = ()
    references: tuple[Reference, ...] = ()
    metadata: Mapping[str, str] = field(default_factory=dict)  # doi, venue, licence, and so on
    stored_language: str = ""  # found on import, or corrected. Read `language` instead
    # Only for a paper on its way out as JSON. A stored paper's are worked out from its row.
    warnings: tuple[str, ...] = field(default=(), compare=False)

    @cached_property
    def language(self) -> str:
        """A code such as "de". A paper that was stored without one has that of its text."""
        return self.stored_language or detect_language(
            [sentence.text for paragraph in self.paragraphs for sentence in paragraph.sentences]
        )

    @cached_property
    def paragraphs(self) -> tuple[Paragraph, ...]:
        return tuple(paragraph for section in self.sections for paragraph in section.paragraphs)

    @cached_property
    def sentences(self) -> tuple[Unit, ...]:
        """The sentences to label, in reading order."""
        units: list[Unit] = []
        first = 0
        for index, section in enumerate(self.sections):
            if not section.excluded:
                for number, paragraph in enumerate(section.paragraphs, first):
                    for sentence in paragraph.sentences:
                        units.append(Unit(sentence.id, sentence, None, index, number, len(units)))
            first += len(section.paragraphs)
        return tuple(units)

    @cached_property
    def citations(self) -> tuple[Unit, ...]:
        """The citations to label, in reading order."""
        return tuple(
            Unit(citation.id, unit.sentence, citation, unit.section, unit.paragraph, unit.position)
            for unit in self.sentences
            for citation in unit.sentence.citations
        )

    @cached_property
    def units_by_id(self) -> Mapping[str, Unit]:
        return {unit.id: unit for unit in self.sentences + self.citations}

    @cached_property
    def references_by_id(self) -> Mapping[str, Reference]:
        return {reference.id: reference for reference in self.references}

    def units(self, kind: UnitKind) -> tuple[Unit, ...]:
        return self.sentences if kind == "sentence" else self.citations
