"""How many units of each paper call for the lead's decision, as last counted."""

from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from annotator.storage.tables.base import Base


class CaseCounts(Base):
    """Derived from the labels and decisions, and out of date once the paper's stamp differs."""

    __tablename__ = "case_counts"

    scheme: Mapped[str] = mapped_column(ForeignKey("schemes.name"), primary_key=True)
    paper_id: Mapped[int] = mapped_column(ForeignKey("papers.id"), primary_key=True)
    stamp: Mapped[str]
    counts: Mapped[dict[str, Any]]
