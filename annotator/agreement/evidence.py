"""How far people who give the same label point to the same words."""

import re
from collections.abc import Iterator, Sequence
from itertools import combinations, product
from statistics import fmean
from typing import Any

from annotator.agreement.study import NONE, Array, EvidenceWords, Study
from annotator.domain.language import HAN

_WORD = re.compile(rf"[{HAN}]|[^\W{HAN}]+")  # Chinese has no spaces


def overlap(first: Sequence[EvidenceWords], second: Sequence[EvidenceWords]) -> float:
    """Dice's coefficient on the words of two people's passages.

    Two passages share nothing if both are located and do not touch, whatever they say.
    """
    touching = [pair for pair in product(first, second) if _may_touch(*pair)]
    if len(first) == len(second) == len(touching) == 1 and first[0].text == second[0].text:
        return 1.0
    common = {word for ours, theirs in touching for word in _words([ours]) & _words([theirs])}
    return 2 * len(common) / max(len(_words(first)) + len(_words(second)), 1)


def _may_touch(first: EvidenceWords, second: EvidenceWords) -> bool:
    if first.start is None or second.start is None:
        return True
    end = min(first.start + len(first.text), second.start + len(second.text))
    return end > max(first.start, second.start)


def _words(passages: Sequence[EvidenceWords]) -> set[str]:
    return {word for each in passages for word in _WORD.findall(each.text.casefold())}


def overlaps(study: Study, rows: Array) -> Iterator[tuple[int, int, float]]:
    """Item, label and overlap for each two people who gave that label with evidence for it."""
    rows = rows.compress(rows["evidence"] != NONE)
    passages: dict[tuple[int, int], list[list[EvidenceWords]]] = {}
    columns = (rows[column].tolist() for column in ("item", "label", "evidence"))
    for item, value, evidence in zip(*columns, strict=True):
        for label in study.sets[value] if study.sets is not None else (value,):
            meant = (None, study.labels[label])
            if own := [each for each in study.passages[evidence] if each.label in meant]:
                passages.setdefault((item, label), []).append(own)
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
