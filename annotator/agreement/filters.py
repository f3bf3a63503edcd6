"""What a reader asks of a report: which labels it counts, and which units lie behind a number."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Literal

# "mixed" is blind against assisted; "wrong" and "accepted" are wrong suggestions, shown and taken.
View = Literal[
    "headline", "pilot", "stability", "evidence", "blind", "assisted", "mixed", "wrong", "accepted"
]

_VIEWS = {
    "headline": "",
    "pilot": "on pilot papers",
    "stability": "labelled again in a later round",
    "evidence": "with evidence from two people for the same label",
    "blind": "with two or more blind labels",
    "assisted": "with two or more assisted labels",
    "mixed": "labelled both blind and assisted",
    "wrong": "where a wrong suggestion was shown",
    "accepted": "where a wrong suggestion was accepted",
}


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

    view: View = "headline"
    labels: tuple[str, ...] = ()  # one that somebody gave, or two that different people gave
    annotators: tuple[str, ...] = ()  # all of whom labelled the unit
    paper: str | None = None
    period: str | None = None
    guideline: str | None = None
    round: int | None = None
    grouping: str | None = None  # in place of the report's
    differing: bool = False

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
