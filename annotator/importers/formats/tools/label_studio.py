"""Label Studio's exports: JSON, and the flat JSON-MIN, CSV and TSV."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from annotator.domain.document import Document
from annotator.domain.errors import UserError
from annotator.domain.text import decode
from annotator.importers.columns import LABELLING
from annotator.importers.formats.tools.tasks import (
    Choice,
    Task,
    objects,
    span_of,
    task_documents,
    task_of,
    text_field,
)
from annotator.importers.grid import cell_text, json_records, read_grid
from annotator.importers.source import Source

_OWN = {"annotation_id", "annotator", "created_at", "updated_at", "id", "lead_time", "agreement"}
_NOTE = re.compile("note|comment|remark", re.IGNORECASE)
_EVIDENCE = re.compile("evidence|cue|rationale", re.IGNORECASE)
_LABEL = ("label", "choice", "choices", "sentiment", *LABELLING["label"])


def read(source: Source) -> list[Document]:
    text = decode(source.data).lstrip()
    records = [each for _, each in json_records(text)] if text.startswith(("[", "{")) else []
    if records and isinstance(records[0].get("data"), dict):
        tasks = [_task(each) for each in records]
    else:
        grid = read_grid(source.name, source.data, dict.fromkeys(_OWN, ()), source.limits)
        tasks = _flat_tasks([cells for _, cells in grid.rows])
    _drop_region_names(tasks)
    return task_documents(tasks, source.id, "label-studio")


def _drop_region_names(tasks: Sequence[Task]) -> None:
    """Where every span is a "Citation" and is then classified, the class is its label."""
    on_spans = [each for task in tasks for each in task.choices if each.span]
    if len({each.question for each in on_spans}) > 1:
        first = on_spans[0].question  # a region comes before what is said of it
        names = {each.label for each in on_spans if each.question == first}
        if len(names) == 1 and any(_asks_twice(task, first) for task in tasks):
            for task in tasks:
                task.choices = [x for x in task.choices if x.question != first or not x.span]


def _asks_twice(task: Task, question: str) -> bool:
    spans = {each.span for each in task.choices if each.span and each.question == question}
    return any(each.span in spans and each.question != question for each in task.choices)


def _task(record: Mapping[str, Any]) -> Task:
    """Drafts and a model's predictions are nobody's labels, and nor is a cancelled annotation."""
    task = task_of(record["data"] if isinstance(record.get("data"), dict) else {})
    annotations = [x for x in objects(record.get("annotations")) if not x.get("was_cancelled")]
    # A person's latest annotation comes first, and so is the one that counts.
    for annotation in sorted(annotations, key=lambda x: str(x.get("updated_at")), reverse=True):
        who = annotation.get("completed_by")
        name = cell_text(who.get("email") or who.get("id") if isinstance(who, dict) else who)
        task.add_answer(_choices(objects(annotation.get("result")), name))
    return task


def _choices(results: Sequence[Mapping[str, Any]], annotator: str) -> Iterator[Choice]:
    results = [each for each in results if isinstance(each.get("value"), dict)]

    def region(result: Mapping[str, Any]) -> object:
        value = result["value"]
        return (
            str((result.get("id"), value["start"], value.get("end"))) if "start" in value else None
        )

    typed: dict[tuple[object, bool], str] = {}
    for each in results:
        if each.get("type") == "textarea":
            is_note = bool(_NOTE.search(str(each.get("from_name"))))
            typed[region(each), is_note] = " ".join(_listed(each["value"].get("text")))
    for each in results:
        value, where = each["value"], region(each)
        span = span_of(value["start"], value.get("end")) if where else None
        evidence = typed.get((where, False)) or typed.get((None, False), "")
        for label in _chosen(value) or _listed(value.get("labels")):
            question = str(each.get("from_name"))
            yield Choice(annotator, label, question, span, evidence, typed.get((where, True), ""))


def _chosen(value: Mapping[str, Any]) -> list[str]:
    """A taxonomy gives the path to each choice, whose last step is the label."""
    given = value.get("taxonomy")
    paths = [_listed(each) for each in given] if isinstance(given, list) else []
    above = {tuple(path[:end]) for path in paths for end in range(len(path))}
    ends = [path[-1] for path in paths if path and tuple(path) not in above]
    return ends or _listed(value.get("choices"))


def _listed(value: object) -> list[str]:
    return [cell_text(each) for each in (value if isinstance(value, list) else [value]) if each]


def _unpacked(cell: str) -> Any:
    """A flat export writes JSON into a cell for spans, and for several choices or texts."""
    try:
        value = json.loads(cell) if cell.startswith(("[", "{")) else cell
    except (ValueError, RecursionError):
        return cell
    return value.get("choices") or value.get("text") if isinstance(value, dict) else value


def _flat_tasks(rows: Sequence[Mapping[str, str]]) -> list[Task]:
    by_task: dict[str, list[Mapping[str, str]]] = defaultdict(list)
    for row in rows:
        by_task[row.get("id", "")].append(row)
    text = text_field({k: v for k, v in rows[0].items() if k not in _OWN}) if rows else ""
    columns = [x for x in dict.fromkeys(x for row in rows for x in row) if x not in {*_OWN, text}]
    spans = [x for x in columns if any(objects(_unpacked(row.get(x, ""))) for row in rows)]
    typed = [x for x in columns if x not in spans and (_EVIDENCE.search(x) or _NOTE.search(x))]
    others = [x for x in columns if x not in spans + typed]
    # Nothing marks a column as an answer, but a task's own fields are the same in all its rows.
    asked = [
        column
        for column in others
        if column.lower() in _LABEL
        or any(len({row.get(column) for row in group}) > 1 for group in by_task.values())
    ]
    if not asked and not spans:
        raise UserError("it does not show which column holds the labels. Export it as JSON.")
    tasks = []
    for group in by_task.values():
        data = {x: group[0].get(x, "") for x in others if x not in asked}
        tasks.append(Task(group[0].get(text, ""), data))
        for row in group:
            tasks[-1].add_answer(_flat_choices(row, asked, spans, typed))
    return tasks


def _flat_choices(
    row: Mapping[str, str], asked: Sequence[str], spans: Sequence[str], typed: Sequence[str]
) -> Iterator[Choice]:
    """Put the row back into the full export's shape."""

    def result(column: str, kind: str, value: Mapping[str, Any]) -> dict[str, Any]:
        return {"from_name": column, "type": kind, "value": value}

    cells = {column: _unpacked(row.get(column, "")) for column in (*asked, *spans, *typed)}
    results = [result(x, "choices", {"choices": cells[x]}) for x in asked]
    results += [result(x, "textarea", {"text": cells[x]}) for x in typed]
    results += [result(x, "labels", span) for x in spans for span in objects(cells[x])]
    return _choices(results, row.get("annotator", ""))
