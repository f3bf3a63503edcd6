"""Recognising a paper that the project has, or has had, or nearly has."""

from collections import Counter

from sqlalchemy import insert, select
from sqlalchemy.orm import Session

from annotator.domain.matching import checksum_hash, identity_hashes, sentence_hashes
from annotator.domain.paper import Paper
from annotator.services.papers.originals import original_bytes
from annotator.storage.tables.papers import Fingerprint, OriginalFile, PaperRow

_SHARED_SENTENCES = 0.3  # of a paper's sketch, to make it a likely duplicate


def add_fingerprints(session: Session, paper_id: int, paper: Paper) -> None:
    """Store the paper's fingerprints. Earlier ones stay, since a file like them may still come."""
    add_hashes(session, paper_id, identity_hashes(paper) | sentence_hashes(paper))


def add_hashes(session: Session, paper_id: int, hashes: set[int]) -> None:
    known = select(Fingerprint.hash).where(Fingerprint.hash.in_(hashes))
    if new := hashes - set(session.scalars(known.filter_by(paper_id=paper_id))):
        rows = [{"hash": each, "paper_id": paper_id} for each in new]
        session.connection().execute(insert(Fingerprint), rows)


def paper_with_checksum(session: Session, checksum: str) -> PaperRow | None:
    """The paper that came in with this content, as its first version or a better one."""
    as_better = select(PaperRow).join(Fingerprint).filter_by(hash=checksum_hash(checksum))
    as_first = select(PaperRow).filter_by(checksum=checksum)
    return session.scalars(as_better).first() or session.scalars(as_first).first()


def paper_with_file(session: Session, data: bytes) -> PaperRow | None:
    """The paper that came in this very file, however the file was read at the time."""
    alike = select(OriginalFile.id, PaperRow).join(PaperRow, PaperRow.id == OriginalFile.paper_id)
    alike = alike.where(OriginalFile.size == len(data), PaperRow.arriving.is_not(True))
    for file_id, row in session.execute(alike.order_by(OriginalFile.id)).all():
        if original_bytes(session, file_id) == data:
            found: PaperRow = row
            return found
    return None


def likely_duplicate(session: Session, identity: set[int], sketch: set[int]) -> PaperRow | None:
    shared: Counter[int] = Counter()
    found = select(Fingerprint.hash, Fingerprint.paper_id)
    for each, paper_id in session.execute(found.where(Fingerprint.hash.in_(identity | sketch))):
        shared[paper_id] += len(sketch) + 2 if each in identity else 1
    for paper_id, number in shared.most_common(1):
        if number >= max(2, _SHARED_SENTENCES * len(sketch)):
            return session.get(PaperRow, paper_id)
    return None
