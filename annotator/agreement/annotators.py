"""Agreement person by person: each pair, and each against the others."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array, triu

from annotator.agreement import coefficients as co
from annotator.agreement.coefficients import Tally
from annotator.agreement.study import Array, Study

# Pairs grow with the square of the annotators, and nobody reads a crowd's to the end.
MOST_ANNOTATORS = 2000
MOST_PAIRS = 50_000


def busiest(study: Study, rows: Array) -> Array:
    """The rows of the `MOST_ANNOTATORS` who gave most labels."""
    if len(study.annotators) <= MOST_ANNOTATORS:
        return rows
    order = np.argsort(-np.bincount(rows["annotator"]), kind="stable")
    return rows.compress(np.isin(rows["annotator"], order[:MOST_ANNOTATORS]))


def pairs(study: Study, rows: Array) -> tuple[list[dict[str, Any]], int]:
    """Cohen's kappa for the pairs who share most items, and how many pairs share any."""
    people, columns = np.unique(rows["annotator"], return_inverse=True)
    shape = (len(study.items), len(people))
    labelled = co.crosstab(rows["item"], columns, shape)
    overlap = triu(labelled.T @ labelled, k=1, format="coo")
    if not overlap.nnz:
        return [], 0
    order = np.lexsort((overlap.col, overlap.row, -overlap.data))[:MOST_PAIRS]
    first, second, items = overlap.row[order], overlap.col[order], overlap.data[order]
    agreed, chance = np.zeros(len(order)), np.zeros(len(order))
    labels = np.ascontiguousarray(rows["label"])
    for label in np.unique(labels):
        chosen = np.flatnonzero(labels == label)
        gave = co.crosstab(columns[chosen], rows["item"][chosen], shape[::-1])
        agreed += (gave @ gave.T).sorted_indices()[first, second]
        # How often one person gave the label on the items that the other also labelled.
        margins = (gave @ labelled).sorted_indices()
        chance += margins[first, second] * margins[second, first]
    kappas = co.beyond_chance(agreed / items, chance / items**2)
    listed = [
        {
            "a": study.annotators[people[a]],
            "b": study.annotators[people[b]],
            "items": int(count),
            "observed": {"value": float(same / count)},
            "cohen_kappa": co.figure(kappa),
        }
        for a, b, count, same, kappa in zip(first, second, items, agreed, kappas, strict=True)
    ]
    return listed, int(overlap.nnz)


def by_annotator(study: Study, rows: Array, tally: Tally) -> dict[str, dict[str, Any]]:
    """Each person against the others on the same items, and the team's kappa without them.

    The kappa against the others is Cohen's, with the others as one partner whose label on an
    item is drawn from theirs.
    """
    if not len(rows):
        return {}
    people, person = np.unique(rows["annotator"], return_inverse=True)
    item, label = np.searchsorted(tally.items, rows["item"]), rows["label"]
    sizes, same = tally.sizes[item], tally.counts[item, label]

    def others(weights: Array) -> Array:
        """People × labels: the weighted labels that everyone else gave on each person's items."""
        everyone = co.crosstab(person, item, (len(people), len(tally)), weights) @ tally.counts
        return np.asarray((everyone - own(weights)).toarray())

    def own(weights: Any) -> csr_array:
        return co.crosstab(person, label, (len(people), len(study.labels)), weights)

    items, use, theirs = np.bincount(person), own(1).toarray(), others(1 / (sizes - 1))
    observed = np.bincount(person, (same - 1) / (sizes - 1)) / items
    against = co.beyond_chance(observed, (use * theirs).sum(axis=1) / items**2)

    # Without the person, an item that had two labels drops out, and any other is counted again.
    stays = sizes > 2
    left = len(tally) - np.bincount(person, ~stays)
    agreeing = tally.agreement[item] * sizes * (sizes - 1) - 2 * (same - 1)
    after = stays * agreeing / np.maximum((sizes - 1) * (sizes - 2), 1)
    agreement = tally.agreement.sum() + np.bincount(person, after - tally.agreement[item])
    shares = others(stays / (sizes - 1) - 1 / sizes) - own(1 / sizes).toarray()
    shares += tally.shares.sum(axis=0)
    divisor = np.where(left > 0, left, np.nan)
    without = co.beyond_chance(agreement / divisor, (shares**2).sum(axis=1) / divisor**2)
    use, theirs = study.by_single(use), study.by_single(theirs)
    return {
        study.annotators[number]: {
            "items": int(items[row]),
            "observed": {"value": float(observed[row])},
            "kappa_with_others": co.figure(against[row]),
            "fleiss_kappa_without": co.figure(
                without[row], co.ONE_LABEL if left[row] else "No two others labelled the same item."
            ),
            "use": _use(study, use[row], theirs[row], items[row]),
        }
        for row, number in enumerate(people)
    }


def _use(study: Study, own: Array, others: Array, items: int) -> dict[str, dict[str, Any]]:
    """A person's share of each label beside the others' on the same items.

    A label that they never gave is listed if the others gave it to 1% of those items.
    """
    return {
        study.labels[label]: {
            "count": int(own[label]),
            "share": float(own[label] / items),
            "others_share": float(others[label] / items),
        }
        for label in np.flatnonzero((own > 0) | (others >= items / 100))
    }
