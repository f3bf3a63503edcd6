"""Replaying known labels through the active-learning loop, to compare query strategies."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random
from statistics import fmean, pstdev
from typing import Any

import numpy as np

from annotator.domain.errors import UserError
from annotator.domain.label import Gold
from annotator.domain.on_progress import OnProgress, no_progress
from annotator.domain.scheme import Scheme
from annotator.domain.snapshot import LabelledPaper
from annotator.learning.batch import Batch
from annotator.learning.codes import name_of
from annotator.learning.examples import training_papers, truth
from annotator.learning.folds import assign_folds
from annotator.learning.options import DEFAULTS, Options
from annotator.learning.scores import Outcome, score
from annotator.learning.strategies import (
    STRATEGIES,
    Candidate,
    Strategy,
    distinct,
    find_strategy,
    rarest,
)
from annotator.learning.training import Model, train

POINTS = (50, 100, 150, 200, 300, 400, 500, 750, 1_000, 1_500, 2_000)  # retraining at each
TEST_SHARE = 4  # one paper in four is kept for scoring


@dataclass(frozen=True)
class _Side:
    """The pool or the test papers, with the known label of each row of their batch."""

    papers: Sequence[LabelledPaper]
    batch: Batch
    labels: dict[int, int]


def simulate(
    scheme: Scheme,
    papers: Sequence[LabelledPaper],
    strategies: Sequence[str] = tuple(STRATEGIES),
    *,
    seeds: int = 3,
    options: Options = DEFAULTS,
    on_progress: OnProgress = no_progress,
) -> dict[str, Any]:
    """Each strategy's learning curve from the cues onwards, as the mean over the seeds.

    Every seed scores on another quarter of the papers. A curve ends where the smallest pool does.
    """
    chosen = {name: find_strategy(name) for name in strategies or STRATEGIES}
    sampled = {each.paper.id for each in training_papers(scheme, papers, options)}
    papers = [each for each in papers if each.paper.id in sampled and truth(scheme, each)]
    if len({each.group for each in papers}) < 2 or seeds < 1:
        raise UserError(
            f"A simulation needs one seed or more, and labels of the scheme “{scheme.name}” on two "
            "papers or more. Label more papers, or import labelled ones."
        )
    cues = train(scheme, (), options)
    splits = [_split(cues, papers, seed) for seed in range(seeds)]
    most = min(POINTS[-1], *(len(pool.labels) for pool, _ in splits))
    points = [*(point for point in POINTS if point < most), most]
    results: dict[str, dict[int, list[dict[str, Any]]]] = {
        name: defaultdict(list) for name in chosen
    }
    done = 0
    for seed, (pool, test) in enumerate(splits):
        for name, strategy in chosen.items():
            models = _replay(cues, pool, strategy, points, Random(f"{options.seed}/{seed}"))
            for point, model in zip(points, models, strict=True):
                results[name][point].append(_score(model, test))
                done += 1
                on_progress(done, seeds * len(chosen) * len(points))
    curves = {name: [_point(*item) for item in each.items()] for name, each in results.items()}
    return {"papers": len(papers), "seeds": seeds, "strategies": curves}


def _split(cues: Model, papers: Sequence[LabelledPaper], seed: int) -> tuple[_Side, _Side]:
    turn, fold = divmod(seed, TEST_SHARE)
    folds = assign_folds((each.group for each in papers), TEST_SHARE, cues.options.seed + turn)
    fold %= min(len(folds), TEST_SHARE)
    return (
        _side(cues, [each for each in papers if folds[each.group] != fold]),
        _side(cues, [each for each in papers if folds[each.group] == fold]),
    )


def _side(cues: Model, papers: Sequence[LabelledPaper]) -> _Side:
    batch = cues.batch(papers)
    labels = {
        int(start) + row: label
        for start, each in zip(batch.starts, papers, strict=False)
        for row, label in truth(cues.scheme, each).items()
    }
    return _Side(papers, batch, labels)


def _replay(
    model: Model, pool: _Side, strategy: Strategy, points: Sequence[int], chance: Random
) -> Iterator[Model]:
    """The model at each point, having asked for the units that the one before wanted."""
    scheme = model.scheme
    units = [(each.paper.id, e) for each in pool.papers for e in each.paper.units(scheme.unit)]
    waiting = {(units[row][0], units[row][1].id): row for row in pool.labels}
    given: dict[str, list[Gold]] = defaultdict(list)
    counts: Counter[str] = Counter()
    for point in points:
        chances = model.predict(pool.batch)[0]
        ranked = np.sort(np.pad(chances, ((0, 0), (1, 0))), axis=1)
        best, margins = chances.argmax(axis=1).tolist(), (ranked[:, -1] - ranked[:, -2]).tolist()
        guesses = [rarest(scheme, name, counts) for name in model.choices.names]
        candidates = [
            Candidate(*key, units[row][1].sentence.text, guesses[best[row]], margins[row])
            for key, row in waiting.items()
        ]
        order = [candidates[index] for index in strategy(candidates, counts, chance)]
        size = point - (len(pool.labels) - len(waiting))
        # Near duplicates come last, and only when the pool has nothing else to fill the batch.
        for each in list(dict.fromkeys([*distinct(order, size), *order[:size]]))[:size]:
            name = name_of(scheme, pool.labels[waiting.pop((each.paper, each.unit))])
            given[each.paper].append(Gold(each.unit, name, "imported"))
            counts.update(scheme.split(name))
        known = [replace(e, labels=(), decisions=tuple(given[e.paper.id])) for e in pool.papers]
        model = train(scheme, known, model.options, live=False)
        yield model


def _score(model: Model, test: _Side) -> dict[str, Any]:
    best = model.choices.best(model.predict(test.batch)[0])
    return score(model.scheme, [Outcome(label, best[row]) for row, label in test.labels.items()])


def _point(labels: int, scores: Sequence[dict[str, Any]]) -> dict[str, Any]:
    point: dict[str, Any] = {"labels": labels}
    for figure in ("macro_f", "kappa", "accuracy"):
        values = [each[figure] for each in scores if each[figure] is not None]
        point[figure] = fmean(values) if values else None
    return point | {"macro_f_spread": pstdev(each["macro_f"] for each in scores)}
