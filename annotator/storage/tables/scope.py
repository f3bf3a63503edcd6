"""What each scheme's scope and sample take of each paper. A paper taken whole has no rows."""

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from annotator.storage.tables.base import Base


class Portion(Base):
    """Counts of a paper's units."""

    __tablename__ = "portions"

    paper_id: Mapped[int] = mapped_column(ForeignKey("papers.id"), primary_key=True)
    scheme: Mapped[str] = mapped_column(ForeignKey("schemes.name"), primary_key=True)
    in_scope: Mapped[int]
    wanted: Mapped[int]  # in scope and, if the paper is sampled, drawn
    whole: Mapped[bool]  # every unit is in scope, so only the drawn ones are listed
    sampled: Mapped[bool]
    digest: Mapped[str]  # changes with its units, so that what was derived from them can tell


class PortionUnit(Base):
    """A unit in scope."""

    __tablename__ = "portion_units"

    unit_id: Mapped[int] = mapped_column(ForeignKey("units.id"), primary_key=True)
    scheme: Mapped[str] = mapped_column(ForeignKey("schemes.name"), primary_key=True)
    paper_id: Mapped[int] = mapped_column(ForeignKey("papers.id"), index=True)
    wanted: Mapped[bool]
