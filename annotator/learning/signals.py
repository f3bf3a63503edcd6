"""Signals: the named facts about a unit, such as `agent=US`, from which features are made."""

import sys
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

# Each feature group, with the kinds of signal (the part before `=`) that it holds.
GROUPS: dict[str, tuple[str, ...]] = {
    "location": ("location",),
    "section-location": ("in-section",),
    "paragraph-location": ("in-paragraph",),
    "citation": ("citation", "cited", "mentions"),
    "citation-location": ("citation-place",),
    "self-citation": ("self-citation",),
    "cited-work": ("author", "work"),
    "heading": ("heading", "subheading", "heading-word"),
    "keywords": ("keywords",),
    "title": ("title-words",),
    "length": ("length",),
    "modality": ("modal",),
    "tense": ("tense",),
    "voice": ("voice",),
    "negation": ("negation",),
    "formulaic": ("phrase", "on", "left", "right", "near", "previous", "next", "later"),
    "agent": ("agent", "any-agent"),
    "action": ("action", "any-action", "act"),
    "carried-agent": ("carried", "coming", "section-agent"),
    "words": ("word",),
    "evidence": (),
    "context": (),
    "encoder": (),
    "named-models": (),
}
FEATURE_GROUPS = tuple(GROUPS)
_GROUP_OF = {kind: group for group, kinds in GROUPS.items() for kind in kinds}
_WITH_SIGNALS = frozenset(_GROUP_OF.values())

# The kinds that the 2000 and 2006 papers have, and so all that their classifiers see.
PUBLISHED = frozenset({
    "location", "in-section", "in-paragraph", "citation", "citation-place", "self-citation",
    "heading", "keywords", "title-words", "length", "modal", "tense", "voice", "phrase", "on",
    "agent", "action", "carried",
})  # fmt: skip

IN_ABSTRACT = "heading=abstract"
# The signals that a reason can name although no particular words stand behind them.
FACTS = {
    "agent=US": "the authors as agent",
    "agent=OUR_AIM": "the authors' aim",
    "agent=REF_US": "this paper as agent",
    "agent=THEM": "others as agent",
    "agent=US_PREVIOUS": "the authors' earlier work",
    "agent=GENERAL": "the field as agent",
    "carried=US": "passage about own work",
    "carried=THEM": "passage about others' work",
    "carried=US_PREVIOUS": "passage about the authors' earlier work",
    "carried=GENERAL": "passage about the field",
    "self-citation=yes": "self-citation",
    "self-citation=no": "cites others",
    "negation=yes": "negation",
    "title-words=3": "words of the title",
    "location=0": "start of the paper",
    IN_ABSTRACT: "in the abstract",
    "heading=introduction": "in the introduction",
    "heading=background": "in a background section",
    "heading=related": "in related work",
    "heading=method": "in the methods",
    "heading=experiments": "in the experiments",
    "heading=results": "in the results",
    "heading=discussion": "in the discussion",
    "heading=conclusion": "in the conclusion",
}


class Clue(NamedTuple):
    """The words behind a signal: offsets into the sentence at `position`."""

    signal: str
    position: int
    start: int
    end: int


@dataclass
class Description:
    """All that is known of one unit."""

    signals: set[str] = field(default_factory=set)
    clues: list[Clue] = field(default_factory=list)
    ngrams: set[str] = field(default_factory=set)

    def add(self, kind: str, value: object) -> None:
        self.signals.add(f"{kind}={value}")

    def add_clue(self, kind: str, value: str, position: int, span: tuple[int, int]) -> None:
        signal = sys.intern(f"{kind}={value}")
        if signal not in self.signals:
            self.signals.add(signal)
            self.clues.append(Clue(signal, position, *span))

    def keeping(self, groups: Collection[str]) -> "Description":
        if _WITH_SIGNALS.issubset(groups):
            return self
        signals = {signal for signal in self.signals if _GROUP_OF[kind_of(signal)] in groups}
        clues = [clue for clue in self.clues if clue.signal in signals]
        return Description(signals, clues, self.ngrams if "words" in groups else set())


def kind_of(signal: str) -> str:
    return signal.partition("=")[0]
