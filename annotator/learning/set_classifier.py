"""The `default` and `live` models where a unit may have several labels.

Both stages judge each label apart. A set's odds are the product of its labels' odds, raised or
lowered by how much more often people give that set than the product expects.

It chooses among the single labels, the sets that were given and, up to 30 labels, every pair. A
set is never empty, and an exclusive label stands alone. Before any training, a second label joins
the first when its own cues reach a weight of 2. `live` only adjusts `default` by runs and order,
after single labels and the 12 commonest sets.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.special import expit, logit, softmax

from annotator.learning.batch import Targets
from annotator.learning.choices import Choices
from annotator.learning.classifier import (
    Inputs,
    in_place,
    inner_folds,
    mixed,
    stack_share,
    trust_against,
    voice_of,
    with_cues,
)
from annotator.learning.context import context
from annotator.learning.features import Floats
from annotator.learning.linear import (
    SHARPNESS,
    Linear,
    Vocabulary,
    cross_fit,
    fit_each_label,
    learn_vocabulary,
)
from annotator.learning.order import Neighbours, Order, fit_neighbours, fit_order
from annotator.learning.stack import LabelStack, Recipe, calibrating_power, fit_label_stack

ENOUGH = 2.0  # the cue score at which a label is as likely to join another as not
SURE = 1e-3  # no label's probability is nearer to 0 or 1
LIFT_ROUNDS = 8
LIFT_ROWS = 4_000  # examples that are enough to learn the lifts from
UNTESTED_LIFT = 0.5  # the share of the lifts that holds when they rest on counts alone

SETS = Recipe(cost=0.02, trees=40, tilt=0.35)


@dataclass(frozen=True)
class SetClassifier:
    vocabulary: Vocabulary
    linear: Linear
    trust: float  # in the first stage against the cues, from 0 to 1
    voice: float  # the first stage's strength, from `trust` to 1
    neighbours: Neighbours
    order: Order
    lifts: Floats  # log-odds for each choice, beyond those of its labels
    stack: LabelStack | None = None
    share: float = 0  # of the second stage
    power: float = 1  # calibrates the probabilities
    rehearsal: Floats | None = None  # out-of-fold probabilities of its own batch, for the blend

    def chances(self, inputs: Inputs) -> Floats:
        """(rows, choices)."""
        scores = self.linear.scores(self.vocabulary.encode(inputs.batch, inputs.extra))
        odds = with_cues(inputs.cues - ENOUGH, scores, self.trust, self.voice)
        odds = in_place(inputs, odds, self.neighbours)
        if self.stack:
            odds = _both(odds, self.stack.probabilities(_stack_inputs(inputs, scores)), self.share)
        return _set_chances(inputs.choices, self.power * odds, self.power * self.lifts)


def sets_from_cues(inputs: Inputs) -> Floats:
    """As `SetClassifier.chances`, before there are any labels."""
    return _set_chances(inputs.choices, in_place(inputs, inputs.cues - ENOUGH, None))


def fit_set_classifier(
    inputs: Inputs, targets: Targets, groups: Sequence[str], seed: int
) -> SetClassifier:
    """`groups` has the group of each of the batch's papers."""
    batch, choices = inputs.batch, inputs.choices
    members, labels = choices.members, len(choices.scheme.labels)
    vocabulary = learn_vocabulary(batch, targets)
    rows = vocabulary.encode(batch, inputs.extra)
    trust = trust_against(sets_from_cues(inputs), inputs, targets)
    voice = voice_of(choices.scheme, trust, targets)
    fit = partial(fit_each_label, members=members, seed=seed)
    linear, scores = cross_fit(rows, targets, inner_folds(batch, groups, seed), labels, fit)
    shares = (targets.weights @ members[targets.labels] + 0.5) / (targets.weights.sum() + 1)
    lean = members @ (-SETS.tilt * np.log(shares / shares.max()))
    lifts = UNTESTED_LIFT * _lifts(choices, np.tile(logit(shares), (len(batch), 1)), targets)
    odds = with_cues(inputs.cues - ENOUGH, scores, trust, voice)
    neighbours = fit_neighbours(batch, odds, inputs.in_context, targets, choices, lifts)
    odds = in_place(inputs, odds, neighbours)
    stack, power = None, 1.0
    if share := trust * stack_share(targets):
        seen = _stack_inputs(inputs, scores)
        stack = fit_label_stack(seen, targets, members, SETS, seed)
        # The trees know their examples by heart, so only the regressions speak for this stage.
        odds = _both(odds, stack.probabilities(seen, trees=False), share)
        lifts = _lifts(choices, odds, targets) + lean
        power = calibrating_power(_set_chances(choices, odds, lifts), targets) ** min(2 * share, 1)
    else:
        linear = fit(rows, targets)  # with so few labels, it beats the mean of the folds' models
    rehearsal = _set_chances(choices, power * odds, power * lifts)
    order = fit_order(batch, rehearsal, targets, choices, lean)
    fitted = SetClassifier(vocabulary, linear, trust, voice, neighbours, order, lifts)
    return replace(fitted, stack=stack, share=share, power=power, rehearsal=rehearsal)


def _stack_inputs(inputs: Inputs, scores: Floats) -> Floats:
    """A citation has a context too: the citations around it, and the others of its work."""
    chances = expit(SHARPNESS * scores)
    own = [scores, chances, inputs.batch.roles]
    return np.hstack([*own, context(inputs.batch, chances)] if inputs.with_others else own)


def _both(first_odds: Floats, second_chances: Floats, share: float) -> Floats:
    return np.asarray(logit(mixed(expit(first_odds), second_chances, share).clip(SURE, 1 - SURE)))


def _set_chances(choices: Choices, odds: Floats, lifts: Floats | float = 0) -> Floats:
    total = odds @ choices.members.T + np.where(choices.allowed, lifts, -np.inf)
    return np.asarray(softmax(total, axis=1))


def _lifts(choices: Choices, odds: Floats, targets: Targets) -> Floats:
    """Scales each choice's odds until it is expected about as often as it was given."""
    some = targets.where(np.arange(len(targets.rows)) % (1 + len(targets.rows) // LIFT_ROWS) == 0)
    some = some.where(choices.allowed[some.labels])
    chances = _set_chances(choices, odds[some.rows]) + 1e-12
    given = np.bincount(some.labels, some.weights, len(choices))
    factors = np.ones(len(choices))
    for _ in range(LIFT_ROUNDS):
        expected = (some.weights / (chances @ factors)) @ chances
        factors = (given + 0.5) / (expected + 0.5)
    return np.log(factors)
