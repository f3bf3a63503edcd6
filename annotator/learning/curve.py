"""The learning curve: how good the model would be with a part of the labels."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from annotator.domain.scheme import Scheme
from annotator.domain.snapshot import LabelledPaper
from annotator.learning.evaluation import evaluate
from annotator.learning.examples import truth
from annotator.learning.options import Options
from annotator.learning.review import without_bulk

SHARES = (1 / 16, 1 / 4, 1 / 2)
FEWEST = 20  # labels; a point with fewer would only repeat the cues


def learning_curve(
    scheme: Scheme,
    papers: Sequence[LabelledPaper],
    labels: int,
    folds: int,
    options: Options,
    give_way: Callable[[], bool] = lambda: False,
) -> dict[str, Any] | None:
    """K with no labels and with shares of `labels`, and the `text-only` baseline with all of them.

    Every point is scored on the same units. None with fewer than two papers, or if it gave way.
    """
    papers = [without_bulk(each) for each in papers]
    if len({each.group for each in papers if truth(scheme, each)}) < 2:
        return None
    sizes = [size for share in SHARES if (size := int(labels * share)) >= FEWEST]
    trials = [
        ("cues", 0),
        *(("default", size) for size in sizes),
        ("text-only", options.max_labels),
    ]
    results = []
    for name, size in trials:
        if give_way():
            return None
        capped = replace(options, max_labels=size)
        results.append(
            evaluate(scheme, papers, [name], options=capped, folds=folds)["models"][name]
        )
    *curve, baseline = results
    points = [
        {"labels": size, "kappa": each["kappa"]}
        for size, each in zip([0, *sizes], curve, strict=True)
    ]
    return {"labels": labels, "points": points, "text-only": baseline}
