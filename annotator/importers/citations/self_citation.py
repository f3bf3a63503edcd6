"""Telling which references share an author with the paper."""

import re
from collections import defaultdict
from collections.abc import Sequence

from annotator.domain.paper import Reference
from annotator.importers.citations.names import fold, initials_of, is_organisation, spellings

_AFTER_THE_NAME = re.compile(r"(?:,? (?:Jr|Sr|II|III|Ph\.?D|M\.?D)\b\.?|[\d*†‡, ])+$")


def own_references(authors: Sequence[str], references: Sequence[Reference]) -> set[str]:
    """Their ids. Surnames must match, and so must first initials where both sides give them."""
    initials: dict[str, set[str]] = defaultdict(set)
    for author in authors:
        surname, given = _divided(_AFTER_THE_NAME.sub("", author[:200]))
        for spelling in spellings(surname):
            initials[spelling] |= {fold(word)[:1] for word in given[:1]}
            if len(given) > 1 and len(fold(given[0])) == 1:  # "J. Robert Lee" also signs "R. Lee"
                initials[spelling].add(fold(given[1])[:1])

    def is_author(surname: str, reference: Reference) -> bool:
        matching = [initials[each] for each in spellings(surname) if each in initials]
        if not matching:
            return False
        ours, theirs = set().union(*matching), initials_of(surname, reference.text)
        return not ours or not theirs or not ours.isdisjoint(theirs)

    return {each.id for each in references if any(is_author(name, each) for name in each.authors)}


def _divided(author: str) -> tuple[str, list[str]]:
    """The surname, or its last word, and the given names."""
    if is_organisation(author):
        return author, []
    surname, comma, given = author.partition(",")
    if comma:
        return surname, given.split()
    *given_names, surname = author.split() or [""]
    return surname, given_names
