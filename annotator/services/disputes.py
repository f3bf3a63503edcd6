"""Where annotators differ, across papers, for the lead to settle."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from sqlalchemy import distinct, func, select
from sqlalchemy.orm import Session

from annotator.domain.gold import settle
from annotator.domain.label import Gold, Label
from annotator.domain.paper import Paper, Unit
from annotator.domain.scheme import Scheme
from annotator.domain.suggestion import Guess
from annotator.services.blindness import blind_papers, look
from annotator.services.project import Project
from annotator.services.snapshot import labelled_paper
from annotator.storage.tables.labels import Assignment, CurrentLabel, Decision
from annotator.storage.tables.learning import StoredModel
from annotator.storage.tables.papers import PaperRow, UnitRow
from annotator.storage.tables.people import User

View = Literal["open", "decided", "mistakes"]

PAGE = 25


@dataclass(frozen=True)
class Dispute:
    """A unit with all that was said about it."""

    paper: Paper
    paper_id: int
    unit: Unit
    labels: tuple[Label, ...]
    decision: Gold | None
    guess: Guess | None  # the model's, where it disputes a label


@dataclass(frozen=True)
class Disputes:
    shown: list[Dispute]
    counts: Counter[View]
    hidden: int  # units on papers where this lead is still blind


def list_disputes(project: Project, lead: User, scheme: Scheme, view: View, page: int) -> Disputes:
    with project.database.read() as session:
        blind = blind_papers(session, lead.id)
        decided = set(
            session.scalars(select(Decision.unit_id).filter_by(scheme=scheme.name, current=True))
        )
        units, guesses = _differing(session, scheme), _likely_mistakes(session, scheme)
        visible = [(unit, paper) for unit, paper in units if paper not in blind]
        views: dict[View, list[tuple[int, int]]] = {
            "open": [pair for pair in visible if pair[0] not in decided],
            "decided": [pair for pair in visible if pair[0] in decided],
            "mistakes": [pair for pair in guesses if pair[1] not in blind],
        }
        shown = _disputes(session, scheme, views[view][(page - 1) * PAGE : page * PAGE], guesses)
    look(project, lead, {each.paper_id for each in shown}, "disagreements")
    counts = Counter({name: len(each) for name, each in views.items()})
    return Disputes(shown, counts, hidden=len(units) - len(visible))


def _differing(session: Session, scheme: Scheme) -> Sequence[tuple[int, int]]:
    """Row ids of each unit and its paper, in reading order."""
    differing = (
        select(CurrentLabel.unit_id)
        .join(Assignment)
        .where(Assignment.scheme == scheme.name, Assignment.round == 1)
        .group_by(CurrentLabel.unit_id)
        .having(func.count(distinct(CurrentLabel.label)) > 1)
    )
    return session.execute(
        select(UnitRow.id, UnitRow.paper_id)
        .join(PaperRow)
        .where(UnitRow.id.in_(differing), ~UnitRow.retired)
        .where(PaperRow.excluded.is_(None), PaperRow.purpose != "practice")
        .order_by(UnitRow.paper_id, UnitRow.position)
    ).all()


def _likely_mistakes(session: Session, scheme: Scheme) -> dict[tuple[int, int], Guess]:
    """The model's guess by unit and paper row id, surest first, less what was settled since."""
    stored = session.get(StoredModel, scheme.name)
    mistakes = stored.mistakes if stored else []
    settled = select(Decision.unit_id).filter_by(
        scheme=scheme.name, basis="adjudicated", current=True
    )
    rows = session.execute(
        select(PaperRow.key, UnitRow.key, UnitRow.id, PaperRow.id)
        .join_from(PaperRow, UnitRow)
        .where(PaperRow.key.in_({each["paper"] for each in mistakes}), PaperRow.excluded.is_(None))
        .where(UnitRow.key.in_({each["unit"] for each in mistakes}), ~UnitRow.retired)
        .where(UnitRow.id.not_in(settled))
    )
    ids = {(paper, unit): (unit_id, paper_id) for paper, unit, unit_id, paper_id in rows}
    return {
        ids[each["paper"], each["unit"]]: Guess(each["guessed"], each["confidence"])
        for each in mistakes
        if (each["paper"], each["unit"]) in ids
    }


def _disputes(
    session: Session,
    scheme: Scheme,
    units: Sequence[tuple[int, int]],
    guesses: dict[tuple[int, int], Guess],
) -> list[Dispute]:
    papers = {
        paper_id: labelled_paper(session, scheme, session.get_one(PaperRow, paper_id))
        for paper_id in {paper_id for _, paper_id in units}
    }
    disputes = []
    for unit_id, paper_id in units:
        labelled, key = papers[paper_id], session.get_one(UnitRow, unit_id).key
        labels = tuple(each for each in labelled.labels if each.unit == key and each.round == 1)
        decision = settle(labelled, ("adjudicated", "imported")).gold.get(key)
        disputes.append(
            Dispute(
                labelled.paper,
                paper_id,
                labelled.paper.units_by_id[key],
                labels,
                decision,
                guesses.get((unit_id, paper_id)),
            )
        )
    return disputes
