"""What search and the citation index read. All of it is derived, and is made again if deleted."""

from typing import Any

from sqlalchemy import ForeignKey
from sqlalchemy.orm import Mapped, mapped_column

from annotator.storage.tables.base import Base


def _paper() -> Mapped[int]:
    return mapped_column(ForeignKey("papers.id", ondelete="CASCADE"), primary_key=True)


class Outline(Base):
    """A paper's shape. The bytes are arrays, which services/exploring/packing.py describes."""

    __tablename__ = "outlines"

    paper_id: Mapped[int] = _paper()
    revision: Mapped[int]  # the paper's, when this was made
    labels_stamp: Mapped[str]  # the state of the labels that its layers show
    model_stamp: Mapped[str]
    sections: Mapped[list[Any]]  # each one's headings, and how many sentences it has
    citations: Mapped[bytes]
    works: Mapped[bytes]
    matched: Mapped[bool]  # its references have been compared with the other papers'


class Concordance(Base):
    """A paper's words with one initial, and their places."""

    __tablename__ = "concordances"

    paper_id: Mapped[int] = _paper()
    initial: Mapped[int] = mapped_column(primary_key=True)
    block: Mapped[str]


class BibliographyEntry(Base):
    """A reference of a paper. Number 0 is the paper itself."""

    __tablename__ = "bibliography"

    paper_id: Mapped[int] = _paper()
    number: Mapped[int] = mapped_column(primary_key=True)
    words: Mapped[str]  # folded, to be searched
    reference: Mapped[str]  # as JSON


class Layer(Base):
    """A label for each unit of a paper: one assignment's, or gold and the model's."""

    __tablename__ = "layers"

    paper_id: Mapped[int] = _paper()
    scheme: Mapped[str] = mapped_column(primary_key=True)
    assignment_id: Mapped[int] = mapped_column(primary_key=True)  # 0 for gold and the model's
    version: Mapped[int]  # the scheme's, whose labels the codes count
    labels: Mapped[bytes]
    stances: Mapped[bytes]


class StoredMentions(Base):
    """What a paper says about the works that it cites."""

    __tablename__ = "mentions"

    paper_id: Mapped[int] = _paper()
    scheme: Mapped[str] = mapped_column(primary_key=True)
    json: Mapped[str]
