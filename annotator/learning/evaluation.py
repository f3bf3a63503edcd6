"""Scoring models on papers that they have not seen."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any

from annotator.domain.errors import UserError
from annotator.domain.scheme import Scheme
from annotator.domain.snapshot import LabelledPaper
from annotator.learning.examples import truth
from annotator.learning.folds import assign_folds
from annotator.learning.options import Options
from annotator.learning.review import quality
from annotator.learning.training import train

MODELS = ("default", "live", "most-frequent", "repeat-previous")
FEATURE_GROUPS = ("words",)


def evaluate(
    scheme: Scheme,
    papers: Sequence[LabelledPaper],
    models: Sequence[str] = ("default",),
    *,
    test: Sequence[LabelledPaper] | None = None,
    grouping: str | None = None,
    only: Sequence[str] = (),
    without: Sequence[str] = (),
    options: Options = Options(),
    on_progress: Callable[[int, int], None] = lambda done, total: None,
) -> dict[str, Any]:
    papers = [each for each in papers if truth(scheme, each)]
    folds = assign_folds((each.group for each in papers), 10, options.seed)
    if test is None and len(folds) < 2:
        raise UserError("Evaluation needs labels on two papers or more. Label another paper.")
    splits = (
        [(papers, test)]
        if test is not None
        else [
            (
                [e for e in papers if folds[e.group] != fold],
                [e for e in papers if folds[e.group] == fold],
            )
            for fold in Counter(folds.values())
        ]
    )
    pairs = []
    for done, (known, unseen) in enumerate(splits, 1):
        model = train(scheme, known, options)
        pairs += [(each, model.suggest(each.paper)) for each in unseen]
        on_progress(done, len(splits))
    report = quality(scheme, pairs)
    return report | {"models": {name: report["models"][name] for name in models}}
