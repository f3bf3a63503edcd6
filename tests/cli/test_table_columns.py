"""The commands take the same choice of columns as the preview."""

import json

import pytest

from annotator.services.core.papers import list_papers
from tests.support.studies import run


@pytest.fixture
def table(tmp_path):
    file = tmp_path / "t.csv"
    file.write_text("document,Satz,AZ,mood\np,We propose a parser.,AIM,x\np,It runs.,OWN,y\n")
    return file


def test_labels_that_are_expected_and_not_found_stop_the_import(project, table):
    gold = ["import", table, "--gold", "--column", "Satz=text"]
    assert "It brings no labels. Not used: “AZ”, “mood”" in run(project, *gold, status=1).stderr
    assert "no column “ZA”" in run(project, *gold, "--column", "ZA=label", status=1).stderr
    assert not list_papers(project)
    assert "New final labels: 2" in run(project, *gold, "--column", "AZ=label").stdout


def test_inspect_says_that_no_labels_would_come(project, table):
    result = run(project, "inspect", table, "--column", "Satz=text")
    assert "s2 It runs." in result.stdout and "It brings no labels" in result.stderr


def test_agreement_says_first_that_the_chosen_annotators_share_no_label(project, table):
    both = [f"--column={each}=annotator-labels" for each in ("AZ", "mood")]
    result = run(project, "agreement", "--table", table, *both, "--json")
    assert result.stderr.startswith("The annotators share no label")
    assert json.loads(result.stdout)["annotators"] == 2


def test_predict_reads_the_chosen_column(project, table):
    result = run(project, "predict", table, "--column", "Satz=text", "--jobs", 1, "--json")
    assert "We propose a parser." in result.stdout
