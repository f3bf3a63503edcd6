"""Agreement label by label: each against the rest, which are confused, and what that costs."""

from typing import Any

import numpy as np
from scipy.sparse import csr_array, triu

from annotator.agreement import coefficients as co
from annotator.agreement.coefficients import Tally
from annotator.agreement.study import Array, Study
from annotator.agreement.wording import FEW_ITEMS

FEW_PAPERS = 3
MATRIX_LABELS = 40
MERGES = 10


def by_label(study: Study, tally: Tally) -> dict[str, dict[str, Any]]:
    """Fleiss' kappa of each label against all the others taken as one: present or absent."""
    counts, sizes = study.by_single(tally.counts), tally.sizes
    given, items = counts.sum(axis=0), (counts > 0).sum(axis=0)
    # An item with n of r labels in this class has 2n(r − n) ordered pairs that differ on it.
    split = co.scale_rows(counts, sizes) - counts.multiply(counts)
    differing = csr_array((tally.clusters @ co.scale_rows(split, 2 / (sizes * (sizes - 1)))).T)
    shares = csr_array((tally.clusters @ study.by_single(tally.shares)).T)
    remaining = co.remaining(tally)

    def mean(sums: csr_array, label: int) -> Array:
        return np.asarray(co.total_then_without(sums[[label]].toarray()[0]) / remaining)

    result = {}
    for label, name in enumerate(study.singles):
        entry: dict[str, Any] = {"count": int(given[label]), "items": int(items[label])}
        if given[label]:
            share = mean(shares, label)
            kappa = co.beyond_chance(1 - mean(differing, label), 1 - 2 * share * (1 - share))
            entry |= {"share": float(share[0]), "fleiss_kappa": co.jackknife(kappa)}
            if study.multiple and np.isnan(kappa[0]):
                entry["fleiss_kappa"] = co.undefined("Everyone gave this label every time.")
            clusters = shares.indptr[label + 1] - shares.indptr[label]
            if items[label] < FEW_ITEMS:
                entry["warning"] = f"Too few to say: fewer than {FEW_ITEMS} {study.unit}s."
            elif clusters < FEW_PAPERS:
                entry["warning"] = f"Too few to say: fewer than {FEW_PAPERS} papers."
        else:
            reason = "Nobody gave this label." if len(tally) else co.NO_OVERLAP
            entry |= {"share": 0.0, "fleiss_kappa": co.undefined(reason)}
        result[name] = entry
    return result


def confusion(study: Study, tally: Tally) -> dict[str, Any]:
    """For two labels, the items on which one person gave the first and another the second."""
    given = tally.counts.sum(axis=0)
    shown = np.sort(np.argsort(-given, kind="stable")[: min(MATRIX_LABELS, tally.labels_in_use)])
    counts = tally.counts[:, shown]
    matrix = _together(counts).toarray()
    np.fill_diagonal(matrix, (counts > 1).sum(axis=0))
    return {
        "labels": [study.labels[label] for label in shown],
        "items": matrix.tolist(),
        "labels_not_shown": tally.labels_in_use - len(shown),
    }


def merges(study: Study, tally: Tally) -> list[dict[str, Any]]:
    """The pairs of labels behind most disagreement, and kappa were each pair one label."""
    if not len(tally):
        return []
    weights = 2 / (tally.sizes * (tally.sizes - 1)) / len(tally)
    costs = triu(tally.counts.T @ co.scale_rows(tally.counts, weights), k=1, format="coo")
    observed = tally.agreement.mean()
    shares = tally.shares.sum(axis=0) / len(tally)
    result = []
    for index in np.lexsort((costs.col, costs.row, -costs.data.round(12)))[:MERGES]:
        first, second, cost = costs.row[index], costs.col[index], costs.data[index]
        chance = shares @ shares + 2 * shares[first] * shares[second]
        result.append(
            {
                "labels": [study.labels[first], study.labels[second]],
                "items": int(_together(tally.counts[:, [first, second]])[0, 1]),
                "share_of_disagreement": float(cost / (1 - observed)),
                "fleiss_kappa": co.figure(co.beyond_chance(observed + cost, chance)),
            }
        )
    return result


def _together(counts: csr_array) -> csr_array:
    present = (counts > 0).astype(np.int64)
    return csr_array(present.T @ present)
