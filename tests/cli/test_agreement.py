import json
from types import SimpleNamespace

import pytest

from tests.support.agreement.projects import STATEMENT, label_blind
from tests.support.studies import add_person, run


@pytest.fixture
def study(project, paper):
    label_blind(project, paper, add_person(project, "ann"), add_person(project, "ben"))
    return project


@pytest.fixture
def nowhere(tmp_path):
    return SimpleNamespace(folder=tmp_path)


def test_the_projects_report_counts_work_not_handed_in_and_says_so(study):
    result = run(study, "agreement", "--scheme", "zones", "--json")
    report = json.loads(result.stdout)
    assert report["fleiss_kappa"]["value"] == pytest.approx(7 / 15)
    assert (report["items"], report["annotators"], report["papers"]) == (4, 2, 1)
    assert report["independent"]
    assert "8 labels not yet handed in" in result.stderr


def test_a_grouped_and_filtered_figure_is_printed_with_the_plain_one(study):
    options = ["--grouping", "attribution", "--section", "introduction", "--metadata", "year=2024"]
    printed = run(study, "agreement", "--scheme", "zones", *options).stdout
    assert printed.startswith("K is undefined\nOnly one label is in use")
    assert f"Unfiltered and ungrouped: {STATEMENT}" in printed


def test_a_table_needs_no_project_and_its_labels_stay_text(nowhere, tmp_path):
    file, html = tmp_path / "wide.csv", tmp_path / "report.html"
    file.write_text("item;x;y\n1;[/b];[/b]\n2;[/b];[/b]\n3;NA;[/b]\n4;NA;NA\n5;;NA\n", "utf-16")
    result = run(nowhere, "agreement", "--table", file, "--html", html)
    assert result.stdout.startswith("K = .47 (n = 2, N = 4, k = 2), not known to be independent")
    assert "NA and [/b] account for 100%" in result.stdout
    assert "“NA” counts as a label" in result.stderr
    assert "K = .47" in html.read_text("utf-8")


def test_mistakes_get_a_message(project, nowhere, tmp_path):
    assert "either --scheme" in run(project, "agreement", status=2).stderr
    assert "Did you mean “zones”" in run(project, "agreement", "--scheme", "zone", status=1).stderr
    file = tmp_path / "twice.csv"
    assert "twice.csv" in run(nowhere, "agreement", "--table", file, status=1).stderr
    file.write_text("item,annotator,label\n1,x,A\n1,y,A\n1,x,B\n", "utf-8")
    assert "rows 2 and 4" in run(nowhere, "agreement", "--table", file, status=1).stderr


def test_metadata_may_be_typed_with_spaces_as_for_an_export(study):
    printed = run(study, "agreement", "--scheme", "zones", "--metadata", "year = 2024").stdout
    assert printed.startswith(STATEMENT)


def test_a_table_that_is_not_there_is_named_with_a_remedy(project, tmp_path):
    said = run(project, "agreement", "--table", tmp_path / "gone.csv", status=1).stderr
    assert "gone.csv: " in said
    assert "Check the path." in said


def test_a_misspelt_section_is_refused_even_beside_a_right_one(study):
    sections = ["--section", "Introduction", "--section", "Metod"]
    said = run(study, "agreement", "--scheme", "zones", *sections, status=1).stderr
    assert "Did you mean “Method”" in said


def test_the_page_never_takes_the_place_of_the_table_or_the_settings(project, tmp_path):
    table, settings = tmp_path / "labels.csv", project.folder / "config.toml"
    table.write_text("item,x,y\n1,A,A\n2,A,B\n", "utf-8")
    for file in (table, settings):
        before = file.read_bytes()
        run(project, "agreement", "--table", table, "--html", file, status=2)
        assert file.read_bytes() == before
