"""What the other tools' exports have in common, and turning that into a table's rows."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from annotator.domain.document import Document
from annotator.domain.errors import UserError
from annotator.importers.columns import PAPERS
from annotator.importers.draft import Block
from annotator.importers.formats.table.reader import documents
from annotator.importers.grid import Grid, Row, cell_text, records_grid
from annotator.importers.lexicon import Vocabulary
from annotator.importers.spans import Span


@dataclass(frozen=True, slots=True)
class Choice:
    """A label on a task's whole text, or on a span of it counted in code points."""

    annotator: str
    label: str
    question: str = ""  # the tool's name for the control that asked for it
    span: Span | None = None
    evidence: str = ""
    note: str = ""
    answer: int = 0  # shared by the choices that a person made together


@dataclass
class Task:
    """One text that was shown to annotators, and the other fields that came with it."""

    text: str
    data: Mapping[str, Any]
    choices: list[Choice] = field(default_factory=list)

    def add_answer(self, choices: Iterable[Choice]) -> None:
        """What one person chose at one time. Of their answers, the first to be added counts."""
        self.choices += [replace(each, answer=len(self.choices)) for each in choices]


_NAMES = {
    **{name: PAPERS[name] for name in ("document", "section", "paragraph", "before", "after")},
    "item": ("sid", "sentence_id", "sent_id"),
}


def objects(value: object) -> list[dict[str, Any]]:
    return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []


def text_field(data: Mapping[str, Any]) -> str:
    """The field called text, else the longest."""
    texts = {key: value for key, value in data.items() if isinstance(value, str)}
    named = next((key for key in data if key.lower() in ("text", "sentence")), None)
    return named or max(texts, key=lambda key: len(texts[key]), default="")


def task_of(data: Mapping[str, Any]) -> Task:
    name = text_field(data)
    others = {key: value for key, value in data.items() if key != name}
    return Task(cell_text(data.get(name)), others)


def span_of(start: object, end: object) -> Span:
    first, last = cell_text(start), cell_text(end)  # pandas writes 12 as 12.0
    if not re.fullmatch(r"\d{1,9} \d{1,9}", f"{first} {last}"):
        raise UserError("a span has no start and end in characters. Export labels on plain text.")
    return int(first), int(last)


def task_documents(tasks: Sequence[Task], default_id: str, tool: str) -> list[Document]:
    """Spans are citations, unless most are whole sentences: then they label those sentences."""
    if not tasks:
        raise UserError("it has no texts. Export it again.")
    warnings = _keep_one_question(tasks)
    spans = [task.text[slice(*x.span)] for task in tasks for x in task.choices if x.span]
    whole = [each for each in spans if len(each.split()) > 4 and re.search(r"[.?!]\W*$", each[-9:])]
    on_sentences = 2 * len(whole) > len(spans)
    described = records_grid(enumerate(({"text": "", **x.data} for x in tasks), 1), _NAMES)
    rows: list[Row] = []
    surplus: Counter[str] = Counter()
    for task, (number, cells), cuts in zip(
        tasks, described.rows, _cuts(tasks, on_sentences), strict=True
    ):
        # Whatever else the task carried must not be taken for one of our columns.
        about = {
            k: v
            for k, v in cells.items()
            if k not in PAPERS or k in (*_NAMES, "title", "authors", "year")
        }
        about["document"] = about.get("document") or default_id
        about["item"] = f"{number}/{about.get('item', '')}"
        rows += ((number, each) for each in _rows(task, about, cuts, surplus))
    if surplus:
        warnings.append(f"A person gives one answer in one place. Left out: {_counted(surplus)}.")
    columns = {name: name for _, cells in rows for name in cells} | {"text": "text"}
    return documents(Grid(columns, iter(rows), tuple(warnings)), default_id, tool)


def _counted(counts: Counter[str]) -> str:
    return ", ".join(f"{name} ({count})" for name, count in counts.most_common())


def _keep_one_question(tasks: Sequence[Task]) -> list[str]:
    """Of several questions about the whole text, only the most answered can be a scheme."""
    asked = Counter(x.question for task in tasks for x in task.choices if not x.span)
    if len(asked) < 2:
        return []
    kept = asked.most_common(1)[0][0]
    del asked[kept]
    for task in tasks:
        task.choices = [each for each in task.choices if each.span or each.question == kept]
    return [f"The answers to “{kept}” were read. Left out: those to {_counted(asked)}."]


def _cuts(tasks: Sequence[Task], on_sentences: bool) -> list[list[Span]]:
    if not on_sentences:
        return [[] for _ in tasks]
    from annotator.importers.sentences import Splitter  # loads NLTK, which most exports never need

    splitter = Splitter(Vocabulary(task.text for task in tasks))
    return [splitter.split(Block(re.sub(r"\s", " ", task.text))) for task in tasks]


def _rows(
    task: Task, about: dict[str, str], cuts: Sequence[Span], surplus: Counter[str]
) -> Iterator[dict[str, str]]:
    """`cuts` are the task's sentences if its spans label sentences, and otherwise empty."""
    if not task.text.strip():
        surplus.update(each.label for each in task.choices)
        return
    item = about["item"]
    sentences = {
        cut: {**about, "text": task.text[slice(*cut)]}
        | ({"item": f"{item}.{cut[0]}", "paragraph": item} if len(cuts) > 1 else {})
        for cut in cuts or [(0, len(task.text))]
    }
    yield from map(dict, sentences.values())
    answers: dict[tuple[str, str], tuple[int, str]] = {}
    for choice in task.choices:
        start, end = choice.span or (0, len(task.text))
        if choice.span and not cuts:
            words = task.text[start:end]
            start, end = start + len(words) - len(words.lstrip()), start + len(words.rstrip())
            place = {"item": f"{item}@{start}-{end}", "start": str(start), "end": str(end)}
            units = [{**about, "text": task.text, "sentence": item, **place}]
        else:
            units = [
                x for (a, b), x in sentences.items() if 2 * (min(b, end) - max(a, start)) > b - a
            ]
        answer = (choice.answer, choice.question)
        fresh = [
            x for x in units if answers.setdefault((x["item"], choice.annotator), answer) == answer
        ]
        surplus.update([] if fresh else [choice.label])
        yield from (unit | _said(choice, unit) for unit in fresh)


def _said(choice: Choice, unit: Mapping[str, str]) -> dict[str, str]:
    said = {"annotator": choice.annotator, "label": choice.label, "note": choice.note}
    said["evidence"] = choice.evidence.strip()
    if (at := unit["text"].strip().find(said["evidence"])) >= 0:
        said |= {
            "evidence_item": unit.get("sentence", unit["item"]),
            "evidence_start": cell_text(at),
        }
    return said
