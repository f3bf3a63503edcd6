"""Passes: a person's assignments on one paper that the labelling page asks together.

Assignments in joined schemes make one pass while they stand alike: in round, in state, in the units
that they ask for, and in whether practice holds them back. Any other is a pass by itself. The first
of a pass stands for it in lists and streams.
"""

from typing import Any

from sqlalchemy import ColumnElement, Select, and_, case, exists, func, or_, select, true
from sqlalchemy.orm import Session, aliased

from annotator.services.core.joined_schemes import Group, group_of, joined_groups
from annotator.services.study.practice import gate
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.people import User
from annotator.storage.tables.scope import Portion

_OTHER, _LATER = aliased(Assignment), aliased(Assignment)


def pass_of(session: Session, assignment: Assignment) -> list[Assignment]:
    """The assignment and those asked with it, in the order of the questions."""
    return passes_of(session, assignment.user, [assignment])[assignment.id]


def passes_of(session: Session, user: User, own: list[Assignment]) -> dict[int, list[Assignment]]:
    """The pass of each of a person's assignments, by its id."""
    passes = {each.id: [each] for each in own}
    for group in joined_groups(session):
        if not (ids := {each.id for each in own if each.scheme in group}):
            continue
        pairs = select(Assignment.id, _OTHER).join_from(
            Assignment, _OTHER, _alike(session, user, group)
        )
        pairs = pairs.where(Assignment.id.in_(ids), _OTHER.id != Assignment.id)
        # Saves write past the session, so its copies may be old.
        for first, other in session.execute(pairs.execution_options(populate_existing=True)):
            passes[first].append(other)
        for each in ids:
            passes[each].sort(key=lambda work: group.index(work.scheme))
    return passes


def asked_in(session: Session, user: User, scheme: str, ids: Select[int]) -> list[str]:
    """The schemes that the passes of these assignments, all in one scheme, ask between them."""
    group = group_of(session, scheme)
    if len(group) == 1:
        return [scheme]
    others = select(_OTHER.scheme).join_from(Assignment, _OTHER, _alike(session, user, group))
    found = {scheme, *session.scalars(others.where(Assignment.id.in_(ids)).distinct())}
    return [name for name in group if name in found]


def is_first_of_pass(session: Session, user: User) -> ColumnElement[bool]:
    """A condition on this person's assignments."""
    conditions = []
    for group in joined_groups(session):
        places = {name: place for place, name in enumerate(group)}
        earlier = case(places, value=_OTHER.scheme) < case(places, value=Assignment.scheme)
        before = exists().where(_alike(session, user, group), earlier).correlate_except(_OTHER)
        conditions.append(or_(Assignment.scheme.not_in(group), ~before))
    return and_(true(), *conditions)


def done_in_pass(session: Session, user: User, scheme: str) -> ColumnElement[int]:
    """For this person's assignments in a scheme: the fewest units done in any of the questions."""
    group = group_of(session, scheme)
    if len(group) == 1:
        return Assignment.done.expression
    fewest = select(func.min(_OTHER.done)).where(_alike(session, user, group))
    return func.coalesce(fewest.correlate_except(_OTHER).scalar_subquery(), Assignment.done)


def _alike(session: Session, user: User, group: Group) -> ColumnElement[bool]:
    """The condition that `_OTHER` is in the pass of `Assignment`."""
    gated = [name for name in group if gate(session, user, name)]

    def may_join(work: Any) -> ColumnElement[bool]:
        # A first round would show its labels to someone who is in their second.
        repeated = exists().where(
            (_LATER.user_id == work.user_id) & (_LATER.paper_id == work.paper_id),
            (_LATER.scheme == work.scheme) & (_LATER.round > work.round),
        )
        return and_(
            work.scheme.in_(group), work.kind == "paper", ~repeated.correlate_except(_LATER)
        )

    def standing(work: Any) -> list[ColumnElement[Any]]:
        portion = select(Portion.digest).filter_by(paper_id=work.paper_id, scheme=work.scheme)
        units = func.coalesce(portion.correlate_except(Portion).scalar_subquery(), "")
        waits = work.scheme.in_(gated) & (work.labelled == 0) & (work.round == 1)
        held_back = [case((waits & (work.state == "open"), 1), else_=0)] if gated else []
        return [work.user_id, work.paper_id, work.round, work.state, units, *held_back]

    pairs = zip(standing(_OTHER), standing(Assignment), strict=True)
    return and_(*(other == own for other, own in pairs), may_join(_OTHER), may_join(Assignment))
