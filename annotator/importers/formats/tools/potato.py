"""Potato's exported annotations, joined to the data files that hold their texts."""

import re
from collections.abc import Collection, Iterator, Mapping
from dataclasses import replace
from typing import Any

from annotator.domain.document import Document
from annotator.domain.errors import UserError
from annotator.domain.text import decode
from annotator.domain.wording import counted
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

    def reading(last_only: bool) -> list[Document]:
        answered = {key: Task(task.text, task.data) for key, task in tasks.items()}
        for instance, record in zip(instances, records, strict=True):
            answered[instance].add_answer(_choices(record, last_only))
        return task_documents(list(answered.values()), source.id, "potato")

    documents = reading(last_only=True)
    several = sum(len(_clicked(x)) > 1 for record in records for x in _answers(record).values())
    if not several:
        return documents
    # A radio button keeps every choice that was ever clicked, and so looks like ticked boxes.
    warning = (
        f"Where an answer has several labels ({counted(several, 'answer')}), the last one clicked "
        "counts, since the scheme takes one."
    )
    documents = [
        replace(one, as_sets=sets.as_sets or sets)
        for one, sets in zip(documents, reading(last_only=False), strict=True)
    ]
    return [replace(x, warnings=(*x.warnings, warning)) for x in documents[:1]] + documents[1:]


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


def _answers(record: Mapping[str, Any]) -> dict[str, Mapping[str, Any]]:
    return {question: _mapping(x) for question, x in _mapping(record.get("labels")).items()}


def _clicked(answer: Mapping[str, Any]) -> list[str]:
    """In the order of the clicks. A drop-down list has its label as the value."""
    return [
        cell_text(value) if name == "select-one" else name
        for name, value in answer.items()
        if name != "text_box" and value not in (None, False, "", "false")
    ]


def _choices(record: Mapping[str, Any], last_only: bool) -> Iterator[Choice]:
    annotator, answers = cell_text(record.get("user_id")), _answers(record)
    typed = {
        bool(re.search("(?i)note|comment", question)): cell_text(each["text_box"])
        for question, each in answers.items()
        if "text_box" in each
    }
    evidence, note = typed.get(False, ""), typed.get(True, "")
    for question, answer in answers.items():
        for label in _clicked(answer)[-1 if last_only else 0 :]:
            yield Choice(annotator, label, question, None, evidence, note)
    for question, spans in _mapping(record.get("spans")).items():
        for each in objects(spans):
            span = span_of(each.get("start"), each.get("end"))
            yield Choice(annotator, cell_text(each.get("name")), question, span, evidence, note)
