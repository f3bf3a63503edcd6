"""Models' agreement with the annotators, beside the annotators' with each other."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from annotator.agreement import coefficients as co
from annotator.agreement.coefficients import Figure, Tally
from annotator.agreement.sample import on_pilot, shared
from annotator.agreement.study import NONE, Array, Study

# Models share their units while those are at least this much of what the widest of them covers.
KEPT_SHARE = 0.75

Guesses = Mapping[str, str]  # a label's name, or a set's, by the unit's full id


def compare_models(study: Study, models: Mapping[str, Guesses]) -> dict[str, Any]:
    """On the units with two blind labels or, if there are none, on those with one.

    A model that is not `together` with the others is judged on all the units that it covers.
    """
    study = _with_sets_of(study, models)
    blind = study.rows["blind"] & (study.rows["round"] == 1) & ~on_pilot(study)
    paired = shared(study, blind)
    rows = study.rows.compress(paired if paired.any() else blind)
    labelled = np.bincount(rows["item"], minlength=len(study.items)) > 0
    numbers = {name: number for number, name in enumerate(study.labels)}
    guessed = {
        name: np.array([numbers.get(guesses.get(unit, ""), NONE) for unit in study.ids], int)
        for name, guesses in models.items()
    }
    covered = {name: labelled & (each != NONE) for name, each in guessed.items()}
    together, common = _common_units(covered, labelled)
    found = []
    for name, own in covered.items():
        units = common if name in together else own
        entry = {"name": name, "together": name in together, "missing": int((labelled ^ own).sum())}
        found.append(entry | _figures(study, rows.compress(units[rows["item"]]), guessed[name]))
    return _sizes(study, rows) | {"paired": bool(paired.any()), "models": found}


def _with_sets_of(study: Study, models: Mapping[str, Guesses]) -> Study:
    """A model may give a set of labels that no person gave."""
    if not (study.scheme and study.multiple):
        return study
    given = sorted({name for guesses in models.values() for name in guesses.values()})
    return study.as_sets(study.singles, map(study.scheme.split, [*study.labels, *given]))


def _common_units(covered: Mapping[str, Array], labelled: Array) -> tuple[set[str], Array]:
    """The models that can share their units, taken widest first, and a mask of those units."""
    sizes = {name: int(each.sum()) for name, each in covered.items()}
    fewest = max(KEPT_SHARE * max(sizes.values(), default=0), 1)
    together, common = set(), labelled
    for name in sorted(sizes, key=lambda name: -sizes[name]):
        if (common & covered[name]).sum() >= fewest:
            together.add(name)
            common = common & covered[name]
    return together, common


def _sizes(study: Study, rows: Array) -> dict[str, int]:
    items = np.unique(rows["item"])
    return {
        "units": len(items),
        "papers": len(np.unique(study.items["paper"][items])),
        "annotators": len(np.unique(rows["annotator"])),
    }


def _figures(study: Study, rows: Array, guessed: Array) -> dict[str, Any]:
    """Both sides leave out the same paper at a time, so the difference's jackknife is paired."""
    people = difference = co.undefined(co.NO_OVERLAP)
    model = co.undefined("The model has no prediction where there are blind labels.")
    if len(rows):
        ours = _estimates(_with_model(study, rows, guessed))
        model = _figure(study, ours)
        if len(tally := co.tally_rows(study, rows)):
            theirs = _estimates(tally)
            people, difference = _figure(study, theirs), _figure(study, ours - theirs)
    return _sizes(study, rows) | {"model": model, "people": people, "difference": difference}


def _with_model(study: Study, rows: Array, guessed: Array) -> Tally:
    """The pairs of one annotator's label and the model's.

    They weigh as the annotators' own pairs do: K counts each unit once, and alpha each label.
    """
    tally = co.tally_pairs(study, rows, guessed[rows["item"]])
    if study.multiple:
        return tally
    items, of_item = co.membership(rows["item"])
    mean = co.scale_rows(of_item, 1 / of_item.sum(axis=1))
    papers = study.items["paper"][items]
    return Tally(items, papers, of_item @ tally.counts, mean @ tally.shares, mean @ tally.agreement)


def _estimates(tally: Tally) -> Array:
    if tally.members is None:
        return co.kappa_from_sums(tally)
    return co.masi_from_sums(tally, tally.members)


def _figure(study: Study, estimates: Array) -> Figure:
    if study.multiple and np.isnan(estimates[0]):
        return co.undefined(co.ONE_SET)
    return co.jackknife(estimates)
