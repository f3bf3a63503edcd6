"""Finding author-year citations: from each date, back to the names before it."""

import re
from dataclasses import dataclass

from annotator.importers.citations.index import AuthorIndex, only
from annotator.importers.citations.names import AND, CAPITAL, NAME, OTHERS, SURNAME, fold
from annotator.importers.citations.references import UNDATED, YEAR
from annotator.importers.lexicon import NOT_AUTHORS, OPENERS, PARTICLES, Vocabulary
from annotator.importers.spans import Span

_LETTER = r"(?:a(?=bc?d?\b)|[a-z](?!\w)| [a-h](?=[,;)\]])|(?!\w))"  # also "2003ab" and "2003 a"
_DATE = rf"{YEAR}(?:/{YEAR})?{_LETTER}(?!%|[.,]\d{{1,3}}\b(?![)–;-]))|{UNDATED}(?!\w)"
_DATES = re.compile(rf"(?=[12IiFfTtSsUun])(?<![\w$/–-])(?<!\d[.,])(?:{_DATE})")
_PAGES = r"(?:: ?|, (?:(?:pp?|ch|chap|chapter|sec|section|§)\.? ?)?)\d{1,3}(?:[–-]\d+)?(?:ff?\.?)?"
_ANOTHER_DATE = re.compile(
    rf"(?:{_PAGES})??(?: ?[,;] ?|,? (?:and|&) )(?P<date>{_DATE}|(?P<letter>[a-h])(?= ?[,;)\]]))"
)
_NEXT_LETTER = re.compile(r"[–/-]?(?P<date>(?P<letter>[b-h]))(?=[b-h]{0,2}[,;)\]])")  # "2003a–b"
# What stands between the last name and the date.
_GAP = re.compile(
    rf"(?P<others>,? {OTHERS})?(?: ?['’]s?(?:(?: [a-z-]+){{1,3}}(?= \())?)?"
    r"(?: [\[(][A-Z]{2,10}[\])])?(?: ?,)?"
    rf"(?: ?(?P<open>[(\[]) ?(?:e\.g\.,? |see |cf\. )?| |(?<=[,.]))(?:\[{YEAR}\] )?$"
)
# "Lee argues (1999: 3)", which is a citation only if the list has that name with that date.
_APART = re.compile(rf"(?P<others>,? {OTHERS})?(?: [a-z-]+){{1,3}} \($")
_CLOSE = re.compile(
    r"(?:(?: ?[,:]| p+\.|; (?:p+\.|(?i:fig|tab|see|their|here)))[^()\[\];]{0,40}?"
    r"| ?[^\w\s()\[\];]?) ?[)\]]"
)
_MEMBER_ENDS = re.compile(r" ?[^\w\s]? ?[,;:)\]]")
_MAKER_FOLLOWS = re.compile(r", [A-Z][^\d()]{0,80}\)")  # "(Plotter 2017, Acme, Boston)"
_MEMBER_OPENS = re.compile(
    r"(?:[(\[;]|\d[a-z]?,|\b(?:e\.g|i\.e|cf)\.?,?|\b(?:see|also|in|by|from|example,?)) ?$"
)
_CLAUSE_END = re.compile(r"[()\[\]:]|;(?<![A-Z]{2};)")  # ABNT joins authors as in "LEE; KIM"
_TOKEN = re.compile(r"[^\s,;“”\"‘—/]+")
_NAME_TOKEN = re.compile(rf"{NAME}|(?:{CAPITAL}\.?-?)+|(?:Jr|St|Inc|Ltd|Co)\.|{CAPITAL}\w*\d\w*")
_LINKING_WORDS = PARTICLES | {"and", "&", "und", "et", "y", "of", "for", "on", "the"}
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
                start = _with_whole_surname(text, starts, start, fits[0].text)
                return _Names(start, end, et_al, narrative, listed=True)
    for start in () if apart else starts:
        first = text[start:end].split(" ")[0].rstrip(",")
        if first.lower() in OPENERS or not text[end - 1].isalpha():
            continue
        whole_member = text[start].isupper() and _opens_bracket(text, start)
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
    clause = max([floor, *(sign.end() for sign in _CLAUSE_END.finditer(text, floor, end))])
    tokens = list(_TOKEN.finditer(text, clause, end))
    starts: list[int] = []
    for token in reversed(tokens):
        word = token.group()
        if _NAME_TOKEN.fullmatch(word) or (word in PARTICLES and starts):
            starts.append(token.start())
        elif word not in _LINKING_WORDS or not starts:
            # A few words that have a bracket to themselves may be an author in lower case.
            if len(tokens) <= 4 and _opens_bracket(text, tokens[0].start()):
                starts.append(tokens[0].start())
            break
    return starts[::-1]


def _opens_bracket(text: str, start: int) -> bool:
    return text[max(0, start - 2) : start].rstrip().endswith(("(", "[", ";"))


def _with_whole_surname(text: str, starts: list[int], start: int, entry: str) -> int:
    """Take in the "Van" of "Van Dijk", where the entry was read as by "Dijk"."""
    for earlier in reversed([each for each in starts if each < start]):
        word = text[earlier:start]
        part = word.strip().lower() in PARTICLES or (
            _opens_bracket(text, earlier) and word.strip().lower() not in OPENERS
        )
        if not part or "," in word or fold(word) not in fold(entry[:60]):
            break
        start = earlier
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
    if words[-1].lower() in NOT_AUTHORS or words[0].lower() in NOT_AUTHORS:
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
