"""What running a study records: openings, second rounds, progress, and changes to schemes."""

from datetime import date, datetime
from typing import Literal

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from annotator.storage.tables.base import Base, Words, now

Occasion = Literal["practice", "discussion"]


class Opening(Base):
    """The lead opened a paper, in one scheme, for practice or for discussion."""

    __tablename__ = "openings"

    paper_id: Mapped[int] = mapped_column(ForeignKey("papers.id"), primary_key=True)
    scheme: Mapped[str] = mapped_column(ForeignKey("schemes.name"), primary_key=True)
    occasion: Mapped[Occasion] = mapped_column(Words, primary_key=True)
    at: Mapped[datetime] = mapped_column(default=now)


class Repeat(Base):
    """The lead asked for a first round to be labelled again, this many days after its hand-in."""

    __tablename__ = "repeats"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    days: Mapped[int]


class Exemption(Base):
    """The lead let a person begin a scheme without passing its practice."""

    __tablename__ = "exemptions"

    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    scheme: Mapped[str] = mapped_column(ForeignKey("schemes.name"), primary_key=True)


class PracticeScore(Base):
    """The best that a finished attempt has scored, so that changed answers take no pass away."""

    __tablename__ = "practice_scores"

    assignment_id: Mapped[int] = mapped_column(ForeignKey("assignments.id"), primary_key=True)
    answered: Mapped[int]
    total: Mapped[int]
    right: Mapped[int]


class AcceptedGap(Base):
    """The lead chose to leave a paper with this many labels missing."""

    __tablename__ = "accepted_gaps"

    paper_id: Mapped[int] = mapped_column(ForeignKey("papers.id"), primary_key=True)
    scheme: Mapped[str] = mapped_column(ForeignKey("schemes.name"), primary_key=True)
    missing: Mapped[int]


class Tally(Base):
    """How many units a person had labelled in all by the end of a day, in UTC."""

    __tablename__ = "tallies"

    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    day: Mapped[date] = mapped_column(primary_key=True)
    labelled: Mapped[int]


class Relabelling(Base):
    """What became of a label's uses when a version of its scheme came in."""

    __tablename__ = "relabellings"

    scheme: Mapped[str] = mapped_column(ForeignKey("schemes.name"), primary_key=True)
    version: Mapped[int] = mapped_column(primary_key=True)
    label: Mapped[str] = mapped_column(primary_key=True)  # the label's id
    became: Mapped[str | None]  # another label's id, or None when they were cleared
    labels: Mapped[int]
    decisions: Mapped[int]


class SeenVersions(Base):
    """The versions of a scheme and its guideline up to which a person has read the changes."""

    __tablename__ = "seen_versions"

    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    scheme: Mapped[str] = mapped_column(ForeignKey("schemes.name"), primary_key=True)
    version: Mapped[int]
    guideline_version: Mapped[int]
