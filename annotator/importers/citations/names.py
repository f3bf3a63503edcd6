"""People's names as reference lists and citations write them."""

import re
import unicodedata
from dataclasses import dataclass
from functools import lru_cache

from annotator.domain.language import HAN, citing
from annotator.importers.lexicon import ORGANISATIONS, PARTICLES

CAPITAL = "[{}]".format(
    "".join(filter(str.isupper, map(chr, [*range(0x530), *range(0x1E00, 0x1F00)])))
)
# Of the scripts that have capitals, so that "Lee等" ends at "Lee".
LETTER = "[A-Za-zÀ-ÖØ-öø-ˁΆΈ-ԯḀ-ỿﬀ-ﬆ]"
PARTICLE = "(?i:{})".format("|".join(sorted(PARTICLES, key=lambda word: (-len(word), word))))
# "Lee", "O'Neil", "Bar-Hillel", "d'Alembert", "deSouza"; but not the "'s" of "Lee's".
NAME = (
    rf"(?:[dl]['’]|[ae]l-|de|van)?{CAPITAL}(?:{LETTER}|[-‐](?={LETTER})|['’](?!s\b)(?={LETTER}))++"
)
SURNAME = rf"(?:{PARTICLE} )*{NAME}"  # as a citation gives it
# "et al." is often misprinted, as "et. al" or "etal".
OTHERS = rf"(?:et\.? ?(?:al|coll)(?![a-z])\.?|{citing('others')}(?:(?<=[.{HAN}])|(?!{LETTER})))"
AND_OTHERS = rf",?(?: |(?=[{HAN}])){OTHERS}"  # after a name
AND = citing("and")

_LISTED_SURNAME = (
    rf"(?P<surname>(?:{PARTICLE} |St\. ){{0,3}}{NAME}(?: (?:{PARTICLE} ){{0,2}}{NAME}){{0,2}}?)"
)
_DOTTED = (  # "L.", "L. J.", "X.-Y.", "X-y." and "Ph."
    rf"{CAPITAL}{{1,2}}(?:(?:(?<=[CPTZ])h)?\.|(?=-.\.))"
    rf"(?: ?-?{CAPITAL}(?:\.|(?=[-,;]))|-[a-z]\.){{0,4}}"
)
_INITIALS = rf"(?:{_DOTTED}|{CAPITAL}(?:[- ]?{CAPITAL}){{0,3}}(?![\w'’]))"
_GIVEN = rf"{NAME}(?: (?:{_INITIALS}|{NAME})){{0,3}}?"
_JUNIOR = r"(?:,? (?:Jr|Sr|II|III|IV|2nd|3rd)\b\.?)?"
_END = rf"(?=[,;:.]| ?[(/]| {AND} | {OTHERS}| \d{{4}}| [“\"‘]|$)"

# "Lee, L. J.", "Lee,L.J." and "Lee LJ"
_THEN_INITIALS = re.compile(
    rf"{_LISTED_SURNAME}{_JUNIOR}(?:, ?| )(?P<given>{_INITIALS})(?: {PARTICLE}\b)*{_JUNIOR}"
)
# "Lee, Lillian J."
_THEN_GIVEN = re.compile(
    rf"{_LISTED_SURNAME}, (?P<given>{_GIVEN})(?: {PARTICLE}\b)*{_JUNIOR}{_END}"
)
# "L. J. Lee"
_AFTER_INITIALS = re.compile(
    rf"(?P<given>{_INITIALS}(?: {CAPITAL}(?= ))?) ?{_LISTED_SURNAME}{_JUNIOR}{_END}"
)
# "Lillian J. Lee"
_AFTER_GIVEN = re.compile(
    rf"(?P<given>{_GIVEN}) (?P<surname>(?:{PARTICLE} ){{0,3}}{NAME}){_JUNIOR}{_END}"
)
# "张三, 李四, 等"
_CHINESE_NAME = rf"(?!{OTHERS})[{HAN}](?: ?(?!{OTHERS})[{HAN}·]){{1,24}}+"
_CHINESE_NAMES = re.compile(
    rf"{_CHINESE_NAME}(?: ?[,;，；、] ?{_CHINESE_NAME})*+(?:[,，]? ?{OTHERS})?"
)
_SEPARATOR = re.compile(rf"(?:\.? ?[,;/])? ?(?:(?:…|\. ?\. ?\.),? ?)?(?P<last>{AND} (?!al\b))?")
_CLOSING = re.compile(
    rf"[,;]? ?{OTHERS}|[,.]? \(?(?:(?i:eds?)\b\.?|(?i:{citing('editors')})(?!\w))\)?"
)
_FIRST_PHRASE = re.compile(r"(?:\b[A-Z]\.|[^.,:;(\[]){2,120}?(?=[.,:;]| ?[(\[]| \d{4}|$)")
_UNACCENTED = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ı": "i", "æ": "ae", "œ": "oe", "ð": "d", "þ": "th"}
)


_WIDE = re.compile("[！-～【〔]")
_NARROW = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | str.maketrans(
    "【】〔〕", "[][]"
)


@dataclass(frozen=True, slots=True)
class Person:
    surname: str
    given: str = ""


def narrowed(text: str) -> str:
    """With ASCII for the full-width signs of Chinese, and every offset as it was."""
    return text.translate(_NARROW) if _WIDE.search(text) else text


@lru_cache(maxsize=4096)
def fold(name: str) -> str:
    """The letters of a name, without case or accents."""
    plain = unicodedata.normalize("NFKD", name.casefold()).translate(_UNACCENTED)
    return "".join(filter(str.isalnum, plain))


@lru_cache(maxsize=4096)
def spellings(surname: str) -> frozenset[str]:
    """The folded forms under which a surname may be cited: "Müller" also as "Mueller"."""
    words = surname.split()
    forms = {surname, surname.lower().replace("ü", "ue").replace("ö", "oe").replace("ä", "ae")}
    if len(words) > 1 and not is_organisation(surname):
        forms.add(words[-1])
    return frozenset(filter(None, map(fold, forms)))


def is_organisation(name: str) -> bool:
    words = name.lower().split()
    return len(words) > 1 and not ORGANISATIONS.isdisjoint(words)


def first_phrase(entry: str) -> str:
    """What an entry opens with, which is how one without personal authors is cited."""
    phrase = _FIRST_PHRASE.match(entry)
    return phrase.group().strip() if phrase else ""


def puts_surname_first(entry: str) -> int:
    """1 if the entry does, -1 if it does not, and 0 for "Lee J. Cobb. Title"."""
    inverted = _THEN_INITIALS.match(entry) or _THEN_GIVEN.match(entry)
    forward = _AFTER_INITIALS.match(entry) or _AFTER_GIVEN.match(entry)
    if not (inverted and forward):
        return bool(inverted) - bool(forward)
    if inverted.re is _THEN_GIVEN:
        return -1  # "Lin Lee, Yan Wu" is commoner than "García López, María"
    return 1 if inverted.end() >= forward.end() else 0  # "Lee LJ" and "García López, M."


def read_authors(entry: str, surname_first: bool) -> tuple[list[Person], int]:
    """The authors that open a reference, and where they end.

    `surname_first` is the habit of the whole list, which settles the entries that read both ways.
    """
    if chinese := _CHINESE_NAMES.match(entry):
        names = re.findall(_CHINESE_NAME, re.sub(rf"{OTHERS}$", "", chinese.group()))
        return [Person(name.replace(" ", "")) for name in names], chinese.end()
    phrase = first_phrase(entry)
    if is_organisation(phrase) and not _THEN_INITIALS.match(phrase):
        return [Person(phrase)], len(phrase)
    inverted, forward = (_THEN_INITIALS, _THEN_GIVEN), (_AFTER_INITIALS, _AFTER_GIVEN)
    first = _match_any(inverted + forward if surname_first else forward + inverted, entry, 0)
    if first is None:
        return ([Person(phrase)], len(phrase)) if 0 < len(phrase.split()) <= 6 else ([], 0)
    matches = [first]
    while (gap := _SEPARATOR.match(entry, matches[-1].end())) and gap.group().strip():
        match = _match_any(_forms_after(first, gap.group()), entry, gap.end())
        if match is None:
            break
        matches.append(match)
        if gap["last"] and not entry.startswith(" and ", match.end()):
            break
    closing = _CLOSING.match(entry, matches[-1].end())
    is_alone = len(matches) == 1 and not closing and first.group() == phrase
    if surname_first and is_alone and first.re is _AFTER_GIVEN and "." not in phrase:
        return [Person(phrase)], len(phrase)  # among "Lee, A.", "Acme Analytics" is no person
    people = [Person(match["surname"], match["given"]) for match in matches]
    return people, (closing or matches[-1]).end()


def _forms_after(first: re.Match[str], gap: str) -> tuple[re.Pattern[str], ...]:
    """A list keeps to its form, which stops a title in capitals from being read as a name."""
    if first.re is _THEN_INITIALS:
        return (_THEN_INITIALS, _AFTER_INITIALS, *([_AFTER_GIVEN] if "and" in gap else []))
    if first.re is _AFTER_INITIALS:
        return (_AFTER_INITIALS, *([_AFTER_GIVEN] if "and" in gap else []))
    if first.re is _THEN_GIVEN:
        return (_AFTER_INITIALS, _AFTER_GIVEN, _THEN_GIVEN, _THEN_INITIALS)
    return (_AFTER_INITIALS, _AFTER_GIVEN)


def _match_any(forms: tuple[re.Pattern[str], ...], text: str, at: int) -> re.Match[str] | None:
    return next(filter(None, (form.match(text, at) for form in forms)), None)


def initials_of(surname: str, entry: str) -> list[str]:
    """The folded first initial of each author of a reference who has this surname."""
    order = puts_surname_first(entry)
    return [
        fold(person.given)[:1]
        for surname_first in ((order > 0,) if order else (True, False))
        for person in read_authors(entry, surname_first)[0]
        if person.given and spellings(person.surname) & spellings(surname)
    ]
