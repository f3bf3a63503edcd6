"""Training a model, and the suggestions that it makes."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress, islice

import numpy as np

from annotator.domain.scheme import Scheme
from annotator.domain.snapshot import LabelledPaper
from annotator.domain.suggestion import Guess, Suggestion
from annotator.learning.batch import Batch, Readable, batch_of, paper_of, targets_of
from annotator.learning.blend import Blend, fit_blend
from annotator.learning.choices import Choices, choices_in
from annotator.learning.classifier import (
    Classifier,
    Inputs,
    chances_from,
    fit_classifier,
    inner_folds,
)
from annotator.learning.cues import cue_scores, role_mixture
from annotator.learning.encoder import Encoder
from annotator.learning.evidence_cues import CuePhrase, EvidenceCues, learn_cues
from annotator.learning.examples import TrainingPaper, training_papers
from annotator.learning.features import Floats, signal_column
from annotator.learning.lexicon import Lexicon, load_lexicon
from annotator.learning.linear import SHARPNESS
from annotator.learning.options import DEFAULTS, Options
from annotator.learning.order import assumed_order
from annotator.learning.reasons import explain, role_weights
from annotator.learning.set_classifier import SetClassifier, fit_set_classifier, sets_from_cues
from annotator.learning.signals import FEATURE_GROUPS
from annotator.learning.sources import ENCODER

EVIDENCE_WEIGHT = 2.0  # the log-odds of a phrase from evidence, until labels say what it is worth
BORROWED = 2.0  # a role's words also count as features of their own, which a reason cannot see
_NO_BLEND = Blend()

# Other versions of these might misread a pickled model.
MODEL_LIBRARIES = ("scikit-learn", "numpy", "scipy")


@dataclass(frozen=True)
class Model:
    """Picklable. It holds no paper, and reads no label of the papers that it scores."""

    scheme: Scheme
    options: Options
    groups: frozenset[str]  # of features
    evidence: EvidenceCues
    classifier: Classifier | SetClassifier | None = None
    labels_used: int = 0
    sets: tuple[int, ...] = ()  # the codes of those that it learnt from
    blend: Blend = _NO_BLEND  # with the encoder and named models

    @cached_property
    def choices(self) -> Choices:
        return Choices(self.scheme, self.sets)

    @property
    def name(self) -> str:
        return "default" if self.classifier else "cues"

    @property
    def cue_phrases(self) -> tuple[CuePhrase, ...]:
        return self.evidence.listed(self.scheme)

    @property
    def lexicon(self) -> Lexicon:
        return load_lexicon(self.scheme, self.options.lexicons)

    def without(self, sources: Collection[str]) -> "Model":
        """The same model, deaf to these further sources."""
        encoder = None if ENCODER in sources else self.options.encoder
        options = replace(self.options, encoder=encoder)
        return replace(self, options=options, blend=self.blend.without(sources))

    def portable(self) -> "Model":
        """For papers from outside: it encodes them itself, if that has earned any weight."""
        encoder = self.options.encoder
        if not encoder or not self.blend.shares.get(ENCODER):
            return self.without([ENCODER])
        alone = Encoder(encoder.name, encoder.version)
        return replace(self, options=replace(self.options, encoder=alone))

    def batch(self, papers: Sequence[Readable]) -> Batch:
        return batch_of(self.scheme, papers, self.lexicon, self.groups, self.options.encoder)

    def inputs(self, batch: Batch, paper_groups: Sequence[str] | None = None) -> Inputs:
        evidence = self.evidence.columns(batch, len(self.scheme.labels), paper_groups)
        cues = cue_scores(self.scheme, self.lexicon, batch.roles) + EVIDENCE_WEIGHT * evidence
        return Inputs(batch, cues, evidence, self.choices, "context" in self.groups)

    def predict(self, batch: Batch, live: bool = False) -> tuple[Floats, Iterable[Floats] | None]:
        """Probabilities (rows, choices), and with `live` also those after each followed choice.

        These come one at a time, since a large scheme has hundreds of sets.
        """
        return self.blend.applied(batch, self.choices, *self._own(self.inputs(batch), live))

    def _own(self, inputs: Inputs, live: bool) -> tuple[Floats, Iterable[Floats] | None]:
        """As `predict`, with no further source."""
        choices = self.choices
        if isinstance(self.classifier, Classifier):
            return self.classifier.predict(inputs, live)
        if self.classifier:
            chances, order = self.classifier.chances(inputs), self.classifier.order
        else:
            several = self.scheme.multiple
            chances = sets_from_cues(inputs) if several else chances_from(inputs, inputs.cues)
            order = assumed_order(choices)
        return chances, order.following(inputs.batch, choices, chances) if live else None

    def suggest(self, paper: Readable) -> tuple[Suggestion, ...]:
        """One for each unit, in reading order."""
        return self.suggest_many([paper])[0]

    def suggest_many(self, papers: Sequence[Readable]) -> list[tuple[Suggestion, ...]]:
        """As `suggest` for each paper. Short papers cost far less together than one by one."""
        sizes = [len(paper_of(each).units(self.scheme.unit)) for each in papers]
        suggestions = self._suggestions(list(compress(papers, sizes)))
        return [tuple(islice(suggestions, size)) for size in sizes]

    def guess_many(self, papers: Sequence[Readable]) -> list[tuple[Guess, ...]]:
        """What estimates read, for one paper's units after another's. It is far quicker.

        That is the best two guesses, or where a unit may have several labels, each label's chance.
        """
        chances = self.predict(self.batch(papers))[0]
        if self.scheme.multiple:
            return self._each_label(chances)
        return _best_two(self.scheme.names, chances)

    def _each_label(self, chances: Floats) -> list[tuple[Guess, ...]]:
        by_label = (chances @ self.choices.members).astype(float).round(4)
        return [tuple(map(Guess, self.scheme.names, row)) for row in by_label.tolist()]

    def _suggestions(self, papers: Sequence[Readable]) -> Iterator[Suggestion]:
        names, for_sentences = self.scheme.names, self.scheme.unit == "sentence"
        batch = self.batch(papers)
        chances, given = self.predict(batch, live=for_sentences)
        choices, split = self.choices.names, self.scheme.split
        guesses = _best_two(choices, chances)
        after = [] if given is None else [_best_two(choices, each) for each in given]
        each_label = self._each_label(chances) if self.scheme.multiple else [()] * len(batch)
        weights = self._signal_weights(batch)
        units = (
            (paper, features, place, unit)
            for paper, features in zip(map(paper_of, papers), batch.papers, strict=True)
            for place, unit in enumerate(paper.units(self.scheme.unit))
        )
        for row, (paper, features, place, unit) in enumerate(units):
            by_previous = {name: each[row] for name, each in zip(choices, after, strict=False)}
            offered = {*guesses[row], *(each[0] for each in by_previous.values())}
            labels = sorted({names.index(name) for guess in offered for name in split(guess.label)})
            why = explain(paper, features, place, labels, weights, self.evidence)
            reasons = {names[label]: reason for label, reason in why.reasons.items()}
            reasons |= _of_sets(self.scheme, sorted(guess.label for guess in offered), reasons)
            evidence = {
                names[label]: span
                for label, span in why.evidence.items()
                if not for_sentences and not self.scheme.labels[label].plain
            }
            yield Suggestion(unit.id, guesses[row], by_previous, reasons, evidence, each_label[row])

    def _signal_weights(self, batch: Batch) -> dict[str, list[float]]:
        """How much each of the batch's signals speaks for each label, by rule and as learnt."""
        clues = {clue.signal for each in batch.papers for row in each.clues for clue in row}
        signals = sorted(clues.union(*(row for each in batch.papers for row in each.facts)))
        mixture = role_mixture(self.scheme, self.lexicon)
        if self.classifier:  # a label with no rules of its own borrows those that it has learnt
            own = self.classifier
            learnt = own.voice * SHARPNESS * own.linear.of_roles(own.vocabulary, len(mixture))
            mixture = np.where(mixture.any(axis=0), mixture, BORROWED * learnt)
        by_rule = role_weights(self.lexicon, mixture)
        nothing = np.zeros(len(self.scheme.labels))
        weights = np.array([by_rule.get(signal, nothing) for signal in signals])
        if self.classifier and signals:
            vocabulary, trust = self.classifier.vocabulary, self.classifier.trust
            index, known = vocabulary.find(np.array([signal_column(each) for each in signals]))
            learnt = self.classifier.linear.coefficients[index[known]]
            # The rules still count: the first stage has their scores among its features.
            weights *= 1 - trust / 2
            weights[known] += trust * SHARPNESS * learnt * vocabulary.weights[index[known], None]
        return dict(zip(signals, weights.tolist(), strict=True))


def unfitted(
    scheme: Scheme, sample: Sequence[TrainingPaper], options: Options, groups: Collection[str]
) -> Model:
    """With the sample's cue phrases and sets, and no classifier yet."""
    evidence = learn_cues(scheme, sample if "evidence" in groups else (), options.struck)
    sets = choices_in(scheme, sample).given
    return Model(scheme, options, frozenset(groups), evidence, sets=sets)


def train(
    scheme: Scheme,
    papers: Sequence[LabelledPaper],
    options: Options = DEFAULTS,
    *,
    groups: Collection[str] = FEATURE_GROUPS,
    live: bool = True,
) -> Model:
    """With no labels, the result is the `cues` model.

    `groups` are the feature groups to use. Without `live` it trains in half the time, and its
    guesses given the previous label are rougher.
    """
    load_lexicon(scheme, options.lexicons)  # a fault in one should fail here, even with no labels
    sample = training_papers(scheme, papers, options)
    model = unfitted(scheme, sample, options, groups)
    if not sample:
        return model
    batch = model.batch(sample)
    paper_groups = [each.group for each in sample]
    inputs, targets = model.inputs(batch, paper_groups), targets_of(batch, sample, model.choices)
    live = live and scheme.unit == "sentence"
    classifier = (
        fit_set_classifier(inputs, targets, paper_groups, options.seed)
        if scheme.multiple
        else fit_classifier(inputs, targets, paper_groups, options.seed, live)
    )
    assert classifier.rehearsal is not None
    folds = inner_folds(batch, paper_groups, options.seed)
    return replace(
        model,
        classifier=replace(classifier, rehearsal=None),
        labels_used=sum(each.labelled_units for each in sample),
        blend=fit_blend(batch, targets, model.choices, folds, classifier.rehearsal),
    )


def _of_sets(scheme: Scheme, values: Iterable[str], reasons: Mapping[str, str]) -> dict[str, str]:
    """A set's reason names each of its labels that has one."""
    joined = {
        value: "; ".join(f"{name}: {reasons[name]}" for name in names if name in reasons)
        for value in values
        if len(names := scheme.split(value)) > 1
    }
    return {value: reason for value, reason in joined.items() if reason}


def _best_two(names: Sequence[str], chances: Floats) -> list[tuple[Guess, ...]]:
    order = np.argsort(-chances, axis=1, kind="stable")[:, :2]
    confidences = np.take_along_axis(chances, order, axis=1).astype(float).round(4)
    return [
        tuple(Guess(names[label], value) for label, value in zip(labels, values, strict=True))
        for labels, values in zip(order.tolist(), confidences.tolist(), strict=True)
    ]
