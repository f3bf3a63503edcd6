"""How often the interval of a model's difference from the annotators holds the truth, and its cost.

python -m benchmarks.model_comparison [--quick] [coverage] [speed]
"""

import time
from contextlib import closing
from dataclasses import replace
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from annotator.agreement.models import compare_models
from annotator.agreement.study import Array, Study, table_study
from annotator.importers.ratings import read_ratings
from annotator.results.model_comparison import MARGIN
from annotator.services.admin.project_folder import open_project
from annotator.services.core.papers import list_papers
from annotator.services.review.model_comparison import ask_comparison, stored_comparison
from annotator.worker.runner import run_waiting_jobs
from benchmarks.agreement import SENTENCES, store
from benchmarks.harness import corpus_path, run_parts, show
from tests.support.named_models import predict
from tests.support.studies import add_person

TRIALS = 1000
DIFFERENCES = {"equal": 0.0, "too weak": -0.06}


def difference(study: Study, guessed: Array) -> dict:
    guesses = {unit: study.labels[label] for unit, label in zip(study.ids, guessed, strict=True)}
    return compare_models(study, {"model": guesses})["models"][0]["difference"]


def simulated_model(study: Study, wanted: float) -> Array:
    """Gives an annotator's label or a random one, and is better on some papers than on others.

    Its skill is set so that, on the whole corpus, it differs from the annotators as wanted.
    """
    draw, rows, count = np.random.default_rng(0), study.rows, len(study.items)
    shuffled = draw.permutation(rows)
    copied = shuffled["label"][np.unique(shuffled["item"], return_index=True)[1]]
    random = draw.choice(rows["label"], count)
    hardness = draw.logistic(size=count) + draw.normal(size=len(study.papers))[study.items["paper"]]
    low, high = -10.0, 10.0
    for _ in range(20):
        skill = (low + high) / 2
        guessed = np.where(hardness < skill, copied, random)
        low, high = (skill, high) if difference(study, guessed)["value"] < wanted else (low, skill)
    return guessed


def drawn_study(study: Study, papers: Array) -> tuple[Study, Array]:
    """A study of these papers, of which some may be repeated, and its items' former numbers."""
    of_row = study.items["paper"][study.rows["item"]]
    parts = [study.rows[of_row == paper] for paper in papers]
    rows, places = np.concatenate(parts), np.repeat(range(len(parts)), list(map(len, parts)))
    keys, rows["item"] = np.unique(places * len(study.items) + rows["item"], return_inverse=True)
    places, former = np.divmod(keys, len(study.items))
    items = study.items[former]
    items["paper"] = places
    sources = [study.papers[paper] for paper in papers]
    ids = list(map(str, range(len(items))))
    return replace(study, rows=rows, items=items, ids=ids, papers=sources), former


def coverage(quick: bool) -> None:
    """Studies of whole papers are drawn from a real table, whose own difference is the truth."""
    trials = TRIALS // 10 if quick else TRIALS
    print(f"Of {trials:,} intervals: those that hold the truth; those that stay above -{MARGIN}")
    for name in ("uci_sentence_az.csv", "disapere_review_action.csv"):
        study = table_study(read_ratings(name, corpus_path("agreement", name).read_bytes()))
        study.rows["blind"] = True
        for kind, wanted in DIFFERENCES.items():
            guessed, draw = simulated_model(study, wanted), np.random.default_rng(1)
            truth = difference(study, guessed)["value"]
            for size in (5, 10, 30):
                held = passed = 0
                for _ in range(trials):
                    drawn, former = drawn_study(study, draw.integers(len(study.papers), size=size))
                    if ends := difference(drawn, guessed[former]).get("interval"):
                        held += ends[0] <= truth <= ends[1]
                        passed += round(ends[0], 2) >= -MARGIN
                what = f"{name}, {kind} ({truth:+.3f}), {size} papers"
                show(what, f"{held / trials:.1%}; {passed / trials:.1%}")


def speed(quick: bool) -> None:
    labels = 5_000 if quick else 50_000
    with TemporaryDirectory() as folder:
        store(Path(folder), labels)
        with closing(open_project(Path(folder))) as project:
            lead, keys = add_person(project, "lead", "lead"), [x.key for x in list_papers(project)]
            for name, key in product(("first", "second", "third"), keys):
                predict(project, name, key, {f"s{number}": "OWN" for number in range(SENTENCES)})
            began = time.process_time()
            asked = ask_comparison(project, lead, "zones")
            ready = time.process_time()
            run_waiting_jobs(project)
            done = time.process_time()
            assert asked and stored_comparison(project, lead, asked.job.id).comparison
    show(f"The page's part, {labels:,} labels, CPU time", f"{(ready - began) * 1000:.0f} ms")
    show("The job, with three named models, CPU time", f"{done - ready:.1f} s")


if __name__ == "__main__":
    run_parts(__doc__, "a tenth of the trials and labels", {"coverage": coverage, "speed": speed})
