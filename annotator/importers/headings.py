"""Telling from a heading what kind of section it opens, in any known language."""

import re
from functools import cache, lru_cache
from typing import Literal

from annotator.domain.language import HAN, listed, pattern, unaccented
from annotator.domain.paper import SectionKind

Part = Literal["abstract", "keywords", "references", "notes", "appendix", "back", "usual"]
_PARTS: tuple[Part, ...] = (
    "references",
    "abstract",
    "keywords",
    "notes",
    "appendix",
    "back",
    "usual",
)

_NUMBER = re.compile(
    rf"^(?:(?:\d+(?:\.\d+)*|[ivx]+)[.):|]?|[a-z][.)])(?:\s+\|?\s*|(?=[{HAN}]))"
    r"|^\d+\.(?=[^\W\d])|^第?[一二三四五六七八九十]+[、章.]\s*"
)
_SPACE_IN_CHINESE = re.compile(rf"(?<=[{HAN}]) (?=[{HAN}])")
_TRANSLATED = re.compile(r"(.+?) ?(?:/ ?(.+)|\((.+)\))")  # "Литература / References"
_RUN_IN = re.compile(r"\s*(?:[\[【]([^\]】]{2,24})[\]】][:：]?|([^:：.—–]{2,32})[:：.—–])\s*(?=\S)")
_RUN_IN_CHINESE = re.compile(rf"\s*([{HAN}]\s*[{HAN}]{{1,3}})\s+(?=\S)")


def _plain(text: str) -> str:
    return unaccented(text.replace("’", "'"))


def _words(title: str) -> str:
    """Numbering, letter case, accents, letter spacing and a final colon make no difference."""
    words = _NUMBER.sub("", " ".join(_plain(title[:200]).split()))
    words = words.strip(" .:—–-*_#■【】")
    if re.fullmatch(r"(\w ){4,}\w|\w \w{4,}", words):  # "A B S T R A C T", "R EFERENCES"
        words = words.replace(" ", "")
    return _SPACE_IN_CHINESE.sub("", words)


@cache
def _headings(part: Part) -> re.Pattern[str]:
    return re.compile(pattern(map(_plain, listed("headings", part))))


@lru_cache(maxsize=4096)
def _named(words: str) -> Part | None:
    if both := _TRANSLATED.fullmatch(words):
        first, second = _named(both[1]), _named(both[2] or both[3])
        # In two scripts, one half is surely a translation of the other.
        scripts = {bool(re.search("[a-z]", half)) for half in both.groups() if half}
        if (first or second) and (first == second or len(scripts) > 1):
            return first or second
    return next((part for part in _PARTS if _headings(part).fullmatch(words)), None)


def part_named(title: str) -> Part | None:
    """The part of a paper that a whole heading names, in any known language."""
    part = _named(words := _words(title))
    # "6 Zusammenfassung" closes a paper, where the word alone would open it.
    closes = part == "abstract" and words in map(_plain, listed("sections", "closing"))
    return "usual" if closes and _NUMBER.match(title.strip().lower()) else part


def run_in_label(text: str, part: Part) -> int:
    """Where the text begins after a label such as "Resumo:" or "摘 要"; 0 if it has none."""
    if text.lstrip()[:1].islower():  # the end of a sentence, on a line of its own
        return 0
    labels = filter(None, (_RUN_IN.match(text), _RUN_IN_CHINESE.match(text)))
    return next((each.end() for each in labels if part_named(each[each.lastindex or 0]) == part), 0)


def label_heading(label: str) -> str:
    """The heading that a run-in label stands for: "Resumo" for "RESUMO: "."""
    return _SPACE_IN_CHINESE.sub("", " ".join(label.split())).strip(" :：.—–[]【】").capitalize()


def caption_words(kind: Literal["figure", "table"]) -> str:
    """A regular expression for what stands before a caption's number, in any letter case."""
    return f"(?i:{pattern(listed('headings', kind))})"


def heading_kind(title: str) -> SectionKind | Literal["references"]:
    part = part_named(title)
    if part == "references" or part == "abstract":
        return part
    return "back" if part in ("notes", "appendix", "back") else "body"


def is_usual_heading(line: str) -> bool:
    """Whether its words alone show that a line is a heading."""
    return len(line) < 120 and part_named(line) not in (None, "keywords")


def section_kind(title: str) -> SectionKind:
    """For formats that keep their reference list apart, so that no section is one."""
    kind = heading_kind(title)
    return "back" if kind == "references" else kind


def heading_level(number: str) -> int:
    """2 for "3.1", and 1 for "3." or no number."""
    return number.strip(". ").count(".") + 1
