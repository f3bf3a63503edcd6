"""Training a model that suggests labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from scipy import sparse
from scipy.special import softmax
from sklearn.feature_extraction import FeatureHasher
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC

from annotator.domain.paper import Paper
from annotator.domain.scheme import Scheme
from annotator.domain.snapshot import LabelledPaper
from annotator.domain.suggestion import Guess, Suggestion
from annotator.learning.examples import training_papers
from annotator.learning.options import Options
from annotator.learning.tokens import CITED, tokenise


class CuePhrase(NamedTuple):
    label: str
    phrase: str
    count: int  # type: ignore[assignment]


def _features(scheme: Scheme, paper: Paper) -> Any:
    rows = []
    agent = ""
    for unit in paper.units(scheme.unit):
        tokens = tokenise(unit.sentence.text, unit.sentence.citations)
        words = [token.word for token in tokens]
        agent = next((w for w in words if w in ("we", "our", *CITED)), agent)
        row = {" ".join(words[at : at + n]): 1 for n in (1, 2) for at in range(len(words))}
        row |= {f"agent={agent}": 2, f"at={10 * unit.position // len(paper.sentences)}": 2}
        row[f"heading={paper.sections[unit.section].title.lower()}"] = 2
        for at, token in enumerate(tokens):
            if unit.id in token.citations:
                row |= {f"left={word}": 2 for word in words[max(at - 5, 0) : at]}
        rows.append(row)
    return normalize(FeatureHasher(2**17, alternate_sign=False).transform(rows))


@dataclass(frozen=True)
class Model:
    scheme: Scheme
    linear: Any
    labels_used: int
    cue_phrases: tuple[CuePhrase, ...] = ()

    @property
    def name(self) -> str:
        return "default" if self.labels_used else "cues"

    def probabilities(self, paper: Paper) -> Any:
        units = paper.units(self.scheme.unit)
        scores = np.array(
            [
                [
                    sum(cue in unit.sentence.text.lower() for cue in each.cues) + each.plain / 2
                    for each in self.scheme.labels
                ]
                for unit in units
            ]
        )
        if self.linear:
            learnt = self.linear.decision_function(_features(self.scheme, paper))
            scores = scores / 4 - 4
            scores[:, self.linear.classes_] += 4 + 3 * (
                learnt if learnt.ndim > 1 else np.c_[-learnt, learnt]
            )
        return softmax(scores, axis=1)

    def suggest(self, paper: Paper) -> tuple[Suggestion, ...]:
        units, names = paper.units(self.scheme.unit), self.scheme.names
        if not units:
            return ()

        def best(row: Any) -> tuple[Guess, ...]:
            return tuple(
                Guess(names[at], float(row[at] / row.sum())) for at in np.argsort(-row)[:2]
            )

        sticky = dict(zip(names, 1 + 8 * np.eye(len(names)), strict=True))
        return tuple(
            Suggestion(
                unit.id,
                best(row),
                {} if unit.citation else {name: best(row * sticky[name]) for name in names},
            )
            for unit, row in zip(units, self.probabilities(paper), strict=True)
        )


def train(scheme: Scheme, papers: Sequence[LabelledPaper], options: Options = Options()) -> Model:
    sample = training_papers(scheme, papers, options)
    examples = [example for each in sample for example in each.examples]
    linear = None
    if len({example.label for example in examples}) > 1:
        rows = sparse.vstack(
            [_features(scheme, each.paper)[[e.row for e in each.examples]] for each in sample]
        )
        linear = LinearSVC(C=0.3, class_weight="balanced", random_state=options.seed)
        linear.fit(rows, [e.label for e in examples], [e.weight for e in examples])
    return Model(scheme, linear, sum(each.labelled_units for each in sample))
