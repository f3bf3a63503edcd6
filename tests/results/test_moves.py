"""Moves, against a plain count of the same labels."""

from collections import Counter
from dataclasses import replace
from itertools import groupby

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.domain.errors import UserError
from annotator.domain.unit_sample import UnitSample
from annotator.results.frequencies import Frequencies
from annotator.results.move_analysis import MoveAnalysis, Thresholds
from annotator.results.move_tables import moves_json, whole_tables
from annotator.results.moves import END, GAP, START, Moves
from annotator.results.units import DISPUTED, UNLABELLED, CountedPaper, Sections, Units
from annotator.results.wording import basis, frequency_caveats

CODES = {"A": 0, "B": 1, "C": 2, "?": UNLABELLED, "!": DISPUTED}


def units_of(*papers, sample=None):
    """A letter is a sentence's label, and a space is a sentence outside the scope."""
    rows = [(n, at, CODES[x]) for n, p in enumerate(papers) for at, x in enumerate(p) if x != " "]
    paper, position, label = np.array(rows, np.intp).T
    every, none = np.arange(len(papers)), np.zeros(len(rows), bool)
    listed = [CountedPaper(n, f"p{n}") for n in every.tolist()]
    sections = Sections(every, ["other"] * len(papers), every + 1)
    return Units(
        "sentence", tuple("ABC"), listed, sections, paper, position, label, none, none, sample
    )


def plain_steps(paper):
    runs = groupby(paper.strip(), lambda x: max(CODES.get(x, GAP), GAP))
    return (START, *(step for step, _ in runs), END)


def plain_counts(papers, length):
    each = [list(zip(*(steps[n:] for n in range(length)), strict=False)) for steps in papers]
    times = Counter(steps for paper in each for steps in paper)
    return {x: (count, sum(x in paper for paper in each)) for x, count in times.items()}


def figures(found):
    return {each.steps: (each.count, each.papers) for each in found}


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.text("AABBC?! ", max_size=14).filter(str.strip), min_size=1, max_size=5))
def test_every_count_is_that_of_the_plain_way(papers):
    units, expected = units_of(*papers), list(map(plain_steps, papers))
    moves = Moves(units, np.arange(len(units.label)))
    assert [tuple(moves.step[part]) for _, part in moves.by_paper()] == expected
    ones, twos, threes = (plain_counts(expected, length) for length in (1, 2, 3))
    assert figures(moves.labels) == {(x,): ones.get((x,), (0, 0)) for x in range(3)}
    assert [moves.sentences(x) for x in range(3)] == ["".join(papers).count(x) for x in "ABC"]
    assert figures(moves.transitions) == {x: n for x, n in twos.items() if GAP not in x}
    threes = {x: n for x, n in threes.items() if min(x) >= 0}
    assert figures(moves.sequences(3, 99)) == threes
    best = [(x.papers, x.count) for x in moves.sequences(3, 2)]
    assert best == sorted((n[::-1] for n in threes.values()), reverse=True)[:2]
    assert {x.steps: x.papers for x in moves.structures(99)} == Counter(expected)
    for each in moves.transitions + moves.sequences(3, 99) + moves.structures(99):
        assert len(moves.find(each.steps)) == each.count


def test_a_gap_ends_a_move_and_nothing_follows_across_it():
    found = moves_json(MoveAnalysis(units_of("A" * 20 + "?AA AB"), "", Thresholds()))
    assert found["papers"] == {
        "p0": [["A", 20], [None, 1], ["A", 2], [None, 0], ["A", 1], ["B", 1]]
    }
    pairs = {(x["from"], x["to"]) for x in found["groups"][0]["transitions"]}
    assert pairs == {(None, "A"), ("A", "B"), ("B", None)}
    assert "a few sentences have no final label" in found["notes"][0]


def test_a_status_begins_exactly_at_its_threshold():
    units = units_of("ABC", "ABC", "AB", "A", "A", "AC??")
    usual = MoveAnalysis(units, "", Thresholds())
    assert usual.statuses() == ["obligatory", "conventional", "optional"]
    assert usual.answer() == "In 5 papers, A is obligatory; B is conventional; C is optional."
    assert "leaves out 1 paper" in next(usual.caveats()).text
    other = MoveAnalysis(units, "", Thresholds(60, 40))
    assert other.statuses() == ["obligatory", "obligatory", "conventional"]


@pytest.mark.parametrize("limits", [(50, 60), (101, 60), (100, 0)])
def test_impossible_thresholds_are_refused(limits):
    with pytest.raises(UserError, match="from 1 to 100"):
        Thresholds(*limits)


def test_a_sample_gives_no_moves_until_everything_is_labelled():
    sample = UnitSample(seed=1, size=3, thresholds={"": 0.5})
    sampled = MoveAnalysis(units_of("AB", "??A?", sample=sample), "", Thresholds())
    assert "cannot be shown from a sample" in moves_json(sampled)["unavailable"]
    assert (moves_json(sampled)["papers"], whole_tables(sampled)) == ({}, [])
    assert MoveAnalysis(units_of("AB", "AAAC", sample=sample), "", Thresholds()).papers == 2


def test_one_paper_and_an_unused_label_get_no_status():
    assert MoveAnalysis(units_of("AB"), "", Thresholds()).answer() == (
        "In 1 paper, A and B are present; C is absent."
    )


def test_labelled_papers_that_are_unsettled_lead_to_adjudication():
    units = units_of("AB", "A!!")
    assert [x.key for x in MoveAnalysis(units, "", Thresholds()).caveats()] == ["disputed"]
    assert not list(frequency_caveats(Frequencies(units)))


def test_an_interval_leaves_out_what_the_labels_rule_out():
    sample = UnitSample(seed=1, size=4, thresholds={"": 0.5})
    units = units_of("ABBB?", sample=sample)
    found = Frequencies(replace(units, drawn=units.label >= 0, works=("Varga 2016",)))
    assert found.group().labels["A"].interval == pytest.approx((0.2, 0.4))
    assert "5 sentences citing Varga 2016 in 1 paper" in basis(found)
