"""Telling which papers the entries of reference lists are: by DOI, attachment or title.

A match is sure only if nothing speaks against it. Any other comes with its doubt in words, and
is for the lead to decide.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cached_property
from pathlib import PurePosixPath

from annotator.domain.reference_list import Entry, How, doi_in
from annotator.domain.text import folded_words

_TELLING_TITLE = 20  # letters; "Introduction" and "Book review" are many papers' titles
_PREPRINT_YEARS = 2
_ALIKE = 0.85
_MOST_WITH_A_WORD = 200  # titles; a commoner word does not help to find one
_MOST_DOUBTS = 3  # for one paper
# Publishers and reference managers give these names to any paper's file.
_ANY_FILE = re.compile(
    r"(.*fulltext|main|ms|paper|article|document|download|file|pdf|content|manuscript|preprint"
    r"|draft|snapshot|(submitted|accepted|published)version|)(pdf)?\d{0,3}"
)


@dataclass(frozen=True)
class Description:
    """What is compared of an entry or a paper."""

    entry: Entry

    @cached_property
    def doi(self) -> str:
        return doi_in(self.entry.values.get("doi", "")).casefold()

    @cached_property
    def words(self) -> list[str]:
        return folded_words(self.entry.values.get("title", ""))

    @cached_property
    def title(self) -> str:
        return "".join(self.words)

    @cached_property
    def year(self) -> int:
        return int(self.entry.values.get("year") or 0)

    @cached_property
    def names(self) -> set[str]:
        """The words of the authors' names, without initials."""
        return {x for x in folded_words(self.entry.values.get("authors", "")) if len(x) > 1}

    @cached_property
    def paths(self) -> set[tuple[str, str]]:
        """Each file's folder, and its name without the suffix."""
        paths = (PurePosixPath(each.casefold()) for each in self.entry.files)
        return {(each.parent.name, "".join(folded_words(each.stem))) for each in paths}


@dataclass(frozen=True)
class Match:
    entry: int
    paper: int
    how: How
    doubt: str = ""


def same_entry(one: Description, other: Description) -> bool:
    """Whether two lists, or one list twice, mean the same paper."""
    if one.doi and other.doi:  # the chapters of a book may all have the book's DOI
        return one.doi == other.doi and not are_unlike(one, other)
    if not one.title or one.title != other.title:
        return one.entry == other.entry
    agree = one.year == other.year and not _doubt(one, other)
    return agree and (len(one.title) >= _TELLING_TITLE or one.entry == other.entry)


def match_entries(
    entries: Mapping[int, Description], papers: Mapping[int, Description]
) -> Iterator[Match]:
    """Several readings of one paper all match its entry."""
    index = _Index(entries)
    namesakes = Counter(name for each in papers.values() for name in {x for _, x in each.paths})
    for number, paper in papers.items():
        found = {key: Match(key, number, *why) for key, why in index.candidates(paper, namesakes)}
        sure = [each for each in found.values() if not each.doubt]
        if len(sure) > 1:  # the entry that has both its DOI and its title outranks the others
            both = [x for x in sure if x.how == "DOI" and entries[x.entry].title == paper.title]
            sure = both or sure
        if len(sure) == 1:
            yield from sure
            continue
        for each in (sure or list(found.values()))[:_MOST_DOUBTS]:
            doubt = each.doubt or "Another entry fits this paper too."
            yield Match(each.entry, number, each.how, doubt)


class _Index:
    def __init__(self, entries: Mapping[int, Description]) -> None:
        self.entries = entries
        self.having: dict[tuple[str, ...], list[int]] = defaultdict(list)
        for key, each in entries.items():
            signs: set[tuple[str, ...]] = {("doi", each.doi), ("title", each.title)}
            signs |= {("word", word) for word in each.words}
            signs |= {("file", name) for _, name in each.paths}
            signs |= {("path", *path) for path in each.paths}
            for sign in filter(all, signs):
                self.having[sign].append(key)

    def candidates(
        self, paper: Description, namesakes: Mapping[str, int]
    ) -> Iterable[tuple[int, tuple[How, str]]]:
        """Each entry that may be the paper, with the firmest sign of it and any doubt."""
        found: dict[int, tuple[How, str]] = {}
        for key, how, doubt in self._signs(paper, namesakes):
            if key not in found or (found[key][1] and not doubt):
                found[key] = how, doubt
        if not found:
            found = dict.fromkeys(self._alike(paper), ("title", "The titles are only alike."))
        return found.items()

    def _signs(
        self, paper: Description, namesakes: Mapping[str, int]
    ) -> Iterator[tuple[int, How, str]]:
        for key in self.having.get(("doi", paper.doi), ()):
            yield key, "DOI", ""
        for folder, name in paper.paths:
            in_folder = self.having.get(("path", folder, name), [])
            keys = in_folder or self.having.get(("file", name), [])
            is_its_own = in_folder or (namesakes[name] == 1 and not _ANY_FILE.fullmatch(name))
            for key in keys if len(keys) <= _MOST_DOUBTS else ():
                entry = self.entries[key]
                if entry.doi and paper.doi and entry.doi != paper.doi:
                    yield key, "attachment", _doubt(entry, paper)
                elif len(keys) == 1 and (is_its_own or _are_alike(entry, paper)):
                    yield key, "attachment", ""
                else:
                    yield key, "attachment", "Other papers' files may have the same name."
        for key in self.having.get(("title", paper.title), ())[:_MOST_WITH_A_WORD]:
            entry = self.entries[key]
            is_telling = len(paper.title) >= _TELLING_TITLE or (
                entry.year == paper.year and entry.names & paper.names
            )
            yield key, "title", _doubt(entry, paper) or "The title is short." * (not is_telling)

    def _alike(self, paper: Description) -> list[int]:
        holders = (self.having.get(("word", word), ()) for word in dict.fromkeys(paper.words))
        shared = Counter(key for keys in holders if len(keys) <= _MOST_WITH_A_WORD for key in keys)
        likeliest = ((key, self.entries[key]) for key, _ in shared.most_common(_MOST_DOUBTS))
        return [key for key, x in likeliest if _are_alike(x, paper)]


def _doubt(entry: Description, paper: Description) -> str:
    if entry.doi and paper.doi and entry.doi != paper.doi:
        return "The DOIs differ."
    if entry.year and paper.year and abs(entry.year - paper.year) > _PREPRINT_YEARS:
        return "The years differ."
    if entry.names and paper.names and not entry.names & paper.names:
        return "The authors differ."
    return ""


def _are_alike(one: Description, other: Description) -> bool:
    """Their titles, but for a few letters, a subtitle or a heading that was read with one."""
    shorter, longer = sorted((one.title[:400], other.title[:400]), key=len)
    if len(shorter) < _TELLING_TITLE:
        return False
    if shorter in longer:
        return True
    matcher = SequenceMatcher(None, shorter, longer, autojunk=False)
    return matcher.quick_ratio() >= _ALIKE and matcher.ratio() >= _ALIKE


def are_unlike(one: Description, other: Description) -> bool:
    """Whether both have a title, and the two are not even alike."""
    return bool(one.title and other.title) and not (
        one.title == other.title or _are_alike(one, other)
    )
