from dataclasses import replace
from random import Random

from annotator.domain.label import Gold
from annotator.domain.snapshot import LabelledPaper
from annotator.domain.suggestion import Guess, Suggestion
from annotator.learning.review import likely_mistakes, quality
from annotator.learning.simulation import simulate
from annotator.learning.strategies import (
    Candidate,
    balanced,
    distinct,
    margin,
    random,
    rank_papers,
    rank_units,
)
from tests.support.learning.papers import COLOURS, corpus, said
from tests.support.studies import small_paper

POOL = [
    Candidate("p", f"s{number}", "", guess, lead)
    for number, (guess, lead) in enumerate(
        [("RED", 0.1), ("RED", 0.2), ("RED", 0.0), ("BLUE", 0.9), ("BLUE", 0.5)]
    )
]


def suggested(*confidences):
    """RED against BLUE, for s1, s2 and so on."""
    return [
        Suggestion(f"s{number}", (Guess("RED", each), Guess("BLUE", 1 - each)))
        for number, each in enumerate(confidences, 1)
    ]


def test_the_three_orders():
    counts = {"RED": 9, "BLUE": 1}
    assert margin(POOL, counts, Random(0)) == [2, 0, 1, 4, 3]
    assert balanced(POOL, counts, Random(0)) == [4, 2, 3, 0, 1]
    orders = {tuple(random(POOL, counts, Random(seed))) for seed in range(5)}
    assert len(orders) > 1
    assert all(sorted(order) == [0, 1, 2, 3, 4] for order in orders)


def test_a_batch_has_no_near_duplicates():
    texts = ["Robins sang 4 songs at dawn.", "robins sang 12 songs at dawn", "Wrens kept quiet."]
    pool = [Candidate("p", str(index), text, "RED", 0) for index, text in enumerate(texts)]
    assert [each.unit for each in distinct(pool, 2)] == ["0", "2"]


def test_labelled_units_are_not_asked_for_and_papers_are_ranked_too():
    pairs = [
        (LabelledPaper(small_paper("clear")), suggested(0.99, 0.98)),
        (said(small_paper("murky"), ("s3", "ann", "RED")), suggested(0.9, 0.9, 0.5, 0.6)),
    ]
    assert rank_units(COLOURS, pairs, "margin", 1) == [("murky", "s4")]
    assert rank_papers(COLOURS, pairs, "margin") == ["murky", "clear"]


def test_a_simulation_learns_and_repeats_itself():
    report = simulate(COLOURS, corpus(8, telling=0.9), ["balanced"], seeds=2)
    points = report["strategies"]["balanced"]
    assert (points[0]["labels"], points[-1]["labels"]) == (50, 144)
    assert points[-1]["macro_f"] > 0.8
    assert simulate(COLOURS, corpus(8, telling=0.9), ["balanced"], seeds=2) == report


def test_likely_mistakes_are_confident_disputes_that_nobody_has_settled():
    votes = [
        ("s1", "ann", "BLUE"),
        ("s2", "ann", "BLUE"),
        ("s3", "ann", "RED"),
        ("s4", "ann", "BLUE"),
    ]
    labelled = replace(
        said(small_paper("p"), *votes), decisions=(Gold("s4", "BLUE", "adjudicated"),)
    )
    [mistake] = likely_mistakes(COLOURS, [(labelled, suggested(0.95, 0.6, 0.95, 0.95))])
    assert (mistake.unit, mistake.annotator, mistake.guessed) == ("s1", "ann", "RED")


def test_quality_leaves_out_labels_accepted_in_bulk():
    labelled = said(small_paper("p"), ("s1", "ann", "BLUE"), ("s2", "ann", "RED", {"how": "bulk"}))
    report = quality(COLOURS, [(labelled, suggested(0.9, 0.9))])
    assert (report["units"], report["models"]["default"]["accuracy"]) == (1, 0)
