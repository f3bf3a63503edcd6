"""Learning a few weights from a few labels: a conditional logit that starts from beliefs.

scikit-learn's regressions neither share a weight between labels nor shrink it to anything but 0.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import Bounds, minimize
from scipy.special import log_softmax

from annotator.learning.batch import Targets
from annotator.learning.choices import Choices
from annotator.learning.features import Floats

ENOUGH = 4_000  # examples
MOST_CELLS = 400_000  # examples times choices
IMPOSSIBLE = -1e3  # log-odds


class Belief(NamedTuple):
    """A normal prior on one weight."""

    mean: float
    doubt: float  # its standard deviation
    least: float = -np.inf


class Pairs(NamedTuple):
    """For each example, the labels of the units beside it. Each pair of labels gets a weight."""

    earlier: Floats  # (examples, labels)
    later: Floats
    doubt: float


def sampled(targets: Targets, choices: Choices) -> Targets:
    """As many examples as `weigh` needs, evenly spread, of choices that can still be made."""
    step = 1 + len(targets.rows) // min(ENOUGH, MOST_CELLS // len(choices))
    return targets.where(
        (np.arange(len(targets.rows)) % step == 0) & choices.allowed[targets.labels]
    )


def weigh(
    terms: Floats,
    beliefs: Sequence[Belief],
    pairs: Pairs,
    examples: Targets,
    choices: Choices,
    lifts: Floats | float = 0,
) -> tuple[Floats, Floats]:
    """The likeliest weights of the terms, and of each (label, next label).

    `terms` are (examples, choices, beliefs). A choice's log-odds are its weighted terms, plus its
    lift, plus the weights of its labels' following the earlier ones and leading to the later ones.
    """
    mean, doubt, least = np.array(beliefs).T
    members, labels = choices.members, len(choices.scheme.labels)
    fixed = np.where(choices.allowed, lifts, IMPOSSIBLE)
    given = np.arange(len(examples.rows)), examples.labels

    def weights(steps: Floats) -> tuple[Floats, Floats]:
        """`steps` are the distances from the beliefs, in standard deviations."""
        own, paired = np.split(steps, [len(mean)])
        return mean + doubt * own, pairs.doubt * paired.reshape(labels, labels)

    def loss(steps: Floats) -> tuple[float, Floats]:
        own, table = weights(steps)
        ordered = (pairs.earlier @ table + pairs.later @ table.T) @ members.T
        logs = log_softmax(terms @ own + ordered + fixed, axis=1)
        errors = np.exp(logs)
        errors[given] -= 1
        errors *= examples.weights[:, None]
        by_label = errors @ members
        by_pair = pairs.earlier.T @ by_label + by_label.T @ pairs.later
        slopes = np.append(doubt * np.tensordot(errors, terms, 2), pairs.doubt * by_pair)
        return steps @ steps / 2 - examples.weights @ logs[given], steps + slopes

    lowest = np.append((least - mean) / doubt, np.full(labels**2, -np.inf))
    best = minimize(
        loss,
        np.zeros(len(lowest)),
        jac=True,
        method="L-BFGS-B",
        bounds=Bounds(lowest),
        tol=1e-5,
    )
    return weights(best.x)
