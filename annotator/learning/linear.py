"""The first stage: linear support vector machines on signals, n-grams and role scores."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from annotator.learning.batch import Batch, Targets
from annotator.learning.features import SIGNALS_END, WORKS_START, Floats, Indices

SIGNAL_SCALE = 0.12  # against n-grams, whose part of a row has length 1
WORK_SCALE = 0.28  # one cited work says more than one signal
ROLE_SCALE = 0.12
COST = 0.2
SHARPNESS = 3.0  # turns margins into log-odds
UNSEEN_SCORE = -1.0  # of a label with no example: the margin on the negative side
FEW_PAPERS = 5


@dataclass(frozen=True)
class Vocabulary:
    """The hashed columns that a model uses, sorted, with the weight of each."""

    columns: Indices
    weights: Floats

    def encode(self, batch: Batch, extra: Floats) -> sparse.csr_array:
        """Rows of the vocabulary's columns, then the role scores, then the `extra` columns."""
        present = batch.present
        index, known = self.find(present.indices)
        rows = np.repeat(np.arange(len(batch), dtype=np.int32), np.diff(present.indptr))[known]
        index = index[known].astype(np.int32)
        values = self.weights[index]
        is_ngram = self.columns[index] >= SIGNALS_END
        lengths = np.sqrt(np.bincount(rows, is_ngram * values**2, len(batch)))
        values = np.divide(values, lengths[rows], out=values, where=is_ngram)
        encoded = sparse.csr_array((values, (rows, index)), (len(batch), len(self.columns)))
        dense = sparse.csr_array(np.hstack([ROLE_SCALE * batch.roles, extra]))
        return sparse.hstack([encoded, dense], format="csr", dtype=np.float64)

    def find(self, columns: Indices) -> tuple[Indices, np.ndarray]:
        """Where each column is in the vocabulary, and whether it is there at all."""
        index = np.searchsorted(self.columns, columns)
        return index, np.concatenate((self.columns, [-1]))[index] == columns


@dataclass(frozen=True)
class Linear:
    coefficients: Floats  # (columns, labels)
    intercepts: Floats

    def scores(self, rows: sparse.csr_array) -> Floats:
        return np.asarray(rows @ self.coefficients + self.intercepts)

    def of_roles(self, vocabulary: Vocabulary, roles: int) -> Floats:
        """(roles, labels): what a point of each role's score adds to each label's."""
        return ROLE_SCALE * self.coefficients[len(vocabulary.columns) :][:roles]


def learn_vocabulary(batch: Batch, targets: Targets) -> Vocabulary:
    """What only one paper has is its subject matter, which says nothing about the next paper."""
    rows = np.unique(targets.rows)
    cells = batch.present[rows].tocoo()
    columns, index, counts = np.unique(cells.col, return_inverse=True, return_counts=True)
    paper = batch.paper[rows][cells.row]
    some_paper = np.zeros(len(columns), dtype=int)
    some_paper[index] = paper
    shared = np.bincount(index, paper != some_paper[index], len(columns)) > 0
    keep = shared | (len(batch.papers) < FEW_PAPERS)
    rarity = np.sqrt(np.log((len(rows) + 1) / counts))
    ranges = [columns < WORKS_START, columns < SIGNALS_END]
    return Vocabulary(columns[keep], np.select(ranges, [SIGNAL_SCALE, WORK_SCALE], rarity)[keep])


def fit_linear(
    rows: sparse.csr_array, targets: Targets, labels: int, seed: int, cost: float = COST
) -> Linear:
    """One machine for each label, with rare labels weighted up to match common ones."""
    coefficients = np.zeros((rows.shape[1], labels), np.float32)
    intercepts = np.full(labels, UNSEEN_SCORE)
    seen = np.unique(targets.labels)
    if len(seen) < 2:
        intercepts[seen] = 0
        return Linear(coefficients, intercepts)
    machine = LinearSVC(C=cost, class_weight="balanced", dual=True, tol=0.1, random_state=seed)
    with warnings.catch_warnings():
        # Neither an unfinished fit nor a scheme with nearly a label an example is a fault here.
        warnings.simplefilter("ignore", ConvergenceWarning)
        warnings.filterwarnings("ignore", "The number of unique classes")
        machine.fit(rows[targets.rows], targets.labels, targets.weights)
    signs = np.array([-1, 1]) if len(seen) == 2 else 1  # two labels share one machine
    coefficients[:, seen] = machine.coef_.T * signs
    intercepts[seen] = machine.intercept_ * signs
    return Linear(coefficients, intercepts)


def fit_each_label(
    rows: sparse.csr_array, targets: Targets, members: Floats, seed: int, cost: float = COST
) -> Linear:
    """As `fit_linear`, where the targets are sets. `members` says which labels each has."""
    examples, places = rows[targets.rows], np.arange(len(targets.rows))
    coefficients = np.zeros((rows.shape[1], members.shape[1]), np.float32)
    intercepts = np.zeros(members.shape[1])
    for label, has in enumerate(members[targets.labels].T.astype(int)):
        machine = fit_linear(examples, Targets(places, has, targets.weights), 2, seed, cost)
        coefficients[:, label] = machine.coefficients[:, 1]
        intercepts[label] = -UNSEEN_SCORE if has.all() else machine.intercepts[1]
    return Linear(coefficients, intercepts)


def cross_fit(
    rows: sparse.csr_array,
    targets: Targets,
    folds: Indices,
    labels: int,
    fit: Callable[[sparse.csr_array, Targets], Linear],
) -> tuple[Linear, Floats]:
    """The mean of the folds' models, and each row's scores from the one that left its fold out.

    The second stage learns from those scores, which are as unsure as a new paper's will be.
    """
    scores = np.zeros((rows.shape[0], labels))
    models = []
    for fold in np.unique(folds):
        models.append(fit(rows, targets.where(folds[targets.rows] != fold)))
        scores[folds == fold] = models[-1].scores(rows[folds == fold])
    mean = Linear(
        np.mean([each.coefficients for each in models], axis=0),
        np.mean([each.intercepts for each in models], axis=0),
    )
    return mean, scores
