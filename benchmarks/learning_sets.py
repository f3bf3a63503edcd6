"""Suggestions of several labels a unit. `python -m benchmarks.learning sets` runs it."""

import time
from dataclasses import replace
from typing import Any

from annotator.learning.evaluation import evaluate
from annotator.learning.training import train
from benchmarks.harness import show
from benchmarks.learning_corpora import Corpus, mulms, multicite

FIGURES = ("micro_f", "macro_f", "accuracy", "calibration_error")
SLOWEST = 3  # times the training for one label


def measure(quick: bool) -> None:
    for corpus, lead in ((mulms(), 0.05), (multicite(), 0.03)):
        scheme = corpus.scheme
        models = ["default", "text-only"]
        models += ["live", "repeat-previous"] if scheme.unit == "sentence" else []
        if not quick:
            _compare(f"{corpus.name}, ten folds", evaluate(scheme, corpus.papers, models), lead)
        report = evaluate(scheme, corpus.development, models, test=corpus.aside)
        _compare(f"{corpus.name}, set aside", report, lead)
        several, one = _training_seconds(corpus), _training_seconds(_with_one_label(corpus))
        figure = f"{several:.1f} s / {one:.1f} s"
        show("  training, against one label", figure, f"{SLOWEST}×", several <= SLOWEST * one)


def _compare(title: str, report: dict[str, Any], lead: float) -> None:
    print(f"\n{title}: {report['units']:,} units, {report['papers']} papers. {', '.join(FIGURES)}")
    models = report["models"]
    for name, each in models.items():
        show(f"  {name}", " / ".join(f"{each[e]:.3f}" for e in FIGURES if each[e] is not None))
    for key in ("micro_f", "macro_f"):
        ahead = models["default"][key] - models["text-only"][key]
        show(f"  {key} above text-only", f"{ahead:.3f}", str(lead), ahead >= lead)


def _with_one_label(corpus: Corpus) -> Corpus:
    """Each unit keeps the last of its labels, which is the more specific where they nest."""
    split = corpus.scheme.split
    papers = [
        replace(each, decisions=tuple(replace(e, label=split(e.label)[-1]) for e in each.decisions))
        for each in corpus.papers
    ]
    return Corpus(corpus.name, corpus.scheme.model_copy(update={"multiple": False}), papers)


def _training_seconds(corpus: Corpus) -> float:
    """CPU time, with the papers already analysed, since that costs the same for any scheme."""
    train(corpus.scheme, ()).batch([each.paper for each in corpus.papers])
    start = time.process_time()
    train(corpus.scheme, corpus.papers)
    return time.process_time() - start
