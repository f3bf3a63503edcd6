"""Looking references up by the names and date with which they are cited."""

import re
from collections import defaultdict
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher

from annotator.domain.language import HAN
from annotator.domain.paper import Reference
from annotator.importers.citations.names import (
    AND,
    CAPITAL,
    OTHERS,
    PARTICLE,
    first_phrase,
    fold,
    initials_of,
    is_organisation,
    spellings,
)
from annotator.importers.lexicon import OPENERS, PARTICLES

_BETWEEN_NAMES = re.compile(rf",? {AND} |[,;、] ?| ?[&/] ?")
_CHINESE_AND = re.compile(rf"(?<=\w\w) ?(?=[{HAN}]){AND} ?(?=\w\w)")  # a name may hold its sign too
_OTHERS = re.compile(rf"(?<!\w){OTHERS}|{OTHERS}(?<=[{HAN}])")
_INITIALS_AFTER = re.compile(rf",(?= (?:{CAPITAL}\.[ -]?)+(?:,|$| {AND} ))")  # "Wang, Y."
_INITIALS = re.compile(
    rf"^(?:{CAPITAL}\.[ -]?)+(?=\w\w)|(?: {CAPITAL}\.?(?:-?{CAPITAL}\.)*)+$|,? Jr\.?$"
)
_PARTICLES = re.compile(rf"^(?:{PARTICLE} )+")
# "Seed Council (SC)" and "Seed Council – SC"
_ACRONYM = re.compile(r"[(\[]([A-Z]{2,10}|[A-Z][a-z]{2,7})[)\]]| [–—-] ([A-Z]{2,10})\b")
_ACRONYM_FIRST = re.compile(r"[A-Z]{2,10}(?: [A-Z]{2,10}){0,2}(?= ?[–—-] | [(\[]|\. \(?\d{4})")


class AuthorIndex:
    def __init__(self, references: Sequence[Reference]) -> None:
        self._by_name: dict[str, list[Reference]] = defaultdict(list)
        self._by_name_and_year: dict[tuple[str, str], list[Reference]] = defaultdict(list)
        self._answers: dict[tuple[str, bool, str | None], list[Reference]] = {}
        for reference in references:
            for key in _keys(reference):
                self._by_name[key].append(reference)
                self._by_name_and_year[key, _base(reference.year)].append(reference)

    def knows(self, name: str) -> bool:
        """Whether this is some reference's first author."""
        return fold(name) in self._by_name

    def find(self, phrase: str, et_al: bool, date: str | None = None) -> list[Reference]:
        """The references that fit "Lee and Kim" best. Only a single one makes a link."""
        question = (phrase, et_al, date)
        if question not in self._answers:
            self._answers[question] = self._best_fits(*question)
        return self._answers[question]

    def _best_fits(self, phrase: str, et_al: bool, date: str | None) -> list[Reference]:
        listed = _CHINESE_AND.sub(",", _INITIALS_AFTER.sub("", phrase))
        names = list(filter(fold, _BETWEEN_NAMES.split(listed)))
        divisible = (
            len(names) > 1
            or (_INITIALS.match(phrase) and is_organisation(phrase))
            or (phrase.isupper() and " " in phrase)
        )
        if divisible and (whole := self._first_author(phrase, date)):
            return _by_letter(whole, date)  # "Food and Drug Administration", "U.S. Census Bureau"
        if not names:
            return []
        first, *others = (_INITIALS.sub("", name) for name in names)
        found = [each for each in self._first_author(first, date) if _has_authors(each, others)]
        found = _by_letter(found, date)
        if et_al:
            found = _prefer(found, lambda each: _size(each) > len(names) + 1)
            found = _prefer(found, lambda each: _size(each) > len(names))
        else:
            found = _prefer(found, lambda each: _size(each) == len(names))
        if len(found) > 1 and first != names[0]:
            initial = fold(names[0].replace(first, ""))[:1]
            found = _prefer(found, lambda each: initials_of(first, each.text)[:1] == [initial])
        return found

    def _first_author(self, name: str, date: str | None) -> list[Reference]:
        key = fold(name)
        if key not in self._by_name:
            bare = _PARTICLES.sub("", name).replace(" ", "")
            key = next((each for each in sorted(spellings(bare)) if each in self._by_name), "")
        if date is None:
            return self._by_name.get(key, [])
        if not key and name.endswith("s"):  # the German "Webers (1920)"
            return self._by_name_and_year.get((fold(name[:-1]), _base(date)), [])
        return self._by_name_and_year.get((key, _base(date))) or [
            # Reprints and preprints have a second date, by which they may be cited.
            each
            for each in self._by_name.get(key, [])[:50]
            if re.search(rf"(?i)(?<![\w/.:–-]){re.escape(date)}(?![\w–-]|\.\d)", each.text)
        ]


def _keys(reference: Reference) -> set[str]:
    first = reference.authors[0] if reference.authors else ""
    keys = set(spellings(first))
    phrase = first_phrase(reference.text)
    if " " in phrase and (not first or is_organisation(phrase)):
        keys.add(fold(phrase))
    if is_organisation(first):
        keys.add(fold(first.removeprefix("The ")))
        keys.add(fold("".join(word[0] for word in first.split() if word[0].isupper())))
    elif " " in first and first.split()[0].lower() not in PARTICLES | OPENERS:
        keys.add(fold(first.split()[0]))  # "García López" is often cited as "García"
    if acronym := _ACRONYM.search(reference.text, 0, len(phrase) + 13):
        keys.add(fold(acronym[1] or acronym[2]) if acronym.start() <= len(phrase) + 1 else "")
    if acronym := _ACRONYM_FIRST.match(reference.text):
        keys.add(fold(acronym.group()))
    return keys - {""}


def _base(date: str) -> str:
    """The year without its letter. All ways to say "not yet published" count as one."""
    return date[:4] if date[:4].isdecimal() else ""


def _size(reference: Reference) -> int:
    """How many authors, counting a list that the entry itself cuts short as many."""
    return 99 if _OTHERS.search(reference.text, 0, 80) else len(reference.authors)


def _has_authors(reference: Reference, others: list[str]) -> bool:
    for position, name in enumerate(others, 1):
        if position < len(reference.authors):
            if not _is_alike(name, reference.authors[position]):
                return False
        elif fold(name) not in fold(reference.text[:120]):  # its authors were read only in part
            return False
    return True


def _is_alike(cited: str, listed: str) -> bool:
    """A co-author's name may have a letter wrong, since the first author and date must fit too."""
    if spellings(cited) & spellings(listed):
        return True
    return len(cited) > 5 and SequenceMatcher(None, fold(cited), fold(listed)).ratio() > 0.85


def _by_letter(found: list[Reference], date: str | None) -> list[Reference]:
    if date is None or not _base(date):
        return found
    exact = [each for each in found if each.year == date]
    return exact or [each for each in found if len(date) == 4 or len(each.year) != 5]


def _prefer(found: list[Reference], test: Callable[[Reference], bool]) -> list[Reference]:
    return (list(filter(test, found)) or found) if len(found) > 1 else found


def only(found: Sequence[Reference]) -> str:
    """The id of the one reference found; "" for none or several, as links are never guessed."""
    return found[0].id if len(found) == 1 else ""
