"""What the lead's list of papers and a paper's page show. None of it is anybody's label."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.domain.findings import findings
from annotator.domain.paper import Paper
from annotator.services.core.papers import concerns, duplicates, paper_named
from annotator.services.core.project import Project
from annotator.services.papers.label_review import kept_count, kept_counts
from annotator.services.papers.mending import (
    Request,
    undoable_mends,
    undone_mends,
    waiting_count,
    waiting_requests,
)
from annotator.storage.papers import load_paper
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.mending import Mend
from annotator.storage.tables.papers import ARRIVED, OriginalFile, PaperRow

View = Literal["all", "doubtful", "excluded"]
PAGE = 100


@dataclass(frozen=True)
class Listing:
    included: list[PaperRow]
    sizes: Mapping[View, int]
    found: int  # in this view, with these words
    shown: list[PaperRow]
    concerns: Mapping[int, list[str]]
    assignments: Mapping[int, list[Assignment]]
    kept: list[tuple[PaperRow, int]]  # labels that wait for review
    requests: int


@dataclass(frozen=True)
class PaperPage:
    row: PaperRow
    paper: Paper
    findings: Mapping[str, list[str]]
    duplicates: list[str]
    original: str | None  # the file's name
    assignments: list[Assignment]
    requests: list[Request]
    kept: int
    log: Sequence[Mend]
    undoable: Collection[int]  # the ids of those in the log
    undone: Collection[int]  # likewise
    earlier: Mapping[int, str]  # the files that it had, by the change that replaced them


def listing(project: Project, view: View, words: str, page: int) -> Listing:
    with project.database.read() as session:
        rows = session.scalars(select(PaperRow).where(ARRIVED).order_by(PaperRow.id)).all()
        included, doubts = [row for row in rows if row.excluded is None], concerns(session, rows)
        views: dict[View, list[PaperRow]] = {
            "all": included,
            "doubtful": [row for row in included if doubts[row.id]],
            "excluded": [row for row in rows if row.excluded is not None],
        }
        found = [row for row in views[view] if _has_words(row, words)]
        shown, kept = found[(page - 1) * PAGE : page * PAGE], kept_counts(session)
        return Listing(
            included,
            {name: len(each) for name, each in views.items()},
            len(found),
            shown,
            doubts,
            _assignments(session, shown),
            [(row, kept[row.id]) for row in included if row.id in kept],
            waiting_count(session),
        )


def _has_words(row: PaperRow, words: str) -> bool:
    about = " ".join([row.key, row.title, *row.authors, str(row.year or "")]).casefold()
    return all(word in about for word in words.casefold().split())


def _assignments(session: Session, rows: Sequence[PaperRow]) -> dict[int, list[Assignment]]:
    query = select(Assignment).where(
        Assignment.paper_id.in_([row.id for row in rows]),
        (Assignment.state != "closed") & (Assignment.kind != "queue"),
    )
    by_paper = defaultdict(list)
    for each in session.scalars(query.order_by(Assignment.scheme.desc(), Assignment.id)):
        by_paper[each.paper_id].append(each)
    return by_paper


def paper_page(project: Project, key: str) -> PaperPage:
    with project.database.read() as session:
        row = paper_named(session, key)
        paper = load_paper(session, row.id)
        ended = select(Mend).where(Mend.status.in_(["applied", "declined", "closed"]))
        newest = ended.filter_by(paper_id=row.id).order_by(Mend.at.desc(), Mend.id.desc())
        log = session.scalars(newest).all()
        files = select(OriginalFile.replaced_by, OriginalFile.name).filter_by(paper_id=row.id)
        names = dict(session.execute(files).all())
        return PaperPage(
            row,
            paper,
            findings(paper, row.format),
            duplicates(session, [row])[row.id],
            names.get(None),
            _assignments(session, [row])[row.id],
            waiting_requests(session, row.id),
            kept_count(session, row.id),
            log,
            undoable_mends(session, row.id),
            undone_mends(session, row.id),
            {mend: name for mend, name in names.items() if mend},
        )
