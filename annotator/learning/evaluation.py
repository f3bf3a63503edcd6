"""Scoring models on papers that they have not seen."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from typing import Any

from annotator.domain.errors import UserError
from annotator.domain.on_progress import OnProgress, no_progress
from annotator.domain.paper import Paper
from annotator.domain.scheme import Scheme
from annotator.domain.snapshot import LabelledPaper
from annotator.domain.wording import nearest
from annotator.learning import published
from annotator.learning.batch import Batch, Targets, targets_of
from annotator.learning.choices import Choices, choices_in
from annotator.learning.classifier import Inputs
from annotator.learning.codes import code_of
from annotator.learning.examples import TrainingPaper, training_papers, truth
from annotator.learning.features import Floats, Indices
from annotator.learning.folds import assign_folds
from annotator.learning.options import DEFAULTS, Options
from annotator.learning.scores import Outcome, repeat_previous, score
from annotator.learning.signals import FEATURE_GROUPS
from annotator.learning.training import Model, train, unfitted

FOLDS = 10


@dataclass
class _Trial:
    """One split into papers to learn from and papers to label, and each model's try at it."""

    scheme: Scheme
    known: Sequence[LabelledPaper]
    unseen: Sequence[LabelledPaper]
    options: Options
    groups: frozenset[str]
    with_live: bool

    def default(self) -> list[Outcome]:
        return self._rated(self._predictions[0], self._choices)

    def live(self) -> list[Outcome]:
        chances, given = self._predictions
        assert given is not None
        chances = chances.copy()
        rows_after = defaultdict(list)
        for start, labels in zip(self._batch.starts, self._truths, strict=False):
            for row in labels.keys() & {row + 1 for row in labels}:
                rows_after[labels[row - 1]].append(start + row)
        for code, following in zip(self._choices.codes, given, strict=False):
            chances[rows_after[code]] = following[rows_after[code]]
        return self._rated(chances, self._choices)

    def cues(self) -> list[Outcome]:
        untrained = train(self.scheme, (), self.options, groups=self.groups)
        return self._rated(untrained.predict(self._batch)[0], untrained.choices)

    def naive_bayes(self) -> list[Outcome]:
        return self._unrated(published.naive_bayes(*self._published_inputs))

    def bigram(self) -> list[Outcome]:
        return self._unrated(published.bigram(*self._published_inputs))

    def knn(self) -> list[Outcome]:
        return self._unrated(published.knn(*self._published_inputs))

    def text_only(self) -> list[Outcome]:
        known, unseen = (
            [unit.sentence.text for each in papers for unit in each.paper.units(self.scheme.unit)]
            for papers in (self._sample, self.unseen)
        )
        codes = published.text_only(known, self._published_inputs[1], unseen, self._choices)
        return self._outcomes(codes)

    def most_frequent(self) -> list[Outcome]:
        return self._outcomes([self._commonest] * self._starts[-1])

    def repeat_previous(self) -> list[Outcome]:
        return [each for given in self._truths for each in repeat_previous(given, self._commonest)]

    def named(self, model: str) -> list[Outcome]:
        """Only of the units that this named model has predicted."""
        outcomes = []
        for labelled, labels in zip(self.unseen, self._truths, strict=True):
            units = labelled.paper.units(self.scheme.unit)
            said = {each.unit: each for each in labelled.predictions if each.model == model}
            for row, label in labels.items():
                each = said.get(units[row].id)
                if each and (code := code_of(self.scheme, each.label)) is not None:
                    outcomes.append(Outcome(label, code, each.confidence, labels.get(row - 1)))
        return outcomes

    @cached_property
    def _truths(self) -> list[dict[int, int]]:
        return [truth(self.scheme, each) for each in self.unseen]

    @cached_property
    def _sample(self) -> list[TrainingPaper]:
        return training_papers(self.scheme, self.known, self.options)

    @cached_property
    def _commonest(self) -> int:
        counts = Counter(example.label for each in self._sample for example in each.examples)
        return max(sorted(counts), key=counts.__getitem__)

    @cached_property
    def _choices(self) -> Choices:
        return choices_in(self.scheme, self._sample)

    @cached_property
    def _reader(self) -> Model:
        """Turns papers into inputs, with the cue phrases of the known papers' evidence."""
        return unfitted(self.scheme, self._sample, self.options, self.groups)

    @cached_property
    def _batch(self) -> Batch:
        return self._reader.batch(self.unseen)

    @cached_property
    def _predictions(self) -> tuple[Floats, Iterable[Floats] | None]:
        model = train(
            self.scheme, self.known, self.options, groups=self.groups, live=self.with_live
        )
        return model.predict(self._batch, self.with_live)

    @cached_property
    def _published_inputs(self) -> tuple[Inputs, Targets, Inputs]:
        known = self._reader.batch([each.paper for each in self._sample])
        return (
            self._reader.inputs(known, [each.group for each in self._sample]),
            targets_of(known, self._sample, self._choices),
            self._reader.inputs(self._batch),
        )

    @cached_property
    def _starts(self) -> list[int]:
        """Each unseen paper's first row, and then the number of rows."""
        return [0, *accumulate(len(each.paper.units(self.scheme.unit)) for each in self.unseen)]

    def _outcomes(self, codes: Sequence[int], confidence: Sequence[float] = ()) -> list[Outcome]:
        """From a guess for every row, those of the rows that have a label to score against."""
        return [
            Outcome(
                label,
                codes[start + row],
                confidence[start + row] if confidence else None,
                labels.get(row - 1),
            )
            for start, labels in zip(self._starts, self._truths, strict=False)
            for row, label in labels.items()
        ]

    def _rated(self, chances: Floats, choices: Choices) -> list[Outcome]:
        return self._outcomes(choices.best(chances), chances.max(axis=1).tolist())

    def _unrated(self, guesses: Indices) -> list[Outcome]:
        return self._outcomes([self._choices.codes[place] for place in guesses])


_MODELS: dict[str, Callable[[_Trial], list[Outcome]]] = {
    "default": _Trial.default,
    "live": _Trial.live,
    "cues": _Trial.cues,
    "naive-bayes": _Trial.naive_bayes,
    "bigram": _Trial.bigram,
    "knn": _Trial.knn,
    "text-only": _Trial.text_only,
    "most-frequent": _Trial.most_frequent,
    "repeat-previous": _Trial.repeat_previous,
}
MODELS = tuple(_MODELS)


def evaluate(
    scheme: Scheme,
    papers: Sequence[LabelledPaper],
    models: Sequence[str] = ("default",),
    *,
    named: Collection[str] = (),
    test: Sequence[LabelledPaper] | None = None,
    grouping: str | None = None,
    only: Collection[str] = (),
    without: Collection[str] = (),
    options: Options = DEFAULTS,
    folds: int = FOLDS,
    on_progress: OnProgress = no_progress,
) -> dict[str, Any]:
    """Ten folds by paper; or with `test`, learn from `papers` and score on those.

    `only` and `without` name feature groups. `live` and `repeat-previous` see the true label of
    the unit before, so compare them only with each other. `named` are the models whose predictions
    the papers may have. Each of those is scored where it has one, and says how many are `missing`.
    """
    spellings = {name.casefold(): name for name in (*named, *MODELS)}
    models = [spellings.get(name.casefold(), name) for name in models]
    _check_names("model", models, [*MODELS, *named])
    if test is not None and (asked := [name for name in models if name in named]):
        raise UserError(
            f"“{asked[0]}” has predictions only for the project's papers, so it cannot be scored "
            "on test files. Import their labels as gold, and evaluate without the files."
        )
    _check_names("feature group", [*only, *without], FEATURE_GROUPS)
    if "live" in models and scheme.unit != "sentence":
        raise UserError("The model “live” is for schemes that label sentences. Use “default”.")
    if grouping:
        scheme.grouping(grouping)  # refuses an unknown one before the work begins
    groups = frozenset(only or FEATURE_GROUPS).difference(without)
    learns = not set(models) <= {"cues", *named}
    splits = _splits(scheme, papers, test, options, folds, learns)
    outcomes: dict[str, list[Outcome]] = {name: [] for name in models}
    for done, (known, unseen) in enumerate(splits, 1):
        trial = _Trial(scheme, known, unseen, options, groups, "live" in models)
        for name, each in outcomes.items():
            each += trial.named(name) if name in named else _MODELS[name](trial)
        on_progress(done, len(splits))
    scored = [each for _, unseen in splits for each in unseen]
    units = sum(len(truth(scheme, each)) for each in scored)
    figures = {name: score(scheme, each, grouping) for name, each in outcomes.items()}
    for name in figures.keys() & set(named):
        figures[name] |= {"units": len(outcomes[name]), "missing": units - len(outcomes[name])}
    return {
        "units": units,
        "papers": len(scored),
        "folds": len(splits) if test is None else None,
        "models": figures,
    }


def _check_names(what: str, names: Collection[str], choices: Sequence[str]) -> None:
    for name in names:
        if name not in choices:
            raise UserError(f"There is no {what} “{name}”. {nearest(name, list(choices))}")


def _splits(
    scheme: Scheme,
    papers: Sequence[LabelledPaper],
    test: Sequence[LabelledPaper] | None,
    options: Options,
    count: int,
    learns: bool,
) -> list[tuple[Sequence[LabelledPaper], Sequence[LabelledPaper]]]:
    scored = [each for each in (papers if test is None else test) if truth(scheme, each)]
    if not scored:
        where = "The project has" if test is None else "The test files have"
        raise UserError(
            f"{where} no settled labels of the scheme “{scheme.name}” to score against. "
            "Label some papers, or import labelled ones."
        )
    if test is not None:
        known = _without_copies(papers, [each.paper for each in scored])
        if learns and not training_papers(scheme, known, options):
            raise UserError(
                f"The project has no labels of the scheme “{scheme.name}” to learn from, outside "
                "the test papers. Import other labelled papers, or evaluate the model “cues”."
            )
        return [(known, scored)]
    folds = assign_folds((each.group for each in scored), count, options.seed)
    if learns and len(folds) < 2:
        raise UserError(
            "Evaluation leaves out whole papers, so it needs labels on two papers or more. "
            "Label another paper, or evaluate the model “cues”."
        )
    return [
        (
            [each for each in papers if folds.get(each.group) != fold],
            [each for each in scored if folds[each.group] == fold],
        )
        for fold in sorted(set(folds.values()))
    ]


def _without_copies(papers: Sequence[LabelledPaper], test: Sequence[Paper]) -> list[LabelledPaper]:
    """A test paper that is also in the project, under any id, must not teach the model."""

    def text(paper: Paper) -> tuple[str, ...]:
        return tuple(unit.sentence.text for unit in paper.sentences)

    texts = set(map(text, test))
    copied = {each.group for each in papers if text(each.paper) in texts}
    return [each for each in papers if each.group not in copied]
