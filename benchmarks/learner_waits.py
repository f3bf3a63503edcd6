"""How long people wait for a real learner process, among many papers and beside oversized ones.

Waits are given in the learner's CPU seconds too, since wall time depends on what else is running.
"""

import csv
import secrets
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from functools import partial
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
from sqlalchemy import func, select

from annotator.domain.paper import Citation, Paper, Paragraph, Section, Sentence
from annotator.domain.sentence_limits import LONGEST_SENTENCE, MOST_CITATIONS
from annotator.importers.batch import read_file
from annotator.services.admin.project_folder import create_project
from annotator.services.core.papers import paper_named
from annotator.services.core.people import create_user
from annotator.services.core.project import Project
from annotator.services.core.schemes import mark_changed
from annotator.services.labelling.desk_page import open_desk
from annotator.services.labelling.operations import save_operations
from annotator.services.labelling.suggestions import suggestions_for
from annotator.services.learner.training_runs import last_training
from annotator.services.study.assignments import assign, find_assignment
from annotator.storage import papers as stored
from annotator.storage.tables.learning import StoredSuggestions
from annotator.storage.tables.papers import PaperContent, PaperRow
from annotator.worker.supervisor import LEARNER, supervised
from benchmarks.harness import corpus_path, run_parts, show

MOST_CPU_SECONDS, MOST_MEGABYTES = 120, 2000  # a learner past either is given up
ZONES = ("OWN", "BACKGROUND", "OWN", "OTHER", "AIM")


class Study:
    """A project with one annotator, who works in one scheme."""

    def __init__(self, project: Project, scheme: str, papers: Sequence[Paper]) -> None:
        self.project, self.scheme, self.megabytes = project, scheme, 0.0
        with project.database.write() as session:
            self.user = create_user(session, "reader", "annotator")
            for paper in papers:  # not by an import, which refuses oversized sentences
                names = {"key": paper.id, "family": paper.id, "checksum": paper.id}
                row = PaperRow(format="text", **names, **stored.listed_columns(paper, "text"))
                session.add(row)
                session.flush()
                session.add(PaperContent(paper_id=row.id, json=stored.content_json(paper)))
                stored.add_units(session, row.id, stored.unit_columns(paper))
            mark_changed(session)

    def give(self, papers: Sequence[Paper]) -> None:
        assign(self.project, [each.id for each in papers], self.user.name, self.scheme, blind=False)

    def open(self, paper: Paper) -> Callable[[], bool]:
        """Gives a test of whether the paper has suggestions."""
        with self.project.database.read() as session:
            row = paper_named(session, paper.id).id
            assignment = find_assignment(session, self.user.id, row, self.scheme)
        open_desk(self.project, self.user, assignment.id)

        def has_suggestions() -> bool:
            with self.project.database.read() as session:
                return suggestions_for(session, self.user.id, row, self.scheme) is not None

        return has_suggestions

    def label(self, units: Sequence[str]) -> None:
        operations = [
            {"id": secrets.token_hex(8), "unit": unit, "scheme": self.scheme, "label": label}
            for unit, label in zip(units, ZONES * len(units), strict=False)
        ]
        save_operations(self.project, self.user, operations)

    def has_trained(self, labels: int = 0, *, to_the_end: bool = False) -> bool:
        with self.project.database.read() as session:
            run = last_training(session, self.scheme)
        if run and run.error:
            raise RuntimeError(run.error)
        return bool(run and run.model and run.labels >= labels and (run.quality or not to_the_end))

    def wait(self, condition: Callable[[], bool]) -> tuple[float, float]:
        """Seconds, and the learner's CPU seconds. Both are infinite if it was given up."""
        began, (used, _) = time.monotonic(), _learner_use()
        while not condition():
            self.megabytes = max(self.megabytes, _learner_use()[1])
            if _learner_use()[0] - used > MOST_CPU_SECONDS or self.megabytes > MOST_MEGABYTES:
                return float("inf"), float("inf")
            if time.monotonic() - began > 10 * MOST_CPU_SECONDS:
                raise RuntimeError("The learner is not working on it.")
            time.sleep(0.1)
        return time.monotonic() - began, _learner_use()[0] - used


def _learner_use() -> tuple[float, float]:
    """CPU seconds so far, and megabytes."""
    for child in psutil.Process().children():
        return sum(child.cpu_times()[:2]), child.memory_info().rss / 2**20
    return 0, 0


def _show_wait(what: str, wait: tuple[float, float]) -> None:
    show(f"  {what}", "{:.1f} s, CPU {:.1f} s".format(*wait))


@contextmanager
def _study(scheme: str, papers: Sequence[Paper]) -> Iterator[Study]:
    with TemporaryDirectory() as folder, closing(create_project(Path(folder))) as project:
        yield Study(project, scheme, papers)


def _paper(name: str, sentences: Sequence[Sentence]) -> Paper:
    paragraphs = (Paragraph(tuple(sentences[at : at + 5])) for at in range(0, len(sentences), 5))
    return Paper(name, sections=(Section("", tuple(paragraphs)),))


def _texts(count: int) -> list[str]:
    with corpus_path("citations", "scicite.csv").open(encoding="utf-8", newline="") as file:
        return [row["text"] for row in islice(csv.DictReader(file), count)]


def many(quick: bool) -> None:
    papers = [each.paper for each in read_file(corpus_path("citations", "scicite.csv"))]
    papers = papers[:600] if quick else papers
    print(f"{len(papers):,} papers of SciCite, labelled in `citations`")
    with _study("citations", papers) as study:
        first, *others = papers[::-1][:13]
        study.give(papers)  # these are at the end of the list, where the run comes last
        with supervised(study.project, [LEARNER]):
            _show_wait(
                "A paper that is open when the learner starts", study.wait(study.open(first))
            )
            waits = [study.wait(study.open(paper)) for paper in others]
            _show_wait("The slowest of 12 opened during the run", max(waits))
            study.wait(partial(study.has_trained, to_the_end=True))
            show("  CPU and memory of the whole run", "{:.1f} s, {:.0f} MB".format(*_learner_use()))
            units = [f"{each.id}/{each.citations[0].id}" for each in papers[:80]]
            operations = [
                {"id": unit, "unit": unit, "scheme": "citations", "label": label}
                for unit, label in zip(units, ("Neut", "PUse") * 40, strict=True)
            ]
            save_operations(study.project, study.user, operations)
            _show_wait("80 labels to a model", study.wait(partial(study.has_trained, 80)))
            whole = study.wait(partial(study.has_trained, 80, to_the_end=True))
            _show_wait("From there to every paper, the queue and the figures", whole)
        with study.project.database.read() as session:
            unused = select(func.count()).where(StoredSuggestions.scheme == "zones")
            show("  Papers scored in the unused scheme", f"{session.scalar(unused):,}")


def labels(quick: bool) -> None:
    texts = _texts(300 if quick else 1500)
    shapes = {
        "one paper": [_paper("long", [Sentence(f"s{n}", e) for n, e in enumerate(texts, 1)])],
        "a paper each": [_paper(f"p{n}", [Sentence("s1", e)]) for n, e in enumerate(texts)],
    }
    for shape, papers in shapes.items():
        print(f"80 labels on {len(texts):,} sentences in {shape}, given as the learner starts")
        with _study("zones", papers) as study, supervised(study.project, [LEARNER]):
            study.give(papers)
            time.sleep(5)  # its first run, on no labels, has begun
            study.label([f"{each.id}/{one.id}" for each in papers for one in each.sentences][:80])
            _show_wait("To a model", study.wait(partial(study.has_trained, 80)))
            whole = study.wait(partial(study.has_trained, 80, to_the_end=True))
            _show_wait("From there to every paper, the queue and the figures", whole)


def _largest_allowed(words: str) -> Sentence:
    step = LONGEST_SENTENCE // MOST_CITATIONS
    starts = range(0, LONGEST_SENTENCE, step)
    text = "".join(f"[1] {words[at : at + step - 5]} " for at in starts)
    return Sentence("s1", text, tuple(Citation(f"c{at + 1}", at, at + 3) for at in starts))


def oversized(quick: bool) -> None:
    texts, scale = _texts(200), 10 if quick else 1
    words = " ".join(texts).replace(".", "")
    text = words * (24_000_000 // scale // len(words))
    cited = [Citation(f"c{n + 1}", 8 * n + 4, 8 * n + 7) for n in range(20_000 // scale)]
    cases = {
        f"{len(text) / 1e6:.0f} MB": ("zones", Sentence("s1", text)),
        f"{len(cited):,} citations": (
            "citations",
            Sentence("s1", "see [1] " * len(cited), (*cited,)),
        ),
    }
    cases["the largest size allowed"] = ("citations", _largest_allowed(words))
    for name, (scheme, sentence) in cases.items():
        print(f"Beside a stored sentence of {name}")
        plain = _paper("plain", [Sentence("s1", "We use [1] here.", (Citation("c1", 7, 10),))])
        with _study(scheme, [_paper("oversized", [sentence]), plain]) as study:
            study.give([plain])
            with supervised(study.project, [LEARNER]):
                _show_wait("A whole run", study.wait(partial(study.has_trained, to_the_end=True)))
            show("  The learner's most memory", f"{study.megabytes:.0f} MB")


if __name__ == "__main__":
    PARTS = {"many": many, "labels": labels, "oversized": oversized}
    run_parts(__doc__, "fewer and smaller papers", PARTS)
