"""The units that a named model could predict: as a table to fill in, and a page at a time."""

from collections.abc import Iterator
from typing import IO, Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.domain.paper import unit_id
from annotator.domain.scheme import Scheme
from annotator.exporters.registry import Format
from annotator.exporters.rows import Row, Table
from annotator.services.core.papers import paper_named
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_scheme
from annotator.services.core.scope import portion_keys
from annotator.storage.papers import load_paper
from annotator.storage.tables.papers import PaperRow

_PAGE = 1000  # units, and then the rest of the last paper
_TO_FILL = {"label": "", "confidence": None, "evidence": ""}


def write_units(project: Project, scheme_name: str, form: Format, file: IO[bytes]) -> None:
    """It holds nobody's label and no prediction, so it ends no blindness."""
    with project.database.read() as session:
        scheme = load_scheme(session, scheme_name)
        rows = (row | _TO_FILL for paper in _by_paper(session, scheme) for row in paper)
        form.module.write(Table((*_columns(scheme), *_TO_FILL), rows), file)


def page_of_units(project: Project, scheme_name: str, after: str | None) -> dict[str, Any]:
    """Those of the papers that came in after this one. `next` is None on the last page."""
    with project.database.read() as session:
        scheme, units = load_scheme(session, scheme_name), list[Row]()
        for rows in _by_paper(session, scheme, paper_named(session, after).id if after else 0):
            if len(units) >= _PAGE:
                return {"labels": scheme.names, "units": units, "next": units[-1]["document"]}
            units += rows
    return {"labels": scheme.names, "units": units, "next": None}


def _columns(scheme: Scheme) -> tuple[str, ...]:
    cited = ("citation", "start", "end") if scheme.unit == "citation" else ()
    return ("item", "document", "section", "paragraph", "text", *cited)


def _by_paper(session: Session, scheme: Scheme, after: int = 0) -> Iterator[list[Row]]:
    """The units in scope of each paper that has any and is not excluded."""
    papers = select(PaperRow.id).filter_by(excluded=None).where(PaperRow.id > after)
    for row_id in session.scalars(papers.order_by(PaperRow.id)).all():
        scope = portion_keys(session, scheme.name, row_id).scope
        if scope == frozenset():
            continue
        paper, rows = load_paper(session, row_id), []
        for unit in paper.units(scheme.unit):
            if scope is None or unit.id in scope:
                section = paper.sections[unit.section].title
                cells = [unit_id(paper.id, unit.id), paper.id, section, unit.paragraph]
                cited = [unit.text, unit.citation.start, unit.citation.end] if unit.citation else []
                values = (*cells, unit.sentence.text, *cited)
                rows.append(dict(zip(_columns(scheme), values, strict=True)))
        if rows:
            yield rows
