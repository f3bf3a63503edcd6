"""A corpus as a table with one row a label, which the table importer reads back."""

import hashlib
import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any

from annotator.domain.evidence import Evidence, text_from
from annotator.domain.export_columns import (
    LABELS,
    ORDER,
    PAGES,
    PASSAGES,
    added_columns,
    list_columns,
)
from annotator.domain.paper import Paper, Unit, unit_id
from annotator.domain.passage_cells import PassageCell, passage_cell, write_passages
from annotator.domain.places import places
from annotator.exporters.corpus import DETAILS, Corpus, Entry, Part

Row = dict[str, Any]  # a `Value`, or a list in one of the table's `lists`

_PLACE = ("item", "document", "section", "paragraph", "text")
_CITATION = ("citation", "start", "end", "reference", "reference_text", "sentence", "kind", "self")
_EVIDENCE = ("evidence", "evidence_item", "evidence_start", "evidence_end")
_LABEL = ("label", *_EVIDENCE)
_PAPER = ("title", "authors", "year")

WORDS = ("section", "text", "citation", "reference_text", "evidence", "note", "title")
CHECKS = ("length", "checksum", "evidence_checksum")

# Metadata under one of these names would be read back as something else.
_RESERVED = {*_PLACE, *_CITATION, *_LABEL, *_PAPER, *CHECKS, ORDER}.union(
    *DETAILS.values(),
    ("annotator_id", "coder", "rater", "worker", "worker_id", "user", "user_id", "id"),
    ("notes", "comment", "comments", "before", "after", "citation_text", "sentence_id"),
    ("seconds", "shown", "guideline", "at", "scheme", "corpusid"),
)


class Percentage(float):
    """A fraction that a workbook shows as a percentage."""


@dataclass(frozen=True)
class Table:
    """Every row has every column, in this order. `rows` can be read once."""

    columns: tuple[str, ...]
    rows: Iterable[Row]
    lists: tuple[str, ...] = ()  # those of the columns that hold lists

    def flat(self) -> "Table":
        """For cells: the labels stand in `label` already, and the passages become JSON."""
        if not self.lists:
            return self
        columns = tuple(x for x in self.columns if x != LABELS or x not in self.lists)
        rows = (
            {name: row[name] for name in columns} | {PASSAGES: write_passages(row[PASSAGES])}
            for row in self.rows
        )
        return Table(columns, rows)


def checksum(text: str) -> str:
    """The prefix keeps spreadsheets and pandas from taking it for a number."""
    return "sha256:" + hashlib.sha256(text.encode()).hexdigest()[:16]


def table_of(corpus: Corpus) -> Table:
    columns = (
        *_PLACE,
        *(_CITATION if corpus.has_citations else ()),
        *_label_columns(corpus.lists),
        *DETAILS[corpus.what],
        *corpus.added,
        *(["split"] if corpus.is_split else ()),
        *_PAPER,
        *(_metadata_column(key, corpus) for key in corpus.metadata),
    )
    if not corpus.with_text:
        columns = (*(name for name in columns if name not in WORDS), *CHECKS)
    columns = tuple(dict.fromkeys((*columns, ORDER, *_page_column(corpus))))
    rows = (row for part in corpus.parts for row in _rows(corpus, part, columns))
    return Table(columns, rows, corpus.lists)


def _page_column(corpus: Corpus) -> list[str]:
    taken = {key.lower() for key in corpus.metadata}
    return [name for name in PAGES if corpus.has_pages and name not in taken][:1]


def _label_columns(lists: Sequence[str]) -> tuple[str, ...]:
    return ("label", *[LABELS] * (LABELS in lists), *_EVIDENCE, *[PASSAGES] * (PASSAGES in lists))


def columns_with_text(columns: Sequence[str]) -> tuple[str, ...]:
    """The columns of an export without text, as they are with it. Notes cannot be rebuilt."""
    words = {"section", "text", "evidence", "title"}
    words |= {"citation", "reference_text"} if "start" in columns else set()
    details = (*DETAILS["gold"], *DETAILS["labels"], *added_columns(columns), "split")
    label = _label_columns(list_columns(columns))
    ours = [x for x in (*_PLACE, *_CITATION, *label, *details, *_PAPER) if x in {*columns, *words}]
    return tuple(dict.fromkeys([*ours, *(name for name in columns if name not in CHECKS)]))


def _metadata_column(key: str, corpus: Corpus) -> str:
    spelling = re.sub(r"[\s-]+", "_", key.lower())
    return (
        f"paper_{key}" if spelling in _RESERVED or spelling in corpus.added + corpus.lists else key
    )


def _rows(corpus: Corpus, part: Part, columns: tuple[str, ...]) -> Iterator[Row]:
    paper = part.paper
    # An empty text is "" and not null, so that a reader which samples the first rows sees its type.
    shared: Row = dict.fromkeys(columns)
    shared |= {_metadata_column(key, corpus): "" for key in corpus.metadata}
    shared |= {_metadata_column(key, corpus): value for key, value in paper.metadata.items()}
    shared |= {"document": paper.id, "title": paper.title, "year": paper.year}
    shared |= {"authors": "; ".join(paper.authors)} | ({"split": part.split} if part.split else {})
    where, lists = places(paper), corpus.lists
    page_column = _page_column(corpus)
    for entry in part.entries:
        row = {**shared, **_place(paper, entry.unit), **_label(paper, entry), **entry.details}
        row["paragraph"], row[ORDER] = where[entry.unit.sentence.id]
        for name in page_column:
            row[name] = paper.units_by_id[entry.unit.id].sentence.page
        if LABELS in lists:
            row[LABELS] = list(corpus.labels_of(entry))
        if PASSAGES in lists:
            passages = entry.evidence.passages if entry.evidence else ()
            row[PASSAGES] = [_passage(paper, each, corpus.with_text) for each in passages]
        if not corpus.with_text:
            row |= _checks(paper, entry)
            row = {name: row[name] for name in columns}
        yield row


def _place(paper: Paper, unit: Unit) -> Row:
    row: Row = {
        "item": unit_id(paper.id, unit.id),
        "section": paper.sections[unit.section].title,
        "text": unit.sentence.text,
    }
    if citation := unit.citation:
        reference = paper.references_by_id.get(citation.reference or "")
        row |= {
            "citation": unit.text,
            "start": citation.start,
            "end": citation.end,
            "reference": citation.reference,
            "reference_text": reference.text if reference else "",
            "sentence": unit_id(paper.id, unit.sentence.id),
            "kind": citation.kind,
            "self": citation.is_self,
        }
    return row


def _label(paper: Paper, entry: Entry) -> Row:
    evidence = entry.evidence
    row: Row = {"label": entry.label, "evidence": evidence.text if evidence else ""}
    if evidence and evidence.sentence:
        row |= {
            "evidence_item": unit_id(paper.id, evidence.sentence),
            "evidence_start": evidence.start,
            "evidence_end": evidence.end,
        }
    return row


def _passage(paper: Paper, passage: Evidence, with_text: bool) -> PassageCell:
    cell = passage_cell(passage, partial(unit_id, paper.id))
    if not with_text:
        del cell["text"]
        cell["checksum"] = _evidence_checksum(paper, passage)
    return cell


def _checks(paper: Paper, entry: Entry) -> Row:
    text = entry.unit.sentence.text
    return {
        "length": len(text),
        "checksum": checksum(text),
        "evidence_checksum": _evidence_checksum(paper, entry.evidence),
    }


def _evidence_checksum(paper: Paper, passage: Evidence | None) -> str:
    """It runs from the start of the passage's sentence, so that it can be found."""
    lead_in = passage and text_from(paper, passage.sentence or "")[: passage.end]
    return checksum(lead_in) if lead_in else ""
