"""What other people's models say about units. A prediction is never a label, progress or gold."""

import re
from collections.abc import Iterable
from dataclasses import dataclass

from annotator.domain.evidence import Evidence
from annotator.domain.wording import listed

# How labels and exports name the project's own model. No named model's name begins like these.
LEARNER = "learner"
LEARNER_WITH = f"{LEARNER} with "


@dataclass(frozen=True, slots=True)
class Prediction:
    """One named model's answer for one unit. `label` is a label's current name, or a set's."""

    unit: str
    model: str
    label: str
    confidence: float | None = None
    evidence: Evidence | None = None


def learner_with(predictions: Iterable[Prediction]) -> str | None:
    """Names the learner on a paper where it has these predictions. None if it has none."""
    models = sorted({each.model for each in predictions})
    return LEARNER_WITH + listed(models) if models else None


def is_learner_with(shown_by: str, model: str) -> bool:
    """Whether `learner_with` gave this, with that model among those that it lists."""
    among = rf"{LEARNER_WITH}(.*(, | and ))?{re.escape(model)}((, | and ).*)?"
    return re.fullmatch(among, shown_by) is not None
