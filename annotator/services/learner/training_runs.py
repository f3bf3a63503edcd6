"""A training's papers and options, and the record of its runs. Loads no learning library."""

from contextlib import suppress
from datetime import timedelta
from pathlib import Path
from typing import Any
from zlib import crc32

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.domain.scheme import Scheme
from annotator.domain.snapshot import LabelledPaper
from annotator.learning.options import Options
from annotator.learning.oversized import learnable
from annotator.services.core.config import read_text
from annotator.services.core.named_models import predictions_stamp
from annotator.services.core.project import Project
from annotator.services.core.snapshot import read_snapshot, stamp
from annotator.services.learner.encoder_state import encoder_so_far, encoder_state
from annotator.storage.clock import time_since
from annotator.storage.tables.base import now
from annotator.storage.tables.learning import StruckPhrase, Training

_SILENCE = timedelta(seconds=10)  # after this, a training's process is taken to be dead
_RECENT_RUNS = 3


def learning_papers(session: Session, scheme: str) -> list[LabelledPaper]:
    """The papers that have units of this scheme's kind, as the learner may read them.

    It learns from every label, also from those that the scope hides.
    """
    snapshot = read_snapshot(session, scheme, with_hidden=True, with_predictions=True)
    return [learnable(each) for each in snapshot.papers if each.paper.units(snapshot.scheme.unit)]


def learning_options(project: Project, session: Session, scheme: Scheme) -> Options:
    return Options(
        lexicons={file.name: read_text(file) for file in _lexicon_files(project)},
        struck=struck_phrases(session, scheme),
        max_labels=project.config.learner.max_labels,
        encoder=encoder_so_far(project, session),
    )


def struck_phrases(session: Session, scheme: Scheme) -> frozenset[tuple[str, str]]:
    """The cue phrases that the lead struck out, as pairs of a label's name and a phrase."""
    rows = session.scalars(select(StruckPhrase).filter_by(scheme=scheme.name))
    return frozenset(
        (scheme.by_id[each.label].name, each.phrase) for each in rows if each.label in scheme.by_id
    )


def learning_stamp(project: Project, session: Session, scheme: str) -> str:
    """Changes with all that a training reads: the snapshot, predictions, vectors and lexicons."""
    checksum = 0
    for file in _lexicon_files(project):
        with suppress(OSError):  # the training will say which file it cannot read
            checksum = crc32(file.read_bytes(), checksum)
    sources = predictions_stamp(session, scheme) + encoder_state(session).stamp
    return f"{stamp(session, scheme)}.{checksum}{sources}"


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
    return bool(training and not training.finished_at and time_since(training.alive_at) < _SILENCE)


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
    """Store these values on the training, and note that its process is alive."""
    with project.database.write() as session:
        stored = session.get_one(Training, training.id)
        for name, value in (values | {"alive_at": now()}).items():
            setattr(stored, name, value)
    return stored


def partial_sources(quality: dict[str, Any] | None) -> list[dict[str, Any]]:
    """The sources that have weight, but have not read all of the corpus.

    The model's figures hold only for the units that these have read.
    """
    sources = (quality or {}).get("sources", [])
    return [x for x in sources if x["weight"] and (x["uneven"] or x["read"] < 0.95)]
