"""A paper after a change: which units gave way to which, and where evidence now stands."""

import re
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import takewhile
from operator import eq

from annotator.domain.evidence import Evidence, locate, text_from
from annotator.domain.paper import Paper, Sentence

NewId = Callable[[str], str]  # takes "s" or "c"


@dataclass(frozen=True)
class Revision:
    paper: Paper
    summary: str
    # Each unit that is gone for good, and those that stand in its place.
    successors: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    before: tuple[str, ...] = ()  # the words that changed, for the log
    after: tuple[str, ...] = ()


def fresh_ids(used: Iterable[str]) -> NewId:
    """Gives ids past all of `used`, so that none ever means two things."""
    last: dict[str, int] = {}
    for key in used:
        if re.fullmatch(r"[a-z][0-9]+", key):
            last[key[0]] = max(last.get(key[0], 0), int(key[1:]))

    def new_id(letter: str) -> str:
        last[letter] = last.get(letter, 0) + 1
        return f"{letter}{last[letter]}"

    return new_id


def with_sentences(paper: Paper, changed: Mapping[str, tuple[Sentence, ...]]) -> Paper:
    """Each named sentence gives way to none, one or several. An emptied paragraph goes."""
    sections = []
    for section in paper.sections:
        paragraphs = (
            replace(
                paragraph,
                sentences=tuple(
                    new for old in paragraph.sentences for new in changed.get(old.id, (old,))
                ),
            )
            for paragraph in section.paragraphs
        )
        kept = tuple(each for each in paragraphs if each.sentences or each.kind != "text")
        sections.append(replace(section, paragraphs=kept))
    return replace(paper, sections=tuple(sections))


def whole(paper: Paper) -> Paper:
    """With its excluded sections back in."""
    return replace(paper, sections=tuple(replace(each, excluded="") for each in paper.sections))


def moved_evidence(
    evidence: Evidence, old: Paper, new: Paper, successors: Mapping[str, tuple[str, ...]]
) -> Evidence:
    """The same words in the same place of the new text. If they are gone, they lose their place."""
    if evidence.sentence is None or evidence.start is None:
        return evidence
    if text_from(new, evidence.sentence).startswith(evidence.text, evidence.start):
        return evidence
    homes = [
        each
        for each in successors.get(evidence.sentence, (evidence.sentence,))
        if each in new.units_by_id
    ]
    was = text_from(old, evidence.sentence)

    def likeness(place: tuple[str, int]) -> int:
        text, start = text_from(new, place[0]), place[1]
        before = common_start(was[: evidence.start][::-1], text[:start][::-1])
        return before + common_start(was[evidence.start :], text[start:])

    places = [
        (home, match.start())
        for home in homes
        for match in re.finditer(f"(?={re.escape(evidence.text)})", text_from(new, home))
        if match.start() < len(new.units_by_id[home].text)
    ]
    if places:
        home, start = max(places, key=likeness)
        return Evidence(evidence.text, home, start, start + len(evidence.text))
    loosely = locate(new, homes[0], Evidence(evidence.text)) if homes else evidence
    return loosely if loosely.sentence in homes else Evidence(evidence.text)


def found_again(evidence: Evidence, paper: Paper, homes: Iterable[str]) -> Evidence:
    """Evidence that has no place takes one in these units, if they hold its words."""
    if evidence.sentence is not None:
        return evidence
    found = ((home, locate(paper, home, evidence)) for home in homes)
    return next((each for home, each in found if each.sentence == home), evidence)


def common_start(one: Iterable[object], other: Iterable[object]) -> int:
    """For how many characters, or other items, the two begin alike."""
    return sum(takewhile(bool, map(eq, one, other)))
