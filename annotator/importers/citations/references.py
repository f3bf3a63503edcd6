"""Parsing reference entries into label, authors, year, title and DOI."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from annotator.domain.language import HAN, citing, listed, pattern
from annotator.domain.paper import Reference
from annotator.importers.citations.names import narrowed, puts_surname_first, read_authors
from annotator.importers.normalise import clean

YEAR = r"(?:1[5-9]|20)\d\d"
_NO_YEAR = listed("citations", "undated")
# With capitals too, but "N. D." is somebody's initials.
UNDATED = pattern(
    {*_NO_YEAR}
    | {form(each) for each in _NO_YEAR for form in (str.capitalize, str.title) if each[1] != "."}
)
# "[3]", "(3)", "3.", "3" and "[Lee99]"
LABEL = re.compile(
    r"[\[［] ?([^\[\]［］]{1,40}?) ?[\]］]\.? ?|\((\d{1,4})\) ?"
    r"|(\d{1,4})[.)．](?!\d) ?|(\d{1,3}) ?(?=[^\W\d])"
)
SAME_AUTHORS = re.compile(r"(?:[—―⸺⸻]+|[–_-]{2,})(?=[.,: (])")

_FIRST_PART = re.compile(r"^\(?a\) ")  # of several works under one number
_DOI = re.compile(r"\b10\.\d{4,9}/[^\s\"<>]+")
_NOT_DATES = re.compile(
    r"(?:https?://|www\.|10\.\d{4,9}/|arXiv:|abs/)"
    rf"(?:(?!\.(?i:{citing('accessed')}) )\S)+"
    rf"|(?<![^\W{HAN}])(?i:{citing('accessed')})(?![^\W\d])[^\d/]{{0,16}}?"
    r"(?:\d\d?(?!\d)[^\d]{1,16}?){0,2}\d{4}(?:[-./]\d\d?){0,2}"
    r"|\[\d{4}-\d\d?-\d\d?\]"  # GB/T's date of access
)
_OWN_DATE = re.compile(
    rf"[ .,:;]*[(\[]?(?P<year>{YEAR}[a-z]?(?!\w)|{UNDATED})(?:[^()]{{0,20}}\)|\])?"
)
_ANY_YEAR = re.compile(rf"(?<![\w–:/-])(?<!\d\.)({YEAR}[a-z]?)(?![\w–]|[.-]\d{{3}})(\)|;)?")
_BEFORE_VOLUME = re.compile(rf"[.,a-z] ({YEAR}), \d{{1,4}}(?: ?\(\d+\))?, \w?\d")  # "2003, 4, 1911"
# What ends a title: "[J]" or "[EB/OL]" in GB/T, and "[Текст]" or "//" in GOST.
_KIND_OF_WORK = re.compile(
    r" ?\[ ?(?:[ACDGJMNPRSZ]|DB|CP|EB|DS)(?: ?/ ?[A-Z]{2})? ?\]| \[[А-Я][а-я ]{4,20}\]| //? "
)
_ISO_DATE = re.compile(rf"(?<!\d)({YEAR})-[01]\d-[0-3]\d(?!\d)")
_UNDATED = re.compile(rf"\b{UNDATED}")
_TITLE = re.compile(
    r"(?:[“\"‘]|``) ?(.{4,400}?)[,.]? ?(?:[”\"’]|'')(?!\w)|(.{4,400}?(?:[?!]|(?=\.)))\.?(?: |$)"
)


def parse_references(references: Sequence[Reference]) -> tuple[Reference, ...]:
    """The entries with their empty fields filled from their text, which loses its label."""
    entries = _with_labels([_cleaned(each) for each in references])
    surname_first = sum(puts_surname_first(each.text) for each in entries[:40]) > 0
    parsed: list[Reference] = []
    for entry in entries:
        parsed.append(_parse(entry, surname_first, parsed[-1].authors if parsed else ()))
    return tuple(parsed)


def _cleaned(entry: Reference) -> Reference:
    return Reference(
        entry.id,
        clean(entry.text),
        tuple(filter(None, map(clean, entry.authors))),
        clean(entry.year),
        clean(entry.title),
        clean(entry.doi),
        re.sub(r"^[\[(](.*)[\])]$", r"\1", clean(entry.label).rstrip(".")).strip(),
    )


def _with_labels(entries: list[Reference]) -> list[Reference]:
    """A leading number is a label only in a list of such entries: "3M Company" has none."""
    matches = [LABEL.match(each.text) for each in entries]
    if 2 * sum(map(bool, matches)) <= len(entries):
        return entries
    labelled = []
    for entry, match in zip(entries, matches, strict=True):
        label = next(filter(None, match.groups())) if match else ""
        if match and entry.label in ("", label):
            entry = replace(entry, label=label, text=entry.text[match.end() :])
        labelled.append(entry)
    return labelled


def _parse(entry: Reference, surname_first: bool, previous: tuple[str, ...]) -> Reference:
    text = narrowed(entry.text)
    doi = entry.doi or (found.group().rstrip(".,;)]") if (found := _DOI.search(text)) else "")
    if entry.authors and entry.year and entry.title:
        # Programs that parse references tend to drop the letter of "2003a".
        lettered = re.search(rf"\b{re.escape(entry.year)}[a-z]\b", _NOT_DATES.sub(" ", text))
        return replace(entry, doi=doi, year=lettered.group() if lettered else entry.year)
    if dashes := SAME_AUTHORS.match(text):
        authors, end = previous, dashes.end()
    else:
        text = _FIRST_PART.sub("", text)
        people, end = read_authors(text, surname_first)
        authors = tuple(person.surname for person in people)
    date = _OWN_DATE.match(text, end)
    return replace(
        entry,
        authors=entry.authors or authors,
        year=entry.year or (date["year"].lower() if date else _year(text)),
        title=entry.title or _title(text[date.end() if date else end :]),
        doi=doi,
    )


def _title(rest: str) -> str:
    """Empty in the styles of physics and chemistry, where "J. Biol. Chem." follows at once."""
    if (kind := _KIND_OF_WORK.search(rest)) and ". " not in rest[2 : kind.start()]:
        return rest[: kind.start()].strip(" .,:;")
    title = _TITLE.match(rest.lstrip(" .,:;"))
    if title is None or title[1]:
        return title[1] if title else ""
    journal = re.match(r"[A-Z]\w{0,7}(?:\.| ?\d|, \d|$)", title[2])
    return "" if journal else title[2]


def _year(text: str) -> str:
    """The date of an entry that does not give it straight after its authors."""
    text = _ISO_DATE.sub(r"\1", _NOT_DATES.sub(" ", text))
    if (kind := _KIND_OF_WORK.search(text)) and "[" in kind.group():
        text = re.sub(r"(?<=[\d)]) ?:[\d -]+", " ", text[kind.end() :])  # without the pages
    if apart := re.search(rf"\w\. ({YEAR}[a-z]?)\. \w", text):  # the authors were read only in part
        return apart[1]
    years = _ANY_YEAR.findall(text)
    if years:
        closed = [year for year, closer in years if closer]  # "(2003)" or "2003;12:34"
        first = _BEFORE_VOLUME.search(text)
        return str(closed[-1] if closed else first[1] if first else years[-1][0])
    undated = _UNDATED.search(text)
    return undated.group().lower() if undated else ""


def year_in(date: str) -> int | None:
    """The year of a date in any written form."""
    year = re.search(rf"(?<!\d){YEAR}(?!\d)", date)
    return int(year.group()) if year else None


def entry_text(
    people: Iterable[tuple[str, str]], year: str, title: str, details: Iterable[str]
) -> str:
    """An entry written out from its fields. `people` are given names and surnames."""
    names = ", ".join(clean(f"{given} {surname}") for given, surname in people)
    parts = (names, year, title, ", ".join(filter(None, details)))
    return " ".join(part if part[-1] in ".?!" else f"{part}." for part in parts if part)
