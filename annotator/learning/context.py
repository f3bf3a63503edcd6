"""What a unit's neighbours say about it: by their cues, and by the first stage's opinion."""

import numpy as np
from scipy import sparse
from scipy.signal import lfilter

from annotator.learning.batch import Batch
from annotator.learning.features import Floats, Indices

DECAY = 0.75  # with each sentence of distance


def context(batch: Batch, chances: Floats) -> Floats:
    """`chances` are each row's probabilities. Nothing crosses from one paper to another."""
    both = np.hstack([chances, batch.landmarks])
    return np.hstack(
        [
            batch.landmarks,
            before(chances, batch.paper, 0),
            after(chances, batch.paper, 0),
            before(both, batch.section, DECAY),
            after(chances, batch.section, DECAY),
            mean_of_others(both, _membership(batch.paragraph)),
            mean_of_others(both, _membership(batch.section)),
            mean_of_others(both, batch.topics.power(2)),
            places(batch),
        ]
    )


def surroundings(batch: Batch, cues: Floats) -> Floats:
    """What the cues say of the sentences around each. It needs no labels, so it helps early."""
    both = np.hstack([cues, batch.landmarks])
    return np.hstack(
        [
            before(both, batch.section, DECAY),
            after(cues, batch.section, DECAY),
            mean_of_others(cues, _membership(batch.paragraph)),
            mean_of_others(both, _membership(batch.section)),
            mean_of_others(cues, batch.topics.power(2)),
        ]
    )


def before(values: Floats, runs: Indices, decay: float) -> Floats:
    """The mean of the earlier rows of the same run, each counting `decay` times the next."""
    offset = _offsets(runs)
    total = lfilter([0, 1], [1, -decay], values, axis=0)
    total -= decay ** offset[:, None] * total[np.arange(len(runs)) - offset]
    weight = (1 - decay**offset) / (1 - decay)
    return np.asarray(total / np.maximum(weight, 1)[:, None])


def after(values: Floats, runs: Indices, decay: float) -> Floats:
    return before(values[::-1], -runs[::-1], decay)[::-1]


def mean_of_others(values: Floats, members: sparse.csr_array) -> Floats:
    """The mean of the other rows, each weighted by the columns of `members` that it shares."""
    counted = np.hstack([values, np.ones((len(values), 1))])
    own = members.power(2).sum(axis=1).reshape(-1, 1)
    totals = members @ (members.T @ counted) - own * counted
    return np.asarray(totals[:, :-1] / (totals[:, -1:] + 0.01))


def places(batch: Batch) -> Floats:
    """Where a row stands in its paper, section and paragraph, and whether it keeps to the topic."""
    columns = []
    for runs in (batch.paper, batch.section, batch.paragraph):
        start, end = _offsets(runs), _offsets(-runs[::-1])[::-1]
        columns += [start == 0, end == 0, np.log1p(start), np.log1p(end), start / (start + end + 1)]
    topics = batch.topics
    columns.append(np.append(0, topics[1:].multiply(topics[:-1]).sum(axis=1)))
    return np.column_stack(columns)


def _offsets(runs: Indices) -> Indices:
    """Each row's distance from the start of its run. `runs` never decreases."""
    return np.arange(len(runs)) - np.searchsorted(runs, runs)


def _membership(runs: Indices) -> sparse.csr_array:
    return sparse.csr_array((np.ones(len(runs)), (np.arange(len(runs)), runs)))
