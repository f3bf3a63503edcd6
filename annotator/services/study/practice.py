"""Practice papers: feedback after each label, the score, and the pass that work may wait for."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import asdict, dataclass
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from annotator.domain.errors import NotFoundError
from annotator.domain.evidence import Evidence
from annotator.domain.paper import Unit, unit_id
from annotator.domain.scheme import SEPARATOR, Scheme, spelt_together
from annotator.services.core.blindness import record_exposure
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_scheme
from annotator.services.core.scope import paper_sizes
from annotator.services.study.stored_plan import load_plan
from annotator.storage.history import evidence_from
from annotator.storage.id_lists import among
from annotator.storage.papers import load_paper
from annotator.storage.scope import asks_for_units, in_scope
from annotator.storage.tables.labels import Assignment, CurrentLabel, Decision, Event
from annotator.storage.tables.papers import PaperRow, UnitRow
from annotator.storage.tables.people import User
from annotator.storage.tables.study import Exemption, Opening, PracticeScore, Relabelling

IS_PRACTICE = PaperRow.excluded.is_(None) & (PaperRow.purpose == "practice")


@dataclass(frozen=True)
class Key:
    """The right answer for a unit. `label` is the id of its label, or of its set."""

    label: str
    explanation: str = ""
    evidence: Evidence | None = None


@dataclass(frozen=True)
class Score:
    """First answers against the gold, since feedback gives each answer away."""

    answered: int
    total: int
    right: int
    finished: bool
    pass_mark: float | None

    @property
    def share(self) -> float:
        return self.right / self.total if self.total else 0.0

    @property
    def passed(self) -> bool | None:
        """None while it is unfinished, or when no pass is required."""
        return self.share >= self.pass_mark if self.finished and self.pass_mark else None


@dataclass(frozen=True)
class Answer:
    unit: Unit
    first: str
    gold: str
    explanation: str
    evidence: str | None
    missed: tuple[str, ...]  # the labels that the first answer lacks
    extra: tuple[str, ...]  # and those that it should not have


@dataclass(frozen=True)
class Marked:
    assignment: Assignment
    scheme: Scheme
    score: Score
    answers: list[Answer]


def practice_gold(session: Session, paper_id: int, scheme: str) -> dict[int, Key]:
    """By unit row id: decisions, or else what all agreed on who labelled it outside practice.

    A lone annotator's label counts only once the lead has given the paper out as it is.
    """
    given_out = session.get(Opening, (paper_id, scheme, "practice")) is not None
    agreed = _agreed(session, paper_id, scheme)
    gold = {unit: Key(label) for unit, label, checked in agreed if checked or given_out}
    decided = (
        select(Decision.unit_id, Decision.label, Decision.reason, Decision.evidence)
        .join(UnitRow, UnitRow.id == Decision.unit_id)
        .where(Decision.paper_id == paper_id, Decision.scheme == scheme)
        .where(Decision.current, in_scope(scheme))
        .order_by(Decision.basis == "adjudicated")
    )
    for unit, label, reason, evidence in session.execute(decided):
        gold[unit] = Key(label, reason, evidence_from(evidence))
    return gold


def _agreed(session: Session, paper_id: int, scheme: str) -> list[tuple[int, str, bool]]:
    """Each unit with its one label, and whether that is a lead's or several people's."""
    checked = (func.count() > 1) | (func.count().filter(User.role == "lead") > 0)
    query = (
        select(CurrentLabel.unit_id, func.min(CurrentLabel.label), checked)
        .join_from(Assignment, CurrentLabel)
        .join(UnitRow, UnitRow.id == CurrentLabel.unit_id)
        .join(User, User.id == Assignment.user_id)
        .where(Assignment.paper_id == paper_id, Assignment.scheme == scheme, in_scope(scheme))
        .where(
            Assignment.kind != "practice", Assignment.round == 1, CurrentLabel.label.is_not(None)
        )
        .group_by(CurrentLabel.unit_id)
        .having(func.min(CurrentLabel.label) == func.max(CurrentLabel.label))
    )
    return [
        (unit, label, bool(checked)) for unit, label, checked in session.execute(query) if label
    ]


def unchecked_labels(session: Session, paper_id: int, scheme: str) -> int:
    """How many answers giving the paper out would add, each from one annotator alone."""
    gold = practice_gold(session, paper_id, scheme)
    return sum(unit not in gold for unit, _, _ in _agreed(session, paper_id, scheme))


def is_ready(session: Session, paper: PaperRow, scheme: Scheme) -> bool:
    """Whether every unit has gold, or the lead gave the paper out with less."""
    if session.get(Opening, (paper.id, scheme.name, "practice")):
        return True
    units = paper_sizes(session, scheme.name, [paper.id])[paper.id]
    return 0 < units == len(practice_gold(session, paper.id, scheme.name))


def _first_answers(
    session: Session, scheme: str, assignments: Iterable[Assignment]
) -> dict[int, dict[int, str]]:
    """By assignment and unit row id, with labels that were merged since followed to their heirs."""
    present, heirs = load_scheme(session, scheme), dict[str, str]()
    merges = select(Relabelling).filter_by(scheme=scheme).order_by(Relabelling.version.desc())
    for merge in session.scalars(merges):
        if merge.became and merge.label not in present.by_id:
            heirs[merge.label] = heirs.get(merge.became, merge.became)
    first: dict[int, dict[int, str]] = {each.id: {} for each in assignments}
    events = select(Event.assignment_id, Event.unit_id, Event.label).order_by(Event.id)
    for assignment, unit, label in session.execute(events.where(Event.assignment_id.in_(first))):
        if label:
            ids = {heirs.get(each, each) for each in present.ids_in(label)}
            first[assignment].setdefault(unit, SEPARATOR.join(sorted(ids)))
    return first


def _answer(scheme: Scheme, unit: Unit, first: str, key: Key) -> Answer:
    def names(value: str) -> list[str]:
        ids = scheme.ids_in(value)
        known = [each.name for each in scheme.labels if each.id in ids]
        return known + [each for each in ids if each not in scheme.by_id]

    given, gold, evidence = names(first), names(key.label), scheme.named(key.evidence)
    passages = evidence.passages if evidence else ()
    words = (f"{x.label}: {x.text}" if x.label and gold[1:] else x.text for x in passages)
    return Answer(
        unit,
        spelt_together(given),
        spelt_together(gold),
        key.explanation,
        " … ".join(words) or None,
        missed=tuple(each for each in gold if each not in given),
        extra=tuple(each for each in given if each not in gold),
    )


def scores_of(session: Session, assignments: Iterable[Assignment]) -> dict[int, Score]:
    """By assignment id. A finished attempt has the better of its recorded score and today's."""
    by_paper: dict[tuple[int, str], list[Assignment]] = defaultdict(list)
    for each in assignments:
        by_paper[each.paper_id, each.scheme].append(each)
    pass_mark, scores = load_plan(session).pass_mark, {}
    for (paper_id, scheme), tries in by_paper.items():
        gold = practice_gold(session, paper_id, scheme)
        first = _first_answers(session, scheme, tries)
        kept = select(PracticeScore).where(among(PracticeScore.assignment_id, first))
        best = {
            x.assignment_id: Score(x.answered, x.total, x.right, True, pass_mark)
            for x in session.scalars(kept)
        }
        for each in tries:
            answered = gold.keys() & first[each.id].keys()
            today = Score(
                answered=len(answered),
                total=len(gold),
                right=sum(first[each.id][unit] == gold[unit].label for unit in answered),
                finished=bool(gold) and (len(answered) == len(gold) or each.state != "open"),
                pass_mark=pass_mark,
            )
            scores[each.id] = max(
                best.get(each.id, today), today, key=lambda x: (x.finished, x.share)
            )
    return scores


def record_score(session: Session, assignment: Assignment) -> None:
    """Keep a finished attempt's score, so that later answers can raise it but never lower it."""
    if assignment.kind == "practice" and (score := score_of(session, assignment)).finished:
        counts = {"answered": score.answered, "total": score.total, "right": score.right}
        session.merge(PracticeScore(assignment_id=assignment.id, **counts))


def record_scores(session: Session, paper_id: int, scheme: str) -> None:
    """Record the score of every attempt at a paper. Call it before the answers change."""
    for assignment in practice_work(session, paper_id=paper_id, scheme=scheme):
        record_score(session, assignment)


def score_of(session: Session, assignment: Assignment) -> Score:
    return scores_of(session, [assignment])[assignment.id]


def marked(project: Project, user: User, assignment_id: int) -> Marked:
    """The gold of those units alone that were already answered. For its owner, or a lead."""
    with project.database.read() as session:
        assignment = session.get(Assignment, assignment_id)
        if (
            assignment is None
            or assignment.kind != "practice"
            or assignment.paper.purpose != "practice"
            or not (user.is_lead or assignment.user_id == user.id)
        ):
            raise NotFoundError("There is no such practice paper, or it is not yours.")
        scheme = load_scheme(session, assignment.scheme)
        gold = practice_gold(session, assignment.paper_id, scheme.name)
        first = _first_answers(session, scheme.name, [assignment])[assignment.id]
        units = select(UnitRow).filter_by(paper_id=assignment.paper_id).order_by(UnitRow.position)
        in_paper = load_paper(session, assignment.paper_id).units_by_id
        answers = [
            _answer(scheme, in_paper[unit.key], first[unit.id], key)
            for unit in session.scalars(units)
            if unit.id in first and (key := gold.get(unit.id))
        ]
        score = score_of(session, assignment)
    if assignment.user_id != user.id:
        record_exposure(project, user, [assignment.paper_id], "others' labels")
    return Marked(assignment, scheme, score, answers)


def feedback(project: Project, user: User, assignment_id: int) -> dict[str, Any]:
    """What `marked` gives, as JSON for the labelling page."""
    sheet = marked(project, user, assignment_id)
    return {
        "units": {
            unit_id(sheet.assignment.paper.key, each.unit.id): {
                "first": each.first,
                "gold": each.gold,
                "right": each.first == each.gold,
                "explanation": each.explanation,
                "evidence": each.evidence,
            }
            | ({"missed": each.missed, "extra": each.extra} if sheet.scheme.multiple else {})
            for each in sheet.answers
        },
        "score": asdict(sheet.score) | {"passed": sheet.score.passed},
    }


def practice_work(session: Session, **where: Any) -> list[Assignment]:
    query = (
        select(Assignment)
        .filter_by(kind="practice", **where)
        .where(Assignment.state != "closed", asks_for_units(Assignment.paper_id, Assignment.scheme))
        .where(Assignment.paper_id.in_(select(PaperRow.id).where(IS_PRACTICE)))
    )
    return list(session.scalars(query.order_by(Assignment.id)))


def gate(session: Session, user: User, scheme: str) -> str | None:
    """Why this person may not begin papers in this scheme yet."""
    if user.is_lead or load_plan(session).pass_mark is None:
        return None
    if session.get(Exemption, (user.id, scheme)) is not None:
        return None
    work = practice_work(session, user_id=user.id, scheme=scheme)
    return lack_of_a_pass(scores_of(session, work).values())


def lack_of_a_pass(tries: Iterable[Score]) -> str | None:
    """Why one person's tries in a scheme do not let them begin. One passed paper is enough."""
    scores = [score for score in tries if score.total and score.pass_mark]
    if not scores or any(score.passed for score in scores):
        return None
    mark = f"{100 * (scores[0].pass_mark or 0):g}%"
    if all(score.finished for score in scores):
        return f"Your practice score was below {mark}, so the lead decides what comes next."
    return f"First pass a practice paper, with {mark} or more."


def held_back(session: Session, assignment: Assignment) -> str | None:
    """Why this assignment may not be opened yet. What has been begun may be finished."""
    return all_held_back(session, [assignment]).get(assignment.id)


def all_held_back(session: Session, assignments: Iterable[Assignment]) -> dict[int, str]:
    """The reasons by assignment id, for those that have one."""
    unbegun = [each for each in assignments if not each.labelled and each.round == 1]
    papers = [each for each in unbegun if each.kind != "practice"]
    gates = {slot: gate(session, *slot) for slot in {(each.user, each.scheme) for each in papers}}
    return {each.id: why for each in papers if (why := gates[each.user, each.scheme])} | {
        each.id: "The lead is still writing the answers for this practice paper."
        for each in unbegun
        if each.kind == "practice"
        and not is_ready(session, each.paper, load_scheme(session, each.scheme))
    }
