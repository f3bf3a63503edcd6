"""A paper with a model's labels, as it waits to be written, and in the JSON of `predict`."""

import json
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from pydantic import TypeAdapter

from annotator.domain.paper import Paper, unit_id
from annotator.domain.paper_json import label_json, paper_json
from annotator.domain.scheme import Scheme
from annotator.domain.suggestion import Guess
from annotator.exporters.corpus import Entry, Part

Guessed = tuple[Paper, dict[str, Guess]]  # by local id
_LINE = TypeAdapter(Guessed)


def pack_lines(_schemes: Iterable[Scheme], papers: Iterable[Guessed]) -> bytes:
    """A line with the keys of their metadata, then a line a paper. No papers give nothing."""
    keys, lines = set[str](), []
    for each in papers:
        keys.update(each[0].metadata)
        lines.append(_LINE.dump_json(each, exclude_defaults=True))
    return b"\n".join([json.dumps(sorted(keys)).encode(), *lines]) if lines else b""


def unpack_metadata(lines: bytes) -> list[str]:
    return list(json.loads(lines.partition(b"\n")[0]))


def unpack_lines(lines: bytes) -> Iterator[Guessed]:
    return map(_LINE.validate_json, lines.split(b"\n")[1:])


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
