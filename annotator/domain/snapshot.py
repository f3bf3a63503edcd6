"""The one view of a project that agreement, gold, export and training all read."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from annotator.domain.label import Gold, Label
from annotator.domain.paper import Paper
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
