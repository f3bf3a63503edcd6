"""Choosing the labels that a report counts, and accounting for all the others."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from annotator.agreement.filters import Filters
from annotator.agreement.study import NONE, Array, Study, heading
from annotator.domain.errors import UserError
from annotator.domain.scope import comparable
from annotator.domain.wording import nearest

_WHY = {
    "practice": "are on practice papers, which count in nothing",
    "training": "are on papers that only teach the model",
    "on_pilot": "are on pilot papers, which are reported apart",
    "later_round": "are from a later round, which counts only for stability",
    "revised": "were changed after their annotator had seen other labels or suggestions, "
    "so the earlier blind label stands in for each",
    "not_blind": "were not given blind, and people who see the same suggestions agree for "
    "that reason",
    "filtered": "do not pass the filters",
    "alone": "have no second label to be compared with",
}


@dataclass(frozen=True)
class Sample:
    rows: Array  # only of items that have two or more of them
    independent: bool
    dropped: dict[str, Array]  # masks of the study's rows, by the first reason that applies


def shared(study: Study, mask: Array) -> Array:
    """`mask`, without the labels that it leaves alone on their item."""
    items = study.rows["item"]
    return np.asarray(mask & (np.bincount(items[mask], minlength=len(study.items))[items] >= 2))


def on_pilot(study: Study) -> Array:
    pilot = np.array([*(paper.pilot for paper in study.papers), False])
    return np.asarray(pilot[study.items["paper"]][study.rows["item"]])


def passes_filters(study: Study, filters: Filters) -> Array:
    """The labels of any round that pass the filters and are not set apart as a pilot's."""
    return passes(study, filters) & (filters.with_pilot | ~on_pilot(study))


def rating_keys(study: Study, rows: Array) -> Array:
    """One number for each item and annotator."""
    return np.asarray(rows["item"].astype(np.int64) * len(study.annotators) + rows["annotator"])


def revised(study: Study) -> Array:
    """The labels that replaced a blind label of the same round after its blindness ended."""
    rows = study.rows
    keys = rating_keys(study, rows)
    mask = np.zeros(len(rows), bool)
    for number in np.unique(rows["round"][rows["superseded"]]):
        same = rows["round"] == number
        mask |= same & ~rows["superseded"] & np.isin(keys, keys[same & rows["superseded"]])
    return mask


def headline_sample(study: Study, filters: Filters) -> Sample:
    return _sample(study, filters, filters.with_pilot | ~on_pilot(study))


def pilot_sample(study: Study, filters: Filters) -> Sample:
    return _sample(study, filters, on_pilot(study))


def _sample(study: Study, filters: Filters, papers: Array) -> Sample:
    """Blind first-round labels on these papers or, if no two of them meet, all current ones.

    That choice is made before filtering, so a filter never brings assisted labels in.
    """
    rows = study.rows
    first = rows["round"] == 1
    independent = bool(shared(study, papers & first & rows["blind"]).any())
    steps = {"on_pilot": papers, "later_round": first}
    if independent:
        steps |= {"revised": ~revised(study), "not_blind": rows["blind"]}
    steps["filtered"] = passes(study, filters)
    dropped = {}
    kept = np.ones(len(rows), bool) if independent else ~rows["superseded"]
    for kind, mask in steps.items():
        dropped[kind], kept = kept & ~mask, kept & mask
    compared = shared(study, kept)
    return Sample(rows.compress(compared), independent, dropped | {"alone": kept & ~compared})


def left_out(study: Study, sample: Sample) -> list[dict[str, Any]]:
    counts = {kind: int(mask.sum()) for kind, mask in sample.dropped.items()} | {**study.set_aside}
    return [
        {"kind": kind, "labels": counts[kind], "reason": why}
        for kind, why in _WHY.items()
        if counts.get(kind)
    ]


def passes(study: Study, filters: Filters) -> Array:
    rows = study.rows
    mask = _items_that_pass(study, filters)[rows["item"]]
    if filters.annotators:
        mask &= np.isin(rows["annotator"], find("annotator", filters.annotators, study.annotators))
    if filters.since:
        mask &= rows["day"] >= filters.since.toordinal()
    if filters.until:
        mask &= (rows["day"] != NONE) & (rows["day"] <= filters.until.toordinal())
    return np.asarray(mask)


def _items_that_pass(study: Study, filters: Filters) -> Array:
    mask = np.ones(len(study.items), bool)
    if filters.papers:
        ids = [paper.id for paper in study.papers]
        mask &= np.isin(study.items["paper"], find("paper", filters.papers, ids))
    for key, value in filters.metadata.items():
        values = [comparable(paper.metadata.get(key.lower(), "")) for paper in study.papers]
        matching = [number for number, each in enumerate(values) if each == comparable(value)]
        mask &= np.isin(study.items["paper"], matching)
    if filters.sections:
        known = sorted({title for path in study.sections for title in path})
        numbers = find("section", tuple(map(heading, filters.sections)), known)
        wanted = {known[number] for number in numbers}
        matching = [number for number, path in enumerate(study.sections) if wanted & set(path)]
        mask &= np.isin(study.items["section"], matching)
    return mask


def find(kind: str, names: tuple[str, ...], known: list[str]) -> list[int]:
    """The numbers of these names. A misspelt one is refused, as it would skew a figure unseen."""
    numbers = {name: number for number, name in enumerate(known)}
    for name in names:
        if name not in numbers:
            raise UserError(f"There are no labels for the {kind} “{name}”. {nearest(name, known)}")
    return [numbers[name] for name in names]
