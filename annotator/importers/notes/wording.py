"""The patterns that notes are written in. Their words come from the language files."""

import re

from annotator.domain.language import citing
from annotator.importers.citations.names import CAPITAL, fold


def _whole(key: str) -> str:
    return rf"(?<!\w)(?i:{citing(key)})(?:(?<=\W)|(?!\w))"


YEAR = r"(?<![\d/])(?:1[4-9]|20)\d\d(?!\d)"
SAME_WORK = rf"(?:{_whole('same_work')}|(?<!\w)[Ii]bid\b)"  # lawyers drop the full stop
SAME_AUTHOR = _whole("same_author")
CITED_BEFORE = _whole("cited_before")
NOTE_NUMBER = rf"{_whole('note')} ?(?P<note>\d{{1,4}})(?!\d)"
# The German "s." for "see" is no initial.
SEE = rf"(?!{CAPITAL}\.)(?:{_whole('see')}|{_whole('quoted_in')})"
PAGE_WORD = rf"(?:{_whole('pages')}|\b(?:at|paras?\.?|vol\.|no\.|fols?\.|Bl\.)|§§|¶)"
PAGES = r"(?:\d{1,5}|[ivxlc]{1,7}\b)(?: ?[–-] ?\d{1,5})?(?: ?ff?\b\.?)?"
QUOTE = "‘“„«‚\"'《"

_QUOTED = re.compile(
    r"‘[^‘]{1,500}?’(?![^\W\d_])|“[^“”]{1,500}”|„[^„“]{1,500}“|«[^«»]{1,500}»|《[^《》]{1,200}》"
    r"|(?<!\w)\"[^\"]{1,500}\"|(?<!\w)'(?:[^']|'(?=\w)){1,500}+'"
)


def without_quotations(text: str) -> str:
    """The text at the same offsets, with what stands between quotation marks blanked out."""
    return _QUOTED.sub(lambda match: match[0][0] + "_" * (len(match[0]) - 2) + match[0][-1], text)


def quoted_at(text: str, at: int) -> str:
    """The words between the quotation marks that open there, if any do."""
    match = _QUOTED.match(text, at)
    return match[0][1:-1].strip(" ,.") if match else ""


def words_in(text: str) -> list[str]:
    return [fold(word) for word in re.findall(r"[^\W_]+", text)]
