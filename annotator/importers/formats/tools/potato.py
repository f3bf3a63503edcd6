"""Potato's exported annotations, joined to the data files that hold their texts."""

import re
from collections.abc import Collection, Iterator, Mapping
from typing import Any

from annotator.domain.document import Document
from annotator.domain.errors import UserError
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
from annotator.importers.source import Source

_REMEDY = "Import it together with the data file that Potato was given, such as data.jsonl."


def read(source: Source) -> list[Document]:
    records = [record for _, record in json_records(decode(source.data))]
    instances = [cell_text(each.get("instance_id")) for each in records]
    tasks = _tasks(source, set(instances))
    if missing := sorted(set(instances) - tasks.keys()):
        raise UserError(f"it has no text for {len(missing)} items, such as {missing[0]}. {_REMEDY}")
    for instance, record in zip(instances, records, strict=True):
        tasks[instance].add_answer(_choices(record))
    return task_documents(list(tasks.values()), source.id, "potato")


def _tasks(source: Source, instances: Collection[str]) -> dict[str, Task]:
    """Which field is the id is a setting of Potato's, so take the one that holds the ids."""
    tasks: dict[str, Task] = {}
    for name, data in source.companions.items():
        grid = read_grid(name, data, {"text": ()}, source.limits)
        rows = [cells for _, cells in grid.rows]
        held = {x: len({row.get(x) for row in rows} & {*instances}) for x in grid.columns}
        if any(held.values()):
            key = max(held, key=lambda column: (held[column], "id" in column.lower()))
            tasks |= {row.get(key, ""): task_of(row) for row in rows}
    return tasks


def _mapping(value: object) -> Mapping[str, Any]:
    return value if isinstance(value, dict) else {}


def _choices(record: Mapping[str, Any]) -> Iterator[Choice]:
    annotator = cell_text(record.get("user_id"))
    answers = {
        question: _mapping(each) for question, each in _mapping(record.get("labels")).items()
    }
    typed = {
        bool(re.search("(?i)note|comment", question)): cell_text(each["text_box"])
        for question, each in answers.items()
        if "text_box" in each
    }
    evidence, note = typed.get(False, ""), typed.get(True, "")
    for question, answer in answers.items():
        for label, value in answer.items():
            if label != "text_box" and value not in (None, False, "", "false"):
                yield Choice(annotator, label, question, None, evidence, note)
    for question, spans in _mapping(record.get("spans")).items():
        for each in objects(spans):
            span = span_of(each.get("start"), each.get("end"))
            yield Choice(annotator, cell_text(each.get("name")), question, span, evidence, note)
