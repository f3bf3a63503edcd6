"""Finding cited authors who are named without a date, as in "Hindle's method"."""

import re
from collections import Counter
from collections.abc import Container, Iterator, Sequence
from dataclasses import replace

from annotator.domain.paper import Reference
from annotator.importers.citations.index import AuthorIndex, only
from annotator.importers.citations.names import (
    AND,
    AND_OTHERS,
    NAME,
    SURNAME,
    fold,
    is_organisation,
)
from annotator.importers.draft import Mark
from annotator.importers.lexicon import PARTICLES, Vocabulary
from annotator.importers.spans import Cover

_WORD = re.compile(rf"(?<![\w'’/.@-]){NAME}(?![\w/@])")
_COAUTHORS = re.compile(rf"(?:, {SURNAME}){{0,4}},? {AND} {SURNAME}")
_OTHERS = re.compile(AND_OTHERS)
_POSSESSIVE = re.compile(r" ?['’]s\b|(?<=s)['’] ")
_WORD_BEFORE = re.compile(r"(?<![^\s(])([^\W\d_]+) $")
# "Brown Corpus", "Ford Foundation", "Hill, 2010"
_PART_OF_A_NAME = re.compile(r" [A-Z][a-z]|,? \(?\d{4}|,? (?:Inc|Ltd|Co)\b|, [A-Z]{2}\b")
_INITIAL = re.compile(r"\b[A-Z]\. $")  # "a gift from A. Lee" names a person, not a work
_NO_GIVEN_NAME = re.compile(r"[.:]|,? \(?\d{4}")
_LEADS_TO_CITATION = re.compile(r"(?: ?['’]s?)?[ ,.]{0,2}[(\[]? ?")
# The subject of a paper is named 4 times or more, and once in 2,000 characters.
_OFTEN, _EVERY = 4, 2000
_MANY_WORKS = 5  # or a quarter of the list


class MentionFinder:
    """Only first authors count: they are how a work is named."""

    def __init__(
        self,
        references: Sequence[Reference],
        own: Container[str],
        index: AuthorIndex,
        vocabulary: Vocabulary,
    ) -> None:
        self._own = own
        self._index = index
        self._vocabulary = vocabulary
        self._surnames = {
            fold(each.authors[0].split()[-1]) for each in references if _is_by_a_person(each)
        }

    def find(self, text: str, taken: Cover, formal_starts: set[int]) -> Iterator[Mark]:
        """Names outside `taken`. Those of "Lee et al. [3]" belong to the formal citation."""
        done = 0
        for word in _WORD.finditer(text):
            if fold(word.group()) not in self._surnames or word.start() < done:
                continue
            start, done, fits = self._names(text, word)
            lead = _LEADS_TO_CITATION.match(text, done)
            cited = lead and not formal_starts.isdisjoint(range(done, lead.end() + 1))
            if fits and not cited and not taken.overlaps(start, done):
                is_self = all(each.id in self._own for each in fits)
                yield Mark(start, done, (only(fits),), "name", is_self=is_self)

    def link(self, text: str, mark: Mark) -> Mark:
        """Resolve a name that the file marks."""
        written = _POSSESSIVE.split(text[mark.start : mark.end])[0]
        names = _OTHERS.split(written)
        fits = self._index.find(names[0], et_al=len(names) > 1)
        return replace(mark, references=(only(fits),))

    def _names(self, text: str, word: re.Match[str]) -> tuple[int, int, list[Reference]]:
        start, end = word.span()
        while (before := _WORD_BEFORE.search(text, max(0, start - 30), start)) and (
            self._index.knows(text[before.start() : end]) or self._is_particle(before[1].lower())
        ):
            start = before.start()
        name = text[start:end] if self._index.knows(text[start:end]) else word.group()
        if others := _OTHERS.match(text, end):
            return start, others.end(), self._index.find(name, et_al=True)
        coauthors = _COAUTHORS.match(text, end)
        if coauthors and (fits := self._index.find(name + coauthors.group(), et_al=False)):
            return start, coauthors.end(), fits
        fits = self._index.find(name, et_al=False)
        # A team is not named by one surname, so "Cohen's κ" is not the Cohen of "Cohen et al."
        by_few = any(len(each.authors) <= 2 for each in fits)
        return start, end, fits if by_few and self._stands_alone(text, start, word) else []

    def _is_particle(self, word: str) -> bool:
        return word in PARTICLES and word != "do" and not self._vocabulary.is_function_word(word)

    def _stands_alone(self, text: str, start: int, word: re.Match[str]) -> bool:
        """A bare surname counts unless it may as well be a word, a place or a product."""
        name = word.group()
        if name.isupper() or name.lower() in self._vocabulary.words.not_authors:
            return False
        if _POSSESSIVE.match(text, word.end()):
            return True
        if len(name) < 3 or self._vocabulary.is_ordinary(name):
            return False
        if _PART_OF_A_NAME.match(text, word.end()) or _INITIAL.search(
            text, max(0, start - 4), start
        ):
            return False
        # After a capitalised word it ends another name, unless that word opens the sentence.
        before = _WORD_BEFORE.search(text, max(0, start - 30), start)
        return not (before and before[1].istitle() and not self._vocabulary.is_ordinary(before[1]))


def without_subjects(
    texts: Sequence[str], found: Sequence[list[Mark]], references: Sequence[Reference]
) -> list[list[Mark]]:
    """Leave out the person whom the paper is about, whose name stands for no one work.

    That is an author of a good part of the reference list, who is named again and again.
    """

    def name(text: str, mark: Mark) -> str:
        return "" if any(mark.references) else fold(text[mark.start : mark.end])

    works = Counter(fold(each.authors[0]) for each in references if each.authors)
    pairs = list(zip(texts, found, strict=True))
    named = Counter(name(text, mark) for text, marks in pairs for mark in marks)
    often = max(_OFTEN, sum(map(len, texts)) / _EVERY)
    many = min(_MANY_WORKS, len(references) / 4)
    subjects = {
        each for each, times in named.items() if each and times >= often and works[each] >= many
    }
    return [[mark for mark in marks if name(text, mark) not in subjects] for text, marks in pairs]


def _is_by_a_person(reference: Reference) -> bool:
    """A lone word before the title, such as "Python. 2020.", is a product or a firm."""
    if not reference.authors or is_organisation(reference.authors[0]):
        return False
    name = reference.authors[0]
    if " " in name and name.split()[-1].islower():  # a title in the place of an author
        return False
    lone = reference.text.startswith(name) and _NO_GIVEN_NAME.match(reference.text, len(name))
    return len(reference.authors) > 1 or not lone
