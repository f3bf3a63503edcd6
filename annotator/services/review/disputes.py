"""Finding the units that call for the lead's decision, in one paper or in all of them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Literal, NamedTuple, cast, get_args

from sqlalchemy import ColumnElement, Select, Text, column, func, select, values
from sqlalchemy.orm import Session, aliased

from annotator.domain.gold import VOTING_ROUND, is_disputed
from annotator.domain.scheme import Scheme
from annotator.domain.suggestion import Guess
from annotator.services.core.blindness import blind_papers
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_scheme
from annotator.services.review.case_counts import Counts, current_counts
from annotator.storage.id_lists import among
from annotator.storage.scope import in_scope
from annotator.storage.tables.labels import Assignment, CurrentLabel, Decision, Event
from annotator.storage.tables.learning import StoredModel
from annotator.storage.tables.papers import PaperRow, UnitRow
from annotator.storage.tables.people import User

View = Literal["open", "decided", "changed", "mistakes"]
VIEWS: tuple[View, ...] = get_args(View)

_VOTES = (Assignment.round == VOTING_ROUND) & (Assignment.kind != "practice")
# The gold of pilot and practice papers is not the corpus's.
_LISTED = PaperRow.excluded.is_(None) & PaperRow.purpose.in_(["corpus", "training"])


@dataclass
class Case:
    """A unit on which labels differ, that was adjudicated, or whose label the model disputes."""

    labels: set[str] = field(default_factory=set)  # names of those that only some people gave
    settled: bool = False  # by a decision, or by imported gold
    adjudicated: bool = False
    changed: bool = False  # a label under the decision changed after it
    guess: Guess | None = None

    @property
    def views(self) -> list[View]:
        """The names of the views that list this case."""
        listed = {
            "open": self.changed or (bool(self.labels) and not self.settled),
            "decided": self.adjudicated,
            "changed": self.changed,
            "mistakes": self.guess is not None and not self.adjudicated,
        }
        return [view for view in VIEWS if listed[view]]


@dataclass(frozen=True)
class Focus:
    """Which cases the lead is going through. `pair` narrows them to labels in dispute.

    Those are two confused labels or, where a unit may have several, one.
    """

    view: View = "open"
    pair: tuple[str, ...] = ()

    def wants(self, case: Case) -> bool:
        return self.view in case.views and case.labels.issuperset(self.pair)


class ListedPaper(NamedTuple):
    id: int
    key: str
    title: str


class PaperCases(NamedTuple):
    paper: ListedPaper
    wanted: int
    at_work: int  # people who have not handed it in


@dataclass(frozen=True)
class Overview:
    papers: list[PaperCases]
    counts: Counter[View]
    pairs: Counter[tuple[str, ...]]  # of the cases to settle
    hidden: int  # papers on which this lead is still blind


def overview(project: Project, lead: User, scheme: Scheme, focus: Focus) -> Overview:
    counted = _counted(project, scheme)
    with project.database.read() as session:
        blind = blind_papers(session, lead.id)
        listed = (
            select(PaperRow.id, PaperRow.key, PaperRow.title).where(_LISTED).order_by(PaperRow.id)
        )
        rows = [ListedPaper(*row) for row in session.connection().execute(listed)]
        guesses = _likely_mistakes(session, scheme)
        doubted = _read_cases(session, scheme, among(UnitRow.id, guesses), guesses)
        at_work = _at_work(session, scheme.name, counted.keys() | doubted.keys())
    for paper, cases in doubted.items():  # they change with each training, so they are not stored
        counted[paper] = {**counted.get(paper, {}), **_count(scheme, cases.values(), ["mistakes"])}
    visible = [(row, counted.get(row.id, {})) for row in rows if row.id not in blind]

    totals: dict[str, int] = defaultdict(int)
    for _, own in visible:
        for kind, count in own.items():
            totals[kind] += count
    counts: Counter[View] = Counter()
    pairs: Counter[tuple[str, ...]] = Counter()
    wanted = set()
    for kind, count in totals.items():
        view, labels = _read_kind(scheme, kind)
        counts[view] += count
        if view == "open":
            confused = combinations(sorted(labels), 1 if scheme.multiple else 2)
            pairs.update(dict.fromkeys(confused, count))
        if view == focus.view and labels.issuperset(focus.pair):
            wanted.add(kind)
    papers = [
        PaperCases(row, count, at_work[row.id])
        for row, own in visible
        if (count := sum([own[kind] for kind in wanted.intersection(own)]))
    ]
    return Overview(papers, counts, pairs, hidden=len(rows) - len(visible))


def count_to_settle(project: Project, scheme: Scheme) -> dict[int, int]:
    """The overview's open cases, by paper row id."""
    with project.database.read() as session:
        listed = set(session.scalars(select(PaperRow.id).where(_LISTED)))
    return {
        paper: count
        for paper, own in _counted(project, scheme).items()
        if paper in listed and (count := sum(own[kind] for kind in own if kind.startswith("open")))
    }


def _counted(project: Project, scheme: Scheme) -> dict[int, Counts]:
    def count(session: Session, papers: Sequence[int]) -> dict[int, Counts]:
        present = load_scheme(session, scheme.name)  # never older than the counts' stamps
        cases = _read_cases(session, present, among(UnitRow.paper_id, papers), {})
        return {paper: _count(present, cases[paper].values(), VIEWS) for paper in papers}

    return current_counts(project, scheme.name, count)


def _count(scheme: Scheme, cases: Iterable[Case], views: Sequence[View]) -> Counts:
    """By kind of case: a view, then the places in the scheme of the labels, as in "open 0 3"."""
    places = {name: str(place) for place, name in enumerate(scheme.names)}
    return Counter(
        " ".join([view, *sorted(places[name] for name in case.labels)])
        for case in cases
        for view in case.views
        if view in views
    )


def _read_kind(scheme: Scheme, kind: str) -> tuple[View, set[str]]:
    view, *places = kind.split()
    return cast(View, view), {scheme.names[int(place)] for place in places}


def ready_to_settle(session: Session, lead: User, scheme: str, counts: Mapping[int, int]) -> int:
    """Of those counts, the cases that this lead may see in papers that all have handed in."""
    waiting = _at_work(session, scheme, counts).keys() | blind_papers(session, lead.id)
    return sum(count for paper, count in counts.items() if paper not in waiting)


def _at_work(session: Session, scheme: str, papers: Iterable[int]) -> Counter[int]:
    """By paper row id, the people who have not handed it in."""
    unfinished = select(Assignment.paper_id).filter_by(
        scheme=scheme, kind="paper", round=1, state="open"
    )
    return Counter(session.scalars(unfinished.where(among(Assignment.paper_id, papers))))


def next_paper(
    project: Project, lead: User, scheme: Scheme, focus: Focus, after: int
) -> ListedPaper | None:
    """The next paper with a wanted case, going round, but never the one with the row id `after`."""
    others = [each.paper for each in overview(project, lead, scheme, focus).papers]
    others = [paper for paper in others if paper.id != after]
    return min(others, key=lambda paper: (paper.id < after, paper.id), default=None)


def find_cases(session: Session, scheme: Scheme, paper_id: int) -> dict[int, dict[str, Case]]:
    """By paper row id and local unit id. Whatever is missing reads as a case that needs nothing."""
    guesses = _likely_mistakes(session, scheme, session.get_one(PaperRow, paper_id).key)
    return _read_cases(session, scheme, UnitRow.paper_id == paper_id, guesses)


def _read_cases(
    session: Session, scheme: Scheme, which: ColumnElement[bool], guesses: Mapping[int, Guess]
) -> dict[int, dict[str, Case]]:
    """The cases among the units that `which` chooses. `guesses` are by unit row id."""
    cases: dict[int, dict[str, Case]] = defaultdict(lambda: defaultdict(Case))
    run = session.connection().execute
    units = select(UnitRow.paper_id, UnitRow.key).where(which, in_scope(scheme.name))
    decided = units.join(Decision).where(Decision.scheme == scheme.name, Decision.current)
    voted = (
        units.join(CurrentLabel)
        .join(Assignment, Assignment.id == CurrentLabel.assignment_id)
        .where(Assignment.scheme == scheme.name, _VOTES, CurrentLabel.label.is_not(None))
    )

    for paper, unit, basis in run(decided.add_columns(Decision.basis)):
        cases[paper][unit].settled = True
        cases[paper][unit].adjudicated |= basis == "adjudicated"
    if cases:
        for paper, unit in run(_changed_since(decided)):
            cases[paper][unit].changed = True
    votes = defaultdict(list)
    for paper, unit, label in run(voted.add_columns(CurrentLabel.label)).all():
        votes[paper, unit].append(label)
    for (paper, unit), given in votes.items():
        if is_disputed(given, decided=False):  # a decided unit still shows what was confused
            sets = [{each.name for each in scheme.by_id[label].parts} for label in given]
            cases[paper][unit].labels = set.union(*sets) - set.intersection(*sets)
    for paper, unit, row in run(units.add_columns(UnitRow.id).where(among(UnitRow.id, guesses))):
        cases[paper][unit].guess = guesses[row]
    return cases


def _changed_since(decided: Select[int, str]) -> Select[int, str]:
    """Narrow to labels that changed after their decision, unless a late one agrees with it."""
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
    session: Session, scheme: Scheme, paper_key: str | None = None
) -> dict[int, Guess]:
    """The model's guesses where it disputes a label, by unit row id."""
    stored = session.scalar(select(StoredModel.mistakes).filter_by(scheme=scheme.name)) or []
    labels = {name: scheme.find(name) for name in {each["guessed"] for each in stored}}
    guesses = {
        (each["paper"], each["unit"]): Guess(guessed.name, each["confidence"])
        for each in stored
        if paper_key in (None, each["paper"]) and (guessed := labels[each["guessed"]])
    }
    if not guesses:
        return {}
    keys = values(column("paper", Text), column("unit", Text)).data(list(guesses)).cte("guessed")
    units = (
        select(UnitRow.id, PaperRow.key, UnitRow.key)
        .join_from(keys, PaperRow, PaperRow.key == keys.c.paper)
        .join(UnitRow, (UnitRow.paper_id == PaperRow.id) & (UnitRow.key == keys.c.unit))
    )
    return {row: guesses[paper, unit] for row, paper, unit in session.execute(units)}
