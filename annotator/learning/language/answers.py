"""Reading a language model's answer. What is unclear gives no prediction: nothing is guessed."""

import json
import re
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import Any

from annotator.domain.errors import UserError
from annotator.domain.evidence import Evidence, locate
from annotator.domain.paper import Unit
from annotator.domain.prediction import Prediction
from annotator.domain.scheme import Scheme, spelt_together
from annotator.learning.language.prompt import CLOSING, OPENING, Passage

_ELLIPSIS = re.compile(r"\[?(?:…|\.\.\.)\]?")
_MOST_PIECES = 5  # of one quotation
_MOST_ENTRIES = 50  # for one unit


@dataclass
class Answers:
    predictions: list[Prediction] = field(default_factory=list)
    misquoted: int = 0  # units whose evidence is not in the paragraph
    faults: Counter[str] = field(default_factory=Counter)  # units with no prediction, by cause


def read_answers(text: str, scheme: Scheme, passage: Passage, model: str) -> Answers:
    given, found = _json_object(text), Answers()
    for number, unit in enumerate(passage.units, 1):
        entries = _entries(given.get(str(number)))
        try:
            label = scheme.require(spelt_together(spelling for spelling, _ in entries))
        except UserError:
            found.faults["label" if entries else "form"] += 1
            continue
        quoted = [(name, _located(words, passage, unit)) for name, words in entries if words]
        found.misquoted += any(evidence is None for _, evidence in quoted)
        evidence = Evidence.of(
            replace(each, label=part.name if len(label.parts) > 1 else None)
            for name, located in quoted
            if located
            for each in located.passages
            for part in scheme.require(name).parts
        )
        if label.lacking_evidence(evidence):
            found.faults["evidence"] += 1
        else:
            found.predictions.append(Prediction(unit.id, model, label.name, None, evidence))
    return found


def _json_object(text: str) -> dict[str, Any]:
    """Models think aloud first, and put code fences and remarks around their JSON."""
    said = text.rpartition("</think>")[2]
    if "<think>" in said:  # it was cut off while drafting
        return {}
    try:
        value = json.loads(said[said.index("{") : said.rindex("}") + 1], object_pairs_hook=_agreed)
    except (ValueError, RecursionError):
        return {}
    return dict(value)


def _agreed(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A key that is given two different values has none."""
    last = dict(pairs)
    return last | {key: None for key, value in pairs if value != last[key]}


def _entries(value: Any) -> list[tuple[str, str]]:
    """Each label as it was spelt, with its evidence. Empty unless all of them are well formed."""
    entries: list[tuple[str, str]] = []
    for each in value if isinstance(value, list) else [value]:
        fields = each if isinstance(each, dict) else {"label": each}
        label, words = fields.get("label"), fields.get("evidence")
        if not isinstance(label, str) or not label.strip("; \t\n") or len(entries) > _MOST_ENTRIES:
            return []
        has_words = isinstance(words, str) and any(map(str.isalnum, words))  # unlike "..."
        entries.append((label, str(words) if has_words else ""))
    return entries


def _located(words: str, passage: Passage, unit: Unit) -> Evidence | None:
    """The paper's own words, if all that was quoted stands in what the model was shown."""
    bare = words.replace(OPENING, "").replace(CLOSING, "")
    pieces = [piece for each in _ELLIPSIS.split(bare) if (piece := each.strip(" \n\"“”'‘’.,"))]
    if len(bare) > len(passage.message) or len(pieces) > _MOST_PIECES:
        return None
    shown = {each.id for each in passage.sentences}
    found = [locate(passage.paper, unit.id, Evidence(each)) for each in pieces]
    return Evidence.of(found) if all(each.sentence in shown for each in found) else None
