"""Both stages again, also given the label before. With many labels they take over from `Order`."""

from dataclasses import dataclass
from functools import partial

import numpy as np
from scipy import sparse
from scipy.special import softmax

from annotator.learning.batch import Batch, Targets
from annotator.learning.context import after, before
from annotator.learning.features import Floats, Indices
from annotator.learning.linear import SHARPNESS, Linear, cross_fit, fit_linear
from annotator.learning.order import leans_to_change
from annotator.learning.stack import Recipe, Stack, fit_stack, normalised

PREVIOUS_SCALE = 0.7
FOR_CHANGE = 0.5  # as in `order.py`
POWER = 1.2  # the trees, and the lean towards change, leave the confidence too low

LIVE = Recipe(cost=0.008, trees=32, tilt=0.1, leaf=4)


@dataclass(frozen=True)
class Reading:
    """What the stages that know no label have made of a batch."""

    batch: Batch
    rows: sparse.csr_array  # the first stage's input
    scores: Floats  # its output
    seen: Floats  # the second stage's input


@dataclass(frozen=True)
class Live:
    linear: Linear  # the weights of the label before are its last
    stack: Stack
    share: float

    def following(self, reading: Reading) -> Floats:
        """Probabilities (previous label, rows, labels)."""
        weights, width = self.linear.coefficients, reading.rows.shape[1]
        scores = reading.rows @ weights[:width] + self.linear.intercepts
        cases, lean = [], FOR_CHANGE * leans_to_change(scores.shape[1])
        for shift, flag in zip(weights[width:], np.eye(scores.shape[1]), strict=True):
            flags = np.tile(flag, (len(scores), 1))
            seen = _inputs(reading, scores + PREVIOUS_SCALE * shift, flags)
            cases.append(self.stack.probabilities(seen) * np.exp(-lean * flag))
        return normalised(np.array(cases) ** POWER)


def fit_live(
    reading: Reading, previous: Indices, pairs: Targets, folds: Indices, share: float, seed: int
) -> Live:
    """`pairs` are the examples whose previous row has a label too."""
    labels = reading.scores.shape[1]
    flags = np.eye(labels + 1)[previous, :-1]
    given = sparse.hstack([reading.rows, sparse.csr_array(PREVIOUS_SCALE * flags)], format="csr")
    fit = partial(fit_linear, labels=labels, seed=seed)
    linear, scores = cross_fit(given, pairs, folds, labels, fit)
    return Live(
        linear, fit_stack(_inputs(reading, scores, flags), pairs, labels, LIVE, seed), share
    )


def _inputs(reading: Reading, scores: Floats, flags: Floats) -> Floats:
    """The last columns say whether the label goes on, in the same way for every label."""
    paper = reading.batch.paper
    informed, alone = (softmax(SHARPNESS * each, axis=1) for each in (scores, reading.scores))
    earlier, later = before(alone, paper, 0), after(alone, paper, 0)
    opinions = (scores, informed, reading.scores, before(reading.scores, paper, 0))
    of_previous = [(flags * each).sum(axis=1) for each in (*opinions, alone, earlier, later)]
    alike = [(alone * earlier).sum(axis=1), np.abs(alone - earlier).sum(axis=1)]
    return np.column_stack([reading.seen, scores, informed, flags, *of_previous, *alike])
