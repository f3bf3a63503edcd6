"""Invented papers in which no word comes twice, so that a unit is known by its text."""

import random
from dataclasses import dataclass
from itertools import product

from reportlab.platypus import PageBreak

from tests.support.importers.pdf import printing

HEADINGS = ("Introduction", "Method")
_MARKS = "¹²"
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
    in_notes: bool = False  # it cites in footnotes, and has no list of references

    @classmethod
    def invent(cls, words, in_notes=False):
        cited = [words.name() for _ in HEADINGS]
        sections = {
            heading: [words.sentence(), words.sentence() + mark if in_notes else words.sentence(x)]
            for heading, x, mark in zip(HEADINGS, cited, _MARKS, strict=True)
        }
        return cls(words.sentence(), sections, cited, in_notes)

    def markdown(self):
        blocks = [f"# {self.title}"]
        for heading, sentences in self.sections.items():
            blocks += [f"## {heading}", *sentences]
        if not self.in_notes:
            return "\n\n".join([*blocks, "## References", *self.entries()]).encode()
        text = "\n\n".join(blocks)
        for number, (mark, name) in enumerate(zip(_MARKS, self.cited, strict=True), 1):
            note = f"[^{number}]: Anna {name}, *On {name}* (London: Test Press, 2016), 12."
            text = f"{text.replace(mark, f'[^{number}]')}\n\n{note}"
        return text.encode()

    def entries(self):
        return [f"{name}, A. 2016. On {name}. Journal of Tests." for name in self.cited]

    def pdf(self):
        """Each section has a page to itself."""
        story = [printing.text(self.title, 14, printing.BOLD, spaceAfter=60, **printing.CENTRED)]
        for heading, sentences in self.sections.items():
            lines = [printing.text(each, spaceAfter=14) for each in sentences]
            story += [printing.heading(heading), *lines, PageBreak()]
        story += [printing.heading("References"), *printing.hanging(self.entries(), 10)]
        return printing.printed(story, printing.Page(printing.columns(1)))

    def pages(self):
        """The page of its PDF on which each word stands."""
        return {
            word: page
            for page, (heading, sentences) in enumerate(self.sections.items(), 1)
            for word in " ".join([heading, *sentences]).split()
        }
