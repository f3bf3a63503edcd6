"""A paper that comes in a file: finding it among those stored, and adding to it."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.domain.document import Document
from annotator.domain.matching import checksum, overlapping_citations, same_units
from annotator.domain.mending import adopt_citations
from annotator.domain.paper import Citation, Paper
from annotator.domain.revision import Revision, whole
from annotator.services.courtesy import long_write
from annotator.services.fingerprints import paper_with_checksum
from annotator.services.imported_labels import Labelling, store_labels
from annotator.services.originals import current_original
from annotator.services.project import Project
from annotator.services.revisions import new_ids, store_revision
from annotator.storage.papers import load_paper
from annotator.storage.tables.mending import Mend, Retirement
from annotator.storage.tables.papers import PaperRow, UnitRow


class OvertakenError(Exception):
    """The stored papers have changed since they were compared with a document."""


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


@dataclass(frozen=True)
class Match:
    """How a document fits the stored paper of which it is another reading."""

    row: PaperRow
    paper: Paper  # as it is once it has the citations that the document adds
    units: dict[str, str]  # the stored id of each of the document's
    revision: Revision | None = None

    def store(self, project: Project, labels: Sequence[Labelling]) -> tuple[int, Counter[str]]:
        """Gives the row's id, and what became of the labels."""
        if not labels and not self.revision:
            return self.row.id, Counter()
        with long_write(project, sum(len(each.changes) for each in labels)) as write:
            row = write.session.get_one(PaperRow, self.row.id)
            if row.revision != self.row.revision:
                raise OvertakenError
            if self.revision:
                store_revision(write.session, row, self.revision, Mend(paper_id=row.id))
            return row.id, store_labels(write, row.id, labels)


def match(session: Session, row: PaperRow, document: Document) -> Match:
    """Citations that a table gives and the paper lacks are added, unless somebody removed them."""
    incoming, stored = document.paper, load_paper(session, row.id)
    matches = same_units(incoming, stored)
    if not document.citations_given or len(matches) == len(incoming.units_by_id):
        return Match(row, stored, matches)
    if current_original(session, row.id):  # its own citations are right, however the table cut them
        matches |= overlapping_citations(incoming, stored, matches)
    lacking = [x for x in incoming.citations if x.id not in matches and x.sentence.id in matches]
    removed = select(UnitRow.text).join(Retirement).where(UnitRow.paper_id == row.id)
    unwanted, new_id = set(session.scalars(removed)), new_ids(session, row.id)
    added: dict[str, list[Citation]] = defaultdict(list)
    for unit in lacking:
        if unit.citation and unit.text not in unwanted:
            matches[unit.id] = new_id("c")
            added[matches[unit.sentence.id]].append(replace(unit.citation, id=matches[unit.id]))
    if not added:
        return Match(row, stored, matches)
    revision = adopt_citations(stored, added, incoming.references_by_id)
    return Match(row, revision.paper, matches, revision)
