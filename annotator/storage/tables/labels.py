"""Assignments, the history of labels, the current labels, and the lead's decisions."""

from datetime import datetime
from typing import Any, Literal

from sqlalchemy import ForeignKey, Index, UniqueConstraint, false
from sqlalchemy.orm import Mapped, mapped_column, relationship

from annotator.domain.label import Basis, How
from annotator.storage.tables.base import Base, Words, now
from annotator.storage.tables.papers import PaperRow
from annotator.storage.tables.people import User
from annotator.storage.tables.schemes import SchemeRow
from annotator.storage.tables.scope import Portion

# "queue" holds the units of one paper that were taken from the queue; "imported" came in a file.
AssignmentKind = Literal["paper", "queue", "practice", "imported"]
# The plan moves its own assignments until they are opened. A "check" is the plan's blind check.
Origin = Literal["hand", "plan", "check"]
AssignmentState = Literal["open", "handed_in", "closed"]


class Assignment(Base):
    """One person's work on one paper in one scheme and round. Every label belongs to one."""

    __tablename__ = "assignments"
    __table_args__ = (UniqueConstraint("user_id", "paper_id", "scheme", "round"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"))
    paper_id: Mapped[int] = mapped_column(ForeignKey("papers.id"), index=True)
    scheme: Mapped[str] = mapped_column(ForeignKey("schemes.name"))
    round: Mapped[int] = mapped_column(default=1)
    kind: Mapped[AssignmentKind] = mapped_column(Words, default="paper")
    state: Mapped[AssignmentState] = mapped_column(Words, default="open")
    origin: Mapped[Origin] = mapped_column(Words, default="hand")
    blind: Mapped[bool]
    # From here on its labels are not blind: the person had seen a suggestion or another's label.
    exposed_at: Mapped[datetime | None]
    waived: Mapped[bool] = mapped_column(default=False)  # a lead chose to look all the same
    # It was handed in incomplete, and the lead gave the paper to someone else in its place.
    replaced: Mapped[bool] = mapped_column(default=False, server_default=false())
    # It was handed in by the label that finished it, so its person's undo may still take it back.
    revocable: Mapped[bool] = mapped_column(default=False, server_default=false())
    rank: Mapped[float] = mapped_column(default=0.0)  # its place in the person's list
    labelled: Mapped[int] = mapped_column(default=0)  # labels on units that still exist
    done: Mapped[int] = mapped_column(default=0, server_default="0")  # those on wanted units
    changes: Mapped[int] = mapped_column(default=0)  # grows with every write to its labels
    last_unit_id: Mapped[int | None] = mapped_column(ForeignKey("units.id"))
    created_at: Mapped[datetime] = mapped_column(default=now)
    active_at: Mapped[datetime | None]  # last opened or labelled
    handed_in_at: Mapped[datetime | None]

    user: Mapped[User] = relationship(lazy="joined", innerjoin=True)
    paper: Mapped[PaperRow] = relationship(lazy="joined", innerjoin=True)
    scheme_row: Mapped[SchemeRow] = relationship(lazy="joined", innerjoin=True)
    portion: Mapped[Portion | None] = relationship(
        primaryjoin="and_(Assignment.paper_id == foreign(Portion.paper_id), "
        "Assignment.scheme == foreign(Portion.scheme))",
        lazy="joined",
        viewonly=True,
    )

    @property
    def total(self) -> int:
        """The units that it asks for: those of the scheme's scope, or of its sample."""
        return self.portion.wanted if self.portion else self.paper.count(self.scheme_row.unit)


class Event(Base):
    """A unit's whole state after one change. Rows are only ever added."""

    __tablename__ = "events"
    __table_args__ = (Index(None, "assignment_id", "unit_id"), Index(None, "scheme", "id"))

    id: Mapped[int] = mapped_column(primary_key=True)
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"))
    unit_id: Mapped[int] = mapped_column(ForeignKey("units.id"))
    scheme: Mapped[str] = mapped_column(ForeignKey("schemes.name"))
    label: Mapped[str | None]  # the label's id; None clears
    evidence: Mapped[dict[str, Any] | None]
    note: Mapped[str]
    unsure: Mapped[bool]
    blind: Mapped[bool]
    how: Mapped[How] = mapped_column(Words)
    shown: Mapped[str | None]  # the id of the label that was suggested on screen
    shown_by: Mapped[str | None]  # whose suggestion that was, as `Label.shown_by` says
    seconds: Mapped[float | None]
    guideline: Mapped[int | None]
    at: Mapped[datetime]


class CurrentLabel(Base):
    """The last event of each unit of an assignment."""

    __tablename__ = "labels"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    unit_id: Mapped[int] = mapped_column(ForeignKey("units.id"), primary_key=True, index=True)
    event_id: Mapped[int] = mapped_column(ForeignKey("events.id"))
    version: Mapped[int]  # how many events the unit has had
    label: Mapped[str | None]


class OperationRow(Base):
    """The answer given to an operation, so that a repeat gets it again."""

    __tablename__ = "operations"

    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    key: Mapped[str] = mapped_column(primary_key=True)
    answer: Mapped[dict[str, Any]]


class ParkedOperation(Base):
    """A well-formed operation that no longer applied, kept until someone places or dismisses it."""

    __tablename__ = "parked_operations"

    id: Mapped[int] = mapped_column(primary_key=True)
    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), index=True)
    unit_id: Mapped[int] = mapped_column(ForeignKey("units.id"))
    operation: Mapped[dict[str, Any]]
    reason: Mapped[str]
    at: Mapped[datetime] = mapped_column(default=now)
    settled_at: Mapped[datetime | None]


class Decision(Base):
    """Gold that was adjudicated or imported. A replaced decision stays, no longer current."""

    __tablename__ = "decisions"
    __table_args__ = (Index(None, "paper_id", "scheme"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    paper_id: Mapped[int] = mapped_column(ForeignKey("papers.id"))
    unit_id: Mapped[int] = mapped_column(ForeignKey("units.id"), index=True)
    scheme: Mapped[str] = mapped_column(ForeignKey("schemes.name"))
    basis: Mapped[Basis] = mapped_column(Words)
    label: Mapped[str]  # the label's id
    evidence: Mapped[dict[str, Any] | None]
    reason: Mapped[str] = mapped_column(default="")
    user_id: Mapped[int | None] = mapped_column(ForeignKey("users.id"))
    current: Mapped[bool] = mapped_column(default=True)
    at: Mapped[datetime] = mapped_column(default=now)


class Sighting(Base):
    """A person's first sight of a suggestion or of another's label on a paper."""

    __tablename__ = "sightings"

    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    paper_id: Mapped[int] = mapped_column(ForeignKey("papers.id"), primary_key=True)
    what: Mapped[str]
    at: Mapped[datetime] = mapped_column(default=now)
