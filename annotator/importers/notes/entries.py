"""Finding the works that a note describes in full, among whatever else it says.

A date in the form of an imprint shows that there is a work. Its entry runs from the authors before
that date to the pages after it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from annotator.domain.language import HAN, citing, listed, pattern
from annotator.domain.paper import Reference
from annotator.importers.citations.names import CAPITAL, NAME, PARTICLE, is_organisation
from annotator.importers.notes.wording import (
    CITED_BEFORE,
    NOTE_NUMBER,
    PAGE_WORD,
    PAGES,
    QUOTE,
    SAME_AUTHOR,
    SAME_WORK,
    SEE,
    YEAR,
    quoted_at,
    without_quotations,
)

_LONGEST = 450  # characters from an entry's start to its date

_DATE = re.compile(
    rf"(?P<imprint>[(\[][^()\[\]]{{0,120}}?(?<![–-]){YEAR}[a-z]?(?:[/–-]\d\d)?[)\]]"
    rf"|\([^()]{{1,80}}, {YEAR}[–-]{YEAR}\))"
    rf"|(?:(?<=[,.] )|(?<=\d\.)|\b(?P<place>{CAPITAL}\w+) ){YEAR}(?=[.,;:)]| \(|$)"
    # A chapter of a book that was cited before has its pages in the date's place.
    rf"|(?<=_[’”“»]),? in:? (?:(?!{YEAR})[^;()]){{5,120}}?(?=, {PAGE_WORD} ?\d+[–-])"
)
_IMPRINT_NEXT = re.compile(rf"(?:(?!\. |{SEE})[^;()]){{0,150}}\([^()]{{0,120}}{YEAR}\)")
_DETAILS = re.compile(
    rf"(?:[ ,.:]{{1,3}}(?:(?:here |hier )?{PAGE_WORD} ?{PAGES}|(?:https?://|doi: ?)\S*[^\s.,;)])"
    rf"|(?:[,:] ?| ){PAGES}(?![^\W\d_])(?:\(\d+\))?(?: [A-Z][A-Za-z&]*[A-Z]\b)?"
    rf"| [A-Z]{{2,6}}(?: [A-Z][a-z]+)?(?= \d)| \([^()]{{0,150}}\d[^()]{{0,40}}\))*+\.?"
)
# What no entry runs over: a semicolon, a stop after pages or an imprint, and a short form.
_BOUNDARY = re.compile(
    rf";(?! {CAPITAL}{{2,}}, )|{SAME_WORK}|{CITED_BEFORE}|(?:(?:{PAGE_WORD} ?|, ){PAGES}|\d\))\.?"
    rf"(?<=\.) (?={CAPITAL}|[{QUOTE}])(?!(?i:{citing('edition')})(?!\w))"
)

_OPENERS = pattern(word.title() for word in listed("sentences", "openers") if len(word) > 1)
_INITIAL = rf"{CAPITAL}h?\.(?:-{CAPITAL}\.)?"
_GIVEN = rf"(?:{_INITIAL} ?|{NAME} )"
_PERSON = rf"{_GIVEN}{{1,4}}(?:{PARTICLE} ){{0,2}}{NAME}(?:,? Jr\.)?"
_AND = rf"(?:,? {citing('and')} | ?/ ?)"
_SURNAME = rf"(?:{PARTICLE} ){{0,2}}{NAME}"
_INVERTED = rf"{_SURNAME}, (?:{_GIVEN}){{0,3}}(?:{_INITIAL}|{NAME})"
_ROLE = (
    rf"(?:,? {citing('others')})?(?: \[[^\[\]]{{1,40}}\])?"
    rf"(?:,? \(?(?i:{citing('editors')}|eds?)\)|, (?i:{citing('editors')}))?"
)
_TITLE_NEXT = rf"(?=[{QUOTE}]|{CAPITAL}|\d)(?!{PAGE_WORD} ?\d|{YEAR}[.,;:)])"
_OPENING = re.compile(
    rf"(?<![\w’'/-])(?!{SEE}|{_OPENERS}[ ,])(?:"
    # "Orlen v. Leeds Bakers"
    rf"(?P<case>(?:{CAPITAL}[\w.’'&-]* (?:of )?){{1,5}}vs?\.? {CAPITAL}[^,(\[;]{{1,80}})"
    # "Orlen, Ada: Brot" and "ORLEN, Ada. Pão"
    rf"|(?P<inverted>{_INVERTED}(?:(?:{_AND}|; ){_INVERTED}){{0,5}}){_ROLE}"
    rf"(?::|\.|(?<=\.),?| \({YEAR}[a-z]?\)[.,:]?) {_TITLE_NEXT}"
    # "Ada Orlen and B. Pask, Bread"
    rf"|(?P<forward>{_PERSON}(?:, (?={_INITIAL}){_PERSON}){{0,8}}"
    rf"(?:(?:, {_PERSON}){{0,4}}(?:{_AND}{_PERSON}){{1,4}})?){_ROLE}[,:] {_TITLE_NEXT}"
    # "Орлен А. Б. Хлеб"
    rf"|(?P<russian>{NAME} (?:{_INITIAL} ?){{1,2}}(?:, {NAME} (?:{_INITIAL} ?){{1,2}}){{0,5}})"
    rf"(?<= ){_TITLE_NEXT}(?=[А-Я«])"
    rf"|(?P<same>{SAME_AUTHOR}){_ROLE}[,:]? {_TITLE_NEXT}"
    rf"|(?P<bare>{_SURNAME}(?:/{_SURNAME}){{0,4}}){_ROLE}[,:] {_TITLE_NEXT})"
)
_CHINESE = re.compile(
    rf"(?:{citing('see')}|{citing('quoted_in')})?(?P<entry>(?P<authors>[{HAN}·、]{{2,30}}?)"
    rf"(?:{citing('editors')}|著)?[：:] ?《(?P<title>[^《》]{{1,100}})》[^。；;]{{0,120}}?"
    r"(?P<year>\d{4}) ?年[^。；;]{0,40})"
)
_AFTER_SEE = re.compile(rf"{SEE}[,:]? (?:[^\W\d_]{{2,12}},? ){{0,2}}$")
_AFTER_STOP = re.compile(r"(?:[^\W\d_]{4}|[\d)’”»])[.?!] $")
_AFTER_EDITORS = re.compile(rf"(?i:{citing('editors')}|trans\w*\.|übers\.) $")
_LEAD_IN = re.compile(rf"(?:[\s,.:()]|{SEE}|for (?:example|instance))*+")
_CLAUSE = re.compile(rf"{SEE}|(?<=[^\W\d_]{{4}})[.:] |\(")
_PROSE = re.compile(r"(?:\b[^\W\d_A-ZÀ-ÞА-Я][\w’']*,? ){5}")
_TITLE_END = re.compile(rf" ?[(\[]|, (?:in\b|\d|{PAGE_WORD})|(?<=[^\W\d_]{4})\. |:? vol\. | //")
_POINTS_BACK = re.compile(NOTE_NUMBER)


@dataclass(frozen=True, slots=True)
class Entry:
    start: int
    end: int
    work: Reference  # with no id
    same_author: bool = False  # "idem" stands for the authors


def full_entries(note: str) -> Iterator[Entry]:
    """In the order in which they stand."""
    if chinese := list(_CHINESE.finditer(note) if "《" in note else ()):
        for each in chinese:
            authors = tuple(each["authors"].split("、"))
            work = Reference("", each["entry"], authors, each["year"], each["title"])
            yield Entry(*each.span("entry"), work)
        return
    plain, done = without_quotations(note), 0
    for date in _DATE.finditer(plain):
        if date.start() < done or (not date["imprint"] and _IMPRINT_NEXT.match(plain, date.end())):
            continue
        floor = max(done, date.start() - _LONGEST)
        for boundary in _BOUNDARY.finditer(plain, floor, date.start()):
            floor = boundary.end()
        if entry := _entry(note, plain, floor, date):
            done = entry.end
            yield entry
        elif date["imprint"]:
            done = date.end()


def _entry(note: str, plain: str, floor: int, date: re.Match[str]) -> Entry | None:
    end = _DETAILS.match(plain, date.end()).end()  # type: ignore[union-attr]
    opening = _opening(plain, floor, date)
    if opening is None and (opening := _dated_opening(plain, floor, date)):
        stop = re.compile(rf"{PAGE_WORD} ?{PAGES}\.?|;|$").search(plain, opening.end())
        end = stop.end() - (stop[0] == ";") if stop else end
    if opening:
        start, title_start = opening.start(), opening.start() if opening["case"] else opening.end()
    elif (anonymous := _anonymous_start(plain, floor, date, end)) is not None:
        start = title_start = anonymous
    else:
        return None
    limit = date.start() if title_start < date.start() else end
    title = quoted_at(note, title_start) or _TITLE_END.split(note[title_start:limit], 1)[0]
    if (
        title_start < date.start()
        and not date["imprint"]
        and note.startswith(title, limit - len(title))
    ):
        title = title.rstrip(", ") if date["place"] else title.rstrip(", ").rsplit(", ", 2)[0]
    year = "".join(re.findall(YEAR, date[0])[:1])
    work = Reference("", note[start:end], _authors(opening), year, title.strip(" ,.:"))
    return Entry(start, end, work, bool(opening and opening["same"]))


def _opening(plain: str, floor: int, date: re.Match[str]) -> re.Match[str] | None:
    """The first authors with no prose between them and the date. Later ones are its editors."""
    chosen = None
    for each in _OPENING.finditer(plain, floor, date.start()):
        before = plain[max(floor, each.start() - 45) : each.start()]
        stopped = bool(_AFTER_STOP.search(before)) and not _AFTER_EDITORS.search(before)
        pointed_to = bool(_AFTER_SEE.search(before))
        first = _LEAD_IN.fullmatch(plain, floor, each.start()) is not None
        rest = plain[each.end() : date.start()]
        initialled = bool(re.match(_INITIAL, each[0]))
        first = first or (rest[:1] in QUOTE and len(plain[floor : each.start()].split()) == 1)
        if pointed_to or (stopped and initialled):
            chosen = each
        elif chosen is None and (first or stopped or not (each["bare"] or each["inverted"])):
            if not (first or stopped or initialled) and _is_all_name(plain[floor : each.start()]):
                return None
            is_prose = _PROSE.search(rest) and not initialled
            if not is_prose or (first and not each["bare"] and not re.search(SEE, rest)):
                chosen = each
    return None if chosen and _POINTS_BACK.search(plain, chosen.end(), date.start()) else chosen


def _is_all_name(words: str) -> bool:
    """Whether they open an institution's long name, whose last words look like a person's."""
    capitals = sum(word[0].isupper() for word in words.split())
    return 2 * capitals >= len(words.split()) > 1 and not re.search(rf"[.:;]|{SEE}", words)


def _dated_opening(plain: str, floor: int, date: re.Match[str]) -> re.Match[str] | None:
    """As in "Orlen, A. (1985): Bread", where the title follows the date."""
    found = _OPENING.finditer(plain, floor, date.end() + 4)
    return next((x for x in found if x["inverted"] and x.start() < date.start() < x.end()), None)


def _anonymous_start(plain: str, floor: int, date: re.Match[str], end: int) -> int | None:
    """A work with no author needs more than a year to tell it from an event."""
    has_place = date["imprint"] and re.search(r"[^\W\d_],? \d{4}", date[0]) and "," in date[0]
    if not (has_place or re.search(r"\d", plain[date.end() : end])):
        return None
    starts = [floor, *(each.end() for each in _CLAUSE.finditer(plain, floor, date.start()))]
    for at in starts:
        start = _LEAD_IN.match(plain, at).end()  # type: ignore[union-attr]
        words = plain[start : date.start()]
        worded = len(words.split()) > 1 and not re.search(citing("others"), words[-20:])
        is_prose = _PROSE.search(words) or re.search(rf"{SEE}|\([^)]*$", words)
        if worded and re.match(rf"[{QUOTE}]|{CAPITAL}", words) and not is_prose:
            return start
    return None


def _authors(opening: re.Match[str] | None) -> tuple[str, ...]:
    if opening is None or opening["case"] or opening["same"]:
        return ()
    if opening["inverted"]:
        return tuple(each.split(",")[0] for each in re.split(rf"{_AND}|; ", opening["inverted"]))
    if opening["russian"]:
        return tuple(each.split()[0] for each in opening["russian"].split(", "))
    names = opening["forward"] or opening["bare"]
    if is_organisation(names):
        return (names,)
    surnames = (
        re.search(rf"(?<![^ .])(?:(?=[a-z]){PARTICLE} )*{NAME}$", each.removesuffix(" Jr."))
        for each in re.split(rf"{_AND}|, ", names)
    )
    return tuple(each[0] for each in surnames if each)
