"""Setting papers apart for practice or for a pilot, and how people stand with them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from sqlalchemy import delete, select, update
from sqlalchemy.orm import Session

from annotator.domain.errors import NotFoundError, UserError
from annotator.domain.paging import CHOICES_SHOWN, Page
from annotator.domain.scheme import Scheme
from annotator.domain.snapshot import Purpose
from annotator.domain.wording import listed
from annotator.services.core.papers import paper_named, with_words
from annotator.services.core.people import user_by_id, was_removed
from annotator.services.core.project import Project
from annotator.services.core.schemes import (
    mark_changed,
    scheme_row,
    schemes_in_use,
)
from annotator.services.core.scope import paper_sizes, rescope
from annotator.services.study.assignments import create_assignment, is_latest_round
from annotator.services.study.dealing import follow
from annotator.services.study.discussion import Shared, discussion_pages, shared_papers, still_blind
from annotator.services.study.practice import (
    IS_PRACTICE,
    Score,
    is_ready,
    lack_of_a_pass,
    practice_gold,
    practice_work,
    record_scores,
    score_of,
    scores_of,
    unchecked_labels,
)
from annotator.services.study.stored_plan import MOVABLE
from annotator.storage.id_lists import among
from annotator.storage.paging import read_page
from annotator.storage.tables.labels import Assignment, Event
from annotator.storage.tables.papers import IN_CORPUS, PaperRow
from annotator.storage.tables.people import User
from annotator.storage.tables.study import Exemption, Opening, PracticeScore


@dataclass(frozen=True)
class PracticeGold:
    paper: PaperRow
    scheme: Scheme
    units: int  # in scope
    gold: int
    explained: int
    unchecked: int  # lone annotators' labels on the units that have no answer
    ready: bool


@dataclass(frozen=True)
class Attempt:
    assignment: Assignment
    score: Score
    latest: bool
    held: bool  # the person's work waits for a pass
    exempt: bool


@dataclass(frozen=True)
class Practice:
    papers: list[PracticeGold]
    attempts: list[Attempt]
    corpus: Page[PaperRow]


@dataclass(frozen=True)
class Pilots:
    papers: list[PaperRow]
    discussed: Page[int]  # the row ids of pilots and of papers open for discussion
    ready: Page[int]  # and of other papers that could be opened
    shared: list[Shared]  # of the papers on those two pages
    corpus: Page[PaperRow]
    not_blind: dict[int, list[str]]  # by paper, who began it with suggestions
    waiting: dict[tuple[int, str], list[str]]  # by open discussion, who may not see it yet


def set_purpose(project: Project, keys: Sequence[str], purpose: Purpose) -> list[str]:
    """Gives what the lead should know of the consequences."""
    warnings = []
    with project.database.write() as session:
        for paper in [paper_named(session, key) for key in dict.fromkeys(keys)]:
            if paper.purpose == purpose:
                continue
            if paper.in_sample:
                warnings.append(f"{paper.key} is no longer one of the blind papers.")
            if paper.purpose == "practice":
                _end_practice(session, paper)
            elif purpose == "practice":
                warnings += _begin_practice(session, paper)
            if purpose == "pilot":
                warnings += _begin_pilot(session, paper)
            paper.purpose, paper.in_sample = purpose, False
            rescope(session, paper.id)
        mark_changed(session)
        follow(session)
    return warnings


def _begin_pilot(session: Session, paper: PaperRow) -> list[str]:
    """Work that has had no suggestions becomes blind. Gives a warning of those who cannot be."""
    unexposed = update(Assignment).filter_by(paper_id=paper.id, state="open", exposed_at=None)
    session.execute(unexposed.filter_by(kind="paper", labelled=0).values(blind=True))
    if names := _not_blind(session).get(paper.id):
        return [
            f"{listed(names)} began {paper.key} with suggestions or in sight of other labels, so "
            "their labels there are not blind, and do not count in the pilot's agreement. "
            "An untouched paper makes a better pilot."
        ]
    return []


def _not_blind(session: Session) -> dict[int, list[str]]:
    """By paper, the people who have work on it that is not blind, or would not be from now on."""
    begun = (Assignment.labelled > 0) & ~Assignment.blind
    sighted = Assignment.exposed_at.is_not(None) & (
        ~Assignment.blind | (Assignment.state == "open")
    )
    query = select(Assignment.paper_id, User.name).join(User).where(begun | sighted).distinct()
    names = defaultdict(list)
    for paper, name in session.execute(query.where(Assignment.kind != "practice")):
        names[paper].append(name)
    return {paper: sorted(each) for paper, each in names.items()}


def _end_practice(session: Session, paper: PaperRow) -> None:
    practising = select(Assignment.id).filter_by(paper_id=paper.id, kind="practice")
    if session.scalars(select(Event.id).where(Event.assignment_id.in_(practising))).first():
        raise UserError(
            f"People have practised on {paper.key} and seen its answers, so it stays a practice "
            "paper. To stop giving it out, exclude it on the Papers page."
        )
    session.execute(delete(PracticeScore).where(PracticeScore.assignment_id.in_(practising)))
    session.execute(update(Assignment).where(Assignment.id.in_(practising)).values(kind="paper"))
    session.execute(delete(Opening).filter_by(paper_id=paper.id, occasion="practice"))


def _begin_practice(session: Session, paper: PaperRow) -> list[str]:
    """Turn annotators' unlabelled assignments into practice. Labels already given make its gold."""
    unlabelled = select(Assignment).filter_by(paper_id=paper.id, labelled=0, state="open", round=1)
    for assignment in session.scalars(unlabelled.where(~MOVABLE)):
        if not assignment.user.is_lead:
            assignment.kind, assignment.blind = "practice", True
    labelled = select(Assignment).filter_by(paper_id=paper.id).where(Assignment.labelled > 0)
    if names := sorted({each.user.name for each in session.scalars(labelled)}):
        return [
            f"The labels of {listed(names)} on {paper.key} leave the corpus, and serve only to "
            "write its answers. Return to the corpus undoes this until someone has practised."
        ]
    return []


def give_out(project: Project, key: str, scheme: str) -> None:
    """Use a practice paper with the labels that it has. Units with no answer are not scored."""
    with project.database.write() as session:
        paper, name = paper_named(session, key), scheme_row(session, scheme).name
        record_scores(session, paper.id, name)
        session.merge(Opening(paper_id=paper.id, scheme=name, occasion="practice"))
        session.flush()
        if paper.purpose != "practice" or not practice_gold(session, paper.id, name):
            raise UserError("This is not a practice paper with answers. Write them first.")
        follow(session)


def exempt(project: Project, user_id: int, scheme: str) -> None:
    with project.database.write() as session:
        user, name = user_by_id(session, user_id), scheme_row(session, scheme).name
        session.merge(Exemption(user_id=user.id, scheme=name))


def try_again(project: Project, assignment_id: int) -> None:
    """The same practice paper with a clean sheet. The earlier attempt and its score are kept."""
    with project.database.write() as session:
        last = session.get(Assignment, assignment_id)
        if last is None or last.kind != "practice":
            raise NotFoundError("There is no such attempt at a practice paper.")
        if not is_latest_round(session, last) or not score_of(session, last).finished:
            raise UserError(f"{last.user.name} has an unfinished attempt at this paper.")
        if last.user.removed_at:
            raise UserError(was_removed(last.user))
        last.state = "handed_in"
        slot = (last.user_id, last.paper_id, last.scheme)
        again = create_assignment(session, *slot, blind=True, kind="practice", round=last.round + 1)
        again.rank = last.rank


def attempts(session: Session, work: Iterable[Assignment]) -> list[Attempt]:
    """Each assignment with its score. `work` has all of a person's in a scheme, or none."""
    present = [each for each in work if not each.user.removed_at]
    scores = scores_of(session, present)
    excused = {(*row,) for row in session.execute(select(Exemption.user_id, Exemption.scheme))}
    theirs: dict[tuple[User, str], list[Assignment]] = defaultdict(list)
    for each in sorted(present, key=lambda each: (each.user.folded_name, each.id)):
        theirs[each.user, each.scheme].append(each)
    found = []
    for (user, scheme), tries in theirs.items():
        exempt = (user.id, scheme) in excused
        held = not (exempt or user.is_lead) and lack_of_a_pass(scores[one.id] for one in tries)
        latest = {each.paper_id: each for each in tries}.values()
        found += [Attempt(one, scores[one.id], one in latest, bool(held), exempt) for one in tries]
    return found


def practice_papers(session: Session) -> list[PracticeGold]:
    found = []
    for paper in session.scalars(select(PaperRow).where(IS_PRACTICE).order_by(PaperRow.id)).all():
        for scheme in schemes_in_use(session):
            if units := paper_sizes(session, scheme.name, [paper.id])[paper.id]:
                gold = practice_gold(session, paper.id, scheme.name)
                explained = sum(bool(key.explanation) for key in gold.values())
                unchecked = unchecked_labels(session, paper.id, scheme.name)
                ready = is_ready(session, paper, scheme)
                found.append(
                    PracticeGold(paper, scheme, units, len(gold), explained, unchecked, ready)
                )
    return found


def list_practice(project: Project, words: str = "") -> Practice:
    with project.database.read() as session:
        return Practice(
            practice_papers(session),
            attempts(session, practice_work(session)),
            _corpus(session, words),
        )


def list_pilots(project: Project, words: str = "", page: int = 1, ready_page: int = 1) -> Pilots:
    with project.database.read() as session:
        pilots = select(PaperRow).filter_by(purpose="pilot", excluded=None).order_by(PaperRow.id)
        discussed, ready = discussion_pages(session, page, ready_page)
        shared, not_blind = shared_papers(session, discussed + ready), _not_blind(session)
        opened = {(each.paper.id, each.scheme) for each in shared if each.opened}
        waiting = still_blind(session, [paper for paper, _ in opened])
        return Pilots(
            list(session.scalars(pilots)),
            discussed,
            ready,
            shared,
            _corpus(session, words, last=not_blind),
            not_blind,
            {slot: names for slot, names in waiting.items() if slot in opened},
        )


def _corpus(session: Session, words: str, last: Iterable[int] = ()) -> Page[PaperRow]:
    """The corpus papers, with those best set apart first: outside the sample, and short."""
    order = among(PaperRow.id, last), PaperRow.in_sample, PaperRow.sentences, PaperRow.id
    query = select(PaperRow).where(IN_CORPUS, with_words(session, words)).order_by(*order)
    return read_page(session, query, size=CHOICES_SHOWN)
