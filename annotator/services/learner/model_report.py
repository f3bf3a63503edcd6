"""What the lead is told about a scheme's model, from what the learner stored."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from annotator.domain.prediction import LEARNER_WITH
from annotator.services.core.blindness import blind_papers, labelled_blind_papers
from annotator.services.core.project import Project
from annotator.services.learner.training_due import followed_schemes
from annotator.services.learner.training_runs import (
    is_running,
    last_quality,
    last_training,
    learning_stamp,
    partial_sources,
)
from annotator.storage.tables.labels import Assignment, CurrentLabel, Event
from annotator.storage.tables.learning import StoredModel, Training
from annotator.storage.tables.papers import PaperRow
from annotator.storage.tables.people import User

_USEFUL_PAPERS = 5


@dataclass(frozen=True)
class Acceptance:
    """Counts of the labels that were given with a suggestion on screen."""

    shown: int
    kept: int  # the label is the suggestion, however it was given
    in_bulk: int


@dataclass(frozen=True)
class ModelReport:
    last: Training | None  # it may have failed
    current: Training | None  # the one whose model is in use
    quality: dict[str, Any] | None  # None until some unit can be scored
    partial_sources: list[dict[str, Any]]
    blind: int  # papers; while there are any, figures by label and of agreement are not shown
    training_now: bool
    behind: bool  # the last training, which may be running, has not read the latest changes
    figures_are_old: bool  # nor has the one that `quality` is from
    followed: bool  # whether the learner trains this scheme by itself
    acceptance: Acceptance
    useful_papers: list[PaperRow]


def model_report(project: Project, lead: User, scheme: str) -> ModelReport:
    with project.database.read() as session:
        runs = select(Training).filter_by(scheme=scheme).order_by(Training.id)
        trainings = session.scalars(runs).all()
        good = [each for each in trainings if each.model]
        last, quality = last_training(session, scheme), last_quality(session, scheme)
        stamp = learning_stamp(project, session, scheme)
        measured = [each.stamp for each in trainings if each.quality]
        return ModelReport(
            last,
            current=good[-1] if good else None,
            quality=quality if quality and quality["units"] else None,
            partial_sources=partial_sources(quality),
            blind=len(labelled_blind_papers(session, lead.id, scheme)),
            training_now=is_running(last),
            behind=last is None or last.stamp != stamp,
            figures_are_old=measured[-1:] != [stamp],
            followed=scheme in followed_schemes(session),
            acceptance=_acceptance(session, scheme),
            useful_papers=_useful_papers(session, lead, scheme),
        )


def _acceptance(session: Session, scheme: str) -> Acceptance:
    counts = select(
        func.count(),
        func.count().filter(Event.label == Event.shown),
        func.count().filter(Event.how == "bulk"),
    )
    return Acceptance(
        *session.execute(
            counts.join_from(CurrentLabel, Event)
            .join(Assignment, Assignment.id == CurrentLabel.assignment_id)
            .where(Assignment.scheme == scheme, Assignment.kind != "practice")
            .where(Event.shown.is_not(None), Event.label.is_not(None))
            .where(Event.shown_by.is_(None) | Event.shown_by.startswith(LEARNER_WITH))
        ).one()
    )


def _useful_papers(session: Session, lead: User, scheme: str) -> list[PaperRow]:
    stored = session.get(StoredModel, scheme)
    taken = select(Assignment.paper_id).filter_by(scheme=scheme, kind="paper")
    free = select(PaperRow).filter_by(excluded=None).where(PaperRow.id.not_in(taken))
    free = free.where(PaperRow.id.not_in(blind_papers(session, lead.id)))
    by_key = {row.key: row for row in session.scalars(free)}
    keys = stored.useful_papers if stored else []
    return [by_key[key] for key in keys if key in by_key][:_USEFUL_PAPERS]
