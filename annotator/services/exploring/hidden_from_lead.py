"""The papers that Explore keeps from a lead, since they may yet be given them to label blind.

Whoever has seen a paper's labels or guesses can never label it blind. Which papers a person will
get is not known beforehand: the sample grows with the corpus, and work moves when people leave.
But a started plan gives out only what the scope and sample take, and nothing once that is labelled.
What is shown is recorded as seen, so a wider scope later cannot pass it off as blind.
"""

from collections.abc import Collection

from sqlalchemy import func, or_, select
from sqlalchemy.orm import Session

from annotator.domain.plan import Plan
from annotator.services.core.blindness import BlindError, blind_papers, record_exposure
from annotator.services.core.joined_schemes import joined_groups
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_schemes
from annotator.services.study.position import FIRST_ROUNDS, IS_DEALT, LEFT, read_stock
from annotator.services.study.stored_plan import MOVABLE, load_plan
from annotator.storage.scope import UNITS_WANTED, asks_for_units
from annotator.storage.settings import get_setting, put_setting
from annotator.storage.tables.labels import Assignment, Sighting
from annotator.storage.tables.papers import IN_STUDY, PaperRow
from annotator.storage.tables.people import User


def reserved_papers(session: Session, user: User) -> set[int]:
    """Row ids. Those that the lead has seen, has begun or chose to include are not among them."""
    plan = load_plan(session)
    if not user.is_lead or not (schemes := _schemes_open_to(session, plan, user)):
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
    query = query.where(PaperRow.family.not_in(known))
    if not plan.started_at or plan.pilot_only:  # the lead may be exploring to choose the scope
        return set(session.scalars(query))
    asked = or_(*(asks_for_units(PaperRow.id, each) for each in schemes))
    wanted = select(PaperRow.family).where(IN_STUDY, asked).correlate(None)
    unknown = set(session.scalars(query.where(PaperRow.family.in_(wanted))))
    return set() if unknown and _all_is_labelled(session, plan) else unknown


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


def _schemes_open_to(session: Session, plan: Plan, lead: User) -> set[str]:
    """Those in which the lead may yet be given papers. Until the plan says who labels, all."""
    if plan.teams is None:
        return {each.name for each in load_schemes(session)}
    teams = plan.with_shared_teams(joined_groups(session)).teams or {}
    work = select(Assignment.scheme).filter_by(user_id=lead.id, kind="paper").distinct()
    return {name for name, team in teams.items() if lead.id in team} | set(session.scalars(work))


def _all_is_labelled(session: Session, plan: Plan) -> bool:
    """Whether the plan has run its course: no work is left, and no paper waits to be dealt."""
    work = FIRST_ROUNDS.add_columns(Assignment.paper_id, Assignment.scheme).where(IS_DEALT)
    left = work.where(Assignment.kind == "paper", LEFT > 0).limit(1)
    if session.execute(left).first():
        return False
    done = {(*row,) for row in session.execute(work.where(Assignment.done >= UNITS_WANTED))}
    sample = set(session.scalars(select(PaperRow.family).where(PaperRow.in_sample)))
    return bool(done) and all(
        (paper.id, scheme) in done
        for paper in read_stock(session, plan, load_schemes(session), sample).values()
        for scheme, size in paper.sizes.items()
        if size and paper.part != "practice" and (plan.teams or {}).get(scheme)
    )


def _setting(lead: User) -> str:
    return f"explore-includes-{lead.id}"
