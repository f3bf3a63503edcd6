"""The entries of reference lists, the papers that they are, and the facts that no list changes."""

from typing import Any, Literal

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column, relationship

from annotator.domain.reference_list import How
from annotator.storage.tables.base import Base, Words
from annotator.storage.tables.papers import PaperRow

MatchState = Literal["matched", "doubtful", "refused"]


class ListEntry(Base):
    """A listed paper. Those of several lists that mean the same paper share a row."""

    __tablename__ = "list_entries"

    id: Mapped[int] = mapped_column(primary_key=True)
    source: Mapped[str]  # the name of the last list that had it
    facts: Mapped[dict[str, Any]]
    files: Mapped[list[Any]]


class ListMatch(Base):
    __tablename__ = "list_matches"

    entry_id: Mapped[int] = mapped_column(ForeignKey("list_entries.id"), primary_key=True)
    paper_id: Mapped[int] = mapped_column(ForeignKey("papers.id"), primary_key=True)
    state: Mapped[MatchState] = mapped_column(Words)
    how: Mapped[How] = mapped_column(Words)
    doubt: Mapped[str] = mapped_column(default="")
    given: Mapped[dict[str, Any]] = mapped_column(default=dict)  # the entry's facts, as last used
    replaced: Mapped[dict[str, Any]] = mapped_column(default=dict)  # the paper's, before them

    entry: Mapped[ListEntry] = relationship(lazy="joined", innerjoin=True)
    paper: Mapped[PaperRow] = relationship(lazy="joined", innerjoin=True)


class TypedFact(Base):
    """A column of a paper's metadata that the lead set or cleared in a table."""

    __tablename__ = "typed_facts"

    paper_id: Mapped[int] = mapped_column(ForeignKey("papers.id"), primary_key=True)
    name: Mapped[str] = mapped_column(primary_key=True)
