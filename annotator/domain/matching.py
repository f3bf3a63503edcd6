"""Recognising the same paper, and the same units, in another reading of it."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Callable, Mapping
from itertools import product

from annotator.domain.paper import Citation, Paper, Unit
from annotator.domain.scripts import flat

_SKETCH = 32  # sentences that stand for a paper
_SHORTEST_SENTENCE = 40  # letters; shorter ones recur between unrelated papers
_SHORTEST_TITLE = 20
_DASH_BY_FIGURE = re.compile(r"[−–](?=\d)|−")


def checksum(paper: Paper, salt: str = "") -> str:
    """Of the sentences alone, so that neither the file's name nor its labels matter."""
    text = "\n".join([salt, *(unit.text for unit in paper.sentences)])
    return hashlib.sha256(text.encode()).hexdigest()


def checksum_hash(checksum: str) -> int:
    return _hash(f"checksum {checksum}")


def identity_hashes(paper: Paper) -> set[int]:
    """The title's and the DOI's. Sharing one makes two papers likely duplicates."""
    title, doi = _letters(paper.title), paper.metadata.get("doi", "").casefold()
    names = [f"title {title}"] if len(title) >= _SHORTEST_TITLE and paper.title != paper.id else []
    return {_hash(name) for name in names + ([f"doi {doi}"] if doi else [])}


def sentence_hashes(paper: Paper) -> set[int]:
    """The smallest hashes, which two readings of one paper mostly share."""
    texts = (_letters(unit.text) for unit in paper.sentences)
    return set(sorted({_hash(text) for text in texts if len(text) >= _SHORTEST_SENTENCE})[:_SKETCH])


def same_words(one: Paper, other: Paper) -> bool:
    """Whether the sentences have the same letters and figures, wherever they are divided."""
    ours, theirs = (flat("".join(x.text for x in paper.sentences)) for paper in (one, other))
    return [*filter(str.isalnum, ours)] == [*filter(str.isalnum, theirs)]


def same_units(incoming: Paper, stored: Paper) -> dict[str, str]:
    """The stored id of each incoming unit that has the same text and, for a citation, span.

    Where a sentence is repeated, ids and then citations' spans tell which occurrence is meant.
    "CO2" is "CO₂", since not every reader or tool keeps figures off the line.
    """
    matches: dict[str, str] = {}
    taken: set[str] = set()
    spellings: tuple[Callable[[str], str], ...] = (str, _on_the_line)
    for spelling, signature in product(spellings, (_citation_ids, _id, _spans, _nothing)):
        if len(taken) == len(incoming.sentences):
            break
        free: dict[object, list[Unit]] = defaultdict(list)
        for unit in reversed(stored.sentences):
            if unit.id not in taken:
                free[spelling(unit.text), signature(unit)].append(unit)
        for unit in incoming.sentences:
            sign = None if unit.id in matches else signature(unit)
            if sign is not None and (twins := free[spelling(unit.text), sign]):
                twin = twins.pop()
                taken.add(twin.id)
                matches |= {unit.id: twin.id} | _same_citations(incoming, unit, stored, twin)
    return matches


def _on_the_line(text: str) -> str:
    """A raised minus does not say which kind of dash it was."""
    return _DASH_BY_FIGURE.sub("-", flat(text))


def _citation_ids(unit: Unit) -> object:
    return tuple((x.id, x.start, x.end) for x in unit.sentence.citations) or None


def _spans(unit: Unit) -> object:
    return tuple((x.start, x.end) for x in unit.sentence.citations) or None


def _id(unit: Unit) -> object:
    return unit.id


def _nothing(_unit: Unit) -> object:
    return ()


def _same_citations(incoming: Paper, ours: Unit, stored: Paper, theirs: Unit) -> dict[str, str]:
    """Several citations can share a span, so references and ids pair them before their order."""

    def by_reference(one: Citation, other: Citation) -> bool:
        entry = incoming.references_by_id.get(one.reference or "")
        known = stored.references_by_id.get(other.reference or "")
        return bool(entry and known and entry.text in (known.text, known.id))

    matches: dict[str, str] = {}
    free = list(theirs.sentence.citations)
    tests: tuple[Callable[[Citation, Citation], bool], ...] = (
        lambda one, other: one.id == other.id and by_reference(one, other),
        by_reference,
        lambda one, other: one.id == other.id,
        lambda one, other: True,
    )
    for alike in tests:
        for citation in ours.sentence.citations:
            for twin in free if citation.id not in matches else ():
                same_span = (twin.start, twin.end) == (citation.start, citation.end)
                if same_span and alike(citation, twin):
                    matches[citation.id] = twin.id
                    free.remove(twin)
                    break
    return matches


def overlapping_citations(
    incoming: Paper, stored: Paper, matches: Mapping[str, str]
) -> dict[str, str]:
    """Further matches: citations that overlap just one unmatched stored citation."""
    found: dict[str, str] = {}
    taken = set(matches.values())
    for unit in incoming.citations:
        if unit.id not in matches and unit.sentence.id in matches and (ours := unit.citation):
            twins = [
                each.id
                for each in stored.units_by_id[matches[unit.sentence.id]].sentence.citations
                if each.start < ours.end and ours.start < each.end and each.id not in taken
            ]
            if len(twins) == 1:
                found[unit.id] = twins[0]
                taken.add(twins[0])
    return found


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.casefold()))


def _hash(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)
