"""What the encoder and an outside model add. `python -m benchmarks.learning` runs it.

The parts are `encoder-moves`, `encoder-zones`, `encoder-citations`, `encoder-german` and `outside`.
Vectors are kept in the folder that ANNOTATOR_ENCODINGS names, or else only for the run.
"""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np

from annotator.domain.extras import has_extra
from annotator.domain.prediction import Prediction
from annotator.learning.codes import name_of
from annotator.learning.encoder import file_name, open_encoder
from annotator.learning.evaluation import evaluate
from annotator.learning.examples import truth
from annotator.learning.folds import shuffled
from annotator.learning.options import DEFAULT_ENCODER, DEFAULTS, Options
from annotator.learning.training import train
from benchmarks import results
from benchmarks.harness import show
from benchmarks.learning_corpora import Corpus, az, raamove, scicite
from benchmarks.learning_few import mean_of_draws
from benchmarks.translation import german_raamove

OUTSIDE = "outside"
QUICK_PAPERS = 1_500  # of SciCite
MOST_SECONDS = 15
MULTILINGUAL = "FacebookAI/xlm-roberta-base"
GERMAN_ABSTRACTS = 120
# The share of the labels that a simulated model copies.
SIMULATED = {"good": 0.85, "middling": 0.6, "useless": 0.0}


@contextmanager
def encoded(corpus: Corpus, name: str = DEFAULT_ENCODER) -> Iterator[Options]:
    """Options with an encoder that has read the whole corpus."""
    with TemporaryDirectory() as scratch:
        folder = Path(os.environ.get("ANNOTATOR_ENCODINGS", scratch))
        encoder = open_encoder(name, folder)
        new = [e.paper for e in corpus.papers if not (encoder.folder / file_name(e.paper)).exists()]
        began = time.process_time()
        for paper in new:
            encoder.vectors(paper, "sentence")
        if sentences := sum(len(paper.sentences) for paper in new):
            each = 1000 * (time.process_time() - began) / sentences
            show("  Encoding, CPU time for a sentence", f"{each:.0f} ms")
        yield Options(encoder=encoder)


def moves(quick: bool) -> None:
    corpus = raamove()
    print("\nraamove, plain and with the encoder")
    with encoded(corpus) as options:
        for count in (13,) if quick else (5, 13, 40):
            _after_few(corpus, options, count, {"kappa": 0.69} if count == 13 else {})
        _in_folds_and_aside(corpus, options, quick, {"kappa": 0.78})


def zones(quick: bool) -> None:
    corpus = az()
    print("\naz, plain and with the encoder")
    with encoded(corpus) as options:
        _in_folds_and_aside(corpus, options, quick, {"kappa": 0.58, "macro_f": 0.64})
        plain, helped = (_retraining(corpus, each) for each in (DEFAULTS, options))
    what = "  Retraining and scoring a paper, CPU time"
    show(what, f"{plain:.1f} → {helped:.1f} s", f"{MOST_SECONDS} s", helped <= MOST_SECONDS)


def citations(quick: bool) -> None:
    corpus = scicite()
    if quick:
        some = set(shuffled(each.paper.id for each in corpus.papers)[:QUICK_PAPERS])
        corpus = replace(corpus, papers=[each for each in corpus.papers if each.paper.id in some])
    units = sum(len(each.decisions) for each in corpus.papers)
    print(f"\nscicite, {units:,} citations, plain and with the encoder")
    with encoded(corpus) as options:
        _in_folds_and_aside(corpus, options, quick, {})


def german(quick: bool) -> None:
    corpus = german_raamove(GERMAN_ABSTRACTS)
    print(f"\n{GERMAN_ABSTRACTS} abstracts of raamove in German, plain and with {MULTILINGUAL}")
    with encoded(corpus, MULTILINGUAL) as options:
        for count in (13,) if quick else (5, 13, 40):
            _after_few(corpus, options, count, {})


def _after_few(corpus: Corpus, options: Options, count: int, target: dict) -> None:
    plain, helped = (
        mean_of_draws(corpus.scheme, corpus.papers, count, options=each)
        for each in (DEFAULTS, options)
    )
    what = f"after {count} abstracts"
    _compare(f"default {what}", plain["default"], helped["default"], ["kappa"], target)
    _compare(f"live {what}", plain["live"], helped["live"], _LIVE)


_LIVE = ["accuracy", "accuracy_at_changes"]
_DEFAULT = ["kappa", "macro_f", "calibration_error"]


def _in_folds_and_aside(corpus: Corpus, options: Options, quick: bool, targets: dict) -> None:
    with_live = ["live"] * (corpus.scheme.unit == "sentence")
    trials = [("set aside", corpus.development, corpus.aside, with_live, {})]
    trials += [] if quick else [("ten folds", corpus.papers, None, [], targets)]
    for title, papers, test, more, wanted in trials:
        plain, helped = (
            evaluate(corpus.scheme, papers, ["default", *more], test=test, options=each)["models"]
            for each in (DEFAULTS, options)
        )
        _compare(f"default, {title}", plain["default"], helped["default"], _DEFAULT, wanted)
        if more:
            _compare(f"live, {title}", plain["live"], helped["live"], _LIVE)


def _compare(
    what: str, plain: dict, helped: dict, keys: Sequence[str], targets: dict | None = None
) -> None:
    for key in keys:
        target = (targets or {}).get(key, 0)
        figure = f"{plain[key]:.3f} → {helped[key]:.3f}"
        show(f"  {what}: {key}", figure, str(target or ""), helped[key] >= target)


def _retraining(corpus: Corpus, options: Options) -> float:
    """The papers have been analysed, as they have in a learner that is running."""
    began = time.process_time()
    train(corpus.scheme, corpus.papers, options).suggest(corpus.papers[0])
    return time.process_time() - began


def with_outside_model(corpus: Corpus, copied: float) -> Corpus:
    """A simulated model that copies this share of the labels, and else gives any unit's label."""
    scheme, chance = corpus.scheme, Random(0)
    truths = [truth(scheme, each) for each in corpus.papers]
    every = [code for each in truths for code in each.values()]
    papers = []
    for labelled, codes in zip(corpus.papers, truths, strict=True):
        units = labelled.paper.units(scheme.unit)
        predictions = []
        for row, code in codes.items():
            said = code if chance.random() < copied else chance.choice(every)
            predictions.append(Prediction(units[row].id, OUTSIDE, name_of(scheme, said)))
        papers.append(replace(labelled, predictions=tuple(predictions)))
    return replace(corpus, papers=papers)


def outside(quick: bool) -> None:
    print("\nK on the papers set aside: of default, of a simulated model, and of default with it")
    abstracts = raamove()
    trials = [(abstracts, count) for count in (2, 5, 13, None)] + [(az(), None)] * (not quick)
    for corpus, count in trials:
        plain = _kappa(corpus, count)
        for name, copied in SIMULATED.items():
            both = with_outside_model(corpus, copied)
            alone = evaluate(both.scheme, both.aside, [OUTSIDE], named=[OUTSIDE])
            alone, helped = alone["models"][OUTSIDE]["kappa"], _kappa(both, count)
            least = max(plain, alone) - 0.01
            show(
                f"  {corpus.name}, {count or 'all other'} papers, {name}",
                f"{plain:.3f} {alone:.3f} {helped:.3f}",
                f"{least:.3f}",
                helped >= least,
            )
    print("\nEstimates from 200 labels. Widths are shares of that from the sample alone")
    for name in ("", "good", "useless"):
        corpus = with_outside_model(abstracts, SIMULATED[name]) if name else abstracts
        population = results.Population(corpus, lambda paper: "")
        chances = population.chances(np.arange(len(population.keys)))
        what = f"{name or 'no'} outside model"
        results.measure(what, population, lambda _, x=chances: x, 100 if quick else 1000)


def _kappa(corpus: Corpus, count: int | None) -> float:
    scheme, known, test = corpus.scheme, corpus.development, corpus.aside
    if count:
        return mean_of_draws(scheme, known, count, ["default"], test=test)["default"]["kappa"]
    return evaluate(scheme, known, test=test)["models"]["default"]["kappa"]


def _with_extra(part: Callable[[bool], None]) -> Callable[[bool], None]:
    return part if has_extra("encoder") else lambda _: print("\nSkipped: it needs '.[encoder]'.")


PARTS = {
    "encoder-moves": _with_extra(moves),
    "encoder-zones": _with_extra(zones),
    "encoder-citations": _with_extra(citations),
    "encoder-german": _with_extra(german),
    "outside": outside,
}
