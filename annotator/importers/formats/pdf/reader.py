"""A PDF read as a paper."""

import re
from dataclasses import replace
from itertools import dropwhile

from annotator.domain.document import Document
from annotator.domain.errors import UserError
from annotator.domain.paper import Reference
from annotator.domain.printed.letters import by_page
from annotator.domain.printed.placing import with_pages
from annotator.importers.assemble import assemble
from annotator.importers.draft import Block, Draft, Heading
from annotator.importers.formats.pdf.code import is_code
from annotator.importers.formats.pdf.credits import find_authors, find_doi, find_year
from annotator.importers.formats.pdf.flow import flow
from annotator.importers.formats.pdf.footnotes import are_footnotes, take_note_marks, with_calls
from annotator.importers.formats.pdf.front import Front, split_front
from annotator.importers.formats.pdf.holes import with_holes_filled
from annotator.importers.formats.pdf.losses import loss_warnings
from annotator.importers.formats.pdf.margins import without_running_heads
from annotator.importers.formats.pdf.pages import read_pages
from annotator.importers.formats.pdf.passages import Body, TextBlock, find_passages
from annotator.importers.formats.pdf.references import take_references
from annotator.importers.formats.pdf.roles import Part, assign_roles
from annotator.importers.formats.pdf.spelling import Speller, restore_ligatures
from annotator.importers.formats.pdf.symbols import symbol_warnings
from annotator.importers.formats.pdf.title import spell_title
from annotator.importers.formats.pdf.tracking import with_whole_words
from annotator.importers.literal import is_literal
from annotator.importers.source import Source

_REVIEWS = re.compile(r"(?i)open peer review|peer review (?:history|reports?)")


def read(source: Source) -> list[Document]:
    draft, letters = _read_draft(source)
    paper = with_pages(assemble(source.id, draft), letters)
    return [Document(paper, "pdf", warnings=(*draft.warnings, *symbol_warnings(paper)))]


def _read_draft(source: Source) -> tuple[Draft, tuple[str, ...]]:
    """Also the letters of each page."""
    printed = read_pages(source.data, source.limits.pages)
    restore_ligatures([line for lines in printed.pages for line in lines])
    inner = [lines for lines in without_running_heads(printed.pages) if lines]
    if not inner:
        raise UserError("it has no text but its page numbers or running heads.")
    pages = inner
    if not is_literal():
        pages = with_holes_filled([list(map(with_whole_words, lines)) for lines in inner])
    passages, body = find_passages(pages)
    speller = Speller([line for passage in passages for line in passage.lines])
    front = split_front(passages, body, printed.title)
    own = _without_reviews(front.body, body)
    rest, entries = take_references(own, body)
    if are_footnotes(entries, rest, body):
        rest, entries = own, []
    listed = {line for entry in entries for line in entry.lines}
    late = set(dropwhile(lambda passage: listed.isdisjoint(passage.lines), front.body))

    kept = {line for lines in inner for line in lines}
    heads = [line for lines in printed.pages[:4] for line in lines if line not in kept]
    parts = assign_roles(rest, body)
    opening = [Part("text", passage) for passage in front.abstract]
    calls = take_note_marks([*opening, *parts], rest, body, speller)
    text = {line for part in parts if part.role == "text" for line in part.passage.lines}
    text |= listed | {line for passage in front.abstract for line in passage.lines}
    first = [line for line in printed.pages[0] if line not in kept] + pages[0]
    imprint = [line for line in sorted(first, key=lambda x: x.y) if line not in text] + heads
    ending = [line for line in pages[-1] if line not in text and line.text.startswith("doi:")]
    doi = find_doi(imprint) or find_doi(ending)
    draft = Draft(
        title=spell_title(front.title, front.subtitle, printed.title, speller),
        authors=find_authors(front.byline),
        year=find_year([line for line in imprint if not is_code(line, body.font)], heads),
        content=with_calls(_content(front, parts, speller, late), calls),
        references=tuple(
            Reference(f"r{number}", speller.text(entry.lines), label=entry.label)
            for number, entry in enumerate(entries, 1)
        ),
        metadata={"doi": doi} if doi else {},
        warnings=(*printed.warnings, *loss_warnings(front.unread + own, parts, entries, body)),
    )
    return draft, by_page((line.page, line.text) for each in passages for line in each.lines)


def _content(
    front: Front, parts: list[Part], speller: Speller, late: set[TextBlock]
) -> tuple[Heading | Block, ...]:
    body = flow(parts, speller, late)
    if not front.abstract:
        return tuple(body)
    abstract = flow([Part("text", passage) for passage in front.abstract], speller)
    untitled = [Heading("")] if body and isinstance(body[0], Block) else []
    # A further abstract is a translation.
    body = [replace(x, kind="back") if x.kind == "abstract" else x for x in body]
    return (Heading("Abstract", 1, "abstract"), *abstract, *untitled, *body)


def _without_reviews(passages: list[TextBlock], body: Body) -> list[TextBlock]:
    """Some journals bind the referees' reports in after the paper."""
    for index, passage in enumerate(passages):
        late = passage.page > passages[0].page + 1
        if late and passage.size > 1.1 * body.size and _REVIEWS.fullmatch(passage.text):
            return passages[:index]
    return passages
