"""What the records show of how the papers behind a release's kappa were chosen."""

from collections.abc import Collection

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.exporters.release.facts import Draw
from annotator.services.core.scope import is_narrowed, paper_sizes
from annotator.services.study.stored_plan import load_plan
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.papers import ARRIVED, IN_CORPUS, PaperRow


def draw_behind(session: Session, scheme: str, papers: Collection[str]) -> Draw:
    """Count the papers of the figure that were drawn at random, and those that it lacks.

    `papers` are the ids of those in the figure that have no imported labels. Being in the sample is
    not enough, as the plan also draws papers that the lead had already given out blind. So a paper
    counts only if the plan was the first to give it to anyone.
    """
    sample = session.scalars(select(PaperRow).where(IN_CORPUS, PaperRow.in_sample)).all()
    origins = select(Assignment.paper_id, Assignment.origin).filter_by(scheme=scheme, round=1)
    first_origin = dict(session.execute(origins.order_by(Assignment.id.desc())).all())
    dealt = [row for row in sample if first_origin.get(row.id) == "plan"]
    used = sum(row.key in papers for row in dealt)
    return Draw(used, len(dealt) - used, _kept_out(session, scheme, {row.family for row in sample}))


def _kept_out(session: Session, scheme: str, sample: set[str]) -> int:
    """Papers that the seed would have drawn, but for what the lead did with them."""
    plan = load_plan(session)
    query = select(PaperRow).where(ARRIVED, PaperRow.purpose != "training").order_by(PaperRow.id)
    rows = session.scalars(query).all()
    if is_narrowed(session, scheme):
        sizes = paper_sizes(session, scheme)
        rows = [row for row in rows if sizes[row.id]]
    by_hand = select(Assignment.paper_id).filter_by(origin="hand", kind="paper", blind=False)
    assisted = set(session.scalars(by_hand))
    corpus = {row.family for row in rows if row.excluded is None and row.purpose == "corpus"}
    barred = {
        row.family
        for row in rows
        if row.family not in corpus or row.purpose != "corpus" or row.id in assisted
    }
    order = plan.drawn("sample", list(dict.fromkeys(row.family for row in rows))[1:])
    ranks = [rank for rank, family in enumerate(order, 1) if family in sample]
    reached = max([plan.sample_size(len(corpus)), *ranks])
    return len(barred.intersection(order[:reached]) - sample)
