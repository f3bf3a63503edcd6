"""The `default` and `live` models: cues, handing over to two learnt stages as labels accumulate."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from scipy import sparse
from scipy.special import softmax

from annotator.domain.scheme import Scheme
from annotator.learning.batch import Batch, Targets, previous_labels
from annotator.learning.choices import Choices
from annotator.learning.context import after, before, context, surroundings
from annotator.learning.features import Floats, Indices
from annotator.learning.folds import assign_folds
from annotator.learning.linear import Linear, Vocabulary, cross_fit, fit_linear, learn_vocabulary
from annotator.learning.scores import Outcome, score
from annotator.learning.stack import Recipe, Stack, calibrating_power, fit_stack, normalised

INNER_FOLDS = 4
SHARPNESS = 3.0  # turns the first stage's margins into log-odds
HALF_TRUST = 80  # labels at which the first stage counts as much as cues that are of no use
CUES_WORTH = 13  # papers more, times the square of the cues' agreement with the labels
STACK_FROM, STACK_FULL = 300, 4_000  # labels between which the second stage takes over
MAX_STACK_SHARE = 0.9
EVIDENCE_SCALE = 0.4
AROUND_SCALE = 0.4
PREVIOUS_SCALE = 0.7
STICKINESS = 10  # the odds that a sentence keeps the label before it, until labels tell us
SMOOTHING = 0.8
# Powers that flatten probabilities where evidence overlaps: a sentence's own with its neighbours',
# and both with the label before.
WITH_NEIGHBOURS, WITH_PREVIOUS = 0.8, 0.8

SENTENCES = Recipe(cost=0.003, trees=40, tilt=0.33)
CITATIONS = Recipe(cost=0.03, trees=40, tilt=0.7)
LIVE = Recipe(cost=0.02, trees=20, tilt=0.1)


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
class Live:
    """Both stages again, also given the label before. Its weights are the last of `linear`'s."""

    linear: Linear
    stack: Stack
    share: float


@dataclass(frozen=True)
class Classifier:
    vocabulary: Vocabulary
    linear: Linear
    trust: float  # in the first stage against the cues, from 0 to 1
    transitions: Floats  # (previous label, label): factors on the odds
    stack: Stack | None = None
    share: float = 0  # of the second stage
    power: float = 1  # calibrates the probabilities
    live: Live | None = None
    rehearsal: Floats | None = None  # out-of-fold probabilities of its own batch, if it made any

    def predict(self, inputs: Inputs, live: bool) -> tuple[Floats, Floats | None]:
        """Probabilities (rows, labels), and if asked for, (previous label, rows, labels)."""
        rows = self.vocabulary.encode(inputs.batch, inputs.extra)
        scores = self.linear.scores(rows)
        chances = _first_stage(inputs, scores, self.trust)
        if self.stack is None:
            return chances, following(chances, self.transitions) if live else None
        seen = _stack_inputs(inputs, scores)
        chances = mixed(chances, self.stack.probabilities(seen), self.share)
        chances = normalised(chances**self.power)
        if not live:
            return chances, None
        given = following(chances, self.transitions)
        if self.live:
            given = mixed(given, _predict_live(self.live, rows, seen), self.live.share)
        return chances, given


def chances_from(inputs: Inputs, odds: Floats) -> Floats:
    """Probabilities from log-odds. Zones come in runs, so a sentence leans to its neighbours."""
    if inputs.in_context:
        alone, section = softmax(odds, axis=1), inputs.batch.section
        odds = odds + SMOOTHING * (before(alone, section, 0.6) + after(alone, section, 0.6))
        odds = WITH_NEIGHBOURS * odds
    return np.asarray(softmax(odds, axis=1))


def following(chances: Floats, transitions: Floats) -> Floats:
    return normalised(chances[None] ** WITH_PREVIOUS * transitions[:, None])


def assumed_transitions(labels: int) -> Floats:
    return 1 + (STICKINESS - 1) * np.eye(labels)


def fit_classifier(
    scheme: Scheme, inputs: Inputs, targets: Targets, groups: Sequence[str], seed: int, live: bool
) -> Classifier:
    """`groups` has the group of each of the batch's papers."""
    labels = len(scheme.labels)
    vocabulary = learn_vocabulary(inputs.batch, targets)
    rows = vocabulary.encode(inputs.batch, inputs.extra)
    previous = previous_labels(inputs.batch, targets)
    pairs = targets.where(previous[targets.rows] >= 0)
    trust = trust_against(chances_from(inputs, inputs.cues), inputs, targets)
    transitions = learn_transitions(previous, pairs, labels)
    fit = partial(fit_linear, labels=labels, seed=seed)
    if not stack_share(targets):
        return Classifier(vocabulary, fit(rows, targets), trust, transitions)
    folds = inner_folds(inputs.batch, groups, seed)
    linear, scores = cross_fit(rows, targets, folds, labels, fit)
    seen = _stack_inputs(inputs, scores)
    stack = fit_stack(seen, targets, labels, SENTENCES if inputs.in_context else CITATIONS, seed)
    share = trust * stack_share(targets)
    # The trees know their examples by heart, so only the regression speaks for the second stage.
    rehearsal = mixed(
        _first_stage(inputs, scores, trust), stack.probabilities(seen, trees=False), share
    )
    # Calibration comes in gradually too: a few hundred labels from the queue are all hard cases.
    power = calibrating_power(rehearsal, targets) ** min(2 * share, 1)
    live_stages = _fit_live(rows, seen, previous, pairs, folds, labels, seed) if live else None
    fitted = Classifier(vocabulary, linear, trust, transitions, stack, share, power, live_stages)
    return replace(fitted, rehearsal=normalised(rehearsal**power))


def _fit_live(
    rows: sparse.csr_array,
    seen: Floats,
    previous: Indices,
    pairs: Targets,
    folds: Indices,
    labels: int,
    seed: int,
) -> Live | None:
    """`pairs` are the examples whose previous row has a label too."""
    share = stack_share(pairs) / MAX_STACK_SHARE
    if not share:
        return None
    flags = np.eye(labels + 1)[previous, :-1]
    given = sparse.hstack([rows, sparse.csr_array(PREVIOUS_SCALE * flags)], format="csr")
    fit = partial(fit_linear, labels=labels, seed=seed)
    linear, scores = cross_fit(given, pairs, folds, labels, fit)
    return Live(
        linear, fit_stack(_live_inputs(seen, scores, flags), pairs, labels, LIVE, seed), share
    )


def trust_against(by_cues: Floats, inputs: Inputs, targets: Targets) -> float:
    """Good cues beat a model of a few papers, so the better they fit, the later they hand over."""
    codes, guessed = inputs.choices.codes, by_cues[targets.rows].argmax(axis=1)
    outcomes = [Outcome(codes[a], codes[b]) for a, b in zip(targets.labels, guessed, strict=True)]
    kappa = score(inputs.choices.scheme, outcomes)["kappa"] or 0
    amount = targets.weights.sum()
    a_paper = amount / len(np.unique(inputs.batch.paper[targets.rows]))
    return float(amount / (amount + HALF_TRUST + CUES_WORTH * a_paper * max(kappa, 0) ** 2))


def _first_stage(inputs: Inputs, scores: Floats, trust: float) -> Floats:
    return chances_from(inputs, mixed(inputs.cues, SHARPNESS * scores, trust))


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
        return np.arange(len(batch)) // 20 % INNER_FOLDS
    folds = assign_folds(groups, INNER_FOLDS, seed)
    return np.array([folds[group] for group in groups])[batch.paper]


def _stack_inputs(inputs: Inputs, scores: Floats) -> Floats:
    chances = softmax(SHARPNESS * scores, axis=1)
    own = [scores, chances, inputs.batch.roles]
    return np.hstack([*own, context(inputs.batch, chances)] if inputs.in_context else own)


def _live_inputs(seen: Floats, scores: Floats, flags: Floats) -> Floats:
    return np.hstack([seen, scores, softmax(SHARPNESS * scores, axis=1), flags])


def _predict_live(live: Live, rows: sparse.csr_array, seen: Floats) -> Floats:
    weights, width = live.linear.coefficients, rows.shape[1]
    scores = rows @ weights[:width] + live.linear.intercepts
    labels = scores.shape[1]
    cases = [
        _live_inputs(seen, scores + PREVIOUS_SCALE * shift, np.tile(flags, (len(seen), 1)))
        for shift, flags in zip(weights[width:], np.eye(labels), strict=True)
    ]
    return live.stack.probabilities(np.vstack(cases)).reshape(labels, len(seen), labels)


def learn_transitions(previous: Indices, pairs: Targets, labels: int) -> Floats:
    """How much likelier than usual each label is after each, starting from the assumed."""
    counts = np.zeros((labels, labels))
    np.add.at(counts, (previous[pairs.rows], pairs.labels), pairs.weights)
    usual = normalised(counts.sum(axis=0) + 1)
    assumed = normalised(usual * assumed_transitions(labels))
    return normalised(counts + 15 * assumed) / usual
