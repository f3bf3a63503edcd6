"""Taking work from a person, passing it on where anyone can take it, and undoing that."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from sqlalchemy import select, update
from sqlalchemy.orm import Session

from annotator.domain.errors import NotFoundError, UserError
from annotator.domain.wording import counted
from annotator.services.core.joined_schemes import Group, group_of
from annotator.services.core.project import Project
from annotator.services.study.assignments import give_paper
from annotator.services.study.dealing import follow, holders, write_and_deal
from annotator.services.study.gaps import find_gaps
from annotator.services.study.plan import able_people, enact
from annotator.services.study.position import Slot
from annotator.services.study.stored_plan import MOVABLE, UNOPENED, load_plan
from annotator.storage.id_lists import among
from annotator.storage.queue_work import take_away
from annotator.storage.settings import get_setting, put_setting
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.people import User


@dataclass(frozen=True)
class Handover:
    """What became of unfinished papers."""

    moved: int = 0
    unassigned: int = 0
    thinned: int = 0  # others still have them, but nobody took this person's place

    def in_words(self) -> str:
        moved = f"{counted(self.moved, 'unfinished paper')} went to others."
        unassigned = (
            f"Nobody has {counted(self.unassigned, 'unfinished paper')} now. "
            "Choose someone under Plan, Unfinished papers."
        )
        thinned = (
            f"On {counted(self.thinned, 'paper')} that others have too, nobody takes their place."
        )
        said = ((moved, self.moved), (unassigned, self.unassigned), (thinned, self.thinned))
        return " ".join(sentence for sentence, count in said if count)


def withdraw(project: Project, assignment_id: int) -> Handover:
    """Take a paper from a person. Their labels stay, and a running plan looks for someone else.

    It is taken in the joined schemes too.
    """

    def change(session: Session) -> Handover:
        assignment = session.get(Assignment, assignment_id)
        if assignment is None:
            raise NotFoundError("There is no such assignment.")
        if assignment.state == "handed_in":
            raise UserError("This paper has been handed in, so there is nothing to take back.")
        before, taken = holders(session, [assignment.paper_id]), _with_joined(session, assignment)
        for each in taken:
            each.state = "closed"
        follow(session)
        unfinished = {(x.paper_id, x.scheme) for x in taken if x.round == 1 and x.done < x.total}
        if assignment.kind != "paper" or not unfinished:
            return Handover()
        return _outcome(session, unfinished, before)

    return write_and_deal(project, change)


def _with_joined(session: Session, work: Assignment) -> set[Assignment]:
    if work.kind != "paper":
        return {work}
    alike = select(Assignment).filter_by(
        user_id=work.user_id, paper_id=work.paper_id, round=work.round, kind="paper", state="open"
    )
    joined = Assignment.scheme.in_(group_of(session, work.scheme))
    return {work, *session.scalars(alike.where(joined))}


def hand_over(session: Session, user: User) -> Handover:
    """Move a removed person's unfinished papers to others. Their labels stay."""
    theirs = select(Assignment).filter_by(user_id=user.id, state="open")
    unfinished = {
        (each.paper_id, each.scheme): each
        for each in session.scalars(theirs.filter_by(kind="paper", round=1))
        if each.done < each.total and each.paper.excluded is None
    }
    by_hand = {slot: each for slot, each in unfinished.items() if each.origin == "hand"}
    closed = session.scalars(theirs.where(~MOVABLE)).all()
    for assignment in closed:
        assignment.state = "closed"
    before = holders(session, {paper for paper, _ in unfinished})
    follow(session)
    dealt = _newly_held(session, set(unfinished), before)
    given = _pass_on(session, [each for slot, each in by_hand.items() if slot not in dealt])
    undo = {"closed": [each.id for each in closed], "given": [each.id for each in given]}
    put_setting(session, f"handed-over-{user.id}", undo)
    return _outcome(session, set(unfinished), before)


def _newly_held(
    session: Session, taken: set[tuple[int, str]], before: set[Slot]
) -> set[tuple[int, str]]:
    after = holders(session, {paper for paper, _ in taken})
    return taken & {(paper, scheme) for _, paper, scheme in after - before}


def _outcome(session: Session, taken: set[tuple[int, str]], before: set[Slot]) -> Handover:
    unassigned = {(gap.paper_id, gap.scheme) for gap in find_gaps(session) if gap.unassigned}
    moved = _newly_held(session, taken, before)
    rest = taken - moved
    outcomes = (moved, rest & unassigned, rest - unassigned)
    return Handover(*(len({paper for paper, _ in slots}) for slots in outcomes))


def _pass_on(session: Session, unfinished: Sequence[Assignment]) -> list[Assignment]:
    """Papers that were assigned by hand go to whoever else in that scheme has the fewest."""
    present, held = {person.id: person for person in able_people(session)}, holders(session)
    teams = {(person, scheme) for person, _, scheme in held}
    loads = Counter(person for person, _, _ in held)
    given: list[Assignment] = []
    chosen: dict[tuple[int, Group], int] = {}  # a paper's joined schemes go to one person
    for work in unfinished:
        heirs = [
            person
            for person in present
            if (person, work.scheme) in teams and (person, work.paper_id, work.scheme) not in held
        ]
        if heirs:
            slot = (work.paper_id, group_of(session, work.scheme))
            if chosen.get(slot) not in heirs:
                chosen[slot] = min(heirs, key=loads.__getitem__)
            heir = present[chosen[slot]]
            given.append(give_paper(session, heir, work.paper, work.scheme, work.blind))
            loads[heir.id] += 1
    return given


def undo_handover(session: Session, user: User) -> None:
    """For a person who was brought back. Others keep what they have opened since."""
    undo = get_setting(session, f"handed-over-{user.id}")
    put_setting(session, f"handed-over-{user.id}", {})
    closed = among(Assignment.id, undo.get("closed", [])) & (Assignment.state == "closed")
    session.execute(update(Assignment).where(closed).values(state="open"))
    take_away(session, among(Assignment.id, undo.get("given", [])) & UNOPENED)
    if (plan := load_plan(session)).started_at:
        enact(session, plan)
