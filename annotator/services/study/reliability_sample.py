"""The stored plan, and the reliability sample that it draws from the project's papers."""

import zlib

from sqlalchemy import ColumnElement, select, update
from sqlalchemy.orm import Session

from annotator.domain.plan import Plan
from annotator.services.core.joined_schemes import group_of
from annotator.services.core.schemes import load_schemes, schemes_aside
from annotator.services.core.scope import is_narrowed, paper_sizes
from annotator.services.study.dealing_rules import draw_sample
from annotator.storage.queue_work import HAS_QUEUE_WORK
from annotator.storage.settings import get_setting, put_setting
from annotator.storage.tables.labels import Assignment, ParkedOperation
from annotator.storage.tables.papers import ARRIVED, PaperRow
from annotator.storage.tables.questions import UnitQuestion

IN_CORPUS = PaperRow.excluded.is_(None) & (PaperRow.purpose == "corpus")

# Nothing is lost when `take_away` removes such an assignment.
UNOPENED: ColumnElement[bool] = (
    (Assignment.state == "open")
    & Assignment.active_at.is_(None)
    & Assignment.id.not_in(select(ParkedOperation.assignment_id))
    & Assignment.id.not_in(select(UnitQuestion.assignment_id))
)
MOVABLE = UNOPENED & (Assignment.origin != "hand")


def load_plan(session: Session) -> Plan:
    return seeded(session, Plan.model_validate(get_setting(session, "plan")))


def seeded(session: Session, plan: Plan) -> Plan:
    """Unless the lead chose a seed, it comes from the first paper's text, which nobody steers."""
    if plan.seed is not None:
        return plan
    first = session.scalar(select(PaperRow.checksum).where(ARRIVED).order_by(PaperRow.id).limit(1))
    return plan.model_copy(update={"seed": first and zlib.crc32(first.encode()) % 10**6})


def store_plan(session: Session, plan: Plan) -> None:
    put_setting(session, "plan", plan.model_dump(mode="json"))


def schemes_in_play(session: Session, plan: Plan) -> list[str]:
    """Those that have a team. Until teams are chosen: those with a scope or sample, or else all."""
    aside = schemes_aside(session)
    names = [each.name for each in load_schemes(session) if each.name not in aside]
    if staffed := [name for name in names if (plan.teams or {}).get(name)]:
        return staffed
    narrowed = {x for name in names if is_narrowed(session, name) for x in group_of(session, name)}
    return [name for name in names if name in narrowed] or names


def sample_pools(session: Session, plan: Plan) -> list[list[str]]:
    """The families among which the sample is drawn, for each different scope, the fewest first."""
    corpus = select(PaperRow.id, PaperRow.family).where(IN_CORPUS).order_by(PaperRow.id)
    papers, pools = session.execute(corpus).all(), []
    for name in schemes_in_play(session, plan):
        sizes = paper_sizes(session, name) if is_narrowed(session, name) else None
        taken = (family for paper, family in papers if sizes is None or sizes[paper])
        if (pool := list(dict.fromkeys(taken))) not in pools:
            pools.append(pool)
    return sorted(pools, key=len)


def sampled_families(session: Session, plan: Plan, *, afresh: bool = False) -> set[str]:
    """The sample as it should be. `afresh` also lets go of papers that nobody has begun."""
    settled = (
        select(PaperRow.family)
        .join(Assignment, Assignment.paper_id == PaperRow.id)
        .where(~MOVABLE | HAS_QUEUE_WORK)
        .where(Assignment.round == 1, Assignment.kind.in_(["paper", "queue"]))
        .where((Assignment.state != "closed") | (Assignment.labelled > 0))
    )
    drawn = set(session.scalars(select(PaperRow.family).where(IN_CORPUS, PaperRow.in_sample)))
    if afresh:
        drawn &= set(session.scalars(settled.where(Assignment.blind)))
    # A likely duplicate of a paper whose labels everyone gets to see could not be blind.
    shown = select(PaperRow.family).where(PaperRow.purpose.in_(["practice", "pilot"]))
    known = set(session.scalars(shown))
    drawn -= known
    for pool in sample_pools(session, plan):
        if len(drawn.intersection(pool)) < plan.sample_size(len(pool)):
            spent = set(session.scalars(settled.where(~Assignment.blind)))
            drawn |= draw_sample(plan, pool, drawn, spent | known)
    return drawn


def mark_sample(session: Session, families: set[str]) -> None:
    papers = session.execute(
        select(PaperRow.id, PaperRow.family, PaperRow.in_sample).where(IN_CORPUS)
    )
    changes = [
        {"id": paper_id, "in_sample": not in_sample}
        for paper_id, family, in_sample in papers
        if in_sample != (family in families)
    ]
    if changes:
        session.execute(update(PaperRow), changes)


def grow_sample(session: Session) -> Plan:
    """Draw what the sample lacks, and record the seed."""
    plan = load_plan(session)
    store_plan(session, plan)
    mark_sample(session, sampled_families(session, plan))
    return plan
