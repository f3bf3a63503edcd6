"""Asking for the comparison of a scheme's models with its annotators, and reading the answer.

Like an agreement report, it is a job, and it leaves out the papers on which the lead is blind.
"""

from dataclasses import dataclass, replace

from sqlalchemy import Select, exists, func, select
from sqlalchemy.orm import Session

from annotator.results.model_comparison import Comparison
from annotator.services.core.named_models import named_models, predictions_stamp
from annotator.services.core.project import Project
from annotator.services.learner.training_runs import last_training, learning_stamp
from annotator.services.review import agreement
from annotator.services.review.agreement import Labels, ReportRequest, question_of
from annotator.storage.tables.jobs import Job
from annotator.storage.tables.labels import Assignment, Event
from annotator.storage.tables.learning import StoredSuggestions
from annotator.storage.tables.papers import IN_CORPUS, PaperRow
from annotator.storage.tables.people import User

COMPARISON = "model-comparison"


@dataclass(frozen=True)
class Asked:
    job: Job
    scheme: str
    stale: bool = False  # labels, predictions or guesses have changed since it was asked for

    @property
    def comparison(self) -> Comparison | None:
        return Comparison(**self.job.result) if self.job.result else None


def ask_comparison(project: Project, lead: User, scheme: str) -> Asked | None:
    """Of the project as it stands. None where there is neither a named model nor a blind pair."""
    with project.database.read() as session:
        if not (named_models(session, scheme) or _has_guesses_and_a_pair(session, scheme)):
            return None
    question = ReportRequest(_current(project, lead, scheme))
    return Asked(agreement.ask(project, question, COMPARISON), scheme)


def _has_guesses_and_a_pair(session: Session, scheme: str) -> bool:
    # Asking for blind assignments spares the page a search through every assisted label.
    pairs = blind_labelled(scheme, 2).where(Assignment.blind)
    guessed = exists().where(StoredSuggestions.scheme == scheme)
    return bool(session.scalar(select(guessed)) and session.execute(pairs.limit(1)).first())


def stored_comparison(project: Project, lead: User, job_id: int) -> Asked:
    job = agreement.stored(project, lead, job_id, COMPARISON)
    labels = question_of(job).labels
    scheme = labels.scheme or ""
    return Asked(job, scheme, stale=_current(project, lead, scheme) != labels)


def blind_labelled(scheme: str, people: int) -> Select[int]:
    """The papers of the corpus on which at least so many gave a blind label in the first round."""
    return (
        select(Assignment.paper_id)
        .join(PaperRow, PaperRow.id == Assignment.paper_id)
        .where(Assignment.scheme == scheme, Assignment.round == 1, IN_CORPUS)
        .where(exists().where(Event.assignment_id == Assignment.id, Event.blind))
        .group_by(Assignment.paper_id)
        .having(func.count() >= people)
    )


def is_behind(project: Project, session: Session, scheme: str) -> bool:
    """Whether the stored guesses are from anything but a whole training on today's project."""
    last = last_training(session, scheme)
    return not (last and last.quality and last.stamp == learning_stamp(project, session, scheme))


def _current(project: Project, lead: User, scheme: str) -> Labels:
    labels = agreement.current_labels(project, lead, scheme)
    guesses = select(func.count(), func.sum(StoredSuggestions.training_id))
    with project.database.read() as session:
        state = [
            labels.stamp,
            predictions_stamp(session, scheme),
            *session.execute(guesses.where(StoredSuggestions.scheme == scheme)).one(),
            is_behind(project, session, scheme),
        ]
    return replace(labels, stamp=" ".join(map(str, state)))
