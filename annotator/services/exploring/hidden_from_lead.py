"""The papers that Explore keeps from a lead, since they may yet be given them to label blind.

Whoever has seen a paper's labels or guesses can never label it blind. Which papers a person will
get is not known beforehand: the sample grows with the corpus, and work moves when people leave.
"""

from collections.abc import Collection

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from annotator.services.core.blindness import BlindError, blind_papers, record_exposure
from annotator.services.core.project import Project
from annotator.services.study.reliability_sample import MOVABLE, load_plan
from annotator.storage.settings import get_setting, put_setting
from annotator.storage.tables.labels import Assignment, Sighting
from annotator.storage.tables.papers import PaperRow
from annotator.storage.tables.people import User

# Practice papers count in nothing, and training papers only teach the model.
IN_STUDY = PaperRow.excluded.is_(None) & PaperRow.purpose.in_(("corpus", "pilot"))


def reserved_papers(session: Session, user: User) -> set[int]:
    """Row ids. Those that the lead has seen, has begun or chose to include are not among them."""
    if not user.is_lead or not _may_label(session, user):
        return set()
    seen = select(Sighting.paper_id).filter_by(user_id=user.id)
    begun = (
        select(Assignment.paper_id)
        .filter_by(user_id=user.id, kind="paper")
        .where(~MOVABLE, Assignment.state != "closed")
    )
    known = select(PaperRow.family).where(PaperRow.id.in_(seen.union(begun))).correlate(None)
    included = get_setting(session, _setting(user)).get("up_to_paper", 0)
    query = select(PaperRow.id).where(IN_STUDY, PaperRow.id > included)
    return set(session.scalars(query.where(PaperRow.family.not_in(known))))


def include_reserved(project: Project, lead: User) -> None:
    """Let Explore show the lead today's papers. A paper counts as seen only once it is shown."""
    with project.database.write() as session:
        newest = session.scalar(select(func.max(PaperRow.id))) or 0
        put_setting(session, _setting(lead), {"up_to_paper": newest})


def require_open(project: Project, viewer: User | None, paper_ids: Collection[int]) -> None:
    """Raise `BlindError` if any of these papers is blind or reserved. It records nothing."""
    if viewer is None:
        return
    with project.database.read() as session:
        hidden = blind_papers(session, viewer.id) | reserved_papers(session, viewer)
        if wanted := hidden.intersection(paper_ids):
            raise BlindError([session.get_one(PaperRow, each) for each in sorted(wanted)])


def record_shown(
    project: Project, viewer: User | None, paper_ids: Collection[int], what: str
) -> None:
    """Record that a page shows guesses or others' labels on these papers, or refuse to."""
    if viewer and paper_ids:
        require_open(project, viewer, paper_ids)
        record_exposure(project, viewer, paper_ids, what)


def _may_label(session: Session, lead: User) -> bool:
    """Whether the lead may yet be given papers. Until the plan says who labels, anyone may."""
    teams = load_plan(session).teams
    work = select(Assignment.id).filter_by(user_id=lead.id, kind="paper").limit(1)
    return (
        teams is None
        or any(lead.id in team for team in teams.values())
        or session.scalar(work) is not None
    )


def _setting(lead: User) -> str:
    return f"explore-includes-{lead.id}"
