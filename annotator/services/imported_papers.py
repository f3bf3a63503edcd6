"""A paper that comes in a file: finding it among those stored, or else adding it."""

from collections import defaultdict
from dataclasses import replace
from itertools import count

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.domain.document import Document
from annotator.domain.matching import (
    checksum,
    identity_hashes,
    overlapping_citations,
    same_units,
    sentence_hashes,
)
from annotator.domain.mending import adopt_citations
from annotator.domain.paper import Citation
from annotator.domain.revision import whole
from annotator.services.fingerprints import add_hashes, likely_duplicate, paper_with_checksum
from annotator.services.papers import has_original
from annotator.services.revisions import new_ids, store_revision
from annotator.storage.papers import load_paper, store_paper
from annotator.storage.tables.mending import Mend, Retirement
from annotator.storage.tables.papers import OriginalFile, PaperRow, UnitRow


def document_checksum(document: Document) -> str:
    """A table's documents are often a sentence or two, so only under one id are they the same."""
    paper = document.paper
    spans = [(unit.position, unit.text) for unit in paper.citations]
    return checksum(paper, "" if document.original else repr((paper.id, spans)))


def stored_already(session: Session, document: Document) -> PaperRow | None:
    """The paper with this content, or the one of this id that has had a table's sentences."""
    if same := paper_with_checksum(session, document_checksum(document)):
        return same
    namesake = session.scalars(select(PaperRow).filter_by(key=document.paper.id)).first()
    if namesake is None:
        return None
    stored = load_paper(session, namesake.id)
    if document.original:  # as our SciXML of a paper that came in a table, or has been mended
        return namesake if checksum(stored) == checksum(document.paper) else None
    matches = same_units(document.paper, whole(stored))
    lacking = {unit.text for unit in document.paper.sentences if unit.id not in matches}
    retired = select(UnitRow.text).filter_by(paper_id=namesake.id, kind="sentence", retired=True)
    return namesake if lacking <= set(session.scalars(retired)) else None


def add_paper(session: Session, document: Document, training_only: bool) -> PaperRow:
    paper, warnings = document.paper, list(document.warnings)
    key = _free_key(session, paper.id)
    identity, sketch = identity_hashes(paper), sentence_hashes(paper)
    twin = likely_duplicate(session, identity, sketch)
    if key != paper.id and (namesake := _overlapping_namesake(session, document)):
        twin = namesake
        warnings.append(
            f"{paper.id} has only some of these sentences, so labels on the two are not compared. "
            "To make one paper, first import the whole paper, or one table with all the rows."
        )
    elif key != paper.id and not (twin and twin.key == paper.id):
        warnings.append(f"Another paper already has the id {paper.id}.")
    row = PaperRow(
        key=key,
        checksum=document_checksum(document),
        family=twin.family if twin else key,
        format=document.format,
        warnings=warnings,
        purpose="training" if training_only else "corpus",
    )
    store_paper(session, row, replace(paper, id=key))
    add_hashes(session, row.id, identity | sketch)
    if original := document.original:
        session.add(OriginalFile(paper_id=row.id, name=original.name, data=original.data))
    return row


def _overlapping_namesake(session: Session, document: Document) -> PaperRow | None:
    """Tables hold excerpts, and two of one paper may share too little for fingerprints to tell."""
    namesake = session.scalars(select(PaperRow).filter_by(key=document.paper.id)).one()
    if document.original and has_original(session, namesake.id):
        return None
    return namesake if same_units(document.paper, whole(load_paper(session, namesake.id))) else None


def _free_key(session: Session, wanted: str) -> str:
    keys = (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))
    return next(key for key in keys if not session.scalar(select(PaperRow.id).filter_by(key=key)))


def match_units(session: Session, row: PaperRow, document: Document) -> dict[str, str]:
    """The stored id of each of the document's units.

    Citations that a table gives and the paper lacks are added, unless somebody removed them.
    """
    incoming, stored = document.paper, load_paper(session, row.id)
    matches = same_units(incoming, stored)
    if not document.citations_given or len(matches) == len(incoming.units_by_id):
        return matches
    if has_original(session, row.id):  # its own citations are right, however the table cut them
        matches |= overlapping_citations(incoming, stored, matches)
    lacking = [x for x in incoming.citations if x.id not in matches and x.sentence.id in matches]
    removed = select(UnitRow.text).join(Retirement).where(UnitRow.paper_id == row.id)
    unwanted, new_id = set(session.scalars(removed)), new_ids(session, row.id)
    added: dict[str, list[Citation]] = defaultdict(list)
    for unit in lacking:
        if unit.citation and unit.text not in unwanted:
            matches[unit.id] = new_id("c")
            added[matches[unit.sentence.id]].append(replace(unit.citation, id=matches[unit.id]))
    if added:
        revision = adopt_citations(stored, added, incoming.references_by_id)
        store_revision(session, row, revision, Mend(paper_id=row.id))
    return matches
