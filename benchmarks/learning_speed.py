"""The learner's time and memory. `python -m benchmarks.learning speed` runs it."""

import secrets
import time
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from itertools import count
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from sqlalchemy import select

from annotator.domain.document import Document, ImportedLabel, Reading
from annotator.domain.paper import Paper
from annotator.domain.snapshot import LabelledPaper
from annotator.learning.features import extract
from annotator.learning.options import Options
from annotator.learning.training import train
from annotator.services.admin.project_folder import create_project
from annotator.services.core.people import create_user
from annotator.services.core.project import Project
from annotator.services.importing.imports import import_readings
from annotator.services.importing.label_mapping import ImportOptions
from annotator.services.labelling.operations import save_operations
from annotator.services.labelling.suggestions import suggestions_for
from annotator.services.learner.training_runs import last_training
from annotator.services.study.assignments import assign
from annotator.storage.tables.papers import PaperRow
from annotator.storage.tables.people import User
from annotator.worker.supervisor import LEARNER, supervised
from benchmarks.learning_corpora import Corpus, az


def measure(quick: bool) -> None:
    corpus, labels = az(), 2_000 if quick else 10_000
    print(f"\nFrom the last label to fresh suggestions, {labels:,} labels. Target: 15 s, 1 GB")
    freshness(corpus, labels)
    print("\nTraining, with no features cached. Target: 11× for ten times the labels")
    training_seconds(corpus, 100)  # loads the tagger and the lexicons
    sizes = (labels // 10, labels) if quick else (labels // 10, labels, labels * 10)
    before = 0.0
    for size in sizes:
        seconds = training_seconds(corpus, size)
        print(
            f"  {size:7,} labels: {seconds:5.1f} s"
            + (f", {seconds / before:.1f}×" if before else "")
        )
        before = seconds
    print(f"  Above {Options().max_labels:,} labels, training takes a sample.")


def training_seconds(corpus: Corpus, labels: int) -> float:
    papers = list(with_labels(corpus, labels))
    extract.cache_clear()
    began = time.process_time()
    train(corpus.scheme, papers)
    return time.process_time() - began


def with_labels(corpus: Corpus, labels: int) -> Iterator[LabelledPaper]:
    """The corpus's papers, and then altered copies of them, up to this many labels."""
    for turn in count():
        for each in corpus.papers:
            if labels <= 0:
                return
            paper = _altered(each.paper, turn) if turn else each.paper
            yield LabelledPaper(paper, decisions=each.decisions[:labels])
            labels -= len(each.decisions)


def _altered(paper: Paper, turn: int) -> Paper:
    """Different enough that no cache and no check for duplicates takes it for the original."""
    sections = tuple(replace(each, title=f"{each.title} {turn}") for each in paper.sections)
    return replace(paper, id=f"{paper.id}-{turn}", title=f"{turn} {paper.title}", sections=sections)


def freshness(corpus: Corpus, labels: int) -> None:
    """A real learner process on a real project, in which one person labels one more paper."""
    with TemporaryDirectory() as folder, closing(create_project(Path(folder))) as project:
        readings = [_reading(each) for each in with_labels(corpus, labels)]
        paper = _altered(corpus.papers[-1].paper, 99)
        readings.append(_reading(LabelledPaper(paper)))
        import_readings(project, readings, ImportOptions("zones", gold=True))
        with project.database.write() as session:
            user = create_user(session, "reader", "annotator")
        assign(project, [paper.id], user.name, "zones", blind=False)
        with supervised(project, [LEARNER]):
            cases = ("the learner has just started", "it is busy with other papers", "again")
            for case, unit in zip(cases, paper.sentences, strict=False):
                seconds, memory = _label_and_wait(project, user, paper.id, unit.id)
                print(f"  {case}: {seconds:.1f} s, {memory:.0f} MB", flush=True)
            memory = max(_memory() for _ in _until_idle(project))
            seconds, _ = _label_and_wait(project, user, paper.id, paper.sentences[-1].id)
            print(f"  it is idle: {seconds:.1f} s. The most memory of a whole run: {memory:.0f} MB")


def _reading(each: LabelledPaper) -> Reading:
    given = tuple(ImportedLabel(gold.unit, gold.label) for gold in each.decisions)
    return Reading(each.paper.id, (Document(each.paper, "text", given),))


def _label_and_wait(project: Project, user: User, paper: str, unit: str) -> tuple[float, float]:
    """Seconds until there are suggestions from a training that began after the label, and MB."""
    operation = {"unit": f"{paper}/{unit}", "scheme": "zones", "label": "OWN"}
    save_operations(project, user, [operation | {"id": secrets.token_hex(8)}])
    began, memory = time.perf_counter(), 0.0
    with project.database.read() as session:
        last = last_training(session, "zones")
        row = session.scalars(select(PaperRow.id).filter_by(key=paper)).one()
    while True:
        time.sleep(0.1)
        memory = max(memory, _memory())
        with project.database.read() as session:
            stored = suggestions_for(session, user.id, row, "zones")
            if stored and stored.training_id > (last.id if last else 0):
                return time.perf_counter() - began, memory
            if (newest := last_training(session, "zones")) and newest.error:
                raise RuntimeError(newest.error)


def _until_idle(project: Project) -> Iterator[None]:
    """Yields ten times a second, until the scheme has had a whole run."""
    while True:
        yield
        time.sleep(0.1)
        with project.database.read() as session:
            run = last_training(session, "zones")
        if run and (run.quality or run.error):
            return


def _memory() -> float:
    with suppress(psutil.NoSuchProcess):
        return max((e.memory_info().rss for e in psutil.Process().children()), default=0) / 2**20
    return 0
