"""What a reader asks of a report: which labels it counts, and which units lie behind a number."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date

from annotator.domain.errors import UserError

# The parts of a report whose numbers open: those that compare labels, and those that count them.
COMPARING = {
    "headline": "",
    "pilot": "on pilot papers",
    "stability": "labelled again in a later round",
    "evidence": "with evidence from two people for the same label",
    "blind": "with two or more blind labels",
    "assisted": "with two or more labels given with suggestions",
    "mixed": "labelled both blind and with suggestions",
}
SUGGESTIONS = {
    "shown": "where a suggestion was shown",
    "accepted": "where a suggestion was accepted",
    "checked": "where a suggestion can be checked",
    "wrong": "where a wrong suggestion was shown",
    "wrong_accepted": "where a wrong suggestion was accepted",
}
LEFT_OUT = {
    "on_pilot": "labelled in the pilot",
    "later_round": "with a label from a later round",
    "revised": "with a label that was changed after looking",
    "not_blind": "with a label that was not given blind",
    "filtered": "with a label that the filters leave out",
    "alone": "with no second label to compare",
}
_VIEWS = COMPARING | SUGGESTIONS | LEFT_OUT


@dataclass(frozen=True)
class Filters:
    """A label counts if it passes every filter that is set. Days are UTC, both ends included."""

    annotators: tuple[str, ...] = ()
    papers: tuple[str, ...] = ()
    sections: tuple[str, ...] = ()  # headings, with whatever stands under them
    since: date | None = None
    until: date | None = None
    metadata: Mapping[str, str] = field(default_factory=dict)
    with_pilot: bool = False

    def describe(self) -> list[str]:
        """A phrase for each filter that is set."""
        lists = {"annotators": self.annotators, "papers": self.papers, "sections": self.sections}
        phrases = [f"{kind}: {', '.join(names)}" for kind, names in lists.items() if names]
        phrases += [f"{key}: {value}" for key, value in self.metadata.items()]
        if self.since:
            phrases.append(f"labelled on or after {self.since}")
        if self.until:
            phrases.append(f"labelled on or before {self.until}")
        if self.with_pilot:
            phrases.append("pilot papers included")
        return phrases


@dataclass(frozen=True)
class Selection:
    """The units behind one number of a report."""

    view: str = "headline"
    labels: tuple[str, ...] = ()  # one that somebody gave, or two that different people gave
    annotators: tuple[str, ...] = ()  # all of whom labelled the unit
    paper: str | None = None
    period: str | None = None
    guideline: str | None = None
    round: int | None = None
    grouping: str | None = None  # in place of the report's
    differing: bool = False

    def __post_init__(self) -> None:
        if self.view not in _VIEWS:
            raise UserError(f"The report has no part “{self.view}”. Follow one of its numbers.")

    @property
    def compares(self) -> bool:
        return self.view in COMPARING

    def describe(self) -> str:
        """What follows “12 sentences”."""
        phrases = [_VIEWS[self.view]]
        if self.annotators:
            phrases.append(f"labelled by {' and '.join(self.annotators)}")
        if len(self.labels) == 1:
            phrases.append(f"with the label {self.labels[0]}")
        elif len(set(self.labels)) == 1:
            phrases.append(f"that two or more people called {self.labels[0]}")
        elif self.labels:
            phrases.append(f"that one person called {' and another '.join(self.labels)}")
        places = {
            "in the paper": self.paper,
            "from": self.period,
            "under guideline version": self.guideline,
            "in round": self.round,
        }
        phrases += [f"{words} {place}" for words, place in places.items() if place]
        if self.differing:
            phrases.append("on which the labels differ")
        return ", ".join(filter(None, phrases)) or "that were compared"


NO_FILTERS = Filters()
