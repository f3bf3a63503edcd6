"""Putting a scheme that the project does not use out of the way, and bringing it back."""

from collections.abc import Collection

from sqlalchemy.orm import Session

from annotator.domain.errors import UserError
from annotator.domain.scheme import Scheme
from annotator.domain.template import SHIPPED_SCHEMES
from annotator.domain.wording import counted, listed
from annotator.services.core.joined_schemes import leave_groups
from annotator.services.core.project import Project
from annotator.services.core.schemes import (
    load_scheme,
    mark_aside,
    open_assignments,
    scheme_row,
    schemes_in_use,
    used_schemes,
)
from annotator.services.study.assignments import whole_papers
from annotator.services.study.dealing import write_and_deal
from annotator.services.study.plan import enact
from annotator.services.study.stored_plan import load_plan
from annotator.storage.tables.labels import Assignment


def put_aside(project: Project, names: Collection[str]) -> None:
    """Their teams leave the plan, which takes back the papers that nobody has opened."""

    def change(session: Session) -> None:
        schemes = [load_scheme(session, name) for name in names]
        if all(each.name in names for each in schemes_in_use(session)):
            raise UserError("A project needs one scheme in use. Make or bring back another first.")
        mark_aside(session, names, aside=True)
        leave_groups(session, names)
        plan = load_plan(session)
        if any((plan.teams or {}).get(name) for name in names):
            teams = (plan.teams or {}) | dict.fromkeys(names, ())
            enact(session, plan.model_copy(update={"teams": teams}))
        for scheme in schemes:
            if count := open_assignments(session, scheme.name):
                raise UserError(
                    f"“{scheme.title or scheme.name}” has {counted(count, 'open assignment')}, so "
                    f"nothing was put aside. Have {listed(_working_in(session, scheme.name))} hand "
                    "the work in, or take it back on each person's page."
                )

    write_and_deal(project, change)


def _working_in(session: Session, scheme: str) -> list[str]:
    work = whole_papers().where(Assignment.scheme == scheme, Assignment.state == "open")
    return sorted({each.user.name for each in session.scalars(work)})


def bring_back(project: Project, name: str) -> None:
    with project.database.write() as session:
        mark_aside(session, [scheme_row(session, name).name], aside=False)


def idle_shipped_schemes(project: Project) -> list[Scheme]:
    """Those with no work yet, in a project that has a scheme of its own to use instead."""
    with project.database.read() as session:
        schemes, used = schemes_in_use(session), used_schemes(session)
    if all(each.name in SHIPPED_SCHEMES for each in schemes):
        return []
    return [each for each in schemes if each.name in SHIPPED_SCHEMES and each.name not in used]
