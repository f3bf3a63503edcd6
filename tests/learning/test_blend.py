"""Named models as further sources. The encoder takes the same way: see test_encoding.py."""

import pickle
from dataclasses import replace
from random import Random

import numpy as np
import pytest

from annotator.domain.prediction import Prediction
from annotator.learning.evaluation import evaluate
from annotator.learning.simulation import simulate
from annotator.learning.sources import uneven_sources
from annotator.learning.training import train
from tests.support.learning.papers import COLOURS, WORDS, coloured, corpus, with_gold

NAMES = list(WORDS)
UNTELLING = corpus(12, telling=0, run=1)  # the words say nothing of the labels


def predicted(papers, say=lambda label, draw: label, model="outside"):
    """`say` gives a label, or a label and a confidence, or None for no prediction."""
    found = []
    for each in papers:
        draw = Random(f"{model} {each.paper.id}")
        said = [(gold.unit, say(gold.label, draw)) for gold in each.decisions]
        new = (Prediction(u, model, *([x] if isinstance(x, str) else x)) for u, x in said if x)
        found.append(replace(each, predictions=(*each.predictions, *new)))
    return found


def at_random(label, draw):
    return draw.choice(NAMES)


def accuracy(papers, known=8, model="default", scheme=COLOURS, **options):
    report = evaluate(scheme, papers[:known], [model], test=papers[8:], **options)
    return report["models"][model]["accuracy"]


@pytest.mark.parametrize("model", ["default", "live"])
def test_a_good_model_takes_over(model):
    assert accuracy(predicted(UNTELLING), model=model) == 1
    assert accuracy(predicted(UNTELLING), model=model, without=["named-models"]) < 0.5


def test_a_dozen_labels_are_enough_for_that_and_one_is_not():
    first, *others = predicted(UNTELLING)
    for count, is_trusted in ((1, False), (12, True)):
        few = replace(first, decisions=first.decisions[:count])
        assert (accuracy([few, *others], known=1) > 0.9) == is_trusted


def test_a_useless_model_gets_no_weight_and_changes_no_guess():
    papers = corpus(9, telling=0.6)
    *known, new = predicted(papers, at_random)
    model = train(COLOURS, known)
    assert model.blend.shares == {"outside": 0}
    assert model.suggest(new) == train(COLOURS, papers[:8]).suggest(new.paper)


def test_the_labels_correct_a_model_that_swaps_two_of_them():
    swapped = {"RED": "GREEN", "GREEN": "RED", "BLUE": "BLUE"}
    assert accuracy(predicted(UNTELLING, lambda label, _: swapped[label])) == 1


def test_a_model_counts_for_more_where_it_is_sure():
    def say(label, draw):
        return (label, 1.0) if draw.random() < 0.5 else (draw.choice(NAMES), 0.4)

    *known, new = predicted(UNTELLING, say)
    guesses = [each.guesses[0] for each in train(COLOURS, known).suggest(new)]
    for guess, said in zip(guesses, new.predictions, strict=True):
        assert (guess.confidence > 0.8) == (said.confidence == 1)


def test_a_unit_with_no_prediction_keeps_the_models_own_guess():
    papers = corpus(9, telling=0.5)
    *known, new = predicted(papers, lambda label, draw: draw.random() < 0.5 and label)
    model, plain = train(COLOURS, known), train(COLOURS, papers[:8])
    units = {each.unit for each in new.predictions}
    for blended, own in zip(model.suggest(new), plain.suggest(new), strict=True):
        assert (blended.guesses != own.guesses) == (blended.unit in units)
    assert pickle.loads(pickle.dumps(model)).suggest(new.paper) == plain.suggest(new.paper)
    assert b"stood by the" not in pickle.dumps(model)


def test_of_two_models_the_good_one_has_the_weight():
    papers = predicted(predicted(UNTELLING, at_random, "a coin"), model="an oracle")
    shares = train(COLOURS, papers).blend.shares
    assert shares["a coin"] == 0
    assert shares["an oracle"] > 0.8


def test_sets_of_labels_are_blended_too():
    scheme, draw = COLOURS.model_copy(update={"multiple": True}), Random(0)
    scheme = type(scheme).model_validate(scheme.model_dump(exclude_unset=True))
    sets = [*NAMES, "RED;GREEN", "GREEN;BLUE"]
    papers = [with_gold(each.paper, draw.choices(sets, k=24)) for each in UNTELLING]
    assert accuracy(papers, scheme=scheme) < 0.4
    assert accuracy(predicted(papers), scheme=scheme) == 1


def test_with_many_labels_the_second_stage_is_blended_and_keeps_no_row_of_them():
    papers = predicted(corpus(10, length=60, telling=0.3))
    model = train(COLOURS, papers[:9])
    assert model.classifier.stack
    assert model.classifier.rehearsal is None
    chances, given = model.predict(model.batch(papers[9:]), live=True)
    assert [NAMES[each] for each in chances.argmax(axis=1)] == [
        each.label for each in papers[9].decisions
    ]
    assert np.allclose(np.sum(list(given), axis=2), 1)


def test_a_simulation_reads_the_predictions():
    curves = simulate(COLOURS, predicted(UNTELLING[:4]), ["random"], seeds=1)["strategies"]
    assert curves["random"][0]["accuracy"] == 1


def test_a_source_is_uneven_if_it_has_read_the_sample_more_than_the_scope():
    [whole] = predicted([coloured("one")], model="everywhere")
    drawn = frozenset({"s1", "s2", "s3"})
    partly = tuple(Prediction(unit, "on the sample", "RED") for unit in drawn)
    paper = replace(whole, drawn=drawn, predictions=whole.predictions + partly)
    assert uneven_sources(COLOURS, [paper], None) == {"on the sample"}
    assert uneven_sources(COLOURS, [replace(paper, drawn=None)], None) == set()
