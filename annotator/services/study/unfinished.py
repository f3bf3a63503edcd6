"""The lead's list of unfinished papers that nobody is working on, and what becomes of each."""

from collections import Counter
from dataclasses import dataclass

from sqlalchemy import delete, func, select
from sqlalchemy.orm import Session

from annotator.domain.errors import UserError
from annotator.domain.paging import Page, page_of
from annotator.services.core.joined_schemes import group_of
from annotator.services.core.papers import paper_named
from annotator.services.core.people import user_named
from annotator.services.core.project import Project
from annotator.services.core.schemes import mark_changed
from annotator.services.study.assignments import give_paper, is_blind_by_plan
from annotator.services.study.dealing import follow
from annotator.services.study.gaps import WHOLE_PAPER, Gap, find_gaps
from annotator.services.study.plan import able_people
from annotator.services.study.stored_plan import load_plan
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.papers import PaperRow
from annotator.storage.tables.people import User
from annotator.storage.tables.study import AcceptedGap

PAGE = 25


@dataclass(frozen=True)
class Unfinished:
    gap: Gap
    paper: PaperRow
    short: list[Assignment]  # of those who handed it in incomplete, or were taken off it
    takers: list[User]  # who can have it now, the likeliest first
    repeating: set[int]  # people whose first round stays as it is, since they have had a second


def list_unfinished(project: Project, page: int) -> tuple[list[Gap], Page[Unfinished]]:
    """All gaps, and a page of them in full. Those that the lead has accepted come last."""
    with project.database.read() as session:
        gaps = sorted(find_gaps(session), key=lambda gap: gap.accepted)
        people, loads = able_people(session), _open_papers(session)
        shown = page_of(gaps, page, PAGE)
        return gaps, shown.map(lambda gap: _described(session, gap, people, loads))


def _open_papers(session: Session) -> Counter[tuple[int, str]]:
    """Counts of open papers by person and scheme, with 0 for whoever once had a paper there."""
    counts = (
        select(
            Assignment.user_id, Assignment.scheme, func.count().filter(Assignment.state == "open")
        )
        .where(WHOLE_PAPER)
        .group_by(Assignment.user_id, Assignment.scheme)
    )
    return Counter({(person, scheme): count for person, scheme, count in session.execute(counts)})


def _described(
    session: Session, gap: Gap, people: list[User], loads: Counter[tuple[int, str]]
) -> Unfinished:
    query = select(Assignment).filter_by(paper_id=gap.paper_id, scheme=gap.scheme)
    work = session.scalars(query.order_by(Assignment.id)).all()
    given = [each for each in work if each.kind == "paper" and each.round == 1]
    held = [each for each in given if each.state == "handed_in" and not each.replaced]
    short = [each for each in (given if gap.unassigned else held) if each.done < each.total]
    # A first round that opened again would show its labels to someone in their second.
    repeating = {each.user_id for each in work if each.round > 1}
    busy = repeating | {each.user_id for each in held if each not in short}
    busy |= {each.user_id for each in given if each.state == "open"}
    states = {each.user_id: each.state for each in given}

    def order(person: User) -> tuple[int, bool, bool, int]:
        earlier = {"handed_in": 0, "closed": 2}.get(states.get(person.id, ""), 1)
        slot = (person.id, gap.scheme)
        return earlier, slot not in loads, person.is_lead, loads[slot]

    takers = sorted((each for each in people if each.id not in busy), key=order)
    return Unfinished(gap, session.get_one(PaperRow, gap.paper_id), short, takers, repeating)


def give(project: Project, key: str, scheme: str, name: str) -> None:
    """Someone who had the paper goes on with it. Anyone else takes their place, and starts anew.

    They also get it in each joined scheme in which it is unfinished.
    """
    with project.database.write() as session:
        gap, person = _gap(session, key, scheme), user_named(session, name)
        people, group = able_people(session), group_of(session, scheme)
        found = _described(session, gap, people, Counter())
        if person not in found.takers:
            raise UserError(f"{person.name} cannot take this paper now. Choose someone else.")
        gaps = find_gaps(session) if len(group) > 1 else [gap]
        for each in [x for x in gaps if x.paper_id == gap.paper_id and x.scheme in group]:
            found = _described(session, each, people, Counter())
            if person in found.takers and (each == gap or not each.accepted):
                _give(session, found, person)
        follow(session)


def _give(session: Session, found: Unfinished, person: User) -> None:
    own = [each for each in found.short if each.user is person]
    for earlier in found.short:
        earlier.replaced |= not own and earlier.state == "handed_in"
    paper, scheme = found.paper, found.gap.scheme
    blind = is_blind_by_plan(load_plan(session), paper)
    blind = blind or any(each.blind for each in own or found.short)
    work = give_paper(session, person, paper, scheme, blind)
    work.state, work.handed_in_at, work.replaced = "open", None, False
    session.execute(delete(AcceptedGap).filter_by(paper_id=paper.id, scheme=scheme))
    mark_changed(session, scheme)


def leave(project: Project, key: str, scheme: str) -> None:
    """Accept a paper's missing labels. The dashboard asks again only if more go missing."""
    with project.database.write() as session:
        gap = _gap(session, key, scheme)
        session.merge(AcceptedGap(paper_id=gap.paper_id, scheme=scheme, missing=gap.missing))


def _gap(session: Session, key: str, scheme: str) -> Gap:
    paper_id = paper_named(session, key).id
    for gap in find_gaps(session):
        if (gap.paper_id, gap.scheme) == (paper_id, scheme):
            return gap
    raise UserError("This paper has been dealt with meanwhile, so nothing was changed.")
