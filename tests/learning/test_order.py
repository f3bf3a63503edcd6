"""Runs and order, learnt from a few labels, and the figure that shows it."""

from dataclasses import replace
from itertools import cycle, islice
from random import Random

import numpy as np
import pytest
from scipy.optimize import minimize
from scipy.special import log_softmax

from annotator.learning.batch import Targets
from annotator.learning.choices import Choices
from annotator.learning.codes import code_of
from annotator.learning.evaluation import evaluate
from annotator.learning.scores import Outcome, score
from annotator.learning.training import train
from annotator.learning.weighing import Belief, Pairs, weigh
from tests.support.learning.papers import COLOURS, ZONES, coloured, corpus, own_scheme, with_gold
from tests.support.studies import small_paper

SETS = COLOURS.model_copy(update={"multiple": True})


def in_turn(labels, number, length):
    """The words and the place say nothing: only the label before does."""
    paper = coloured(f"paper{number}", length, telling=0, run=1).paper
    return with_gold(paper, list(islice(cycle(labels), number, number + length)))


def following(model, length):
    middle = model.suggest(coloured("unseen", length, telling=0, run=1).paper)[4]
    return {previous: each[0].label for previous, each in middle.after.items()}


@pytest.mark.parametrize(("papers", "length"), [(5, 8), (2, 30), (30, 30)])
def test_labels_that_take_turns_are_not_expected_to_run_on(papers, length):
    model = train(COLOURS, [in_turn(COLOURS.names, n, length) for n in range(papers)])
    assert following(model, length) == {"RED": "GREEN", "GREEN": "BLUE", "BLUE": "RED"}


def test_sets_that_take_turns_are_not_expected_to_run_on():
    model = train(SETS, [in_turn(["RED; GREEN", "BLUE"], n, 9) for n in range(6)])
    found = following(model, 9)
    assert (found["RED; GREEN"], found["BLUE"]) == ("BLUE", "RED; GREEN")


def test_runs_are_learnt_in_short_texts_too():
    model = train(COLOURS, corpus(6, length=12, telling=0, run=6))
    assert following(model, 12) == {name: name for name in COLOURS.names}


def test_before_any_label_runs_are_assumed_in_running_text_and_not_in_an_abstract():
    def keeping(length):
        middle = train(COLOURS, ()).suggest(coloured("unseen", length).paper)[4]
        return next((e.confidence for e in middle.after["RED"] if e.label == "RED"), 0)

    assert keeping(40) > 0.7
    assert keeping(8) < 0.4


def test_confidence_is_high_where_the_labels_can_be_learnt_and_near_chance_where_not():
    def confidence(scheme, papers):
        suggestions = train(scheme, papers).suggest(coloured("unseen", 8, run=1).paper)
        return np.mean([each.guesses[0].confidence for each in suggestions])

    papers, draw, scheme = corpus(12, length=8, run=1), Random(0), own_scheme("ABCDEF")
    assert confidence(COLOURS, papers) > 0.75
    noise = [with_gold(each.paper, draw.choices(scheme.names, k=8)) for each in papers]
    assert confidence(scheme, noise) < 0.3


def test_bare_labels_borrow_the_rules_of_moves_and_give_their_words_as_reasons():
    def abstract(name, lack, aim):
        paper = small_paper(name, [[lack, aim][:: 1 if len(name) % 2 else -1]])
        return with_gold(paper, ["X", "Y"][:: 1 if len(name) % 2 else -1])

    papers = [
        abstract(name, f"However, {name} remain poorly understood.", f"Here we study {name}.")
        for name in ("owls", "wrens", "tits", "rooks", "jays", "larks")
    ]
    unseen = small_paper("bats", [["In this paper we propose a net.", "Few studies count bats."]])
    aim, lack = train(own_scheme("XY"), papers).suggest(unseen)
    assert (aim.guesses[0].label, lack.guesses[0].label) == ("Y", "X")
    assert "Few studies" in lack.reasons["X"]


def test_no_reason_is_given_that_says_nothing():
    assert all(not each.reasons for each in train(COLOURS, ()).suggest(coloured("unseen").paper))
    paper = small_paper("wrens", [["We propose a count.", "Wrens sing."], ["They nest."]])
    abstract = replace(paper.sections[0], kind="abstract")

    def reasons(*sections):
        return train(ZONES, ()).suggest(replace(paper, sections=sections))[0].reasons["AIM"]

    assert "in the abstract" in reasons(abstract, paper.sections[1])
    assert "in the abstract" not in reasons(abstract)


def test_a_change_is_from_the_labelled_sentence_before_in_the_same_paper():
    known = [with_gold(coloured("known", 4).paper, ["RED"] * 4)]
    first = with_gold(coloured("a", 8).paper, ["RED", "RED", "BLUE", "RED", "GREEN", "BLUE", "RED"])
    first = replace(first, decisions=first.decisions[:5] + first.decisions[6:])
    second = with_gold(coloured("b", 4).paper, ["BLUE", "BLUE"])
    models = ["most-frequent", "repeat-previous"]
    figures = evaluate(COLOURS, known, models, test=[first, second])["models"]
    assert figures["most-frequent"]["accuracy_at_changes"] == pytest.approx(1 / 3)
    assert figures["repeat-previous"]["accuracy_at_changes"] == 0


def test_changes_are_of_groups_or_of_whole_sets_and_may_be_none():
    aim, own, other = (ZONES.names.index(each) for each in ("AIM", "OWN", "OTHER"))
    outcomes = [Outcome(own, other, None, aim), Outcome(own, aim, None, other)]
    assert score(ZONES, outcomes)["accuracy_at_changes"] == 0
    assert score(ZONES, outcomes, "attribution")["accuracy_at_changes"] == 1
    both = code_of(SETS, "RED; GREEN")
    outcomes = [Outcome(both, both, None, 0), Outcome(both, 0, None, 0), Outcome(0, 0, None, 0)]
    assert score(SETS, outcomes)["accuracy_at_changes"] == 0.5
    assert score(COLOURS, [Outcome(0, 0, None, 0)])["accuracy_at_changes"] is None
    assert "accuracy_at_changes" not in score(own_scheme(unit="citation"), [Outcome(0, 0)])


@pytest.mark.parametrize("scheme", [COLOURS, SETS])
def test_the_weights_are_those_that_a_search_without_slopes_finds(scheme):
    draw, choices = np.random.default_rng(0), Choices(scheme)
    terms, (earlier, later) = draw.normal(size=(30, len(choices), 2)), draw.random((2, 30, 3))
    examples = Targets(np.arange(30), draw.integers(len(choices), size=30), draw.random(30))

    def loss(x):
        table = x[2:].reshape(3, 3)
        odds = terms @ x[:2] + (earlier @ table + later @ table.T) @ choices.members.T
        doubts = ((x[0] - 1) / 0.5) ** 2 + (x[1] / 2) ** 2 + ((table / 0.7) ** 2).sum()
        return doubts / 2 - examples.weights @ log_softmax(odds, 1)[examples.rows, examples.labels]

    beliefs = Belief(1, 0.5), Belief(0, 2)
    found = weigh(terms, beliefs, Pairs(earlier, later, 0.7), examples, choices)
    assert np.append(*found) == pytest.approx(minimize(loss, np.zeros(11)).x, abs=0.02)
