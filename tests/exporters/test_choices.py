"""What goes into an export, what stays out, and what it says about that."""

from collections import Counter

import pytest
from hypothesis import given
from hypothesis import strategies as st

from annotator.domain.document import ImportedLabel
from annotator.exporters.splits import assign_splits
from annotator.services.importing.label_mapping import ImportOptions
from annotator.services.study.practice_and_pilots import set_purpose
from tests.support.exporters.studies import export, exported
from tests.support.studies import bring_in, run, small_paper


def labels(rows):
    return {row["item"]: row["label"] for row in rows}


def test_gold_has_its_basis_and_the_rest_is_counted(study, tmp_path):
    assert [(row["item"], row["label"], row["basis"]) for row in exported(study)] == [
        ("robins/s1", "BACKGROUND", "unanimous"),
        ("robins/s2", "OTHER", "unanimous"),
        ("robins/s3", "CONTRAST", "adjudicated"),
        ("robins/s5", "BASIS", "unanimous"),
        ("robins/s6", "OWN", "single"),
        ("wrens/s1", "AIM", "unanimous"),
        ("wrens/s2", "OWN", "unanimous"),
    ]
    assert export(study, tmp_path / "a.csv")["summary"] == [
        "Exported the final labels of 7 sentences in 2 papers, 1 of them from one annotator alone.",
        "Left out: 2 unlabelled sentences, 1 unsettled disagreement.",
        "It counts 15 labels not yet handed in, so it may still change.",
    ]


def test_a_citation_has_its_span_reference_evidence_and_metadata(study):
    assert exported(study, "--what", "labels", scheme="citations")[0] == {
        "item": "robins/c1",
        "document": "robins",
        "section": "Introduction",
        "paragraph": 0,
        "text": "Varga (2016) recorded blackbirds under street lamps.",
        "citation": "Varga (2016)",
        "start": 0,
        "end": 12,
        "reference": "r1",
        "reference_text": "Varga, E. 2016. Lamps and blackbirds.",
        "sentence": "robins/s2",
        "kind": "formal",
        "self": False,
        "label": "Weak",
        "evidence": "could not separate",
        "evidence_item": "robins/s3",
        "evidence_start": 12,
        "evidence_end": 30,
        "annotator": "ana",
        "round": 1,
        "blind": True,
        "how": "chosen",
        "unsure": False,
        "note": "",
        "title": "On robins",
        "authors": "A. Author",
        "year": 2024,
        "doi": "10.1/r",
        "venue": "Ibis",
        "sentence_in_paragraph": 1,
    }


def test_the_rules_differ_on_majorities_and_lone_labels(project):
    given = {"s1": ["AIM", "AIM", "OWN"], "s2": ["AIM", "OWN"], "s3": ["OWN"]}
    votes = [
        ImportedLabel(unit, name, f"coder {number}")
        for unit, names in given.items()
        for number, name in enumerate(names)
    ]
    bring_in(project, small_paper("p"), votes)
    assert labels(exported(project)) == {"p/s3": "OWN"}
    assert labels(exported(project, "--rule", "majority")) == {"p/s1": "AIM", "p/s3": "OWN"}
    assert exported(project, "--rule", "checked") == []


def test_people_who_differ_within_a_group_agree_on_it(study):
    assert labels(exported(study, "--grouping", "attribution"))["robins/s4"] == "own"


def test_papers_and_annotators_can_be_chosen(study):
    def documents(*options):
        return {row["document"] for row in exported(study, *options)}

    assert documents("--paper", "wrens") == {"wrens"}
    assert documents("--metadata", "Venue=ibis") == {"robins"}
    assert labels(exported(study, "--without-annotator", "ANA"))["robins/s4"] == "OWN"
    set_purpose(study, ["wrens"], "pilot")
    assert documents() == {"robins"}
    assert documents("--include", "pilot") == {"robins", "wrens"}


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--paper", "robin"], "Did you mean “robins”?"),
        (["--grouping", "atribution"], "Did you mean “attribution”?"),
        (["--metadata", "venue=Auk"], "None of these papers has the venue “Auk”"),
        (["--without-annotator", "anna"], "Did you mean “ana”?"),
        (["--split", "80/20"], "such as 80/10/10"),
        (["--format", "scixml", "--no-text"], "needs the text"),
    ],
)
def test_a_mistake_is_named_and_nothing_is_written(study, options, said):
    assert said in run(study, "export", "--scheme", "zones", *options, status=1).stderr
    assert [each.name for each in (study.folder / "exports").iterdir()] == ["README.md"]


def test_suggestions_are_never_exported(study):
    before = exported(study), exported(study, "--what", "labels")
    run(study, "train", "--scheme", "zones")
    assert (exported(study), exported(study, "--what", "labels")) == before


def test_a_split_keeps_papers_and_their_duplicates_whole(project):
    for number in range(11):
        paper = small_paper(f"p{number}", [[f"Sentence {number}.", "Another."]])
        if number < 2:  # one DOI makes them likely duplicates
            paper.metadata["doi"] = "10.1/twin"
        gold = [ImportedLabel("s1", "AIM"), ImportedLabel("s2", "OWN")]
        bring_in(project, paper, gold, ImportOptions(gold=True))

    def splits(seed):
        rows = exported(project, "--split", "60/20/20", "--seed", seed)
        pairs = {(row["document"], row["split"]) for row in rows}
        assert len(pairs) == 11
        return dict(pairs)

    first = splits(1)
    assert first == splits(1) != splits(2)
    assert first.pop("p0") == first["p1"]
    assert Counter(first.values()) == {"train": 6, "dev": 2, "test": 2}


@given(st.integers(3, 200), st.tuples(*[st.integers(0, 100)] * 3).filter(any), st.integers())
def test_every_split_that_was_asked_for_gets_its_share(count, shares, seed):
    sizes = Counter(assign_splits([f"p{n}" for n in range(count)], shares, seed).values())
    for name, share in zip(("train", "dev", "test"), shares, strict=True):
        assert bool(sizes[name]) == bool(share)
        assert abs(sizes[name] - count * share / sum(shares)) < 2
