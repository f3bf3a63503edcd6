"""Each unit's best known label: gold where there is some, and the model's guess elsewhere."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Literal

from annotator.domain.evidence import Evidence
from annotator.domain.gold import settle
from annotator.domain.scheme import Scheme
from annotator.domain.snapshot import LabelledPaper
from annotator.domain.suggestion import Suggestion

# The firmest first. An annotator is shown their own labels in the place of gold. Only a citation's
# stance can have "zone": people labelled its sentence, and nobody the citation.
Source = Literal["gold", "own", "zone", "model"]


@dataclass(frozen=True, slots=True)
class Verdict:
    label: str
    source: Source
    confidence: float = 1.0
    evidence: Evidence | None = None

    @property
    def is_guess(self) -> bool:
        return self.source == "model"


@dataclass(frozen=True)
class Verdicts:
    """A paper's verdicts in one scheme, by local unit id."""

    scheme: Scheme
    by_unit: Mapping[str, Verdict]


def guessed(scheme: Scheme, suggestions: Iterable[Suggestion]) -> dict[str, Verdict]:
    """A guess at a label that has since been renamed or removed is left out."""
    return {
        each.unit: Verdict(best.label, "model", best.confidence, each.evidence.get(best.label))
        for each in suggestions
        if (best := each.guesses[0]).label in scheme.names
    }


def gold_or_guessed(
    scheme: Scheme, paper: LabelledPaper, suggestions: Iterable[Suggestion]
) -> Verdicts:
    """A disputed unit has no gold, and nor has a pilot paper, so those get the model's guess."""
    gold = {} if paper.purpose == "pilot" else settle(paper).gold
    known = {unit: Verdict(each.label, "gold", 1.0, each.evidence) for unit, each in gold.items()}
    return Verdicts(scheme, guessed(scheme, suggestions) | known)
