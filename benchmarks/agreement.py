"""The agreement report's time and memory, and how often its intervals hold the truth.

python -m benchmarks.agreement [--quick] [speed] [stored] [coverage]
"""

import json
import multiprocessing
import random
import resource
import time
from collections.abc import Callable, Iterator
from contextlib import closing
from datetime import UTC, datetime, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np

from annotator.agreement import coefficients
from annotator.agreement.report import project_report, table_report
from annotator.agreement.study import table_study
from annotator.domain.document import Document, ImportedLabel, Reading
from annotator.domain.evidence import Evidence
from annotator.domain.label import Label
from annotator.domain.paper import Paper, Paragraph, Section, Sentence
from annotator.domain.rating import Rating, RatingTable
from annotator.domain.scheme import Scheme
from annotator.domain.snapshot import LabelledPaper, Snapshot
from annotator.domain.template import shipped_scheme
from annotator.importers.ratings import read_ratings
from annotator.services.admin.project_folder import create_project, open_project
from annotator.services.core.snapshot import open_snapshot
from annotator.services.importing.imports import import_readings
from annotator.services.importing.label_mapping import ImportOptions
from benchmarks.harness import corpus_path, run_parts

SENTENCES = 167  # three people's labels on a paper make about 500
TRIALS = 2000
START = datetime(2025, 1, 6, tzinfo=UTC)


class Papers:
    """Simulated papers, made as they are read. The time that takes is kept apart."""

    def __init__(self, scheme: Scheme, labels: int) -> None:
        self.names, self.count, self.seconds = scheme.names, labels // 500, 0.0

    def __iter__(self) -> Iterator[LabelledPaper]:
        draw = random.Random(0)
        for number in range(self.count):
            began = time.perf_counter()
            made = self._paper(number, draw)
            self.seconds += time.perf_counter() - began
            yield made

    def _paper(self, number: int, draw: random.Random) -> LabelledPaper:
        sentences = [
            Sentence(f"s{n}", f"some words {draw.random()} " * 5) for n in range(SENTENCES)
        ]
        truth = draw.choices(self.names, k=SENTENCES)
        labels = tuple(
            Label(
                sentence.id,
                f"person {person}",
                right if draw.random() < 0.85 else draw.choice(self.names),
                blind=number % 5 > 0 or person % 2 == 0,
                evidence=Evidence("some words", sentence.id, 0, 10) if place % 5 == 0 else None,
                seconds=draw.random() * 9,
                shown=right,
                guideline=1 + 3 * number // self.count,
                at=START + timedelta(days=90 * number // self.count),
            )
            for person in draw.sample(range(12), 3)
            for place, (sentence, right) in enumerate(zip(sentences, truth, strict=True))
        )
        section = Section("Methods", (Paragraph(tuple(sentences)),))
        return LabelledPaper(Paper(f"p{number}", sections=(section,)), labels)


def store(folder: Path, labels: int) -> None:
    def reading(made: LabelledPaper) -> Reading:
        given = tuple(
            ImportedLabel(each.unit, each.label, each.annotator, each.evidence, blind=each.blind)
            for each in made.labels
        )
        return Reading(made.paper.id, (Document(made.paper, "text", given),))

    with closing(create_project(folder)) as project:
        import_readings(
            project, map(reading, Papers(shipped_scheme("zones"), labels)), ImportOptions("zones")
        )


def time_stored(folder: Path) -> float:
    with closing(open_project(folder)) as project:
        began = time.perf_counter()
        with open_snapshot(project, "zones") as snapshot:
            json.dumps(project_report(snapshot))
        return time.perf_counter() - began


def time_project(labels: int) -> float:
    scheme = shipped_scheme("zones")
    papers = Papers(scheme, labels)
    began = time.perf_counter()
    json.dumps(project_report(Snapshot(scheme, papers)))
    return time.perf_counter() - began - papers.seconds


def time_table(labels: int, annotators: int, an_item: int, categories: int) -> float:
    draw = random.Random(0)
    people = [f"person {number}" for number in range(annotators)]
    names = [f"label {number}" for number in range(categories)]
    table = RatingTable(
        tuple(
            Rating(item, person, draw.choice(names))
            for item in map(str, range(labels // an_item))
            for person in draw.sample(people, an_item)
        )
    )
    began = time.perf_counter()
    json.dumps(table_report(table))
    return time.perf_counter() - began


CASES = {
    "project, 50,000 labels": (time_project, (50_000,)),
    "project, 500,000 labels": (time_project, (500_000,)),
    "table, 50,000 labels": (time_table, (50_000, 3, 3, 12)),
    "table, 500,000 labels": (time_table, (500_000, 3, 3, 12)),
    "table, 500,000 labels, 500 annotators": (time_table, (500_000, 500, 10, 12)),
    "table, 500,000 labels of 300 kinds": (time_table, (500_000, 3, 3, 300)),
}


def measure(function: Callable[..., float], arguments: tuple[object, ...]) -> tuple[float, float]:
    seconds = sorted(function(*arguments) for _ in range(3))[1]
    return seconds, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024


def in_fresh_process(function: Callable[..., Any], *arguments: object) -> Any:
    with multiprocessing.get_context("spawn").Pool(1) as pool:
        return pool.apply(function, arguments)


def show(name: str, function: Callable[..., float], arguments: tuple[object, ...]) -> None:
    seconds, megabytes = in_fresh_process(measure, function, arguments)
    print(f"  {name:45} {seconds:6.2f} s {megabytes:5.0f} MB", flush=True)


def speed(quick: bool) -> None:
    print("From labels in memory: median of three, and the process's peak memory")
    for name, case in CASES.items():
        if not (quick and "500,000" in name):
            show(name, *case)


def stored(quick: bool) -> None:
    print("The same, with reading the labels from SQLite")
    for labels in (50_000,) if quick else (50_000, 500_000):
        with TemporaryDirectory() as folder:
            in_fresh_process(store, Path(folder), labels)
            show(f"project, {labels:,} labels", time_stored, (Path(folder),))


def coverage(quick: bool) -> None:
    trials = TRIALS // 10 if quick else TRIALS
    print(f"Coverage of the 95% interval of K, in {trials:,} simulated studies")
    for name in ("uci_sentence_az.csv", "disapere_review_action.csv"):
        coverage_in(corpus_path("agreement", name), trials)


def coverage_in(file: Path, trials: int) -> None:
    """Draw studies of whole papers from a real table, whose own kappa is then the truth."""
    study = table_study(read_ratings(file.name, file.read_bytes()))
    whole = coefficients.tally_rows(study, study.rows)
    truth = coefficients.fleiss_kappa(whole)["value"]
    papers = [np.flatnonzero(whole.papers == paper) for paper in np.unique(whole.papers)]
    draw = np.random.default_rng(0)
    for size in (5, 10, 30):
        held = {"papers": 0, "sentences": 0}
        for _ in range(trials):
            chosen = [papers[index] for index in draw.integers(len(papers), size=size)]
            items = np.concatenate(chosen)
            clusters = {
                "papers": np.repeat(np.arange(size), [len(each) for each in chosen]),
                "sentences": np.arange(len(items)),
            }
            for name, cluster in clusters.items():
                tally = coefficients.tally_counts(items, cluster, whole.counts[items])
                interval = coefficients.fleiss_kappa(tally).get("interval")
                held[name] += bool(interval and interval[0] <= truth <= interval[1])
        shares = ", ".join(
            f"leaving out {name} {count / trials:.1%}" for name, count in held.items()
        )
        print(f"  {file.name}, {size} papers: {shares}")


if __name__ == "__main__":
    run_parts(
        __doc__,
        "a tenth of the labels and trials",
        {"speed": speed, "stored": stored, "coverage": coverage},
    )
