"""The two papers' own classifiers, and the text-only baseline, to measure ours against.

Each takes what it learns from and the papers to label, and gives a label for each of their units.
The papers' classifiers take a set of labels for one more label.
"""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import NearestNeighbors

from annotator.learning.batch import Batch, Targets, previous_labels
from annotator.learning.choices import Choices
from annotator.learning.classifier import Inputs
from annotator.learning.codes import code_of_labels
from annotator.learning.features import PUBLISHED_END, Floats, Indices
from annotator.learning.linear import fit_each_label, fit_linear
from annotator.learning.stack import normalised

NEIGHBOURS = 3


def naive_bayes(known: Inputs, targets: Targets, unseen: Inputs) -> Indices:
    """Figure 9 of Teufel and Moens (2000)."""
    prior = normalised(np.bincount(targets.labels, targets.weights, len(known.choices)) + 1e-9)
    return np.asarray((_log_likelihoods(known, targets, unseen) + np.log(prior)).argmax(axis=1))


def bigram(known: Inputs, targets: Targets, unseen: Inputs) -> Indices:
    """Their Figure 10: the same likelihoods, with a prior that depends on the label before."""
    labels = len(known.choices)
    counts = np.zeros((labels + 1, labels))  # the last row is for a unit with no label before it
    previous = previous_labels(known.batch, targets)[targets.rows]
    np.add.at(counts, (previous, targets.labels), targets.weights)
    priors = np.log(normalised(counts + labels * normalised(counts.sum(axis=0) + 1e-9)))
    likelihoods = _log_likelihoods(known, targets, unseen)
    papers = [likelihoods[start:end] for start, end in pairwise(unseen.batch.starts)]
    return np.array([label for each in papers for label in viterbi(priors[-1], priors[:-1], each)])


def viterbi(first: Floats, transitions: Floats, likelihoods: Floats) -> list[int]:
    """The likeliest sequence of labels. All three are logarithms; there is at least one row."""
    best = first + likelihoods[0]
    came_from = []
    for row in likelihoods[1:]:
        paths = best[:, None] + transitions
        came_from.append(paths.argmax(axis=0))
        best = paths.max(axis=0) + row
    path = [int(best.argmax())]
    for step in reversed(came_from):
        path.append(int(step[path[-1]]))
    return path[::-1]


def knn(known: Inputs, targets: Targets, unseen: Inputs) -> Indices:
    """Teufel, Siddharthan and Tidhar (2006): the vote of the three nearest examples.

    Features are weighted by what they say about the label, as is usual in memory-based learning.
    """
    examples, queries = _published_features(known, targets, unseen)
    votes = np.eye(len(known.choices))[targets.labels] * targets.weights[:, None]
    usual = normalised(votes.sum(axis=0) + 1e-9)
    with_feature = normalised(examples.T @ votes + 10 * usual)
    scale = sparse.diags_array(
        np.sqrt((with_feature * np.log(with_feature / usual)).sum(axis=1).clip(0))
    )
    search = NearestNeighbors(n_neighbors=min(NEIGHBOURS, len(votes)), metric="cosine")
    nearest = search.fit(examples @ scale).kneighbors(queries @ scale, return_distance=False)
    return np.asarray((votes[nearest].sum(axis=1) + usual / 100).argmax(axis=1))


def text_only(
    known: Sequence[str], targets: Targets, unseen: Sequence[str], choices: Choices
) -> list[int]:
    """Tf-idf of the sentence with a linear classifier, as general annotation tools have it.

    It gives codes. A set has the best label, and every other that its own classifier finds.
    """
    scheme = choices.scheme
    vectoriser = TfidfVectorizer(token_pattern=r"\w+|^", ngram_range=(1, 2), sublinear_tf=True)
    rows, queries = vectoriser.fit_transform(known), vectoriser.transform(unseen)
    if not scheme.multiple:
        linear = fit_linear(rows, targets, len(choices), seed=0, cost=1)
        return list(map(int, linear.scores(queries).argmax(axis=1)))
    scores = fit_each_label(rows, targets, choices.members, seed=0, cost=1).scores(queries)
    free = np.array([not label.exclusive for label in scheme.labels])
    return [
        code_of_labels(scheme, {best, *np.flatnonzero((row > 0) & free & free[best])})
        for row, best in zip(scores, scores.argmax(axis=1), strict=True)
    ]


def _log_likelihoods(known: Inputs, targets: Targets, unseen: Inputs) -> Floats:
    examples, queries = _published_features(known, targets, unseen)
    bayes = MultinomialNB(fit_prior=False).fit(examples, targets.labels, targets.weights)
    likelihoods = np.full((len(unseen.batch), len(known.choices)), -1e6)
    likelihoods[:, bayes.classes_] = bayes.predict_log_proba(queries)
    return likelihoods


def _published_features(
    known: Inputs, targets: Targets, unseen: Inputs
) -> tuple[sparse.csr_array, sparse.csr_array]:
    """The papers' features and those from evidence, for the examples and for the unseen units."""
    columns = np.unique(known.batch.present[targets.rows].indices)
    columns = columns[columns < PUBLISHED_END]

    def rows(batch: Batch, evidence: Floats) -> sparse.csr_array:
        parts = [batch.present[:, columns], sparse.csr_array(evidence)]
        return sparse.hstack(parts, format="csr", dtype=float)

    return rows(known.batch, known.evidence)[targets.rows], rows(unseen.batch, unseen.evidence)
