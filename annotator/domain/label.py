"""What people say about units: their labels, and the lead's decisions."""

from dataclasses import dataclass
from datetime import datetime
from typing import Literal

from annotator.domain.evidence import Evidence
from annotator.domain.prediction import LEARNER

How = Literal["chosen", "accepted", "bulk"]
Basis = Literal["adjudicated", "imported", "unanimous", "majority", "single"]


@dataclass(frozen=True, slots=True)
class Label:
    """One annotator's label on one unit in one round. `label` is the label's current name.

    Several labels are one value, as in "Aim; Gap". `Scheme.split` takes it apart.
    """

    unit: str
    annotator: str
    label: str
    round: int = 1
    blind: bool = False  # given before the annotator saw any suggestion or anyone else's label
    how: How = "chosen"
    evidence: Evidence | None = None
    note: str = ""
    unsure: bool = False
    seconds: float | None = None
    shown: str | None = None  # the suggestion that was on screen
    guideline: int | None = None  # the guideline's version
    at: datetime | None = None
    handed_in: bool = True
    # Whose `shown` was: a named model, `learner_with` some, or None for the learner alone.
    shown_by: str | None = None

    @property
    def suggester(self) -> str:
        """`shown_by` as exports give it: empty only where no suggestion was on screen."""
        return self.shown_by or (LEARNER if self.shown else "")


@dataclass(frozen=True, slots=True)
class Gold:
    """A unit's final label, with what it rests on."""

    unit: str
    label: str
    basis: Basis
    evidence: Evidence | None = None
    reason: str = ""
