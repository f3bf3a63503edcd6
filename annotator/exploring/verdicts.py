"""Each unit's best known label: gold where there is some, and the model's guess elsewhere."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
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

    def strongest(self, verdict: Verdict | None, ranked: Iterable[str]) -> str | None:
        """The first of these labels that the verdict has."""
        own = self.scheme.split(verdict.label) if verdict else ()
        return next((name for name in ranked if name in own), None)


def guessed(scheme: Scheme, suggestions: Iterable[Suggestion]) -> dict[str, Verdict]:
    """A guess at a label that has since been renamed or removed is left out."""
    known = set(scheme.names)

    def evidence(suggestion: Suggestion, value: str) -> Evidence | None:
        if not scheme.multiple:
            return suggestion.evidence.get(value)
        found = ((name, suggestion.evidence.get(name)) for name in scheme.split(value))
        return Evidence.of(replace(each, label=name) for name, each in found if each)

    return {
        each.unit: Verdict(best.label, "model", best.confidence, evidence(each, best.label))
        for each in suggestions
        if known.issuperset(scheme.split((best := each.guesses[0]).label))
    }


def gold_or_guessed(
    scheme: Scheme, paper: LabelledPaper, suggestions: Iterable[Suggestion]
) -> Verdicts:
    """A disputed unit has no gold, and nor has a pilot paper, so those get the model's guess."""
    gold = {} if paper.purpose == "pilot" else settle(paper).gold
    known = {unit: Verdict(each.label, "gold", 1.0, each.evidence) for unit, each in gold.items()}
    return Verdicts(scheme, guessed(scheme, suggestions) | known)
