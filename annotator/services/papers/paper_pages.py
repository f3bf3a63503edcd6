"""What the lead's list of papers and a paper's page show. None of it is anybody's label."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from annotator.domain.findings import findings
from annotator.domain.paging import Page
from annotator.domain.paper import Paper
from annotator.services.core.papers import (
    concerns,
    doubtful_papers,
    duplicates,
    paper_named,
    with_words,
)
from annotator.services.core.project import Project
from annotator.services.papers.label_review import kept_count, papers_to_review
from annotator.services.papers.mending import (
    Request,
    undoable_mends,
    undone_mends,
    waiting_count,
    waiting_requests,
)
from annotator.storage.id_lists import among
from annotator.storage.paging import read_page
from annotator.storage.papers import load_paper
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.mending import Mend
from annotator.storage.tables.papers import ARRIVED, OriginalFile, PaperRow

View = Literal["all", "doubtful", "excluded"]
_KEPT_SHOWN = 5


@dataclass(frozen=True)
class Listing:
    sentences: int  # of the papers in the study
    citations: int
    sizes: Mapping[View, int]
    shown: Page[PaperRow]  # in this view, with these words
    concerns: Mapping[int, list[str]]
    assignments: Mapping[int, list[Assignment]]
    kept: list[tuple[PaperRow, int]]  # labels that wait for review
    more_kept: bool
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


def listing(project: Project, view: View, words: str, page: int, kept_after: int = 0) -> Listing:
    """Labels to review are counted on a few papers: those that follow the row id `kept_after`."""
    included = PaperRow.excluded.is_(None)
    with project.database.read() as session:
        views: dict[View, ColumnElement[bool]] = {
            "all": included,
            "doubtful": among(PaperRow.id, doubtful_papers(session)),
            "excluded": ~included & ARRIVED,
        }
        found = select(PaperRow).where(views[view], with_words(session, words))
        shown = read_page(session, found.order_by(PaperRow.id), page)
        totals = select(func.sum(PaperRow.sentences), func.sum(PaperRow.citations)).where(included)
        sentences, citations = session.execute(totals).one()
        count = select(func.count(PaperRow.id))
        kept = list(islice(papers_to_review(session, kept_after), _KEPT_SHOWN + 1))
        return Listing(
            sentences or 0,
            citations or 0,
            {name: session.scalars(count.where(each)).one() for name, each in views.items()},
            shown,
            concerns(session, shown),
            _assignments(session, shown),
            [(session.get_one(PaperRow, paper), labels) for paper, labels in kept[:_KEPT_SHOWN]],
            len(kept) > _KEPT_SHOWN,
            waiting_count(session),
        )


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
