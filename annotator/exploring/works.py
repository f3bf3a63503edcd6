"""Recognising one work in the reference lists of several papers.

Two entries are one work if they share a DOI, or their first author, year and title. Two DOIs are
never one work. Where a style prints no titles, the authors, volume and page must agree. The end
of a line may have put a hyphen into a DOI or a title, or have cut a DOI short.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from difflib import SequenceMatcher
from functools import cached_property, lru_cache
from itertools import chain, combinations, takewhile
from typing import Literal

from pydantic import BaseModel

from annotator.domain.paper import Paper, Reference
from annotator.domain.scope import ChosenWork
from annotator.exploring.words import words_of

ITSELF = ""  # the reference id of a paper's entry for itself

_ANYWHERE = "*"  # the id of a printing that is the same entry in any paper
_FULL_TITLE = 4  # words; fewer may be a journal's name that was taken for the title
_PREPRINT_YEARS = 2  # how far a paper's own year may be from the year that others cite
_SPELT_ALIKE = 0.8
_MOST_COMPARED = 60  # entries of one author and year; beyond this, only equal titles match
_NUMERAL = re.compile(r"\d+|i{1,3}|iv|vi{0,3}")
_BREAK = re.compile(r"[:.,?(–—”\"]|''| - ")
_SEQUEL = re.compile(r"\W*((part|vol\w*)\W+)?(\d{1,2}|[ivx]{1,4})\b", re.IGNORECASE)
_ET_AL = re.compile(r".{0,15}\bet al\b")
_LONGEST_TITLE = 400
_SMALL_WORDS = frozenset(["a", "an", "the", "of", "for", "in", "on", "to", "and"])
_SUFFIXES = frozenset(["jr", "sr", "ii", "iii"])


class WorkCorrection(BaseModel):
    """The lead's word that these entries are one work, or that the first is not the second."""

    kind: Literal["join", "part"]
    entries: tuple[Reference, ...]  # as `printing` gives them
    names: tuple[str, str]  # of the two works, or of the entry and the work that it left

    @property
    def summary(self) -> str:
        one, other = self.names
        if self.kind == "join":
            return f"{other} was joined with {one}."
        return f"An entry ({one}) was parted from {other}."


def itself(paper: Paper) -> Reference:
    """The paper as others would list it."""
    title = paper.title if paper.title != paper.id else ""
    year = str(paper.year or "")
    text = ". ".join(each for each in (", ".join(paper.authors), year, title) if each) or paper.id
    authors = tuple(map(_surname, paper.authors))
    return Reference(ITSELF, text, authors, year, title, paper.metadata.get("doi", ""))


def printing(paper: str, reference: Reference) -> Reference:
    """An entry without its place in the list, so that it is known again after any mending.

    One that says too little to be told from another paper's, as "Ibid." does, has its paper's id.
    """
    if reference.id == ITSELF:
        return reference
    is_telling = reference.doi or len(reference.text.split(None, _FULL_TITLE)) > _FULL_TITLE
    return replace(reference, id=_ANYWHERE if is_telling else f"{paper}/{reference.id}", label="")


def entry_key(entry: Reference) -> tuple[str, ...]:
    """What is the same in `printing`s that are one entry."""
    return entry.id, entry.text, entry.doi


def _surname(name: str) -> str:
    words = [each for each in name.partition(",")[0].split() if _key(each) not in _SUFFIXES]
    if len(words) > 1 and words[-1].isupper() and not words[0].isupper():  # as in "Varga EM"
        words.pop()
    particles = takewhile(str.islower, reversed(words[1:-1]))
    return " ".join([*reversed([*particles]), *words[-1:]]) or name


def short_name(reference: Reference) -> str:
    """As running text would cite it."""
    first, *others = reference.authors or ("",)
    if not first:
        words = (reference.title or reference.text or reference.label or reference.id).split()
        return " ".join(words[:5]) + "…" * (len(words) > 5)
    who = f"{first} and {others[0]}" if len(others) == 1 else first
    if len(others) > 1 or _ET_AL.match(reference.text.partition(first)[2]):
        who = f"{first} et al."
    return f"{who} {reference.year}".strip()


def _key(text: str) -> str:
    return "".join(words_of(text))


@dataclass(frozen=True)
class _Entry:
    reference: Reference

    @cached_property
    def doi(self) -> str:
        found = re.search(r"10\.\d{4,}/\S+", self.reference.doi.casefold())
        return found[0].rstrip(".,;").replace("-", "") if found else ""

    @cached_property
    def authors(self) -> tuple[str, ...]:
        """The last word of each surname, with Schütze and Schuetze alike."""
        names = (words[-1] for name in self.reference.authors if (words := words_of(name)))
        return tuple(re.sub("(?<=[aou])e", "", name) for name in names)

    @cached_property
    def year(self) -> int:
        found = re.match(r"\d{4}", self.reference.year)
        return int(found[0]) if found else 0

    @cached_property
    def title(self) -> list[str]:
        return _telling_words(self.reference.title)

    @cached_property
    def openings(self) -> list[list[str]]:
        """The title up to each mark at which a subtitle, or the rest of the entry, may begin."""
        title = self.reference.title
        return [
            _telling_words(title[: mark.start()])
            for mark in _BREAK.finditer(title[:_LONGEST_TITLE])
            if not _SEQUEL.match(title, mark.end())
        ]

    @cached_property
    def text(self) -> list[str]:
        return _telling_words(self.reference.text)

    @cached_property
    def numbers(self) -> list[str]:
        """The volume and pages, as far as can be told."""
        text = re.sub(r"10\.\d{4,}/\S+", "", self.reference.text)
        return [each for each in re.findall(r"\d+", text) if each != str(self.year)]


def _telling_words(text: str) -> list[str]:
    return [word for word in words_of(text) if word not in _SMALL_WORDS]


class _Works:
    """Disjoint sets of entries, each with at most one DOI."""

    def __init__(self, entries: Sequence[_Entry]) -> None:
        self.parent = list(range(len(entries)))
        self.doi = [each.doi for each in entries]

    def find(self, entry: int) -> int:
        while self.parent[entry] != entry:
            self.parent[entry] = self.parent[self.parent[entry]]
            entry = self.parent[entry]
        return entry

    def join(self, one: int, other: int) -> bool:
        one, other = sorted((self.find(one), self.find(other)))
        shorter, longer = sorted((self.doi[one], self.doi[other]), key=len)
        if not longer.startswith(shorter):
            return False
        self.parent[other], self.doi[one] = one, longer
        return True

    def force(self, one: int, other: int) -> None:
        """Join them whatever their DOIs."""
        one, other = sorted((self.find(one), self.find(other)))
        self.parent[other] = one


def match_works(
    references: Sequence[Reference], corrections: Sequence[WorkCorrection] = ()
) -> list[int]:
    """For each entry, the index of the entry that best describes its work.

    With `corrections`, oldest first, the entries must be `printing`s.
    """
    parted, joins = _in_force(corrections)
    # A joined entry that no paper prints any more still draws those that are like it.
    printed = set(map(entry_key, references)) if joins else set()
    every = [*references, *(x for x in chain.from_iterable(joins) if entry_key(x) not in printed)]
    entries = [_Entry(each) for each in every]
    works = _Works(entries)
    firsts: dict[object, int] = {}
    for index, each in enumerate(every):
        key = entry_key(each)
        if (first := firsts.setdefault(key, index)) != index and each.id == _ANYWHERE:
            works.force(first, index)
    _join_by_rule(entries, works, [x for x, e in enumerate(every) if entry_key(e) not in parted])
    for joined in joins:
        for each in joined:
            works.force(firsts[entry_key(joined[0])], firsts[entry_key(each)])
    best: dict[int, int] = {}
    for index in sorted(range(len(references)), key=lambda each: _vagueness(references[each])):
        best.setdefault(works.find(index), index)
    return [best[works.find(index)] for index in range(len(references))]


def _in_force(corrections: Sequence[WorkCorrection]) -> tuple[set[object], list[list[Reference]]]:
    """The keys of the parted entries, and the joins without those that were parted later."""
    parted: set[object] = set()
    joins = []
    for each in reversed(corrections):
        if each.kind == "part":
            parted.add(entry_key(each.entries[0]))
        else:
            joins.append([entry for entry in each.entries if entry_key(entry) not in parted])
    return parted, joins


def _join_by_rule(entries: Sequence[_Entry], works: _Works, indices: Sequence[int]) -> None:
    first_with: dict[tuple[object, ...], int] = {}
    by_author: dict[str, dict[int, list[int]]] = defaultdict(lambda: defaultdict(list))
    for index in indices:
        entry = entries[index]
        if entry.doi:
            first = first_with.setdefault((entry.doi,), index)
            if not _plainly_different(entries[first], entry):
                works.join(first, index)
        twin = first_with.setdefault(_identity(entry) or (index,), index)
        if (twin == index or not works.join(twin, index)) and entry.authors:
            by_author[entry.authors[0]][entry.year].append(index)
    for years in by_author.values():
        _join_alike(entries, works, years)


@lru_cache(maxsize=64)
def is_work(work: ChosenWork) -> Callable[[Reference], bool]:
    """A test of whether a `printing` is the work. One that it does not know is matched by rule."""
    known = {entry_key(each): False for each in work.apart}
    known |= {entry_key(each): True for each in work.entries}
    entries = [_Entry(each) for each in work.entries]
    signs = {sign for each in entries for sign in _signs(each)}

    def takes(reference: Reference) -> bool:
        if (answer := known.get(entry_key(reference))) is not None:
            return answer
        if signs.isdisjoint(_signs(entry := _Entry(reference))):
            return False
        works = _Works(every := [entry, *entries])
        _join_by_rule(every, works, range(len(every)))
        return any(works.find(index) == 0 for index in range(1, len(every)))

    return takes


def _signs(entry: _Entry) -> Iterator[object]:
    """Two entries that match by rule share one of these."""
    if entry.doi:
        yield entry.doi
    if entry.authors:
        is_paper = entry.reference.id == ITSELF
        for gap in range(-_PREPRINT_YEARS, _PREPRINT_YEARS + 1) if is_paper else (0,):
            yield entry.authors[0], entry.year + gap
    elif identity := _identity(entry):
        yield identity


def references_to(work: ChosenWork, paper: Paper) -> list[str]:
    """The ids of the paper's references that are this work."""
    takes = is_work(work)
    return [each.id for each in paper.references if takes(printing(paper.id, each))]


def _plainly_different(one: _Entry, other: _Entry) -> bool:
    """As two works are whose DOIs were both cut short to the journal's part."""
    facts = [(each.authors[:1], each.year, each.title[:2]) for each in (one, other)]
    return sum(bool(a and b and a != b) for a, b in zip(*facts, strict=True)) > 1


def _identity(entry: _Entry) -> tuple[object, ...] | None:
    """What entries share that need no closer look."""
    if len(entry.title) >= _FULL_TITLE:
        return entry.authors[:1], entry.year, "".join(entry.title), entry.reference.id == ITSELF
    if len(entry.text) >= _FULL_TITLE and entry.reference.id != ITSELF:
        return ("text", *entry.text)
    return None


def _join_alike(entries: Sequence[_Entry], works: _Works, years: dict[int, list[int]]) -> None:
    for year, members in years.items():
        members = members[:_MOST_COMPARED]
        pairs = list(combinations(members, 2))
        for paper in (each for each in members if entries[each].reference.id == ITSELF):
            for other_year, others in years.items():
                if other_year != year and (not year or abs(other_year - year) <= _PREPRINT_YEARS):
                    pairs += [(paper, other) for other in others[:_MOST_COMPARED]]
        for one, other in pairs:
            if _same_work(entries[one], entries[other]):
                works.join(one, other)


def _same_work(one: _Entry, other: _Entry) -> bool:
    briefer, fuller = sorted((one, other), key=lambda each: len("".join(each.title)))
    title = briefer.title
    if title and any(_same_title(title, each) for each in (fuller.title, *fuller.openings)):
        if len(title) >= _FULL_TITLE or not (one.numbers and other.numbers):
            return True
        if _same_place(one, other, short=True):
            return True
    if len(title) >= _FULL_TITLE:
        return False
    # One has no title, or something else may have been taken for it.
    if len(fuller.title) >= _FULL_TITLE and "".join(fuller.title) in "".join(briefer.text):
        return True
    return all(map(str.__eq__, one.authors, other.authors)) and _same_place(one, other)


def _same_title(one: list[str], other: list[str]) -> bool:
    """But for hyphens and spelling. One different word, or "Part II", is another work."""
    if "".join(one) == "".join(other):
        return True
    only_one = [word for word in one if word not in other]
    only_other = [word for word in other if word not in one]
    if not 0 < len(only_one) == len(only_other) <= len(one) / 2:
        return False
    return all(
        not _NUMERAL.fullmatch(a) and SequenceMatcher(None, a, b).ratio() >= _SPELT_ALIKE
        for a, b in zip(only_one, only_other, strict=True)
    )


def _same_place(one: _Entry, other: _Entry, *, short: bool = False) -> bool:
    """One's first numbers are among the other's, which may add an issue or a last page."""
    fewer, more = sorted((one.numbers, other.numbers), key=len)
    return len(fewer) >= (1 if short else 2) and set(fewer[:2]) <= set(more)


def _vagueness(reference: Reference) -> tuple[bool, ...]:
    is_paper = reference.id == ITSELF and bool(reference.title and reference.authors)
    in_capitals = "".join(reference.authors).isupper()
    return not is_paper, not reference.title, not reference.authors, not reference.doi, in_capitals
