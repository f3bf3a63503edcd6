"""Changing a paper's title, authors, year and metadata, and knowing which the lead has typed."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.domain.paper import Paper
from annotator.importers.metadata_table import author_names
from annotator.services.core.schemes import mark_changed
from annotator.services.core.scope import rescope
from annotator.services.papers.fingerprints import add_fingerprints
from annotator.storage.papers import load_paper, store_paper
from annotator.storage.tables.mending import Mend
from annotator.storage.tables.papers import PaperRow
from annotator.storage.tables.reference_lists import TypedFact

_BYLINE = {"title", "authors", "year"}


def facts_of(
    title: str, authors: Iterable[str], year: int | None, metadata: Mapping[str, str]
) -> dict[str, str]:
    """As a row of the lead's table."""
    return {**metadata, "title": title, "authors": "; ".join(authors), "year": str(year or "")}


def stored_facts(row: PaperRow) -> dict[str, str]:
    return facts_of(row.title, row.authors, row.year, row.facts)


def store_facts(session: Session, row_id: int, values: Mapping[str, str]) -> dict[str, str]:
    """An empty value clears. Gives the earlier values of the columns that changed."""
    old = load_paper(session, row_id)
    if (new := _with_facts(old, values)) == old:
        return {}
    store_paper(session, session.get_one(PaperRow, row_id), new)
    add_fingerprints(session, row_id, new)
    rescope(session, row_id)
    mark_changed(session)
    before, after = (facts_of(x.title, x.authors, x.year, x.metadata) for x in (old, new))
    return {name: before.get(name, "") for name in values if before.get(name) != after.get(name)}


def _with_facts(paper: Paper, values: Mapping[str, str]) -> Paper:
    metadata = {**paper.metadata, **values}
    if (authors := metadata.pop("authors", None)) not in (None, "; ".join(paper.authors)):
        paper = replace(paper, authors=author_names(authors or ""))
    if (year := metadata.pop("year", None)) is not None:
        paper = replace(paper, year=int(year) if year else None)
    title = metadata.pop("title", paper.title)
    return replace(paper, title=title, metadata={k: v for k, v in metadata.items() if v})


def mark_typed(session: Session, row_id: int, names: Iterable[str]) -> None:
    for name in names:
        session.merge(TypedFact(paper_id=row_id, name=name))


def has_typed_byline(session: Session, row_id: int) -> bool:
    """Whether the title, authors or year were mended."""
    made = session.scalars(select(Mend.edit).filter_by(paper_id=row_id, status="applied"))
    return any(edit and edit["kind"] == "describe" for edit in made)


def typed_names(session: Session, row: PaperRow) -> set[str]:
    """The columns that the lead set in a table of metadata, or by mending."""
    names = set(session.scalars(select(TypedFact.name).filter_by(paper_id=row.id)))
    if has_typed_byline(session, row.id):
        names |= {name for name in _BYLINE if stored_facts(row)[name]}
    return names
