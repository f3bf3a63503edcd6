"""The set phrases by which papers name their parts."""

import re

from annotator.domain.language import CHINESE, HAN, listed, pattern
from annotator.importers.formats.pdf.characters import UNNAMED
from annotator.importers.headings import caption_words, part_named, run_in_label


def _listed(key: str) -> str:
    return pattern(listed("headings", key))


_INTRODUCTION = pattern(listed("sections", "introduction"))
_LONGEST_NAME = 60
_LAST_OF_A_NAME = re.compile(r"[^\W\d_]")
_NUMBER = r"(?:§? ?(?:\d{1,2}|[IVX]{1,4})\.? ?\|? ?|[■▪] ?)?"

SECTION_NUMBER = re.compile(
    r"(?:§ ?)?(?:(?P<arabic>(?:\d{1,2}|[A-H](?=\.\d))(?:\.\d{1,2})*)\.?|(?P<roman>[IVX]{1,4})\."
    rf"|[A-H]\.|\([a-h]\))(?: (?:\| )?(?=\S)|(?=[{HAN}]))"
)
_ABSTRACT = re.compile(r"(?i)(?:a ?b ?s ?t ?r ?a ?c ?t|summary)\b\s*[.:—–|-]?\s*")
_BESIDE_ABSTRACT = re.compile(r"(?i)graphical|[\w’' -]{3,16} summary")
_KEYWORDS = re.compile(
    r"(?i)(?:additional )?(?:key ?words?|index terms|ccs concepts|acm reference format|pacs"
    r"|subject (?:areas?|terms|category)|jel |msc\b|\d{4} mathematics subject)"
)
_OPENING_HEADING = re.compile(rf"(?i){_NUMBER}(?:background|main(?: text)?|{_INTRODUCTION})[.:]?")
APPENDIX = re.compile(r"A(?:\.1)?[.:]? [A-Z]|(?i:appendi(?:x|ces))\b")
METHODS = re.compile(r"(?i)(?:materials? and |experimental )?methods?[.:]?")
_USUAL_HEADING = re.compile(
    rf"(?i){_NUMBER}(?:abstract|summary|introduction|background|related work|results?"
    r"|(?:general |results and )?discussion|(?:materials? and |online |experimental )?methods?"
    r"|conclusions?|acknowledge?ments?|funding|appendix(?: \w)?|author contributions"
    r"|(?:competing|conflicts? of) interests?|data availability)[.:]?"
)
CAPTION = re.compile(
    r"(?:(?i:supplementa\w+|extended data|appendix) )?"
    r"(?:F ?I ?G ?U ?R ?E|T ?A ?B ?L ?E"
    rf"|{caption_words('figure')}|{caption_words('table')}"
    r"|(?i:fig|tab|scheme|algorithm|listing|box|plate|chart|video))\.? ?"
    r"(?:[A-Z]?\.?\d+(?:\.\d+)?|[IVX]+\b)(?:[—–] ?(?:figure|source|video)[a-z ]*\d*)?+"
    rf"(?:(?P<stop> ?[.:|—–](?!\d)| - |$)| (?=[A-ZÀ-ÞА-Я({HAN}]|cont(?:inued|\.)))"
)
TABLE_CAPTION = re.compile(rf"(?i)(?:\w+ ){{0,2}}(?:t ?a ?b|{caption_words('table')})")
# What publishers print about a paper, on its first page or after its end.
IMPRINT = re.compile(
    r"(?![a-z]+ )(?i:\W{0,2}(?:©|proceedings of the|preprint submitted to|copyright\b|dated:"
    r"|(?:manuscript )?(?:received|accepted|published|submitted)"
    r"(?: online)?:? (?:on )?(?:\d|\w+\.? \d)|doi:|10\.\d{4,5}/|https?://(?:dx\.)?doi|e-?mail\b"
    r"|(?:how to )?cite this|citation:|correspond(?:ence|ing author)|to whom correspondence"
    r"|permission to make digital|this (?:is an open.access|(?:article|work) is licensed)"
    r"|(?:academic |handling )?editor:|submit your (?:next )?manuscript|ready to submit"
    rf"|{_listed('imprint')} ?(?:[:：\]】]|\w*\d)))"
)
BULLET = re.compile(rf"[•▪◦●■‣∙·] ?|(?:[–*-]|{UNNAMED.pattern}) ")
LIST_ITEM = re.compile(rf"{BULLET.pattern}|\(?(?:\d{{1,2}}|[a-h]|[ivx]{{1,4}})[.)] ")
EQUATION_NUMBER = re.compile(r"[(\[ð][A-Z]?\.?\d{1,3}(?:\.\d+)?[a-z]?[)\]Þ]$")
EXAMPLE_NUMBER = re.compile(r"\((\d{1,3})\)(?: |$)")
# Where citations and pointers to figures are bold, the end of a sentence may look like a heading.
CITING_END = re.compile(r"\d[A-Za-z]?\)+\.$")
YEAR = re.compile(r"\b(?:1[89]|20)\d\d(?=[a-z]?\b)", re.ASCII)
LEADS_TO_PAGE = re.compile(r"(?:\. ?){6}\d{1,3}$")  # in a table of contents
CONTENTS = re.compile(f"(?i){_listed('contents')}")
DEPOSIT = re.compile(rf"(?i)\b{_listed('deposit')}(?![a-z])|\bsubmitted on\b")
STATEMENT = re.compile(rf"(?i)proof\W|{_listed('statement')} ?\d")


def _part(text: str) -> str | None:
    return part_named(text) if len(text) < _LONGEST_NAME else None


def names_references(text: str) -> bool:
    """Also beside a translation, or with its letters spaced."""
    if len(text) >= _LONGEST_NAME or not _LAST_OF_A_NAME.search(text[-3:]):
        return False
    names = [text.replace(" ", ""), *text.split("/")] if text.count("/") < 2 else []
    return any(_part(each) == "references" for each in (text, *names))


def names_opening(text: str) -> bool:
    return bool(_OPENING_HEADING.fullmatch(text))


def names_usual_part(text: str) -> bool:
    return bool(_USUAL_HEADING.fullmatch(text)) or _part(text) in ("usual", "abstract")


def abstract_label(text: str) -> str:
    """The word for an abstract that the text opens with, or is."""
    if text[0].islower() or _BESIDE_ABSTRACT.match(text):
        return ""
    if english := _ABSTRACT.match(text):
        return "" if text[english.end() :][:1].islower() and ":" not in english[0] else english[0]
    return text if _part(text) == "abstract" else text[: run_in_label(text, "abstract")]


def opens_keywords(text: str) -> bool:
    return bool(_KEYWORDS.match(text) or run_in_label(text, "keywords")) or (
        _part(text) == "keywords"
    )


def length_in_words(text: str) -> int:
    """Unlike `word_count`, it takes two signs of Chinese for one."""
    return text.count(" ") + 1 + (0 if text.isascii() else len(CHINESE.findall(text)) // 2)
