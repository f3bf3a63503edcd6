"""Finding a paper's introduction, methods and other kinds of section, by heading and place."""

import re
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache

from annotator.domain.language import HAN, citing, listed, unaccented
from annotator.domain.paper import Paper, Section

KINDS = ("abstract", "introduction", "background", "methods", "results", "discussion", "conclusion")

_NUMBER = re.compile(
    r"\s*(?:(?:chapter|section|part|§)\s*)?"
    r"(?:\d+(?:\.\d+)*[.):]?|[ivx]+[.):\s]|[a-z](?:\.\d+)+\.?|[a-z][.)]\s"
    r"|第?[一二三四五六七八九十]+[、章.])"
)
_JOINS = re.compile(rf"[,:;/&+(—–：与和及]|\s(?:{citing('and')}|en|-)\s")
_WORD = re.compile(rf"[{HAN}]|[^\W_{HAN}]+")  # Chinese has no spaces
_LATER = frozenset({"methods", "results", "discussion", "conclusion"})
_NOTE = 2  # so few sentences above the first heading may be keywords or a publisher's note

Words = tuple[str, ...]


def sections_named(paper: Paper, name: str) -> set[int]:
    """The indices of the sections that `name` means, with their subsections.

    A name is one of `KINDS`, or else words that stand together in a heading.
    """
    if kind := kind_named(name):
        return {index for index, kinds in enumerate(section_kinds(paper)) if kind in kinds}
    wanted = _words(name)
    return {
        index
        for first, section in enumerate(paper.sections)
        if _holds(_words(section.title), wanted)
        for index in with_subsections(paper, first)
    }


def kind_named(name: str) -> str | None:
    """The kind that a name such as "Method" means, if any."""
    return next((kind for kind in KINDS if _words(kind) == _words(name)), None)


def section_choices(names: Iterable[str]) -> tuple[str, ...]:
    """The names as a scope stores them: each once, and kinds as `KINDS` spells them."""
    return tuple(dict.fromkeys(kind_named(x) or x.strip() for x in names if x.strip()))


def with_subsections(paper: Paper, index: int) -> range:
    """A subsection is never back matter under the body, nor body under an abstract."""
    sections, end = paper.sections, index + 1
    while (
        end < len(sections)
        and sections[end].level > sections[index].level
        and sections[end].kind == sections[index].kind
    ):
        end += 1
    return range(index, end)


def section_kinds(paper: Paper) -> list[set[str]]:
    """The kinds of each section. "Results and discussion" has two, and many have none."""
    sections = paper.sections
    kinds = [{"abstract"} if section.kind == "abstract" else set() for section in sections]
    body = [index for index, section in enumerate(sections) if section.kind == "body"]
    if len(body) > 1 and _headed(sections[body[0]].title) == {"abstract"}:
        kinds[body.pop(0)].add("abstract")
    for index in _introduction(paper, body):
        kinds[index].add("introduction")
    flat = _has_lost_its_levels([sections[index] for index in body])
    running: set[str] = set()
    for index in body:
        own = set(_headed(sections[index].title)) - {"abstract", "introduction"}
        if flat:
            running = own & _LATER if own else running
            own = own or running
        if not own and not kinds[index]:
            own = _hinted(sections[index].title)
        for each in with_subsections(paper, index):
            kinds[each] |= own
    if not any("conclusion" in each for each in kinds):
        for index in _closing(paper, body):
            kinds[index].add("conclusion")
    return kinds


def _introduction(paper: Paper, body: Sequence[int]) -> range:
    first = _headed_introduction(paper, body)
    if first is None:
        first = _opening(paper, body)
    if first is None:
        return range(0)
    if _is_unheaded(paper, first) and (last := _present_study(paper, body, first)):
        return range(first, with_subsections(paper, last).stop)
    found = with_subsections(paper, first)
    # Where the rest of the paper seems to lie under its introduction, the levels were misread.
    ends = any(_headed(paper.sections[each].title) & {"discussion", "conclusion"} for each in found)
    if found[-1] == body[-1] or not paper.sections[first].title:
        ends = ends or any(_headed(paper.sections[each].title) & _LATER for each in found)
    if ends or (found[-1] == body[-1] and _is_unheaded(paper, first)):
        return range(first, first + 1)
    return found


def _present_study(paper: Paper, body: Sequence[int], first: int) -> int | None:
    """In APA style the introduction has headings of its own, down to "The present study"."""
    for index in body[body.index(first) :]:
        title = paper.sections[index].title
        if _headed(title) & _LATER:
            break
        if _is_one_of(title, _lexicon("present")):
            return index
    return None


def _headed_introduction(paper: Paper, body: Sequence[int]) -> int | None:
    """The first one, unless it only introduces a later part, as "3.1 Introduction" does."""
    for place, index in enumerate(body):
        if "introduction" in _headed(paper.sections[index].title):
            parents = [each for each in body[:place] if index in with_subsections(paper, each)]
            written = [each for each in body[:place] if _length(paper.sections[each])]
            is_later = parents and (
                _headed(paper.sections[parents[-1]].title) & _LATER
                or any(each < parents[-1] and not _is_unheaded(paper, each) for each in written)
            )
            return None if is_later else index
    return None


def _opening(paper: Paper, body: Sequence[int]) -> int | None:
    """Text above the first heading, or else a first heading such as "Background"."""
    written = [
        index
        for index in body
        if any(_length(paper.sections[each]) for each in with_subsections(paper, index))
    ]
    headed = next((index for index in written if not _is_unheaded(paper, index)), None)
    if headed is None:
        return None  # with no heading at all, nothing shows where an introduction would end
    above = [index for index in written if index < headed]
    longest = max(above, key=lambda index: _length(paper.sections[index]), default=None)
    length = 0 if longest is None else _length(paper.sections[longest])
    title = _words(paper.sections[headed].title)
    if length <= _NOTE and any(_holds(title, each) for each in _lexicon("opening")):
        return headed
    return longest if length else None


def _closing(paper: Paper, body: Sequence[int]) -> Iterable[int]:
    top = min((paper.sections[index].level for index in body), default=1)
    for index in body[(len(body) + 1) // 2 :]:
        section = paper.sections[index]
        if section.level == top and _is_one_of(section.title, _lexicon("closing")):
            yield from with_subsections(paper, index)


def _has_lost_its_levels(body: Sequence[Section]) -> bool:
    """A paper of methods and results whose headings all look alike, as GROBID leaves them.

    There, a heading of no kind is a subsection of the last that had one.
    """
    found = {kind for section in body for kind in _headed(section.title)}
    return (
        len({section.level for section in body}) == 1
        and found >= {"methods", "results"}
        and sum(bool(_NUMBER.match(section.title.casefold())) for section in body) * 2 < len(body)
    )


def _is_unheaded(paper: Paper, index: int) -> bool:
    """APA manuscripts repeat the paper's title where the introduction's heading would be."""
    words = _words(paper.sections[index].title)
    if not words:
        return not paper.sections[index].title.strip()
    return words == _words(paper.title) or words in _lexicon("blank")


def _length(section: Section) -> int:
    return sum(len(paragraph.sentences) for paragraph in section.paragraphs)


@lru_cache(maxsize=4096)
def _headed(title: str) -> frozenset[str]:
    return frozenset(kind for kind in KINDS if _is_one_of(title, _lexicon(kind)))


def _hinted(title: str) -> set[str]:
    words = _words(title)
    return {
        kind
        for kind in KINDS
        if any(_holds(words, each) for each in _lexicon(kind, "section_words"))
    }


def _is_one_of(title: str, headings: Iterable[Words]) -> bool:
    """Spaces are left out of the comparison, since PDFs give "I NTRODUCTION"."""
    parts = {"".join(_words(part)) for part in _JOINS.split(title.casefold())}
    parts.add("".join(_WORD.findall(_plain(title))).removesuffix("s"))
    return any("".join(heading) in parts for heading in headings)


def _holds(words: Words, wanted: Words) -> bool:
    size = len(wanted)
    return size > 0 and any(words[at : at + size] == wanted for at in range(len(words)))


def _plain(text: str) -> str:
    return unaccented(text[:300])


@lru_cache(maxsize=4096)
def _words(text: str) -> Words:
    """Without numbering, letter case, accents and any word's final "s"."""
    plain = _plain(text)
    number = _NUMBER.match(plain)
    words = _WORD.findall(plain[number.end() if number else 0 :])
    return tuple(word.removesuffix("s") or word for word in words)


@cache
def _lexicon(key: str, table: str = "sections") -> tuple[Words, ...]:
    return tuple(map(_words, listed(table, key)))
