"""The `default` and `live` models: cues, handing over to two learnt stages as labels accumulate.

The first stage, a linear support vector machine, reads a unit's features and what the cues say of
its neighbours. It counts as much as the cues at 80 labels, later where the cues agree well with the
labels, and at once where labels have no cues. If most labels of a one-label sentence scheme have no
role, the rules of all roles are among its features, so a few labels show which each follows.

The second, logistic regression averaged with extremely randomised trees, reads the first's
out-of-fold scores for the unit and, for a sentence, for its neighbours, paragraph, section and the
sentences that share its words. It takes over between 300 and 4,000 labels.

Probabilities lean towards rare labels, and are then calibrated on out-of-fold scores. Citations
are learnt without predicted zones, so that no scheme's training waits for another's.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy.special import softmax

from annotator.domain.scheme import Scheme
from annotator.learning.batch import Batch, Targets, previous_labels
from annotator.learning.choices import Choices
from annotator.learning.context import context, surroundings
from annotator.learning.cues import share_without_cues
from annotator.learning.features import Floats, Indices
from annotator.learning.folds import assign_folds
from annotator.learning.linear import (
    SHARPNESS,
    Linear,
    Vocabulary,
    cross_fit,
    fit_linear,
    learn_vocabulary,
)
from annotator.learning.live import Live, Reading, fit_live
from annotator.learning.order import Neighbours, Order, fit_neighbours, fit_order
from annotator.learning.scores import Outcome, score
from annotator.learning.stack import Recipe, Stack, calibrating_power, fit_stack, normalised

INNER_FOLDS = 4
STRETCH = 20  # rows of a fold, where there are too few papers
HALF_TRUST = 80  # labels at which the first stage counts as much as cues that are of no use
HALF_VOICE = 5  # labels at which it speaks at half its strength in a scheme that has no cues
CUES_WORTH = 13  # papers more, times the square of the cues' agreement with the labels
STACK_FROM, STACK_FULL = 300, 4_000  # labels between which the second stage takes over
MAX_STACK_SHARE = 0.9
EVIDENCE_SCALE = 0.4
AROUND_SCALE = 0.4

SENTENCES = Recipe(cost=0.003, trees=40, tilt=0.33)
CITATIONS = Recipe(cost=0.03, trees=40, tilt=0.7)


@dataclass(frozen=True)
class Inputs:
    """All that the model sees of a batch."""

    batch: Batch
    cues: Floats  # (rows, labels) log-odds from the lexicons and the scheme file
    evidence: Floats  # (rows, labels) whether the row has a phrase from that label's evidence
    choices: Choices
    with_others: bool  # the paper's other units may be read

    @property
    def in_context(self) -> bool:
        """Sentences are judged with their neighbours."""
        return self.with_others and self.choices.scheme.unit == "sentence"

    @property
    def extra(self) -> Floats:
        """The first stage's columns, beside the unit's own features."""
        parts = [EVIDENCE_SCALE * self.evidence]
        if self.in_context:
            parts.append(AROUND_SCALE * surroundings(self.batch, softmax(self.cues, axis=1)))
        return np.hstack(parts)


@dataclass(frozen=True)
class Classifier:
    vocabulary: Vocabulary
    linear: Linear
    trust: float  # in the first stage against the cues, from 0 to 1
    voice: float  # the first stage's strength, from `trust` to 1
    neighbours: Neighbours
    order: Order
    stack: Stack | None = None
    share: float = 0  # of the second stage
    power: float = 1  # calibrates the probabilities
    live: Live | None = None
    rehearsal: Floats | None = None  # out-of-fold probabilities of its own batch, for the blend

    def predict(self, inputs: Inputs, live: bool) -> tuple[Floats, Floats | None]:
        """Probabilities (rows, labels), and if asked for, (previous label, rows, labels)."""
        rows = self.vocabulary.encode(inputs.batch, inputs.extra)
        scores = self.linear.scores(rows)
        odds = with_cues(inputs.cues, scores, self.trust, self.voice)
        chances = chances_from(inputs, odds, self.neighbours)
        if self.stack:
            seen = _stack_inputs(inputs, scores)
            chances = mixed(chances, self.stack.probabilities(seen), self.share)
            chances = normalised(chances**self.power)
        if not live:
            return chances, None
        given = np.array([*self.order.following(inputs.batch, inputs.choices, chances)])
        if self.live:
            learnt = self.live.following(Reading(inputs.batch, rows, scores, seen))
            given = mixed(given, learnt, self.live.share)
        return chances, given


def chances_from(inputs: Inputs, odds: Floats, neighbours: Neighbours | None = None) -> Floats:
    """Probabilities from log-odds. Without `neighbours`, as is assumed before any label."""
    return np.asarray(softmax(in_place(inputs, odds, neighbours), axis=1))


def in_place(inputs: Inputs, odds: Floats, neighbours: Neighbours | None) -> Floats:
    if neighbours is None and not inputs.in_context:
        return odds
    return (neighbours or Neighbours()).applied(inputs.batch, odds, inputs.in_context)


def fit_classifier(
    inputs: Inputs, targets: Targets, groups: Sequence[str], seed: int, live: bool
) -> Classifier:
    """`groups` has the group of each of the batch's papers."""
    batch, choices, labels = inputs.batch, inputs.choices, len(inputs.choices.scheme.labels)
    vocabulary = learn_vocabulary(batch, targets)
    rows = vocabulary.encode(batch, inputs.extra)
    trust = trust_against(chances_from(inputs, inputs.cues), inputs, targets)
    voice = voice_of(choices.scheme, trust, targets)
    fit = partial(fit_linear, labels=labels, seed=seed)
    folds = inner_folds(batch, groups, seed)
    linear, scores = cross_fit(rows, targets, folds, labels, fit)
    odds = with_cues(inputs.cues, scores, trust, voice)
    neighbours = fit_neighbours(batch, odds, inputs.in_context, targets, choices)
    rehearsal = chances_from(inputs, odds, neighbours)
    stack, live_stages, power = None, None, 1.0
    if share := trust * stack_share(targets):
        seen = _stack_inputs(inputs, scores)
        recipe = SENTENCES if inputs.in_context else CITATIONS
        stack = fit_stack(seen, targets, labels, recipe, seed)
        # The trees know their examples by heart, so only the regression speaks for this stage.
        rehearsal = mixed(rehearsal, stack.probabilities(seen, trees=False), share)
        # Calibration comes in gradually: a few hundred labels from the queue are all hard cases.
        power = calibrating_power(rehearsal, targets) ** min(2 * share, 1)
        rehearsal = normalised(rehearsal**power)
        previous = previous_labels(batch, targets)
        pairs = targets.where(previous[targets.rows] >= 0)
        if live and (live_share := stack_share(pairs) / MAX_STACK_SHARE):
            reading = Reading(batch, rows, scores, seen)
            live_stages = fit_live(reading, previous, pairs, folds, live_share, seed)
    else:
        linear = fit(rows, targets)  # with so few labels, it beats the mean of the folds' models
    order = fit_order(batch, rehearsal, targets, choices)
    fitted = Classifier(vocabulary, linear, trust, voice, neighbours, order, stack, share, power)
    return replace(fitted, live=live_stages, rehearsal=rehearsal)


def trust_against(by_cues: Floats, inputs: Inputs, targets: Targets) -> float:
    """Good cues beat a model of a few papers, so the better they fit, the later they hand over."""
    codes, guessed = inputs.choices.codes, by_cues[targets.rows].argmax(axis=1)
    outcomes = [Outcome(codes[a], codes[b]) for a, b in zip(targets.labels, guessed, strict=True)]
    kappa = score(inputs.choices.scheme, outcomes)["kappa"] or 0
    amount = targets.weights.sum()
    a_paper = amount / len(np.unique(inputs.batch.paper[targets.rows]))
    return float(amount / (amount + HALF_TRUST + CUES_WORTH * a_paper * max(kappa, 0) ** 2))


def voice_of(scheme: Scheme, trust: float, targets: Targets) -> float:
    """The first stage holds back only to make room for cues, so less where labels have none."""
    without = share_without_cues(scheme)
    amount = targets.weights.sum()
    return float(trust + (1 - trust) * without**2 * amount / (amount + HALF_VOICE))


def with_cues(cues: Floats, scores: Floats, trust: float, voice: float) -> Floats:
    """Log-odds from the cues and the first stage's scores."""
    return (1 - trust) * cues + voice * SHARPNESS * scores


def mixed(old: Floats, new: Floats, share: float) -> Floats:
    return (1 - share) * old + share * new


def stack_share(targets: Targets) -> float:
    """Grows with the logarithm of the labels, so that no one label changes much."""
    if len(np.unique(targets.labels)) < 2:
        return 0
    way = np.log(targets.weights.sum() / STACK_FROM) / np.log(STACK_FULL / STACK_FROM)
    return MAX_STACK_SHARE * float(np.clip(way, 0, 1))


def inner_folds(batch: Batch, groups: Sequence[str], seed: int) -> Indices:
    """By paper, or by stretches of text when there are too few papers."""
    if len(set(groups)) < INNER_FOLDS:
        stretch = min(max(len(batch) // INNER_FOLDS, 1), STRETCH)
        return np.arange(len(batch)) // stretch % INNER_FOLDS
    folds = assign_folds(groups, INNER_FOLDS, seed)
    return np.array([folds[group] for group in groups])[batch.paper]


def _stack_inputs(inputs: Inputs, scores: Floats) -> Floats:
    chances = softmax(SHARPNESS * scores, axis=1)
    own = [scores, chances, inputs.batch.roles]
    return np.hstack([*own, context(inputs.batch, chances)] if inputs.in_context else own)
