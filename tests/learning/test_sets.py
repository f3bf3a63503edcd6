"""Suggesting several labels for a unit."""

import pickle
from random import Random

import numpy as np
import pytest
from sklearn.metrics import f1_score

from annotator.domain.evidence import Evidence
from annotator.domain.label import Gold, Label
from annotator.domain.scheme import Scheme
from annotator.domain.snapshot import LabelledPaper
from annotator.domain.suggestion import Guess, Suggestion
from annotator.learning.codes import code_of, code_of_labels, name_of
from annotator.learning.evaluation import MODELS, evaluate
from annotator.learning.review import likely_mistakes
from annotator.learning.scores import Outcome, score
from annotator.learning.simulation import simulate
from annotator.learning.strategies import rank_units
from annotator.learning.training import train
from tests.support.learning.papers import COLOURS, WORDS, guessed, said, with_gold
from tests.support.studies import small_paper


def several(**cues):
    labels = [{"name": name, "cues": cues.get(name, ())} for name in (*WORDS, "NONE")]
    labels[-1]["exclusive"] = True
    groupings = {"heat": {"warm": ["RED"], "cold": ["GREEN", "BLUE", "NONE"]}}
    return Scheme.model_validate(
        {
            "name": "mixed",
            "unit": "sentence",
            "multiple": True,
            "labels": labels,
            "groupings": groupings,
        }
    )


MIXED = several()


def mixed_paper(name, length):
    """Each sentence has a telling word for each of its labels."""
    draw = Random(name)
    sets = [[each for each in WORDS if draw.random() < 0.45] for _ in range(length)]
    texts = [f"The {' '.join(draw.choice(WORDS[e]) for e in each)} wall fell." for each in sets]
    return with_gold(small_paper(name, [texts]), ["; ".join(each) or "NONE" for each in sets])


def mixed_corpus(length=24):
    return [mixed_paper(f"paper{number}", length) for number in range(6)]


def test_cues_suggest_a_set_before_any_label_but_never_with_an_exclusive_one():
    model = train(several(RED=["cherry"], BLUE=["sky"], NONE=["nothing"]), ())
    texts = ["A cherry sky.", "A cherry fell.", "Nothing like a cherry sky.", "It fell."]
    both, one, clash, plain = (model.suggest(small_paper("a", [[each]]))[0] for each in texts)
    assert (both.guesses[0].label, one.guesses[0].label) == ("RED; BLUE", "RED")
    assert both.reasons["RED; BLUE"] == "RED: “cherry”; BLUE: “sky”"
    assert plain.guesses[0].label in MIXED.names
    for guesses in (clash.guesses, *clash.after.values()):
        assert [MIXED.require(each.label).name for each in guesses] == [e.label for e in guesses]


@pytest.mark.parametrize("length", [24, 120], ids=["first stage", "both stages"])
def test_it_learns_sets_and_gives_each_label_a_chance_of_its_own(length):
    model = pickle.loads(pickle.dumps(train(MIXED, mixed_corpus(length))))
    unseen = mixed_paper("unseen", 40)
    right = [each.label for each in unseen.decisions]
    assert np.mean(np.array(guessed(model, unseen.paper)) == right) >= 0.85
    row = right.index("RED; GREEN")
    red, green, blue, none = model.guess_many([unseen.paper])[row]
    assert min(red.confidence, green.confidence) > 0.5 > max(blue.confidence, none.confidence)
    suggestion = model.suggest(unseen.paper)[row]
    assert suggestion.each_label == (red, green, blue, none)
    assert {"RED", "RED; GREEN"} <= set(suggestion.after)


def test_a_set_from_before_a_label_stood_alone_is_not_suggested():
    paper = small_paper("a", [["The ruby fell."] * 30])
    model = train(MIXED, [with_gold(paper, ["RED; NONE"] * 30)])
    assert set(guessed(model, paper)) <= {"RED", "NONE"}


def test_each_passage_teaches_the_label_that_it_is_for():
    paper = small_paper("a", [["The odd door stood by a tall lamp, at last."]])
    passages = [Evidence("odd door", label="RED"), Evidence("tall lamp", label="BLUE")]
    evidence = Evidence.of([*passages, Evidence("at last")])
    labelled = said(paper, ("s1", "ann", "RED; BLUE", {"evidence": evidence}))
    assert {each[:2] for each in train(MIXED, [labelled]).cue_phrases} == {
        ("RED", "odd door"),
        ("BLUE", "tall lamp"),
        ("RED", "at last"),
        ("BLUE", "at last"),
    }
    overruled = LabelledPaper(paper, labelled.labels, (Gold("s1", "RED; GREEN", "adjudicated"),))
    learnt = train(MIXED, [overruled]).cue_phrases
    assert learnt == (("RED", "at last", 1), ("RED", "odd door", 1))


def test_every_passage_teaches_in_a_scheme_of_one_label():
    paper = small_paper("a", [["The odd door stood by a tall lamp."]])
    evidence = Evidence.of([Evidence("odd door"), Evidence("tall lamp")])
    model = train(COLOURS, [said(paper, ("s1", "ann", "RED", {"evidence": evidence}))])
    assert model.cue_phrases == (("RED", "odd door", 1), ("RED", "tall lamp", 1))


def test_codes_hold_sets_of_a_large_scheme():
    labels = [{"name": f"L{number}"} for number in range(70)]
    scheme = Scheme.model_validate({**MIXED.model_dump(), "labels": labels, "groupings": {}})
    assert name_of(scheme, code_of(scheme, "L69; L3")) == "L3; L69"
    assert code_of(scheme, "L3; gone") is None
    paper = small_paper("a", [["The ruby fell.", "A moss grew."] * 40])
    model = train(scheme, [with_gold(paper, ["L3; L69", "L64"] * 40)])
    assert guessed(model, paper)[:2] == ["L3; L69", "L64"]


def test_f_scores_are_scikit_learns():
    given, guesses = np.random.default_rng(0).random((2, 60, 4)) < 0.4
    given[:, 0] |= ~given.any(axis=1)
    guesses[:, 1] |= ~guesses.any(axis=1)
    outcomes = [
        Outcome(*(code_of_labels(MIXED, np.flatnonzero(each)) for each in pair))
        for pair in zip(given, guesses, strict=True)
    ]
    figures = score(MIXED, outcomes)
    for average in ("micro", "macro"):
        assert figures[f"{average}_f"] == pytest.approx(f1_score(given, guesses, average=average))
    assert figures["accuracy"] == (given == guesses).all(axis=1).mean()
    assert score(MIXED, [])["micro_f"] is None


def test_sets_are_scored_as_sets_of_groups():
    pairs = [("GREEN; BLUE", "BLUE"), ("RED; BLUE", "RED")]
    outcomes = [Outcome(code_of(MIXED, a), code_of(MIXED, b)) for a, b in pairs]
    figures = score(MIXED, outcomes, "heat")
    assert (figures["accuracy"], figures["micro_f"]) == (0.5, 0.8)
    assert figures["kappa"] == pytest.approx(0.2)  # chance is (4 + 1 + 1) / 16


def test_every_model_is_evaluated_and_the_loop_is_simulated():
    papers = mixed_corpus()
    models = evaluate(MIXED, papers, MODELS, folds=2)["models"]
    micro = {name: each["micro_f"] for name, each in models.items()}
    assert min(micro["default"], micro["text-only"]) > 0.75 > micro["most-frequent"]
    curve = simulate(MIXED, papers, ["balanced"], seeds=1)["strategies"]["balanced"]
    assert [each["labels"] for each in curve] == [50, 96]
    assert curve[-1]["macro_f"] > 0.7


def test_the_queue_takes_a_set_for_its_rarest_label_and_a_set_can_be_a_likely_mistake():
    paper = small_paper("a", [["One fell.", "Two rose.", "Three sat.", "Four ran.", "Five hid."]])
    labelled = LabelledPaper(paper, (Label("s1", "ann", "RED; GREEN"), Label("s2", "ann", "RED")))
    best = [("RED; BLUE", 0.9), ("RED", 0.9), ("RED", 0.4), ("RED; GREEN", 0.5), ("RED; BLUE", 0.6)]
    suggestions = [
        Suggestion(f"s{number}", (Guess(*each), Guess("NONE", 0.1)))
        for number, each in enumerate(best, 1)
    ]
    pairs = [(labelled, suggestions)]
    assert [unit for _, unit in rank_units(MIXED, pairs, "margin", 9)] == ["s3", "s4", "s5"]
    assert [unit for _, unit in rank_units(MIXED, pairs, "balanced", 9)] == ["s5", "s4", "s3"]
    assert [(e.unit, e.guessed) for e in likely_mistakes(MIXED, pairs)] == [("s1", "RED; BLUE")]
