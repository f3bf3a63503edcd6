"""Training a scheme's models, and storing what follows from them.

The full model sees every label. A paper that has labels is also scored by a fold, a model that
left it out, so that nobody is shown a guess that was learnt from another's label on that paper.
"""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from datetime import timedelta
from functools import partial
from statistics import fmean
from typing import Any

from sqlalchemy import select
from sqlalchemy.orm import Session

from annotator.agreement.report import project_report
from annotator.domain.errors import UserError
from annotator.domain.on_progress import OnProgress, no_progress
from annotator.domain.scheme import Scheme
from annotator.domain.snapshot import LabelledPaper, Snapshot
from annotator.domain.suggestion import Suggestion
from annotator.learning.curve import learning_curve
from annotator.learning.examples import training_papers
from annotator.learning.folds import assign_folds
from annotator.learning.options import Options
from annotator.learning.review import likely_mistakes, quality
from annotator.learning.strategies import rank_papers, rank_units
from annotator.learning.training import Model, train
from annotator.services.faults import explain_fault
from annotator.services.heartbeat import beating
from annotator.services.learner import (
    last_quality,
    learning_options,
    learning_stamp,
    record_training,
    start_training,
)
from annotator.services.project import Project
from annotator.services.queue import QUEUE_PAPERS, QUEUE_SIZE, replace_queue
from annotator.services.snapshot import read_snapshot
from annotator.services.stored_models import store_model
from annotator.services.suggestions import dump_suggestions, store_suggestions
from annotator.storage.tables.base import now
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.learning import Source, StoredModel, Training
from annotator.storage.tables.papers import PaperRow
from annotator.storage.tables.people import User

_FOLDS = 5
_CURVE_DRIFT = 0.1  # the curve is drawn again once the labels have changed by this share
_MISTAKES_KEPT = 500
_OPEN_FOR = timedelta(minutes=30)  # a paper counts as open this long after it was last touched

log = logging.getLogger(__name__)


@dataclass
class _Run:
    """One training's view of the project, and what it has worked out so far."""

    project: Project
    training: Training
    scheme: Scheme
    options: Options
    papers: list[LabelledPaper]
    row_ids: dict[str, int]
    owners: dict[str, set[int | None]]  # of each group's labels; None stands for gold
    open_work: list[Assignment]  # the most recently touched first
    models: dict[int | None, Model] = field(default_factory=dict)  # by fold; None is the full one
    scored: dict[tuple[str, Source], Sequence[Suggestion]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.folds = assign_folds(self.owners, _FOLDS)

    def model(self, fold: int | None) -> Model:
        if fold not in self.models:
            seen = [
                each
                for each in self.papers
                if each.group in self.folds and self.folds[each.group] != fold
            ]
            self.models[fold] = train(self.scheme, seen, self.options)
        return self.models[fold]


def train_scheme(
    project: Project,
    name: str,
    *,
    only_if_idle: bool = False,
    give_way: Callable[[], bool] = lambda: False,
    on_progress: OnProgress = no_progress,
) -> Training | None:
    """Train, and store suggestions for every paper, open ones first.

    A failure is recorded in the result, and the last good model stays. Once the open papers are
    done, the run stops early if `give_way` says so. With `only_if_idle`, nothing is done while
    another process trains this scheme.
    """
    training = start_training(project, name, only_if_idle)
    if training is None:
        return None
    error = None
    try:
        with beating(partial(record_training, project, training)):
            _learn(_read(project, training), give_way, on_progress)
    except Exception as fault:  # whatever went wrong, the lead is told and the learner goes on
        if not isinstance(fault, UserError):
            log.exception("Training %s failed.", name)
        error = explain_fault(fault)
    return record_training(project, training, finished_at=now(), error=error)


def warm_up(project: Project, name: str, give_way: Callable[[], bool]) -> None:
    """Analyse the labelled papers ahead of need: that is most of a process's first training."""
    with project.database.read() as session:
        snapshot = read_snapshot(session, name)
        scheme, papers = snapshot.scheme, list(snapshot.papers)
        options = learning_options(project, session, scheme)
    cues = train(scheme, (), options)
    for each in training_papers(scheme, papers, options):
        if give_way():
            return
        cues.batch([each.paper])


def _read(project: Project, training: Training) -> _Run:
    with project.database.read() as session:
        snapshot = read_snapshot(session, training.scheme)
        papers = [each for each in snapshot.papers if each.paper.units(snapshot.scheme.unit)]
        open_work = select(Assignment).filter_by(scheme=training.scheme, state="open", blind=False)
        training.stamp = learning_stamp(project, session, training.scheme)
        run = _Run(
            project,
            training,
            snapshot.scheme,
            learning_options(project, session, snapshot.scheme),
            papers,
            row_ids=dict(session.execute(select(PaperRow.key, PaperRow.id)).all()),
            owners=_owners(session, papers),
            open_work=list(
                session.scalars(
                    open_work.where(Assignment.active_at > now() - _OPEN_FOR).order_by(
                        Assignment.active_at.desc()
                    )
                )
            ),
        )
    record_training(project, training, stamp=training.stamp)
    return run


def _owners(session: Session, papers: Sequence[LabelledPaper]) -> dict[str, set[int | None]]:
    user_ids = dict(session.execute(select(User.name, User.id)).all())
    owners: dict[str, set[int | None]] = defaultdict(set)
    for each in papers:
        if each.purpose != "practice" and (each.labels or each.decisions):
            owners[each.group] |= {user_ids[label.annotator] for label in each.labels}
            owners[each.group] |= {None} if each.decisions else set()
    return dict(owners)


def _learn(run: _Run, give_way: Callable[[], bool], on_progress: OnProgress) -> None:
    for paper, source in _urgent(run):
        _score(run, paper, source)
    full = run.model(None)
    store_model(run.project, run.scheme.name, full)
    record_training(run.project, run.training, model=full.name, labels=full.labels_used)
    for done, (paper, source) in enumerate(rest := _everything(run), 1):
        if give_way():
            return
        _score(run, paper, source)
        on_progress(done, len(rest))
    _review(run, give_way)


def _urgent(run: _Run) -> Iterator[tuple[LabelledPaper, Source]]:
    """What the people at their desks are waiting for."""
    by_key = {each.paper.id: each for each in run.papers}
    for assignment in run.open_work:
        if paper := by_key.get(assignment.paper.key):
            alone = run.owners.get(paper.group, set()) <= {assignment.user_id}
            yield paper, "full" if alone else "fold"


def _everything(run: _Run) -> list[tuple[LabelledPaper, Source]]:
    """The full model's guesses on a paper with two owners, or with gold, are of use to nobody."""
    owners = [(each, run.owners.get(each.group, set())) for each in run.papers]
    full = [each for each, who in owners if len(who) <= 1 and None not in who]
    folded = sorted((each for each, who in owners if who), key=lambda each: run.folds[each.group])
    return [(each, "full") for each in full] + [(each, "fold") for each in folded]


def _score(run: _Run, labelled: LabelledPaper, source: Source) -> None:
    key = labelled.paper.id
    if (key, source) in run.scored:
        return
    model = run.model(run.folds[labelled.group] if source == "fold" else None)
    suggestions = run.scored[key, source] = model.suggest(labelled.paper)
    columns = {
        "paper_id": run.row_ids[key],
        "scheme": run.scheme.name,
        "source": source,
        "training_id": run.training.id,
        "model": model.name,
        "saw": [] if source == "fold" else list(run.owners.get(labelled.group, ())),
        "json": dump_suggestions(suggestions),
    }
    with run.project.database.write() as session:
        store_suggestions(session, columns)


def _review(run: _Run, give_way: Callable[[], bool]) -> None:
    """Quality, likely mistakes and the queue, all from guesses that saw no label of their paper."""
    scheme, strategy = run.scheme, run.project.config.learner.strategy
    pairs = [
        (each, run.scored[each.paper.id, "fold" if each.group in run.owners else "full"])
        for each in run.papers
        if each.purpose != "practice"
    ]
    # Only some papers are offered for labelling, but every label counts towards what is rare.
    with run.project.database.read() as session:
        keys = set(session.scalars(select(PaperRow.key).where(QUEUE_PAPERS)))
    offered = [(each, guesses if each.paper.id in keys else ()) for each, guesses in pairs]
    useful = rank_units(scheme, offered, strategy, QUEUE_SIZE, run.training.id)
    mistakes = [asdict(each) for each in likely_mistakes(scheme, pairs)[:_MISTAKES_KEPT]]
    useful_papers = rank_papers(scheme, offered, strategy, run.training.id)
    with run.project.database.write() as session:
        replace_queue(session, scheme.name, useful)
        stored = session.get_one(StoredModel, scheme.name)
        stored.mistakes, stored.useful_papers = mistakes, useful_papers
    figures = quality(scheme, pairs) | _people(run)
    folds = [model.labels_used for fold, model in run.models.items() if fold is not None]
    figures["labels"] = round(fmean(folds or [0]))
    figures["curve"] = _curve(run, figures["labels"], give_way)
    record_training(run.project, run.training, quality=figures)


def _curve(run: _Run, labels: int, give_way: Callable[[], bool]) -> dict[str, Any] | None:
    """It costs more trainings, so the last one serves while it is near enough or labels wait."""
    with run.project.database.read() as session:
        last = (last_quality(session, run.scheme.name) or {}).get("curve")
    if last and abs(last["labels"] - labels) <= _CURVE_DRIFT * labels:
        return dict(last)
    return learning_curve(run.scheme, run.papers, labels, _FOLDS, run.options, give_way) or last


def _people(run: _Run) -> dict[str, Any]:
    """The annotators' agreement with each other, which is about the most that a model can reach."""
    report = project_report(Snapshot(run.scheme, run.papers))
    labels = {name: each["fleiss_kappa"]["value"] for name, each in report["labels"].items()}
    kappa = report["fleiss_kappa"]["value"]
    return {"annotators": {"kappa": kappa, "labels": labels, "independent": report["independent"]}}
