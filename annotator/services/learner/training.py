"""Training a scheme's models, and storing what follows from them.

The full model sees every label. A paper that has labels is also scored by a fold, a model that
left it out, so that nobody is shown a guess that was learnt from another's label on that paper.
"""

import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field
from functools import partial
from statistics import fmean
from typing import Any, NamedTuple, TypeVar

from sqlalchemy import func, select
from sqlalchemy.orm import Session

from annotator.agreement.report import project_report
from annotator.domain.errors import UserError
from annotator.domain.on_progress import OnProgress, no_progress
from annotator.domain.paper import Paper
from annotator.domain.prediction import learner_with
from annotator.domain.scheme import Scheme
from annotator.domain.snapshot import LabelledPaper, Snapshot
from annotator.domain.suggestion import Guess, Suggestion
from annotator.learning.curve import learning_curve
from annotator.learning.examples import training_papers
from annotator.learning.folds import assign_folds
from annotator.learning.options import Options
from annotator.learning.review import likely_mistakes, quality
from annotator.learning.sources import coverage, uneven_sources
from annotator.learning.strategies import rank_papers, rank_units
from annotator.learning.training import Model, train
from annotator.results.guesses import pack_guesses
from annotator.services.core.faults import explain_fault
from annotator.services.core.heartbeat import heartbeat
from annotator.services.core.project import Project
from annotator.services.core.schemes import load_scheme
from annotator.services.labelling.queue import QUEUE_PAPERS, QUEUE_SIZE, replace_queue
from annotator.services.labelling.suggestions import dump_suggestions, may_see, store_suggestions
from annotator.services.learner.open_papers import ASSISTED, open_papers
from annotator.services.learner.stored_models import store_model
from annotator.services.learner.training_runs import (
    last_quality,
    learning_options,
    learning_papers,
    learning_stamp,
    record_training,
    start_training,
)
from annotator.storage.tables.base import now
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.learning import Source, StoredModel, StoredSuggestions, Training
from annotator.storage.tables.papers import PaperRow
from annotator.storage.tables.people import User

_FOLDS = 5
_CURVE_DRIFT = 0.1  # the curve is drawn again once the labels have changed by this share
_MISTAKES_KEPT = 500
_BATCH_PAPERS, _BATCH_SENTENCES = 50, 500
_LONG_PAPER = 2_000  # sentences; others wait for seconds while one of these is analysed

T = TypeVar("T")

log = logging.getLogger(__name__)


class _Task(NamedTuple):
    """A paper to score, with the fold that left it out, or None for the full model."""

    labelled: LabelledPaper
    fold: int | None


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
    models: dict[int | None, Model] = field(default_factory=dict)  # by fold; None is the full one
    scored: dict[tuple[str, Source], Sequence[Suggestion]] = field(default_factory=dict)
    # By paper and unit, a fold's guesses on the sampled corpus, where `scored` will not do.
    by_folds: dict[tuple[str, str], Sequence[Guess]] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self.folds = assign_folds(self.owners, _FOLDS)
        self.by_row_id = {self.row_ids[each.paper.id]: each for each in self.papers}
        self.uneven = uneven_sources(self.scheme, self.papers, self.options.encoder)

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

    A failure is recorded in the result, and the last good model stays. Between batches, once the
    open papers are done, the run stops early if `give_way` says so. With `only_if_idle`, nothing
    is done while another process trains this scheme.
    """
    training = start_training(project, name, only_if_idle)
    if training is None:
        return None
    error = None
    try:
        with heartbeat(partial(record_training, project, training)):
            _learn(_read(project, training), give_way, on_progress)
    except Exception as fault:  # whatever went wrong, the lead is told and the learner goes on
        if not isinstance(fault, UserError):
            log.exception("Training %s failed.", name)
        error = explain_fault(fault)
    return record_training(project, training, finished_at=now(), error=error)


def warm_up(project: Project, name: str, give_way: Callable[[], bool]) -> None:
    """Analyse the labelled papers ahead of need: that is most of a process's first training."""
    with project.database.read() as session:
        scheme, papers = load_scheme(session, name), learning_papers(session, name)
        options = learning_options(project, session, scheme)
    cues = train(scheme, (), options)
    sample = [each.paper for each in training_papers(scheme, papers, options)]
    for batch in _batches(sample, lambda paper: paper):
        if give_way():
            return
        cues.batch(batch)


def _read(project: Project, training: Training) -> _Run:
    with project.database.read() as session:
        scheme = load_scheme(session, training.scheme)
        papers = learning_papers(session, scheme.name)
        training.stamp = learning_stamp(project, session, scheme.name)
        run = _Run(
            project,
            training,
            scheme,
            learning_options(project, session, scheme),
            papers,
            row_ids=dict(session.execute(select(PaperRow.key, PaperRow.id)).all()),
            owners=_owners(session, papers),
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
    _score_open_papers(run)
    full = run.model(None)
    store_model(run.project, run.scheme.name, full)
    record_training(run.project, run.training, model=full.name, labels=full.labels_used)
    tasks = _every_task(run)
    for batch in _batches(tasks, lambda task: task.labelled.paper):
        _score_open_papers(run)  # one may have been opened since the last batch
        if give_way():
            return
        _score(run, batch)
        _guess_for_estimates(run, batch)
        on_progress(min(len(run.scored), len(tasks)), len(tasks))
    _review(run, give_way)


def _score_open_papers(run: _Run) -> None:
    with run.project.database.read() as session:
        opened = open_papers(session, run.scheme.name)
    tasks = []
    for user_id, paper_id in opened:
        if each := run.by_row_id.get(paper_id):
            alone = may_see(user_id, run.owners.get(each.group, ()))
            tasks.append(_Task(each, None if alone else run.folds[each.group]))
    for batch in _batches(tasks, lambda task: task.labelled.paper):
        _score(run, batch)


def _every_task(run: _Run) -> list[_Task]:
    """Papers on somebody's list come first, and very long ones last.

    Otherwise the oldest suggestions lead, so that runs that are cut short still reach every paper.
    """
    with run.project.database.read() as session:
        name = run.scheme.name
        listed = select(Assignment.paper_id, func.min(Assignment.rank)).where(
            Assignment.scheme == name, ASSISTED
        )
        ranks = dict(session.execute(listed.group_by(Assignment.paper_id)).all())
        stored = select(StoredSuggestions.paper_id, func.min(StoredSuggestions.training_id))
        stored = stored.filter_by(scheme=name).group_by(StoredSuggestions.paper_id)
        ages = dict(session.execute(stored).all())

    def order(task: _Task) -> tuple[float, ...]:
        paper, row = task.labelled.paper, run.row_ids[task.labelled.paper.id]
        is_long = len(paper.sentences) > _LONG_PAPER
        model = -1 if task.fold is None else task.fold
        return is_long, row not in ranks, model, ages.get(row, 0), ranks.get(row, 0)

    tasks = []
    for each in run.papers:
        owners = run.owners.get(each.group, set())
        # The full model's guesses on a paper with two owners, or with gold, are of use to nobody.
        if len(owners) <= 1 and None not in owners:
            tasks.append(_Task(each, None))
        if owners:
            tasks.append(_Task(each, run.folds[each.group]))
    return sorted(tasks, key=order)


def _batches(items: Iterable[T], paper_of: Callable[[T], Paper]) -> Iterator[list[T]]:
    """Split the items, in order, into batches for which no save or reader waits long."""
    batch: list[T] = []
    sentences = 0
    for item in items:
        size = len(paper_of(item).sentences)
        if batch and (len(batch) == _BATCH_PAPERS or sentences + size > _BATCH_SENTENCES):
            yield batch
            batch, sentences = [], 0
        batch.append(item)
        sentences += size
    if batch:
        yield batch


def _score(run: _Run, batch: Sequence[_Task]) -> None:
    """Each model's papers are scored together, and stored in one write."""
    by_fold: dict[int | None, dict[str, LabelledPaper]] = defaultdict(dict)
    for labelled, fold in batch:
        if (labelled.paper.id, _source(fold)) not in run.scored:
            by_fold[fold][labelled.paper.id] = labelled
    for fold, papers in by_fold.items():
        model, rows = run.model(fold), []
        found = model.suggest_many(list(papers.values()))
        for (key, labelled), suggestions in zip(papers.items(), found, strict=True):
            run.scored[key, _source(fold)] = suggestions
            rows.append(
                {
                    "paper_id": run.row_ids[key],
                    "scheme": run.scheme.name,
                    "source": _source(fold),
                    "training_id": run.training.id,
                    "model": model.name,
                    "saw": list(run.owners.get(labelled.group, ())) if fold is None else [],
                    "shown_by": learner_with(labelled.predictions),
                    "json": dump_suggestions(suggestions),
                }
            )
        with run.project.database.write() as session:
            for columns in rows:
                store_suggestions(session, columns)


def _guess_for_estimates(run: _Run, batch: Sequence[_Task]) -> None:
    """An estimate compares the sample's guesses with the rest's, so the rest get a fold's too.

    The full model has seen more labels, and the difference would pass for one between the units.
    So would a source that has read one more than the other, and so all are guessed without it.
    """
    by_fold = defaultdict(list)
    for each, own_fold in batch:
        is_sampled = each.drawn is not None and each.scope != frozenset()
        if run.folds and is_sampled and each.group not in run.folds:
            fold = run.row_ids[each.paper.id] % min(len(run.folds), _FOLDS)
            by_fold[fold].append(each)
        elif run.uneven and is_sampled and own_fold is not None:
            by_fold[own_fold].append(each)
    for fold, papers in by_fold.items():
        units = [(e.paper.id, unit.id) for e in papers for unit in e.paper.units(run.scheme.unit)]
        guesses = run.model(fold).without(run.uneven).guess_many(papers)
        run.by_folds.update(zip(units, guesses, strict=True))


def _source(fold: int | None) -> Source:
    return "full" if fold is None else "fold"


def _review(run: _Run, give_way: Callable[[], bool]) -> None:
    """Quality, likely mistakes and the queue, all from guesses that saw no label of their paper."""
    scheme, strategy = run.scheme, run.project.config.learner.strategy
    pairs = [
        (each, run.scored[each.paper.id, "fold" if each.group in run.owners else "full"])
        for each in run.papers
        if each.purpose != "practice"
    ]
    # Only the corpus is offered for labelling, but every label counts towards what is rare.
    offered = [(each, guesses if each.purpose == "corpus" else ()) for each, guesses in pairs]
    with run.project.database.read() as session:
        keys = set(session.scalars(select(PaperRow.key).where(QUEUE_PAPERS)))
    queued = [(each, guesses if each.paper.id in keys else ()) for each, guesses in pairs]
    useful = rank_units(scheme, queued, strategy, QUEUE_SIZE, run.training.id)
    mistakes = [asdict(each) for each in likely_mistakes(scheme, pairs)[:_MISTAKES_KEPT]]
    useful_papers = rank_papers(scheme, offered, strategy, run.training.id)
    held_out = pack_guesses(scheme, _held_out(run, offered))
    with run.project.database.write() as session:
        replace_queue(session, scheme.name, useful)
        stored = session.get_one(StoredModel, scheme.name)
        stored.mistakes, stored.useful_papers, stored.held_out = mistakes, useful_papers, held_out
    figures = quality(scheme, pairs) | _people(run)
    folds = [model.labels_used for fold, model in run.models.items() if fold is not None]
    figures["labels"] = round(fmean(folds or [0]))
    figures["sources"] = _sources(run)
    figures["curve"] = _curve(run, figures["labels"], give_way)
    record_training(run.project, run.training, quality=figures)


def _sources(run: _Run) -> list[dict[str, Any]]:
    """The weight that each further source has earned, and how much of the corpus it has read."""
    corpus = (each for each in run.papers if each.purpose == "corpus")
    read = coverage(run.scheme, corpus, run.options.encoder)
    return [
        {"name": name, "weight": weight, "read": read.get(name, 0), "uneven": name in run.uneven}
        for name, weight in run.model(None).blend.shares.items()
    ]


def _held_out(
    run: _Run, pairs: Iterable[tuple[LabelledPaper, Sequence[Suggestion]]]
) -> Iterator[tuple[int, str, Sequence[Guess]]]:
    for labelled, suggestions in pairs:
        key = labelled.paper.id
        for each in suggestions:
            own = each.each_label or each.guesses
            yield run.row_ids[key], each.unit, run.by_folds.get((key, each.unit), own)


def _curve(run: _Run, labels: int, give_way: Callable[[], bool]) -> dict[str, Any] | None:
    """The learning curve. The last one is reused if little has changed, or new ones wait."""
    with run.project.database.read() as session:
        last = (last_quality(session, run.scheme.name) or {}).get("curve")
    sources = [name for name, weight in run.model(None).blend.shares.items() if weight]
    is_near = last and abs(last["labels"] - labels) <= _CURVE_DRIFT * labels
    if last and is_near and last.get("sources", []) == sources:
        return dict(last)
    curve = learning_curve(run.scheme, run.papers, labels, _FOLDS, run.options, give_way)
    return curve | {"sources": sources} if curve else last


def _people(run: _Run) -> dict[str, Any]:
    """The annotators' agreement with each other, which is about the most that a model can reach."""
    report = project_report(Snapshot(run.scheme, [x.within_scope() for x in run.papers]))
    labels = {name: each["fleiss_kappa"]["value"] for name, each in report["labels"].items()}
    kappa = report["fleiss_kappa"]["value"]
    return {"annotators": {"kappa": kappa, "labels": labels, "independent": report["independent"]}}
