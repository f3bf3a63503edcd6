"""Scores from the lexicons and the scheme file alone: all there is before the first label."""

import numpy as np

from annotator.domain.scheme import Scheme
from annotator.learning.features import Floats
from annotator.learning.lexicon import Lexicon, cue_role

CUE_WEIGHT = 3.0  # of a label's own cue phrase
CUE_WEIGHT_WITH_ROLE = 1.0  # less, as the role will have counted much the same words
PLAIN_WEIGHT = 1.5  # the head start of the scheme's plain label, where no role gives it one


def role_mixture(scheme: Scheme, lexicon: Lexicon) -> Floats:
    """(roles, labels): how much of each role's score goes to each label."""
    roles = list(lexicon.roles)
    mixture = np.zeros((len(roles), len(scheme.labels)))
    for column, label in enumerate(scheme.labels):
        if label.role:
            mixture[roles.index(label.role), column] = 1
        if label.cues:
            weight = CUE_WEIGHT_WITH_ROLE if label.role else CUE_WEIGHT
            mixture[roles.index(cue_role(label.id)), column] = weight
    return mixture


def cue_scores(scheme: Scheme, lexicon: Lexicon, roles: Floats) -> Floats:
    """Log-odds for each row and label, from the rows' role scores."""
    head_start = np.array([PLAIN_WEIGHT * (e.plain and not e.role) for e in scheme.labels])
    return np.asarray(roles @ role_mixture(scheme, lexicon) + head_start)


def share_without_cues(scheme: Scheme) -> float:
    """Of the labels: those of which nothing is known before they are given."""
    return sum(not (label.role or label.cues) for label in scheme.labels) / len(scheme.labels)
