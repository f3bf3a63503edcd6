"""The log of changes to papers, and what became of the units that they retired."""

from datetime import datetime
from typing import Any, Literal

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from annotator.storage.tables.base import Base, Words, now
from annotator.storage.tables.papers import PaperRow
from annotator.storage.tables.people import User

# A proposal ends applied or declined, and a report closed.
MendStatus = Literal["applied", "proposed", "declined", "reported", "closed"]


class Mend(Base):
    """A change to a paper, or an annotator's request for one."""

    __tablename__ = "mends"

    id: Mapped[int] = mapped_column(primary_key=True)
    paper_id: Mapped[int] = mapped_column(ForeignKey("papers.id"), index=True)
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))  # None for a command
    status: Mapped[MendStatus] = mapped_column(Words, default="applied", index=True)
    edit: Mapped[dict[str, Any] | None]
    unit: Mapped[str | None]  # the key of the unit that it was about
    summary: Mapped[str]
    before: Mapped[list[Any]] = mapped_column(default=list)
    after: Mapped[list[Any]] = mapped_column(default=list)
    reversal: Mapped[dict[str, Any] | None]  # what undoes it, for as long as that can be done
    note: Mapped[str] = mapped_column(default="")
    answer: Mapped[str] = mapped_column(default="")
    decided_by: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    at: Mapped[datetime] = mapped_column(default=now)  # of the request, then of the decision

    paper: Mapped[PaperRow] = relationship(lazy="joined", innerjoin=True)
    user: Mapped[User | None] = relationship(lazy="joined", foreign_keys=user_id)
    decider: Mapped[User | None] = relationship(lazy="joined", foreign_keys=decided_by)


class Retirement(Base):
    """A unit that is gone, unless its mend is undone. Its labels stay on it for review."""

    __tablename__ = "retirements"

    unit_id: Mapped[int] = mapped_column(ForeignKey("units.id"), primary_key=True)
    mend_id: Mapped[int] = mapped_column(ForeignKey("mends.id"), index=True)
    successors: Mapped[list[Any]]  # keys
    reviewed: Mapped[bool] = mapped_column(default=False)
