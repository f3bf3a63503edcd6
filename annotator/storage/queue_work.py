"""Telling a person's work in the queue from their work on whole papers.

Both are kept in the one assignment that a person has on a paper. Queue work does not open that
paper, so the plan may still give it to someone else.
"""

from sqlalchemy import ColumnElement, SQLColumnExpression, delete, select, update
from sqlalchemy.orm import Session

from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.learning import Lease
from annotator.storage.tables.papers import UnitRow

_LEASES = (
    select(Lease.unit_id)
    .where(Lease.user_id == Assignment.user_id, Lease.scheme == Assignment.scheme)
    .correlate_except(Lease, UnitRow)
)

# For an unopened assignment: the queue has led its person into the paper, or is about to.
HAS_QUEUE_WORK = (Assignment.changes > 0) | (
    _LEASES.join(UnitRow).where(UnitRow.paper_id == Assignment.paper_id).exists()
)


def is_queue_work(unit_id: SQLColumnExpression[int]) -> ColumnElement[bool]:
    """Whether an assignment's label on this unit was given in the queue."""
    return (Assignment.kind == "queue") | _LEASES.where(Lease.unit_id == unit_id).exists()


def take_away(session: Session, unopened: ColumnElement[bool]) -> None:
    """Remove these assignments. Those with queue work stay for it alone."""
    session.execute(
        update(Assignment)
        .where(unopened, HAS_QUEUE_WORK)
        .values(kind="queue", origin="hand", blind=False)
    )
    session.execute(delete(Assignment).where(unopened, ~HAS_QUEUE_WORK))
