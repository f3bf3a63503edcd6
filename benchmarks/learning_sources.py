"""What the encoder and outside models add: parts of `python -m benchmarks.learning`.

Vectors are kept in the folder that ANNOTATOR_ENCODINGS names, or else only for the run.
"""

from dataclasses import replace
from random import Random

from annotator.domain.prediction import Prediction
from annotator.learning.codes import name_of
from annotator.learning.examples import truth
from benchmarks.learning_corpora import Corpus

OUTSIDE = "outside"


def with_outside_model(corpus: Corpus, right: float, answered: float = 1) -> Corpus:
    """A simulated model that copies this share of the labels, and else gives any unit's label."""
    scheme, chance = corpus.scheme, Random(0)
    truths = [truth(scheme, each) for each in corpus.papers]
    every = [code for each in truths for code in each.values()]
    papers = []
    for labelled, codes in zip(corpus.papers, truths, strict=True):
        units = labelled.paper.units(scheme.unit)
        predictions = (
            Prediction(units[row].id, OUTSIDE, name_of(scheme, said))
            for row, code in codes.items()
            for said in [code if chance.random() < right else chance.choice(every)]
            if chance.random() < answered
        )
        papers.append(replace(labelled, predictions=tuple(predictions)))
    return replace(corpus, papers=papers)
