"""The rhetorical summary of Teufel and Moens (2000): a paper's aim, contrasts and basis."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain, pairwise, zip_longest
from math import log, sqrt

from annotator.domain.language import breaks_unspaced
from annotator.domain.paper import Paper, Unit
from annotator.domain.referents import referents
from annotator.exploring.counts import Count, count_sources
from annotator.exploring.meanings import PARTS, Part, parts
from annotator.exploring.mentions import subjects
from annotator.exploring.verdicts import Verdict, Verdicts
from annotator.exploring.words import words_of
from annotator.exploring.works import short_name

DEFAULT_LENGTH = 6
HEADINGS: dict[Part, str] = {
    "aim": "Its aim",
    "contrast": "What it contrasts itself with",
    "basis": "What it builds on",
    "background": "Background",
}

_REPEAT = 0.6  # the share of words at which a sentence says again what another has said
_SHORTEST_WORD = 4


@dataclass(frozen=True)
class Line:
    sentence: str  # its local id
    text: str
    section: str
    verdict: Verdict
    about: tuple[str, ...]  # the works that it speaks of without citing them


@dataclass(frozen=True)
class Summary:
    """The lines of each part that was asked for, in reading order, and how many there are."""

    lines: dict[Part, list[Line]]
    available: dict[Part, Count]
    unlabelled: int  # sentences that it could not judge


def summarise(
    paper: Paper, zones: Verdicts, length: int = DEFAULT_LENGTH, *, background: bool = False
) -> Summary:
    """The parts take turns, the aim first, until there are `length` sentences or none is left."""
    part_of = parts(zones.scheme)
    found: dict[Part, list[Unit]] = {
        part: [] for part in PARTS if background or part != "background"
    }
    for unit in paper.sentences:
        label = zones.strongest(zones.by_unit.get(unit.id), part_of)
        if label and part_of[label] in found:
            found[part_of[label]].append(unit)
    words = {unit.id: _telling_words(unit.text) for unit in paper.sentences}
    merit = _merits(paper, zones, words)
    ranked = [
        _repeats_last(sorted(units, key=lambda unit: merit[unit.id], reverse=True), words)
        for units in found.values()
    ]
    chosen = {unit.id for unit in [*filter(None, chain(*zip_longest(*ranked)))][:length]}
    cited = referents(paper)
    return Summary(
        {
            part: [_line(paper, unit, zones, part, cited) for unit in units if unit.id in chosen]
            for part, units in found.items()
        },
        {
            part: count_sources(zones.by_unit[unit.id].source for unit in units)
            for part, units in found.items()
        },
        sum(unit.id not in zones.by_unit for unit in paper.sentences),
    )


def _telling_words(text: str) -> set[str]:
    """The long ones, or in Chinese each pair of characters."""
    words = words_of(text)
    pairs = () if text.isascii() else (a + b for a, b in pairwise(words) if breaks_unspaced(a, b))
    return {word for word in words if len(word) >= _SHORTEST_WORD}.union(pairs)


def _merits(
    paper: Paper, zones: Verdicts, words: dict[str, set[str]]
) -> dict[str, tuple[bool, float]]:
    """Gold comes before guesses. Then sure sentences that use the paper's key words."""
    spread = Counter(word for each in words.values() for word in each)
    key_words = _telling_words(paper.title).union(
        *(words[each.id] for each in paper.sentences if _in_abstract(paper, each))
    )
    weight = {word: log(1 + len(words) / spread[word]) for word in key_words if spread[word] > 1}
    merits = {}
    for unit, verdict in zones.by_unit.items():
        if unit in words:
            topical = sum(weight.get(word, 0) for word in sorted(words[unit]))
            score = verdict.confidence * (1 + topical / sqrt(len(words[unit]) + 1))
            merits[unit] = (not verdict.is_guess, score)
    return merits


def _in_abstract(paper: Paper, unit: Unit) -> bool:
    return paper.sections[unit.section].kind == "abstract"


def _repeats_last(units: list[Unit], words: dict[str, set[str]]) -> list[Unit]:
    fresh: list[Unit] = []
    repeats: list[Unit] = []
    for unit in units:
        mine = words[unit.id]
        again = any(len(mine & words[each.id]) > _REPEAT * len(mine) for each in fresh)
        (repeats if again else fresh).append(unit)
    return fresh + repeats


def _line(paper: Paper, unit: Unit, zones: Verdicts, part: Part, cited: dict[str, str]) -> Line:
    silent = part in ("contrast", "basis") and not unit.sentence.citations
    about = (
        [paper.references_by_id[each] for each in subjects(paper, unit, cited)] if silent else []
    )
    section = paper.sections[unit.section].title
    return Line(unit.id, unit.text, section, zones.by_unit[unit.id], tuple(map(short_name, about)))
