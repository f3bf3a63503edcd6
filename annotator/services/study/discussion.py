"""Opening a paper to those who labelled it, once all of them have handed it in."""

from collections import defaultdict
from dataclasses import dataclass

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session

from annotator.domain.errors import UserError
from annotator.domain.paging import Page, page_of
from annotator.services.core.blindness import blind_papers
from annotator.services.core.papers import paper_named
from annotator.services.core.project import Project
from annotator.services.core.schemes import scheme_row
from annotator.storage.scope import asks_for_units
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.papers import PaperRow
from annotator.storage.tables.people import User
from annotator.storage.tables.study import Opening

_PAPERS_SHOWN = 20
_TOOK_PART = (
    Assignment.kind.in_(["paper", "imported"])
    & (Assignment.round == 1)
    & (Assignment.state != "closed")
    & asks_for_units(Assignment.paper_id, Assignment.scheme)
)


@dataclass(frozen=True)
class Shared:
    """A paper that several people label in one scheme."""

    paper: PaperRow
    scheme: str
    people: int
    handed_in: int
    opened: bool

    @property
    def ready(self) -> bool:
        return self.handed_in == self.people > 1


def shared_papers(session: Session, papers: Select[int] | list[int]) -> list[Shared]:
    counts = (
        select(
            Assignment.paper_id,
            Assignment.scheme,
            func.count().label("people"),
            func.count().filter(Assignment.state == "handed_in").label("handed_in"),
        )
        .where(_TOOK_PART, Assignment.paper_id.in_(papers))
        .group_by(Assignment.paper_id, Assignment.scheme)
        .subquery()
    )
    opened = select(Opening).filter_by(
        paper_id=PaperRow.id, scheme=counts.c.scheme, occasion="discussion"
    )
    rows = session.execute(
        select(PaperRow, counts.c.scheme, counts.c.people, counts.c.handed_in, opened.exists())
        .join(counts, counts.c.paper_id == PaperRow.id)
        .where(PaperRow.excluded.is_(None), PaperRow.purpose != "practice")
        .order_by(PaperRow.id, counts.c.scheme.desc())
    )
    return [Shared(*row) for row in rows]


def discussion_pages(session: Session, page: int, ready_page: int) -> tuple[Page[int], Page[int]]:
    """Row ids: of pilots and papers open for discussion, and of the others that could be opened."""
    opened = select(Opening.paper_id).filter_by(occasion="discussion")
    ready = (
        select(Assignment.paper_id)
        .where(_TOOK_PART)
        .group_by(Assignment.paper_id, Assignment.scheme)
        .having(func.count() > 1, func.count().filter(Assignment.state != "handed_in") == 0)
        .having(~opened.filter_by(paper_id=Assignment.paper_id, scheme=Assignment.scheme).exists())
    )
    is_pilot = PaperRow.purpose == "pilot"
    papers = select(PaperRow.id).where(PaperRow.excluded.is_(None), PaperRow.purpose != "practice")
    first = papers.where(is_pilot | PaperRow.id.in_(opened)).order_by(~is_pilot, PaperRow.id)
    others = papers.where(~is_pilot, PaperRow.id.in_(ready)).order_by(PaperRow.id)
    return (
        page_of(session.scalars(first).all(), page, _PAPERS_SHOWN),
        page_of(session.scalars(others).all(), ready_page, _PAPERS_SHOWN),
    )


def open_discussion(project: Project, key: str, scheme: str) -> list[str]:
    """Gives the names of those who cannot see it yet."""
    with project.database.write() as session:
        paper, name = paper_named(session, key), scheme_row(session, scheme).name
        found = [each for each in shared_papers(session, [paper.id]) if each.scheme == name]
        if not found or found[0].people < 2:
            raise UserError("A discussion needs two people or more who labelled this paper.")
        if not found[0].ready:
            raise UserError(
                f"Only {found[0].handed_in} of {found[0].people} have handed this paper in. "
                "It can be opened once all have."
            )
        session.merge(Opening(paper_id=paper.id, scheme=name, occasion="discussion"))
        return still_blind(session, [paper.id]).get((paper.id, name), [])


def still_blind(session: Session, papers: list[int]) -> dict[tuple[int, str], list[str]]:
    """By paper and scheme, who took part but has blind work open on the paper.

    That work is in another scheme, or is a second round.
    """
    took_part = (
        select(Assignment.paper_id, Assignment.scheme, User.id, User.name)
        .join_from(Assignment, User)
        .where(_TOOK_PART, Assignment.paper_id.in_(papers), User.removed_at.is_(None))
    )
    rows = sorted(session.execute(took_part), key=lambda row: row.name)
    blind = {person: blind_papers(session, person) for person in {row.id for row in rows}}
    names = defaultdict(list)
    for paper, scheme, person, name in rows:
        if paper in blind[person]:
            names[paper, scheme].append(name)
    return dict(names)


def close_discussion(project: Project, key: str, scheme: str) -> None:
    with project.database.write() as session:
        if opening := session.get(Opening, (paper_named(session, key).id, scheme, "discussion")):
            session.delete(opening)


def discussions_of(session: Session, user: User) -> list[Assignment]:
    """This person's papers that are open for discussion, newest first, unless they are blind."""
    theirs = session.scalars(
        select(Assignment)
        .join(
            Opening,
            (Opening.paper_id == Assignment.paper_id) & (Opening.scheme == Assignment.scheme),
        )
        .where(Opening.occasion == "discussion", Assignment.user_id == user.id, _TOOK_PART)
        .order_by(Opening.at.desc())
    ).all()
    blind = blind_papers(session, user.id) if theirs else set()
    return [
        each
        for each in theirs
        if each.paper_id not in blind
        and each.paper.excluded is None
        and each.paper.purpose != "practice"
    ]


def may_discuss(session: Session, user: User, paper_id: int, scheme: str) -> bool:
    """Whether this person may read everyone's labels here. The caller records the exposure."""
    theirs = discussions_of(session, user)
    return any((each.paper_id, each.scheme) == (paper_id, scheme) for each in theirs)
