"""Handing a paper in."""

from annotator.domain.errors import UserError
from annotator.domain.wording import counted
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_scheme, mark_changed
from annotator.services.labelling.desk import own_labels
from annotator.services.study.assignments import own_assignment
from annotator.services.study.practice import record_score
from annotator.storage.tables.base import now
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.people import User


def hand_in(project: Project, user: User, assignment_id: int) -> Assignment:
    """Units may stay unlabelled or unsure, but no label may lack evidence that it needs."""
    with project.database.write() as session:
        assignment = own_assignment(session, user, assignment_id)
        if assignment.state == "handed_in":
            return assignment
        if assignment.state == "closed":
            raise UserError("The lead has closed this paper, so it cannot be handed in.")
        if assignment.kind == "queue":
            raise UserError("Units from the queue count as they are, and are not handed in.")
        scheme = load_scheme(session, assignment.scheme)
        needy = {label.name for label in scheme.labels if label.evidence == "required"}
        labels = own_labels(session, scheme, assignment).values()
        if count := sum(each["label"] in needy and not each["evidence"] for each in labels):
            lack = counted(count, "label lacks", "labels lack")
            raise UserError(f"{lack} evidence. Give it, and then hand the paper in.")
        assignment.state, assignment.handed_in_at = "handed_in", now()
        record_score(session, assignment)
        mark_changed(session, assignment.scheme)
    return assignment
