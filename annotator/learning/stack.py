"""The second stage: from the first stage's scores to probabilities."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.optimize import minimize_scalar
from scipy.special import expit
from sklearn.ensemble import ExtraTreesClassifier, ExtraTreesRegressor
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression
from sklearn.preprocessing import StandardScaler

from annotator.learning.batch import Targets
from annotator.learning.features import Floats


@dataclass(frozen=True)
class Recipe:
    cost: float  # of the logistic regression
    trees: int
    # Probabilities are divided by the labels' shares to this power. It gives up a little accuracy
    # to find more of the rare labels, which are the ones that people look for.
    tilt: float
    leaf: int = 5  # the fewest examples at the end of a branch


@dataclass(frozen=True)
class Stack:
    """Logistic regression averaged with extremely randomised trees."""

    scaler: Any
    classifiers: tuple[Any, ...]
    tilt: Floats  # a factor for each label

    def probabilities(self, inputs: Floats, trees: bool = True) -> Floats:
        scaled = self.scaler.transform(inputs)
        total = np.zeros((len(inputs), len(self.tilt)))
        for classifier in self.classifiers if trees else self.classifiers[:1]:
            total[:, classifier.classes_] += classifier.predict_proba(scaled)
        return normalised(total * self.tilt)


def fit_stack(inputs: Floats, targets: Targets, labels: int, recipe: Recipe, seed: int) -> Stack:
    """The targets must have two labels or more."""
    scaler = StandardScaler()
    scaled = scaler.fit_transform(inputs[targets.rows])
    forest = ExtraTreesClassifier(
        recipe.trees, min_samples_leaf=recipe.leaf, max_features=0.12, random_state=seed
    )
    classifiers = LogisticRegression(C=recipe.cost, tol=1e-3), forest
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)  # a nearly finished fit serves as well
        for classifier in classifiers:
            classifier.fit(scaled, targets.labels, sample_weight=targets.weights)
    counts = np.bincount(targets.labels, targets.weights, labels) + 1
    return Stack(scaler, classifiers, counts**-recipe.tilt)


@dataclass(frozen=True)
class LabelStack:
    """As `Stack`, but each label has a probability of its own, whatever the others have."""

    scaler: Any
    coefficients: Floats  # (inputs, labels)
    intercepts: Floats
    forest: Any

    def probabilities(self, inputs: Floats, trees: bool = True) -> Floats:
        scaled = self.scaler.transform(inputs)
        chances = np.asarray(expit(scaled @ self.coefficients + self.intercepts))
        return (chances + self.forest.predict(scaled)) / 2 if trees else chances


def fit_label_stack(
    inputs: Floats, targets: Targets, members: Floats, recipe: Recipe, seed: int
) -> LabelStack:
    """The targets are sets, and `members` says which of two labels or more each has."""
    scaler, has = StandardScaler(), members[targets.labels]
    scaled = scaler.fit_transform(inputs[targets.rows])
    coefficients = np.zeros((scaled.shape[1], has.shape[1]))
    intercepts = np.where(has.any(axis=0), np.inf, -np.inf)  # stays if always or never given
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ConvergenceWarning)
        for label in np.flatnonzero(np.ptp(has, axis=0)):
            regression = LogisticRegression(C=recipe.cost, tol=1e-3)
            regression.fit(scaled, has[:, label], targets.weights)
            coefficients[:, label], intercepts[label] = regression.coef_, regression.intercept_[0]
    forest = ExtraTreesRegressor(
        recipe.trees, min_samples_leaf=recipe.leaf, max_features=0.12, random_state=seed
    )
    return LabelStack(scaler, coefficients, intercepts, forest.fit(scaled, has, targets.weights))


def calibrating_power(chances: Floats, targets: Targets) -> float:
    """The power of the probabilities at which confidence best predicts being right."""
    chances = chances[targets.rows]
    right = chances.argmax(axis=1) == targets.labels

    def squared_error(power: float) -> float:
        confidence = normalised(chances**power).max(axis=1)
        return float(np.average((confidence - right) ** 2, weights=targets.weights))

    return float(minimize_scalar(squared_error, bounds=(0.5, 2), options={"xatol": 0.02}).x)


def normalised(weights: Floats) -> Floats:
    return np.asarray(weights / weights.sum(axis=-1, keepdims=True))
