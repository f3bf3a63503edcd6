import numpy as np

from annotator.results.intervals import jackknife_difference, jackknife_share


def test_a_label_that_is_never_or_always_given_claims_no_certainty():
    totals, none = np.array([4.0, 5, 4]), np.zeros(3)
    assert jackknife_share(none, totals) is None
    assert jackknife_share(totals, totals) is None
    assert jackknife_difference((none, totals), (none, totals)) is None
    low, high = jackknife_difference((np.array([1.0, 2, 1]), totals), (none, totals))
    assert 0 < low < 4 / 13 < high
