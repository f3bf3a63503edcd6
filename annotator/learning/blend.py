"""Blending further sources' opinions with the model's own, by weights that are learnt out of fold.

Sources come in one after another, each on the units that it speaks of. The new log-odds are a
weighted sum of the old ones, the labels' usual shares and the source's terms.
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax, softmax

from annotator.learning.batch import Batch, Targets
from annotator.learning.choices import Choices
from annotator.learning.features import Floats, Indices
from annotator.learning.folds import assign_folds
from annotator.learning.opinions import Opinions, Regression, balanced, fit_regression
from annotator.learning.stack import normalised

FOLDS = 5
MOST_CELLS = 400_000  # examples times choices, which is plenty for so few weights
TILT = 0.25  # as `Recipe.tilt`
LEAST_GAIN = 2.0  # in log-likelihood, below which a source may be mere luck and gets no weight
LEAST_GAIN_EACH = 0.003  # and for each example, below which it is not worth its cost
# How hard the weights are pulled: the old log-odds' to 1, the shares' and the set's size's to 0.
OWN_PULLS = (8.0, 30.0, 8.0)
SOURCE_PULL = 0.5  # of a term's weight towards 0, in units of its spread
FLOOR = 1e-5  # of a probability
_OWN = len(OWN_PULLS)  # terms that are not the source's


@dataclass(frozen=True)
class Stage:
    """One source that has earned a weight."""

    regression: Regression
    usual: Floats  # the logarithm of each choice's share
    weights: Floats  # of the terms
    share: float  # its part in the result, from 0 to 1

    def applied(self, chances: Floats, opinions: Opinions, choices: Choices) -> Floats:
        heard, weights = opinions.heard, self.weights
        odds = np.tensordot(weights[_OWN:], opinions.terms[:, heard], 1) @ choices.members.T
        for weight, term in zip(
            weights, _own_terms(chances[heard], self.usual, choices), strict=False
        ):
            odds += weight * term
        blended = chances.copy()
        blended[heard] = softmax(np.where(choices.allowed, odds, -np.inf), axis=1)
        return blended


@dataclass(frozen=True)
class Blend:
    stages: tuple[Stage, ...] = ()
    tried: tuple[str, ...] = ()  # the sources that spoke of some example
    in_context: bool = False

    @property
    def shares(self) -> dict[str, float]:
        """Each source's part in a guess of which all speak. The rest is the model's own."""
        shares = dict.fromkeys(self.tried, 0.0)
        for stage in self.stages:
            shares = {name: each * (1 - stage.share) for name, each in shares.items()}
            shares[stage.regression.source] = stage.share
        return shares

    def without(self, sources: Iterable[str]) -> "Blend":
        kept = set(self.tried).difference(sources)
        return replace(self, stages=tuple(e for e in self.stages if e.regression.source in kept))

    def applied(
        self, batch: Batch, choices: Choices, chances: Floats, given: Iterable[Floats] | None
    ) -> tuple[Floats, Iterable[Floats] | None]:
        """The label before raises or lowers the blended odds as it did the model's own."""
        blended = chances
        for stage in self.stages:
            opinions = stage.regression.opinions(batch, self.in_context)
            if opinions.heard.any():
                blended = stage.applied(blended, opinions, choices)
        if given is None or blended is chances:
            return blended, given
        factors = blended / np.maximum(chances, 1e-30)
        return blended, (normalised(each * factors) for each in given)


def fit_blend(
    batch: Batch,
    targets: Targets,
    choices: Choices,
    folds: Indices,
    rehearse: Callable[[], Floats],
    in_context: bool,
) -> Blend:
    """`rehearse` gives the model's own probabilities for each row, from labels of other folds."""
    stages, tried, chances = [], [], None
    for source in batch.sources.names:
        if regression := fit_regression(source, batch, targets, choices.members, folds):
            tried.append(source)
            chances = rehearse() if chances is None else chances
            opinions = regression.opinions(batch, in_context, folds)
            if stage := _fit_stage(regression.mean(), chances, opinions, targets, choices):
                stages.append(stage)
                chances = stage.applied(chances, opinions, choices)
    return Blend(tuple(stages), tuple(tried), in_context)


def blend_folds(batch: Batch, targets: Targets, groups: Sequence[str], seed: int) -> Indices:
    """By paper. With fewer than three, by stretches of text that have as many labels each."""
    if len(set(groups)) >= 3:
        folds = assign_folds(groups, FOLDS, seed)
        return np.array([folds[group] for group in groups])[batch.paper]
    rows = np.unique(targets.rows)
    before = np.searchsorted(rows, np.arange(len(batch))).clip(max=len(rows) - 1)
    return np.asarray(before * min(FOLDS, len(rows)) // len(rows))


def _own_terms(chances: Floats, usual: Floats, choices: Choices) -> list[Floats]:
    sizes = choices.members.sum(axis=1)
    return np.broadcast_arrays(np.log(chances + FLOOR), usual, sizes - 1)  # type: ignore[return-value]


def _fit_stage(
    regression: Regression, chances: Floats, opinions: Opinions, targets: Targets, choices: Choices
) -> Stage | None:
    """None unless the source adds to what the model's own terms can do by themselves."""
    usual = np.log(normalised(np.bincount(targets.labels, targets.weights, len(choices)) + 1))
    targets = targets.where(opinions.heard[targets.rows] & choices.allowed[targets.labels])
    step = 1 + len(targets.rows) * len(choices) // MOST_CELLS
    targets = targets.where(np.arange(len(targets.rows)) % step == 0)
    if len(np.unique(targets.labels)) < 2:
        return None
    theirs = opinions.terms[:, targets.rows]
    spread = theirs.std(axis=2).mean(axis=1) + 1e-6
    theirs = theirs / spread[:, None, None] @ choices.members.T
    terms = np.concatenate([_own_terms(chances[targets.rows], usual, choices), theirs])
    targets = targets._replace(weights=balanced(targets, choices.members, TILT))
    weights, loss = _weigh(terms, targets, choices)
    gain = _weigh(terms[:_OWN], targets, choices)[1] - loss
    if gain < max(LEAST_GAIN, LEAST_GAIN_EACH * targets.weights.sum()):
        return None
    own, other = (
        np.tensordot(weights[part], terms[part][..., choices.allowed], 1).std(axis=1).mean()
        for part in (slice(_OWN), slice(_OWN, None))
    )
    weights[_OWN:] /= spread
    return Stage(regression, usual, weights, float(other / (own + other)))


def _weigh(terms: Floats, targets: Targets, choices: Choices) -> tuple[Floats, float]:
    """The likeliest weights of the terms (terms, examples, choices), and the loss that is left."""
    start = np.eye(len(terms))[0]
    pull = np.array([*OWN_PULLS, *[SOURCE_PULL] * (len(terms) - _OWN)])
    barred, right = (
        np.where(choices.allowed, 0, -np.inf),
        (np.arange(terms.shape[1]), targets.labels),
    )

    def loss(weights: Floats) -> tuple[float, Floats]:
        logs = log_softmax(np.tensordot(weights, terms, 1) + barred, axis=1)
        errors = np.exp(logs)
        errors[right] -= 1
        slope = np.tensordot(terms, errors * targets.weights[:, None], 2) + pull * (weights - start)
        return pull @ (weights - start) ** 2 / 2 - targets.weights @ logs[right], slope

    # Out of fold, a regression that has learnt nothing is slightly wrong: that must earn nothing.
    bounds = [(None, None) if 0 < place < _OWN else (0, None) for place in range(len(terms))]
    found = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, tol=1e-7)
    return found.x, float(found.fun)
