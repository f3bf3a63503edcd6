"""Several labels on a unit, and evidence of several passages, in exports and releases."""

import pyarrow.parquet as pq
import pytest

from annotator import api
from annotator.domain.document import ImportedLabel
from annotator.domain.suggestion import Guess
from annotator.exporters.corpus import Corpus
from annotator.exporters.predicted import predicted_json, predicted_part
from annotator.exporters.registry import FORMATS
from annotator.services.core.schemes import get_scheme
from annotator.services.importing.label_mapping import ImportOptions
from annotator.services.schemes.scheme_editing import draft_of, save_scheme
from annotator.services.study.assignments import assign
from tests.support.exporters.bundles import Bundle
from tests.support.exporters.studies import export, exported, new_project, read_rows
from tests.support.label_sets import MOVES, add_scheme
from tests.support.studies import SENTENCES, add_person, bring_in, give_labels, run, small_paper

GROUPED = MOVES + (
    '[groupings.parts]\nniche = ["Gap", "Aim"]\nwork = ["Method", "Result"]\nrest = ["None"]\n'
)
GAP = {"label": "Gap", "text": "could not", "item": "robins/s3", "start": 12, "end": 21}
AIM = {"label": "Aim", "text": "we test", "item": "robins/s4", "start": 5, "end": 12}
ALL = {"label": "", "text": "one recorder", "item": "robins/s6", "start": 10, "end": 22}


def evidence(*passages):
    first, *more = ({"text": x["text"], "label": x["label"] or None} for x in passages)
    return first | {"more": more}


@pytest.fixture
def sets(project, paper):
    """Ana and Ben differ on s3, but only within a group."""
    add_scheme(project, text=GROUPED)
    for name, third in (("ana", "Gap"), ("ben", "Gap; Aim")):
        person = add_person(project, name)
        assign(project, [paper], name, "moves", True)
        give_labels(project, person, paper, {"s3": third, "s6": "Method; Result"}, "moves")
        given = evidence(GAP, AIM, ALL)
        give_labels(project, person, paper, {"s4": "Aim; Gap; Method"}, "moves", evidence=given)
    return project


@pytest.mark.parametrize("form", ["jsonl", "csv", "xlsx", "parquet", "scixml"])
def test_sets_and_their_passages_come_back(sets, empty_folder, tmp_path, form):
    before = exported(sets, "--what", "labels", scheme="moves")
    assert (before[2]["label"], before[2]["labels"]) == (
        "Gap; Aim; Method",
        ["Gap", "Aim", "Method"],
    )
    assert (before[2]["evidence"], before[2]["passages"]) == ("could not", [GAP, AIM, ALL])
    path = tmp_path / FORMATS[form].file_name("corpus")
    export(sets, path, "--format", form, "--what", "labels", scheme="moves")
    with new_project(empty_folder, tmp_path / "new") as new:
        add_scheme(new)
        run(new, "import", path)
        assert exported(new, "--what", "labels", scheme="moves") == before


def test_one_label_has_the_column_only_while_some_evidence_needs_it(
    project, paper, ann, empty_folder, tmp_path
):
    assign(project, [paper], "ann", "zones", True)
    give_labels(project, ann, paper, {"s3": "OWN", "s6": "OWN"}, evidence='x "more": y')
    give_labels(project, ann, paper, {"s4": "AIM"}, evidence=evidence(AIM | {"label": ""}, ALL))
    before = exported(project)
    assert before[1]["passages"] == [AIM | {"label": ""}, ALL]
    assert "labels" not in before[1]
    export(project, tmp_path / "gold.csv")
    with new_project(empty_folder, tmp_path / "new") as new:
        run(new, "import", tmp_path / "gold.csv", "--gold")
        assert exported(new) == [row | {"basis": "imported"} for row in before]
    give_labels(project, ann, paper, {"s4": "AIM"}, evidence="we test")
    assert "passages" not in exported(project)[0]


def test_a_grouping_makes_sets_of_groups(sets):
    with api.open_project(sets.folder) as opened:
        rows = opened.gold("moves", grouping="parts")
    assert [row["labels"] for row in rows] == [["niche"], ["niche", "work"], ["work"]]
    assert [each["label"] for each in rows[1]["passages"]] == ["niche", "niche", ""]


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "parquet"])
def test_passages_are_rebuilt(sets, tmp_path, suffix):
    bare, whole, copy = (
        tmp_path / f"bare.{suffix}",
        tmp_path / "whole.jsonl",
        tmp_path / "robins.csv",
    )
    export(sets, bare, "--no-text", scheme="moves")
    content = pq.read_table(bare).to_pylist() if suffix == "parquet" else bare.read_text("utf-8")
    assert "recorder" not in str(content)
    lines = [each.format(name="robins") for paragraph in SENTENCES for each in paragraph]
    copy.write_text("\n".join(["text", *lines]), "utf-8")
    run(sets, "rebuild", bare, copy, "-o", whole)
    unknown = {"section": "", "title": ""}
    assert [row | unknown for row in read_rows(whole)] == [
        row | unknown for row in exported(sets, scheme="moves")
    ]


@pytest.mark.parametrize("options", [(), ("--no-text",)])
def test_parquet_has_lists_of_labels_and_passages(sets, tmp_path, datasets, options):
    export(sets, path := tmp_path / "a.parquet", *options, scheme="moves")
    loaded = datasets.load_dataset("parquet", data_files=str(path), cache_dir=tmp_path / "cache")
    assert loaded["train"].to_list() == exported(sets, *options, scheme="moves")
    assert loaded["train"][0]["labels"] == ["Gap", "Aim", "Method"]


def test_webanno_stacks_the_labels_each_with_its_evidence(sets, tmp_path):
    export(sets, tmp_path / "out", "--format", "webanno", scheme="moves")
    lines = (tmp_path / "out" / "robins.tsv").read_text("utf-8").splitlines()
    labels, words = next(x for x in lines if x.startswith("4-1\t")).split("\t")[3:5]
    assert labels == "Gap[1]|Aim[2]|Method[3]"
    assert words == "could not … one recorder[1]|we test … one recorder[2]|one recorder[3]"


def test_predicted_sets(sets):
    schemes = (get_scheme(sets, "moves"),)
    part = predicted_part(small_paper("p"), {"s1": Guess("Gap; Aim", 0.5)})
    assert predicted_json(part, schemes)["sentences"][0]["labels"] == ["Gap", "Aim"]
    page = FORMATS["html"].module.render(Corpus(schemes, "predicted", [part]), part).decode()
    assert page.count(">Gap</span>") == page.count(">Aim</span>") == 3


def release(project):
    bring_in(
        project, small_paper("robins"), [ImportedLabel("s1", "AIM", "ana")], ImportOptions("zones")
    )
    return Bundle(project)


def test_a_release_counts_by_label_and_loads(sets, datasets, tmp_path):
    bundle = release(sets)
    assert "| Method | Not described | 2 |" in bundle.card
    assert "counts under each" in bundle.card
    assert bundle.table("moves/labels-blind.csv")[1]["label"] == "Gap; Aim"
    loaded = datasets.load_dataset(str(bundle.folder), "moves", cache_dir=tmp_path / "cache")
    assert loaded["train"].to_list() == exported(sets, scheme="moves")


def test_a_release_has_sets_as_they_were_before_a_merge(sets, lead):
    draft = draft_of(sets, "moves")
    draft.remove("a", "g")
    save_scheme(sets, lead, "moves", draft.text, 1, {"a": "g"})
    bundle = release(sets)
    given = [row["label"] for row in bundle.table("moves/labels-blind.csv")]
    assert given[:3] == ["Gap", "Gap; Aim", "Gap; Method; Aim"]
    assert exported(sets, scheme="moves")[1]["label"] == "Gap; Method"
