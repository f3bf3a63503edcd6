"""Whether labels come in runs, and in what order: assumed at first, then learnt from the labels.

Both parts are fitted on out-of-fold guesses, so they learn only what those guesses lack.

`default` assumes that in running text a sentence leans to its neighbours' likely labels. `live`
assumes that a label runs on, less into a new paragraph or section, and hardly in an abstract: a
paper of one section and up to 20 sentences. With three labels or more a near tie goes to the
change, where a suggestion is worth most, so the confidence in a change is a little too high.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np
from scipy.special import softmax

from annotator.learning.batch import Batch, Targets, previous_labels
from annotator.learning.choices import Choices
from annotator.learning.context import after, before
from annotator.learning.cues import share_without_cues
from annotator.learning.features import Floats, Indices
from annotator.learning.signals import IN_ABSTRACT
from annotator.learning.weighing import Belief, Pairs, sampled, weigh

LONGEST_ABSTRACT = 20  # sentences, of a paper that has one section and may be only its abstract
NEARNESS = 0.6  # what a neighbour counts against the one that is a sentence nearer

# A unit's own odds. The queue's labels are all hard cases, and must not flatten what cues say.
OWN = Belief(0.9, 0.35, least=0.8)
LEAST_WITHOUT_CUES = 0.1  # where the labels teach nothing, confidence must fall to about chance
# Leaning towards the neighbours' likely labels, in running text and in an abstract.
LEANING = (Belief(0.8, 0.25), Belief(0.1, 0.25))
UNTRAINED = (0.75, 0.75, 0.75 / 8)  # those three weights, for the cues alone
USUAL_ORDER = 0.7  # the doubt about each label's following each in an abstract

GUESS = Belief(0.85, 0.1, least=0.5)  # the guess that was made without the label before
# The log-odds of keeping the label before, and what the other columns of `_joints` add.
KEEPING = (Belief(2.2, 0.8), Belief(-1.6, 0.5), Belief(-0.5, 0.4), Belief(-0.5, 0.4))
KEEPING_RARE = Belief(0.4, 0.2)  # in running text a rare label runs on as a common one does
FOLLOWING = 0.9  # the doubt about each label's following each
# Taken off the log-odds of keeping, by the same columns. Near a tie it costs next to nothing, and
# a right suggestion is worth most where the label changes.
FOR_CHANGE = (0.15, 0.35, 0, 0)
LEAST_CHANCE = 1e-9


@dataclass(frozen=True)
class Neighbours:
    """How a unit's log-odds are sharpened, and how its neighbours' odds bear on them."""

    weights: Floats = field(default_factory=lambda: np.array(UNTRAINED))
    usual: Floats | None = None  # the labels' mean chances, from which `pairs` measures
    pairs: Floats | None = None  # (label, next label), in an abstract

    def applied(self, batch: Batch, odds: Floats, in_context: bool) -> Floats:
        """`odds` are (rows, labels). Without `in_context`, each unit stands alone."""
        total = _neighbour_terms(batch, odds, in_context) @ self.weights
        if in_context and self.pairs is not None and self.usual is not None:
            earlier, later = _beside(batch, odds, self.usual)
            total += earlier @ self.pairs + later @ self.pairs.T
        return np.asarray(total)


def fit_neighbours(
    batch: Batch,
    odds: Floats,
    in_context: bool,
    targets: Targets,
    choices: Choices,
    lifts: Floats | float = 0,
) -> Neighbours:
    """`odds` are out of fold. `lifts` are each choice's log-odds beyond those of its labels."""
    some = sampled(targets, choices)
    terms = choices.members @ _neighbour_terms(batch, odds, in_context)[some.rows]
    usual = softmax(odds, axis=1).mean(axis=0)
    earlier, later = (each[some.rows] for each in _beside(batch, odds, usual))
    pairs = Pairs(earlier, later, USUAL_ORDER if in_context else 0)
    least = np.interp(share_without_cues(choices.scheme), (0, 1), (OWN.least, LEAST_WITHOUT_CUES))
    weights, table = weigh(
        terms, (OWN._replace(least=float(least)), *LEANING), pairs, some, choices, lifts
    )
    return Neighbours(weights, usual, table)


@dataclass(frozen=True)
class Order:
    """What the label of the sentence before says about a sentence's own."""

    weights: Floats  # of the guess, then of keeping: by the joint, and by the label's rarity
    pairs: Floats  # (label, next label)
    rarity: Floats  # of each choice, against that of a typical label
    lean: Floats | float = 0  # log-odds for each choice, as the fit undoes the lean to rare labels

    def following(self, batch: Batch, choices: Choices, chances: Floats) -> Iterator[Floats]:
        """The probabilities (rows, choices) after each followed choice in turn."""
        guess = self.weights[0] * np.log(chances + LEAST_CHANCE) + self.lean
        guess[:, ~choices.allowed] = -np.inf
        joints = _joints(batch)
        for previous in range(choices.followed):
            keeping = _keeping_terms(joints, self.rarity[previous]) @ self.weights[1:]
            keeping -= joints @ FOR_CHANGE * leans_to_change(len(choices))
            usual = choices.members[previous] @ self.pairs @ choices.members.T
            likeness = _likeness(choices, np.array([previous]))
            yield softmax(guess + usual + keeping[:, None] * likeness, axis=1)


def leans_to_change(choices: int) -> bool:
    """Between two labels a change leaves nothing to choose, and leaning would only feign skill."""
    return choices > 2


def assumed_order(choices: Choices) -> Order:
    """Before any label: runs in running text, and hardly any in an abstract."""
    labels = len(choices.scheme.labels)
    weights = np.array([each.mean for each in (GUESS, *KEEPING, KEEPING_RARE)])
    return Order(weights, np.zeros((labels, labels)), np.zeros(len(choices)))


def fit_order(
    batch: Batch, chances: Floats, targets: Targets, choices: Choices, lean: Floats | float = 0
) -> Order:
    """`chances` are out of fold."""
    previous = previous_labels(batch, targets)
    rarity = -np.log1p(np.bincount(targets.labels, targets.weights, len(choices)))
    rarity -= np.average(rarity[targets.labels], weights=targets.weights)
    some = sampled(targets.where(previous[targets.rows] >= 0), choices)
    given = previous[some.rows]
    keeping = _keeping_terms(_joints(batch)[some.rows], rarity[given])
    terms = np.dstack(
        [
            np.log(chances[some.rows] + LEAST_CHANCE),
            _likeness(choices, given)[:, :, None] * keeping[:, None],
        ]
    )
    earlier = choices.members[given]
    pairs = Pairs(earlier, np.zeros_like(earlier), FOLLOWING)
    return Order(*weigh(terms, (GUESS, *KEEPING, KEEPING_RARE), pairs, some, choices), rarity, lean)


def _neighbour_terms(batch: Batch, odds: Floats, in_context: bool) -> Floats:
    """(rows, labels, terms): what `OWN` and `LEANING` weigh."""
    alone, abstract = softmax(odds, axis=1), _in_abstract(batch)[:, None]
    around = before(alone, batch.section, NEARNESS) + after(alone, batch.section, NEARNESS)
    leaning = in_context * (around - around.mean(axis=1, keepdims=True))
    return np.dstack([odds, ~abstract * leaning, abstract * leaning])


def _beside(batch: Batch, odds: Floats, usual: Floats) -> tuple[Floats, Floats]:
    """How the sentences before and after differ from the usual. Only abstracts have it: the order
    within a few long papers says little about the next one."""
    unusual = _in_abstract(batch)[:, None] * (softmax(odds, axis=1) - usual)
    return before(unusual, batch.section, 0), after(unusual, batch.section, 0)


def _in_abstract(batch: Batch) -> np.ndarray:
    return np.array(
        [
            IN_ABSTRACT in facts
            or (len(paper) <= LONGEST_ABSTRACT and paper.sections[0] == paper.sections[-1])
            for paper in batch.papers
            for facts in paper.facts
        ],
        dtype=bool,
    )


def _joints(batch: Batch) -> Floats:
    """For each row: 1, and whether it is in an abstract, opens a paragraph and opens a section.

    A table makes each sentence a paragraph, so a break between two lone sentences is none.
    """
    breaks = np.diff(batch.paragraph, prepend=-1) != 0
    paragraph = breaks & ~(np.roll(breaks, 1) & np.roll(breaks, -1))
    paragraph &= np.diff(batch.paper, prepend=-1) == 0  # no paper depends on the one before it
    section = np.diff(batch.section, prepend=-1) != 0
    return np.column_stack([np.ones(len(batch)), _in_abstract(batch), paragraph, section])


def _keeping_terms(joints: Floats, rarity: Floats) -> Floats:
    return np.column_stack([joints, rarity * (1 - joints[:, 1])])


def _likeness(choices: Choices, previous: Indices) -> Floats:
    """(previous, choices): 1 for the same choice, and less for a set that shares some labels."""
    members = choices.members
    shared = members[previous] @ members.T
    overlap = shared / (members[previous].sum(axis=1, keepdims=True) + members.sum(axis=1) - shared)
    return np.asarray((overlap + (overlap == 1)) / 2)
