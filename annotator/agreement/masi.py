"""How alike two sets of labels are, by MASI (Passonneau 2006): 1 minus its distance."""

import numpy as np
from scipy.sparse import csc_array, csr_array

from annotator.agreement.study import Array

_CELLS_AT_ONCE = 2_000_000


def likeness(first: csr_array, second: csr_array) -> Array:
    """Of each set in `first` to each in `second`. Both are sets × labels."""
    common = (first @ second.T).toarray()
    ours, theirs = first.sum(axis=1)[:, None], second.sum(axis=1)[None, :]
    # One third for any overlap, another for a subset, and the last for equal sets.
    thirds = 1 + (common == np.minimum(ours, theirs)) + (common == np.maximum(ours, theirs))
    return np.asarray(common / (ours + theirs - common) * thirds / 3)


def pair_sums(counts: csr_array, members: csr_array) -> tuple[Array, Array]:
    """For each row of counts of sets, the likeness summed over ordered pairs, self-pairs included.

    First the pairs within the row, then those of one set from it and one from any row.
    """
    totals = counts.sum(axis=0)
    used = np.flatnonzero(totals)
    columns, members, totals = csc_array(counts[:, used]), members[used], totals[used]
    within, across = np.zeros(counts.shape[0]), np.zeros(counts.shape[0])
    step = max(1, _CELLS_AT_ONCE // max(columns.shape))
    for start in range(0, len(used), step):
        block = slice(start, start + step)
        alike = columns @ likeness(members, members[block])
        within += columns[:, block].multiply(alike).sum(axis=1)
        across += alike @ totals[block]
    return within, across
