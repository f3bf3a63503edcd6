"""Finding the papers of a project."""

from collections import Counter, defaultdict
from collections.abc import Sequence

from sqlalchemy import ColumnElement, select, true
from sqlalchemy.orm import Session

from annotator.domain.errors import NotFoundError
from annotator.domain.findings import Sizes, open_concerns
from annotator.domain.paging import has_words
from annotator.domain.wording import listed, nearest
from annotator.services.core.project import Project
from annotator.storage.id_lists import among
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.papers import ARRIVED, PaperRow
from annotator.storage.tables.people import User

_DUPLICATES = 4  # named for one paper

_FIND_ID = "The Papers page lists their ids (`annotator status --json`)."


def paper_named(session: Session, key: str) -> PaperRow:
    """The paper with this id. The error offers the nearest id, so it is for leads and commands."""
    row = session.scalars(select(PaperRow).filter_by(key=key).where(ARRIVED)).first()
    if row is None:
        keys = sorted(session.scalars(select(PaperRow.key).where(ARRIVED)))
        hint = nearest(key, keys) if len(keys) < 20 else _FIND_ID
        raise NotFoundError(f"There is no paper “{key}”. {hint}")
    return row


def reachable_paper(session: Session, user: User, paper: str | int) -> PaperRow:
    """By key or row id. Leads reach every paper, and annotators those that they were given."""
    query = select(PaperRow).where(
        ARRIVED, PaperRow.key == paper if isinstance(paper, str) else PaperRow.id == paper
    )
    if not user.is_lead:
        query = query.where(PaperRow.id.in_(select(Assignment.paper_id).filter_by(user_id=user.id)))
    row = session.scalars(query).first()
    if row is None:
        raise NotFoundError("There is no such paper, or it is not assigned to you.")
    return row


def list_papers(project: Project) -> list[PaperRow]:
    """In the order in which they came in."""
    with project.database.read() as session:
        return list(session.scalars(select(PaperRow).where(ARRIVED).order_by(PaperRow.id)))


def with_words(session: Session, words: str) -> ColumnElement[bool]:
    """Papers with all the words in their id, title, authors or year. SQLite folds only ASCII."""
    if not words.strip():
        return true()
    about = select(PaperRow.id, PaperRow.authors, PaperRow.key, PaperRow.title, PaperRow.year)
    rows = session.execute(about)
    return among(
        PaperRow.id, [x for x, authors, *rest in rows if has_words(words, *authors, *rest)]
    )


def concerns(session: Session, rows: Sequence[PaperRow]) -> dict[int, list[str]]:
    """What is worth a look in each paper, in words."""
    twins = duplicates(session, rows)
    return {
        row.id: [
            *(f"Likely a duplicate of {listed(keys)}." for keys in [twins[row.id]] if keys),
            *reading_concerns(row),
        ]
        for row in rows
    }


def reading_concerns(row: PaperRow) -> list[str]:
    """Those of the `concerns` that are about how it was read."""
    return open_concerns(row.warnings, row.findings, sizes_of(row))


def sizes_of(row: PaperRow) -> Sizes:
    return Sizes(row.sentences, row.citations, row.references)


def doubtful_papers(session: Session) -> list[int]:
    """The row ids of the included papers that have `concerns`."""
    sizes = PaperRow.sentences, PaperRow.citations, PaperRow.references
    query = select(PaperRow.id, PaperRow.family, PaperRow.warnings, PaperRow.findings, *sizes)
    rows = session.execute(query.filter_by(excluded=None)).all()
    families = Counter(row.family for row in rows)
    return [
        row
        for row, family, warnings, found, *counts in rows
        if families[family] > 1 or open_concerns(warnings, found, Sizes(*counts))
    ]


def duplicates(session: Session, rows: Sequence[PaperRow]) -> dict[int, list[str]]:
    """For each paper, the ids of some likely duplicates that are not excluded."""
    query = select(PaperRow.family, PaperRow.key).filter_by(excluded=None).order_by(PaperRow.id)
    related = select(PaperRow.family).where(among(PaperRow.id, [row.id for row in rows]))
    query = query.where(PaperRow.family.in_(related))
    families = defaultdict(list)
    for family, key in session.execute(query):
        families[family].append(key)
    return {
        row.id: [key for key in families[row.family][: _DUPLICATES + 1] if key != row.key]
        for row in rows
    }
