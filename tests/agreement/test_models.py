"""Models against annotators, by hand and by other libraries."""

import random
from collections import Counter
from fractions import Fraction

import numpy as np
import pytest
from nltk.metrics import masi_distance
from nltk.metrics.agreement import AnnotationTask
from scipy.stats import t
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

from annotator.agreement.models import compare_models
from annotator.agreement.report import project_report
from annotator.agreement.study import project_study
from annotator.domain.snapshot import Snapshot
from tests.support.agreement.studies import SCHEME, labels, paper

SETS = SCHEME.model_copy(update={"multiple": True, "published": ()})


def guesses(**papers):
    return {
        f"{name}/s{number}": label
        for name, given in papers.items()
        for number, label in enumerate(given, 1)
        if label != "."
    }


def compare(papers, scheme=SCHEME, **models):
    found = compare_models(project_study(Snapshot(scheme, papers)), models)
    return found | {each["name"]: each for each in found["models"]}


def values(entry):
    return [entry[key]["value"] for key in ("model", "people", "difference")]


def test_by_hand():
    """People agree on 3/4, with chance 34/64. The model agrees on 5/8, with chance 146/256."""
    papers = [paper("p", labels("x", "AABB"), labels("y", "AAAB"))]
    found = compare(papers, m=guesses(p="AABA"))["m"]
    assert values(found) == pytest.approx([7 / 55, 7 / 15, 7 / 55 - 7 / 15])
    assert found["difference"]["interval"] is None
    assert "two or more papers" in found["difference"]["interval_reason"]


def by_statsmodels(units):
    def kappa(table):
        return fleiss_kappa(aggregate_raters(np.array(table))[0])

    pairs = [(label, model) for given, model in units for label in given]
    return kappa(pairs), kappa([given for given, _ in units])


def by_fractions(units):
    """For units with different numbers of labels, each of which weighs the same."""

    def kappa(sides):
        observed, shares = 0, Counter()
        for pairs in sides:
            weight = Fraction(1, len(pairs) * len(sides))
            for a, b in pairs:
                observed += weight * (a == b)
                shares[a] += weight / 2
                shares[b] += weight / 2
        chance = sum(share**2 for share in shares.values())
        return float((observed - chance) / (1 - chance))

    among = [[(a, b) for n, a in enumerate(given) for b in given[:n]] for given, _ in units]
    return kappa([[(a, model) for a in given] for given, model in units]), kappa(among)


def by_nltk(units):
    def alpha(items):
        data = [
            (coder, item, frozenset(label.split("; ")))
            for item, given in enumerate(items)
            for coder, label in enumerate(given)
        ]
        return AnnotationTask(data, distance=masi_distance).alpha()

    pairs = [(label, model) for given, model in units for label in given]
    return alpha(pairs), alpha([given for given, _ in units])


@pytest.mark.parametrize("seed", range(4))
@pytest.mark.parametrize(
    ("reference", "scheme", "theirs", "its"),
    [
        (by_statsmodels, SCHEME, "AAABC", "AABD"),
        (by_fractions, SCHEME, "AAABC..", "AABD."),
        (by_nltk, SETS, ["A", "A", "A; B", "B; C", "C", "."], ["A", "A; B", "A; C; D", "D", "."]),
    ],
)
def test_figures_and_interval_are_those_of_leaving_out_each_paper(
    reference, scheme, theirs, its, seed
):
    if scheme.multiple and masi_distance({1}, {1, 2}) != pytest.approx(2 / 3):
        pytest.skip("This NLTK rounds MASI's thirds")
    draw, papers, guessed, units = random.Random(seed), [], {}, []
    for name in "pqrst":
        people = {person: draw.choices(theirs, k=6) for person in "xyz"}
        guessed[name] = draw.choices(its, k=6)
        papers.append(paper(name, *(labels(*each) for each in people.items())))
        given = ([x for x in each if x != "."] for each in zip(*people.values(), strict=True))
        pairs = zip(given, guessed[name], strict=True)
        units.append([(each, model) for each, model in pairs if len(each) > 1 and model != "."])
    model, people = reference([unit for each in units for unit in each])
    without = [
        np.subtract(*reference([unit for each in units if each is not out for unit in each]))
        for out in units
    ]
    margin = t.ppf(0.975, 4) * np.sqrt(4 / 5 * ((without - np.mean(without)) ** 2).sum())
    found = compare(papers, scheme, m=guesses(**guessed))["m"]
    assert values(found) == pytest.approx([model, people, model - people])
    ends = [model - people - margin, model - people + margin]
    assert found["difference"]["interval"] == pytest.approx(ends)


def test_the_annotators_figure_is_the_headline_and_counts_the_same_labels():
    x, y, wrong = labels("x", "AABBCC"), labels("y", "AABCC."), "DDDDDD"
    papers = [
        paper("p", x, y, labels("z", wrong, blind=False), labels("x", wrong, round=2)),
        paper("q", x, labels("y", wrong, blind=False), superseded=labels("y", "ABBBCC")),
        *(paper(each, x, y, purpose=each) for each in ("pilot", "practice", "training")),
    ]
    found = compare(papers, m=guesses(**{each.paper.id: "AABBCC" for each in papers}))["m"]
    headline = project_report(Snapshot(SCHEME, papers))["fleiss_kappa"]
    assert (found["units"], found["papers"], found["annotators"]) == (11, 2, 2)
    assert found["people"] == headline


def test_models_share_their_units_unless_one_would_take_too_many_away():
    papers = [paper(name, labels("x", "AABBCC"), labels("y", "AABCCD")) for name in "pq"]
    models = {
        "few": guesses(p="AAB"),
        "most": guesses(p="AABBC.", q="AABBC."),
        "whole": guesses(p="AABBCA", q="AABBCA"),
        "none": guesses(elsewhere="AAA"),
    }
    found = compare(papers, **models)
    assert [(x["together"], x["units"], x["missing"]) for x in found["models"]] == [
        (False, 3, 9),
        (True, 10, 2),
        (True, 10, 0),
        (False, 0, 12),
    ]
    assert values(found["whole"]) == values(found["most"])
    assert values(found["few"]) == [1, 1, 0]
    assert values(found["none"]) == [None] * 3


def test_without_a_pair_of_blind_labels_only_the_models_have_figures():
    found = compare([paper("p", labels("x", "AABB"))], m=guesses(p="AAAB"))
    assert not found["paired"]
    assert values(found["m"]) == [pytest.approx(7 / 15), None, None]
    found = compare([paper("p", labels("x", "AB", False), labels("y", "AB", False))], m={})
    assert (found["units"], values(found["m"])) == (0, [None] * 3)


@pytest.mark.parametrize("scheme", [SCHEME, SETS])
def test_one_label_in_use_gives_a_reason_and_no_difference(scheme):
    papers = [paper(name, labels("x", "AAA"), labels("y", "AAA")) for name in "pq"]
    found = compare(papers, scheme, m=guesses(p="AAB", q="AAA"))["m"]
    assert values(found)[1:] == [None, None]
    assert "Only one" in found["difference"]["reason"]
