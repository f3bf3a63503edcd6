"""When training is due, what it is told, and the record of its runs. Loads no learning library."""

from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any
from zlib import crc32

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.domain.scheme import Scheme
from annotator.learning.options import Options
from annotator.services.config import read_text
from annotator.services.project import Project
from annotator.services.schemes import scheme_row
from annotator.services.snapshot import stamp
from annotator.storage.tables.base import now
from annotator.storage.tables.labels import Assignment, Decision, Event
from annotator.storage.tables.learning import StruckPhrase, Training
from annotator.storage.tables.schemes import SchemeRow

_SILENCE = timedelta(seconds=10)  # after this, a training's process is taken to be dead
_RECENT_RUNS = 3
_RETRY = timedelta(minutes=5)


def learning_options(project: Project, session: Session, scheme: Scheme) -> Options:
    return Options(
        lexicons={file.name: read_text(file) for file in _lexicon_files(project)},
        struck=struck_phrases(session, scheme),
        max_labels=project.config.learner.max_labels,
    )


def struck_phrases(session: Session, scheme: Scheme) -> frozenset[tuple[str, str]]:
    """Each with its label's present name first."""
    rows = session.scalars(select(StruckPhrase).filter_by(scheme=scheme.name))
    return frozenset(
        (scheme.by_id[each.label].name, each.phrase) for each in rows if each.label in scheme.by_id
    )


def learning_stamp(project: Project, session: Session, scheme: str) -> str:
    """Changes with all that a training reads: the snapshot, and the project's own lexicons."""
    checksum = 0
    for file in _lexicon_files(project):
        with suppress(OSError):  # the training will say which file it cannot read
            checksum = crc32(file.read_bytes(), checksum)
    return f"{stamp(session, scheme)}.{checksum}"


def _lexicon_files(project: Project) -> list[Path]:
    return sorted((project.folder / "lexicons").glob("[!.]*.toml"))


def last_training(session: Session, scheme: str) -> Training | None:
    query = select(Training).filter_by(scheme=scheme).order_by(Training.id.desc())
    return session.scalars(query.limit(1)).first()


def last_quality(session: Session, scheme: str) -> dict[str, Any] | None:
    """The figures of the last run that got as far as measuring."""
    query = select(Training.quality).filter_by(scheme=scheme).order_by(Training.id.desc())
    return next(filter(None, session.scalars(query).all()), None)


def is_running(training: Training | None) -> bool:
    return bool(training and not training.finished_at and training.alive_at > now() - _SILENCE)


def used_schemes(session: Session) -> set[str]:
    """Those in which somebody has work, or that have a label or gold."""
    worked_on = select(Assignment.id).where(
        Assignment.scheme == SchemeRow.name,
        (Assignment.state != "closed") | (Assignment.labelled > 0),
    )
    decided = select(Decision.id).where(Decision.scheme == SchemeRow.name, Decision.current)
    return set(session.scalars(select(SchemeRow.name).where(worked_on.exists() | decided.exists())))


def due_schemes(project: Project, *, changed_only: bool = False) -> list[str]:
    """Those whose labels changed and then paused, followed by those whose last run fell short."""
    with project.database.read() as session:
        last = {
            name: last_training(session, name)
            for name in session.scalars(select(SchemeRow.name)).all()
        }
        changed = [
            name
            for name, run in last.items()
            if not run or run.stamp != learning_stamp(project, session, name)
        ]
        due = [name for name in changed if _has_waited(project, session, name, last[name])]
    if changed_only:
        return due
    short = [name for name, run in last.items() if run and name not in changed and _fell_short(run)]
    return [name for name in due + short if not is_running(last[name])]


def assisted_schemes(project: Project) -> set[str]:
    """Those in which somebody has work open that shows suggestions."""
    with project.database.read() as session:
        open_work = select(Assignment.scheme).filter_by(state="open", blind=False)
        return set(session.scalars(open_work.distinct()))


def _has_waited(project: Project, session: Session, name: str, last: Training | None) -> bool:
    settings = project.config.learner
    newest = select(Event.at).filter_by(scheme=name).order_by(Event.id.desc()).limit(1)
    revised_at = scheme_row(session, name).revised_at
    quiet = (now() - max(revised_at, session.scalar(newest) or revised_at)).total_seconds()
    if last is None or quiet >= settings.pause_seconds:
        return quiet >= settings.pause_seconds
    return (now() - last.started_at).total_seconds() >= settings.patience_seconds


def _fell_short(training: Training) -> bool:
    """It failed a while ago, gave way to newer work, or was killed."""
    return training.alive_at < now() - _RETRY if training.error else training.quality is None


def start_training(project: Project, scheme: str, only_if_idle: bool) -> Training | None:
    with project.database.write() as session:
        if only_if_idle and is_running(last_training(session, scheme)):
            return None
        training = Training(scheme=scheme, stamp=learning_stamp(project, session, scheme))
        session.add(training)
        session.flush()
        _thin_history(session, scheme)
    return training


def _thin_history(session: Session, scheme: str) -> None:
    """A run follows every pause, so keep only recent ones and the last that got furthest."""
    runs = session.scalars(select(Training).filter_by(scheme=scheme).order_by(Training.id)).all()
    keep = {
        *runs[-_RECENT_RUNS:],
        *[run for run in runs if run.model][-1:],
        *[run for run in runs if run.quality][-1:],
    }
    for run in set(runs) - keep:
        if not is_running(run):
            session.delete(run)


def record_training(project: Project, training: Training, **values: Any) -> Training:
    """Also says that the training's process is alive."""
    with project.database.write() as session:
        stored = session.get_one(Training, training.id)
        for name, value in (values | {"alive_at": now()}).items():
            setattr(stored, name, value)
    return stored
