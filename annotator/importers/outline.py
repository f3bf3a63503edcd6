"""Finding the title page, abstract and reference list in a run of headings and paragraphs."""

import re
from dataclasses import replace

from annotator.domain.language import word_count
from annotator.domain.paper import Reference
from annotator.importers.byline import names_in, unraised
from annotator.importers.citations.reference_list import split_references
from annotator.importers.draft import Block, Content, Draft, Heading, without_bare
from annotator.importers.headings import (
    heading_kind,
    label_heading,
    part_named,
    run_in_label,
    section_kind,
)
from annotator.importers.normalise import clean
from annotator.importers.prose import reads_as_prose

APART = 99  # the level of a heading that we supply, which has no subsections

_AUTHORS = re.compile(r"(authors?( list)?|affiliations?|authors and affiliations):?", re.IGNORECASE)
_OVERVIEW = re.compile(r"[\d. ]*overview", re.IGNORECASE)


def outline(draft: Draft) -> Draft:
    """Fill in what the file did not state outright, and take those parts out of the text."""
    content: Content = [part for each in draft.content for part in _split_abstract(each)]
    title, content = _take_title(draft.title, content)
    authors, content = _take_title_page(content, titled=bool(title))
    references, content = _take_references(_without_addresses(content))
    return replace(
        draft,
        title=title,
        authors=draft.authors or authors,
        content=with_section_kinds(content),
        references=draft.references + references,
        marks_citations=draft.marks_citations and not (references and draft.references),
    )


def with_section_kinds(content: Content) -> tuple[Heading | Block, ...]:
    """Levels count from 1, and a subsection of back matter is back matter."""
    body = (each for each in content if isinstance(each, Heading) and each.title)
    top = min((each.level for each in body), default=1)
    result: list[Heading | Block] = []
    parent, parent_is_marked = Heading(""), False
    for each in content:
        if isinstance(each, Heading):
            apart = each.level == APART
            kind = section_kind(each.title) if each.kind == "body" else each.kind
            level = max(1, each.level - top + 1)
            level = 1 if apart else level
            if parent.kind != "body" and level > parent.level and parent_is_marked:
                each = Heading(each.title, level, parent.kind)
            else:
                each = parent = Heading(each.title, level, kind)
                parent_is_marked = not apart
        result.append(each)
    return tuple(result)


def _split_abstract(item: Heading | Block) -> Content:
    if isinstance(item, Heading):
        return [item]
    if run_in_label(item.text, "keywords") or not item.text.strip():
        return []
    if not (label := run_in_label(item.text, "abstract")):
        return [item]
    # Spaces in the label's place keep the offsets true.
    rest = replace(item, text=" " * label + item.text[label:])
    return [Heading(label_heading(item.text[:label]), APART, "abstract"), rest]


def _take_title(title: str, content: Content) -> tuple[str, Content]:
    first = content[0] if content else None
    heading = next((each for each in content if isinstance(each, Heading)), Heading(""))
    if not title and isinstance(first, Block) and _is_abstract(heading) and not first.marks:
        line, *others = unraised(first).strip().split("\n")  # a title page set by hand
        if len(line) < 300 and not line.strip().endswith("."):
            return line.strip(", "), [*map(Block, filter(str.strip, others)), *content[1:]]
    if not isinstance(first, Heading):
        return title, content
    if title:
        return title, content[clean(first.title).casefold() == clean(title).casefold() :]
    rivals = [
        each for each in content[1:] if isinstance(each, Heading) and each.level <= first.level
    ]
    byline = content[1] if len(content) > 1 else None
    stands_out = all(heading_kind(each.title) != "body" for each in rivals) or (
        isinstance(byline, Heading) and byline.level <= first.level
    )
    if part_named(first.title) or _OVERVIEW.fullmatch(first.title):
        return "", content
    if stands_out or (isinstance(byline, Block) and names_in(unraised(byline))):
        return first.title, content[1:]
    return "", content


def _take_title_page(content: Content, titled: bool) -> tuple[tuple[str, ...], Content]:
    """What stands before the first section is names and addresses, unless it reads as prose."""
    headings = (at for at, each in enumerate(content) if isinstance(each, Heading))
    end = next((at for at in headings if not _is_authors(content[at])), None)
    before_abstract = end is not None and _is_abstract(content[end])
    authors: list[str] = []
    kept: list[Heading | Block] = []
    page = content[: end if end is not None else 3]
    names: tuple[str, ...] = ()
    for each in page:
        if isinstance(each, Heading):
            continue
        follows_names = bool(names)
        lines = unraised(each).strip().split("\n")
        names = names_in(" ".join(lines)) or names_in(lines[0])
        if titled and names and (not authors or follows_names):
            authors += names
        elif not (titled and end is not None) or _is_prose(each, before_abstract):
            kept.append(each)
            names = ()
    return tuple(authors), [*kept, *content[len(page) :]]


def _without_addresses(content: Content) -> Content:
    """Some templates put them after the abstract, in a stretch with no heading."""
    kept: list[Heading | Block] = []
    untitled = False
    for each in content:
        if isinstance(each, Heading):
            untitled = not each.title
        elif untitled and not _is_prose(each, before_abstract=False):
            continue
        kept.append(each)
    # A heading with no words only ends the abstract, so it goes if another does that.
    return without_bare(kept, lambda heading: not heading.title)


def _is_authors(item: Heading | Block) -> bool:
    return isinstance(item, Heading) and bool(_AUTHORS.fullmatch(item.title.strip()))


def _is_abstract(item: Heading | Block) -> bool:
    return isinstance(item, Heading) and "abstract" in (item.kind, heading_kind(item.title))


def _is_prose(block: Block, before_abstract: bool) -> bool:
    if block.marks or block.kind != "text":
        return True
    ends_well = re.search(r"[.?!:。！？][\"”’)\]\d,–\s]{0,20}$", block.text[-40:])
    shortest = 40 if before_abstract else 2 if ends_well else 12
    return reads_as_prose(block.text) and word_count(block.text) > shortest


def _take_references(content: Content) -> tuple[tuple[Reference, ...], Content]:
    lines: list[str] = []
    kept: list[Heading | Block] = []
    inside = False
    for each in content:
        if isinstance(each, Heading):
            inside = heading_kind(each.title) == "references"
        if not inside or (
            isinstance(each, Block) and each.kind in ("caption", "footnote", "table")
        ):
            kept.append(each)
        elif isinstance(each, Block):
            lines += [*each.text.split("\n"), ""]
    return split_references(lines) if lines else (), kept
