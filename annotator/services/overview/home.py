"""A person's own work: their papers, where they stopped, and what waits for them."""

from dataclasses import dataclass

from sqlalchemy import func, select

from annotator.domain.scheme import Scheme
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_schemes
from annotator.services.labelling.queue import has_units
from annotator.services.labelling.replies import Reply, replies_to
from annotator.services.study.assignments import list_assignments
from annotator.services.study.practice import all_held_back
from annotator.storage.clock import time_since
from annotator.storage.tables.labels import Assignment, ParkedOperation
from annotator.storage.tables.people import User


@dataclass(frozen=True)
class Work:
    open: list[Assignment]
    handed_in: list[Assignment]
    held_back: dict[int, str]  # why an open assignment cannot be started yet, by its id
    queues: list[tuple[Scheme, int]]  # each with how many of its units the person has labelled
    to_place: list[Assignment]  # those with parked labels
    replies: list[Reply]

    @property
    def next(self) -> Assignment | None:
        """Where they stopped, or else the first on their list."""
        ready = [each for each in self.open if each.id not in self.held_back]
        begun = {each.active_at: each for each in ready if each.active_at}
        return begun[min(begun, key=time_since)] if begun else next(iter(ready), None)


def own_work(project: Project, user: User) -> Work:
    assignments = list_assignments(project, user)
    current = [each for each in assignments if each.state == "open"]
    repeated = {(each.paper_id, each.scheme, each.round - 1) for each in current}
    own = Assignment.user_id == user.id
    with project.database.read() as session:
        from_queue = select(Assignment.scheme, func.sum(Assignment.labelled)).filter_by(
            kind="queue"
        )
        labelled = dict(session.execute(from_queue.where(own).group_by(Assignment.scheme)).all())
        parked = select(ParkedOperation.assignment_id).filter_by(settled_at=None)
        return Work(
            open=current,
            handed_in=[
                each
                for each in assignments
                if each.state != "open" and (each.paper_id, each.scheme, each.round) not in repeated
            ],
            held_back=all_held_back(session, current),
            replies=replies_to(session, user),
            queues=[
                (scheme, labelled.get(scheme.name, 0))
                for scheme in load_schemes(session)
                if has_units(session, user, scheme.name)
            ],
            to_place=list(
                session.scalars(
                    select(Assignment).where(own, Assignment.id.in_(parked)).order_by(Assignment.id)
                )
            ),
        )
