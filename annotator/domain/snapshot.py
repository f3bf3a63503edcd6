"""The one view of a project that agreement, gold, export and training all read."""

from collections.abc import Container, Iterable
from dataclasses import dataclass, replace
from typing import Literal

from annotator.domain.label import Gold, Label
from annotator.domain.paper import Paper, Unit, UnitKind
from annotator.domain.prediction import Prediction
from annotator.domain.scheme import Scheme

# Pilot papers stay out of the headline and of gold, practice papers count in nothing, and
# training papers only teach the model.
Purpose = Literal["corpus", "pilot", "practice", "training"]


@dataclass(frozen=True)
class LabelledPaper:
    """A paper with everything said about it in one scheme, on units that still exist."""

    paper: Paper
    labels: tuple[Label, ...] = ()  # as they stand now
    decisions: tuple[Gold, ...] = ()  # adjudicated or imported
    # Blind labels that were changed or cleared after their annotator's blindness ended, as they
    # stood at that moment. Their replacements in `labels` are not blind.
    superseded: tuple[Label, ...] = ()
    purpose: Purpose = "corpus"
    family: str = ""  # shared by likely duplicates, which must share a fold; empty when alone
    scope: frozenset[str] | None = None  # the ids of the units in the scheme's scope; None for all
    drawn: frozenset[str] | None = None  # and of those in its sample, if the paper is sampled
    # Named models' answers, on all its units. A snapshot has them only where they were asked for.
    predictions: tuple[Prediction, ...] = ()

    def units(self, kind: UnitKind) -> tuple[Unit, ...]:
        """Those in scope, in reading order."""
        units, scope = self.paper.units(kind), self.scope
        return units if scope is None else tuple(each for each in units if each.id in scope)

    def within_scope(self) -> "LabelledPaper":
        """Without the labels and decisions that the scope hides."""
        return self if self.scope is None else self.only(self.scope)

    def only(self, units: Container[str]) -> "LabelledPaper":
        """With the labels and decisions on these units alone."""
        return replace(
            self,
            labels=tuple(each for each in self.labels if each.unit in units),
            decisions=tuple(each for each in self.decisions if each.unit in units),
            superseded=tuple(each for each in self.superseded if each.unit in units),
        )

    @property
    def group(self) -> str:
        """What folds and splits keep together."""
        return self.family or self.paper.id

    @property
    def blind_labels(self) -> tuple[Label, ...]:
        """The labels that blind agreement uses."""
        return tuple(label for label in self.labels if label.blind) + self.superseded


@dataclass(frozen=True)
class Snapshot:
    """`papers` may be a stream, so read it once, or make a list of it."""

    scheme: Scheme
    papers: Iterable[LabelledPaper]
