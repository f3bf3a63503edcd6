"""What a model learns from and is scored against, given what people said."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from annotator.domain.evidence import Evidence
from annotator.domain.gold import GOLD_RULES, decisions_of, settle, votes
from annotator.domain.label import Gold, Label
from annotator.domain.paper import Paper
from annotator.domain.prediction import Prediction
from annotator.domain.scheme import Scheme
from annotator.domain.snapshot import LabelledPaper
from annotator.learning.codes import code_of
from annotator.learning.folds import shuffled
from annotator.learning.options import Options

GOLD_WEIGHT = 1.0
HOW_WEIGHT = {"chosen": 0.8, "accepted": 0.7, "bulk": 0.25}
UNSURE_SHARE = 0.5
# Every sentence of a sampled paper is analysed, labelled or not, so those are capped too.
SENTENCES_PER_LABEL = 5
MIN_SENTENCE_CAP = 50_000


@dataclass(frozen=True, slots=True)
class Example:
    """A unit on which annotators differ gives one example for each of their labels."""

    row: int  # index into the paper's units
    label: int  # the code of the label, or of the set
    weight: float
    evidence: tuple[Evidence, ...] = ()  # single passages, each naming the label that it is for


@dataclass(frozen=True)
class TrainingPaper:
    paper: Paper
    group: str
    examples: tuple[Example, ...]
    predictions: tuple[Prediction, ...] = ()

    @property
    def labelled_units(self) -> int:
        return len({example.row for example in self.examples})


def training_papers(
    scheme: Scheme, papers: Iterable[LabelledPaper], options: Options
) -> list[TrainingPaper]:
    """The papers that teach something, or a sample of them that keeps to the cap."""
    by_id = {each.paper.id: each for each in papers if each.purpose != "practice"}
    labels_left = options.max_labels
    sentences_left = max(options.max_labels * SENTENCES_PER_LABEL, MIN_SENTENCE_CAP)
    sample = []
    for name in shuffled(by_id, options.seed):
        if labels_left <= 0 or sentences_left <= 0:
            break
        labelled = by_id[name]
        by_unit = _examples_by_unit(scheme, labelled)[:labels_left]
        if by_unit:
            examples = tuple(example for unit in by_unit for example in unit)
            sample.append(
                TrainingPaper(labelled.paper, labelled.group, examples, labelled.predictions)
            )
            labels_left -= len(by_unit)
            sentences_left -= len(labelled.paper.sentences)
    return sample


def truth(scheme: Scheme, labelled: LabelledPaper) -> dict[int, int]:
    """The code to score against for each row: the gold, or else the majority's."""
    if labelled.purpose == "practice":
        return {}
    gold = settle(labelled, GOLD_RULES["majority"]).gold
    return {
        row: code
        for row, unit in enumerate(labelled.paper.units(scheme.unit))
        if unit.id in gold and (code := code_of(scheme, gold[unit.id].label)) is not None
    }


def _examples_by_unit(scheme: Scheme, labelled: LabelledPaper) -> list[list[Example]]:
    decided = decisions_of(labelled)
    voted = votes(labelled)
    by_unit = []
    for row, unit in enumerate(labelled.paper.units(scheme.unit)):
        labels = voted.get(unit.id, [])
        gold = decided.get(unit.id)
        if gold is None and not labels:
            continue
        weights = {gold.label: GOLD_WEIGHT} if gold else _shares(labels)
        examples = []
        for name, weight in weights.items():
            said: Sequence[Label | Gold] = (
                [*labels, gold] if gold else [each for each in labels if each.label == name]
            )
            if (code := code_of(scheme, name)) is not None:
                examples.append(Example(row, code, weight, tuple(_passages(scheme, name, said))))
        if examples:
            by_unit.append(examples)
    return by_unit


def _passages(scheme: Scheme, value: str, said: Iterable[Label | Gold]) -> Iterator[Evidence]:
    """For each label in `value`, the passages of those who gave it, in whatever set."""
    for each in said:
        for name in scheme.split(each.label):
            if name in scheme.split(value) and each.evidence:
                own = each.evidence.for_label(name)
                yield from (replace(one, label=name) for one in (own.passages if own else ()))


def _shares(labels: Sequence[Label]) -> dict[str, float]:
    """Each label's weight. Together, a unit's labels never outweigh gold."""
    weights: dict[str, float] = defaultdict(float)
    for label in labels:
        weights[label.label] += HOW_WEIGHT[label.how] * (UNSURE_SHARE if label.unsure else 1)
    scale = min(1, GOLD_WEIGHT / sum(weights.values()))
    return {name: weight * scale for name, weight in weights.items()}
