"""Drawing the blind papers from the corpus, as the plan asks."""

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from annotator.domain.plan import Plan
from annotator.services.core.scope import is_narrowed, paper_sizes
from annotator.services.study.dealing_rules import draw_sample
from annotator.services.study.stored_plan import MOVABLE, load_plan, schemes_in_play, store_plan
from annotator.storage.queue_work import HAS_QUEUE_WORK
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.papers import IN_CORPUS, PaperRow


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
