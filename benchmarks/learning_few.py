"""Suggestions after a few labelled abstracts. `python -m benchmarks.learning few` runs it."""

from collections.abc import Sequence
from statistics import fmean

from annotator.domain.roles import guess_role
from annotator.domain.scheme import Scheme
from annotator.domain.snapshot import LabelledPaper
from annotator.learning.evaluation import evaluate
from annotator.learning.folds import shuffled
from annotator.learning.options import DEFAULTS, Options
from benchmarks.harness import show
from benchmarks.learning_corpora import Corpus, raamove

DRAWS = 5
FULL_NAMES = "Background Gap Purpose Method Result Conclusion Contribution Implication"
FIGURES = ("accuracy", "accuracy_at_changes", "kappa")
# By the number of abstracts and the model.
TARGETS = {
    (5, "live"): {"accuracy": 0.58, "accuracy_at_changes": 0.45},
    (13, "default"): {"kappa": 0.61},
}


def mean_of_draws(
    scheme: Scheme,
    papers: Sequence[LabelledPaper],
    count: int,
    models: Sequence[str] = ("default", "live"),
    *,
    test: Sequence[LabelledPaper] | None = None,
    options: Options = DEFAULTS,
    draws: int = DRAWS,
) -> dict[str, dict[str, float]]:
    """Each model's figures after learning from `count` of the papers.

    It is scored on the other papers, or else on `test`.
    """
    reports = []
    for seed in range(draws):
        drawn = set(shuffled((each.paper.id for each in papers), 100 + seed)[:count])
        known = [each for each in papers if each.paper.id in drawn]
        others = [each for each in papers if each.paper.id not in drawn]
        report = evaluate(scheme, known, models, test=test or others, options=options)
        reports.append(report["models"])
    return {
        name: {key: fmean(each[name][key] for each in reports) for key in FIGURES}
        for name in models
    }


def measure(quick: bool) -> None:
    corpus = raamove()
    parts = {"the other abstracts": (corpus.papers, None)}
    if not quick:
        parts["those set aside"] = (corpus.development, corpus.aside)
    for title, (papers, test) in parts.items():
        print(f"\nraamove, scored on {title}. Accuracy / at changes / K")
        for count in (5, 13) if quick else (2, 5, 13, 40):
            _show(count, mean_of_draws(corpus.scheme, papers, count, test=test), TARGETS)
    if not quick:
        with_roles(corpus)


def with_roles(corpus: Corpus) -> None:
    """As `scheme new` makes it from the labels' full names. The targets are not for this."""
    print("\nraamove, with roles guessed from full names, scored on the other abstracts")
    labels = [
        {"name": short, "role": guess_role(name, "sentence")}
        for short, name in zip(corpus.scheme.names, FULL_NAMES.split(), strict=True)
    ]
    scheme = Scheme.model_validate({"name": "names", "unit": "sentence", "labels": labels})
    for count in (5, 13):
        _show(count, mean_of_draws(scheme, corpus.papers, count), {})


def _show(count: int, models: dict[str, dict[str, float]], wanted: dict) -> None:
    for name, figures in models.items():
        targets = wanted.get((count, name), {})
        show(
            f"  {name} after {count} abstracts",
            " / ".join(f"{figures[key]:.3f}" for key in FIGURES),
            ", ".join(f"{key} {value}" for key, value in targets.items()),
            all(figures[key] >= value for key, value in targets.items()),
        )
