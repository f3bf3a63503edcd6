"""Which schemes need training, and which of them first. It is cheap enough to ask at any time."""

from datetime import datetime, timedelta
from enum import IntEnum

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.services.core.jobs import SILENCE
from annotator.services.core.project import Project
from annotator.services.core.schemes import scheme_row, used_schemes
from annotator.services.core.snapshot import stamp
from annotator.services.learner.open_papers import lack_suggestions, open_papers
from annotator.services.learner.training_runs import is_running, last_training, learning_stamp
from annotator.storage.clock import is_recent, time_since
from annotator.storage.settings import get_setting, put_setting
from annotator.storage.tables.base import now
from annotator.storage.tables.jobs import Job
from annotator.storage.tables.labels import Event
from annotator.storage.tables.learning import Training
from annotator.storage.tables.schemes import SchemeRow

_RETRY = timedelta(minutes=5)
_FEWEST_NEW_LABELS = 20  # that start a training without a pause
_ASKED = "asked-for-guesses"  # the setting that has each scheme's time of asking
_ASKED_FOR = timedelta(days=1)


class Need(IntEnum):
    """Why a scheme needs training, the most pressing first."""

    WAITING = 1  # somebody has a paper open that has no suggestions
    AT_WORK = 2  # labels have changed, and papers are open
    CHANGED = 3
    UNFINISHED = 4  # the last run failed a while ago, gave way to newer work, or was killed


def due_schemes(project: Project) -> list[str]:
    """Those that need training and that no process is training, the most pressing first."""
    needs = training_needs(project)
    with project.database.read() as session:
        return [name for name in needs if not is_running(last_training(session, name))]


def training_needs(project: Project) -> dict[str, Need]:
    """By scheme, the most pressing first. A run under way counts for the labels that it read."""
    with project.database.read() as session:
        needs = [
            (need, name)
            for name in followed_schemes(session)
            if (need := _need(project, session, name))
        ]
    return {name: need for need, name in sorted(needs)}


def followed_schemes(session: Session) -> set[str]:
    """Those that the learner keeps trained: in use, or lately explored.

    One whose last run failed is followed too, or its warning would outlast its cause.
    """
    used, asked = used_schemes(session), _asked_within(session, _ASKED_FOR)
    return {
        name
        for name in session.scalars(select(SchemeRow.name)).all()
        if name in used | asked or ((last := last_training(session, name)) and last.error)
    }


def ask_for_guesses(project: Project, *schemes: str) -> None:
    """Say that a page shows these schemes' guesses, so that they get some even if nobody labels."""
    with project.database.read() as session:
        missing = set(schemes) - used_schemes(session) - _asked_within(session, _ASKED_FOR / 2)
    if missing:
        with project.database.write() as session:
            asked = get_setting(session, _ASKED) | dict.fromkeys(missing, now().isoformat())
            put_setting(session, _ASKED, asked)


def assisted_schemes(project: Project) -> set[str]:
    """Those in which somebody is at work on a paper that shows suggestions."""
    with project.database.read() as session:
        return {name for name in used_schemes(session) if open_papers(session, name)}


def _asked_within(session: Session, span: timedelta) -> set[str]:
    asked = get_setting(session, _ASKED)
    return {name for name, at in asked.items() if time_since(datetime.fromisoformat(at)) < span}


def _need(project: Project, session: Session, name: str) -> Need | None:
    last = last_training(session, name)
    changed = last is None or last.stamp != learning_stamp(project, session, name)
    if last and not changed and not _fell_short(last):
        return None
    papers = open_papers(session, name)
    if not (last and last.error) and lack_suggestions(session, name, papers):
        return Need.WAITING
    if not changed:
        return Need.UNFINISHED
    if _has_waited(project, session, name, last):
        return Need.AT_WORK if papers else Need.CHANGED
    return None


def _fell_short(training: Training) -> bool:
    if training.error:
        return time_since(training.alive_at) > _RETRY
    return training.quality is None and not is_running(training)


def _has_waited(project: Project, session: Session, name: str, last: Training | None) -> bool:
    """The changes have paused, or have gone on for long, or have doubled the labels.

    A quick annotator never pauses, and the first labels are those that teach most.
    """
    settings = project.config.learner
    if last and _only_answers_arrive(session, name, last):
        return time_since(last.started_at).total_seconds() >= settings.patience_seconds
    times = select(Event.at).filter_by(scheme=name).order_by(Event.id.desc()).limit(1)
    changes = [scheme_row(session, name).revised_at, *session.scalars(times)]
    if min(map(time_since, changes)).total_seconds() >= settings.pause_seconds:
        return True
    if last and time_since(last.started_at).total_seconds() >= settings.patience_seconds:
        return True
    enough = max(last.labels if last else 0, _FEWEST_NEW_LABELS)
    first = session.scalar(times.offset(enough - 1))
    return first is not None and (last is None or last.started_at < first <= now())


def _only_answers_arrive(session: Session, name: str, last: Training) -> bool:
    """A language model is being asked, whose every answer would else start a training."""
    asking = select(Job.arguments).where(Job.kind.in_(["language", "language-command"]))
    going = session.scalars(asking.where(Job.state == "running", is_recent(Job.alive_at, SILENCE)))
    schemes = {each["offer"]["scheme"] for each in going}
    return name in schemes and last.stamp.startswith(f"{stamp(session, name)}.")
