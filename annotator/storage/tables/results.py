"""Each paper's settled labels as last worked out, so that results need not read every label."""

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from annotator.storage.tables.base import Base


class SettledLabels(Base):
    """Derived, and out of date once the paper's stamp differs. The bytes are arrays, which
    services/results/settled_labels.py describes."""

    __tablename__ = "settled_labels"

    scheme: Mapped[str] = mapped_column(ForeignKey("schemes.name"), primary_key=True)
    paper_id: Mapped[int] = mapped_column(ForeignKey("papers.id"), primary_key=True)
    stamp: Mapped[str]
    units: Mapped[bytes]
    sections: Mapped[bytes]
    votes: Mapped[bytes]
