"""What a paper says about each work that it cites, and in which sentence it says so.

Most statements of contrast do not contain their citation: they follow it (Teufel, Siddharthan and
Tidhar 2006). So a citation's sentence is the one with its evidence, or else the first sentence
zoned as contrast or basis before the text turns to another work.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import get_args

from annotator.domain.evidence import Evidence
from annotator.domain.paper import Paper, Unit
from annotator.domain.referents import referents
from annotator.exploring.meanings import STANCES, Stance, parts, stances
from annotator.exploring.verdicts import Source, Verdict, Verdicts

_REACH = 3  # sentences after a citation that may still be about it
_STANCE_OF_PART: dict[str, Stance] = {"contrast": "contrastive", "basis": "continuative"}


@dataclass(frozen=True, slots=True)
class Quote:
    """A sentence, and the span in it that matters: the evidence, or else the citation."""

    sentence: str  # its local id
    text: str
    start: int = 0
    end: int = 0

    @property
    def pieces(self) -> tuple[str, str, str]:
        return self.text[: self.start], self.text[self.start : self.end], self.text[self.end :]


@dataclass(frozen=True, slots=True)
class Mention:
    """One citation of a reference. `basis` is the function or the zone that gave the stance."""

    citation: str
    sentence: str  # the one with the citation, which need not be the quoted one
    reference: str
    is_self: bool
    stance: Stance
    quote: Quote
    function: Verdict | None = None
    basis: Verdict | None = None
    rank: int = 0  # how weak the basis is among the labels of its stance
    context: str = ""  # the sentence with the citation, where another is quoted

    @property
    def is_guess(self) -> bool:
        return self.basis is None or self.basis.is_guess

    @property
    def source(self) -> Source | None:
        """Where the stance comes from, or None for a citation with neither label nor guess."""
        if self.basis is None:
            return None
        return self.basis.source if self.basis == self.function else "zone"

    @property
    def doubt(self) -> int:
        """Least for a person's label, then a stance from a zone, a guess, and no label."""
        return (*get_args(Source), None).index(self.source)


def find_mentions(paper: Paper, functions: Verdicts, zones: Verdicts | None) -> list[Mention]:
    """One for each citation that points to a reference, in reading order."""
    meaning, telling = stances(functions.scheme), _telling_sentences(zones)
    order, mentions, references = list(meaning), [], referents(paper)
    for unit in paper.citations:
        citation = unit.citation
        if citation is None or unit.id not in references:
            continue
        basis = function = functions.by_unit.get(unit.id)
        label = functions.strongest(function, order)
        stance: Stance = meaning[label] if label else "neutral"
        rank = order.index(label) if label else len(order)
        nearby = [(each, *telling[each.id]) for each in _about(paper, unit) if each.id in telling]
        # A zone that people gave outweighs a function that the model guessed.
        given = [each for each in nearby if not each[2].is_guess]
        if given and (function is None or function.is_guess):
            nearby = [each for each in given if each[1] == stance] or given
            stance, basis, rank = nearby[0][1], nearby[0][2], len(order)
        zoned = next((each for each, zone_stance, _ in nearby if zone_stance == stance), None)
        evidence = function.evidence if function and function is basis else None
        quote = _quote(paper, unit, evidence and evidence.for_label(label or ""), zoned)
        mentions.append(
            Mention(
                unit.id,
                unit.sentence.id,
                references[unit.id],
                citation.is_self,
                stance,
                quote,
                function,
                basis,
                rank,
                unit.sentence.text if quote.sentence != unit.sentence.id else "",
            )
        )
    return mentions


def most_characteristic(mentions: Iterable[Mention]) -> list[Mention]:
    """The mention that best stands for the rest comes first."""

    def weakness(mention: Mention) -> tuple[bool, int, int, int, float]:
        return (
            mention.stance == "neutral",
            mention.doubt,
            STANCES.index(mention.stance) if not mention.is_guess else 0,
            mention.rank if not mention.is_guess else 0,
            -mention.basis.confidence if mention.basis else 0,
        )

    return sorted(mentions, key=weakness)


def subjects(paper: Paper, sentence: Unit, references: Mapping[str, str]) -> list[str]:
    """The references that a sentence cites or, if none, those that the text was last about."""
    for position in range(sentence.position, max(sentence.position - _REACH, 0) - 1, -1):
        earlier = paper.sentences[position]
        if earlier.paragraph != sentence.paragraph:
            break
        if earlier.sentence.citations:
            cited = (references.get(each.id) for each in earlier.sentence.citations)
            return list(dict.fromkeys(filter(None, cited)))
    return []


def _telling_sentences(zones: Verdicts | None) -> dict[str, tuple[Stance, Verdict]]:
    if zones is None:
        return {}
    part_of = parts(zones.scheme)
    telling = {x: _STANCE_OF_PART[part] for x, part in part_of.items() if part in _STANCE_OF_PART}
    return {
        unit: (telling[label], verdict)
        for unit, verdict in zones.by_unit.items()
        if (label := zones.strongest(verdict, telling))
    }


def _about(paper: Paper, citation: Unit) -> Iterator[Unit]:
    """The citing sentence, and those after it in its paragraph up to the next citation."""
    yield paper.sentences[citation.position]
    for each in paper.sentences[citation.position + 1 : citation.position + 1 + _REACH]:
        if each.paragraph != citation.paragraph or each.sentence.citations:
            return
        yield each


def _quote(paper: Paper, unit: Unit, evidence: Evidence | None, zoned: Unit | None) -> Quote:
    """Of several passages, the first that stands in the paper."""
    for passage in evidence.passages if evidence else ():
        if not (home := paper.units_by_id.get(passage.sentence or "")):
            continue
        start, end = passage.start or 0, passage.end or 0
        text = home.text
        for following in paper.sentences[home.position + 1 :]:  # evidence may run on
            if len(text) >= end:
                break
            text += " " + following.text
        return Quote(home.id, text, start, end)
    if zoned and zoned.sentence is not unit.sentence:
        return Quote(zoned.id, zoned.text)
    span = (unit.citation.start, unit.citation.end) if unit.citation else (0, 0)
    return Quote(unit.sentence.id, unit.sentence.text, *span)
