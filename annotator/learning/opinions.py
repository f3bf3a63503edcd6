"""What a source thinks of each label: a ridge regression on its vectors, fitted in folds."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from sklearn.linear_model import Ridge

from annotator.learning.batch import Batch, Targets
from annotator.learning.features import Floats, Indices
from annotator.learning.sources import ENCODER

ENCODER_PENALTY = 1.0  # for each column, of which each has a variance of 1
NAMED_PENALTY = 3.0
BALANCE = 0.5  # an example weighs its label's count to minus this power


class Opinions(NamedTuple):
    heard: np.ndarray  # (rows) whether the source says anything
    terms: Floats  # (rows, labels, terms) scores, to each of which the blend gives one weight


@dataclass(frozen=True)
class Regression:
    source: str
    coefficients: Floats  # (folds, columns, labels)
    intercepts: Floats  # (folds, labels)

    def mean(self) -> "Regression":
        """Of its folds, whose scores have the scale that the blend learnt."""
        parts = (each.mean(axis=0, keepdims=True) for each in (self.coefficients, self.intercepts))
        return Regression(self.source, *parts)

    def opinions(self, batch: Batch, folds: Indices | None = None) -> Opinions:
        """With `folds`, each row's are from the regression that left its fold out.

        A named model's own answers are terms too, so that it needs only a few labels to count.
        """
        labels, is_named = self.intercepts.shape[1], self.source != ENCODER
        folds = np.zeros(len(batch), int) if folds is None else folds
        heard = np.zeros(len(batch), bool)
        terms = np.zeros((3 if is_named else 1, len(batch), labels))
        for index, start in enumerate(batch.starts[:-1]):
            if said := batch.sources.said(self.source, index):
                rows = start + said.rows
                heard[rows] = True
                for fold in np.unique(folds[rows]):
                    own = folds[rows] == fold
                    scores = said.vectors[own] @ self.coefficients[fold] + self.intercepts[fold]
                    terms[0, rows[own]] = scores
                if is_named:
                    terms[1:, rows] = np.split(said.vectors, 2, axis=1)
        return Opinions(heard, np.moveaxis(terms, 0, 2))


def fit_regression(
    source: str, batch: Batch, targets: Targets, members: Floats, folds: Indices
) -> Regression | None:
    """One for each fold, on the others' examples. None if the source speaks of no example."""
    vectors, targets = _examples(source, batch, targets)
    if not len(vectors):
        return None
    scale, penalty = np.ones(vectors.shape[1], np.float32), NAMED_PENALTY
    if source == ENCODER:
        scale, penalty = vectors.std(axis=0) + 1e-4, ENCODER_PENALTY * vectors.shape[1]
    vectors /= scale
    has = members[targets.labels]
    coefficients = np.zeros((folds.max() + 1, vectors.shape[1], has.shape[1]), np.float32)
    intercepts = np.zeros((folds.max() + 1, has.shape[1]), np.float32)
    for fold in range(len(coefficients)):
        if (known := folds[targets.rows] != fold).any():
            weights = balanced(targets.where(known), members, BALANCE).astype(np.float32)
            # Scores are then deviations from the usual, so a source that knows nothing gives 0.
            deviations = has[known] - np.average(has[known], axis=0, weights=weights)
            ridge = Ridge(penalty, copy_X=False).fit(vectors[known], deviations, weights)
            coefficients[fold] = np.atleast_2d(ridge.coef_ / scale).T
            intercepts[fold] = ridge.intercept_
    return Regression(source, coefficients, intercepts)


def balanced(targets: Targets, members: Floats, power: float) -> Floats:
    """The examples' weights with those of rare labels raised, and the same sum."""
    has = members[targets.labels]
    counts = (has @ (targets.weights @ has + 1)) / has.sum(axis=1)
    weights = targets.weights * counts**-power
    return np.asarray(weights * targets.weights.sum() / weights.sum())


def _examples(source: str, batch: Batch, targets: Targets) -> tuple[Floats, Targets]:
    """Those that the source speaks of, and its vector for each."""
    vectors, heard = [], np.zeros(len(targets.rows), bool)
    bounds = np.searchsorted(targets.rows, batch.starts)  # examples are in the order of their rows
    for index, start in enumerate(batch.starts[:-1]):
        own = slice(bounds[index], bounds[index + 1])
        if said := batch.sources.said(source, index):
            rows = targets.rows[own] - start
            heard[own] = np.isin(rows, said.rows)
            vectors.append(said.vectors[np.searchsorted(said.rows, rows[heard[own]])])
    return np.vstack(vectors) if vectors else np.zeros((0, 0)), targets.where(heard)
