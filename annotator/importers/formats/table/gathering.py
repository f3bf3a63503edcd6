"""Gathering one document's rows into units: which rows speak of the same sentence or citation."""

from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, field

from annotator.domain.document import ImportedLabel
from annotator.domain.errors import UserError
from annotator.domain.sentence_limits import check_size
from annotator.importers.formats.table.rows import Place, cell, label_of, place_of
from annotator.importers.grid import Row, whole_number, yes_or_no
from annotator.importers.spans import Span


@dataclass(eq=False, slots=True)
class TableCitation:
    item: str
    span: Span
    reference: str
    is_name: bool
    is_self: bool


@dataclass(eq=False, slots=True)
class TableSentence:
    item: str
    text: str
    section: str
    paragraph: str
    before: str
    after: str
    row: int  # the first that gives it
    position: int | None  # in its paragraph
    citations: list[TableCitation] = field(default_factory=list)


TableUnit = TableSentence | TableCitation


@dataclass(frozen=True, slots=True)
class TableLabel:
    row: int
    sentence: TableSentence
    unit: TableUnit
    label: ImportedLabel


class Gathering:
    """One document, as its rows arrive."""

    def __init__(self) -> None:
        self.sentences: dict[Hashable, TableSentence] = {}
        self.references: dict[str, str] = {}  # as the rows name it, and its text
        self.labels: dict[tuple[TableUnit, str | None, int], TableLabel] = {}
        self._units: dict[Hashable, tuple[int, TableSentence, TableUnit]] = {}
        self._occurrences: Counter[Hashable] = Counter()

    def add(self, row: Row) -> None:
        place, item = place_of(row), cell(row, "item")
        key: Hashable = item
        occurrence = 0
        if not item:
            what = (cell(row, "sentence"), place, cell(row, "reference"))
            whose = (what, cell(row, "annotator"), cell(row, "round"))
            occurrence = self._occurrences[whose]
            self._occurrences[whose] += 1
            key = (what, occurrence)
        if key not in self._units:
            self._units[key] = (row[0], *self._new_unit(row, place, occurrence))
        first, sentence, unit = self._units[key]
        spans = (unit.span,) if isinstance(unit, TableCitation) else ()
        if sentence.text != place.text or (spans != place.spans and not {*spans} & {*place.spans}):
            raise UserError(
                f"rows {first} and {row[0]} give different words for {item or 'one sentence'}. "
                "Give each sentence and citation an item of its own."
            )
        if cell(row, "label"):
            self._label(TableLabel(row[0], sentence, unit, label_of(row)))

    def _new_unit(self, row: Row, place: Place, occurrence: int) -> tuple[TableSentence, TableUnit]:
        item = cell(row, "item")
        # Words that stand twice in the sentence are used up before the sentence is repeated.
        occurrence, which = divmod(occurrence, len(place.spans) or 1)
        name = cell(row, "sentence") if place.spans else item or cell(row, "sentence")
        section, paragraph, before, after = (
            cell(row, column) for column in ("section", "paragraph", "before", "after")
        )
        key = (name, place.text, occurrence, *((section, paragraph) if item and not name else ()))
        position = whole_number(row, "sentence_in_paragraph")
        new = TableSentence(name, place.text, section, paragraph, before, after, row[0], position)
        sentence = self.sentences.setdefault(key, new)
        if not place.spans:
            return sentence, sentence
        reference = cell(row, "reference")
        if reference:
            self.references.setdefault(reference, cell(row, "reference_text") or reference)
        is_name, is_self = cell(row, "kind").lower() == "name", bool(yes_or_no(row, "self"))
        sentence.citations.append(
            TableCitation(item, place.spans[which], reference, is_name, is_self)
        )
        check_size(sentence.text, len(sentence.citations), f"in row {row[0]}, the sentence")
        return sentence, sentence.citations[-1]

    def _label(self, new: TableLabel) -> None:
        old = self.labels.setdefault((new.unit, new.label.annotator, new.label.round), new)
        if old.label.label.casefold() != new.label.label.casefold():
            raise UserError(
                f"rows {old.row} and {new.row} give one item the labels “{old.label.label}” and "
                f"“{new.label.label}”. Remove one, or tell them apart by “annotator” or “round”."
            )
