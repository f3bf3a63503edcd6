"""How good the suggestions are, how soon they come, and how training grows with the labels.

python -m benchmarks.learning [--quick] [zones] [citations] [sets] [few] [strategies] [speed]
[encoder-moves] [encoder-zones] [encoder-citations] [encoder-german] [outside]
"""

from collections.abc import Sequence
from typing import Any

from threadpoolctl import threadpool_limits

from annotator.domain.snapshot import LabelledPaper
from annotator.domain.template import shipped_scheme
from annotator.learning.evaluation import evaluate
from annotator.learning.examples import truth
from annotator.learning.scores import Outcome, score
from annotator.learning.simulation import simulate
from annotator.learning.training import train
from benchmarks import learning_few, learning_sets, learning_sources, learning_speed
from benchmarks.harness import run_parts
from benchmarks.learning_corpora import PURPOSES, Corpus, acl_arc, az, umich

TARGETS = {
    ("az", "default"): "K .53, macro-F .57, calibration .05",
    ("az", "live"): "accuracy .883, at changes .50, K .75, calibration .05",
    ("az", "naive-bayes"): "K .40",
    ("az", "bigram"): "K .40",
    ("az", "cues"): "K .30",
    ("acl-arc", "default"): "K .51, macro-F .58, calibration .05",
    ("umich", "default"): "K .42, macro-F .48, calibration .05",
    ("umich", "shipped cues"): "K .25",
}
FIGURES = ("accuracy", "accuracy_at_changes", "kappa", "macro_f", "calibration_error")
BASELINES = ("text-only", "most-frequent")


def zones(quick: bool) -> None:
    models = ("default", "live", "cues", "naive-bayes", "bigram", "repeat-previous", *BASELINES)
    compare(az(), models, quick)


def citations(quick: bool) -> None:
    michigan = umich()
    for corpus in (acl_arc(), michigan):
        compare(corpus, ("default", "knn", *BASELINES), quick)
    for title, papers in (("all papers", michigan.papers), ("set aside", michigan.aside)):
        show(michigan, f"no training, {title}", {"shipped cues": mapped_cues(michigan, papers)})


def compare(corpus: Corpus, models: Sequence[str], quick: bool) -> None:
    if not quick:
        report = evaluate(corpus.scheme, corpus.papers, models)
        show(
            corpus, "ten folds: {units:,} units, {papers} papers".format(**report), report["models"]
        )
    report = evaluate(corpus.scheme, corpus.development, models, test=corpus.aside)
    show(corpus, "set aside: {units:,} units, {papers} papers".format(**report), report["models"])


def mapped_cues(corpus: Corpus, papers: Sequence[LabelledPaper]) -> dict[str, Any]:
    """The twelve functions as a new project suggests them, scored as six purposes."""
    model = train(shipped_scheme("citations"), ())
    purpose = {label: name for name, labels in PURPOSES.items() for label in labels}
    outcomes = []
    for each in papers:
        guessed = [purpose[one.guesses[0].label] for one in model.suggest(each.paper)]
        outcomes += [
            Outcome(label, corpus.scheme.names.index(guessed[row]))
            for row, label in truth(corpus.scheme, each).items()
        ]
    return score(corpus.scheme, outcomes)


def show(corpus: Corpus, title: str, models: dict[str, dict[str, Any]]) -> None:
    print(f"\n{corpus.name}, {title}")
    print(f"  {'':16}{'accuracy':>9}{'changes':>9}{'K':>9}{'macro-F':>9}{'calibr.':>9}  target")
    for name, figures in models.items():
        values = map(figures.get, FIGURES)
        cells = "".join(" " * 9 if value is None else f"{value:9.3f}" for value in values)
        print(f"  {name:16}{cells}  {TARGETS.get((corpus.name, name), '')}", flush=True)


def strategies(quick: bool) -> None:
    corpus, seeds = az(), 1 if quick else 4
    names = ("random", "balanced") if quick else ("random", "margin", "balanced")
    curves = simulate(corpus.scheme, corpus.papers, names, seeds=seeds)["strategies"]
    print(
        f"\naz, macro-F by labels, seeds: {seeds}. Target: balanced at 500 reaches random at 2,000"
    )
    for name, points in curves.items():
        shown = (each for each in points if each["labels"] in (100, 500, 1_000, 2_000))
        print(f"  {name:10}" + "".join(f"{e['labels']:8,}: {e['macro_f']:.3f}" for e in shown))


PARTS = {
    "zones": zones,
    "citations": citations,
    "sets": learning_sets.measure,
    "few": learning_few.measure,
    "strategies": strategies,
    "speed": learning_speed.measure,
    **learning_sources.PARTS,
}


def main() -> None:
    with threadpool_limits(1):  # as in the learner's own process
        run_parts(__doc__, "no folds, one seed, fewer labels", PARTS)


if __name__ == "__main__":
    main()
