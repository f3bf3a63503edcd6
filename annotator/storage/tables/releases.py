"""Releases: named bundles that never change."""

from datetime import datetime
from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from annotator.storage.tables.base import Base, now


class Release(Base):
    """A withdrawn release keeps its row, so that its name never comes to mean another corpus."""

    __tablename__ = "releases"

    id: Mapped[int] = mapped_column(primary_key=True)
    name: Mapped[str]
    folded_name: Mapped[str | None] = mapped_column(unique=True)  # set once all its parts are in
    created_at: Mapped[datetime] = mapped_column(default=now)
    withdrawn_at: Mapped[datetime | None]
    size: Mapped[int]
    sha256: Mapped[str]  # of the zip
    summary: Mapped[list[Any]]  # a sentence a scheme
    papers: Mapped[list[Any]]  # their ids
    people: Mapped[list[Any]]  # their names as it spells them
    card: Mapped[str] = mapped_column(deferred=True)


class ReleasePart(Base):
    """The zip, in parts, so that it is never whole in memory."""

    __tablename__ = "release_parts"

    id: Mapped[int] = mapped_column(primary_key=True)
    release_id: Mapped[int] = mapped_column(
        ForeignKey("releases.id", ondelete="CASCADE"), index=True
    )
    data: Mapped[bytes]
