"""The sentences behind a result's number, a page at a time."""

from dataclasses import dataclass

import numpy as np
from sqlalchemy.orm import Session

from annotator.domain.paging import Page
from annotator.domain.paper import Unit
from annotator.exploring.words import Piece, marked
from annotator.results.units import CountedPaper, Numbers, Units
from annotator.services.core.project import Project
from annotator.services.exploring.hidden_from_lead import record_shown, reserved_papers
from annotator.storage.papers import load_paper
from annotator.storage.tables.people import User

PAGE = 25


@dataclass(frozen=True)
class Quoted:
    paper: CountedPaper
    unit: Unit
    section: str
    pieces: list[Piece]
    label: str


@dataclass(frozen=True)
class Sentences:
    page: Page[Quoted]
    total: int  # this and `papers` take in the reserved papers
    papers: int
    reserved: int  # papers left out, since this lead may yet be given them to label blind


def sentences_of(
    project: Project, lead: User, units: Units, chosen: Numbers, page: int = 1
) -> Sentences:
    """`chosen` are the indices of units with a final label. It records what the lead is shown."""
    row_id = np.array([paper.id for paper in units.papers], np.intp)[units.paper[chosen]]
    with project.database.read() as session:
        hidden = np.isin(row_id, list(reserved_papers(session, lead)))
        shown = chosen[~hidden]
        quoted = Page(
            lambda start, stop: [_quoted(session, units, index) for index in shown[start:stop]],
            len(shown),
            page,
            PAGE,
        )
    record_shown(project, lead, {each.paper.id for each in quoted}, "results")
    return Sentences(quoted, len(chosen), len(np.unique(row_id)), len(np.unique(row_id[hidden])))


def _quoted(session: Session, units: Units, index: int) -> Quoted:
    counted, code = units.papers[units.paper[index]], int(units.label[index])
    paper = load_paper(session, counted.id)
    unit = paper.units(units.kind)[units.position[index]]
    span = (unit.citation.start, unit.citation.end) if unit.citation else (0, 0)
    return Quoted(
        counted,
        unit,
        paper.sections[unit.section].title,
        marked(unit.sentence.text, (), span),
        units.values.name(code),
    )
