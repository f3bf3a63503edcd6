"""Files that are stored in parts."""

from collections.abc import Iterator

from sqlalchemy import select

from annotator.storage.database import Database
from annotator.storage.tables.jobs import JobFilePart
from annotator.storage.tables.papers import OriginalPart
from annotator.storage.tables.releases import ReleasePart

PART_BYTES = 1 << 20


def in_parts(data: bytes) -> Iterator[bytes]:
    return (data[start : start + PART_BYTES] for start in range(0, len(data), PART_BYTES))


def read_parts(
    database: Database, table: type[JobFilePart | OriginalPart | ReleasePart], **where: object
) -> Iterator[bytes]:
    """A stored file's parts, each in its own transaction, so a slow download holds none open."""
    with database.read() as session:
        part_ids = session.scalars(select(table.id).filter_by(**where).order_by(table.id)).all()
    for part_id in part_ids:
        with database.read() as session:
            data = session.scalars(select(table.data).filter_by(id=part_id)).one()
        yield data
