"""Gathering one document's rows into units: which rows speak of the same sentence or citation."""

from collections import Counter
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field, replace

from annotator.domain.document import ImportedLabel
from annotator.domain.errors import UserError
from annotator.domain.evidence import Evidence
from annotator.domain.scheme import SEPARATOR, spelt_together
from annotator.domain.sentence_limits import check_size
from annotator.importers.column_roles import WIDE_ROW
from annotator.importers.formats.table.rows import Place, label_cell, label_of, place_of
from annotator.importers.grid import Row, cell, whole_number, yes_or_no
from annotator.importers.spans import Span

_MOST_REPEATS = 100  # of one sentence, that are searched for one that lacks a label
_SURROUNDINGS = ("section", "paragraph", "sentence_in_paragraph", "before", "after", WIDE_ROW)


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


@dataclass(slots=True)
class _Occurrence:
    """One time that one person's rows gave some words in one round."""

    number: int
    row: int  # the last that gave it
    labels: set[str]  # in one letter case


class Gathering:
    """One document, as its rows arrive.

    A row that repeats the row before it with another label is a further label on that unit. With
    `far_apart`, so is one that repeats any earlier row.
    """

    def __init__(self, far_apart: bool = False) -> None:
        self.sentences: dict[Hashable, TableSentence] = {}
        self.references: dict[str, str] = {}  # as the rows name it, and its text
        self.further_labels = 0
        self.doubtful: list[tuple[int, int]] = []  # pairs of rows that `far_apart` would join
        self._far_apart = far_apart
        self._labels: dict[tuple[TableUnit, str | None, int], list[TableLabel]] = {}
        self._units: dict[Hashable, tuple[int, TableSentence, TableUnit]] = {}
        self._counts: Counter[Hashable] = Counter()
        self._earlier: dict[Hashable, list[_Occurrence]] = {}
        self._last_rows: dict[Hashable, int] = {}

    @property
    def labels(self) -> Iterator[TableLabel]:
        """One for each unit, person and round."""
        return (replace(rows[0], label=_together(rows)) for rows in self._labels.values())

    def add(self, row: Row) -> None:
        place, item = place_of(row), cell(row, "item")
        key: Hashable = item
        occurrence = 0
        if not item:
            what = (cell(row, "sentence"), place, cell(row, "reference"))
            occurrence = self._occurrence(row, what, len(place.spans) or 1)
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
        if label_cell(row):
            label = label_of(row)
            given = self._labels.setdefault((unit, label.annotator, label.round), [])
            given.append(TableLabel(row[0], sentence, unit, label))

    def _occurrence(self, row: Row, what: Hashable, spans: int) -> int:
        """Which occurrence of its words the row is about. They stand `spans` times in its text."""
        who, label = (cell(row, "annotator"), cell(row, "round")), label_cell(row).casefold()
        key = (what, who, *(cell(row, column) for column in _SURROUNDINGS))
        earlier, last_row = self._earlier.setdefault(key, []), self._last_rows.get(who)
        self._last_rows[who] = row[0]
        is_single = label and SEPARATOR not in label
        candidates = earlier[-_MOST_REPEATS if self._far_apart else -1 :]
        lacking = next((each for each in candidates if label not in each.labels), None)
        if is_single and lacking and not (earlier[-1].number + 1) % spans:
            if self._far_apart or lacking.row == last_row:
                lacking.row = row[0]
                lacking.labels.add(label)
                self.further_labels += 1
                return lacking.number
            self.doubtful.append((lacking.row, row[0]))
        number = self._counts[what, who]
        self._counts[what, who] += 1
        if is_single:
            earlier.append(_Occurrence(number, row[0], {label}))
        else:
            earlier.clear()
        return number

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


def _together(rows: Sequence[TableLabel]) -> ImportedLabel:
    """What one person's rows say of one unit. Each row's evidence is for that row's labels."""
    first, labels = rows[0].label, [each.label for each in rows]
    if len(rows) == 1:
        return replace(first, rows=(rows[0].row,)) if SEPARATOR in first.label else first
    spellings: dict[str, str] = {}
    for label in labels:
        spellings.setdefault(label.label.casefold(), label.label)
    is_shared = len(spellings) == 1 or len({each.evidence for each in labels}) == 1
    passages = (
        replace(passage, label=passage.label or (None if is_shared else label.label))
        for label in labels
        for passage in (label.evidence.passages if label.evidence else ())
    )
    blind = {each.blind for each in labels}
    return replace(
        first,
        label=spelt_together(spellings.values()),
        evidence=Evidence.of(passages),
        blind=False if False in blind else first.blind,
        note=" ".join(dict.fromkeys(each.note for each in labels if each.note)),
        unsure=any(each.unsure for each in labels),
        rows=tuple(dict.fromkeys(each.row for each in rows)),
    )
