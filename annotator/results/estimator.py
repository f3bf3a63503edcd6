"""The survey regression estimator: a random sample's shares, corrected by a model's guesses.

A share is the sample's, plus a slope times the amount by which the model's mean probability in the
whole group exceeds its mean in the sample. People's labels decide, and the model only says how
typical the sample was. It is also known as prediction-powered inference.
"""

from dataclasses import dataclass
from math import ceil, floor

import numpy as np

from annotator.results.intervals import Interval, wilson
from annotator.results.units import Flags, Floats, Numbers

# A slope fitted to fewer units with a label, or without it, would promise too much.
FEWEST_FOR_SLOPE = 5


@dataclass(frozen=True)
class Sampled:
    """A group's labelled units that were drawn at random."""

    label: Numbers
    stratum: Numbers  # index into the two arrays below
    sizes: Numbers  # how many of the group's units each stratum has
    rates: Floats  # the share of each whole stratum that is in the sample
    has: Flags | None = None  # (codes, labels), where a unit may have several labels


@dataclass(frozen=True)
class Estimate:
    shares: list[float]  # they add up to one, unless a unit may have several labels
    intervals: list[Interval]
    saved: int  # how many more labels the sample alone would need to be as precise
    guided: bool  # the model's guesses had a part in it


def estimate(
    sampled: Sampled, labels: int, chances: Floats | None = None, mean_chances: Floats | None = None
) -> Estimate:
    """`chances` are the sampled units' (units, labels), and `mean_chances` the whole group's."""
    design = _Design(sampled)
    given = (np.eye(labels) if sampled.has is None else sampled.has)[sampled.label].astype(float)
    shares = design.mean(given)
    unseen = design.unseen_variance(given)
    variances = alone = design.variance(given) + unseen
    slopes = np.zeros(labels)
    if chances is not None and mean_chances is not None:
        slopes = design.slopes(given, chances)
        shares = np.clip(shares + slopes * (mean_chances - design.mean(chances)), 0, 1)
        if sampled.has is None:
            shares /= shares.sum()
        variances = design.variance(given - slopes * chances) + unseen
    units = int(sampled.sizes.sum())
    intervals = [
        _interval(share, design.effective_size(share, variance), count, len(given), units)
        for share, variance, count in zip(
            shares.tolist(), variances.tolist(), given.sum(axis=0).tolist(), strict=True
        )
    ]
    ratio = float(variances.sum() / alone.sum()) if alone.sum() > 1e-12 else 1.0
    return Estimate(
        shares.tolist(), intervals, _saved(len(given), units, ratio), bool(slopes.any())
    )


def _interval(share: float, size: float, having: float, labelled: int, units: int) -> Interval:
    """Wilson's, widened to whole units and to one on each side, within what the labels allow.

    The true share is a whole number of units. It has no width only if every unit is labelled.
    """
    if labelled == units:
        return share, share
    low, high = wilson(share, size) if size else (0.0, 1.0)
    fewest = max(floor(min(low * units, share * units - 1) + 1e-9), having)
    most = min(ceil(max(high * units, share * units + 1) - 1e-9), having + units - labelled)
    return min(fewest / units, share), max(most / units, share)


class _Design:
    """The weights and variances of a stratified sample, within one group."""

    def __init__(self, sampled: Sampled) -> None:
        stratum, sizes = sampled.stratum, sampled.sizes
        taken = np.bincount(stratum, minlength=len(sizes))
        # A group that cuts across the strata may have too few of its sample in one to stand for it.
        self.by_stratum = bool((taken >= np.minimum(sizes, 2)).all())
        rates = taken[stratum] / sizes[stratum] if self.by_stratum else sampled.rates[stratum]
        self.weights = 1 / rates / (1 / rates).sum()
        self.cell = stratum if self.by_stratum else np.zeros_like(stratum)
        self.in_cell = np.bincount(self.cell)[self.cell]
        self.noise = self.weights**2 * (1 - rates)  # with the finite-population correction

    def mean(self, values: Floats) -> Floats:
        return np.asarray(self.weights @ values)

    def deviations(self, values: Floats) -> Floats:
        """From the mean of each unit's stratum."""
        sums = np.zeros((self.cell.max() + 1, values.shape[1]))
        np.add.at(sums, self.cell, self.weights[:, None] * values)
        totals = np.bincount(self.cell, self.weights)
        return np.asarray(values - sums[self.cell] / totals[self.cell, None])

    def variance(self, values: Floats) -> Floats:
        """Of each column's mean."""
        unbiased = self.in_cell / np.maximum(self.in_cell - 1, 1)
        return np.asarray((self.noise * unbiased) @ self.deviations(values) ** 2)

    def unseen_variance(self, given: Floats) -> Floats:
        """A stratum whose sample has a label never, or always, is taken to vary like the group."""
        share, varies = self.mean(given), np.abs(self.deviations(given)) > 1e-9
        return np.asarray(self.noise @ ~varies * share * (1 - share))

    def slopes(self, given: Floats, chances: Floats) -> Floats:
        """Of label on probability, kept within 0 and 1, so that a useless model changes nothing."""
        across, up = self.deviations(chances), self.deviations(given)
        spread, counts = self.weights @ across**2, given.sum(axis=0)
        known = (np.minimum(counts, len(given) - counts) >= FEWEST_FOR_SLOPE) & (spread > 1e-12)
        slopes = self.weights @ (across * up) / np.where(known, spread, np.inf)
        return np.asarray(np.clip(slopes, 0, 1))

    def effective_size(self, share: float, variance: float) -> float:
        """The size of a simple random sample with this variance; without any, by the weights.

        It is 0 if only strata that were taken whole have labels: they say nothing of the others.
        """
        if variance > 1e-12 and 0 < share < 1:
            return share * (1 - share) / variance
        return 1 / noise if (noise := float(self.noise.sum())) else 0.0


def _saved(sampled: int, units: int, variance_ratio: float) -> int:
    needed = 1 / (1 / units + variance_ratio * (1 / sampled - 1 / units))
    return max(round(needed) - sampled, 0)
