"""Giving papers to people."""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from sqlalchemy import Select, func, select, update
from sqlalchemy.orm import Session

from annotator.domain.errors import NotFoundError, UserError
from annotator.domain.paging import Page
from annotator.domain.plan import Plan
from annotator.domain.wording import counted
from annotator.services.core.blindness import blind_papers, has_seen
from annotator.services.core.joined_schemes import group_of
from annotator.services.core.papers import paper_named
from annotator.services.core.people import user_by_id, user_named, was_removed
from annotator.services.core.project import Project
from annotator.services.core.schemes import mark_changed, scheme_row
from annotator.services.core.scope import paper_sizes
from annotator.services.study.dealing import follow, holders
from annotator.services.study.reliability_sample import grow_sample
from annotator.services.study.stored_plan import load_plan
from annotator.storage.paging import read_page
from annotator.storage.scope import UNITS_WANTED, asks_for_units
from annotator.storage.tables.base import now
from annotator.storage.tables.labels import Assignment, AssignmentKind, Event
from annotator.storage.tables.papers import PaperRow
from annotator.storage.tables.people import User
from annotator.storage.tables.schemes import SchemeRow


@dataclass
class Assigned:
    blind: int = 0
    assisted: int = 0
    warnings: list[str] = field(default_factory=list)


def find_assignment(
    session: Session, user_id: int, paper_id: int, scheme: str, round: int | None = None
) -> Assignment | None:
    """Of this round, or else of the latest."""
    query = select(Assignment).filter_by(user_id=user_id, paper_id=paper_id, scheme=scheme)
    if round is not None:
        query = query.filter_by(round=round)
    return session.scalars(query.order_by(Assignment.round.desc())).first()


def is_latest_round(session: Session, work: Assignment) -> bool:
    """An earlier one must stay shut, or it would show its labels to someone in their second."""
    return find_assignment(session, work.user_id, work.paper_id, work.scheme) is work


def is_blind_by_plan(plan: Plan, paper: PaperRow) -> bool:
    return paper.in_sample or paper.purpose in ("pilot", "practice") or not plan.assisted


def own_assignment(session: Session, user: User, assignment_id: int) -> Assignment:
    assignment = session.get(Assignment, assignment_id)
    if assignment is None or assignment.user_id != user.id:
        raise NotFoundError("There is no such assignment, or it is not yours.")
    return assignment


def create_assignment(
    session: Session,
    user_id: int,
    paper_id: int,
    scheme: str,
    *,
    blind: bool,
    kind: AssignmentKind = "paper",
    round: int = 1,
) -> Assignment:
    """Add an assignment at the end of the person's list."""
    last = session.scalar(select(func.max(Assignment.rank)).filter_by(user_id=user_id)) or 0
    # A later round measures a person against themselves, so only what they see from now on counts.
    exposed = round == 1 and has_seen(session, user_id, paper_id)
    assignment = Assignment(
        user_id=user_id,
        paper_id=paper_id,
        scheme=scheme,
        round=round,
        kind=kind,
        blind=blind,
        exposed_at=now() if exposed else None,
        rank=last + 1,
    )
    session.add(assignment)
    session.flush()
    return assignment


def give_paper(
    session: Session, user: User, paper: PaperRow, scheme: str, blind: bool
) -> Assignment:
    """Assign the whole paper. Labels that the person already has on it stay."""
    kind: AssignmentKind = "practice" if paper.purpose == "practice" else "paper"
    assignment = find_assignment(session, user.id, paper.id, scheme, round=1)
    if assignment is None:
        return create_assignment(session, user.id, paper.id, scheme, blind=blind, kind=kind)
    if not is_latest_round(session, assignment):
        return assignment
    # Begun work that is only given back is still the plan's, and so still drawn at random.
    if not (assignment.active_at and (assignment.kind, assignment.blind) == (kind, blind)):
        assignment.origin = "hand"
    if assignment.kind != kind or assignment.state == "closed":
        assignment.kind, assignment.state = kind, "open"
    assignment.blind = blind
    return assignment


def assign(
    project: Project, papers: Sequence[str], name: str, scheme: str, blind: bool | None = None
) -> Assigned:
    """With `blind` left as None it follows the plan, whether or not that has started.

    The schemes that are joined to this one are given with it.
    """
    outcome = Assigned()
    with project.database.write() as session:
        user, unit = user_named(session, name), scheme_row(session, scheme).unit
        if user.removed_at:
            raise UserError(was_removed(user))
        plan = load_plan(session) if blind else grow_sample(session)
        assisted, sizes = [], {x: paper_sizes(session, x) for x in group_of(session, scheme)}
        for paper in [paper_named(session, key) for key in dict.fromkeys(papers)]:
            asked = [each for each in sizes if sizes[each][paper.id]]
            if paper.excluded is not None or not asked:
                lack = f"has no {unit}s" + " in the scope or sample" * bool(paper.count(unit))
                cause = "is excluded" if paper.excluded is not None else lack
                outcome.warnings.append(f"{paper.key} {cause}, so it was not assigned.")
                continue
            if blind is False and paper.in_sample:
                session.execute(
                    update(PaperRow).filter_by(family=paper.family).values(in_sample=False)
                )
                outcome.warnings.append(f"{paper.key} is no longer one of the blind papers.")
            held = {x: find_assignment(session, user.id, paper.id, x, round=1) for x in asked}
            # What was handed in under a joined scheme stays as it is.
            held = {
                x: work
                for x, work in held.items()
                if x == scheme or not work or work.state != "handed_in"
            } or held
            by_plan = is_blind_by_plan(plan, paper) or any(
                each and each.blind and each.kind == "paper" for each in held.values()
            )
            for each in held:
                assignment = give_paper(
                    session, user, paper, each, by_plan if blind is None else blind
                )
            if assignment.blind and assignment.exposed_at:
                outcome.warnings.append(
                    f"{user.name} has already seen suggestions or others' labels on {paper.key}, "
                    "so new labels there will not count as blind."
                )
            outcome.blind += assignment.blind
            assisted += [paper] * (not assignment.blind)
        outcome.assisted, hidden = len(assisted), blind_papers(session, user.id)
        outcome.warnings += [
            f"{user.name} gets no suggestions on {paper.key} until their blind work on it is "
            "handed in."
            for paper in assisted
            if paper.id in hidden
        ]
        if plan.started_at:
            outcome.warnings += _follow_and_tell(session)
    return outcome


def _follow_and_tell(session: Session) -> list[str]:
    """Follow the plan after assigning by hand, and say who lost unopened papers by it."""
    before = holders(session)
    follow(session)
    lost = Counter(person for person, _ in {slot[:2] for slot in before - holders(session)})
    return [
        f"The plan took {counted(count, 'unopened paper')} from {user_by_id(session, person).name}."
        for person, count in lost.items()
    ]


def reopen(project: Project, assignment_id: int) -> Assignment:
    """Give a paper back to the person who handed it in, or who was taken off it."""
    with project.database.write() as session:
        assignment = session.get(Assignment, assignment_id)
        if assignment is None:
            raise NotFoundError("There is no such assignment.")
        if obstacle := obstacle_to_reopening(session, assignment):
            raise UserError(obstacle)
        assignment.state, assignment.handed_in_at, assignment.replaced = "open", None, False
        mark_changed(session, assignment.scheme)
    return assignment


REOPENED_BY_SCOPE = (Assignment.state == "open") & Assignment.handed_in_at.is_not(None)


@contextmanager
def reopen_grown(session: Session, scheme: str) -> Iterator[None]:
    """Give handed-in papers back to their people if the change made inside leaves more to label.

    They keep the time of their hand-in, which stands again if a later change leaves them complete.
    """
    work = (
        select(Assignment.id, UNITS_WANTED - Assignment.done)
        .join_from(Assignment, PaperRow)
        .join(SchemeRow, SchemeRow.name == Assignment.scheme)
        .where(Assignment.scheme == scheme, Assignment.kind == "paper", Assignment.round == 1)
    )
    left = work.where(Assignment.state == "handed_in", ~Assignment.replaced)
    before = dict(session.execute(left).all())
    yield
    for grown in [row for row, missing in session.execute(left) if missing > before[row]]:
        assignment = session.get_one(Assignment, grown)
        if not obstacle_to_reopening(session, assignment):
            assignment.state = "open"
    since = select(Event.id).where(
        Event.assignment_id == Assignment.id, Event.at > Assignment.handed_in_at
    )
    complete = work.where(REOPENED_BY_SCOPE, Assignment.done == UNITS_WANTED, ~since.exists())
    for each in session.scalars(complete).all():
        session.get_one(Assignment, each).state = "handed_in"


def obstacle_to_reopening(session: Session, assignment: Assignment) -> str | None:
    if assignment.user.removed_at:
        return was_removed(assignment.user)
    if assignment.paper.excluded is not None:
        return "This paper is excluded. Restore it first."
    if not is_latest_round(session, assignment):
        return "A later round is measured against this one, so it stays as it is."
    return None


def whole_papers(user: User | None = None) -> Select[Assignment]:
    """Those that are open or handed in, in the order of the list: one person's, or everyone's."""
    query = (
        select(Assignment)
        .where(Assignment.kind.in_(["paper", "practice"]), Assignment.state != "closed")
        .where(asks_for_units(Assignment.paper_id, Assignment.scheme))
        .where(
            Assignment.paper_id.not_in(select(PaperRow.id).where(PaperRow.excluded.is_not(None)))
        )
        .order_by(Assignment.rank, Assignment.id)
    )
    return query.where(Assignment.user_id == user.id) if user else query


def list_assignments(project: Project, user: User | None = None) -> list[Assignment]:
    with project.database.read() as session:
        return list(session.scalars(whole_papers(user)))


def assignments_page(project: Project, user: User, page: int) -> tuple[Page[Assignment], int]:
    """A page of the person's whole papers, and how many of all they have handed in."""
    handed_in = whole_papers(user).filter_by(state="handed_in").order_by(None)
    with project.database.read() as session:
        count = session.scalars(handed_in.with_only_columns(func.count(Assignment.id))).one()
        return read_page(session, whole_papers(user), page), count
