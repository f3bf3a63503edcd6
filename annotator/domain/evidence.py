"""The words that justify a label, and finding them in a paper."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from functools import partial
from itertools import pairwise

from annotator.domain.language import HAN, gap_between
from annotator.domain.paper import Paper, Unit

# A keyboard has the first of each, and a typeset paper the others.
_TYPED_ALIKE = ("'‘’ʼ", '"“”', "-‐‑–—−")
_TO_KEYBOARD = {ord(each): alike[0] for alike in _TYPED_ALIKE for each in alike}
# Sentences on either side that are searched: all of a paper, but not all of a table of thousands.
_REACH = 1_000


@dataclass(frozen=True, slots=True)
class Evidence:
    """Text, and where it stands when it is in the paper.

    Offsets count from the start of `sentence`, a local id. A span may run on into the next
    sentences of that paragraph, which count as joined by one space. Evidence of several
    passages is its first passage, with the others in `more`.
    """

    text: str
    sentence: str | None = None
    start: int | None = None
    end: int | None = None
    # Which of a unit's several labels it is for, or None for all. An id where the label is one.
    label: str | None = None
    more: tuple["Evidence", ...] = ()

    @staticmethod
    def of(passages: Iterable["Evidence"]) -> "Evidence | None":
        found = list(dict.fromkeys(single for each in passages for single in each.passages))
        return replace(found[0], more=tuple(found[1:])) if found else None

    @property
    def passages(self) -> tuple["Evidence", ...]:
        return (replace(self, more=()), *self.more) if self.more else (self,)

    @property
    def words(self) -> str:
        """The text of all its passages, for reading."""
        return " … ".join(each.text for each in self.passages)

    def for_label(self, label: str) -> "Evidence | None":
        return Evidence.of(each for each in self.passages if each.label in (None, label))

    def moved(self, move: Callable[["Evidence"], "Evidence"]) -> "Evidence":
        """With each passage where `move` puts it, and still for its label."""
        return Evidence.of(replace(move(each), label=each.label) for each in self.passages) or self

    def relabelled(self, new: Callable[[str], str | None]) -> "Evidence":
        passages = (replace(each, label=each.label and new(each.label)) for each in self.passages)
        return Evidence.of(passages) or self


def text_from(paper: Paper, sentence: str) -> str:
    """What offsets into `sentence` count in: it and the rest of its paragraph."""
    unit = paper.units_by_id.get(sentence)
    if unit is None or unit.citation is not None:
        return ""
    sentences = paper.paragraphs[unit.paragraph].sentences
    return " ".join(each.text for each in sentences[sentences.index(unit.sentence) :])


def placed(evidence: Evidence, paper: Paper, sentence: str | None) -> Evidence:
    """Evidence keeps its position only if the words are really there."""
    if sentence is None or evidence.start is None:
        return Evidence(evidence.text)
    if not text_from(paper, sentence).startswith(evidence.text, evidence.start):
        return Evidence(evidence.text)
    return Evidence(evidence.text, sentence, evidence.start, evidence.start + len(evidence.text))


def locate(paper: Paper, unit: str, evidence: Evidence) -> Evidence:
    """Keep a position that holds the words; else find them nearest to `unit`, if anywhere.

    Typed words are found whatever their case, spacing, quotes and dashes, but only as whole words.
    """
    return evidence.moved(partial(_locate_passage, paper, unit))


def _locate_passage(paper: Paper, unit: str, evidence: Evidence) -> Evidence:
    text = unicodedata.normalize("NFC", evidence.text)
    home = paper.units_by_id.get(unit)
    if home is None or not text.split():
        return Evidence(text)
    if evidence.sentence and evidence.start is not None and evidence.end is not None:
        held = text_from(paper, evidence.sentence)[evidence.start : evidence.end]
        if evidence.start >= 0 and held == text and len(held) == evidence.end - evidence.start:
            return Evidence(text, evidence.sentence, evidence.start, evidence.end)
    pattern, first_word = _pattern(text), re.split(r"[\Wʼ]", text.strip())[0].casefold()
    around = paper.sentences[max(home.position - _REACH, 0) : home.position + _REACH]
    nearest = sorted(
        (other for other in around if first_word in other.sentence.text.casefold()),
        key=lambda other: (other.paragraph != home.paragraph, abs(other.position - home.position)),
    )
    for other in nearest:
        matches = pattern.finditer(_with_what_follows(paper, other, len(text)))
        if here := [match for match in matches if match.start() < len(other.text)]:
            anchor = home.citation.start if home.citation and other.sentence is home.sentence else 0
            match = min(here, key=lambda each: abs(each.start() - anchor))
            return Evidence(match.group(), other.id, match.start(), match.end())
    return Evidence(text)


def as_typed(text: str) -> str:
    """In one letter case and spacing, and with a keyboard's quotes and dashes."""
    return " ".join(unicodedata.normalize("NFC", text).casefold().translate(_TO_KEYBOARD).split())


def _pattern(text: str) -> re.Pattern[str]:
    def loosely(character: str) -> str:
        alike = next((each for each in _TYPED_ALIKE if character in each), None)
        return f"[{alike}]" if alike else re.escape(character)

    words = "".join(
        (before and (r"\s+" if gap_between(before, word) else r"\s*")) + "".join(map(loosely, word))
        for before, word in pairwise(["", *text.split()])
    )
    letter = rf"[^\W{HAN}]"  # in Chinese, a word may begin or end at any character
    start, end = rf"(?:(?<!{letter})|(?=[{HAN}]))", rf"(?:(?!{letter})|(?<=[{HAN}]))"
    return re.compile(start + words + end, re.IGNORECASE)


def _with_what_follows(paper: Paper, unit: Unit, length: int) -> str:
    """The sentence, and enough of its paragraph for `length` characters to run on into."""
    text = unit.text
    for position in range(unit.position + 1, len(paper.sentences)):
        following = paper.sentences[position]
        if following.paragraph != unit.paragraph or len(text) > len(unit.text) + length:
            break
        text += " " + following.text
    return text
