"""Facts about papers, such as DOI, licence and venue, as the project has them."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.domain.scope import usual_spellings
from annotator.exporters.corpus import metadata_keys
from annotator.exporters.rows import Row, Table
from annotator.services.core.project import Project
from annotator.storage.id_lists import among
from annotator.storage.tables.papers import PaperRow

USUAL_KEYS = ("doi", "licence", "venue", "discipline")


def present_metadata(session: Session) -> dict[int, Mapping[str, str]]:
    """The metadata of all papers that are not excluded, by row id."""
    query = select(PaperRow.id, PaperRow.facts).filter_by(excluded=None).order_by(PaperRow.id)
    return dict(session.execute(query).all())


def present_papers(session: Session) -> list[PaperRow]:
    rows = session.scalars(select(PaperRow).filter_by(excluded=None))
    return sorted(rows, key=lambda row: row.key)


def metadata_table(
    session: Session,
    papers: Sequence[PaperRow],
    with_text: bool = True,
    withheld: Collection[str] = (),
) -> Table:
    """One row a paper, in the form that the lead's own table has."""
    wanted = among(PaperRow.id, [paper.id for paper in papers])
    by_id = dict(session.execute(select(PaperRow.id, PaperRow.facts).where(wanted)).all())
    facts = [by_id[paper.id] for paper in papers]
    keys = [x for x in (*USUAL_KEYS, *metadata_keys(facts, with_text)) if x not in withheld]
    columns = tuple(dict.fromkeys(("document", "title", "authors", "year", *keys)))
    rows: list[Row] = []
    for paper, known in zip(papers, facts, strict=True):
        row: Row = {**known, "document": paper.key, "title": paper.title, "year": paper.year}
        row["authors"] = "; ".join(paper.authors)
        rows.append({name: row.get(name, "") for name in columns})
    return Table(columns, rows)


def project_metadata(project: Project) -> Table:
    """The metadata table of all papers that are not excluded."""
    with project.database.read() as session:
        return metadata_table(session, present_papers(session))


def value_counts(
    session: Session, metadata: Collection[Mapping[str, str]], with_text: bool = True
) -> dict[str, Counter[str]]:
    """For each column that can choose among papers, how many papers have each value.

    `metadata` is that of all papers that are not excluded.
    """
    years = session.scalars(select(PaperRow.year).filter_by(excluded=None))
    keys = (*USUAL_KEYS, *metadata_keys(metadata, with_text))
    counts = {x: Counter(usual_spellings(one[x] for one in metadata if one.get(x))) for x in keys}
    return {"year": Counter(str(year) for year in years if year)} | counts
