"""Papers, their units and their original files."""

from datetime import datetime
from typing import Any

from sqlalchemy import BigInteger, ForeignKey, UniqueConstraint
from sqlalchemy.orm import Mapped, mapped_column

from annotator.domain.paper import UnitKind
from annotator.domain.snapshot import Purpose
from annotator.storage.tables.base import Base, Words, now


class PaperRow(Base):
    """What lists show of a paper. Its text is in `PaperContent`, so that lists stay quick."""

    __tablename__ = "papers"

    id: Mapped[int] = mapped_column(primary_key=True)
    key: Mapped[str] = mapped_column(unique=True)  # the id that people see
    title: Mapped[str]
    authors: Mapped[list[Any]]
    year: Mapped[int | None]
    sentences: Mapped[int]
    citations: Mapped[int]
    references: Mapped[int]
    revision: Mapped[int] = mapped_column(default=0)  # counts changes to the content
    checksum: Mapped[str] = mapped_column(index=True)  # of the text as first imported
    family: Mapped[str] = mapped_column(index=True)  # the key of the first of likely duplicates
    format: Mapped[str]
    warnings: Mapped[list[Any]] = mapped_column(default=list)  # the reader's, in words
    findings: Mapped[dict[str, Any]] = mapped_column(default=dict)  # what looks wrong, counted
    # A copy of the content's metadata, so that filters and tables need not read any text.
    facts: Mapped[dict[str, Any]] = mapped_column(default=dict, deferred=True)
    purpose: Mapped[Purpose] = mapped_column(Words, default="corpus")
    in_sample: Mapped[bool] = mapped_column(default=False)  # the blind reliability sample
    excluded: Mapped[str | None]  # the lead's reason; an excluded paper counts in nothing
    # An import is still storing it, or was cut off. It is excluded meanwhile, and shown nowhere.
    arriving: Mapped[bool] = mapped_column(default=False)
    created_at: Mapped[datetime] = mapped_column(default=now)

    def count(self, kind: UnitKind) -> int:
        return self.sentences if kind == "sentence" else self.citations


ARRIVED = ~PaperRow.arriving  # for any query that takes in excluded papers too
IN_CORPUS = PaperRow.excluded.is_(None) & (PaperRow.purpose == "corpus")
# Practice papers count in nothing, and training papers only teach the model.
IN_STUDY = PaperRow.excluded.is_(None) & PaperRow.purpose.in_(("corpus", "pilot"))


class PaperContent(Base):
    __tablename__ = "paper_contents"

    paper_id: Mapped[int] = mapped_column(ForeignKey("papers.id"), primary_key=True)
    json: Mapped[str]


class OriginalFile(Base):
    """A paper's file, or one that it had until a better version replaced it."""

    __tablename__ = "originals"

    id: Mapped[int] = mapped_column(primary_key=True)
    paper_id: Mapped[int] = mapped_column(ForeignKey("papers.id"), index=True)
    name: Mapped[str]
    size: Mapped[int]
    replaced_by: Mapped[int | None] = mapped_column(ForeignKey("mends.id"))


class OriginalPart(Base):
    __tablename__ = "original_parts"

    id: Mapped[int] = mapped_column(primary_key=True)
    original_id: Mapped[int] = mapped_column(ForeignKey("originals.id"), index=True)
    data: Mapped[bytes]


class UnitRow(Base):
    """Every unit that a paper has ever had. Keys are never reused, so rows are never deleted."""

    __tablename__ = "units"
    __table_args__ = (UniqueConstraint("paper_id", "key"),)

    id: Mapped[int] = mapped_column(primary_key=True)
    paper_id: Mapped[int] = mapped_column(ForeignKey("papers.id"))
    key: Mapped[str]  # such as "s12"
    kind: Mapped[UnitKind] = mapped_column(Words)
    position: Mapped[int]  # reading order among the paper's units of this kind
    section: Mapped[str]
    text: Mapped[str]
    retired: Mapped[bool] = mapped_column(default=False)  # changed, or in an excluded section


class Fingerprint(Base):
    """Hashes of a paper's title, DOI and some of its sentences, to find likely duplicates."""

    __tablename__ = "fingerprints"

    hash: Mapped[int] = mapped_column(BigInteger, primary_key=True)
    paper_id: Mapped[int] = mapped_column(ForeignKey("papers.id"), primary_key=True)
