import csv
import json

import pytest

from tests.support.studies import SENTENCES, run

ZONES = ["BKG", "OTH", "CTR", "AIM", "BAS", "OWN", "OWN", "BAS"]


def write_table(path, names):
    with path.open("w", encoding="utf-8", newline="") as file:
        rows = csv.writer(file)
        rows.writerow(["document", "text", "label"])
        for name in names:
            texts = [text.format(name=name) for paragraph in SENTENCES for text in paragraph]
            rows.writerows([name, text, zone] for text, zone in zip(texts, ZONES, strict=True))
    return path


@pytest.fixture
def table(project, tmp_path):
    path = write_table(tmp_path / "known.csv", ["wrens", "larks", "tits", "rooks"])
    run(project, "import", path, "--gold")
    return path


def test_training_an_empty_project_is_no_error(project):
    assert "Labels used: 0" in run(project, "train").stdout


def test_evaluate_prints_each_model_and_its_confusions(project, table):
    words = ["evaluate", "--scheme", "zones", "--model", "default", "--model", "most-frequent"]
    report = json.loads(run(project, *words, "--json").stdout)
    assert (report["units"], report["papers"]) == (32, 4)
    assert report["models"]["most-frequent"]["accuracy"] == 0.25
    assert report["models"]["default"]["accuracy"] > 0.5
    assert report["models"]["most-frequent"]["accuracy_at_changes"] == pytest.approx(1 / 6)
    table = run(project, *words).stdout
    assert "Precision" in table
    assert "At changes" in table


def test_a_test_paper_that_is_also_in_the_project_is_not_trained_on(project, table, tmp_path):
    test = write_table(tmp_path / "test.csv", ["wrens", "jays"])
    result = run(project, "evaluate", "--scheme", "zones", "--test", test, "--json")
    assert json.loads(result.stdout)["units"] == 16
    assert "being scored: wrens." in result.stderr


def test_simulate_gives_a_curve_for_each_strategy(project, table):
    words = ["simulate", "--scheme", "zones", "--strategy", "balanced", "--seeds", 1, "--json"]
    [points] = json.loads(run(project, *words).stdout)["strategies"].values()
    assert points[-1]["labels"] == 24


def test_evaluating_without_labels_says_what_is_needed(project):
    assert "label" in run(project, "evaluate", "--scheme", "zones", status=1).stderr
