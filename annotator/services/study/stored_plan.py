"""The plan as it is stored, and the work that it may still move."""

import zlib

from sqlalchemy import ColumnElement, select
from sqlalchemy.orm import Session

from annotator.domain.plan import Plan
from annotator.services.core.joined_schemes import group_of
from annotator.services.core.schemes import schemes_in_use
from annotator.services.core.scope import is_narrowed
from annotator.storage.settings import get_setting, put_setting
from annotator.storage.tables.labels import Assignment, ParkedOperation
from annotator.storage.tables.papers import ARRIVED, PaperRow
from annotator.storage.tables.questions import UnitQuestion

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
    names = [each.name for each in schemes_in_use(session)]
    if staffed := [name for name in names if (plan.teams or {}).get(name)]:
        return staffed
    narrowed = {x for name in names if is_narrowed(session, name) for x in group_of(session, name)}
    return [name for name in names if name in narrowed] or names
