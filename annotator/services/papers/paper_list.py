"""What the lead's list of papers shows. None of it is anybody's label."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import islice
from typing import Literal

from sqlalchemy import ColumnElement, func, select
from sqlalchemy.orm import Session

from annotator.domain.paging import Page
from annotator.services.core.papers import (
    concerns,
    doubtful_papers,
    with_words,
)
from annotator.services.core.project import Project
from annotator.services.papers.label_review import papers_to_review
from annotator.services.papers.mending import (
    waiting_count,
)
from annotator.storage.id_lists import among
from annotator.storage.paging import read_page
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.papers import ARRIVED, PaperRow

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
            assignments_by_paper(session, shown),
            [(session.get_one(PaperRow, paper), labels) for paper, labels in kept[:_KEPT_SHOWN]],
            len(kept) > _KEPT_SHOWN,
            waiting_count(session),
        )


def assignments_by_paper(session: Session, rows: Sequence[PaperRow]) -> dict[int, list[Assignment]]:
    query = select(Assignment).where(
        Assignment.paper_id.in_([row.id for row in rows]),
        (Assignment.state != "closed") & (Assignment.kind != "queue"),
    )
    by_paper = defaultdict(list)
    for each in session.scalars(query.order_by(Assignment.scheme.desc(), Assignment.id)):
        by_paper[each.paper_id].append(each)
    return by_paper
