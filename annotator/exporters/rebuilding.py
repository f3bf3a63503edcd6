"""Putting the words back into an export that has none, from the reader's own copies of the papers.

A sentence is found by its length and checksum, so a copy need not be divided or numbered as the
project's was. What an earlier reader spelt or arranged otherwise is looked for in the file's own
words. No row ever gets words that its checksum does not confirm.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import groupby, pairwise

from annotator.domain.export_columns import LABELS, PASSAGES, list_columns
from annotator.domain.language import run_together
from annotator.domain.paper import Paper, Unit, split_unit_id
from annotator.domain.passage_cells import Passage
from annotator.domain.scheme import spelt_apart
from annotator.exporters.rows import CHECKS, Row, Table, checksum, columns_with_text
from annotator.exporters.splicing import following, spliced

_TOKEN = re.compile(r"\w+|\S")
_STOP = re.compile(r"(?<=[.?!]) ")
_TELLING = 40  # characters; shorter sentences recur between unrelated papers


class _Copy:
    """One paper as a single run of text, captions and excluded sections too."""

    def __init__(
        self,
        paper: Paper,
        wanted: Container[str],
        run: Sequence[str] = (),
        join: Callable[[Iterable[str]], str] = " ".join,
    ) -> None:
        """A `run` of the file's lines or paragraphs is searched in the place of its sections."""
        self.paper, self._wanted, self._run, self._join = paper, wanted, run, join
        self._found: dict[tuple[int, bool], dict[str, int]] = {}

    @cached_property
    def sentences(self) -> dict[str, Unit]:
        return {checksum(unit.text): unit for unit in self.paper.sentences}

    @cached_property
    def _sections(self) -> list[str]:
        return [
            self._join(
                x.text or self._join(s.text for s in x.sentences) for x in section.paragraphs
            )
            for section in self.paper.sections
        ]

    @cached_property
    def text(self) -> str:
        return " ".join(self._run or self._sections)

    @cached_property
    def _edges(self) -> tuple[list[int], set[int]]:
        spans = [token.span() for token in _TOKEN.finditer(self.text)]
        return [start for start, _ in spans], {end for _, end in spans}

    def sentence(self, item: str, length: int, wanted: str) -> tuple[str, str | None] | None:
        """Its text and, unless it was found in a run, its section's heading."""
        namesake = self.paper.units_by_id.get(split_unit_id(item)[1])
        is_same = namesake and checksum(namesake.sentence.text) == wanted
        if unit := namesake if is_same else self.sentences.get(wanted):
            return unit.sentence.text, self.paper.sections[unit.section].title
        if (start := self._find(length, wanted, whole_words=True)) is None:
            return None
        return self.text[start : start + length], self._heading(start)

    def lead_in(self, near: str, length: int, wanted: str) -> str | None:
        """The text from the start of the evidence's sentence to the evidence's end."""
        namesake = self.paper.units_by_id.get(split_unit_id(near)[1])
        if namesake and checksum(text := namesake.sentence.text[:length]) == wanted:
            return text
        start = self._find(length, wanted, whole_words=False)
        return None if start is None else self.text[start : start + length]

    def _find(self, length: int, wanted: str, whole_words: bool) -> int | None:
        """One pass over the text for each length, however many sentences have that length."""
        if (length, whole_words) not in self._found:
            starts, ends = self._edges
            self._found[length, whole_words] = {
                found: start
                for start in starts
                if (start + length in ends if whole_words else start + length <= len(self.text))
                if (found := checksum(self.text[start : start + length])) in self._wanted
            }
        return self._found[length, whole_words].get(wanted)

    def _heading(self, offset: int) -> str | None:
        if self._run:
            return None
        for section, text in zip(self.paper.sections, self._sections, strict=True):
            if (offset := offset - len(text) - 1) < 0:
                return section.title
        return ""

    def reference(self, row: Row) -> str:
        """Only if the copy cites that entry at this place, since its numbers may differ."""
        unit = self.sentences.get(row["checksum"])
        for each in unit.sentence.citations if unit else ():
            overlaps = each.start < row["end"] and (row["start"] or 0) < each.end
            if overlaps and each.reference and each.reference == row.get("reference"):
                return self.paper.references_by_id[each.reference].text
        return ""


@dataclass(frozen=True)
class Mismatch:
    """What of one paper could not be rebuilt."""

    document: str
    has_copy: bool
    rows: int  # that the export has for it
    missing: list[str]  # items whose sentence is not in the copy; their rows are left out
    without_evidence: list[str]  # items that are kept, though their evidence was not found


@dataclass
class Rebuilding:
    """Takes the copies one at a time. `rows` are changed in place."""

    columns: Sequence[str]
    rows: Sequence[Row]
    _copied: set[str] = field(default_factory=set)

    @cached_property
    def _by_document(self) -> dict[str, list[Row]]:
        found = defaultdict[str, list[Row]](list)
        for row in self.rows:
            found[row["document"]].append(row)
        return dict(found)

    @cached_property
    def _signs(self) -> dict[str, set[str]]:
        """The papers that have each DOI, and each long sentence."""
        signs = defaultdict[str, set[str]](set)
        for row in self.rows:
            if row.get("doi"):
                signs[row["doi"].casefold()].add(row["document"])
            if row["length"] >= _TELLING:
                signs[row["checksum"]].add(row["document"])
        return dict(signs)

    @cached_property
    def _checksums(self) -> set[str]:
        passages = {each.checksum for row in self.rows for each in _passages(row)}
        return {row.get(name, "") for row in self.rows for name in CHECKS[1:]} | passages

    def take(self, paper: Paper, runs: Sequence[Sequence[str]] = ()) -> set[str]:
        """Gives the documents that it is a copy of. Each run has all the words of its file."""
        copy = _Copy(paper, self._checksums)
        documents = self._documents_of(copy, runs)
        self._copied |= documents
        rows = [row for document in sorted(documents) for row in self._by_document[document]]
        _fill(rows, copy)
        if any("text" not in row for row in rows):  # Chinese sentences are joined with no space
            unspaced = _Copy(paper, self._checksums, join=run_together)
            if unspaced.text != copy.text:
                _fill(rows, unspaced)
        for run in runs:
            _fill(rows, _Copy(paper, self._checksums, run))
            _fill_spliced(rows, copy, run)
        return documents

    def _documents_of(self, copy: _Copy, runs: Sequence[Sequence[str]]) -> set[str]:
        """By id, by DOI, or by sharing the most sentences, so a file may have any name."""
        rough = {checksum(x) for run in runs for piece in run for x in _STOP.split(piece)}
        shared = Counter(x for each in {*copy.sentences, *rough} for x in self._signs.get(each, ()))
        most = max(shared.values(), default=0)
        return (
            ({copy.paper.id} & self._by_document.keys())
            | self._signs.get(copy.paper.metadata.get("doi", "").casefold(), set())
            | {document for document, count in shared.items() if 2 * count > most}
        )

    def table(self) -> Table:
        for rows_of_paper in self._by_document.values():
            _fill_sections([row for row in rows_of_paper if "text" in row])
        columns = columns_with_text(self.columns)
        lists = list_columns(columns)
        found = (row | _lists(row, lists) for row in self.rows if "text" in row)
        rows = ({name: row.get(name, "") for name in columns} for row in found)
        return Table(columns, rows, lists)

    def mismatches(self) -> Iterator[Mismatch]:
        for document, rows in self._by_document.items():
            missing = _items(row for row in rows if "text" not in row)
            bare = _items(row for row in rows if "text" in row and _lacks_evidence(row))
            if missing or bare:
                yield Mismatch(document, document in self._copied, len(rows), missing, bare)


def _items(rows: Iterable[Row]) -> list[str]:
    return list(dict.fromkeys(row["item"] for row in rows))


def _passages(row: Row) -> list[Passage]:
    cell = row.get(PASSAGES)
    return cell if isinstance(cell, list) else []  # else it is the paper's metadata


def _lists(row: Row, lists: Container[str]) -> Row:
    """As an export with text has them. A passage that was not found is left out."""
    found = [each.model_dump(exclude={"checksum"}) for each in _passages(row) if each.text]
    cells = {LABELS: spelt_apart(row.get("label", "")), PASSAGES: found}
    return {name: cell for name, cell in cells.items() if name in lists}


def _lacks_evidence(row: Row) -> bool:
    lacks_first = bool(row.get("evidence_checksum")) and "evidence" not in row
    return lacks_first or any(each.checksum and not each.text for each in _passages(row))


def _give(row: Row, text: str, section: str | None, copy: _Copy) -> None:
    row |= {"text": text, "section": section, "title": copy.paper.title}
    if row.get("end") is not None:
        row["citation"] = text[row.get("start") : row["end"]]
        row["reference_text"] = copy.reference(row)
    if checksum(lead_in := text[: row.get("evidence_end")]) == row.get("evidence_checksum"):
        row["evidence"] = lead_in[row.get("evidence_start") :]


def _fill_spliced(rows: Sequence[Row], copy: _Copy, run: Sequence[str]) -> None:
    lacking = [row for row in rows if "text" not in row]
    if not lacking:
        return
    texts: dict[str, str | None] = {x["checksum"]: x["text"] for x in rows if "text" in x}
    texts.update(spliced(run, {x["length"] for x in lacking}, {x["checksum"] for x in lacking}))
    for before, row in pairwise(rows):
        if row["checksum"] not in texts and (known := texts.get(before["checksum"])):
            texts[row["checksum"]] = following(run, known, row["length"], row["checksum"])
    for row in lacking:
        if text := texts.get(row["checksum"]):
            _give(row, text, None, copy)


def _fill_sections(rows: Sequence[Row]) -> None:
    """A sentence that is in no section today gets the one that its neighbours agree on, if any."""
    runs = [list(run) for _, run in groupby(rows, lambda row: row["section"] is None)]
    for place, run in enumerate(runs):
        if run[0]["section"] is None:
            before = runs[place - 1][-1] if place else {}
            after = runs[place + 1][0] if place + 1 < len(runs) else {}
            for row in run:
                near = (
                    x for x in (before, after) if x.get("paragraph", "") == row.get("paragraph")
                )
                agreed = before if before.get("section") == after.get("section") else {}
                row["section"] = next(near, agreed).get("section", "")


def _fill(rows: Sequence[Row], copy: _Copy) -> None:
    for row in rows:
        sought = (row["item"], row["length"], row["checksum"])
        if "text" not in row and (found := copy.sentence(*sought)):
            _give(row, *found, copy)
        near, end = row.get("evidence_item") or "", row.get("evidence_end") or 0
        wanted = "evidence" not in row and row.get("evidence_checksum")
        if wanted and (text := copy.lead_in(near, end, wanted)):
            row["evidence"] = text[row.get("evidence_start") :]
        for each in _passages(row):
            if each.checksum and not each.text:
                text = copy.lead_in(each.item or "", each.end or 0, each.checksum)
                each.text = (text or "")[each.start :]
