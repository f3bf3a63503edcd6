"""How well guesses match labels: accuracy, K, macro-F, confusion and calibration."""

from collections.abc import Mapping, Sequence
from functools import cache
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np
from sklearn.metrics import accuracy_score, confusion_matrix, precision_recall_fscore_support

from annotator.domain.scheme import Scheme
from annotator.learning.codes import labels_in

CALIBRATION_BINS = 10


class Outcome(NamedTuple):
    """One scored unit. Labels, or their sets, are codes. Baselines have no confidence."""

    given: int
    guessed: int
    confidence: float | None = None
    previous: int | None = None  # what was given to the unit before, if it has a label


def score(
    scheme: Scheme, outcomes: Sequence[Outcome], grouping: str | None = None
) -> dict[str, Any]:
    """K is Fleiss' kappa, as in the papers. A figure that is undefined is None.

    Macro-F averages over the labels that were given or guessed at least once.
    """
    group_of = scheme.grouping(grouping) if grouping else {name: name for name in scheme.names}
    names = list(dict.fromkeys(group_of.values()))
    merged = [names.index(group_of[name]) for name in scheme.names]
    changes = {}
    if scheme.unit == "sentence":
        changes["accuracy_at_changes"] = _accuracy_at_changes(scheme, outcomes, merged)
    if scheme.multiple:
        # A confidence belongs to a set, so it says nothing about its labels' groups.
        error = None if grouping else calibration_error(outcomes)
        return _score_sets(scheme, outcomes, names, merged) | changes | {"calibration_error": error}
    given = [merged[outcome.given] for outcome in outcomes]
    guessed = [merged[outcome.guessed] for outcome in outcomes]
    confusion = np.zeros((len(names), len(names)), dtype=int)
    labels: dict[str, dict[str, Any]] = {}
    accuracy = kappa = macro_f = None
    if outcomes:
        confusion = confusion_matrix(given, guessed, labels=range(len(names)))
        uses = confusion.sum(axis=0) + confusion.sum(axis=1)
        used = np.flatnonzero(uses)
        figures = precision_recall_fscore_support(
            given, guessed, labels=used, average=None, zero_division=0
        )
        for index, precision, recall, f, count in zip(used, *figures, strict=True):
            labels[names[index]] = {
                "precision": float(precision),
                "recall": float(recall),
                "f": float(f),
                "kappa": _kappa_against_the_rest(confusion[index, index], uses[index], len(given)),
                "count": int(count),
            }
        accuracy = float(accuracy_score(given, guessed))
        # scikit-learn has only Cohen's kappa, whose chance agreement is another.
        chance = float(((uses / (2 * len(outcomes))) ** 2).sum())
        kappa = (accuracy - chance) / (1 - chance) if len(labels) > 1 else None
        macro_f = fmean(label["f"] for label in labels.values())
    return {
        "accuracy": accuracy,
        **changes,
        "kappa": kappa,
        "macro_f": macro_f,
        # A confidence belongs to a label, so it says nothing about the label's group.
        "calibration_error": None if grouping else calibration_error(outcomes),
        "labels": labels,
        "confusion": {"labels": names, "counts": confusion.tolist()},  # a row for each given label
    }


def _accuracy_at_changes(
    scheme: Scheme, outcomes: Sequence[Outcome], merged: Sequence[int]
) -> float | None:
    """Over the units whose label, set or group differs from that of the labelled unit before."""

    @cache
    def groups(code: int) -> set[int]:
        return {merged[label] for label in labels_in(scheme, code)}

    right = [
        groups(each.guessed) == groups(each.given)
        for each in outcomes
        if each.previous is not None and groups(each.previous) != groups(each.given)
    ]
    return fmean(right) if right else None


def _score_sets(
    scheme: Scheme, outcomes: Sequence[Outcome], names: list[str], merged: Sequence[int]
) -> dict[str, Any]:
    """Accuracy and K are of whole sets. `merged` has each label's place in `names`.

    Off its diagonal, the confusion counts units that missed one label and wrongly got the other.
    """
    codes = [each.given for each in outcomes] + [each.guessed for each in outcomes]
    places = {code: place for place, code in enumerate(set(codes))}
    members = np.zeros((len(places), len(names)), dtype=int)
    for code, place in places.items():
        members[place, [merged[label] for label in labels_in(scheme, code)]] = 1
    rows = [places[code] for code in codes]
    given, guessed = np.split(members[rows], 2)
    right, counts, guesses = (given & guessed).sum(axis=0), given.sum(axis=0), guessed.sum(axis=0)
    uses = counts + guesses
    labels: dict[str, dict[str, Any]] = {
        names[index]: {
            "precision": float(right[index] / max(guesses[index], 1)),
            "recall": float(right[index] / max(counts[index], 1)),
            "f": float(2 * right[index] / uses[index]),
            "kappa": _kappa_against_the_rest(right[index], uses[index], len(outcomes)),
            "count": int(counts[index]),
        }
        for index in np.flatnonzero(uses)
    }
    figures: dict[str, Any] = dict.fromkeys(("accuracy", "kappa", "micro_f", "macro_f"))
    if outcomes:
        accuracy = float((given == guessed).all(axis=1).mean())
        shares = np.bincount(np.unique(members, axis=0, return_inverse=True)[1].ravel()[rows])
        chance = float(((shares / len(rows)) ** 2).sum())
        figures = {
            "accuracy": accuracy,
            "kappa": (accuracy - chance) / (1 - chance) if len(shares) > 1 else None,
            "micro_f": float(2 * right.sum() / uses.sum()),
            "macro_f": fmean(label["f"] for label in labels.values()),
        }
    confusion = (given & ~guessed).T @ (guessed & ~given) + np.diag(right)
    return figures | {
        "labels": labels,
        "confusion": {"labels": names, "counts": confusion.tolist()},
    }


def _kappa_against_the_rest(right: int, uses: int, units: int) -> float | None:
    """`uses` counts a label's being given and its being guessed."""
    share = uses / (2 * units)
    differing = (uses - 2 * right) / units
    return float(1 - differing / (2 * share * (1 - share))) if share < 1 else None


def calibration_error(outcomes: Sequence[Outcome]) -> float | None:
    """The mean gap between confidence and accuracy, over ten equal ranges of confidence."""
    rated = [each for each in outcomes if each.confidence is not None]
    if not rated:
        return None
    confidence = np.array([each.confidence for each in rated])
    right = np.array([each.given == each.guessed for each in rated])
    bins = np.minimum((confidence * CALIBRATION_BINS).astype(int), CALIBRATION_BINS - 1)
    return float(np.abs(np.bincount(bins, confidence - right)).sum() / len(rated))


def repeat_previous(given: Mapping[int, int], commonest: int) -> list[Outcome]:
    """The baseline that copies the label of the unit before, or else gives the commonest."""
    return [
        Outcome(label, given.get(row - 1, commonest), previous=given.get(row - 1))
        for row, label in given.items()
    ]
