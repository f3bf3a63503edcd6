"""The works of BibTeX, CSL-JSON and CSL-YAML bibliographies, by their citation keys."""

import json
import re
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import partial
from typing import Any

import yaml
from pybtex.database import Entry, Person
from pybtex.database.input.bibtex import Parser
from pybtex.errors import capture
from pybtex.exceptions import PybtexError
from pybtex.scanner import PrematureEOF, TokenRequired

from annotator.domain.errors import UserError
from annotator.domain.paper import Reference
from annotator.domain.reference_list import doi_in
from annotator.domain.text import decode
from annotator.importers.citations.references import entry_text, year_in
from annotator.importers.normalise import clean
from annotator.importers.tex.typesetter import plain

_ENTRY = re.compile(r"(?:^|(?<=\}))[ \t]*@[ \t]*(\w+)\s*[{(]\s*([^\s,]*)", re.MULTILINE)
_KEY = re.compile(r"\A([^{(]*[{(])[^,={}]*,")
_VENUES = ("journal", "journaltitle", "booktitle", "publisher", "school", "institution")


def read_works(
    files: Mapping[str, bytes], keys: Collection[str]
) -> tuple[dict[str, Reference], tuple[str, ...]]:
    """The works with these keys ("*" is all), and a warning for each file that was unreadable."""
    works: dict[str, Reference] = {}
    warnings = []
    for name, data in files.items():
        try:
            text = decode(data)
            if name.lower().endswith((".bib", ".bibtex")):
                found, broken = bibtex_works(text, keys)
                works = found | works
                if broken:
                    warnings.append(
                        f"In {name}, these entries could be read only in part: "
                        f"{', '.join(broken[:10])}. Look for a missing comma or brace."
                    )
            else:
                items = json.loads(text) if name.lower().endswith(".json") else load_yaml(text)
                works = csl_works(items, keys) | works
        except (UserError, ValueError, RecursionError) as error:
            warnings.append(f"The bibliography {name} could not be read: {error}")
    return works, tuple(warnings)


def load_yaml(text: str) -> Any:
    """Every scalar stays a string, so that the surname No and the key 007 survive."""
    try:
        return yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        raise UserError(f"its YAML is not valid ({clean(str(error))[:200]}). Mend it.") from error


def bibtex_works(text: str, keys: Collection[str]) -> tuple[dict[str, Reference], list[str]]:
    """The works, and the keys of those whose entries break off at a mistake.

    Only cited entries are parsed, each alone: libraries are huge, and often broken in places.
    """
    wanted = {key.lower(): key for key in keys}
    entries, broken = _parse_bibtex(
        (key, source)
        for kind, key, source in _bibtex_sources(text)
        if "*" in wanted or key.lower() in wanted or kind == "string"
    )
    found = ((wanted.get(key.lower(), key), entry) for key, entry in entries.items())
    return {key: _bibtex_work(key, entry) for key, entry in found}, broken


def every_bibtex_entry(text: str) -> tuple[list[Entry], list[str]]:
    """As `bibtex_works`, whatever the keys: databases repeat them, and put spaces in them."""
    entries, broken = _parse_bibtex(
        (key, _KEY.sub(rf"\1 k{number},", source, count=1))
        for number, (_, key, source) in enumerate(_bibtex_sources(text))
    )
    return list(entries.values()), broken


def _bibtex_sources(text: str) -> Iterator[tuple[str, str, str]]:
    """Each entry's kind, key and text."""
    text = re.sub(r"(?m)^[ \t]*%.*", "", text.replace("\r", "\n"))
    starts = list(_ENTRY.finditer(text))
    ends = [each.start() for each in starts[1:]] + [len(text)]
    for start, end in zip(starts, ends, strict=False):
        yield start[1].lower(), start[2], text[start.start() : end]


def _parse_bibtex(sources: Iterable[tuple[str, str]]) -> tuple[Mapping[str, Entry], list[str]]:
    parser, broken = Parser(), []
    for key, source in sources:
        with capture() as complaints:  # most are of things such as an undefined journal
            try:
                parser.parse_string(source)
            except PybtexError as error:
                complaints.append(error)
        if any(isinstance(each, TokenRequired | PrematureEOF) for each in complaints):
            broken.append(key)
    return parser.data.entries, broken


def bibtex_field(entry: Entry, *names: str) -> str:
    """The first of these that the entry has, as plain text."""
    value = next((entry.fields[name] for name in names if name in entry.fields), "")
    return plain(re.sub(r"(?<!\\)([&%])", r"\\\1", value))


def bibtex_people(entry: Entry) -> list[tuple[str, str]]:
    """The given names and surnames of its authors, or else of its editors."""

    def name(person: Person) -> tuple[str, str]:
        given = " ".join(person.first_names + person.middle_names)
        return plain(given), plain(" ".join(person.prelast_names + person.last_names))

    people = [name(each) for each in entry.persons.get("author") or entry.persons.get("editor", ())]
    if people and people[-1] == ("", "others"):
        people[-1:] = [("", "et al.")]
    return people


def _bibtex_work(key: str, entry: Entry) -> Reference:
    field, people = partial(bibtex_field, entry), bibtex_people(entry)
    details = [field(*_VENUES, "howpublished", "url"), field("volume"), field("pages")]
    doi = entry.fields.get("doi", "").replace("\\", "")
    return make_work(key, people, field("year", "date"), field("title"), details, doi)


def csl_works(items: Any, keys: Collection[str]) -> dict[str, Reference]:
    if isinstance(items, dict):
        items = items.get("references") or items.get("items")
    wanted = {_folded(key): key for key in keys}
    works = {}
    for item in items if isinstance(items, list) else ():
        for name in _csl_keys(item) if isinstance(item, dict) else ():
            if key := wanted.get(_folded(name), name if "*" in wanted else ""):
                works[key] = csl_work(key, item)
                if "*" in wanted:
                    break
    return works


def _folded(key: str) -> str:
    return key.lower().rstrip("/")


def _csl_keys(item: Mapping[str, Any]) -> Iterator[str]:
    """Its id, and the identifiers that Manubot lets authors cite by."""
    yield from (csl_text(item[name]) for name in ("id", "citation-key") if name in item)
    yield from re.findall(r"(?m)^(?:standard_id|original_id): *(\S+)", _raw(item.get("note")))
    for name in ("DOI", "PMID", "PMCID", "ISBN", "URL"):
        if value := csl_text(item.get(name)):
            yield from (f"{name}:{value}", value)


def csl_people(item: Mapping[str, Any]) -> list[tuple[str, str]]:
    """The given names and surnames of its authors, or else of its editors."""
    authors = item.get("author") or item.get("editor")
    return [
        (
            csl_text(each.get("given")),
            clean(
                " ".join(
                    csl_text(each.get(n)) for n in ("non-dropping-particle", "family", "literal")
                )
            ),
        )
        for each in (authors if isinstance(authors, list) else ())
        if isinstance(each, dict)
    ]


def csl_work(key: str, item: Mapping[str, Any]) -> Reference:
    people = csl_people(item)
    venue = item.get("container-title") or item.get("publisher") or item.get("URL")
    details = [csl_text(venue), csl_text(item.get("volume")), csl_text(item.get("page"))]
    date = csl_date(item.get("issued"))
    return make_work(
        key, people, date, csl_text(item.get("title")), details, csl_text(item.get("DOI"))
    )


def csl_date(issued: Any) -> str:
    for _ in range(4):  # {"date-parts": [[1999, 5]]}, [{"year": 1999}] or "1999-05"
        if isinstance(issued, dict):
            issued = next(
                filter(None, map(issued.get, ("date-parts", "year", "raw", "literal"))), ""
            )
        elif isinstance(issued, list):
            issued = issued[0] if issued else ""
    return csl_text(issued)


def _raw(value: object) -> str:
    return str(value) if isinstance(value, str | int | float) else ""


def csl_text(value: object) -> str:
    return clean(re.sub(r"</?(i|b|sup|sub|span)\b[^<>]*>", "", _raw(value)))


def make_work(
    key: str,
    people: Sequence[tuple[str, str]],
    date: str,
    title: str,
    details: Sequence[str],
    doi: str,
) -> Reference:
    """`people` are given names and surnames."""
    people = [each for each in people if each[1]]
    named = people if len(people) <= 20 else [*people[:19], ("", "et al.")]
    year = str(year_in(date) or "")
    doi = doi_in(doi)
    text = entry_text(named, year, title, [*details, doi and f"doi:{doi}"])
    surnames = tuple(surname for _, surname in people if surname != "et al.")
    return Reference(key, text or key, surnames, year, title, doi)
