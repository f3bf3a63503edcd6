"""The files that papers came in."""

from collections.abc import Iterator

from sqlalchemy import insert, select
from sqlalchemy.orm import Session

from annotator.domain.errors import NotFoundError
from annotator.services.core.papers import reachable_paper
from annotator.services.core.project import Project
from annotator.storage.chunked_files import in_parts, read_parts
from annotator.storage.tables.papers import OriginalFile, OriginalPart
from annotator.storage.tables.people import User


def current_original(session: Session, paper_id: int) -> OriginalFile | None:
    return session.scalar(select(OriginalFile).filter_by(paper_id=paper_id, replaced_by=None))


def original_file(project: Project, user: User, paper_id: int) -> OriginalFile:
    with project.database.read() as session:
        original = current_original(session, reachable_paper(session, user, paper_id).id)
    if original is None:
        raise NotFoundError("This paper came in as rows of a table, so it has no file of its own.")
    return original


def earlier_original(project: Project, mend_id: int) -> OriginalFile:
    with project.database.read() as session:
        earlier = session.scalar(select(OriginalFile).filter_by(replaced_by=mend_id))
    if earlier is None:
        raise NotFoundError("There is no such file.")
    return earlier


def original_parts(project: Project, file: OriginalFile) -> Iterator[bytes]:
    return read_parts(project.database, OriginalPart, original_id=file.id)


def original_bytes(session: Session, file_id: int) -> bytes:
    parts = select(OriginalPart.data).filter_by(original_id=file_id).order_by(OriginalPart.id)
    return b"".join(session.scalars(parts))


def replace_original(session: Session, paper_id: int, mend_id: int, name: str, data: bytes) -> None:
    if earlier := current_original(session, paper_id):
        earlier.replaced_by = mend_id
    file = OriginalFile(paper_id=paper_id, name=name, size=len(data))
    session.add(file)
    session.flush()
    for part in in_parts(data):
        session.execute(insert(OriginalPart).values(original_id=file.id, data=part))
