"""Reading S2ORC's JSON: the 2019 and 2020 releases, doc2json, and Semantic Scholar's datasets."""

import json
import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import Any

from annotator.domain.document import Document
from annotator.domain.errors import UserError
from annotator.domain.paper import Reference, SectionKind
from annotator.domain.text import decode
from annotator.importers.assemble import assemble
from annotator.importers.citations.references import entry_text, year_in
from annotator.importers.draft import Block, Draft, Heading, Mark
from annotator.importers.grid import json_records
from annotator.importers.headings import heading_level, section_kind
from annotator.importers.source import Source

Record = dict[str, Any]

_PARSES = ("pdf_parse", "grobid_parse", "jats_parse", "latex_parse")
_PARTS: dict[str, SectionKind] = {
    "abstract": "abstract",
    "body_text": "body",
    "back_matter": "back",
}


def read(source: Source) -> list[Document]:
    """A file of several records gives a paper for each that has text, named by its own id."""
    records = [record for _, record in json_records(decode(source.data))]
    papers = []
    is_alone = len(records) == 1 and not source.record
    for number, record in enumerate(records, source.record or 1):
        try:
            own_id = record.get("paper_id") or record.get("corpusid") or f"{source.id}-{number}"
            annotated = isinstance(record.get("content") or record.get("body"), dict)
            draft = _annotated_draft(record) if annotated else _draft(record)
        except (AttributeError, KeyError, OverflowError, TypeError, ValueError):
            raise UserError(
                f"record {number} is not laid out as S2ORC's are. Download it again, unedited."
            ) from None
        papers.append(assemble(source.id if is_alone else str(own_id), draft))
    whole = [paper for paper in papers if paper.sentences]
    if not whole and not source.record:
        raise UserError("it has no running text. Use S2ORC's full-text records, not its metadata.")
    empty = len(papers) - len(whole)
    warnings = (f"{empty} of the file's records have no text, and were left out.",) if empty else ()
    return [
        Document(paper, "s2orc", warnings=() if paper is not whole[0] else warnings)
        for paper in whole
    ]


def _draft(record: Record) -> Draft:
    parses = (record.get(name) or {} for name in _PARSES)
    parse = next((each for each in parses if each.get("body_text")), record)
    about = record | (record.get("metadata") or {})
    if not parse.get("abstract") or isinstance(parse["abstract"], str):
        abstract = about.get("abstract") or parse.get("abstract") or []
        parse = parse | {
            "abstract": [{"text": abstract}] if isinstance(abstract, str) else abstract
        }
    entries = parse.get("bib_entries") or {}
    # Some tools sort the keys as text, which puts BIBREF10 before BIBREF2.
    keys = sorted(entries, key=lambda key: int("0" + "".join(re.findall(r"[0-9]", key))))
    return Draft(
        title=_text(about, "title"),
        authors=tuple(" ".join(_name(author)) for author in about.get("authors") or ()),
        year=year_in(_text(about, "year")),
        content=tuple(_content(parse)),
        references=tuple(_reference(key, entries[key]) for key in keys),
        metadata={"doi": _text(about, "doi"), "venue": _text(about, "venue")},
    )


def _content(parse: Record) -> Iterator[Heading | Block]:
    for part, kind in _PARTS.items():
        previous = None
        for paragraph in parse.get(part) or ():
            title = "Abstract" if kind == "abstract" else _text(paragraph, "section")
            if title != previous:
                level = heading_level(_text(paragraph, "sec_num"))
                yield Heading(title, level, section_kind(title) if kind == "body" else kind)
            previous = title
            text, equations = _text(paragraph, "text"), paragraph.get("eq_spans") or ()
            if text == "EQUATION" and equations:
                yield Block(_text(equations[0], "raw_str") or text, "formula")
            else:
                spans = paragraph.get("cite_spans") or ()
                yield Block(text, marks=tuple(_mark(span, span, 0) for span in spans))
    captions = [_text(entry, "text") for entry in (parse.get("ref_entries") or {}).values()]
    if any(captions):
        yield Heading("Figures and tables", kind="back")
        yield from (Block(caption, "caption") for caption in captions)


def _mark(span: Record, link: Record, offset: int) -> Mark:
    target = _text(link, "ref_id")
    start, end = int(span["start"]) - offset, int(span["end"]) - offset
    return Mark(start, end, (target,) if target else (), guessed=True)


def _text(record: Record, key: str) -> str:
    return str(record.get(key) or "")


def _name(person: Record | str) -> tuple[str, str]:
    if isinstance(person, str):
        return "", person
    return " ".join([_text(person, "first"), *(person.get("middle") or ())]), _text(person, "last")


def _reference(key: str, entry: Record) -> Reference:
    people = [_name(author) for author in entry.get("authors") or ()]
    year, title = _text(entry, "year"), _text(entry, "title")
    details = [_text(entry, name).replace("--", "–") for name in ("venue", "volume", "pages")]
    others = entry.get("other_ids") or {}
    return Reference(
        key,
        _text(entry, "raw_text") or entry_text(people, year, title, details),
        tuple(surname for _, surname in people),
        year,
        title,
        str(next(iter(others.get("DOI") or others.get("doi") or ()), "")),
    )


def _annotated_draft(record: Record) -> Draft:
    """Since 2023 a record is one text, with lists of spans for its parts."""
    body = record.get("content") or record["body"]
    listed = record.get("bibliography") or body
    cited = _spans(body, "bibref", "bib_ref")
    starts = [span["start"] for span in cited]

    def block(span: Record) -> Block:
        inside = cited[bisect_left(starts, span["start"]) : bisect_left(starts, span["end"])]
        marks = (_mark(each, each["attributes"], span["start"]) for each in inside)
        return Block(span["text"], marks=tuple(marks))

    placed: list[tuple[int, Heading | Block]] = [
        (span["start"], block(span)) for span in _spans(body, "paragraph")
    ]
    for span in _spans(body, "sectionheader", "section_header"):
        level = heading_level(_text(span["attributes"], "n"))
        placed.append((span["start"], Heading(span["text"], level, section_kind(span["text"]))))
    placed += [(span["start"], Block(span["text"], "formula")) for span in _spans(body, "formula")]
    for span in _spans(body, "figurecaption"):
        placed.append((span["start"], Block(span["text"], "caption")))
    abstract = [block(span) for span in _spans(body, "abstract")]
    opening: list[Heading | Block] = []
    if abstract:
        opening = [Heading("Abstract", kind="abstract"), *abstract, Heading("")]
    given, surnames = _spans(body, "authorfirstname"), _spans(body, "authorlastname")
    return Draft(
        title=_text(record, "title") or "".join(span["text"] for span in _spans(body, "title")[:1]),
        authors=tuple(map(str, record.get("authors") or _joined_names(given, surnames))),
        content=(*opening, *(item for _, item in sorted(placed, key=lambda pair: pair[0]))),
        references=tuple(
            Reference(_text(span["attributes"], "id"), span["text"])
            for span in _spans(listed, "bibentry", "bib_entry")
        ),
        metadata=_access(record),
    )


def _access(record: Record) -> dict[str, str]:
    """The second version keeps the ids with the licence. The first has them at the top."""
    source = (record.get("content") or {}).get("source") or {}
    access = record.get("openaccessinfo") or source.get("oainfo") or {}
    ids = access.get("externalids") or record.get("externalids") or {}
    return {"doi": _text(ids, "doi") or _text(ids, "DOI"), "licence": _text(access, "license")}


def _spans(part: Record, *names: str) -> list[Record]:
    """One kind of span, in order, each with its `text`. The files hold the lists as strings."""
    annotations = part.get("annotations") or {}
    spans: str | list[Record] = next(filter(None, map(annotations.get, names)), [])
    by_place = {
        (int(span["start"]), int(span["end"]), str(span.get("attributes"))): span.get("attributes")
        for span in (json.loads(spans) if isinstance(spans, str) else spans) or ()
    }
    text = _text(part, "text")
    return [
        {"start": start, "end": end, "text": text[start:end], "attributes": attributes or {}}
        for (start, end, _), attributes in sorted(by_place.items(), key=lambda pair: pair[0])
    ]


def _joined_names(given: list[Record], surnames: list[Record]) -> Iterator[str]:
    words: list[str] = []
    parts = [(span, False) for span in given] + [(span, True) for span in surnames]
    for span, is_surname in sorted(parts, key=lambda pair: pair[0]["start"]):
        words.append(span["text"])
        if is_surname:
            yield " ".join(words)
            words = []
