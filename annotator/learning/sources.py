"""Further sources for the learner: the encoder, and named models. Each gives a unit a vector."""

from collections import Counter
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from scipy.special import logit

from annotator.domain.paper import Paper
from annotator.domain.prediction import Prediction
from annotator.domain.scheme import Scheme
from annotator.domain.snapshot import LabelledPaper
from annotator.learning.encoder import Encoder
from annotator.learning.features import Floats, Indices

ENCODER = ""  # its name among the sources. No named model can have it
_SUREST = 0.99
_MOST_UNEVEN = 0.05  # between two shares of units


class Said(NamedTuple):
    """What a source says of one paper. It may say nothing of some units, or of all."""

    rows: Indices  # among the paper's units
    vectors: Floats


@dataclass(frozen=True)
class Sources:
    """What the sources say of the papers of a batch."""

    scheme: Scheme
    encoder: Encoder | None
    papers: Sequence[Paper]
    predictions: Sequence[Sequence[Prediction]]

    @property
    def names(self) -> list[str]:
        named = {each.model for paper in self.predictions for each in paper}
        return [ENCODER] * bool(self.encoder) + sorted(named)

    def said(self, name: str, index: int) -> Said | None:
        if name != ENCODER:
            return self._predicted(name, index)
        found = self.encoder.vectors(self.papers[index], self.scheme.unit) if self.encoder else None
        return None if found is None else Said(np.arange(len(found)), found)

    def _predicted(self, name: str, index: int) -> Said | None:
        """A column for each label, which is 1 where it is predicted; then that times how surely."""
        by_unit = {each.unit: each for each in self.predictions[index] if each.model == name}
        units = self.papers[index].units(self.scheme.unit) if by_unit else ()
        found = {row: by_unit[unit.id] for row, unit in enumerate(units) if unit.id in by_unit}
        if not found:
            return None
        sets = [self.scheme.split(each.label) for each in found.values()]
        names = self.scheme.names
        has = np.array([[label in each for label in names] for each in sets], np.float32)
        sure = np.array([[_sureness(each.confidence)] for each in found.values()], np.float32)
        return Said(np.array(list(found)), np.hstack([has, has * sure]))


def _sureness(confidence: float | None) -> float:
    """About -1 to 2. A prediction that has no confidence counts as one of 73%."""
    if confidence is None:
        return 0
    return float(logit(min(max(confidence, 1 - _SUREST), _SUREST)) - 1) / 2


def coverage(
    scheme: Scheme,
    papers: Iterable[LabelledPaper],
    encoder: Encoder | None,
    among: Callable[[LabelledPaper], Container[str]] | None = None,
) -> dict[str, float]:
    """The share of the units in scope that each source speaks of, or of those `among` them."""
    heard, size = Counter[str](), 0
    for each in papers:
        units = {e.id for e in each.units(scheme.unit) if among is None or e.id in among(each)}
        size += len(units)
        heard.update(one.model for one in each.predictions if one.unit in units)
        if encoder and units and encoder.has(each.paper):
            heard[ENCODER] += len(units)
    return {name: count / size for name, count in heard.items()}


def uneven_sources(
    scheme: Scheme, papers: Iterable[LabelledPaper], encoder: Encoder | None
) -> set[str]:
    """Those that speak of more, or less, of a sample than of the scope from which it was drawn.

    An estimate compares the two's guesses, and would take such a source for a real difference.
    """
    sampled = [each for each in papers if each.drawn is not None]
    sample = coverage(scheme, sampled, encoder, lambda each: each.drawn or ())
    scope = coverage(scheme, sampled, encoder)
    return {name for name in scope if abs(scope[name] - sample.get(name, 0)) > _MOST_UNEVEN}
