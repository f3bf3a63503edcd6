"""What other people's models say about units. A prediction is never a label, progress or gold."""

from dataclasses import dataclass

from annotator.domain.evidence import Evidence


@dataclass(frozen=True, slots=True)
class Prediction:
    """One named model's answer for one unit. `label` is a label's current name, or a set's."""

    unit: str
    model: str
    label: str
    confidence: float | None = None
    evidence: Evidence | None = None
