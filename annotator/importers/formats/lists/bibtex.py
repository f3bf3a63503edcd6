"""BibTeX and BibLaTeX, as reference managers and databases write them."""

import re
from collections.abc import Iterator

from pybtex import database

from annotator.domain.reference_list import Entry, ReferenceList
from annotator.domain.wording import first_few
from annotator.importers.bibliography import bibtex_field, bibtex_people, every_bibtex_entry
from annotator.importers.formats.lists.entries import joined, make_entry

# For each column, the first of these fields that an entry has.
_FIELDS = {
    "title": "title",
    "year": "year date",
    "venue": "journal journaltitle booktitle eventtitle",
    "language": "language langid",
    "licence": "license licence copyright rights",
    "discipline": "discipline",
    "volume": "volume",
    "issue": "number issue",
    "publisher": "publisher school institution",
    "notes": "annote annotation comment note",
}
_MOST_NAMED = 10


def read_bibtex(text: str) -> ReferenceList:
    entries, broken = every_bibtex_entry(text)
    warning = (
        f"These entries could be read only in part: {first_few(broken, _MOST_NAMED)}. "
        "Look for a missing comma or brace."
    )
    return ReferenceList(tuple(map(_entry, entries)), (warning,) * bool(broken))


def _entry(entry: database.Entry) -> Entry:
    columns = {column: bibtex_field(entry, *names.split()) for column, names in _FIELDS.items()}
    keywords = bibtex_field(entry, "author_keywords", "keywords", "keyword")
    columns |= {
        "type": entry.type,
        "keywords": joined(keywords.split(";" if ";" in keywords else ",")),
        **{name: re.sub(r"[\\{}]", "", entry.fields.get(name, "")) for name in ("doi", "url")},
    }
    authors = (" ".join(each) for each in bibtex_people(entry) if each[1] != "et al.")
    return make_entry(columns, authors, _files(entry.fields.get("file") or entry.fields.get("pdf")))


def _files(field: str | None) -> Iterator[str]:
    """Each is a bare path or `description:path:type`, in which a backslash protects a sign."""
    field = (field or "").replace(r"$\backslash$", "\\").replace(r"{\_}", "_")
    for attachment in re.findall(r"(?:\\.|[^\\;])+", field):
        parts = re.split(r"(?<!\\):(?![\\/]{2}\w+[./])", attachment)
        path = ":".join(parts[1:-1]) if len(parts) > 2 else attachment
        yield re.sub(r"\\([\\:;$_&])", r"\1", path)
