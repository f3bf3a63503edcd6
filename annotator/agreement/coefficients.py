"""Chance-corrected agreement, with intervals that treat papers as clusters.

Each coefficient is a function of a few sums over items. Taking a paper's sums from the totals
gives the coefficient without that paper, so a whole jackknife costs one pass over the labels.
"""

from dataclasses import dataclass
from functools import cached_property
from importlib.metadata import version
from typing import Any

import krippendorff
import numpy as np
from scipy.sparse import csr_array
from scipy.special import stdtrit

from annotator.agreement.masi import pair_sums
from annotator.agreement.study import NONE, Array, Study

# `krippendorff` builds several arrays of items × labels × labels.
LIBRARY_ITEMS = 50_000
LIBRARY_CELLS = 10_000_000
_ROUNDING = 1e-10

NO_OVERLAP = "Nothing has been labelled by two people, so there is nothing to compare."
ONE_LABEL = "Only one label is in use, so agreement cannot be told from chance."
ONE_SET = "Only one set of labels is in use, so agreement cannot be told from chance."

Figure = dict[str, Any]  # "value", and "reason" if it is None; perhaps "interval"


@dataclass(frozen=True)
class Tally:
    """The items that two or more people labelled."""

    items: Array  # their numbers in the study
    papers: Array  # each one's paper, or NONE
    counts: csr_array  # items × labels
    shares: csr_array  # the same, with rows that sum to 1
    agreement: Array  # each item's share of agreeing pairs
    members: csr_array | None = None  # the study's, where its labels are sets

    def __len__(self) -> int:
        return len(self.items)

    @cached_property
    def sizes(self) -> Array:
        return np.asarray(self.counts.sum(axis=1))

    @cached_property
    def paper_count(self) -> int:
        return len(np.unique(self.papers[self.papers != NONE]))

    @cached_property
    def labels_in_use(self) -> int:
        return int(np.count_nonzero(self.counts.sum(axis=0)))

    @cached_property
    def clusters(self) -> csr_array:
        """Clusters × items. A cluster is a paper, or an item that has none."""
        keys = np.where(self.papers == NONE, -1 - np.arange(len(self)), self.papers)
        return membership(keys)[1]

    def take(self, positions: Array) -> "Tally":
        return Tally(
            self.items[positions],
            self.papers[positions],
            self.counts[positions],
            self.shares[positions],
            self.agreement[positions],
            self.members,
        )


def crosstab(first: Array, second: Array, shape: tuple[int, int], weights: Any = 1) -> csr_array:
    """How often each pair of numbers occurs, or the sum of its weights."""
    return csr_array((np.broadcast_to(weights, first.shape), (first, second)), shape=shape)


def membership(keys: Array) -> tuple[Array, csr_array]:
    """The distinct keys, and a matrix that sums the items of each."""
    distinct, groups = np.unique(keys, return_inverse=True)
    return distinct, crosstab(groups, np.arange(len(keys)), (len(distinct), len(keys)))


def scale_rows(matrix: csr_array, factors: Array) -> csr_array:
    data = matrix.data * np.repeat(factors, np.diff(matrix.indptr))
    return csr_array((data, matrix.indices, matrix.indptr), shape=matrix.shape)


def count_labels(study: Study, rows: Array) -> csr_array:
    return crosstab(rows["item"], rows["label"], (len(study.items), len(study.labels)))


def tally_rows(study: Study, rows: Array) -> Tally:
    counts = count_labels(study, rows)
    items = np.flatnonzero(counts.sum(axis=1) >= 2)
    return tally_counts(items, study.items["paper"][items], counts[items], study.members)


def tally_pairs(study: Study, rows: Array, others: Array) -> Tally:
    """Each row's label beside one other label, as an item of its own."""
    pairs, labels = np.tile(np.arange(len(rows)), 2), np.concatenate((rows["label"], others))
    counts = crosstab(pairs, labels, (len(rows), len(study.labels)))
    return tally_counts(rows["item"], study.items["paper"][rows["item"]], counts, study.members)


def tally_counts(
    items: Array, papers: Array, counts: csr_array, members: csr_array | None = None
) -> Tally:
    sizes = counts.sum(axis=1)
    agreement = (_sum_of_squares(counts) - sizes) / (sizes * (sizes - 1))
    return Tally(items, papers, counts, scale_rows(counts, 1 / sizes), agreement, members)


def undefined(reason: str) -> Figure:
    return {"value": None, "reason": reason}


def beyond_chance(observed: Any, chance: Any) -> Array:
    """Kappa's formula; NaN where chance agreement is certain."""
    room = 1 - np.asarray(chance, float)
    return np.asarray((observed - chance) / np.where(room > _ROUNDING, room, np.nan))


def figure(value: Any, reason: str = ONE_LABEL) -> Figure:
    return undefined(reason) if np.isnan(value) else {"value": float(value)}


def jackknife(estimates: Array) -> Figure:
    """A figure with its 95% interval, from the estimate and those without each cluster."""
    value, without = float(estimates[0]), estimates[1:]
    clusters = len(without)
    if np.isnan(value):
        return undefined(ONE_LABEL)
    if clusters < 2:
        reason = "An interval needs two or more papers."
    elif np.isnan(without).any():
        reason = "The figure rests on a single paper or item, and is undefined without it."
    else:
        margin = float(stdtrit(clusters - 1, 0.975) * np.sqrt((clusters - 1) * without.var()))
        return {"value": value, "interval": [value - margin, value + margin]}
    return {"value": value, "interval": None, "interval_reason": reason}


def total_then_without(sums: Array) -> Array:
    """The total of the clusters' sums, followed by the total without each."""
    return np.asarray(sums.sum() - np.concatenate(([0], sums)))


def _sum_of_squares(matrix: csr_array) -> Array:
    return np.asarray(matrix.multiply(matrix).sum(axis=1))


def _squared_totals(tally: Tally, matrix: csr_array) -> Array:
    """The sum over labels of the label's total squared, in all and then without each cluster."""
    sums = tally.clusters @ matrix
    totals = sums.sum(axis=0).astype(float)
    lost = 2 * (sums @ totals) - _sum_of_squares(sums)
    return np.asarray(totals @ totals - np.concatenate(([0], lost)))


def remaining(tally: Tally, weights: Array | None = None) -> Array:
    """How many items there are, in all and then without each cluster. NaN for none."""
    weights = np.ones(len(tally)) if weights is None else weights
    counts = total_then_without(tally.clusters @ weights)
    return np.where(counts > 0, counts, np.nan)


def _observed(tally: Tally) -> Array:
    return np.asarray(total_then_without(tally.clusters @ tally.agreement) / remaining(tally))


def _chance(tally: Tally) -> Array:
    return np.asarray(_squared_totals(tally, tally.shares) / remaining(tally) ** 2)


def observed(tally: Tally) -> Figure:
    return jackknife(_observed(tally)) if len(tally) else undefined(NO_OVERLAP)


def kappa_from_sums(tally: Tally) -> Array:
    """K, in all and then without each cluster."""
    return beyond_chance(_observed(tally), _chance(tally))


def fleiss_kappa(tally: Tally) -> Figure:
    return jackknife(kappa_from_sums(tally)) if len(tally) else undefined(NO_OVERLAP)


def gwet_ac1(tally: Tally) -> Figure:
    if tally.members is not None:
        return undefined("AC1 is for one label an item.")
    if tally.labels_in_use < 2:
        return undefined(ONE_LABEL if len(tally) else NO_OVERLAP)
    chance = (1 - _chance(tally)) / (tally.labels_in_use - 1)
    return jackknife(beyond_chance(_observed(tally), chance))


def alpha_from_sums(tally: Tally) -> Array:
    """Nominal alpha, in all and then without each cluster."""
    values = remaining(tally, tally.sizes)
    agreeing = total_then_without(tally.clusters @ (tally.sizes * tally.agreement))
    chance = (_squared_totals(tally, tally.counts) - values) / (values * (values - 1))
    return beyond_chance(agreeing / values, chance)


def masi_alpha(tally: Tally, members: csr_array) -> Figure:
    """Alpha in which two sets agree as far as they are alike. `krippendorff` has no MASI."""
    if tally.labels_in_use < 2:
        return undefined(ONE_SET if len(tally) else NO_OVERLAP)
    found = jackknife(masi_from_sums(tally, members))
    return found | {"computed_by": "sums over papers", "distance": "MASI"}


def masi_from_sums(tally: Tally, members: csr_array) -> Array:
    """Alpha with MASI, in all and then without each cluster."""
    values = remaining(tally, tally.sizes)
    on_items = (pair_sums(tally.counts, members)[0] - tally.sizes) / (tally.sizes - 1)
    agreeing = total_then_without(tally.clusters @ on_items)
    within, across = pair_sums(tally.clusters @ tally.counts, members)
    pairs = across.sum() - np.concatenate(([0], 2 * across - within))
    chance = (pairs - values) / (values * (values - 1))
    return beyond_chance(agreeing / values, chance)


def krippendorff_alpha(tally: Tally) -> Figure:
    if tally.members is not None:
        return masi_alpha(tally, tally.members)
    if tally.labels_in_use < 2:
        return undefined(ONE_LABEL if len(tally) else NO_OVERLAP)
    estimates = alpha_from_sums(tally)
    if len(tally) > LIBRARY_ITEMS or len(tally) * tally.labels_in_use**2 > LIBRARY_CELLS:
        return jackknife(estimates) | {"computed_by": "sums over papers"}
    counts = tally.counts[:, np.flatnonzero(tally.counts.sum(axis=0))].toarray().astype(np.int64)
    estimates[0] = krippendorff.alpha(value_counts=counts, level_of_measurement="nominal")
    return jackknife(estimates) | {"computed_by": f"krippendorff {version('krippendorff')}"}


def summarise(tally: Tally) -> dict[str, Any]:
    """The short form of a report, for a slice or a side comparison."""
    summary = {
        "items": len(tally),
        "papers": tally.paper_count,
        "observed": observed(tally),
        "fleiss_kappa": fleiss_kappa(tally),
    }
    if tally.members is None:
        return summary
    return summary | {"multiple": True, "krippendorff_alpha": krippendorff_alpha(tally)}
