"""A paper as one person may see it: with their own labels, and suggestions where allowed."""

from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.domain.errors import NotFoundError
from annotator.domain.paper import split_unit_id, unit_id
from annotator.domain.paper_json import evidence_json, label_json, paper_json
from annotator.domain.scheme import Scheme
from annotator.services.core.blindness import BlindError, blind_papers, record_exposure
from annotator.services.core.papers import reachable_paper, reading_concerns
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_scheme
from annotator.services.core.scope import portion_keys
from annotator.services.labelling.shown import Shown, Suggester, read_shown, suggester, version_of
from annotator.services.labelling.suggestions import suggestions_json
from annotator.services.papers.printed_pages import paged
from annotator.services.papers.published_columns import published_part
from annotator.services.study.assignments import find_assignment
from annotator.storage.history import evidence_from
from annotator.storage.papers import load_paper
from annotator.storage.scope import in_scope
from annotator.storage.tables.labels import Assignment, CurrentLabel, Event
from annotator.storage.tables.papers import UnitRow
from annotator.storage.tables.people import User


def paper_for(project: Project, user: User, key: str, scheme_name: str | None) -> dict[str, Any]:
    """The paper as JSON, with what the person may see in the scheme, if one is named."""
    with project.database.read() as session:
        row = reachable_paper(session, user, key)
        paper = paged(project, session, row, load_paper(session, row.id))
    reply: dict[str, Any] = paper_json(paper) | {"revision": row.revision}
    reply["warnings"] = reading_concerns(row)
    if not user.is_lead:
        reply["metadata"] = published_part(project, paper.metadata)
    if scheme_name is None:
        return reply
    with project.database.read() as session:
        scheme = load_scheme(session, scheme_name)
        assignment = find_assignment(session, user.id, row.id, scheme.name)
        if assignment is None and not user.is_lead:
            raise NotFoundError(f"This paper is not assigned to you in “{scheme.name}”.")
        labels = own_labels(session, scheme, assignment) if assignment else {}
        wanted = portion_keys(session, scheme.name, row.id).wanted
    for unit in reply[f"{scheme.unit}s"]:
        unit |= label_json(scheme, labels.get(unit["id"], {}).get("label"))
        unit["wanted"] = wanted is None or split_unit_id(unit["id"])[1] in wanted
    reply |= {"labels": labels, "assignment": assignment and assignment_json(assignment)}
    if assignment and (shown := suggestions_to_show(project, user, assignment)):
        reply["suggestions"] = suggestions_json(shown.json, scheme, row.key)
        reply |= {"suggestions_version": shown.version, "model": shown.model}
        reply["shown_by"] = shown.shown_by
    return reply


def own_labels(
    session: Session, scheme: Scheme, assignment: Assignment, after_event: int = 0
) -> dict[str, Any]:
    """Those in scope, by unit id. A cleared unit is there too, for its version, note and doubt."""
    rows = session.execute(
        select(UnitRow.key, CurrentLabel.version)
        .add_columns(Event.label, Event.evidence, Event.note, Event.unsure, Event.how)
        .add_columns(Event.shown, Event.shown_by, Event.seconds)
        .join_from(CurrentLabel, Event)
        .join(UnitRow, UnitRow.id == CurrentLabel.unit_id)
        .where(CurrentLabel.assignment_id == assignment.id, in_scope(scheme.name))
        .where(CurrentLabel.event_id > after_event)
    )
    paper = assignment.paper.key
    suggested = scheme.by_id if is_assisted(session, assignment) else {}
    return {
        unit_id(paper, row.key): {
            **label_json(scheme, row.label and scheme.by_id[row.label].name),
            "evidence": evidence_json(scheme.named(evidence_from(row.evidence)), paper),
            "note": row.note,
            "unsure": row.unsure,
            "how": row.how,
            "shown": suggested[row.shown].name if row.shown in suggested else None,
            "shown_by": row.shown_by if row.shown in suggested else None,
            "seconds": row.seconds,
            "version": row.version,
        }
        for row in rows
    }


def is_assisted(session: Session, assignment: Assignment) -> bool:
    if assignment.blind or assignment.kind == "practice":
        return False
    return assignment.paper_id not in blind_papers(session, assignment.user_id)


def _allowed_suggester(session: Session, assignment: Assignment) -> Suggester | None:
    if not is_assisted(session, assignment):
        return None
    return suggester(session, assignment.user_id, assignment.paper_id, assignment.scheme)


def suggestions_version(session: Session, assignment: Assignment) -> str | None:
    source = _allowed_suggester(session, assignment)
    return version_of(source) if source else None


def suggestions_to_show(project: Project, user: User, assignment: Assignment) -> Shown | None:
    """With the sight of them recorded."""
    with project.database.read() as session:
        source = _allowed_suggester(session, assignment)
        if source is None:
            return None
        shown = read_shown(session, source, assignment.paper_id)
    try:
        record_exposure(project, user, [assignment.paper_id], "suggestions")
    except BlindError:  # assigned blind in the meantime
        return None
    return shown


def paper_stamp(assignment: Assignment) -> dict[str, Any]:
    """What changes when the paper's text does, or which of its units are to be labelled."""
    portion = assignment.portion.digest if assignment.portion else ""
    return {"revision": assignment.paper.revision, "portion": portion}


def assignment_json(assignment: Assignment) -> dict[str, Any]:
    return {
        "id": assignment.id,
        "kind": assignment.kind,
        "round": assignment.round,
        "blind": assignment.blind,
        "state": assignment.state,
    }
