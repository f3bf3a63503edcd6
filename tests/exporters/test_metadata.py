"""The lead's table of facts about papers."""

import json

import pytest

from tests.support.exporters.studies import exported
from tests.support.studies import run


def upload(project, text, status=0):
    table = project.folder / "facts.csv"
    table.write_text(text, "utf-8")
    return run(project, "metadata", table, status=status)


def known(project):
    return {row["document"]: row for row in json.loads(run(project, "metadata", "--json").stdout)}


def test_any_column_travels_with_the_export_and_filters_agreement(study):
    upload(study, "Paper;License;Field site;Label\nWrens.pdf;CC0;hedge;x\nrobins;;street;\n")
    wren = exported(study)[-1]
    assert (wren["licence"], wren["field site"], wren["paper_label"]) == ("CC0", "hedge", "x")
    assert wren["label"] == "OWN"
    words = ("agreement", "--scheme", "zones", "--metadata", "field site=hedge", "--json")
    assert json.loads(run(study, *words).stdout)["items"] == 2


def test_a_row_may_name_its_paper_by_doi(study):
    said = upload(
        study,
        'DOI,Publication Year,Author\nhttps://doi.org/10.1/r,1999,"Lee, A; Kim, B"\n10.9/x,2000,\n',
    )
    assert "No paper was found for 1 row: 10.9/x." in said.stderr
    robins = known(study)["robins"]
    assert (robins["year"], robins["authors"], robins["doi"]) == (1999, "A Lee; B Kim", "10.1/r")


def test_an_empty_cell_keeps_and_a_dash_clears(study):
    upload(study, "document,doi,venue\nrobins,,-\n")
    assert (known(study)["robins"]["doi"], known(study)["robins"]["venue"]) == ("10.1/r", "")


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl"])
def test_the_projects_own_table_changes_nothing(study, tmp_path, suffix):
    run(study, "metadata", "-o", tmp_path / f"papers.{suffix}")
    said = run(study, "metadata", tmp_path / f"papers.{suffix}").stdout
    assert said == "The table names 2 papers, and changed 0.\n"


@pytest.mark.parametrize(
    ("table", "said"),
    [
        ("document,venue\nrobins,Auk\nrobins,Emu\n", "row 3 gives a paper the venue “Emu”"),
        ("document,venue,year\nrobins,Auk,\nwrens,,soon\n", "row 3 has “soon” under year"),
        ("name,venue\nrobins,Auk\n", "no “document” column"),
        ("document,venue\nowls,Auk\n", "no row names a paper"),
    ],
)
def test_a_bad_table_changes_nothing(study, table, said):
    before = known(study)
    assert said in upload(study, table, status=1).stderr
    assert known(study) == before
