"""What one row of a table says: a sentence, perhaps a citation in it, and perhaps a label."""

import re
import sys
from dataclasses import dataclass
from typing import cast, get_args

from annotator.domain.document import ImportedLabel
from annotator.domain.errors import UserError
from annotator.domain.evidence import Evidence
from annotator.domain.export_columns import PASSAGES
from annotator.domain.label import How
from annotator.domain.passage_cells import read_passages
from annotator.domain.scheme import spelt_together
from annotator.domain.sentence_limits import check_size
from annotator.importers.grid import Row, cell, whole_number, yes_or_no
from annotator.importers.normalise import nfc
from annotator.importers.spans import Span

_QUOTED = r"""(?:"[^"]*"|'[^']*')"""
_LIST = re.compile(rf"\[\s*(?:{_QUOTED}[\s,]*)*\]")


@dataclass(frozen=True, slots=True)
class Place:
    """`spans` is empty for a sentence, and several when only the citation's words are given."""

    text: str
    spans: tuple[Span, ...]


def place_of(row: Row) -> Place:
    number, cells = row
    given, words = cells.get("text", ""), cell(row, "citation")
    if not given.strip():
        raise UserError(f"row {number} has no text. Fill it in or remove the row.")
    text = nfc(given.strip())
    check_size(text, subject=f"in row {number}, the sentence")
    start, end = whole_number(row, "start"), whole_number(row, "end")
    if start is not None and end is not None and start < end <= len(given):
        held = nfc(given[start:end])
        if held.strip() and words in ("", held.strip()):
            offset = len(nfc(given[:start].lstrip()))
            return Place(text, ((offset, min(offset + len(held), len(text))),))
    if words:
        return Place(text, _find(words, text, start, number))
    if start is None and end is None:
        return Place(text, ())
    raise UserError(
        f"row {number} has a start and an end that mark no words of its {len(given)} characters. "
        "Count from 0 in that row's text."
    )


def _find(words: str, text: str, start: int | None, number: int) -> tuple[Span, ...]:
    """The words outrank offsets that miss them, which were counted in some other way."""
    pattern = r"\s+".join(map(re.escape, words.split()))
    spans = [each.span() for each in re.finditer(rf"(?<!\w){pattern}(?!\w)", text)]
    spans = spans or [each.span() for each in re.finditer(pattern, text)]
    if not spans:
        raise UserError(
            f"row {number} has the citation “{words[:60]}”, which is not in its text. "
            "Copy it from the text exactly."
        )
    return tuple(spans) if start is None else (min(spans, key=lambda span: abs(span[0] - start)),)


def label_cell(row: Row) -> str:
    """A list, as JSON or pandas writes it, is spelt `A; B`."""
    text = cell(row, "label")
    if not _LIST.fullmatch(text):
        return text
    return spelt_together(each[1:-1] for each in re.findall(_QUOTED, text))


def _passages(row: Row) -> Evidence | None:
    return Evidence.of(
        Evidence(nfc(each.text), each.item or None, each.start, each.end, each.label or None)
        for each in read_passages(row[1][PASSAGES], row[0])
        if each.text.strip()
    )


def evidence_of(row: Row) -> Evidence | None:
    """It names sentences by the file's own items."""
    evidence = None
    if cell(row, "evidence"):
        start, end = whole_number(row, "evidence_start"), whole_number(row, "evidence_end")
        is_typed = start is None and "evidence_item" not in row[1]  # as in no export of ours
        words = cell(row, "evidence") if is_typed else nfc(row[1]["evidence"])
        evidence = Evidence(words, cell(row, "evidence_item") or None, start, end)
    # In a table of one's own, a column of this name may hold anything.
    if "evidence_item" in row[1] and cell(row, PASSAGES).startswith("["):
        evidence = _passages(row) or evidence
    return evidence


def label_of(row: Row) -> ImportedLabel:
    """Its `unit` is still to be set, and its evidence still names the file's own item."""
    how = cell(row, "how").lower() or "chosen"
    if how not in get_args(How):
        raise UserError(f"row {row[0]} has “{how[:40]}” under how. Write chosen, accepted or bulk.")
    return ImportedLabel(
        unit="",
        label=sys.intern(label_cell(row)),
        annotator=sys.intern(cell(row, "annotator")) or None,
        evidence=evidence_of(row),
        round=whole_number(row, "round", 1) or 1,
        blind=yes_or_no(row, "blind"),
        how=cast(How, sys.intern(how)),
        note=cell(row, "note"),
        unsure=bool(yes_or_no(row, "unsure")),
    )
