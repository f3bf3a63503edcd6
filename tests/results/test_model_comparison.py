"""What is said of a model, given its figures."""

import pytest

from annotator.results.model_comparison import Comparison


def verdict(low, high, units=500, papers=12, people=0.75, missing=0):
    middle = (low + high) / 2
    entry = {"name": "Bert", "together": True, "units": units, "papers": papers, "missing": missing}
    entry |= {"model": {"value": people + middle}, "people": {"value": people}}
    entry["difference"] = {"value": middle, "interval": [low, high]}
    return Comparison({"paired": True, "models": [entry]}, "sentence", False).verdict(entry)


@pytest.mark.parametrize(
    ("figures", "short", "words"),
    [
        ((0.01, 0.08), "Yes", "at least as well"),
        ((-0.03, 0.04), "Yes", "at most .03 below"),
        ((-0.054, -0.01), "Yes", "at most .05 below"),
        ((0.01, 0.08, 500, 12, 0.75, 40), "Yes", "where it has a prediction"),
        ((-0.2, 0.2), "Too early to tell", "as much as .20 below"),
        ((-0.12, -0.02), "Doubtful", "as much as .12"),
        ((-0.3, -0.1), "No", "by .10 to .30"),
        ((0, 0, 500, 2), "Perhaps", "2 papers are too few"),
        ((0.01, 0.08, 29), "Too early to tell", "only 29 sentences"),
        ((-0.01, 0.01, 500, 12, 0.1), "Perhaps", "too little with each other (K = .10)"),
    ],
)
def test_yes_needs_a_narrow_interval_enough_papers_and_annotators_who_agree(figures, short, words):
    found = verdict(*figures)
    assert found.short == short
    assert words in found.sentence


def test_a_yes_that_rests_on_a_source_holds_only_where_that_has_read():
    entry = {"name": "default", "together": True, "units": 500, "papers": 12, "missing": 0}
    entry |= {"model": {"value": 0.8}, "people": {"value": 0.75}}
    entry["difference"] = {"value": 0.05, "interval": [0.01, 0.08]}
    found = {"paired": True, "units": 500, "models": [entry]}
    comparison = Comparison(found, "sentence", False, own_leans_on=["Bert"])
    assert "could stand in for an annotator only on papers read by Bert" in comparison.answer
    assert "It leans on Bert" in comparison.table().note

    found["models"].append(entry | {"name": "Bert"})
    taught = Comparison(found, "sentence", False, own_learnt_from=["Bert"])
    assert [taught.teachers(each) for each in taught.models] == ["", "Bert"]
    assert "It also learnt from Bert" in taught.table().note
