"""What the suggestions did: assisted labels set against blind ones."""

from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from annotator.agreement import coefficients as co
from annotator.agreement.coefficients import Tally
from annotator.agreement.filters import Filters
from annotator.agreement.sample import passes_filters, revised
from annotator.agreement.study import NONE, Array, Study


@dataclass(frozen=True)
class Conditions:
    """First-round labels by how they were given. A blind label's later revision is neither."""

    blind: Array
    assisted: Array


def conditions(study: Study, filters: Filters) -> Conditions:
    rows = study.rows
    first = passes_filters(study, filters) & (rows["round"] == 1) & ~revised(study)
    return Conditions(rows.compress(first & rows["blind"]), rows.compress(first & ~rows["blind"]))


def mixed_tally(study: Study, given: Conditions) -> Tally:
    """Items labelled both ways, counting only pairs of one blind and one assisted label."""
    blind, assisted = co.count_labels(study, given.blind), co.count_labels(study, given.assisted)
    items = np.flatnonzero(blind.sum(axis=1) * assisted.sum(axis=1))
    blind, assisted = blind[items], assisted[items]
    first, second = (co.scale_rows(side, 1 / side.sum(axis=1)) for side in (blind, assisted))
    agreement = first.multiply(second).sum(axis=1)
    papers = study.items["paper"][items]
    return Tally(items, papers, blind + assisted, (first + second) / 2, agreement)


def references(study: Study, given: Conditions) -> Array:
    """For each item, the gold decision or else the label of all its blind annotators, or NONE."""
    counts = co.count_labels(study, given.blind)
    unanimous = np.flatnonzero(np.diff(counts.indptr) == 1)
    labels = np.full(len(study.items), NONE)
    labels[unanimous] = counts.indices[counts.indptr[unanimous]]
    return np.where(study.items["gold"] != NONE, study.items["gold"], labels)


def suggested(study: Study, given: Conditions) -> dict[str, Array]:
    """The assisted labels that were given with a suggestion on screen, by what became of it."""
    rows = given.assisted.compress(given.assisted["shown"] != NONE)
    right = references(study, given)[rows["item"]]
    accepted, wrong = rows["label"] == rows["shown"], (right != NONE) & (right != rows["shown"])
    return {
        "shown": rows,
        "accepted": rows.compress(accepted),
        "checked": rows.compress(right != NONE),
        "wrong": rows.compress(wrong),
        "wrong_accepted": rows.compress(wrong & accepted),
    }


def assistance(study: Study, filters: Filters) -> dict[str, Any] | None:
    """None when no label is known to have been assisted."""
    given = conditions(study, filters)
    if not study.blindness_known or not len(given.assisted):
        return None
    mixed = mixed_tally(study, given)

    def among(rows: Array) -> dict[str, Any]:
        # Alpha has no form for pairs of two kinds, so sets are compared whole in all three.
        return co.summarise(replace(co.tally_rows(study, rows), members=None))

    return {
        "blind": among(given.blind),
        "assisted": among(given.assisted),
        "mixed": co.summarise(mixed),
        "seconds": {
            "blind": _pace(given.blind, mixed),
            "assisted": _pace(given.assisted, mixed),
        },
        "suggestions": _suggestions(study, given),
    }


def _pace(rows: Array, mixed: Tally) -> dict[str, Any]:
    """Medians, since a coffee break would swamp a mean."""
    timed = rows["seconds"] != NONE
    seconds = rows["seconds"][timed]
    same = seconds[np.isin(rows["item"][timed], mixed.items)]
    return {
        "labels": len(seconds),
        "median": float(np.median(seconds)) if len(seconds) else None,
        "median_on_shared_items": float(np.median(same)) if len(same) else None,
    }


def _suggestions(study: Study, given: Conditions) -> dict[str, Any]:
    counts = {name: len(rows) for name, rows in suggested(study, given).items()}
    rate = co.undefined("No suggestion is known to have been wrong.")
    if counts["wrong"]:
        rate = {"value": counts["wrong_accepted"] / counts["wrong"]}
    return {**counts, "wrong_accepted_share": rate}
