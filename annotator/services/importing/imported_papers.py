"""A paper that comes in a file: finding it among those stored, and adding to it."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import count

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.domain.document import Document
from annotator.domain.matching import checksum, overlapping_citations, same_units, same_words
from annotator.domain.paper import Citation, Paper
from annotator.domain.revision import Revision, fresh_ids, whole
from annotator.domain.stand_ins import is_stand_in
from annotator.revising.adopting import adopt_citations
from annotator.revising.joining import can_join, join
from annotator.services.core.batched_writes import long_write
from annotator.services.core.project import Project
from annotator.services.importing.imported_labels import ImportedLabels, store_labels
from annotator.services.papers.fingerprints import (
    add_fingerprints,
    paper_with_checksum,
    paper_with_file,
)
from annotator.services.papers.originals import current_original, replace_original
from annotator.services.papers.revisions import store_revision
from annotator.storage.papers import load_paper, unit_ids
from annotator.storage.tables.labels import CurrentLabel, Decision
from annotator.storage.tables.mending import Mend, Retirement
from annotator.storage.tables.papers import PaperRow, UnitRow


class PaperChangedError(Exception):
    """The stored papers have changed since they were compared with a document."""


def document_checksum(document: Document) -> str:
    """The checksum by which a document is known again.

    For a table's document it covers the id too, since two short ones may have the same text.
    """
    paper = document.paper
    spans = [(unit.position, unit.text) for unit in paper.citations]
    return checksum(paper, "" if document.original else repr((paper.id, spans)))


def namesakes(session: Session, paper_id: str) -> Iterator[PaperRow]:
    """The paper with this id, and then those that got a number because it was taken."""
    for key in numbered_keys(paper_id):
        if (row := session.scalars(select(PaperRow).filter_by(key=key)).first()) is None:
            return
        yield row


def numbered_keys(wanted: str) -> Iterator[str]:
    return (wanted if number == 1 else f"{wanted}-{number}" for number in count(1))


def stored_already(session: Session, document: Document) -> PaperRow | None:
    """The paper with this content or file, or one of this id that the document is a part of."""
    same = paper_with_checksum(session, document_checksum(document))
    if same is None and document.original:
        same = paper_with_file(session, document.original.data)
    # Two papers of one project may have the same words, as when each is one row of a table.
    if same and not (document.exported and same.format == "scixml"):
        return same
    rows = namesakes(session, document.paper.id)
    return next((row for row in rows if row is same or _takes(session, row, document)), None)


def _takes(session: Session, row: PaperRow, document: Document) -> bool:
    stored, retired = load_paper(session, row.id), _retired(session, row.id)
    if _joins(stored, document, retired):
        return True
    if document.original:  # as our SciXML of a paper that has been mended
        return checksum(stored) == checksum(document.paper)
    if row.format == document.format and not document.rows and same_words(stored, document.paper):
        return True  # one of a file's many papers, which an earlier reader divided otherwise
    return lacking_sentences(stored, document) <= set(retired.values())


def _retired(session: Session, paper_id: int) -> dict[str, str]:
    """The text of each unit that was changed or is in an excluded section, by id."""
    query = select(UnitRow.key, UnitRow.text).filter_by(paper_id=paper_id, retired=True)
    return dict(session.execute(query).all())


def _joins(stored: Paper, document: Document, retired: Mapping[str, str]) -> bool:
    unchanged = all(retired.get(x.id, x.text) == x.text for x in document.paper.sentences)
    return unchanged and can_join(stored, document, retired)


def lacking_sentences(stored: Paper, document: Document) -> set[str]:
    matches = same_units(document.paper, whole(stored))
    return {unit.text for unit in document.paper.sentences if unit.id not in matches}


@dataclass(frozen=True)
class StoredMatch:
    """How a document fits the stored paper of which it is another reading."""

    row: PaperRow
    paper: Paper  # as it is once it has what the document adds
    units: dict[str, str]  # the stored id of each of the document's
    revision: Revision | None = None
    moves: Mapping[str, str] | None = None  # the units that take retired ones' labels
    file: Document | None = None  # whose original, if it has one, becomes the paper's

    def store(self, project: Project, labels: Sequence[ImportedLabels]) -> tuple[int, Counter[str]]:
        """Gives the row's id, and what became of the labels."""
        if not labels and not self.revision:
            return self.row.id, Counter()
        with long_write(project, sum(len(each.changes) for each in labels)) as write:
            row = write.session.get_one(PaperRow, self.row.id)
            if row.revision != self.row.revision:
                raise PaperChangedError
            if self.revision:
                self._revise(write.session, row, self.revision)
            return row.id, store_labels(write, row.id, labels)

    def _revise(self, session: Session, row: PaperRow, revision: Revision) -> None:
        entry, original = Mend(paper_id=row.id), self.file and self.file.original
        if self.file and original:
            row.format = self.file.format
        store_revision(session, row, revision, entry, self.moves)
        add_fingerprints(session, row.id, revision.paper)
        if original:
            replace_original(session, row.id, entry.id, original.name, original.data)


def match(session: Session, row: PaperRow, document: Document) -> StoredMatch:
    stored, retired = load_paper(session, row.id), _retired(session, row.id)
    if _joins(stored, document, retired):
        return _match_by_ids(session, row, stored, document, retired)
    return _match_by_words(session, row, stored, document)


def _match_by_ids(
    session: Session, row: PaperRow, stored: Paper, document: Document, retired: Mapping[str, str]
) -> StoredMatch:
    # Stand-ins that an earlier import took out come back if the exporting project labelled them.
    dropped = select(UnitRow.key).filter_by(paper_id=row.id).join(Retirement).join(Mend)
    listed = {x.id: x.text for x in document.paper.citations if document.citations_given}
    by_import = filter(is_stand_in, session.scalars(dropped.where(Mend.unit.is_(None))))
    gone = retired.keys() - {key for key in by_import if listed.get(key) == retired.get(key)}
    revision = join(stored, document, gone, in_use=_are_stand_ins_in_use(session, row.id))
    paper = revision.paper
    units = {key: key for key in document.paper.units_by_id if key in paper.units_by_id}
    if paper == stored:
        return StoredMatch(row, stored, units)
    file = None if current_original(session, row.id) else document
    return StoredMatch(row, paper, units, revision, _same_spans(stored, revision), file)


def _are_stand_ins_in_use(session: Session, paper_id: int) -> bool:
    """Whether anybody has labelled one, or has mended the paper."""
    citations = select(UnitRow.key).filter_by(paper_id=paper_id, kind="citation", retired=False)
    worked_on = (citations.join(x, x.unit_id == UnitRow.id) for x in (CurrentLabel, Decision))
    mended = select(Mend.id).where(Mend.paper_id == paper_id, Mend.unit.is_not(None))
    return session.scalar(mended.limit(1)) is not None or any(
        is_stand_in(key) for query in worked_on for key in session.scalars(query)
    )


def _same_spans(stored: Paper, revision: Revision) -> dict[str, str]:
    """For each retired citation, its successor, where just one has exactly the same words."""
    old, new = whole(stored).units_by_id, whole(revision.paper).units_by_id
    claims = Counter(revision.successors.values())  # the members of a range cannot be told apart
    return {
        key: heirs[0]
        for key, heirs in revision.successors.items()
        if len(heirs) == claims[heirs] == 1 and old[key].text == new[heirs[0]].text
    }


def _match_by_words(
    session: Session, row: PaperRow, stored: Paper, document: Document
) -> StoredMatch:
    """Citations that a file lists and the paper lacks are added, unless somebody removed them."""
    incoming = document.paper
    matches = same_units(incoming, stored)
    if not document.citations_given:
        return StoredMatch(row, stored, matches)
    given: dict[str, list[Citation]] = defaultdict(list)
    if current_original(session, row.id):  # its own citations are right, however the table cut them
        matches |= overlapping_citations(incoming, stored, matches)
    else:  # those that were found in a table's text have no reference yet
        for unit in incoming.citations:
            twin = stored.units_by_id.get(matches.get(unit.id, ""))
            if unit.citation and twin and _says_more(unit.citation, twin.citation):
                given[twin.sentence.id].append(replace(unit.citation, id=twin.id))
    lacking = [x for x in incoming.citations if x.id not in matches and x.sentence.id in matches]
    removed = select(UnitRow.key, UnitRow.text).join(Retirement).where(UnitRow.paper_id == row.id)
    unwanted = {text for key, text in session.execute(removed) if not is_stand_in(key)}
    used = {*unit_ids(session, row.id), *whole(stored).units_by_id}
    new_id = fresh_ids([*used, *(unit.id for unit in lacking if document.exported)])
    for unit in lacking:
        if unit.citation and unit.text not in unwanted:
            is_free = document.exported and unit.id not in used
            matches[unit.id] = unit.id if is_free else new_id("c")
            given[matches[unit.sentence.id]].append(replace(unit.citation, id=matches[unit.id]))
    if not given:
        return StoredMatch(row, stored, matches)
    revision = adopt_citations(stored, given, incoming.references_by_id)
    return StoredMatch(row, revision.paper, matches, revision)


def _says_more(given: Citation, stored: Citation | None) -> bool:
    if stored is None or stored.reference:
        return False
    return bool(given.reference) or (given.is_self and not stored.is_self)
