"""Shares, estimates and moves where a unit has several labels, against the plain way."""

from dataclasses import replace
from itertools import groupby

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.domain.scheme import parse_scheme
from annotator.domain.suggestion import Guess
from annotator.results.frequencies import Frequencies
from annotator.results.guesses import pack_guesses, unpack_chances
from annotator.results.moves import GAP, Moves
from annotator.results.units import UNLABELLED, CountedPaper, Sections, Units
from tests.support.label_sets import MOVES

SETS = ((0, 1), (1, 2), (0, 1, 2))
PARTS = [(0,), (1,), (2,), *SETS]


def units_of(papers):
    sizes, label = [len(each) for each in papers], np.concatenate(papers).astype(np.intp)
    every, none = np.arange(len(papers)), np.zeros(len(label), bool)
    counted = [CountedPaper(n, f"p{n}", metadata={"field": "xy"[n % 2]}) for n in every.tolist()]
    sections, section = Sections(every, ["other"] * len(papers), every + 9), every.repeat(sizes)
    position = np.concatenate([np.arange(size) for size in sizes])
    units = Units("sentence", tuple("ABC"), counted, sections, section, position, label, none, none)
    return replace(units, multiple=True, sets=SETS)


def present_or_absent(units, label):
    """As a scheme of one label a unit, in which A stands for having it."""
    has = np.array([label in each for each in PARTS])[units.label]
    chances = units.chances is not None and units.chances[:, label]
    return replace(
        units,
        names=("A", "B"),
        label=np.where(units.label < 0, units.label, ~has),
        chances=None if chances is False else np.column_stack([chances, 1 - chances]),
        multiple=False,
        sets=(),
    )


@pytest.mark.parametrize("is_sampled", [False, True])
def test_each_label_is_counted_as_present_or_absent(is_sampled):
    random = np.random.default_rng(0)
    units = units_of(random.integers(0, 6, (12, 40)))
    if is_sampled:
        drawn = random.random(480) < 0.4
        chances = 0.5 * units.values.has[units.label] + random.random((480, 3)) / 2
        label = np.where(drawn, units.label, UNLABELLED)
        units = replace(units, drawn=drawn, label=label, chances=chances)
    found = Frequencies(units, "field")
    assert sum(each.share for each in found.group().labels.values()) > 1.5
    assert (found.group().saved > 0) == is_sampled
    for code, name in enumerate("ABC"):
        plain = Frequencies(present_or_absent(units, code), "field")
        for group in (None, 0, 1):
            ours, theirs = found.group(group).labels[name], plain.group(group).labels["A"]
            assert (ours.count, ours.papers) == (theirs.count, theirs.papers)
            assert (ours.share, *ours.interval) == pytest.approx((theirs.share, *theirs.interval))
        ours, theirs = found.differences(0, 1)[name], plain.differences(0, 1)["A"]
        assert ours.interval == pytest.approx(theirs.interval)


def test_every_labels_own_chance_is_kept():
    scheme = parse_scheme("moves", MOVES)
    packed = pack_guesses(scheme, [(3, "s9", [Guess("Result", 0.75), Guess("Gap", 0.5)])])
    where = np.array([3, 3]), np.array([9, 1])
    assert unpack_chances(packed, scheme, *where).tolist() == [[0.5, 0, 0, 0.75, 0], [0.2] * 5]
    single = parse_scheme("moves", MOVES.replace("multiple = true", ""))
    assert unpack_chances(packed, single, *where) is None


def plain_moves(paper):
    found = []
    for label in (GAP, 0, 1, 2):
        has = [label in (PARTS[code] if code >= 0 else [GAP]) for code in paper]
        for is_run, run in groupby(range(len(paper)), has.__getitem__):
            first, *rest = run
            found += [(first, label, len(rest) + 1)] * is_run
    return sorted(found)


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.lists(st.integers(-2, 5), min_size=1, max_size=8), min_size=1, max_size=3))
def test_each_label_has_its_own_runs_in_the_order_in_which_they_begin(papers):
    units = units_of(papers)
    moves = Moves(units, np.arange(len(units.label)))
    for index, part in moves.by_paper():
        found = [(at, *run) for at, run in zip(moves.starts(part), moves.runs(part), strict=True)]
        assert found == plain_moves(papers[index])
