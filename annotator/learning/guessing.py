"""The best guess for each unit of a paper that the models have never seen."""

from collections.abc import Sequence

from annotator.domain.paper import Paper
from annotator.domain.suggestion import Guess
from annotator.learning.oversized import without_oversized
from annotator.learning.training import Model


def best_guesses(models: Sequence[Model], paper: Paper) -> dict[str, Guess]:
    """By local id. An oversized sentence and its citations get none."""
    guesses, paper = {}, without_oversized(paper)
    for model in models:
        if units := paper.units(model.scheme.unit):
            chances, _ = model.predict(model.batch([paper]))
            for unit, row in zip(units, chances, strict=True):
                guesses[unit.id] = Guess(
                    model.choices.names[row.argmax()], round(float(row.max()), 4)
                )
    return guesses
