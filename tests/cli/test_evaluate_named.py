"""`evaluate --model` with a named model."""

import json

import pytest

from tests.support.compared import label, predict
from tests.support.studies import run

EVALUATE = ("evaluate", "--scheme", "zones", "--model")


@pytest.fixture(autouse=True)
def _predicted(project, paper, ann):
    label(project, ann, [paper], ["OWN", "OWN", "AIM", "AIM", "OWN"])
    predict(project, "Bert", [paper], ["OWN", None, "AIM", "AIM", "AIM", "AIM"], confidence=0.5)


def test_it_is_scored_where_it_has_predictions_even_on_one_paper(project):
    report = json.loads(run(project, *EVALUATE, "bert", "--model", "cues", "--json").stdout)
    found = report["models"]["Bert"]
    assert (report["units"], found["units"], found["missing"]) == (5, 4, 1)
    keys = ("accuracy", "kappa", "accuracy_at_changes", "calibration_error")
    assert [found[key] for key in keys] == pytest.approx([3 / 4, 7 / 15, 1 / 2, 1 / 4])
    assert "Bert has no prediction for 1 of the units" in run(project, *EVALUATE, "Bert").stdout


def test_a_model_that_covers_nothing_has_no_figures(project, paper):
    predict(project, "Empty", [paper], [None] * 5 + ["OWN"])
    assert "5 of the units. It has no figures." in run(project, *EVALUATE, "Empty").stdout
    found = json.loads(run(project, *EVALUATE, "Empty", "--json").stdout)["models"]["Empty"]
    assert (found["accuracy"], found["kappa"]) == (None, None)


def test_an_unknown_name_and_test_files_are_refused(project, tmp_path):
    assert "“Bert”" in run(project, *EVALUATE, "Berta", status=1).output
    table = tmp_path / "test.csv"
    table.write_text("document,text,label\nd,We test a new idea.,AIM\n", "utf-8")
    refused = run(project, *EVALUATE, "Bert", "--test", table, status=1)
    assert "only for the project's papers" in refused.output
