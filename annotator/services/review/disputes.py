"""Finding the units that call for the lead's decision, in one paper or in all of them."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from itertools import combinations
from typing import Any, Literal, get_args

from sqlalchemy import Select, func, select
from sqlalchemy.orm import Session, aliased

from annotator.domain.scheme import Scheme
from annotator.domain.suggestion import Guess
from annotator.services.core.blindness import blind_papers
from annotator.services.core.project import Project
from annotator.storage.tables.labels import Assignment, CurrentLabel, Decision, Event
from annotator.storage.tables.learning import StoredModel
from annotator.storage.tables.papers import PaperRow, UnitRow
from annotator.storage.tables.people import User

View = Literal["open", "decided", "changed", "mistakes"]
VIEWS: tuple[View, ...] = get_args(View)

_VOTES = (Assignment.round == 1) & (Assignment.kind != "practice")
# The gold of pilot and practice papers is not the corpus's.
_LISTED = PaperRow.excluded.is_(None) & PaperRow.purpose.in_(["corpus", "training"])


@dataclass
class Case:
    """A unit on which labels differ, that was adjudicated, or whose label the model disputes."""

    labels: set[str] = field(default_factory=set)  # names, where they differ
    settled: bool = False  # by a decision, or by imported gold
    adjudicated: bool = False
    changed: bool = False  # a label under the decision changed after it
    guess: Guess | None = None


@dataclass(frozen=True)
class Focus:
    """Which cases the lead is going through. `pair` narrows them to two confused labels."""

    view: View = "open"
    pair: tuple[str, ...] = ()

    def wants(self, case: Case) -> bool:
        wanted = {
            "open": case.changed or (bool(case.labels) and not case.settled),
            "decided": case.adjudicated,
            "changed": case.changed,
            "mistakes": case.guess is not None and not case.adjudicated,
        }
        return wanted[self.view] and case.labels.issuperset(self.pair)


@dataclass(frozen=True)
class PaperCases:
    paper: PaperRow
    wanted: int
    at_work: int  # people who have not handed it in


@dataclass(frozen=True)
class Overview:
    papers: list[PaperCases]
    counts: Counter[View]
    pairs: Counter[tuple[str, str]]  # of the cases to settle
    hidden: int  # papers on which this lead is still blind


def overview(project: Project, lead: User, scheme: Scheme, focus: Focus) -> Overview:
    with project.database.read() as session:
        found, blind = find_cases(session, scheme), blind_papers(session, lead.id)
        at_work = _at_work(session, scheme.name)
        rows = session.scalars(select(PaperRow).where(_LISTED).order_by(PaperRow.id)).all()
    visible = [row for row in rows if row.id not in blind]
    cases = [case for row in visible for case in found[row.id].values()]
    return Overview(
        papers=[
            PaperCases(row, wanted, at_work[row.id])
            for row in visible
            if (wanted := sum(map(focus.wants, found[row.id].values())))
        ],
        counts=Counter({view: sum(map(Focus(view).wants, cases)) for view in VIEWS}),
        pairs=Counter(
            pair
            for case in filter(Focus().wants, cases)
            for pair in combinations(sorted(case.labels), 2)
        ),
        hidden=len(rows) - len(visible),
    )


def count_to_settle(session: Session, scheme: Scheme) -> dict[int, int]:
    """The overview's open cases, by paper row id. It reads every label, so it is slow."""
    listed = set(session.scalars(select(PaperRow.id).where(_LISTED)))
    return {
        paper: count
        for paper, cases in find_cases(session, scheme).items()
        if paper in listed and (count := sum(map(Focus().wants, cases.values())))
    }


def ready_to_settle(session: Session, lead: User, scheme: str, counts: Mapping[int, int]) -> int:
    """Of those counts, the cases that this lead may see in papers that all have handed in."""
    waiting = _at_work(session, scheme).keys() | blind_papers(session, lead.id)
    return sum(count for paper, count in counts.items() if paper not in waiting)


def _at_work(session: Session, scheme: str) -> Counter[int]:
    """By paper row id, the people who have not handed it in."""
    unfinished = select(Assignment.paper_id).filter_by(
        scheme=scheme, kind="paper", round=1, state="open"
    )
    return Counter(session.scalars(unfinished))


def next_paper(
    project: Project, lead: User, scheme: Scheme, focus: Focus, after: int
) -> PaperRow | None:
    """The next paper with a wanted case, going round, but never the one with the row id `after`."""
    others = [each.paper for each in overview(project, lead, scheme, focus).papers]
    others = [paper for paper in others if paper.id != after]
    return min(others, key=lambda paper: (paper.id < after, paper.id), default=None)


def find_cases(
    session: Session, scheme: Scheme, paper_id: int | None = None
) -> dict[int, dict[str, Case]]:
    """By paper row id and local unit id. Whatever is missing reads as a case that needs nothing."""
    cases: dict[int, dict[str, Case]] = defaultdict(lambda: defaultdict(Case))
    units = select(UnitRow.paper_id, UnitRow.key).where(~UnitRow.retired)
    votes = (
        select(CurrentLabel.unit_id)
        .join(Assignment)
        .where(Assignment.scheme == scheme.name, _VOTES)
    )
    decided = units.join(Decision).where(Decision.scheme == scheme.name, Decision.current)
    if paper_id is not None:
        votes = votes.where(Assignment.paper_id == paper_id)
        decided = decided.where(Decision.paper_id == paper_id)

    for paper, unit, label in session.execute(_differing(votes)):
        cases[paper][unit].labels.add(scheme.by_id[label].name)
    for paper, unit, basis in session.execute(decided.add_columns(Decision.basis)):
        cases[paper][unit].settled = True
        cases[paper][unit].adjudicated |= basis == "adjudicated"
    for paper, unit in session.execute(_changed_since(decided)):
        cases[paper][unit].changed = True
    for paper, unit, guess in _likely_mistakes(session, scheme, paper_id):
        cases[paper][unit].guess = guess
    return cases


def _differing(votes: Select[int]) -> Select[*tuple[Any, ...]]:
    units = votes.group_by(CurrentLabel.unit_id).having(
        func.min(CurrentLabel.label) != func.max(CurrentLabel.label)
    )
    return (
        votes.with_only_columns(UnitRow.paper_id, UnitRow.key, CurrentLabel.label)
        .join(UnitRow, UnitRow.id == CurrentLabel.unit_id)
        .where(CurrentLabel.unit_id.in_(units.correlate(None)), ~UnitRow.retired)
        .where(CurrentLabel.label.is_not(None))
    )


def _changed_since(decided: Select[int, str]) -> Select[int, str]:
    """A new note changes nothing, and neither does a late label that agrees with the decision."""
    earlier = aliased(Event)
    label_then = (
        select(earlier.label)
        .where(earlier.assignment_id == Event.assignment_id, earlier.unit_id == Event.unit_id)
        .where(earlier.at <= Decision.at)
        .order_by(earlier.id.desc())
        .limit(1)
        .correlate(Event, Decision)
        .scalar_subquery()
    )
    unchanged = func.coalesce(label_then, Decision.label).is_not_distinct_from(Event.label)
    return (
        decided.join(CurrentLabel, CurrentLabel.unit_id == Decision.unit_id)
        .join(Event, Event.id == CurrentLabel.event_id)
        .join(Assignment, Assignment.id == CurrentLabel.assignment_id)
        .where(Decision.basis == "adjudicated", Assignment.scheme == Decision.scheme, _VOTES)
        .where(Event.at > Decision.at, ~unchanged)
        .where(label_then.is_not(None) | Event.label.is_not(None))
    )


def _likely_mistakes(
    session: Session, scheme: Scheme, paper_id: int | None
) -> list[tuple[int, str, Guess]]:
    stored = session.scalar(select(StoredModel.mistakes).filter_by(scheme=scheme.name)) or []
    guesses = {
        (each["paper"], each["unit"]): Guess(guessed.name, each["confidence"])
        for each in stored
        if (guessed := scheme.find(each["guessed"]))
    }
    units = (
        select(PaperRow.id, PaperRow.key, UnitRow.key)
        .join_from(PaperRow, UnitRow)
        .where(PaperRow.key.in_({paper for paper, _ in guesses}), ~UnitRow.retired)
        .where(UnitRow.key.in_({unit for _, unit in guesses}))
    )
    rows = session.execute(units if paper_id is None else units.where(PaperRow.id == paper_id))
    return [(row, unit, guesses[key, unit]) for row, key, unit in rows if (key, unit) in guesses]
