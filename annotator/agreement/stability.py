"""How far people agree with themselves when they label the same units again."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from annotator.agreement import coefficients as co
from annotator.agreement.filters import Filters
from annotator.agreement.sample import passes_filters, rating_keys, revised
from annotator.agreement.study import NONE, Array, Study

MOST_LISTED = 200


@dataclass(frozen=True)
class Repeats:
    """Later labels, each beside the same person's first label on that item."""

    first: Array
    later: Array
    independent: bool


def repeats(study: Study, filters: Filters) -> Repeats:
    """Blind repeats if there are any, else all of them. A blind label counts as it stood."""
    rows = study.rows.compress(passes_filters(study, filters) & ~revised(study))
    first, later = rows.compress(rows["round"] == 1), rows.compress(rows["round"] > 1)
    if not len(later):
        return Repeats(later, later, False)
    first = first.take(np.argsort(rating_keys(study, first)))
    later = later.compress(np.isin(rating_keys(study, later), rating_keys(study, first)))
    independent = bool(later["blind"].any())
    later = later.compress(later["blind"]) if independent else later
    earlier = np.searchsorted(rating_keys(study, first), rating_keys(study, later))
    return Repeats(first.take(earlier), later, independent)


def stability(study: Study, filters: Filters) -> dict[str, Any] | None:
    """Fleiss' kappa between a person's first round and a later one; None without a later one."""
    found = repeats(study, filters)
    first, later = found.first, found.later
    if not len(later):
        return None
    tally = co.tally_pairs(study, later, first["label"])
    dated = (first["day"] != NONE) & (later["day"] != NONE)
    gaps = later["day"] - first["day"]

    def summarise(positions: Array) -> dict[str, Any]:
        days = gaps[positions][dated[positions]]
        apart = {"days_apart": float(np.median(days)) if len(days) else None}
        return co.summarise(tally.take(positions)) | apart

    keys, members = co.membership(later["annotator"].astype(np.int64) << 32 | later["round"])
    listed = np.sort(np.argsort(-members.sum(axis=1), kind="stable")[:MOST_LISTED])
    return summarise(np.arange(len(later))) | {
        "independent": found.independent,
        "annotators": [
            {"annotator": study.annotators[keys[row] >> 32], "round": int(keys[row] & 0xFFFFFFFF)}
            | summarise(members[[row]].indices)
            for row in listed
        ],
        "annotators_not_shown": len(keys) - len(listed),
    }
