"""Storing a paper's content, and keeping its unit rows in step with it."""

from functools import lru_cache

from pydantic import TypeAdapter
from sqlalchemy import insert, select
from sqlalchemy.orm import Session

from annotator.domain.findings import finding_counts
from annotator.domain.paper import Paper, UnitKind
from annotator.storage.history import recount
from annotator.storage.tables.papers import PaperContent, PaperRow, UnitRow

_PAPER = TypeAdapter(Paper)
_KINDS: tuple[UnitKind, ...] = ("sentence", "citation")


def load_paper(session: Session, paper_id: int) -> Paper:
    query = select(PaperContent.json).where(PaperContent.paper_id == paper_id)
    return _parse(session.scalars(query).one())


@lru_cache(maxsize=24)
def _parse(json: str) -> Paper:
    return _PAPER.validate_json(json)


def unit_ids(session: Session, paper_id: int) -> dict[str, int]:
    """The row id of each unit that the paper has or has had, by key."""
    rows = session.execute(select(UnitRow.key, UnitRow.id).where(UnitRow.paper_id == paper_id))
    return dict(rows.all())


def store_paper(session: Session, row: PaperRow, paper: Paper) -> None:
    """Make `paper` the row's content. Units that it lacks are retired, never deleted."""
    row.title, row.authors, row.year = paper.title, list(paper.authors), paper.year
    row.sentences, row.citations = len(paper.sentences), len(paper.citations)
    row.references, row.findings = len(paper.references), finding_counts(paper, row.format)
    row.revision = (row.revision or 0) + 1
    session.add(row)
    session.flush()
    json = _PAPER.dump_json(paper, exclude_defaults=True).decode()
    session.merge(PaperContent(paper_id=row.id, json=json))

    fresh = {
        unit.id: {
            "paper_id": row.id,
            "key": unit.id,
            "kind": kind,
            "position": position,
            "section": paper.sections[unit.section].title,
            "text": unit.text,
        }
        for kind in _KINDS
        for position, unit in enumerate(paper.units(kind))
    }
    for stored in session.scalars(select(UnitRow).where(UnitRow.paper_id == row.id)):
        values = fresh.pop(stored.key, None)
        stored.retired = values is None
        for name, value in (values or {}).items():
            setattr(stored, name, value)
    session.flush()
    if fresh:
        session.connection().execute(insert(UnitRow), list(fresh.values()))
    if row.revision > 1:
        recount(session, row.id)
