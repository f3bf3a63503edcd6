"""Blending further sources' opinions with the model's own, by weights that are learnt out of fold.

Sources come in one after another, each on the units that it speaks of. The new log-odds are a
weighted sum of the old ones, the labels' usual shares and the source's terms.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import log_softmax, softmax

from annotator.learning.batch import Batch, Targets
from annotator.learning.choices import Choices
from annotator.learning.features import Floats, Indices
from annotator.learning.opinions import Opinions, Regression, balanced, fit_regression
from annotator.learning.sources import ENCODER
from annotator.learning.stack import normalised
from annotator.learning.weighing import Belief, Pairs, sampled, weigh

TILT = 0.3  # as `Recipe.tilt`
DOUBT = 4.0  # labels' worth of even chances that are added to the old ones, which few labels back

# The old log-odds, the logarithm of the choice's share, and the size of a set.
OWN = (Belief(0.85, 0.25, least=0), Belief(-0.05, 0.12), Belief(0, 0.35))
# A source's terms, in units of their spread. None is negative: out of fold, a regression that has
# learnt nothing is slightly wrong, and that must earn nothing.
OF_ENCODER = (Belief(0.6, 0.25, least=0),)
OF_NAMED = (Belief(0, 0.3, least=0), Belief(1, 0.7, least=0), Belief(0, 0.5, least=0))
# The gain in log-likelihood below which a source may be mere luck. A lucky model does more harm.
ENCODER_GAIN, NAMED_GAIN = 2.0, 6.0
GAIN_EACH = 0.003  # for each example, below which a source is not worth its cost


@dataclass(frozen=True)
class Stage:
    """One source that has earned a weight."""

    regression: Regression
    usual: Floats  # the logarithm of each choice's share
    floor: float  # added to each old probability
    kept: Floats  # the weights of the model's own terms
    added: Floats  # and of the source's
    share: float  # its part in the result, from 0 to 1

    def applied(self, chances: Floats, opinions: Opinions, choices: Choices) -> Floats:
        heard = opinions.heard
        odds = _own_terms(chances[heard] + self.floor, self.usual, choices) @ self.kept
        odds += opinions.terms[heard] @ self.added @ choices.members.T
        blended = chances.copy()
        blended[heard] = softmax(np.where(choices.allowed, odds, -np.inf), axis=1)
        return blended


@dataclass(frozen=True)
class Blend:
    stages: tuple[Stage, ...] = ()
    tried: tuple[str, ...] = ()  # the sources that spoke of some example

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
            opinions = stage.regression.opinions(batch)
            if opinions.heard.any():
                blended = stage.applied(blended, opinions, choices)
        if given is None or blended is chances:
            return blended, given
        factors = blended / np.maximum(chances, 1e-30)
        return blended, (normalised(each * factors) for each in given)


def fit_blend(
    batch: Batch, targets: Targets, choices: Choices, folds: Indices, chances: Floats
) -> Blend:
    """`chances` are the model's own for each row, out of fold."""
    stages, tried = [], []
    for source in batch.sources.names:
        if regression := fit_regression(source, batch, targets, choices.members, folds):
            tried.append(source)
            opinions = regression.opinions(batch, folds)
            if stage := _fit_stage(regression.mean(), chances, opinions, targets, choices):
                stages.append(stage)
                chances = stage.applied(chances, opinions, choices)
    return Blend(tuple(stages), tuple(tried))


def _own_terms(chances: Floats, usual: Floats, choices: Choices) -> Floats:
    """(rows, choices, terms): what `OWN` weighs."""
    sizes = choices.members.sum(axis=1)
    return np.dstack(np.broadcast_arrays(np.log(chances), usual, sizes - 1))


def _fit_stage(
    regression: Regression, chances: Floats, opinions: Opinions, targets: Targets, choices: Choices
) -> Stage | None:
    """None unless the source adds to what the model's own terms can do by themselves."""
    usual = np.log(normalised(np.bincount(targets.labels, targets.weights, len(choices)) + 1.0))
    some = sampled(targets.where(opinions.heard[targets.rows]), choices)
    if len(np.unique(some.labels)) < 2:
        return None
    some = some._replace(weights=balanced(some, choices.members, TILT))
    floor = float(DOUBT / (DOUBT + targets.weights.sum()) / len(choices))
    own, theirs = _own_terms(chances[some.rows] + floor, usual, choices), opinions.terms[some.rows]
    spread = theirs.std(axis=1).mean(axis=0) + 1e-6
    theirs = choices.members @ (theirs / spread)
    is_named = regression.source != ENCODER
    beliefs, least = (OF_NAMED, NAMED_GAIN) if is_named else (OF_ENCODER, ENCODER_GAIN)
    weights, loss = _weighed(np.dstack([own, theirs]), (*OWN, *beliefs), some, choices)
    gain = _weighed(own, OWN, some, choices)[1] - loss
    if gain < max(least, GAIN_EACH * some.weights.sum()):
        return None
    kept, added = np.split(weights, [len(OWN)])
    old, new = (
        each[:, choices.allowed].std(axis=1).mean() for each in (own @ kept, theirs @ added)
    )
    return Stage(regression, usual, floor, kept, added / spread, float(new / (old + new)))


def _weighed(
    terms: Floats, beliefs: Sequence[Belief], examples: Targets, choices: Choices
) -> tuple[Floats, float]:
    """The likeliest weights, and their loss. Weights far from the beliefs count against them."""
    none = np.zeros((len(terms), len(choices.scheme.labels)))
    weights, _ = weigh(terms, beliefs, Pairs(none, none, 0), examples, choices)
    logs = log_softmax(np.where(choices.allowed, terms @ weights, -np.inf), axis=1)
    mean, doubt, _ = np.array(beliefs).T
    surprise = np.sum(((weights - mean) / doubt) ** 2) / 2
    return weights, float(surprise - examples.weights @ logs[np.arange(len(logs)), examples.labels])
