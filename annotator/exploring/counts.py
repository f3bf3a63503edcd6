"""Counts that keep people's labels apart from what was inferred or guessed."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass

from annotator.domain.wording import listed
from annotator.exploring.verdicts import Source

# How pages and commands name each source. Programs get the keys.
SOURCE_WORDS: dict[Source, str] = {
    "gold": "labelled",
    "own": "your label",
    "zone": "inferred from a zone",
    "model": "guessed",
}
# Beside a label's name. A zone's label was given by people, and only the stance is inferred.
SOURCE_TAGS: dict[Source, str] = SOURCE_WORDS | {"zone": "zone only"}


@dataclass(frozen=True, slots=True)
class Count:
    labelled: int = 0
    inferred: int = 0  # stances that follow from the zone that people gave a sentence
    guessed: int = 0

    @property
    def total(self) -> int:
        return self.labelled + self.inferred + self.guessed

    def __str__(self) -> str:
        """As in “2 labelled and 1 guessed”, and empty for none."""
        numbers = {"gold": self.labelled, "zone": self.inferred, "model": self.guessed}
        return listed(
            [f"{numbers[key]:,} {words}" for key, words in SOURCE_WORDS.items() if numbers.get(key)]
        )


def count_sources(sources: Iterable[Source | None]) -> Count:
    found = Counter(sources)
    return Count(found["gold"] + found["own"], found["zone"], found["model"])
