"""Counting who gave a release's labels, and under what conditions."""

from collections import Counter
from datetime import datetime

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.domain.label import Label
from annotator.domain.snapshot import LabelledPaper
from annotator.exporters.release.facts import Contribution
from annotator.storage.tables.labels import Assignment, Event
from annotator.storage.tables.papers import PaperRow, UnitRow


class Labelling:
    """Counts of each person's labels and their conditions. `add` takes in one paper."""

    def __init__(self, session: Session, scheme: str) -> None:
        self._session, self._scheme = session, scheme
        found = session.scalars(select(Assignment).filter_by(scheme=scheme)).all()
        self._first_rounds = {(x.user.name, x.paper.key): x for x in found if x.round == 1}
        self._practised = {
            each.user.name
            for each in found
            if each.kind == "practice" and each.labelled
            if each.state == "handed_in" or each.done >= each.total
        }
        self._people: dict[str, Contribution] = {}
        self.suggesters = Counter[str]()
        self.guidelines: set[int] = set()
        self.incomplete_papers: set[str] = set()  # handed in with units unlabelled
        self.papers_with_imports: set[str] = set()

    @property
    def people(self) -> list[Contribution]:
        return [self._people[name] for name in sorted(self._people, key=str.casefold)]

    @property
    def practised(self) -> int:
        """How many of the people finished a practice paper."""
        return len(self._practised & self._people.keys())

    def add(self, labelled: LabelledPaper) -> None:
        paper = labelled.paper.id
        now = {(x.unit, x.annotator): x for x in labelled.labels if x.round == 1}
        first = now | {(x.unit, x.annotator): x for x in labelled.superseded if x.round == 1}
        suggested = self._suggested(paper)
        self.suggesters.update(label.suggester for label in now.values() if label.suggester)
        for key, label in first.items():
            work = self._first_rounds[label.annotator, paper]
            person = self._count(work, label, suggested.get((work.id, label.unit, label.at)))
            person.revised += key not in now or now[key].label != label.label
        for name in {name for _, name in first}:
            self._people[name].papers += 1
            work = self._first_rounds[name, paper]
            if work.kind == "paper" and work.state == "handed_in" and work.done < work.total:
                self.incomplete_papers.add(paper)

    def _suggested(self, paper: str) -> dict[tuple[int, str, datetime | None], bool]:
        """For each label given with a suggestion on screen, whether the two were then the same.

        A merge copies an event and keeps its time, so the first with that time is the original.
        """
        events = (
            select(Event.assignment_id, UnitRow.key, Event.at, Event.label == Event.shown)
            .join_from(PaperRow, Assignment)
            .join(Event, Event.assignment_id == Assignment.id)
            .join(UnitRow, UnitRow.id == Event.unit_id)
            .where(PaperRow.key == paper, Assignment.scheme == self._scheme)
            .where(Event.shown.is_not(None))
            .order_by(Event.id.desc())
        )
        found = self._session.execute(events)
        return {(work, unit, at): bool(same) for work, unit, at, same in found}

    def _count(self, work: Assignment, label: Label, is_same: bool | None) -> Contribution:
        """`is_same` is None where no suggestion was recorded."""
        if label.annotator not in self._people:
            self._people[label.annotator] = Contribution(label.annotator, work.user.simulated)
        person = self._people[label.annotator]
        # Every save records a guideline's version, if only 0. An assignment's kind would not do,
        # since a file can add labels to one that was given out here.
        is_imported = label.guideline is None
        if label.how != "chosen":  # a file says that a suggestion was accepted, but not which
            is_same = is_same is not False
        if label.blind:
            person.blind += 1
        elif is_same is not None or not (work.blind or is_imported):
            person.assisted += 1
            person.shown += is_same is not None
            person.same_as_shown += bool(is_same)
            person.accepted += label.how == "accepted"
            person.bulk += label.how == "bulk"
        else:
            person.other += 1
        if is_imported:
            person.imported += 1
            self.papers_with_imports.add(work.paper.key)
        else:
            person.queued += work.kind == "queue"
            person.taken_back += work.kind == "paper" and work.state == "closed"
        self.guidelines.update(filter(None, [label.guideline]))
        return person
