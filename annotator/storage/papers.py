"""Storing a paper's content, and keeping its unit rows in step with it."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from pydantic import TypeAdapter
from sqlalchemy import insert, select, update
from sqlalchemy.orm import Session

from annotator.domain.findings import ACCEPTED, finding_counts
from annotator.domain.paper import Paper, UnitKind
from annotator.domain.revision import whole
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


def listed_columns(paper: Paper, format: str) -> dict[str, Any]:
    """What a `PaperRow` says of its content."""
    return {
        "title": paper.title,
        "authors": list(paper.authors),
        "year": paper.year,
        "sentences": len(paper.sentences),
        "citations": len(paper.citations),
        "references": len(paper.references),
        "findings": finding_counts(paper, format),
        "facts": dict(paper.metadata),
    }


def content_json(paper: Paper) -> str:
    return _PAPER.dump_json(paper, exclude_defaults=True).decode()


def unit_columns(paper: Paper) -> list[dict[str, Any]]:
    return [
        {
            "key": unit.id,
            "kind": kind,
            "position": position,
            "section": paper.sections[unit.section].title,
            "text": unit.text,
            "retired": False,
        }
        for kind in _KINDS
        for position, unit in enumerate(paper.units(kind))
    ]


def add_units(session: Session, paper_id: int, units: Sequence[dict[str, Any]]) -> None:
    if units:
        session.connection().execute(insert(UnitRow).values(paper_id=paper_id), units)


def store_paper(session: Session, row: PaperRow, paper: Paper) -> None:
    """Make `paper` the row's new content. Units that it lacks are retired, never deleted.

    Units of excluded sections get retired rows, so that labels can wait on them.
    """
    columns = listed_columns(paper, row.format)
    if ACCEPTED in row.findings:
        columns["findings"][ACCEPTED] = row.findings[ACCEPTED]
    for name, value in columns.items():
        setattr(row, name, value)
    row.revision += 1
    session.execute(
        update(PaperContent).filter_by(paper_id=row.id).values(json=content_json(paper))
    )

    fresh = {each["key"]: each | {"retired": True} for each in unit_columns(whole(paper))}
    fresh |= {each["key"]: each for each in unit_columns(paper)}
    changed = []
    for stored in session.execute(select(UnitRow.__table__).filter_by(paper_id=row.id)).mappings():
        wanted = fresh.pop(stored["key"], {"retired": True})
        if differing := {name: value for name, value in wanted.items() if stored[name] != value}:
            changed.append({"id": stored["id"], **differing})
    if changed:
        session.execute(update(UnitRow), changed)
    add_units(session, row.id, list(fresh.values()))
    recount(session, row.id)
