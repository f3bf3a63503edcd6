"""Exports and releases follow a scheme's scope and its sample."""

import json
from collections import Counter
from zipfile import ZipFile

import pytest

from annotator import api
from annotator.domain.scope import ChosenWork, Correction, Scope
from annotator.services.study.scope import draw_sample, set_scope
from tests.support.exporters.studies import export, exported, read_rows
from tests.support.studies import labelled, run

FIELDS = {"a": "fauna", "b": "fauna", "c": "stars"}


@pytest.fixture
def fields(project, tmp_path):
    """Three papers of four sentences of introduction and six of methods, all with gold."""
    rows = ["document,field,section,paragraph,text,label"] + [
        f"{paper},{field},{section},{section},Sentence {n} of the {section} of {paper}.,{label}"
        for paper, field in FIELDS.items()
        for section, label, size in [("Introduction", "AIM", 4), ("Methods", "OWN", 6)]
        for n in range(size)
    ]
    (tmp_path / "papers.csv").write_text("\n".join(rows))
    run(project, "import", tmp_path / "papers.csv", "--scheme", "zones", "--gold")
    return project


def drawn_items(project):
    return {f"{paper}/{unit}" for paper in FIELDS for unit in labelled(project, paper).drawn}


def released(project, tmp_path, *options):
    folder = tmp_path / "release"
    run(project, "release", "new", "r", "--scheme", "zones", "-o", folder, *options)
    facts = json.loads((folder / "manifest.json").read_text())["schemes"]["zones"]
    return folder, facts


def first_section(project):
    return Scope(
        corrections={
            "robins": Correction(sections=(labelled(project, "robins").paper.sections[0].title,))
        }
    )


def test_labels_outside_the_scope_are_hidden_and_counted(study, tmp_path):
    everything = exported(study)
    set_scope(study, "zones", first_section(study))
    said = export(study, tmp_path / "x.jsonl")
    items = [row["item"] for row in read_rows(tmp_path / "x.jsonl")]
    assert items == ["robins/s1", "robins/s2", "robins/s3", "wrens/s1", "wrens/s2"]
    assert (said["unlabelled"], said["disputed"], said["hidden_labels"]) == (0, 1, 3)
    assert "scope of 6 sentences in 2 papers, which hides 3 labels." in said["summary"][2]
    assert len(exported(study, "--what", "labels")) == 12
    assert [x["label_zones"] for x in exported(study, "--beside", "zones", scheme="citations")] == [
        "OTHER",
        "",
    ]
    set_scope(study, "zones", Scope())
    assert exported(study) == everything
    assert not {"hidden_labels", "drawn"} & export(study, tmp_path / "x.jsonl").keys()


def test_a_paper_outside_the_scope_is_in_no_format(fields, tmp_path):
    set_scope(fields, "zones", Scope(sections=("introduction",), metadata={"field": ("fauna",)}))
    said = export(fields, tmp_path / "x.zip", "--format", "scixml")
    assert (said["documents"], said["unlabelled"], said["hidden_labels"]) == (["a", "b"], 0, 22)
    with ZipFile(tmp_path / "x.zip") as archive:
        assert {x: archive.read(x).count(b" AZ=") for x in archive.namelist()} == {
            "a.xml": 4,
            "b.xml": 4,
        }


def test_context_reaches_outside_the_scope(study):
    work = ChosenWork(
        name="Okafor (2019)", entries=(labelled(study, "robins").paper.references[1],)
    )
    set_scope(study, "zones", Scope(works=(work,)))
    row = exported(study, "--context", "1")[0]
    assert (row["item"], row["after"][:22]) == ("robins/s5", "We placed one recorder")


def test_only_drawn_units_are_missing(study, tmp_path):
    draw_sample(study, "zones", 4, seed=2)
    drawn = labelled(study, "robins").drawn
    assert len(drawn & {"s7", "s8"}) == 1
    assert export(study, tmp_path / "x.csv")["unlabelled"] == 1


def test_weights_add_up_to_each_stratum_and_are_empty_outside_the_sample(fields):
    draw_sample(fields, "zones", 4, by="field", seed=1)
    rows = exported(fields, "--weights")
    sampled = [row for row in rows if row["item"] in drawn_items(fields)]
    assert Counter((x["stratum"], x["weight"]) for x in sampled) == {
        ("fauna", 5.0): 4,
        ("stars", 2.5): 4,
    }
    assert {(x["weight"], x["stratum"]) for x in rows if x not in sampled} == {(None, "")}
    assert "weight" not in exported(fields)[0]
    with api.open_project(fields.folder) as project:
        assert project.gold("zones", weights=True) == rows
        assert project.gold("zones", context=2) == exported(fields, "--context", "2")


def test_part_of_the_sample_comes_with_a_warning(fields, tmp_path):
    draw_sample(fields, "zones", 4, by="field")
    for options, warned in [([], False), (["--paper", "c"], True)]:
        said = export(fields, tmp_path / "x.csv", "--weights", *options)["summary"]
        assert ("only part of it" in said[-1]) == warned


def test_weights_need_a_sample(fields):
    said = run(fields, "export", "--scheme", "zones", "--weights", status=1)
    assert "has no sample" in said.output


@pytest.mark.parametrize("form", ["csv", "jsonl"])
def test_a_weighted_export_without_text_is_rebuilt(fields, tmp_path, form):
    set_scope(fields, "zones", Scope(sections=("introduction",)))
    draw_sample(fields, "zones", 5)
    options, bare = ("--weights", "--beside", "citations"), tmp_path / f"bare.{form}"
    export(fields, bare, "--no-text", *options)
    assert "Sentence" not in bare.read_text()
    run(fields, "rebuild", bare, tmp_path / "papers.csv", "-o", tmp_path / "rebuilt.jsonl")
    export(fields, tmp_path / "full.jsonl", *options)
    assert (tmp_path / "rebuilt.jsonl").read_text() == (tmp_path / "full.jsonl").read_text()


def test_a_release_states_its_scope(fields, tmp_path):
    corrections = {"c": Correction(taken=False)}
    set_scope(fields, "zones", Scope(sections=("introduction", "aims"), corrections=corrections))
    folder, facts = released(fields, tmp_path)
    assert facts["methods"].startswith(
        "The scope was the sentences in the introduction or sections with “aims” in their heading: "
        "8 sentences in 2 papers. We corrected the scope of 1 paper individually. "
        "The scope takes nothing "
        "of 1 other paper. The release leaves out 22 labels outside the scope. In 2 papers, "
        "8 sentences were labelled"
    )
    assert "counted, not estimated" in facts["methods"]
    assert "unlabelled" not in facts["methods"]
    assert (facts["untouched_papers"], facts["sample"]) == (0, None)
    assert len(read_rows(folder / "zones/gold.jsonl")) == 8


def test_a_release_states_its_sample_and_estimator(study, tmp_path):
    draw_sample(study, "zones", 4, seed=2)
    folder, facts = released(study, tmp_path, "--format", "scixml")
    rows = read_rows(folder / facts["data_files"]["train"])
    outside = sum(row["weight"] is None for row in rows)
    assert {row["weight"] for row in rows} == {2.5, None}
    for words in (
        "a simple random sample of 4 of the corpus's 10 sentences (seed 2)",
        "survey regression estimator",
        f"No estimate uses the {outside} labelled sentences outside the sample",
        "1 sentence that remained unlabelled",
    ):
        assert words in facts["methods"]
    card = (folder / "README.md").read_text()
    assert "| all | 10 | 4 | 2.50 |" in card
    assert "name: weight\n    dtype: float64" in card


@pytest.mark.parametrize("withheld", [False, True])
def test_a_release_names_no_withheld_metadata(fields, tmp_path, withheld):
    set_scope(fields, "zones", Scope(metadata={"field": ("fauna", "stars")}))
    draw_sample(fields, "zones", 4, by="field")
    if withheld:
        run(fields, "metadata", "--withhold", "field")
    folder, facts = released(fields, tmp_path)
    named = [x.name for x in folder.rglob("*.*") if b"fauna" in x.read_bytes()]
    assert bool(named) != withheld, named
    strata = (
        "stratum 1: 4 of 20; stratum 2: 4 of 10" if withheld else "fauna: 4 of 20; stars: 4 of 10"
    )
    assert f"in 2 strata ({strata})" in facts["methods"]
