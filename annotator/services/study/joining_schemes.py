"""Joining schemes, so that a paper is read once for all of them, and parting them again."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import permutations

from sqlalchemy.orm import Session

from annotator.domain.errors import UserError
from annotator.domain.scheme import Scheme
from annotator.services.core.joined_schemes import (
    Group,
    group_of,
    joined_groups,
    leave_groups,
    store_groups,
)
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_scheme, scheme_row
from annotator.services.core.scope import paper_sizes, portion_digests
from annotator.services.study.assignments import give_paper, whole_papers
from annotator.services.study.dealing import holders, write_and_deal
from annotator.services.study.plan import enact
from annotator.services.study.stored_plan import load_plan
from annotator.storage.tables.labels import Assignment


@dataclass(frozen=True)
class Joined:
    schemes: list[Scheme]
    apart: int  # papers of which they take different units, and which are therefore read again


def list_joined(project: Project) -> list[Joined]:
    with project.database.read() as session:
        return [_described(session, group) for group in joined_groups(session)]


def grouped(project: Project, schemes: Sequence[Scheme]) -> list[list[Scheme]]:
    with project.database.read() as session:
        groups = dict.fromkeys(group_of(session, scheme.name) for scheme in schemes)
        return [[load_scheme(session, name) for name in group] for group in groups]


def join_schemes(project: Project, names: Sequence[str]) -> Joined:
    """Ask them in this order, after any that one of them is joined to already."""
    if len(set(names)) < 2:
        raise UserError("Choose two different schemes to join.")

    def change(session: Session) -> Joined:
        rows = [scheme_row(session, name) for name in names]
        if odd := next((row for row in rows if row.unit != rows[0].unit), None):
            raise UserError(
                f"“{rows[0].name}” labels {rows[0].unit}s and “{odd.name}” labels {odd.unit}s. "
                "Joined schemes must label the same."
            )
        earlier = [x for name in names for x in group_of(session, name) if x not in names]
        group = tuple(dict.fromkeys([*earlier, *names]))
        others = [each for each in joined_groups(session) if each[0] not in group]
        store_groups(session, [*others, group])
        _complete_work_given_by_hand(session, group)
        if (plan := load_plan(session)).teams is not None:
            enact(session, plan)
        return _described(session, group)

    return write_and_deal(project, change)


def part_scheme(project: Project, name: str) -> None:
    """Ask it by itself again. Everyone keeps their papers and labels."""
    with project.database.write() as session:
        if len(group_of(session, scheme_row(session, name).name)) == 1:
            raise UserError(f"“{name}” is not joined to another scheme.")
        leave_groups(session, [name])


def _described(session: Session, group: Group) -> Joined:
    digests = [portion_digests(session, name) for name in group]
    sizes = [paper_sizes(session, name) for name in group]
    apart = sum(
        len({own.get(paper) for own, size in zip(digests, sizes, strict=True) if size[paper]}) > 1
        for paper in set().union(*digests)
    )
    return Joined([load_scheme(session, name) for name in group], apart)


def _complete_work_given_by_hand(session: Session, group: Group) -> None:
    """An open paper gets the other questions, unless somebody else was given those."""
    people: dict[tuple[int, str], set[int]] = defaultdict(set)
    for person, paper, scheme in holders(session):
        people[paper, scheme].add(person)
    by_hand = whole_papers().filter_by(kind="paper", round=1, state="open", origin="hand")
    for given, other in permutations(group, 2):
        sizes = paper_sizes(session, other)
        for work in session.scalars(by_hand.where(Assignment.scheme == given)).all():
            has_other, has_given = people[work.paper_id, other], people[work.paper_id, given]
            if sizes[work.paper_id] and work.user_id not in has_other and has_other <= has_given:
                give_paper(session, work.user, work.paper, other, work.blind)
                has_other.add(work.user_id)
