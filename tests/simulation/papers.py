"""Invented papers in which no word comes twice, so that a unit is known by its text."""

import random
from dataclasses import dataclass
from itertools import product

HEADINGS = ("Introduction", "Method")
_SYLLABLES = ["".join(pair) for pair in product("bdfgklmnprstvz", "aeiou")]


class Words:
    def __init__(self):
        self.unused = ["".join(each) for each in product(_SYLLABLES, _SYLLABLES, ["ner", "lok"])]
        random.Random(0).shuffle(self.unused)

    def name(self):
        return self.unused.pop().capitalize()

    def sentence(self, cited=None):
        """It has no full stop, so a reader finds the same sentences after any split or join."""
        words = [self.name(), *(self.unused.pop() for _ in range(7))]
        return " ".join(words + [f"({cited} 2016)"] * bool(cited))


@dataclass
class Manuscript:
    title: str
    sections: dict[str, list[str]]
    cited: list[str]

    @classmethod
    def invent(cls, words):
        cited = [words.name() for _ in HEADINGS]
        sections = {
            heading: [words.sentence(), words.sentence(name)]
            for heading, name in zip(HEADINGS, cited, strict=True)
        }
        return cls(words.sentence(), sections, cited)

    def markdown(self):
        blocks = [f"# {self.title}"]
        for heading, sentences in self.sections.items():
            blocks += [f"## {heading}", *sentences]
        entries = [f"{name}, A. 2016. On {name}. Journal of Tests." for name in self.cited]
        return "\n\n".join([*blocks, "## References", *entries]).encode()
