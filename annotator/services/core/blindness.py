"""Who is blind on which paper, and the record of when that ended.

Whatever shows a person a suggestion, another's label, or anything made from those calls
`record_exposure` first, or leaves out `blind_papers`. That holds for totals by label too, which in
a small project give a paper's labels away. Likely duplicates share their blindness.
"""

from collections.abc import Collection

from sqlalchemy import Select, select, update
from sqlalchemy.orm import Session

from annotator.domain.errors import ForbiddenError
from annotator.services.core.project import Project
from annotator.storage.id_lists import among
from annotator.storage.scope import asks_for_units
from annotator.storage.tables.base import now
from annotator.storage.tables.labels import Assignment, Decision, Sighting
from annotator.storage.tables.papers import ARRIVED, PaperRow
from annotator.storage.tables.people import User


class BlindError(ForbiddenError):
    """The person is still labelling these papers blind. A lead may give up their blindness."""

    def __init__(self, papers: list[PaperRow]) -> None:
        super().__init__("You are still labelling this paper blind, so this is hidden from you.")
        self.papers = papers


def _with_duplicates(paper_ids: Select[int] | Collection[int]) -> Select[int]:
    wanted = (
        PaperRow.id.in_(paper_ids)
        if isinstance(paper_ids, Select)
        else among(PaperRow.id, paper_ids)
    )
    families = select(PaperRow.family).where(wanted).correlate(None)
    return select(PaperRow.id).where(PaperRow.family.in_(families)).correlate(None)


def blind_papers(session: Session, user_id: int, **where: object) -> set[int]:
    """The papers on which this person has blind work open, in any scheme. `where` narrows it."""
    return set(session.scalars(blind_paper_ids(user_id, **where)))


def blind_paper_ids(user_id: int, **where: object) -> Select[int]:
    """The query for `blind_papers`."""
    open_blind = select(Assignment.paper_id).filter_by(
        user_id=user_id, blind=True, state="open", waived=False, **where
    )
    # Work that the scope has emptied cannot be handed in, so it would blind a person for ever.
    open_blind = open_blind.where(asks_for_units(Assignment.paper_id, Assignment.scheme))
    return _with_duplicates(open_blind.correlate(None))


def labelled_blind_papers(session: Session, user_id: int, scheme: str) -> set[int]:
    """Those of a person's `blind_papers` that count in this scheme's totals."""
    labelled = select(Assignment.paper_id).filter_by(scheme=scheme).where(Assignment.labelled > 0)
    decided = select(Decision.paper_id).filter_by(scheme=scheme, current=True)
    return blind_papers(session, user_id) & set(session.scalars(labelled.union(decided)))


def has_seen(session: Session, user_id: int, paper_id: int) -> bool:
    seen = select(Sighting.at).where(
        Sighting.user_id == user_id, Sighting.paper_id.in_(_with_duplicates([paper_id]))
    )
    return session.scalars(seen).first() is not None


def record_exposure(
    project: Project, user: User, paper_ids: Collection[int] | None, what: str
) -> None:
    """Record that the person is about to see `what` on these papers (None for all), or refuse."""
    with project.database.read() as session:
        every = select(PaperRow.id).where(ARRIVED)
        wanted = set(session.scalars(every) if paper_ids is None else paper_ids)
        _refuse_if_blind(session, user.id, wanted)
        unexposed = select(Assignment.paper_id).filter_by(user_id=user.id, exposed_at=None)
        if wanted <= _seen(session, user.id) - set(session.scalars(unexposed)):
            return
    with project.database.write() as session:
        _refuse_if_blind(session, user.id, wanted)
        _record(session, user.id, wanted, what)


def waive(project: Project, lead: User, paper_ids: Collection[int]) -> None:
    """A lead gives up their blindness. Agreement keeps their labels as they stand now."""
    with project.database.write() as session:
        session.execute(
            update(Assignment)
            .filter_by(user_id=lead.id, blind=True)
            .where(Assignment.paper_id.in_(_with_duplicates(paper_ids)))
            .values(waived=True)
        )
        known = session.scalars(select(PaperRow.id).where(among(PaperRow.id, paper_ids)))
        _record(session, lead.id, set(known), "chose to look")


def _refuse_if_blind(session: Session, user_id: int, paper_ids: set[int]) -> None:
    if blind := paper_ids & blind_papers(session, user_id):
        raise BlindError(list(session.scalars(select(PaperRow).where(among(PaperRow.id, blind)))))


def _seen(session: Session, user_id: int) -> set[int]:
    return set(session.scalars(select(Sighting.paper_id).filter_by(user_id=user_id)))


def _record(session: Session, user_id: int, paper_ids: set[int], what: str) -> None:
    new = paper_ids - _seen(session, user_id)
    session.add_all(Sighting(user_id=user_id, paper_id=paper, what=what) for paper in new)
    session.execute(
        update(Assignment)
        .filter_by(user_id=user_id, exposed_at=None)
        .where(Assignment.paper_id.in_(_with_duplicates(paper_ids)))
        .values(exposed_at=now())
    )
