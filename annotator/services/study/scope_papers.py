"""What a scope takes of single papers, why it misses one, and what might put that right."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from annotator.domain.paging import Page
from annotator.domain.paper import Paper, Reference, UnitKind
from annotator.domain.scope import Correction, Scope, paper_value, section_names
from annotator.domain.section_kinds import with_subsections
from annotator.services.core.papers import paper_named
from annotator.services.core.project import Project
from annotator.services.core.schemes import scheme_row
from annotator.services.core.scope import load_scope
from annotator.services.study.scope_corrections import taken_references
from annotator.services.study.scope_sizes import PaperSize, ScopeSizes
from annotator.storage.papers import load_paper

_OFFERED = 4  # sections or references beside a missed paper
_NO_LIST = "No reference list was found in it."


class Heading(NamedTuple):
    name: str  # as `section_names` has it
    title: str
    level: int
    start: str  # its first sentence
    units: int  # with those of its subsections
    taken: bool
    is_abstract: bool


@dataclass(frozen=True)
class ScopedPaper:
    paper: Paper
    units: int
    is_taken: bool  # by its metadata, or by the lead's word
    is_corrected: bool
    has_works: bool
    headings: list[Heading]
    cited: list[Reference]  # those that count as a chosen work
    citations: Mapping[str | None, int]  # by reference
    why: str = ""  # it has no units
    offered_sections: tuple[Heading, ...] = ()
    offered_references: tuple[Reference, ...] = ()


def describe_papers(
    project: Project, sizes: ScopeSizes, rows: Page[PaperSize]
) -> Page[ScopedPaper]:
    with project.database.read() as session:
        return rows.map(
            lambda x: _scoped(sizes.scope, load_paper(session, x.id), sizes.scheme.unit)
        )


def describe_paper(project: Project, scheme: str, key: str) -> ScopedPaper:
    with project.database.read() as session:
        paper = load_paper(session, paper_named(session, key).id)
        return _scoped(load_scope(session, scheme), paper, scheme_row(session, scheme).unit)


def _scoped(scope: Scope, paper: Paper, kind: UnitKind) -> ScopedPaper:
    is_taken = scope.takes_paper(paper.id, paper.year, paper.metadata)
    cited = taken_references(scope, paper) if scope.works else set()
    units = len(scope.units_of(paper, kind, cited)) if is_taken else 0
    headings = _headings(scope, paper, kind, cited)
    citations = Counter(unit.citation.reference for unit in paper.citations if unit.citation)
    references = [each for each in paper.references if each.id in cited]
    states = (is_taken, paper.id in scope.corrections, bool(scope.works))
    found = (paper, units, *states, headings, references, citations)
    if units:
        return ScopedPaper(*found)
    if not is_taken:
        return ScopedPaper(*found, why=_why_not_taken(scope, paper))
    if not paper.units(kind):
        return ScopedPaper(*found, why=f"No {kind} was found in it.")
    if scope.works and not references:
        why = "No entry of its reference list matches." if paper.references else _NO_LIST
        return ScopedPaper(*found, why=why, offered_references=_alike(scope, paper, citations))
    if scope.works and not any(citations[each] for each in cited):
        return ScopedPaper(
            *found, why="It lists the work, but no citation in its text points there."
        )
    others = [each for each in headings if each.units]
    if not others:
        return ScopedPaper(*found, why="It has no formal citation that fits.")
    top = min(each.level for each in others)
    body = [each for each in others if each.level == top and not each.is_abstract]
    offered = tuple(body or others)[:_OFFERED]
    return ScopedPaper(*found, why=_why_no_section(scope, paper, kind), offered_sections=offered)


def _headings(scope: Scope, paper: Paper, kind: UnitKind, cited: set[str]) -> list[Heading]:
    """The sections that have sentences, each with the units that taking it would bring."""
    anywhere = Scope(works=scope.works, formal_only=scope.formal_only)
    units = Counter(unit.section for unit in anywhere.units_of(paper, kind, cited))
    starts = {unit.section: unit.text for unit in reversed(paper.sentences)}
    taken, headings = scope.sections_of(paper), []
    for index, (name, section) in enumerate(zip(section_names(paper), paper.sections, strict=True)):
        below = with_subsections(paper, index)
        if any(each in starts for each in below):
            title, start = section.title or "Text with no heading", starts.get(index, "")
            count = sum(units[each] for each in below)
            states = (index in taken, section.kind == "abstract")
            headings.append(Heading(name, title, section.level, start, count, *states))
    return headings


def _why_not_taken(scope: Scope, paper: Paper) -> str:
    if scope.corrections.get(paper.id, Correction()).taken is False:
        return "You left it out."
    column = next(
        column
        for column, values in scope.metadata.items()
        if not Scope(metadata={column: values}).takes_paper(paper.id, paper.year, paper.metadata)
    )
    return f"Its {column} is {paper_value(column, paper.year, paper.metadata) or 'not known'}."


def _why_no_section(scope: Scope, paper: Paper, kind: UnitKind) -> str:
    if scope.sections_of(paper):
        return f"The sections taken have no {kind}{' that fits' * bool(scope.works)}."
    if scope.corrections.get(paper.id, Correction()).sections is not None:
        return "You left out all its sections."
    if not any(section.title for section in paper.sections if section.kind == "body"):
        return "Its text has no headings, so nothing shows where a section ends."
    return f"No section was recognised as {' or '.join(scope.sections)}."


def _alike(scope: Scope, paper: Paper, cited: Mapping[str | None, int]) -> tuple[Reference, ...]:
    """The cited references that have a chosen work's first author."""
    names = {x.authors[0].casefold() for work in scope.works for x in work.entries if x.authors}
    alike = (
        each
        for each in paper.references
        if each.id in cited and names.intersection(map(str.casefold, each.authors[:1]))
    )
    return tuple(alike)[:_OFFERED]
