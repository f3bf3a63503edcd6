"""95% intervals for shares and their differences."""

from math import hypot, sqrt

import numpy as np

from annotator.results.units import Floats

Interval = tuple[float, float]

Z = 1.959963984540054


def jackknife_share(counts: Floats, totals: Floats) -> Interval | None:
    """From each paper's count of a label, and of its labelled units. It needs two papers."""
    return _jackknifed(_shares_without(counts, totals), lowest=0)


def jackknife_difference(
    first: tuple[Floats, Floats], second: tuple[Floats, Floats]
) -> Interval | None:
    """Each is as `jackknife_share` takes them, for the same papers: one may be in both groups."""
    return _jackknifed(_shares_without(*first) - _shares_without(*second), lowest=-1)


def wilson(share: float, size: float) -> Interval:
    """`size` is the effective sample size."""
    pull = Z**2 / size
    middle = (share + pull / 2) / (1 + pull)
    margin = sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return max(min(middle - margin, share), 0.0), min(max(middle + margin, share), 1.0)


def newcombe(first: float, around_first: Interval, second: float, around: Interval) -> Interval:
    """The difference of two independent shares, from their Wilson intervals."""
    below = hypot(first - around_first[0], around[1] - second)
    above = hypot(around_first[1] - first, second - around[0])
    return first - second - below, first - second + above


def _shares_without(counts: Floats, totals: Floats) -> Floats:
    # Imported late here and below, since it brings SciPy, which a server seldom needs.
    from annotator.agreement.coefficients import total_then_without

    with np.errstate(invalid="ignore"):
        return np.asarray(total_then_without(counts) / total_then_without(totals))


def _jackknifed(estimates: Floats, lowest: float) -> Interval | None:
    """There is none where no paper differs from another, as when a label is never given."""
    from annotator.agreement.coefficients import jackknife

    if np.ptp(estimates) < 1e-12:
        return None
    ends = jackknife(estimates).get("interval")
    return (max(ends[0], lowest), min(ends[1], 1.0)) if ends else None
