"""Hugging Face's own libraries load a release and read its card."""

from importlib import import_module

import pytest

from annotator.domain.document import ImportedLabel
from annotator.exporters.registry import CORPUS_FORMATS
from annotator.services.importing.label_mapping import ImportOptions
from tests.support.exporters.bundles import Bundle
from tests.support.exporters.studies import exported
from tests.support.exporters.zotero import zotero_table
from tests.support.studies import bring_in, run, small_paper


@pytest.fixture
def load(datasets, tmp_path):
    def rows_by_split(bundle, *scheme):
        loaded = datasets.load_dataset(str(bundle.folder), *scheme, cache_dir=tmp_path / "cache")
        return {split: rows.to_list() for split, rows in loaded.items()}

    return rows_by_split


@pytest.fixture
def corpus(study, tmp_path):
    """With ids, words and dates that a reader might take for numbers, formulas or nothing."""
    run(study, "metadata", zotero_table(tmp_path / "library.csv"))
    paper = small_paper("007", [["NA", "=1+1 is two."]])
    gold = [ImportedLabel("s1", "AIM"), ImportedLabel("s2", "OWN")]
    bring_in(study, paper, gold, ImportOptions(gold=True))
    return study


def by_split(rows):
    found = {}
    for row in rows:
        found.setdefault(row.get("split", "train"), []).append(row)
    return found


@pytest.mark.parametrize("split", [(), ("--split", "1/1/1")], ids=["whole", "split"])
@pytest.mark.parametrize("form", CORPUS_FORMATS)
def test_each_split_has_its_own_rows_as_they_were_exported(corpus, load, form, split):
    zones = by_split(exported(corpus, *split))
    assert zones.keys() == ({"train", "dev", "test"} if split else {"train"})
    assert load(Bundle(corpus, "--format", form, "--scheme", "zones", *split, name="one")) == zones
    both = Bundle(corpus, "--format", form, *split, name="two")
    assert load(both, "zones") == zones
    ((name, citations),) = load(both, "citations").items()
    assert "robins" in {row["document"] for row in zones[name]}
    extra = {"split": name} if split else {}
    assert citations == [row | extra for row in exported(corpus, scheme="citations")]
    assert (both.folder / both.zones["files"]["gold"]).exists()


def test_a_release_without_text_loads(corpus, load):
    bundle = Bundle(corpus, "--no-text", "--grouping", "attribution")
    assert load(bundle, "zones") == {"train": exported(corpus, "--no-text")}


def test_a_split_that_came_with_the_papers_is_kept(study, load, tmp_path):
    (tmp_path / "splits.csv").write_text("document,split\nrobins,train\nwrens,test\n")
    run(study, "metadata", tmp_path / "splits.csv")
    assert load(Bundle(study), "zones") == by_split(exported(study))


@pytest.mark.parametrize(
    ("options", "licence", "language"),
    [
        ((), None, ["en"]),
        (("--licence", "CC BY-SA 4.0", "--language", "EN, no"), "cc-by-sa-4.0", ["en", "no"]),
        (("--licence", "Ask us: first"), "other", ["en"]),
    ],
)
def test_the_card_has_what_the_lead_stated_and_the_papers_language(
    study, datasets, options, licence, language
):
    bundle = Bundle(study, *options, name="1.0")
    card = import_module("huggingface_hub").DatasetCard.load(bundle.folder / "README.md").data
    assert (card.pretty_name, card.license, card.language) == ("1.0", licence, language)
    features = datasets.info.DatasetInfosDict.from_dataset_card_data(card)["citations"].features
    assert list(features) == list(exported(study, scheme="citations")[0])
    assert [features[x].dtype for x in ("label", "start", "self")] == ["string", "int64", "bool"]


def test_a_languages_name_is_not_taken_for_its_code(study):
    said = run(study, "release", "new", "v1", "--language", "English", status=1).stderr
    assert "such as en" in said
