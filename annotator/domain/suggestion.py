"""The model's guesses. A suggestion is never a label, never progress and never gold."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from annotator.domain.evidence import Evidence


@dataclass(frozen=True, slots=True)
class Guess:
    label: str
    confidence: float


@dataclass(frozen=True, slots=True)
class Suggestion:
    """The best one or two guesses for a unit, best first. All labels are given by name."""

    unit: str
    guesses: tuple[Guess, ...]
    # For sentences: the guesses given each label that the sentence before might have.
    after: Mapping[str, tuple[Guess, ...]] = field(default_factory=dict)
    reasons: Mapping[str, str] = field(default_factory=dict)  # by guessed label, and by set
    evidence: Mapping[str, Evidence] = field(default_factory=dict)  # by guessed label
    # Where a guess is a set: each label's chance of being in the unit's. It is not stored.
    each_label: tuple[Guess, ...] = ()
