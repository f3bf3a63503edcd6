"""Recognising the same paper, and the same units, in another reading of it."""

import hashlib
from collections import defaultdict

from annotator.domain.paper import Paper, Unit

_SKETCH = 32  # sentences that stand for a paper
_SHORTEST_SENTENCE = 40  # letters; shorter ones recur between unrelated papers
_SHORTEST_TITLE = 20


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


def same_units(incoming: Paper, stored: Paper) -> dict[str, str]:
    """The stored id of each incoming unit that has the same text and, for a citation, span."""
    matches = {
        unit.id: unit.id
        for unit in incoming.sentences
        if (twin := stored.units_by_id.get(unit.id)) and twin.text == unit.text
    }
    free: dict[str, list[Unit]] = defaultdict(list)
    for unit in reversed(stored.sentences):
        if unit.id not in matches:
            free[unit.text].append(unit)
    for unit in incoming.sentences:
        if unit.id not in matches and free[unit.text]:
            matches[unit.id] = free[unit.text].pop().id
        if unit.id in matches:
            matches |= _same_citations(unit, stored.units_by_id[matches[unit.id]])
    return matches


def _same_citations(incoming: Unit, stored: Unit) -> dict[str, str]:
    """Several citations can share a span, so equal ids are paired first and the rest in order."""
    matches: dict[str, str] = {}
    free = list(stored.sentence.citations)
    for by_id in (True, False):
        for citation in incoming.sentence.citations:
            for twin in free if citation.id not in matches else ():
                same_span = (twin.start, twin.end) == (citation.start, citation.end)
                if same_span and (twin.id == citation.id or not by_id):
                    matches[citation.id] = twin.id
                    free.remove(twin)
                    break
    return matches


def _letters(text: str) -> str:
    return "".join(filter(str.isalpha, text.casefold()))


def _hash(text: str) -> int:
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest(), signed=True)
