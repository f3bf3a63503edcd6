"""RIS, and the tagged text of the Web of Science, which is much like it."""

import re
from collections.abc import Iterator, Mapping, Sequence

import rispy

from annotator.domain.reference_list import Entry, ReferenceList, doi_in
from annotator.importers.formats.lists.entries import given_first, joined, make_entry

Record = Mapping[str, Sequence[str]]  # each tag's lines

# For each column, the first of these tags that a record has.
_RIS = {
    "title": "TI T1 CT",
    "year": "PY Y1 DA",
    "venue": "JF C3 T2 JO BT JA J2",
    "doi": "DO",
    "language": "LA",
    "licence": "CR",
    "volume": "VL",
    "issue": "IS",
    "publisher": "PB",
    "notes": "N1 RN",
}
_WEB_OF_SCIENCE = {
    "title": "TI",
    "year": "PY",
    "venue": "SO",
    "doi": "DI",
    "type": "DT",
    "language": "LA",
    "keywords": "DE",
    "field": "SC",
    "volume": "VL",
    "issue": "IS",
    "publisher": "PU",
    "cited by": "TC",
}
_TAG = re.compile(r"\s*([A-Z][A-Z0-9])\s{1,2}[-–—](?:\s|$)")
_CUT_OFF = "Its last entry has no end, so the file may have been cut off."


def read_ris(text: str) -> ReferenceList:
    lines = list(_tidy(text))
    tags = [*" ".join(_RIS.values()).split(), "AU", "A1", "KW", "UR", "L1", "L2", "L4", "M3"]
    records = _records([*lines, "ER  - "], rispy.RisParser, "TY", tags)
    last = next((line for line in reversed(lines) if _TAG.match(line)), "ER")
    return ReferenceList(tuple(map(_ris_entry, records)), (_CUT_OFF,) * (last[:2] != "ER"))


def _tidy(text: str) -> Iterator[str]:
    """The library wants exactly two spaces after a tag, and drops a record that has no end."""
    for line in filter(str.strip, re.split(r"[\r\n]+", text.replace("\ufeff", ""))):
        if not (tag := _TAG.match(line)):
            yield f"      {line}"
            continue
        if tag[1] == "TY":
            yield "ER  - "
        yield f"{tag[1]}  - {line[tag.end() :]}"


def _ris_entry(record: Record) -> Entry:
    kind = str(record["TY"])
    columns = _columns(record, _RIS) | {
        "type": kind,
        "keywords": joined(record.get("KW", ())),
        "url": next(iter(record.get("UR", ())), ""),
    }
    if not kind.startswith(("CONF", "CPAPER")):  # only there is C3 the title of the proceedings
        columns |= _columns(record, {"venue": _RIS["venue"].replace("C3 ", "")})
    if kind == "BOOK" and not columns["title"]:
        columns |= _columns(record, {"title": "BT"}) | {"venue": ""}
    columns["doi"] = columns["doi"] or doi_in(" ".join(record.get("M3", ())))
    files = [path for tag in ("L1", "L2", "L4") for path in record.get(tag, ())]
    return make_entry(columns, map(given_first, record.get("AU") or record.get("A1", ())), files)


def read_web_of_science(text: str) -> ReferenceList:
    lines = [line for line in re.split(r"[\r\n]+", text.replace("\ufeff", "")) if line.strip()]
    tags = [*_WEB_OF_SCIENCE.values(), "AU", "AF"]
    entries = (
        make_entry(
            _columns(each, _WEB_OF_SCIENCE), map(given_first, each.get("AF") or each.get("AU", ()))
        )
        for each in _records([*lines, "ER"], rispy.WokParser, "PT", tags)
    )
    return ReferenceList(tuple(entries), (_CUT_OFF,) * (lines[-1][:2] not in ("ER", "EF")))


def _records(lines: Sequence[str], parser: type, start: str, tags: list[str]) -> list[Record]:
    records: list[Record] = rispy.loads(
        "\n".join(lines),
        implementation=parser,
        mapping={tag: tag for tag in (start, *tags)},
        list_tags=tags,
        delimiter_tags_mapping={},
        skip_unknown_tags=True,
    )
    return records


def _columns(record: Record, tags: Mapping[str, str]) -> dict[str, str]:
    def first(choices: str) -> str:
        values = (" ".join(dict.fromkeys(record.get(tag, ()))) for tag in choices.split())
        return next(filter(str.strip, values), "")

    return {column: first(choices) for column, choices in tags.items()}
