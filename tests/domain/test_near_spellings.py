"""Metadata values that may be one, mistyped."""

import pytest

from annotator.domain.near_spellings import near_pairs


@pytest.mark.parametrize(
    "other", ["Psycology", "Psychollogy", "Pyschology", "Psycholagy", "Psychology.", "Psychológy"]
)
def test_a_slip_is_found(other):
    assert near_pairs(["Psychology", "Physics", other]) == [tuple(sorted(["Psychology", other]))]


def test_values_that_differ_on_purpose_are_not():
    values = "Ecology,Geology,Biology,male,female,Group A,Group B,L1 English,L2 English,C,C++"
    assert near_pairs([*values.split(","), "2010–2014", "2010–2015", "1.5", "15", "?", "-"]) == []
