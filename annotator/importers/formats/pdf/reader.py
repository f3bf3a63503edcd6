"""A PDF read as a paper."""

import re
from itertools import dropwhile

from annotator.domain.document import Document
from annotator.domain.paper import Reference
from annotator.importers.assemble import assemble
from annotator.importers.draft import Block, Draft, Heading
from annotator.importers.formats.pdf.code import is_code
from annotator.importers.formats.pdf.columns import find_boxes, line_spacings
from annotator.importers.formats.pdf.credits import find_authors, find_doi, find_year
from annotator.importers.formats.pdf.flow import flow
from annotator.importers.formats.pdf.footnotes import take_note_marks, with_calls
from annotator.importers.formats.pdf.front import Front, split_front
from annotator.importers.formats.pdf.margins import without_running_heads
from annotator.importers.formats.pdf.pages import read_pages
from annotator.importers.formats.pdf.passages import Body, TextBlock, find_body, find_passages
from annotator.importers.formats.pdf.references import take_references
from annotator.importers.formats.pdf.roles import Part, assign_roles
from annotator.importers.formats.pdf.spelling import Speller, restore_ligatures
from annotator.importers.source import Source

_REVIEWS = re.compile(r"(?i)open peer review|peer review (?:history|reports?)")
_NOTE_MARKS = re.compile(r"[^\w+−-]+|[a-z]\)|1")


def read(source: Source) -> list[Document]:
    draft = read_draft(source)
    return [Document(assemble(source.id, draft), "pdf", warnings=draft.warnings)]


def read_draft(source: Source) -> Draft:
    printed = read_pages(source.data, source.limits.pages)
    restore_ligatures([line for lines in printed.pages for line in lines])
    pages = [lines for lines in without_running_heads(printed.pages) if lines]
    spacings = line_spacings(pages)
    boxes = [find_boxes(lines, spacings) for lines in pages]
    body = find_body(boxes)
    passages = find_passages(boxes, body)
    speller = Speller([line for passage in passages for line in passage.lines])
    front = split_front(passages, body, printed.title)
    rest, entries = take_references(_without_reviews(front.body, body), body)
    listed = {line for entry in entries for line in entry.lines}
    late = set(dropwhile(lambda passage: listed.isdisjoint(passage.lines), front.body))

    kept = {line for lines in pages for line in lines}
    heads = [line for lines in printed.pages[:4] for line in lines if line not in kept]
    parts = assign_roles(rest, body)
    opening = [Part("text", passage) for passage in front.abstract]
    calls = take_note_marks([*opening, *parts], rest, body, speller)
    text = {line for part in parts if part.role == "text" for line in part.passage.lines}
    text |= listed | {line for passage in front.abstract for line in passage.lines}
    imprint = [line for line in printed.pages[0] if line not in text] + heads
    ending = [line for line in pages[-1] if line not in text and line.text.startswith("doi:")]
    doi = find_doi(imprint) or find_doi(ending)
    return Draft(
        title=_title(front, printed.title, speller),
        authors=find_authors(front.byline),
        year=find_year([line for line in imprint if not is_code(line, body.font)], heads),
        content=with_calls(_content(front, parts, speller, late), calls),
        references=tuple(
            Reference(f"r{number}", speller.text(entry.lines), label=entry.label)
            for number, entry in enumerate(entries, 1)
        ),
        metadata={"doi": doi} if doi else {},
        warnings=printed.warnings,
    )


def _title(front: Front, stated: str, speller: Speller) -> str:
    """Without the marks of its footnotes, or a badge such as OPEN that is printed beside it."""
    title, raised = speller.join(front.title)
    if raised and _NOTE_MARKS.fullmatch(title, raised[-1][0]):
        title = title[: raised[-1][0]]
    title = title.rstrip("*∗⋆†‡, ")
    stated = " ".join(stated.split())
    return stated if len(stated) > 0.7 * len(title) and title.endswith(stated) else title


def _content(
    front: Front, parts: list[Part], speller: Speller, late: set[TextBlock]
) -> tuple[Heading | Block, ...]:
    body = flow(parts, speller, late)
    if not front.abstract:
        return tuple(body)
    abstract = flow([Part("text", passage) for passage in front.abstract], speller)
    untitled = [Heading("")] if body and isinstance(body[0], Block) else []
    return (Heading("Abstract", 1, "abstract"), *abstract, *untitled, *body)


def _without_reviews(passages: list[TextBlock], body: Body) -> list[TextBlock]:
    """Some journals bind the referees' reports in after the paper."""
    for index, passage in enumerate(passages):
        late = passage.page > passages[0].page + 1
        if late and passage.size > 1.1 * body.size and _REVIEWS.fullmatch(passage.text):
            return passages[:index]
    return passages
