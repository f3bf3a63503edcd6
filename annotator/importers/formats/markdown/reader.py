"""Reading a Markdown paper with its front matter and bibliography."""

import re
from collections.abc import Mapping
from dataclasses import replace
from typing import Any
from urllib.parse import unquote

from annotator.domain.document import Document
from annotator.domain.text import decode
from annotator.importers.assemble import assemble
from annotator.importers.bibliography import csl_works, load_yaml, read_works
from annotator.importers.citations.references import year_in
from annotator.importers.draft import Draft, Heading
from annotator.importers.formats.markdown.content import Content
from annotator.importers.formats.markdown.syntax import parser
from annotator.importers.normalise import clean
from annotator.importers.outline import APART, outline
from annotator.importers.passages import (
    Cluster,
    Note,
    Passage,
    Piece,
    Style,
    cited_keys,
    listed,
    missing_works,
    set_content,
)
from annotator.importers.source import Source

_FRONT_MATTER = re.compile(
    r"\s*---[ \t]*\n(?=\s*[\w\"'#-])(.*?)\n(?:---|\.\.\.)[ \t]*(?:\n|\Z)", re.S
)
_TITLE_BLOCK = re.compile(r"% (.*)\n(?:%(.*)\n)?(?:%(.*)\n)?")
_METADATA = {"doi": "doi", "journal": "venue", "venue": "venue", "license": "licence"}
_METADATA |= {"licence": "licence", "discipline": "discipline"}


def read(source: Source) -> list[Document]:
    front, text = _front_matter(re.sub(r"\r\n?", "\n", decode(source.data)))
    text = re.sub(r"(?m)^:::.*", "", text)  # pandoc's divisions only style what they hold
    content = Content(text)
    links: dict[str, Any] = {}
    if abstract := _text(front.get("abstract")):
        content.items.append(Heading("Abstract", APART, "abstract"))
        own: dict[str, Any] = {}
        content.read(parser().parse(abstract, own), own)
        content.items.append(Heading("", APART))
    content.read(parser().parse(text, links), links)
    # Manubot gives a key another name as if it were a link: `[@short]: doi:10.1000/1`.
    aliases = {
        name.lower(): unquote(link["href"]) for name, link in links.get("references", {}).items()
    }
    meant = {key: aliases.get(f"@{key.lower()}", key) for key in cited_keys(content.items)}
    found, warnings = read_works(source.companions, meant.values())
    found |= csl_works(front, meant.values())
    unique = {found[name].text: found[name] for name in meant.values() if name in found}
    works = {work.id: work for work in listed(unique.values(), numbered=False)}
    keys = {key: unique[found[name].text].id for key, name in meant.items() if name in found}
    items = [_settled(each, keys, content.bare) for each in content.items]
    style = Style(works)
    draft = Draft(
        title=clean(re.sub(r"[*`]", "", _text(front.get("title")))),
        authors=_authors(front.get("author") or front.get("authors") or front.get("author-meta")),
        year=year_in(_text(front.get("year") or front.get("date") or front.get("date-meta"))),
        content=set_content(items, style),
        references=tuple(works.values()),
        metadata={
            ours: v for key, ours in _METADATA.items() if (v := clean(_text(front.get(key))))
        },
        marks_citations=bool(works),
    )
    warnings += missing_works(cited_keys(items), style)
    return [Document(assemble(source.id, outline(draft)), "markdown", warnings=warnings)]


def _front_matter(text: str) -> tuple[Mapping[str, Any], str]:
    if match := _TITLE_BLOCK.match(text):
        return {"title": match[1], "author": match[2], "date": match[3]}, text[match.end() :]
    match = _FRONT_MATTER.match(text)
    if not match or not re.search(r"(?m)^[\w-]+:", match[1]):
        return {}, text
    # People write a colon in a title without the quotation marks that YAML wants.
    quoted = re.sub(r"(?m)^(title: +)(?![\"'|>])(.*: .*)", r"\1>-\n  \2", match[1])
    front = load_yaml(quoted)
    fields = {key.lower(): value for key, value in front.items()} if isinstance(front, dict) else {}
    return fields, text[match.end() :]


def _text(value: object) -> str:
    return value if isinstance(value, str) else ""


def _authors(value: object) -> tuple[str, ...]:
    if isinstance(value, str):
        parts = re.split(r";|\band\b|&", value)
        # "Lee, Lillian" is one person, and "Ann Lee, Bo Kim" two.
        value = [
            name
            for part in parts
            for name in (part.split(",") if " " in part.split(",")[0].strip() else [part])
        ]
    names = map(_name, value if isinstance(value, list) else [value])
    return tuple(filter(None, names))


def _name(author: object) -> str:
    for _ in range(2):
        if isinstance(author, dict):
            parts = (
                "given",
                "given-names",
                "literal",
                "non-dropping-particle",
                "family",
                "surname",
            )
            spelt = " ".join(_text(author.get(part)) for part in parts).strip()
            author = author.get("name") or spelt or next(iter(author), "")
    name = re.sub(r"\^\[[^]]*\]|\^[^^]*\^|\*", "", _text(author))
    surname, _, given = name.partition(",")
    return clean(surname if " " in surname.strip() else f"{given} {surname}")


def _settled(
    item: Heading | Passage, keys: Mapping[str, str], bare: Mapping[int, str]
) -> Heading | Passage:
    """Each work under one key, and an `@word` that cites nothing as it was typed."""

    def settle(piece: Piece) -> Piece:
        if isinstance(piece, Note):
            return Note(list(map(settle, piece.pieces)))
        if not isinstance(piece, Cluster):
            return piece
        key = piece.cites[0].key
        if id(piece) in bare and key not in keys and not re.search(r"\D\d{2,4}|:", key):
            return bare[id(piece)]
        cites = tuple(replace(cite, key=keys.get(cite.key, cite.key)) for cite in piece.cites)
        return replace(piece, cites=cites)

    return (
        replace(item, pieces=list(map(settle, item.pieces))) if isinstance(item, Passage) else item
    )
