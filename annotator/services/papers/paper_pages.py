"""What a paper's page shows. None of it is anybody's label."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from sqlalchemy import select

from annotator.domain.findings import findings, open_concerns, with_none_accepted
from annotator.domain.paper import Paper
from annotator.services.core.papers import duplicates, paper_named, reading_concerns, sizes_of
from annotator.services.core.project import Project
from annotator.services.papers.label_review import kept_count
from annotator.services.papers.mending import (
    Request,
    undoable_mends,
    undone_mends,
    waiting_requests,
)
from annotator.services.papers.paper_list import assignments_by_paper
from annotator.storage.papers import load_paper
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.mending import Mend
from annotator.storage.tables.papers import OriginalFile, PaperRow


@dataclass(frozen=True)
class PaperPage:
    row: PaperRow
    paper: Paper
    findings: Mapping[str, list[str]]
    concerns: list[str]  # about its reading, as the list of papers gives them
    is_accepted: bool  # it would have more, but for the lead's word
    duplicates: list[str]
    original: str | None  # the file's name
    assignments: list[Assignment]
    requests: list[Request]
    kept: int
    log: Sequence[Mend]
    undoable: Collection[int]  # the ids of those in the log
    undone: Collection[int]  # likewise
    earlier: Mapping[int, str]  # the files that it had, by the change that replaced them


def paper_page(project: Project, key: str) -> PaperPage:
    with project.database.read() as session:
        row = paper_named(session, key)
        paper = load_paper(session, row.id)
        ended = select(Mend).where(Mend.status.in_(["applied", "declined", "closed"]))
        newest = ended.filter_by(paper_id=row.id).order_by(Mend.at.desc(), Mend.id.desc())
        log = session.scalars(newest).all()
        files = select(OriginalFile.replaced_by, OriginalFile.name).filter_by(paper_id=row.id)
        names = dict(session.execute(files).all())
        concerns, sizes = reading_concerns(row), sizes_of(row)
        return PaperPage(
            row,
            paper,
            findings(paper, row.format),
            concerns,
            concerns != open_concerns(row.warnings, with_none_accepted(row.findings), sizes),
            duplicates(session, [row])[row.id],
            names.get(None),
            assignments_by_paper(session, [row])[row.id],
            waiting_requests(session, row.id),
            kept_count(session, row.id),
            log,
            undoable_mends(session, row.id),
            undone_mends(session, row.id),
            {mend: name for mend, name in names.items() if mend},
        )
