"""Schemes and guidelines, with every version of each."""

from datetime import datetime
from typing import Literal, get_args

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from annotator.domain.paper import UnitKind
from annotator.storage.tables.base import Base, Words, now

VersionKind = Literal["scheme", "guideline"]
VERSION_KINDS: tuple[VersionKind, ...] = get_args(VersionKind)


class SchemeRow(Base):
    __tablename__ = "schemes"

    name: Mapped[str] = mapped_column(primary_key=True)
    unit: Mapped[UnitKind] = mapped_column(Words)
    version: Mapped[int] = mapped_column(default=0)
    guideline_version: Mapped[int] = mapped_column(default=0)
    # Counts what changes a snapshot apart from label events: papers, decisions, the scheme itself.
    revision: Mapped[int] = mapped_column(default=0)
    revised_at: Mapped[datetime] = mapped_column(default=now)


class Version(Base):
    __tablename__ = "versions"

    scheme: Mapped[str] = mapped_column(ForeignKey("schemes.name"), primary_key=True)
    kind: Mapped[VersionKind] = mapped_column(Words, primary_key=True)
    number: Mapped[int] = mapped_column(primary_key=True)
    text: Mapped[str]
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))  # None for a file's edit
    created_at: Mapped[datetime] = mapped_column(default=now)
