"""Other people's models, and their predictions."""

from datetime import datetime
from typing import Any, Literal

from sqlalchemy import ForeignKey, Index, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from annotator.storage.tables.base import Base, Words, now

# "imported" predictions came in a table or through the API; a "language" model was asked for them.
ModelKind = Literal["imported", "language"]


class NamedModel(Base):
    """A model that has predictions in one scheme. It is no user, so no count of people has it."""

    __tablename__ = "named_models"
    # Stamps and runs hold a model's id, so a removed one's must not be given again.
    __table_args__ = (UniqueConstraint("scheme", "folded_name"), {"sqlite_autoincrement": True})

    id: Mapped[int] = mapped_column(primary_key=True)
    scheme: Mapped[str] = mapped_column(ForeignKey("schemes.name"))
    name: Mapped[str]
    folded_name: Mapped[str]
    kind: Mapped[ModelKind] = mapped_column(Words)
    shown: Mapped[bool] = mapped_column(default=False)  # to annotators, in the learner's place
    changes: Mapped[int] = mapped_column(default=0)  # grows with every write to its predictions
    created_at: Mapped[datetime] = mapped_column(default=now)


class PredictionRow(Base):
    """A named model's last answer for a unit."""

    __tablename__ = "predictions"
    __table_args__ = (Index(None, "paper_id", "model_id"),)

    model_id: Mapped[int] = mapped_column(ForeignKey("named_models.id"), primary_key=True)
    unit_id: Mapped[int] = mapped_column(ForeignKey("units.id"), primary_key=True)
    paper_id: Mapped[int] = mapped_column(ForeignKey("papers.id"))
    label: Mapped[str | None]  # the label's id; None where it was asked and gave no usable answer
    confidence: Mapped[float | None]
    evidence: Mapped[dict[str, Any] | None]
