"""The lead's corrections of what a scope takes of single papers."""

from dataclasses import dataclass
from typing import Literal

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.domain.errors import UserError
from annotator.domain.paper import Paper
from annotator.domain.scope import Correction, Scope, section_names
from annotator.domain.section_kinds import with_subsections
from annotator.services.core.papers import paper_named
from annotator.services.core.scope import cited_references
from annotator.storage.papers import load_paper
from annotator.storage.tables.papers import ARRIVED, PaperRow

Part = Literal["paper", "section", "reference", "undo"]


@dataclass(frozen=True)
class Edit:
    """Take or leave out the paper, a section with its subsections, or a reference. Or undo all."""

    part: Part
    take: bool = True
    name: str = ""  # of the section as `section_names` has it, or the reference's id


def corrected(session: Session, scope: Scope, key: str, edit: Edit) -> Scope:
    paper = load_paper(session, paper_named(session, key).id)
    correction = scope.corrections.get(paper.id, Correction())
    if edit.part == "undo":
        correction = Correction()
    elif edit.part == "paper":
        correction = correction.model_copy(update={"taken": edit.take})
    elif edit.part == "section":
        if edit.name not in (names := section_names(paper)):
            raise UserError("The paper no longer has that section. Reload the page.")
        now, named = scope.sections_of(paper), set(with_subsections(paper, names.index(edit.name)))
        correction = _with_sections(correction, paper, now | named if edit.take else now - named)
    else:
        if not scope.works or edit.name not in paper.references_by_id:
            raise UserError("That reference is gone, or no work is chosen. Reload the page.")
        cited = taken_references(scope, paper)
        cited = cited | {edit.name} if edit.take else cited - {edit.name}
        correction = correction.model_copy(update={"references": tuple(sorted(cited))})
    return _with_correction(scope, paper, correction)


def taken_references(scope: Scope, paper: Paper) -> set[str]:
    """The ids of the references that count as a chosen work."""
    said = scope.corrections.get(paper.id, Correction()).references
    return cited_references(scope, paper) if said is None else set(said)


def carried_over(session: Session, old: Scope, new: Scope) -> Scope:
    """The new scope, with the corrections that it shares with the old one made to fit it.

    A corrected paper gains what a wider scope adds. Where sections or works were taken away, a
    correction may have stood for one of them, so it ends.
    """
    if (old.sections, old.works) == (new.sections, new.works):
        return new
    sections_stay = set(old.sections) <= set(new.sections) and any(old.sections) == any(
        new.sections
    )
    entries = {entry for work in new.works for entry in work.entries}
    names = {work.name for work in new.works}
    works_stay = all(x.name in names or entries.intersection(x.entries) for x in old.works)
    before, after = _uncorrected(old), _uncorrected(new)
    shared = [key for key, each in new.corrections.items() if old.corrections.get(key) == each]
    for paper_id in session.scalars(select(PaperRow.id).where(ARRIVED, PaperRow.key.in_(shared))):
        paper = load_paper(session, paper_id)
        was = old.corrections[paper.id]
        correction = Correction(taken=was.taken)
        if was.sections is not None and sections_stay:
            added = after.sections_of(paper) - before.sections_of(paper)
            correction = _with_sections(correction, paper, old.sections_of(paper) | added)
        if was.references is not None and works_stay:
            first, last = cited_references(before, paper), cited_references(after, paper)
            cited = set(was.references) - (first - last) | (last - first)
            correction = correction.model_copy(update={"references": tuple(sorted(cited))})
        new = _with_correction(new, paper, correction)
    return new


def _uncorrected(scope: Scope) -> Scope:
    return scope.model_copy(update={"corrections": {}})


def _with_sections(correction: Correction, paper: Paper, indices: set[int]) -> Correction:
    names = section_names(paper)
    return correction.model_copy(update={"sections": tuple(names[x] for x in sorted(indices))})


def _with_correction(scope: Scope, paper: Paper, correction: Correction) -> Scope:
    """Whatever only repeats the scope's own rules is no correction."""
    plain, names = _uncorrected(scope), section_names(paper)
    by_rule = {
        "taken": plain.takes_paper(paper.id, paper.year, paper.metadata),
        "sections": tuple(names[index] for index in sorted(plain.sections_of(paper))),
        "references": tuple(sorted(cited_references(plain, paper))),
    }
    same = {part: None for part, value in by_rule.items() if getattr(correction, part) == value}
    every = scope.corrections | {paper.id: correction.model_copy(update=same)}
    kept = {key: each for key, each in every.items() if each != Correction()}
    return scope.model_copy(update={"corrections": kept})
