"""From a scheme's scope to its labelling."""

from collections.abc import Sequence
from typing import Literal

from annotator.services.core.project import Project
from annotator.services.study.assignments import whole_papers
from annotator.services.study.plan import able_people, change_plan, get_plan, start
from annotator.services.study.stored_plan import load_plan, schemes_in_play
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.people import User


def labelled_schemes(project: Project) -> list[str]:
    with project.database.read() as session:
        return schemes_in_play(session, load_plan(session))


def next_step(project: Project, scheme: str) -> Literal["start", "plan", "under way"]:
    """A lead who is alone can start at once, and a team needs its plan."""
    with project.database.read() as session:
        plan = load_plan(session)
        if plan.started_at and (plan.teams or {}).get(scheme):
            return "under way"
        return "plan" if able_people(session)[1:] else "start"


def start_alone(project: Project, lead: User, schemes: Sequence[str]) -> int | None:
    """Put the lead on the schemes, start the plan, and give the id of their first assignment."""
    teams = get_plan(project).teams or {}
    joined = {scheme: tuple({*teams.get(scheme, ()), lead.id}) for scheme in schemes}
    change_plan(project, teams=teams | joined)
    start(project)
    own = whole_papers(lead).filter_by(state="open").where(Assignment.scheme.in_(schemes))
    with project.database.read() as session:
        return session.scalar(own.with_only_columns(Assignment.id).limit(1))
