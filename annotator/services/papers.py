"""Finding the papers of a project."""

from sqlalchemy import select
from sqlalchemy.orm import Session, undefer

from annotator.domain.errors import NotFoundError
from annotator.domain.toml_file import nearest
from annotator.services.project import Project
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.papers import OriginalFile, PaperRow
from annotator.storage.tables.people import User


def paper_named(session: Session, key: str) -> PaperRow:
    """For leads and commands: the error offers the nearest id."""
    row = session.scalars(select(PaperRow).filter_by(key=key)).first()
    if row is None:
        keys = list(session.scalars(select(PaperRow.key)))
        hint = (
            nearest(key, keys) if len(keys) < 20 else "`annotator status --json` lists their ids."
        )
        raise NotFoundError(f"There is no paper “{key}”. {hint}")
    return row


def reachable_paper(session: Session, user: User, paper: str | int) -> PaperRow:
    """By key or row id. Leads reach every paper, and annotators those that they were given."""
    query = select(PaperRow).where(
        PaperRow.key == paper if isinstance(paper, str) else PaperRow.id == paper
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
        return list(session.scalars(select(PaperRow).order_by(PaperRow.id)))


def has_original(session: Session, paper_id: int) -> bool:
    return session.scalar(select(OriginalFile.paper_id).filter_by(paper_id=paper_id)) is not None


def original_file(project: Project, user: User, paper_id: int) -> OriginalFile:
    with project.database.read() as session:
        row = reachable_paper(session, user, paper_id)
        original = session.get(OriginalFile, row.id, options=[undefer(OriginalFile.data)])
    if original is None:
        raise NotFoundError("This paper came in as rows of a table, so it has no file of its own.")
    return original
