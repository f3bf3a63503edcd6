"""Reading JATS, the XML of PubMed Central and most journal publishers."""

import re
from collections.abc import Iterator

from annotator.domain.document import Document
from annotator.domain.errors import UserError
from annotator.domain.paper import Reference
from annotator.importers.assemble import assemble
from annotator.importers.citations.references import year_in
from annotator.importers.draft import Block, Draft, Heading
from annotator.importers.formats.jats_body import BodyReader, plain_text
from annotator.importers.source import Source
from annotator.importers.xml import Element, parse_xml, text_of

_CITATIONS = ("mixed-citation", "element-citation", "citation", "nlm-citation")
_NAMES = ("name", "string-name", "collab")
_BLURBS = ("toc", "teaser", "graphical", "short", "precis", "web-summary")
# What goes before a field of a reference when the file gives no punctuation of its own.
_BEFORE_FIELD = {"lpage": "–", "fpage": ", ", "issue": ", ", "volume": ", ", "etal": ", "}


def read(source: Source) -> list[Document]:
    root = parse_xml(source.data, keep_namespaces=False)
    articles = [root] if root.tag == "article" else list(root.iter("article"))
    if not articles:
        raise UserError("it holds no JATS <article>. Download the article's full-text XML.")
    documents = []
    for number, article in enumerate(articles, 1):
        paper_id = source.id if len(articles) == 1 else f"{source.id}-{number}"
        draft = _draft(article)
        documents.append(Document(assemble(paper_id, draft), "jats", warnings=draft.warnings))
    if not any(document.paper.sentences for document in documents):
        raise UserError("it has neither an abstract nor a body. Download the full-text XML.")
    return documents


def _draft(article: Element) -> Draft:
    # A <sub-article> or <response> holds reviews and replies, which are not the paper.
    parts = [part for part in article if part.tag in ("front", "body", "back", "floats-group")]
    entries = [entry for part in parts for entry in part.iter("ref")]
    references = tuple(_reference(entry, f"#{number}") for number, entry in enumerate(entries))
    targets = {
        name: (reference.id, reference.label or str(number))
        for number, (entry, reference) in enumerate(zip(entries, references, strict=True), 1)
        for each in entry.iter("ref", *_CITATIONS)
        if (name := each.get("id"))
    }
    content = tuple(_content(article, BodyReader(targets)))
    meta = "front/article-meta"
    years = (year_in(text_of(year)) for year in article.iterfind(f"{meta}/pub-date/year"))
    licence = article.find(f"{meta}/permissions/license")
    no_body = not text_of(article.find("body"))
    return Draft(
        title=plain_text(article.find(f"{meta}/title-group/article-title")),
        authors=tuple(_authors(article)),
        year=min(filter(None, years), default=None),
        content=content,
        references=references,
        metadata={
            "doi": text_of(article.find(f"{meta}/article-id[@pub-id-type='doi']")),
            "venue": text_of(article.find("front/journal-meta//journal-title")),
            "licence": "" if licence is None else _licence(licence),
        },
        marks_citations=any(isinstance(item, Block) and item.marks for item in content),
        warnings=("The file has no body, so only its abstract was read.",) if no_body else (),
    )


def _content(article: Element, reader: BodyReader) -> Iterator[Heading | Block]:
    abstracts = article.findall("front/article-meta/abstract")
    for abstract in [a for a in abstracts if a.get("abstract-type") not in _BLURBS] or abstracts:
        yield from reader.section(abstract, 1, "abstract", "Abstract")
    for body in article.iterfind("body"):
        yield from reader.section(body, 0, "body")
    for back in article.iterfind("back"):
        yield from reader.section(back, 0, "back")
    for floats in article.iterfind("floats-group"):
        yield from reader.section(floats, 1, "back", "Figures and tables")


def _authors(article: Element) -> Iterator[str]:
    for contributor in article.iterfind("front/article-meta/contrib-group/contrib"):
        name = next(contributor.iter(*_NAMES), None)
        if name is None or contributor.get("contrib-type", "author").lower() != "author":
            continue
        given = text_of(name.find("given-names"))
        yield f"{given} {_surname(name)}"


def _surname(name: Element) -> str:
    if name.tag == "collab":  # it may hold the list of its members
        return (name.text or "").strip() or plain_text(name)
    return text_of(name.find("surname")) or text_of(name)


def _licence(licence: Element) -> str:
    link = licence.get("{http://www.w3.org/1999/xlink}href")
    return link or text_of(licence.find("license_ref")) or licence.get("license-type", "")


def _reference(entry: Element, reference_id: str) -> Reference:
    label = text_of(entry.find("label"))
    if re.search(r"\(\d{4}[a-z]?\)", label):  # it only repeats the authors and year
        label = ""
    citations = [each for each in entry if each.tag in _CITATIONS] or sorted(
        entry.iter(*_CITATIONS), key=lambda each: each.tag != "mixed-citation"
    )[:1]
    if not citations:
        text = " ".join(text_of(each) for each in entry if each.tag != "label")
        return Reference(reference_id, text or text_of(entry), label=label)
    citation = citations[0]
    groups = citation.findall("person-group")
    by_authors = [each for each in groups if each.get("person-group-type", "author") == "author"]
    names = [name for holder in (citation, *by_authors) for name in holder if name.tag in _NAMES]
    names = names or [name for group in groups[:1] for name in group if name.tag in _NAMES]
    parsed = all(name.tag == "collab" or name.find("surname") is not None for name in names)
    titles = (citation.find(tag) for tag in ("article-title", "chapter-title", "source"))
    return Reference(
        reference_id,
        " ".join("".join(_written(each)) for each in citations),
        tuple(map(_surname, names)) if parsed else (),
        text_of(citation.find(".//year")).strip("().,").lower(),
        next(filter(None, map(plain_text, titles)), ""),
        text_of(citation.find("pub-id[@pub-id-type='doi']")),
        label,
    )


def _written(element: Element) -> Iterator[str]:
    """A reference as a reader would see it, with punctuation where the file leaves it out."""
    if element.tag not in (*_CITATIONS, "person-group", "name", "string-name", "date"):
        yield plain_text(element) or ("et al." if element.tag == "etal" else "")
        return
    gap, last = element.text or "", ""
    for child in element:
        text = "" if child.get("pub-id-type", "doi") != "doi" else "".join(_written(child)).strip()
        if text:
            if gap.strip() or not last:
                yield re.sub(r"^\s+(?=[,.;:])", "", gap)
            elif element.tag in ("name", "string-name", "date"):
                yield ", " if child.tag == "given-names" and not text.isupper() else " "
            elif child.tag in _NAMES:
                yield "; " if "," in last else ", "
            else:
                yield _BEFORE_FIELD.get(str(child.tag), " " if last[-1] in ".?!:," else ". ")
            yield text
            gap, last = "", text
        gap += child.tail or ""
    yield gap
