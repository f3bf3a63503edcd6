"""Several labels on a unit, and evidence of several passages."""

import pytest

from annotator.domain.errors import UserError
from annotator.domain.evidence import Evidence, locate
from annotator.domain.scheme import parse_scheme
from annotator.storage.history import evidence_from, stored_evidence
from tests.support.studies import small_paper

TEXT = """
unit = "sentence"
multiple = true
labels = [
    {id = "g", name = "Gap", evidence = "required"},
    {id = "a", name = "Aim", aliases = ["Goal"], evidence = "required"},
    {id = "n", name = "None", exclusive = true},
]
"""
MOVES = parse_scheme("moves", TEXT)


@pytest.mark.parametrize("cell", ["Gap; Aim", "aim;gap", " GOAL ; Gap; Aim;"])
def test_a_set_is_one_value_however_it_is_spelt(cell):
    both = MOVES.require(cell)
    assert (both.id, both.name) == ("a;g", "Gap; Aim")
    assert MOVES.by_id["a;g"].name == "Gap; Aim"
    assert MOVES.split(both.name) == ("Gap", "Aim")


def test_what_a_unit_cannot_have_is_explained():
    with pytest.raises(UserError, match="None stands alone"):
        MOVES.require("Aim; None")
    with pytest.raises(UserError, match=r"no label “Gapp”\. Did you mean “Gap”"):
        MOVES.require("Aim; Gapp")
    single = parse_scheme("moves", TEXT.replace("true\n", "false\n"))
    with pytest.raises(UserError, match="takes one label a sentence"):
        single.require("Aim; Gap")
    assert "a;g" not in single.by_id
    assert "a;x" not in MOVES.by_id
    with pytest.raises(UserError, match="semicolon"):
        parse_scheme("moves", TEXT.replace("Goal", "Goal; end"))


def test_each_label_needs_evidence_of_its_own():
    both = MOVES.require("Gap; Aim")
    assert [x.name for x in both.lacking_evidence(Evidence("we test", label="Aim"))] == ["Gap"]
    assert both.lacking_evidence(Evidence("for all")) == []


def test_passages_are_located_stored_and_named_one_by_one():
    typed = Evidence.of([Evidence("we test", label="goal"), Evidence("the detector", label="Gap")])
    found = locate(small_paper("robins"), "s4", MOVES.with_ids(typed, MOVES.require("Aim; Gap")))
    read = MOVES.named(evidence_from(stored_evidence(found)))
    assert read.passages == (
        Evidence("we test", "s4", 5, 12, "Aim"),
        Evidence("the detector", "s5", 7, 19, "Gap"),
    )
    assert MOVES.with_ids(typed, MOVES.require("Gap")) == Evidence("the detector", label="g")


def test_one_passage_is_stored_with_four_keys():
    stored = {"text": "we test", "sentence": None, "start": None, "end": None}
    assert stored_evidence(Evidence("we test")) == stored
