"""Agreement paper by paper, over time and by guideline version."""

from collections.abc import Iterator
from datetime import date, timedelta
from typing import Any

import numpy as np

from annotator.agreement import coefficients as co
from annotator.agreement.coefficients import Tally
from annotator.agreement.study import NONE, Array, Study

MIXED = "mixed"
_DAILY, _WEEKLY, _MONTHLY = 21, 180, 1500  # the longest study, in days, for each length of period

Parts = Iterator[tuple[str, Array]]  # a name, and positions in the tally


def by_paper(study: Study, tally: Tally) -> list[dict[str, Any]]:
    """Each paper's own kappa, lowest first. The headline pools items and never averages these."""
    papers, members = co.membership(tally.papers)
    items = members.sum(axis=1)
    observed = members @ tally.agreement / items
    shares = members @ tally.shares
    kappas = co.beyond_chance(observed, shares.multiply(shares).sum(axis=1) / items**2)
    differing = members @ (tally.agreement < 1).astype(int)
    entries = [
        {
            "paper": study.papers[paper].id,
            "title": study.papers[paper].title,
            "items": int(items[row]),
            "differing": int(differing[row]),
            "observed": {"value": float(observed[row])},
            "fleiss_kappa": co.figure(kappas[row]),
        }
        for row, paper in enumerate(papers)
        if paper != NONE
    ]

    def rank(entry: dict[str, Any]) -> tuple[float, str]:
        kappa = entry["fleiss_kappa"]["value"]
        return np.inf if kappa is None else round(kappa, 10), entry["paper"]

    return sorted(entries, key=rank)


def periods(study: Study, rows: Array, tally: Tally) -> Parts:
    """Items by the day, week, month or year in which their last label was given."""
    days = _largest(study, rows, rows["day"])[tally.items]
    known = np.unique(days[days != NONE])
    names: dict[str, list[int]] = {}
    for day in known:
        names.setdefault(_period(date.fromordinal(day), known[-1] - known[0]), []).append(day)
    for name, members in names.items():
        yield name, np.flatnonzero((days >= members[0]) & (days <= members[-1]))


def _period(day: date, span: int) -> str:
    if span < _DAILY:
        return day.isoformat()
    if span < _WEEKLY:
        return f"week of {day - timedelta(days=day.weekday())}"
    return f"{day:%Y-%m}" if span < _MONTHLY else str(day.year)


def guideline_versions(study: Study, rows: Array, tally: Tally) -> Parts:
    """Items whose labels were all given under one version, and then those under several."""
    newest = _largest(study, rows, rows["guideline"])[tally.items]
    oldest = -_largest(study, rows, -rows["guideline"])[tally.items]
    for version in np.unique(newest[(newest == oldest) & (newest != NONE)]):
        yield str(version), np.flatnonzero((newest == version) & (oldest == version))
    if (newest != oldest).any():
        yield MIXED, np.flatnonzero(newest != oldest)


def summarise_parts(key: str, parts: Parts, tally: Tally) -> list[dict[str, Any]]:
    return [{key: name} | co.summarise(tally.take(positions)) for name, positions in parts]


def _largest(study: Study, rows: Array, values: Array) -> Array:
    largest = np.full(len(study.items), np.iinfo(values.dtype).min, values.dtype)
    np.maximum.at(largest, rows["item"], values)
    return largest
