"""What every format's entries have in common: the same columns, written in the same way."""

import html
import re
from collections.abc import Iterable, Mapping
from urllib.parse import unquote

from annotator.domain.reference_list import Entry, doi_in
from annotator.importers.citations.references import year_in
from annotator.importers.normalise import clean

_MARKUP = re.compile(r"</?(i|b|em|strong|su[bp]|inf|sc|scp|span|italic)\b[^<>]*>", re.IGNORECASE)
_ENTITY = re.compile(r"&(#\d{1,7}|#x[\da-fA-F]{1,6}|[a-zA-Z]{2,8});")
_TYPES = {
    "article": "jour ejour journalarticle articlejournal j",
    "conference paper": "conf cpaper conference conferencepaper inproceedings paperconference "
    "proceedingsarticle proceedingspaper",
    "chapter": "chap echap booksection bookchapter incollection inbook",
    "book": "ebook edbook",
    "thesis": "thes phdthesis mastersthesis dissertation",
    "report": "rprt techreport",
}
_TYPE_OF = {spelling: name for name, spellings in _TYPES.items() for spelling in spellings.split()}
_INITIALS_LAST = re.compile(r"(.*\w.*?) ((?:[^\W\d_]\.[- ]?)+)")  # as in "van Dijk T.A."
_JUNIOR = re.compile(r"(Jr|Sr|II|III|IV)\.?")


def make_entry(
    columns: Mapping[str, str], authors: Iterable[str], files: Iterable[str] = ()
) -> Entry:
    """`authors` have their given names first."""
    values = {name: clean(value) for name, value in columns.items()}
    for name in ("title", "venue"):
        words = _MARKUP.sub("", values.get(name, ""))
        values[name] = clean(_ENTITY.sub(lambda entity: html.unescape(entity[0]), words))
    address, kind = values.get("url", ""), values.get("type", "").lower()
    values |= {
        "doi": doi_in(values.get("doi", "")) or doi_in(address if "doi.org/" in address else ""),
        "year": str(year_in(values.get("year", "")) or ""),
        "type": _TYPE_OF.get(re.sub(r"\W", "", kind), kind),
        "authors": joined(name.replace(";", ",") for name in authors),
    }
    paths = (_path(each) for each in map(clean, files) if each)
    return Entry({name: value for name, value in values.items() if value}, tuple(paths))


def joined(values: Iterable[str]) -> str:
    return "; ".join(filter(None, map(clean, values)))


def given_first(name: str) -> str:
    """Of "Lee, Ada", "Lee, Ada, Jr." or "Lee A.". Any other name stays as it is."""
    surname, *others = (part.strip() for part in clean(name).split(","))
    if not others:
        found = _INITIALS_LAST.fullmatch(surname[:200])
        return f"{found[2].strip()} {found[1]}" if found and found[2].isupper() else surname
    given = [each for each in others if not _JUNIOR.fullmatch(each)]
    if len(given) > 1:  # an organisation
        return clean(name)
    return clean(" ".join([*given, surname, *(each for each in others if each not in given)]))


def _path(attachment: str) -> str:
    return (unquote(attachment) if "://" in attachment else attachment).replace("\\", "/")
