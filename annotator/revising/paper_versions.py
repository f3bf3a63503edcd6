"""Putting a better version of a paper in its place: which of its units are the old ones.

A unit that reads exactly as before keeps its id. One that is recognisably the same gets a new id,
and its labels move. The rest give way to whatever now holds their words, if anything does.
"""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from annotator.domain.paper import Paper, Reference, Section, Sentence, Unit
from annotator.domain.revision import NewId, Revision, whole, with_sentences

_SAME = 0.8  # of two sentences' words, for labels to move
_PART = 0.5  # of the shorter one's word pairs, for one to stand in the other's place
_COMMON = 50  # a word pair in more sentences than this says nothing
_SAME_WORK = 0.7  # of the shorter entry's words


@dataclass(frozen=True)
class Replacement:
    revision: Revision
    moves: Mapping[str, str]  # from a retired unit to the one that takes its labels


def replacement(stored: Paper, better: Paper, new_id: NewId, summary: str) -> Replacement:
    """The stored paper's id and metadata stay, and so do exclusions of sections of one name."""
    old, new = whole(stored), whole(better)
    same, related = _match_sentences(old, new)
    cited, unclaimed = _match_citations(old, new, related)
    related |= unclaimed
    # An id stays with its unit only where the words stay, since evidence and exports rest on them.
    kept = {
        theirs: ours
        for ours, theirs in (same | cited).items()
        if old.units_by_id[ours].text == new.units_by_id[theirs].text
    }
    ids = {key: kept.get(key) or new_id(key[0]) for key in new.units_by_id}
    moves = {ours: ids[theirs] for ours, theirs in (same | cited).items() if theirs not in kept}
    successors = {
        key: (moves[key],) if key in moves else tuple(ids[x] for x in related.get(key, ()))
        for key in old.units_by_id.keys() - kept.values()
    }
    renamed = {
        unit.id: (
            Sentence(
                ids[unit.id],
                unit.text,
                tuple(replace(each, id=ids[each.id]) for each in unit.sentence.citations),
            ),
        )
        for unit in new.sentences
    }
    paper = replace(
        better,
        id=stored.id,
        title=better.title or stored.title,
        authors=better.authors or stored.authors,
        year=better.year or stored.year,
        stored_language=_corrected_language(stored) or better.stored_language,
        metadata={**better.metadata, **stored.metadata},
        sections=_excluded_as(stored, with_sentences(better, renamed).sections),
    )
    return Replacement(Revision(paper, summary, successors), moves)


def _corrected_language(paper: Paper) -> str:
    """A language that its text does not show is the lead's correction."""
    detected = replace(paper, stored_language="").language
    return "" if paper.language == detected else paper.language


def _excluded_as(stored: Paper, sections: Sequence[Section]) -> tuple[Section, ...]:
    """A heading that the stored paper lacks is excluded along with the one that it stands under.

    Headings that occur more than once are paired in reading order.
    """
    reasons = defaultdict(list)
    for section in reversed(stored.sections):
        if section.title:
            reasons[_words(section.title)].append(section.excluded)
    done: list[Section] = []
    for section in sections:
        if known := reasons[_words(section.title)]:
            reason = known.pop()
        else:
            above = (x for x in reversed(done) if x.level < section.level or x.kind != section.kind)
            parent = next(above, None)
            reason = parent.excluded if parent and parent.kind == section.kind else ""
        done.append(replace(section, excluded=reason))
    return tuple(done)


def _words(text: str) -> tuple[str, ...]:
    """Letters only: formats differ most in punctuation, accents and citations' numbers."""
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFKD", text))
    return tuple(re.findall(r"[^\W\d_]+", bare.casefold()))


def _match_sentences(old: Paper, new: Paper) -> tuple[dict[str, str], dict[str, list[str]]]:
    """Each old sentence's counterpart where it has one, and the new ones that hold its words."""
    same: dict[str, str] = {}
    ours, theirs = ({x.id: _words(x.text) for x in paper.sentences} for paper in (old, new))
    for exactly in (True, False):
        free: dict[str, list[str]] = defaultdict(list)
        for unit in reversed(new.sentences):
            if unit.id in theirs:
                free[unit.text if exactly else "".join(theirs[unit.id])].append(unit.id)
        for unit in old.sentences:
            key = unit.text if exactly else "".join(ours.get(unit.id, ()))
            if key and unit.id in ours and free[key]:
                same[unit.id] = free[key].pop()
                del ours[unit.id], theirs[same[unit.id]]
    related = _sharing_words(ours, theirs)
    likeness = {(a, b): _likeness(ours[a], theirs[b]) for a, each in related.items() for b in each}
    same |= _best_pairs({pair: score for pair, score in likeness.items() if score >= _SAME})
    return same, {key: [twin] for key, twin in same.items()} | related


def _sharing_words(
    ours: Mapping[str, Sequence[str]], theirs: Mapping[str, Sequence[str]]
) -> dict[str, list[str]]:
    pairs = {key: set(pairwise(words)) for key, words in theirs.items()}
    places = {key: number for number, key in enumerate(theirs)}
    holders = defaultdict(list)
    for key, own in pairs.items():
        for pair in own:
            holders[pair].append(key)
    related = {}
    for key, words in ours.items():
        own = set(pairwise(words))
        shared = Counter(x for pair in own if len(holders[pair]) <= _COMMON for x in holders[pair])
        found = [x for x, n in shared.items() if n >= max(2, _PART * min(len(own), len(pairs[x])))]
        if found:
            related[key] = sorted(found, key=places.__getitem__)
    return related


def _likeness(one: Sequence[str], other: Sequence[str]) -> float:
    return 2 * (Counter(one) & Counter(other)).total() / (len(one) + len(other))


def _best_pairs(scores: Mapping[tuple[str, str], float]) -> dict[str, str]:
    """The best first, and each side at most once. Equals pair in reading order."""
    pairs: dict[str, str] = {}
    taken = set()
    for ours, theirs in sorted(scores, key=lambda pair: -scores[pair]):
        if ours not in pairs and theirs not in taken:
            pairs[ours] = theirs
            taken.add(theirs)
    return pairs


def _match_citations(
    old: Paper, new: Paper, related: Mapping[str, Sequence[str]]
) -> tuple[dict[str, str], dict[str, list[str]]]:
    """Each old citation's counterpart, and the new ones near it that are nobody's."""
    near = {
        unit.id: [
            other.id
            for sentence in related.get(unit.sentence.id, ())
            for other in new.units_by_id[sentence].sentence.citations
        ]
        for unit in old.citations
    }
    scores = {
        (key, other): score
        for key, others in near.items()
        for other in others
        if (score := _citation_likeness(old, old.units_by_id[key], new, new.units_by_id[other]))
    }
    same = _best_pairs(scores)
    taken = set(same.values())
    return same, {key: [x for x in others if x not in taken] for key, others in near.items()}


def _citation_likeness(old: Paper, ours: Unit, new: Paper, theirs: Unit) -> float:
    """0 unless they cite one work or, where either is unresolved, have the same words."""
    assert ours.citation and theirs.citation
    one = old.references_by_id.get(ours.citation.reference or "")
    other = new.references_by_id.get(theirs.citation.reference or "")
    words = [set(_tokens(each.text)) for each in (ours, theirs)]
    alike = words[0] <= words[1] or words[1] <= words[0]
    work = _work_likeness(one, other) if one and other else 0.5 * alike
    return work and work + 0.1 * (ours.citation.kind == theirs.citation.kind) + 0.01 * alike


def _tokens(text: str) -> list[str]:
    return [*_words(text), *re.findall(r"\d+", text)]


def _work_likeness(one: Reference, other: Reference) -> float:
    if one.doi and one.doi.casefold() == other.doi.casefold():
        return 1.0
    ours, theirs = set(_tokens(one.text)), set(_tokens(other.text))
    share = len(ours & theirs) / (min(len(ours), len(theirs)) or 1)
    return share if share >= _SAME_WORK else 0.0
