"""Finding author-year citations: from each date, back to the names before it."""

import re
from dataclasses import dataclass

from annotator.domain.language import HAN, citing, listed
from annotator.importers.citations.index import AuthorIndex, only
from annotator.importers.citations.names import (
    AND,
    AND_OTHERS,
    CAPITAL,
    NAME,
    PARTICLE,
    SURNAME,
    fold,
)
from annotator.importers.citations.references import UNDATED, YEAR
from annotator.importers.lexicon import PARTICLES, Vocabulary
from annotator.importers.spans import Span

_LETTER = r"(?:a(?=bc?d?\b)|[a-z](?!\w)| [a-h](?=[,;)\]])|(?!\w))"  # also "2003ab" and "2003 a"
_DATE = rf"{YEAR}(?:/{YEAR})?{_LETTER}(?!%|[.,]\d{{1,3}}\b(?![)–;-]))|{UNDATED}(?!\w)"
_DATES = re.compile(rf"(?<![\w$/–-])(?<!\d[.,])(?:{_DATE})")
_PAGES = rf"(?:: ?|, (?:(?:pp?|{citing('pages')}) ?)?)\d{{1,3}}(?:[–-]\d+)?(?: ?ff?\.?)?"
_ANOTHER_DATE = re.compile(
    rf"(?:{_PAGES})??(?: ?[,;] ?|,? {AND} )(?P<date>{_DATE}|(?P<letter>[a-h])(?= ?[,;)\]]))"
)
_NEXT_LETTER = re.compile(r"[–/-]?(?P<date>(?P<letter>[b-h]))(?=[b-h]{0,2}[,;)\]])")  # "2003a–b"
# What stands between the last name and the date.
_GAP = re.compile(
    rf"(?P<others>{AND_OTHERS})?(?: ?['’]s?(?:(?: [a-z-]+){{1,3}}(?= \())?)?"
    r"(?: [\[(][A-Z]{2,10}[\])])?(?: ?,)?"
    rf"(?: ?(?P<open>[(\[]) ?(?:e\.g\.,? |see |cf\. )?| |(?<=[,.]))(?:\[{YEAR}\] )?$"
)
# "Lee argues (1999: 3)", which is a citation only if the list has that name with that date.
_APART = re.compile(rf"(?P<others>{AND_OTHERS})?(?: [a-z-]+){{1,3}} \($")
_CLOSE = re.compile(
    r"(?:(?: ?[,:]| p+\.|; (?:p+\.|(?i:fig|tab|see|their|here)))[^()\[\];]{0,40}?"
    r"| ?[^\w\s()\[\];]?) ?[)\]]"
)
_MEMBER_ENDS = re.compile(rf" ?[^\w\s]? ?(?:[,;:)\]]|{citing('quoted_in')} )")
_MAKER_FOLLOWS = re.compile(r", [A-Z][^\d()]{0,80}\)")  # "(Plotter 2017, Acme, Boston)"
_MEMBER_OPENS = re.compile(
    r"(?:[(\[;]|\d[a-z]?,|\b(?:e\.g|i\.e|cf)\.?,?|\b(?:in|by|from|example,?)"
    rf"|\b(?:{citing('see')}|{citing('quoted_in')}),?) ?$"
)
_CLAUSE_END = re.compile(r"[()\[\]:]")  # not ";", by which ABNT joins authors: "Lee; Kim"
_CHINESE_NAMES = re.compile(rf"[{HAN}][{HAN}、,·]{{1,20}}$")
_TOKEN = re.compile(rf"[^\s,;“”„«»\"‘—/{HAN}、。]+|[{HAN}]+")
_NAME_TOKEN = re.compile(rf"{NAME}|(?:{CAPITAL}\.?-?)+|(?:Jr|St|Inc|Ltd|Co)\.|{CAPITAL}\w*\d\w*")
_LINKING_WORDS = PARTICLES | {*listed("citations", "and"), "of", "for", "on", "the", "para", "für"}
_NAME_LIST = re.compile(rf"{SURNAME}(?:(?:, {SURNAME})*,? {AND} {SURNAME})?")
_COAUTHOR_BEFORE = re.compile(rf"(?:\w,? &|(?:^|[(\[]|[.;] |\bby |\bsee ){SURNAME} and) $")
_REACH = 160


@dataclass(frozen=True, slots=True)
class Dated:
    """One citation. It is not `sure` when only a file's own mark could confirm it."""

    span: Span
    date: Span
    reference: str  # "" when unresolved
    sure: bool


@dataclass(frozen=True, slots=True)
class _Names:
    start: int
    end: int
    et_al: bool
    narrative: bool  # the date has a bracket to itself
    listed: bool  # the reference list has these names with this date


def find_dated(text: str, index: AuthorIndex, vocabulary: Vocabulary) -> list[Dated]:
    found: list[Dated] = []
    for date in _DATES.finditer(text):
        if found and date.start() < found[-1].date[1]:
            continue
        floor = max(date.start() - _REACH, found[-1].date[1] if found else 0)
        if names := _names_before(text, floor, date, index, vocabulary):
            found += _citations(text, names, date, index, vocabulary)
    return found


def _names_before(
    text: str, floor: int, date: re.Match[str], index: AuthorIndex, vocabulary: Vocabulary
) -> _Names | None:
    gap = _GAP.search(text, max(floor, date.start() - 60), date.start())
    if gap is None:
        return None
    end, et_al, narrative = gap.start(), bool(gap["others"]), bool(gap["open"])
    starts = _possible_starts(text, floor, end)
    apart = None if starts else _APART.search(text, max(floor, date.start() - 60), date.start())
    if apart:
        end, et_al = apart.start(), bool(apart["others"])
        starts = _possible_starts(text, floor, end)
    for start in starts:
        for year in _years(date.group()):
            if fits := index.find(text[start:end], et_al, year):
                if _COAUTHOR_BEFORE.search(text, max(0, start - 40), start):
                    break  # the end of a longer list of names, which is another work
                start = _with_whole_surname(text, starts, start, fits[0].text, vocabulary)
                start = _after_prepositions(text, start, end, fits[0].text, vocabulary)
                return _Names(start, end, et_al, narrative, listed=True)
    for start in () if apart else starts:
        first = text[start:end].split(" ")[0].rstrip(",")
        is_word = first.lower() in vocabulary.words.openers or vocabulary.is_function_word(first)
        if is_word or not text[end - 1].isalpha():
            continue
        whole_member = (
            not text[start].islower() and text[start].isalpha() and _opens_bracket(text, start)
        )
        if _NAME_LIST.fullmatch(text, start, end) or (
            whole_member and not {",", ";"} & set(text[start:end])
        ):
            last = start == starts[-1]
            if last or first.lower() in PARTICLES or not vocabulary.is_ordinary(first):
                return _Names(start, end, et_al, narrative, listed=False)
    return None


def _years(date: str) -> list[str]:
    """A reprint is cited by two, as in "1859/1964"."""
    return re.sub(r"(?<=\d) ", "", date.lower()).split("/")


def _possible_starts(text: str, floor: int, end: int) -> list[int]:
    """Where the names might begin, furthest first."""
    if chinese := _CHINESE_NAMES.search(text, floor, end):
        return list(range(chinese.start(), end - 1))  # no space shows where a name begins
    clause = max([floor, *(sign.end() for sign in _CLAUSE_END.finditer(text, floor, end))])
    tokens = list(_TOKEN.finditer(text, clause, end))
    member = [token for token in tokens if token.start() > text.rfind(";", clause, end)]
    starts: list[int] = []
    for token in reversed(tokens):
        word = token.group()
        if _NAME_TOKEN.fullmatch(word) or (word in PARTICLES and starts):
            starts.append(token.start())
        elif word not in _LINKING_WORDS or not starts:
            # A few words that have a bracket to themselves may be an author in lower case.
            if token in member and len(member) <= 4 and _opens_bracket(text, member[0].start()):
                starts.append(member[0].start())
            break
    return starts[::-1]


def _opens_bracket(text: str, start: int) -> bool:
    return text[max(0, start - 2) : start].rstrip().endswith(("(", "[", ";"))


def _with_whole_surname(
    text: str, starts: list[int], start: int, entry: str, vocabulary: Vocabulary
) -> int:
    """Take in the "Van" of "Van Dijk", where the entry was read as by "Dijk"."""
    for earlier in reversed([each for each in starts if each < start]):
        word = text[earlier:start]
        part = word.strip().lower() in PARTICLES or (
            _opens_bracket(text, earlier) and word.strip().lower() not in vocabulary.words.openers
        )
        if not part or {",", ";"} & set(word) or fold(word) not in fold(entry[:60]):
            break
        start = earlier
    return start


def _after_prepositions(text: str, start: int, end: int, entry: str, vocabulary: Vocabulary) -> int:
    """Leave out the "los de" of "los de Prado", unless the entry shows it to be of the name."""
    while (word := text[start:end].partition(" ")[0]) in PARTICLES and start + len(word) < end:
        name = re.split(rf"[,;]| {AND} ", text[start:end])[0]
        # "Noord, G. van" is cited as "van Noord", but in Portuguese "Souza, A. de" as "Souza".
        inverted = re.match(rf"[^\d(]{{2,40}}?[ .]{word}(?: {PARTICLE})?(?:[,.;:]| [(\d&])", entry)
        if fold(name) in fold(entry[:80]) or (inverted and not vocabulary.is_function_word(word)):
            break
        start += len(word) + 1
    return start


def _citations(
    text: str, names: _Names, first: re.Match[str], index: AuthorIndex, vocabulary: Vocabulary
) -> list[Dated]:
    """One citation for each date of "Lee (2003a, b, 2005)"."""
    phrase = text[names.start : names.end]
    bracketed = names.narrative or _in_brackets(text, names.start)

    def link(date: str) -> str:
        links = (only(index.find(phrase, names.et_al, year)) for year in _years(date))
        return next(filter(None, links), "")

    dates = [(first.span(), link(first.group()))]
    year = first.group()
    while more := (
        _ANOTHER_DATE.match(text, dates[-1][0][1]) or _NEXT_LETTER.match(text, dates[-1][0][1])
    ):
        if more["letter"] and not (year[:4].isdecimal() and year[-1].isalpha()):
            break
        year = year[:4] + more["letter"] if more["letter"] else more["date"]
        reference = link(year)
        if not (reference or (bracketed and _MEMBER_ENDS.match(text, more.end()))):
            break
        dates.append((more.span("date"), reference))
    end = dates[-1][0][1]
    sure = names.listed or _looks_cited(text, names, end, bracketed, index, vocabulary)
    if not (bracketed or first.group()[0].isdigit() or names.listed):
        sure = False  # "as Lee and Kim submitted"
    if first.group() < "19" and not names.listed:
        sure = False  # the author of a species' name, as in "Lamna nasus (Bonnaterre, 1788)"
    if names.narrative:
        close = _CLOSE.match(text, end)
        if close and not _DATES.search(close.group()):
            end = close.end()
        return [Dated((names.start, end), date, reference, sure) for date, reference in dates]
    return [
        Dated((names.start, date[1]) if date == first.span() else date, date, reference, sure)
        for date, reference in dates
    ]


def _looks_cited(
    text: str, names: _Names, end: int, bracketed: bool, index: AuthorIndex, vocabulary: Vocabulary
) -> bool:
    """Whether names that the reference list lacks are a citation all the same."""
    words = text[names.start : names.end].replace(",", "").split()
    if vocabulary.words.not_authors & {words[0].lower(), words[-1].lower()}:
        return False
    if names.et_al or index.knows(words[0]):
        return True
    if len(words) == 1 and (vocabulary.is_ordinary(words[0]) or not words[0].isalpha()):
        return "-" in words[0] and all(part.istitle() for part in words[0].split("-"))
    if not bracketed:
        return len(words) > 2 and bool(_NAME_LIST.fullmatch(text, names.start, names.end))
    if not _MEMBER_ENDS.match(text, end) or _MAKER_FOLLOWS.match(text, end):
        return False
    if names.narrative or words[-1].isupper():
        # "CoNLL (2003)" and "(ACL 2019)" name events, but "(WHO, 2019)" cites.
        return not words[-1].isupper() or text[names.end] == ","
    return bool(_MEMBER_OPENS.search(text, max(0, names.start - 12), names.start))


def _in_brackets(text: str, position: int) -> bool:
    before = text[max(0, position - 600) : position]
    return any(before.rfind(opener) > before.rfind(closer) for opener, closer in ("()", "[]"))
