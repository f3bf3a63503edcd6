"""Adding a paper. A large one takes several short writes, and the last makes it appear whole.

Until then its row is `arriving`, under a key made from all that is to be stored. Each step adds
only what is missing, so the same import goes on where one that was cut off had stopped.
"""

import hashlib
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from sqlalchemy import func, insert, select, update
from sqlalchemy.orm import Session

from annotator.domain.document import Document, Original
from annotator.domain.matching import identity_hashes, sentence_hashes
from annotator.domain.revision import whole
from annotator.revising.mismatch import mismatch
from annotator.services.core.batched_writes import LongWrite, long_write
from annotator.services.core.blindness import has_seen
from annotator.services.core.project import Project
from annotator.services.core.schemes import mark_changed
from annotator.services.core.scope import rescope
from annotator.services.importing.imported_labels import ImportedLabels, store_labels
from annotator.services.importing.imported_papers import (
    PaperChangedError,
    document_checksum,
    namesakes,
    numbered_keys,
)
from annotator.services.papers.fingerprints import add_hashes, likely_duplicate, paper_with_checksum
from annotator.services.papers.originals import current_original
from annotator.storage.chunked_files import in_parts
from annotator.storage.papers import (
    add_units,
    content_json,
    listed_columns,
    load_paper,
    unit_columns,
)
from annotator.storage.tables.base import now
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.papers import (
    OriginalFile,
    OriginalPart,
    PaperContent,
    PaperRow,
    UnitRow,
)

_BYTES_A_ROW = 2000  # are written in the time that a row takes


class NewPaper:
    """Prepares a new paper's rows outside the write lock, in the session that found it missing."""

    def __init__(self, session: Session, document: Document, training_only: bool) -> None:
        self.paper = paper = document.paper
        self.units = {key: key for key in paper.units_by_id}  # as a `Match` has them
        self.document, self.purpose = document, "training" if training_only else "corpus"
        self.checksum = document_checksum(document)
        self.identity, self.sketch = identity_hashes(paper), sentence_hashes(paper)
        self.rivals = self._rivals(session)
        self.mismatch = _mismatch_with_namesake(session, document)
        self.key = _free_key(session, paper.id)
        self.json = content_json(replace(paper, id=self.key))

    def store(self, project: Project, labels: Sequence[ImportedLabels]) -> tuple[int, Counter[str]]:
        """Gives the row's id, and what became of the labels."""
        paper, original = self.paper, self.document.original
        listed, units = listed_columns(paper, self.document.format), unit_columns(paper)
        digest = hashlib.sha256(repr((self.json, labels, original and original.name)).encode())
        digest.update(original.data if original else b"")
        with long_write(project) as write:
            paper_id = self._begin(write, f"/{digest.hexdigest()}", listed)
            _store_units(write, paper_id, units)
            if original:
                _store_original(write, paper_id, original)
            counts = store_labels(write, paper_id, labels)
            self._reveal(write.session, paper_id)
        return paper_id, counts

    def _rivals(self, session: Session) -> tuple[object, ...]:
        """A value that changes with whatever decides whether the paper is new, and its id."""
        wanted = self.paper.id
        namesake = session.scalar(select(PaperRow.revision).filter_by(key=wanted))
        same = paper_with_checksum(session, self.checksum)
        return namesake, _free_key(session, wanted), same and same.id

    def _begin(self, write: LongWrite, hidden_key: str, listed: dict[str, Any]) -> int:
        if begun := write.session.scalar(select(PaperRow.id).filter_by(key=hidden_key)):
            return begun
        write.make_room(len(self.json) // _BYTES_A_ROW)
        row = PaperRow(
            **listed,
            **dict.fromkeys(["key", "checksum", "family"], hidden_key),
            format=self.document.format,
            revision=1,
            arriving=True,
            excluded="Its import has not ended",
        )
        write.session.add(row)
        write.session.flush()
        write.session.execute(insert(PaperContent).values(paper_id=row.id, json=self.json))
        return row.id

    def _reveal(self, session: Session, paper_id: int) -> None:
        if self._rivals(session) != self.rivals:
            raise PaperChangedError
        wanted, warnings = self.paper.id, list(self.document.warnings)
        twin = likely_duplicate(session, self.identity, self.sketch)
        if self.mismatch:
            twin = next(namesakes(session, wanted))
            warnings.append(self.mismatch)
        elif self.key != wanted and not (twin and twin.key == wanted):
            warnings.append(f"Another paper already has the id {wanted}.")
        session.execute(
            update(PaperRow)
            .filter_by(id=paper_id)
            .values(
                key=self.key,
                checksum=self.checksum,
                family=twin.family if twin else self.key,
                warnings=warnings,
                purpose=self.purpose,
                arriving=False,
                excluded=None,
            )
        )
        for each in session.scalars(select(Assignment).filter_by(paper_id=paper_id, round=1)):
            if twin and has_seen(session, each.user_id, paper_id):
                each.exposed_at = now()
        add_hashes(session, paper_id, self.identity | self.sketch)
        rescope(session, paper_id)
        mark_changed(session)


def _store_units(write: LongWrite, paper_id: int, units: Sequence[dict[str, Any]]) -> None:
    for batch in write.batches(units):
        first = select(UnitRow.id).filter_by(paper_id=paper_id, key=batch[0]["key"])
        if write.session.scalar(first) is None:
            add_units(write.session, paper_id, batch)


def _store_original(write: LongWrite, paper_id: int, original: Original) -> None:
    file = current_original(write.session, paper_id)
    if file is None:
        file = OriginalFile(paper_id=paper_id, name=original.name, size=len(original.data))
        write.session.add(file)
        write.session.flush()
    file_id = file.id
    stored = select(func.count(OriginalPart.id)).filter_by(original_id=file_id)
    for number, part in enumerate(in_parts(original.data)):
        write.make_room(len(part) // _BYTES_A_ROW)
        if write.session.scalar(stored) == number:
            write.session.execute(insert(OriginalPart).values(original_id=file_id, data=part))


def _mismatch_with_namesake(session: Session, document: Document) -> str | None:
    """Why the document does not fit the stored paper of its id, if either came from a table.

    Tables hold excerpts, and two of one paper may share too little for fingerprints to tell.
    """
    namesake = next(namesakes(session, document.paper.id), None)
    if namesake is None or (document.original and current_original(session, namesake.id)):
        return None
    return mismatch(document, whole(load_paper(session, namesake.id)))


def _free_key(session: Session, wanted: str) -> str:
    keys = numbered_keys(wanted)
    return next(key for key in keys if not session.scalar(select(PaperRow.id).filter_by(key=key)))
