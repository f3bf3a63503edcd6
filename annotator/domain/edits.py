"""The changes that people can ask for in a paper, as forms and the API send them."""

import re
import unicodedata
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BaseModel, Field, TypeAdapter, ValidationError

from annotator.domain.errors import UserError
from annotator.domain.paper import CitationKind, split_unit_id

LONGEST_TEXT = 20_000
LONGEST_REASON = 2_000
LONGEST_LIST = 500_000
DEEPEST_LEVEL = 6


def one_line(text: str) -> str:
    """Typed text as a paper holds it."""
    return " ".join(
        re.sub(r"[\x00-\x1f\x7f\ud800-\udfff]", " ", unicodedata.normalize("NFC", text)).split()
    )


def checked_note(note: str) -> str:
    if len(note) > LONGEST_REASON:
        raise UserError(f"A note or reason may have {LONGEST_REASON:,} characters. Shorten it.")
    return one_line(note)


Line = Annotated[str, Field(max_length=LONGEST_TEXT), AfterValidator(one_line)]
Reason = Annotated[str, Field(max_length=LONGEST_REASON), AfterValidator(one_line)]
LocalId = Annotated[str, Field(max_length=5_000), AfterValidator(lambda x: split_unit_id(x)[1])]
Offset = Annotated[int, Field(ge=0)]
Level = Annotated[int, Field(ge=1, le=DEEPEST_LEVEL)]
Lines = Annotated[
    str,
    Field(max_length=LONGEST_LIST),
    AfterValidator(lambda text: re.sub(r"[\x00\ud800-\udfff]", "", text)),
]


class Split(BaseModel):
    kind: Literal["split"] = "split"
    sentence: LocalId
    at: Offset


class Join(BaseModel):
    """With the next sentence of its section."""

    kind: Literal["join"] = "join"
    sentence: LocalId


class Correct(BaseModel):
    kind: Literal["correct"] = "correct"
    sentence: LocalId
    text: Line


class RemoveSentence(BaseModel):
    kind: Literal["remove_sentence"] = "remove_sentence"
    sentence: LocalId


class Link(BaseModel):
    reference: Line | None = None  # its id
    entry: Line = ""  # or the text of a reference that the list lacks
    citation_kind: CitationKind | None = None
    is_self: bool | None = None  # None leaves it to the authors' names


class AddCitation(Link):
    kind: Literal["add_citation"] = "add_citation"
    sentence: LocalId
    start: Offset
    end: Offset


class Relink(Link):
    """With `start` and `end`, it also moves to those words of its sentence."""

    kind: Literal["relink"] = "relink"
    citation: LocalId
    start: Offset | None = None
    end: Offset | None = None


class RemoveCitation(BaseModel):
    kind: Literal["remove_citation"] = "remove_citation"
    citation: LocalId


class Describe(BaseModel):
    kind: Literal["describe"] = "describe"
    title: Line
    authors: tuple[Line, ...] = ()
    year: Annotated[int, Field(ge=1, le=9999)] | None = None


class SetLanguage(BaseModel):
    kind: Literal["set_language"] = "set_language"
    language: Annotated[str, Field(pattern=r"^[a-z]{2,3}$")]  # an ISO 639 code


class ExcludeSection(BaseModel):
    kind: Literal["exclude_section"] = "exclude_section"
    section: Offset  # its index; the sections under it go with it
    reason: Reason


class IncludeSection(BaseModel):
    kind: Literal["include_section"] = "include_section"
    section: Offset


class MakeHeading(BaseModel):
    """Of some or all of a sentence's words, or of a paragraph that is only shown."""

    kind: Literal["make_heading"] = "make_heading"
    sentence: LocalId | None = None
    start: Offset = 0
    end: Offset | None = None
    paragraph: Offset | None = None  # its index among all of the paper's
    level: Level | None = None  # None leaves it to the heading's number and words


class StartSection(BaseModel):
    """At a sentence, under a heading that the paper lacks. Every sentence stays as it is."""

    kind: Literal["start_section"] = "start_section"
    sentence: LocalId
    title: Line


class MakeText(BaseModel):
    """Of a section's heading, or of a paragraph that is only shown."""

    kind: Literal["make_text"] = "make_text"
    section: Offset | None = None
    paragraph: Offset | None = None


class SetLevel(BaseModel):
    kind: Literal["set_level"] = "set_level"
    section: Offset
    level: Level


class AddReferences(BaseModel):
    kind: Literal["add_references"] = "add_references"
    text: Lines
    remove_text: bool = True  # the sentences as which the list was read


class Report(BaseModel):
    """Tells the lead that something is wrong, and changes nothing."""

    kind: Literal["report"] = "report"
    unit: LocalId


class Undo(BaseModel):
    """Takes back a change to a sentence, a citation, a heading or the reference list."""

    kind: Literal["undo"] = "undo"
    mend: Annotated[int, Field(ge=0, lt=2**31)]  # its id in the log


Edit = (
    Split
    | Join
    | Correct
    | RemoveSentence
    | AddCitation
    | Relink
    | RemoveCitation
    | Describe
    | SetLanguage
    | ExcludeSection
    | IncludeSection
    | MakeHeading
    | StartSection
    | MakeText
    | SetLevel
    | AddReferences
    | Report
    | Undo
)
_EDIT: TypeAdapter[Edit] = TypeAdapter(Annotated[Edit, Field(discriminator="kind")])


def parse_edit(given: Any) -> Edit:
    try:
        return _EDIT.validate_python(given)
    except ValidationError as error:
        problem = error.errors()[0]
        where = ".".join(map(str, problem["loc"][1:])) or "edit"
        raise UserError(f"{where}: {problem['msg']}. Nothing was changed.") from None


def unit_of(edit: Edit) -> str | None:
    """The sentence or citation that it is about, if any."""
    fields = edit.model_dump()
    return fields.get("sentence") or fields.get("citation") or fields.get("unit")
