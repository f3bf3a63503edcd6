"""A paper with a model's labels, in the public JSON shape of `predict`."""

from collections.abc import Iterable, Mapping
from typing import Any

from annotator.domain.paper import Paper, unit_id
from annotator.domain.paper_json import label_json, paper_json
from annotator.domain.scheme import Scheme
from annotator.domain.suggestion import Guess
from annotator.exporters.corpus import Entry, Part


def predicted_part(paper: Paper, guesses: Mapping[str, Guess]) -> Part:
    """`guesses` are by local id."""
    entries = (
        Entry(unit, guess.label, None, {"basis": "predicted", "confidence": guess.confidence})
        for unit in paper.sentences + paper.citations
        if (guess := guesses.get(unit.id))
    )
    return Part(paper, tuple(entries))


def predicted_json(part: Part, schemes: Iterable[Scheme] = ()) -> dict[str, Any]:
    """A unit of a kind that no model labelled has null for both."""
    paper = paper_json(part.paper)
    entries = {unit_id(part.paper.id, entry.unit.id): entry for entry in part.entries}
    for unit in paper["sentences"] + paper["citations"]:
        entry = entries.get(unit["id"])
        unit["label"] = entry.label if entry else None
        unit["confidence"] = entry.details["confidence"] if entry else None
    for scheme in schemes:
        for unit in paper[f"{scheme.unit}s"]:
            unit |= label_json(scheme, unit["label"])
    return paper | {"basis": "predicted"}
