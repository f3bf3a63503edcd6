"""What the learner stores: models, their suggestions, and the queue of useful units."""

from datetime import datetime
from typing import Any, Literal

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from annotator.storage.tables.base import Base, Words, now

Source = Literal["full", "fold"]


class Training(Base):
    """One run of the learner on one scheme."""

    __tablename__ = "trainings"

    id: Mapped[int] = mapped_column(primary_key=True)
    scheme: Mapped[str] = mapped_column(ForeignKey("schemes.name"), index=True)
    stamp: Mapped[str]  # the state of the labels that it read
    started_at: Mapped[datetime] = mapped_column(default=now)
    alive_at: Mapped[datetime] = mapped_column(default=now)
    finished_at: Mapped[datetime | None]
    model: Mapped[str] = mapped_column(default="")
    labels: Mapped[int] = mapped_column(default=0)
    quality: Mapped[dict[str, Any] | None]
    error: Mapped[str | None]


class StoredModel(Base):
    """A scheme's last good model, and what was found with it."""

    __tablename__ = "models"

    scheme: Mapped[str] = mapped_column(ForeignKey("schemes.name"), primary_key=True)
    pickle: Mapped[bytes] = mapped_column(deferred=True)
    signature: Mapped[str]
    cue_phrases: Mapped[list[Any]] = mapped_column(default=list)
    mistakes: Mapped[list[Any]] = mapped_column(default=list)
    useful_papers: Mapped[list[Any]] = mapped_column(default=list)  # keys, most useful first
    # Every unit's guesses from the last whole training, as results/guesses.py packs them.
    held_out: Mapped[bytes | None] = mapped_column(deferred=True)


class StoredSuggestions(Base):
    """A paper's suggestions from the full model, or from the fold that left the paper out."""

    __tablename__ = "suggestions"

    paper_id: Mapped[int] = mapped_column(ForeignKey("papers.id"), primary_key=True)
    scheme: Mapped[str] = mapped_column(ForeignKey("schemes.name"), primary_key=True)
    source: Mapped[Source] = mapped_column(Words, primary_key=True)
    training_id: Mapped[int]
    model: Mapped[str]
    # Whose labels on this paper the model saw, as user ids. None stands for gold.
    saw: Mapped[list[Any]]
    shown_by: Mapped[str | None]  # what a label that is given beside them records
    json: Mapped[str] = mapped_column(deferred=True)


class QueueEntry(Base):
    """A unit that would teach the model much. The queue offers these before the others."""

    __tablename__ = "queue"

    scheme: Mapped[str] = mapped_column(ForeignKey("schemes.name"), primary_key=True)
    unit_id: Mapped[int] = mapped_column(ForeignKey("units.id"), primary_key=True)
    rank: Mapped[int]


class Lease(Base):
    """A unit that the queue gave to a person. It stays, to mark their label as queue work."""

    __tablename__ = "leases"

    user_id: Mapped[int] = mapped_column(ForeignKey("users.id"), primary_key=True)
    scheme: Mapped[str] = mapped_column(ForeignKey("schemes.name"), primary_key=True)
    unit_id: Mapped[int] = mapped_column(ForeignKey("units.id"), primary_key=True)
    at: Mapped[datetime]  # when it was last given


class StruckPhrase(Base):
    """A cue phrase, learnt from evidence, that the lead told the learner to ignore."""

    __tablename__ = "struck_phrases"

    scheme: Mapped[str] = mapped_column(ForeignKey("schemes.name"), primary_key=True)
    label: Mapped[str] = mapped_column(primary_key=True)  # the label's id
    phrase: Mapped[str] = mapped_column(primary_key=True)
