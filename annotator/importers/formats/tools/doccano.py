"""doccano's exports: a JSONL or CSV file for each annotator, named after them."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from annotator.domain.document import Document
from annotator.domain.text import decode
from annotator.importers.formats.tools.tasks import (
    Choice,
    Task,
    objects,
    span_of,
    task_documents,
    task_of,
)
from annotator.importers.grid import cell_text, json_records, read_grid
from annotator.importers.registry import paper_id
from annotator.importers.source import OffsetsError, Source
from annotator.importers.spans import Span

_OWN = ("id", "label", "labels", "cats", "entities", "relations", "Comments")
_TAKEN_FOR_DOCCANO = (
    "It was read as doccano's export, whose name is its annotator's. "
    "If it is a table of your own, rename the column “Comments” to “note”."
)


def read(source: Source) -> list[Document]:
    tasks: dict[str, Task] = {}
    for name, data in {source.name.rpartition("/")[2]: source.data, **source.companions}.items():
        records = _records(name, data, source)
        annotator = paper_id(name)
        annotator = "" if annotator == "all" else annotator  # a project whose labels are shared
        in_units = source.offsets == "utf16" if source.offsets else _counts_units(records)
        for record in records:
            fresh = task_of({key: value for key, value in record.items() if key not in _OWN})
            task = tasks.setdefault(cell_text(record.get("id")) or fresh.text, fresh)
            task.add_answer(_choices(record, task.text, annotator, in_units))
    # The file's name is a person's, and the same texts must make the same paper for each of them.
    paper = f"doccano-{next(iter(tasks), '')[:20]}"
    first, *rest = task_documents(list(tasks.values()), paper, "doccano")
    if ".json" not in source.name.lower() and not source.companions:
        first = replace(first, warnings=(*first.warnings, _TAKEN_FOR_DOCCANO))
    return [first, *rest]


def _records(name: str, data: bytes, source: Source) -> list[dict[str, Any]]:
    if ".json" in name.lower():
        return [record for _, record in json_records(decode(data))]
    grid = read_grid(name, data, {"id": (), "text": (), "label": ()}, source.limits)
    lists = ("label", "Comments")
    return [
        {key: cell.split("#") if key in lists else cell for key, cell in cells.items()}
        for _, cells in grid.rows
    ]


def _labels(record: Mapping[str, Any]) -> Iterator[tuple[str, Span | None]]:
    for key in ("label", "labels", "cats", "entities"):
        value = record.get(key)
        for each in value if isinstance(value, list) else [value]:
            if isinstance(each, dict):
                span = span_of(each.get("start_offset"), each.get("end_offset"))
                yield cell_text(each.get("label")), span
            elif isinstance(each, list) and len(each) == 3:
                yield cell_text(each[2]), span_of(each[0], each[1])
            elif label := cell_text(each).strip():
                yield label, None


def _choices(
    record: Mapping[str, Any], text: str, annotator: str, in_units: bool | None
) -> Iterator[Choice]:
    given = record.get("Comments")
    comments = [each.get("comment") for each in objects(given)] or given
    remarks = [cell_text(each).strip() for each in comments] if isinstance(comments, list) else []
    # doccano has no field for evidence, so people quote it in a comment.
    evidence = next((each for each in remarks if each and each.lower() in text.lower()), "")
    note = " ".join(each for each in remarks if each != evidence)
    for label, span in _labels(record):
        if span and _from_units(text, span) != span:
            verdict = _verdict(text, span)
            if verdict is None and in_units is None:
                raise OffsetsError(
                    f"{annotator}'s span at {span[0]} in text {record.get('id')} is either "
                    f"“{text[slice(*span)]}” or “{text[slice(*_from_units(text, span))]}”. "
                    "Say which: the first (--offsets codepoints), or the second (--offsets utf16), "
                    "as for spans made with the mouse."
                )
            span = _from_units(text, span) if (in_units if verdict is None else verdict) else span
        yield Choice(annotator, label, "", span, evidence, note)


def _counts_units(records: Sequence[Mapping[str, Any]]) -> bool | None:
    """For spans that settle nothing themselves: what all the file's other spans say."""
    texts = ((cell_text(each.get("text")), span) for each in records for _, span in _labels(each))
    verdicts = {_verdict(text, span) for text, span in texts if span} - {None}
    return verdicts.pop() if len(verdicts) == 1 else None


def _from_units(text: str, span: Span) -> Span:
    """The span in code points, if it was counted in UTF-16 units as browsers do."""
    units = text.encode("utf-16-le", "surrogatepass")
    start, end = (len(units[: 2 * at].decode("utf-16-le", "surrogatepass")) for at in span)
    return start, end


def _verdict(text: str, span: Span) -> bool | None:
    """Whether UTF-16 units put the span on word boundaries better than code points do."""

    def fit(start: int, end: int) -> int:
        words = text[start:end]
        if end > len(text) or not words:
            return -1
        cuts = (at for at in (start, end) if at and re.fullmatch(r"\w\w", text[at - 1 : at + 1]))
        return 4 - len(list(cuts)) - words[0].isspace() - words[-1].isspace()

    points, units = fit(*span), fit(*_from_units(text, span))
    return None if points == units else units > points
