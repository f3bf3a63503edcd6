"""What the labelling page opens with, and the news that it asks for while it is open."""

import json
from collections.abc import Sequence
from datetime import timedelta
from itertools import groupby
from typing import Any

from sqlalchemy import func, select, update
from sqlalchemy.orm import Session

from annotator.domain.errors import ForbiddenError, NotFoundError
from annotator.domain.paper import Paper, unit_id
from annotator.domain.paper_json import page_json
from annotator.services.accounts.tokens import digest
from annotator.services.core.blindness import record_exposure
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_scheme
from annotator.services.core.scope import portion_keys
from annotator.services.labelling.desk import (
    assignment_json,
    is_assisted,
    own_labels,
    paper_stamp,
    suggestions_to_show,
    suggestions_version,
)
from annotator.services.labelling.hand_in import may_take_back
from annotator.services.labelling.parked import parked_json
from annotator.services.labelling.questions import questions_json
from annotator.services.labelling.queue import held_units, take_units
from annotator.services.labelling.scheme_news import unread
from annotator.services.labelling.stream import is_in_stream, stream_json
from annotator.services.papers.label_review import kept_for, successors
from annotator.services.papers.mending import own_mends
from annotator.services.papers.originals import current_original
from annotator.services.study.assignments import find_assignment, own_assignment
from annotator.services.study.passes import pass_of
from annotator.services.study.practice import feedback, held_back
from annotator.storage.clock import time_since
from annotator.storage.papers import load_paper
from annotator.storage.tables.base import now
from annotator.storage.tables.labels import Assignment, CurrentLabel
from annotator.storage.tables.papers import UnitRow
from annotator.storage.tables.people import User

_RECENT = timedelta(minutes=1)


def outbox_name(user: User) -> str:
    """The name of a person's outbox in the browser. It differs by person and by project."""
    return digest(f"{user.id} {user.created_at.timestamp():.3f}")[:16]


class OutOfScopeError(NotFoundError):
    """The scope or the sample has left nothing of the paper to label."""


def open_desk(
    project: Project, user: User, assignment_id: int, from_queue: bool = False
) -> tuple[Assignment, dict[str, Any]]:
    """All that the page begins with: its first paper, the scheme, and the batch or the stream.

    It is that of the first question of the pass, and `asked` is the assignment that was named.
    """
    with project.database.read() as session:
        named = own_assignment(session, user, assignment_id)
        first = named if from_queue else pass_of(session, named)[0]
    assignment, opening = desk_paper(project, user, first.id, from_queue)
    if first is not named:
        opening["asked"] = named.id
    if not from_queue:  # the queue must not change which paper Continue opens
        _mark_opened(project, assignment)
    with project.database.read() as session:
        assignment = session.get_one(Assignment, assignment.id)
        scheme = assignment.scheme
        in_stream = not from_queue and is_in_stream(session, assignment)
        goes_on = in_stream and (assignment.state == "open" or opening["news"]["revocable"])
        return assignment, opening | {
            "scheme": load_scheme(session, scheme).model_dump(mode="json"),
            "queue": _held_batch(session, user, scheme) if from_queue else None,
            "stream": stream_json(session, user, scheme, assignment.id) if goes_on else None,
        }


def desk_paper(
    project: Project, user: User, assignment_id: int, from_queue: bool = False
) -> tuple[Assignment, dict[str, Any]]:
    """A paper with the person's own labels. It holds no suggestion, and opens nothing.

    The other questions of its pass, if any, are under `joined`.
    """
    _reachable(project, user, assignment_id)
    with project.database.read() as session:
        assignment = own_assignment(session, user, assignment_id)
        paper = load_paper(session, assignment.paper_id)
        units = _units(session, assignment, paper, from_queue or assignment.kind == "queue")
        opening: dict[str, Any] = {
            "paper": page_json(paper),
            "units": units,
            "original": bool(current_original(session, assignment.paper_id)),
        } | _question(session, assignment)
        if others := [] if from_queue else _others(session, assignment):
            opening["joined"] = [
                {"scheme": load_scheme(session, each.scheme).model_dump(mode="json")}
                | _question(session, each)
                for each in others
            ]
    opening["news"] |= _replies(project, user, assignment)
    return assignment, opening


def visit(project: Project, user: User, assignment_id: int) -> None:
    """Record that a stream has come to this paper."""
    _mark_opened(project, _reachable(project, user, assignment_id))


def take_batch(project: Project, user: User, scheme: str, more: bool) -> list[dict[str, Any]]:
    return _batch_json(take_units(project, user, scheme, more))


def desk_news(project: Project, user: User, assignment_id: int, after_event: int) -> dict[str, Any]:
    """All that others can change under an open page, with the labels newer than an event."""
    assignment = _reachable(project, user, assignment_id)
    with project.database.read() as session:
        assignment = session.get_one(Assignment, assignment_id)
        news = _news(session, assignment, after_event)
        if others := _others(session, assignment):
            news["joined"] = [_news(session, each, after_event) for each in others]
    return news | _replies(project, user, assignment)


def desk_suggestions(project: Project, user: User, assignment_id: int) -> str:
    """The suggestions as JSON text, as stored: reshaping a long paper's would hold up saves."""
    shown = suggestions_to_show(project, user, _reachable(project, user, assignment_id))
    if shown is None:
        return "{}"
    by = shown.model if shown.is_named else None
    about = json.dumps({"version": shown.version, "by": by, "shown_by": shown.shown_by})
    return f'{about.removesuffix("}")}, "suggestions": {shown.json}}}'


def _reachable(project: Project, user: User, assignment_id: int) -> Assignment:
    with project.database.read() as session:
        assignment = own_assignment(session, user, assignment_id)
        latest = find_assignment(session, user.id, assignment.paper_id, assignment.scheme)
        if reason := assignment.state == "open" and held_back(session, assignment):
            raise ForbiddenError(reason)
    if assignment.paper.excluded is not None:
        raise ForbiddenError("The lead took this paper out of the project. Your labels are kept.")
    if latest is not assignment:  # an earlier round is as telling as another person's labels
        record_exposure(project, user, [assignment.paper_id], "an earlier round")
    return assignment


def _others(session: Session, assignment: Assignment) -> list[Assignment]:
    return [each for each in pass_of(session, assignment) if each is not assignment]


def _question(session: Session, assignment: Assignment) -> dict[str, Any]:
    """What is each assignment's own in a pass."""
    last = assignment.last_unit_id and session.get_one(UnitRow, assignment.last_unit_id)
    return {
        "last": unit_id(assignment.paper.key, last.key) if last else None,
        "news": _news(session, assignment, 0),
    } | _mended(session, assignment)


def _units(
    session: Session, assignment: Assignment, paper: Paper, for_queue: bool
) -> list[str] | None:
    """The ids of the units that can be labelled, or None for all. The queue gets no drawn ones."""
    kind = assignment.scheme_row.unit
    every = [unit.id for unit in paper.units(kind)]
    if not every:
        raise NotFoundError(f"This paper has no {kind}s left to label.")
    portion = portion_keys(session, assignment.scheme, assignment.paper_id)
    taken, left_out = (portion.scope, portion.drawn) if for_queue else (portion.wanted, None)
    keys = [key for key in every if (taken is None or key in taken) and key not in (left_out or ())]
    if not keys:
        raise OutOfScopeError(
            f"The lead changed the scope, and no {kind} of "
            f"“{paper.title or paper.id}” is asked of you now. Your labels are kept."
        )
    return None if keys == every else [unit_id(assignment.paper.key, key) for key in keys]


def _mark_opened(project: Project, assignment: Assignment) -> None:
    if assignment.state != "open":
        return
    with project.database.read() as session:
        together = pass_of(session, assignment)
    if not (all(each.active_at for each in together) and _is_latest(project, assignment)):
        opened = Assignment.id.in_([each.id for each in together])
        with project.database.write() as session:
            session.execute(update(Assignment).where(opened).values(active_at=now()))


def _is_latest(project: Project, assignment: Assignment) -> bool:
    """Whether it already counts as the person's present work, so that nothing need be written."""
    if assignment.active_at is None or time_since(assignment.active_at) > _RECENT:
        return False
    with project.database.read() as session:
        latest = select(func.max(Assignment.active_at)).filter_by(user_id=assignment.user_id)
        return session.scalar(latest) == assignment.active_at


def _news(session: Session, assignment: Assignment, after_event: int) -> dict[str, Any]:
    scheme = load_scheme(session, assignment.scheme)
    last_event = select(func.max(CurrentLabel.event_id)).filter_by(assignment_id=assignment.id)
    return {
        "assignment": assignment_json(assignment),
        "revocable": may_take_back(session, assignment),
        **paper_stamp(assignment),
        "scheme_version": assignment.scheme_row.version,
        "guideline_version": assignment.scheme_row.guideline_version,
        "labels": own_labels(session, scheme, assignment, after_event),
        "event": session.scalar(last_event) or 0,
        "questions": questions_json(session, assignment),
        "parked": parked_json(session, assignment),
        "assisted": is_assisted(session, assignment),
        "suggestions_version": suggestions_version(session, assignment),
        "unread": unread(session, assignment.user, assignment.scheme),
    }


def _replies(project: Project, user: User, assignment: Assignment) -> dict[str, Any]:
    """What became of the person's mends, and on a practice paper of their answers."""
    replies = own_mends(project, user, assignment.paper.key)
    if assignment.kind == assignment.paper.purpose == "practice":
        replies["practice"] = feedback(project, user, assignment.id)
    return replies


def _mended(session: Session, assignment: Assignment) -> dict[str, Any]:
    """Which units stand for retired ones, and the labels that this person had given those."""
    key = assignment.paper.key
    return {
        "successors": {
            unit_id(key, old): [unit_id(key, each) for each in new]
            for old, new in successors(session, assignment.paper_id).items()
        },
        "kept": [
            {
                "units": [unit_id(key, each.id) for each in unit.successors],
                "label": label.label,
                "text": unit.row.text,
            }
            for unit, label in kept_for(session, assignment)
        ],
    }


def _held_batch(session: Session, user: User, scheme: str) -> list[dict[str, Any]]:
    held = sorted(held_units(session, user, scheme), key=lambda each: each.paper_id)
    found = [(find_assignment(session, user.id, each.paper_id, scheme), each.key) for each in held]
    return _batch_json([(assignment, key) for assignment, key in found if assignment])


def _batch_json(units: Sequence[tuple[Assignment, str]]) -> list[dict[str, Any]]:
    """An entry for each paper, whose units must stand together."""
    return [
        {"id": work.id, "units": [unit_id(work.paper.key, key) for _, key in own]}
        | paper_stamp(work)
        for work, own in groupby(units, key=lambda each: each[0])
    ]
