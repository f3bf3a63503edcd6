"""How far people who give the same label point to the same words."""

import re
from collections.abc import Iterator
from itertools import combinations
from statistics import fmean
from typing import Any

from annotator.agreement.study import NONE, Array, EvidenceWords, Study

_WORD = re.compile(r"\w+")


def overlap(first: EvidenceWords, second: EvidenceWords) -> float:
    """Dice's coefficient on words; 0 if both are located and do not touch, whatever they say."""
    if first.start is not None and second.start is not None:
        end = min(first.start + len(first.text), second.start + len(second.text))
        if end <= max(first.start, second.start):
            return 0.0
    if first.text == second.text:
        return 1.0
    ours, theirs = (set(_WORD.findall(each.text.casefold())) for each in (first, second))
    return 2 * len(ours & theirs) / max(len(ours) + len(theirs), 1)


def overlaps(study: Study, rows: Array) -> Iterator[tuple[int, int, float]]:
    """Item, label and overlap for each two people who gave that label with evidence."""
    rows = rows.compress(rows["evidence"] != NONE)
    passages: dict[tuple[int, int], list[EvidenceWords]] = {}
    columns = (rows[column].tolist() for column in ("item", "label", "evidence"))
    for item, label, passage in zip(*columns, strict=True):
        passages.setdefault((item, label), []).append(study.passages[passage])
    for (item, label), given in passages.items():
        for first, second in combinations(given, 2):
            yield item, label, overlap(first, second)


def evidence_overlap(study: Study, rows: Array) -> dict[str, Any] | None:
    """None when no two people gave evidence for the same label on a unit."""
    by_label: dict[int, list[float]] = {}
    for _, label, score in overlaps(study, rows):
        by_label.setdefault(label, []).append(score)
    if not by_label:
        return None
    labels = {study.labels[label]: _summarise(by_label[label]) for label in sorted(by_label)}
    return _summarise([score for each in by_label.values() for score in each]) | {"labels": labels}


def _summarise(scores: list[float]) -> dict[str, Any]:
    return {
        "pairs": len(scores),
        "mean_overlap": fmean(scores),
        "same": scores.count(1.0) / len(scores),
        "apart": scores.count(0.0) / len(scores),
    }
