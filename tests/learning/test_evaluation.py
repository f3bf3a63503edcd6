from dataclasses import replace
from itertools import product
from random import Random

import numpy as np
import pytest
from sklearn.metrics import f1_score
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from annotator.domain.errors import UserError
from annotator.domain.evidence import Evidence
from annotator.learning.evaluation import MODELS, evaluate
from annotator.learning.published import viterbi
from annotator.learning.scores import Outcome, calibration_error, score
from annotator.learning.signals import FEATURE_GROUPS
from tests.support.learning.papers import COLOURS, ZONES, coloured, corpus, own_scheme, with_gold
from tests.support.studies import small_paper

LEARNERS = ("default", "naive-bayes", "bigram", "knn", "text-only", "most-frequent")


def relabelled(labelled, label):
    """Every sentence gets this label, with its own text as the evidence."""
    texts = {unit.id: unit.text for unit in labelled.paper.sentences}
    gold = (replace(e, label=label, evidence=Evidence(texts[e.unit])) for e in labelled.decisions)
    return replace(labelled, decisions=tuple(gold))


@pytest.mark.parametrize("copies", [1, 2])
def test_no_label_of_a_scored_paper_reaches_its_model(copies):
    """Only one paper, or one family, has the label GREY. A model that saw it would guess it."""
    scheme = own_scheme([*COLOURS.names, "GREY"])
    texts = [f"Slate and ash lie near number {word} tonight." for word in "abcdefgh"] * 3
    secret = [
        replace(
            relabelled(with_gold(small_paper(f"secret{copy}", [texts]), ["RED"] * 24), "GREY"),
            family="secret",
        )
        for copy in range(copies)
    ]
    report = evaluate(scheme, corpus(20) + secret, LEARNERS, folds=3)
    for name in LEARNERS:
        grey = report["models"][name]["labels"]["GREY"]
        assert (name, grey["count"], grey["recall"]) == (name, 24 * copies, 0)


def test_the_same_labels_on_an_unrelated_paper_do_reach_it():
    """The control of the test above: its check can fail."""
    scheme = own_scheme([*COLOURS.names, "GREY"])
    texts = [f"Slate and ash lie near number {word} tonight." for word in "abcdefgh"] * 3
    known, unseen = (
        relabelled(with_gold(small_paper(f"p{n}", [texts[n:]]), ["RED"] * 24), "GREY")
        for n in range(2)
    )
    report = evaluate(scheme, [*corpus(15), known], test=[unseen])
    assert report["models"]["default"]["labels"]["GREY"]["recall"] > 0.9


def test_changing_a_test_papers_labels_changes_no_guess():
    known, unseen = corpus(telling=0.6), coloured("unseen", telling=0.6)

    def guesses(test):
        models = evaluate(COLOURS, [*known, test], LEARNERS, test=[test])["models"]
        return [np.sum(each["confusion"]["counts"], axis=0).tolist() for each in models.values()]

    assert guesses(unseen) == guesses(relabelled(unseen, "BLUE"))


def test_every_model_scores_every_unit():
    report = evaluate(COLOURS, corpus(4), MODELS)
    assert (report["units"], report["papers"], report["folds"]) == (96, 4, 4)
    assert {np.sum(e["confusion"]["counts"]) for e in report["models"].values()} == {96}
    assert report["models"]["default"]["kappa"] > 0.9 > report["models"]["most-frequent"]["kappa"]


def test_feature_groups_can_be_used_alone_or_left_out():
    def kappa(**groups):
        report = evaluate(COLOURS, corpus(), test=[coloured("unseen", 96, run=1)], **groups)
        return report["models"]["default"]["kappa"]

    assert kappa(only=["words"]) > 0.9
    assert kappa(without=["words"]) < 0.5


@pytest.mark.parametrize("group", FEATURE_GROUPS)
def test_each_group_alone_gives_a_figure(group):
    models = ("default", "naive-bayes", "bigram", "knn")
    report = evaluate(COLOURS, corpus(2), models, test=[coloured("unseen")], only=[group])
    assert all(0 <= each["accuracy"] <= 1 for each in report["models"].values())


def test_one_paper_is_too_few():
    with pytest.raises(UserError, match="two papers"):
        evaluate(COLOURS, corpus(1))


@pytest.mark.parametrize("seed", range(5))
def test_the_figures_match_other_libraries(seed):
    draw = Random(seed)
    given = draw.choices(range(3), [6, 3, 1], k=80)
    pairs = np.array([(each, draw.choice([each, draw.randrange(3)])) for each in given])
    figures = score(COLOURS, [Outcome(*pair) for pair in pairs])
    assert figures["kappa"] == pytest.approx(fleiss_kappa(aggregate_raters(pairs)[0]))
    assert figures["macro_f"] == pytest.approx(f1_score(*pairs.T, average="macro"))
    alone = fleiss_kappa(aggregate_raters(pairs == 1)[0])
    assert figures["labels"]["GREEN"]["kappa"] == pytest.approx(alone)


def test_a_grouping_forgives_confusions_inside_a_group():
    aim, own, other = map(ZONES.names.index, ("AIM", "OWN", "OTHER"))
    outcomes = [Outcome(aim, own), Outcome(other, other)]
    assert score(ZONES, outcomes)["accuracy"] == 0.5
    assert score(ZONES, outcomes, "attribution")["accuracy"] == 1


def test_kappa_is_undefined_with_one_label_in_use():
    assert score(COLOURS, [Outcome(0, 0)] * 3)["kappa"] is None


def test_calibration_error_is_the_gap_between_confidence_and_accuracy():
    outcomes = [Outcome(0, 0, 0.95), Outcome(0, 1, 0.95), Outcome(0, 0, 0.55), Outcome(0, 1, 0.55)]
    assert calibration_error(outcomes) == pytest.approx((0.45 + 0.05) / 2)


@pytest.mark.parametrize("seed", range(5))
def test_viterbi_finds_the_best_of_all_paths(seed):
    first, steps, rows = np.split(np.random.default_rng(seed).normal(size=(9, 3)), [1, 4])

    def worth(path):
        return first[0, path[0]] + steps[path[:-1], path[1:]].sum() + rows[range(5), path].sum()

    assert tuple(viterbi(first[0], steps, rows)) == max(product(range(3), repeat=5), key=worth)
