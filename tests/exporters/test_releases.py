"""Releases: what they hold, that they never change, and that their card says what happened."""

import hashlib
import json
from zipfile import ZipFile

import pytest
from markdown_it import MarkdownIt

from annotator import __version__
from annotator.domain.document import ImportedLabel
from annotator.exporters.release.card import plain
from annotator.services.core.blindness import record_exposure, waive
from annotator.services.exports.releases import releases_naming
from annotator.services.schemes.scheme_editing import draft_of, save_scheme
from annotator.services.study.assignments import assign
from annotator.services.study.exclusion import exclude_papers
from annotator.services.study.plan import start
from tests.support.exporters.bundles import Bundle
from tests.support.exporters.studies import ANA, exported, read_rows
from tests.support.studies import add_person, bring_in, bring_in_text, give_labels, run, small_paper

# Of seven sentences with two labels, five agree; chance agreement is 36/196.
KAPPA = (5 / 7 - 36 / 196) / (1 - 36 / 196)


def test_it_holds_everything_with_checksums(study):
    bundle = Bundle(study, "--licence", "CC BY 4.0")
    sums = (bundle.folder / "SHA256SUMS").read_text("utf-8").splitlines()
    listed = {name: digest for digest, name in (line.split("  ") for line in sums)}
    own = ["gold.jsonl", "labels-blind.csv", "labels-all.csv", "agreement.html", "agreement.json"]
    own += ["scheme.toml", "guideline.md"]
    assert set(listed) == {"README.md", "manifest.json", "papers.csv"} | {
        f"{scheme}/{name}" for scheme in ("zones", "citations") for name in own
    }
    for name, digest in listed.items():
        assert hashlib.sha256((bundle.folder / name).read_bytes()).hexdigest() == digest
    assert read_rows(bundle.folder / "zones/gold.jsonl") == exported(study)
    assert (bundle.manifest["annotator_version"], bundle.manifest["licence"]) == (
        __version__,
        "CC BY 4.0",
    )
    assert [(x["document"], x["doi"]) for x in bundle.table("papers.csv")] == [
        ("robins", "10.1/r"),
        ("wrens", ""),
    ]
    assert "note" not in bundle.table("zones/labels-all.csv")[0]
    assert plain(bundle.methods) in (bundle.folder / "README.md").read_text("utf-8")


def test_the_methods_say_what_happened(study):
    bring_in_text(study, "owls", [["Owls do not sing."]])
    bundle = Bundle(study)
    assert bundle.check_figures() == pytest.approx(KAPPA)
    for fact in (
        "15 labels came from 2 annotators: ana gave 8 in 2 papers (blind); ben gave 7 in 2 papers",
        "Fleiss' kappa was K = .65 (n = 7, N = 7, k = 2)",
        "1 by adjudication, 5 by the unanimous choice of two or more annotators and 1 from one",
        "Adjudication was by lead.",
        "no final label for 1 sentence on which annotators still differed and 2 sentences that",
        "No annotator or paper was excluded.",
    ):
        assert fact in bundle.methods
    assert "Nobody had labelled the sentences of 1 other paper." in bundle.methods
    for never_happened in ("practice", "second time", "suggestion was", "simulated"):
        assert never_happened not in bundle.methods


def test_assisted_and_revised_labels_stay_out_of_the_figure(study):
    cy, dee = add_person(study, "cy"), add_person(study, "dee", "lead")
    assign(study, ["robins"], "cy", "zones", False)
    record_exposure(study, cy, [1], "suggestions")
    give_labels(study, cy, "robins", ANA[:2], shown="OTHER")
    assign(study, ["wrens"], "dee", "zones", True)
    give_labels(study, dee, "wrens", ["OWN"])
    before = Bundle(study, name="before").check_figures()
    waive(study, dee, [2])
    give_labels(study, dee, "wrens", ["AIM"])
    bundle = Bundle(study)
    assert bundle.check_figures() == before
    assert (
        "cy gave 2 in 1 paper (with suggestions); dee gave 1 in 1 paper (blind)" in bundle.methods
    )
    for name, label in (("blind", "OWN"), ("all", "AIM")):
        rows = bundle.table(f"zones/labels-{name}.csv")
        assert [row["label"] for row in rows if row["annotator"] == "dee"] == [label]


def test_labels_not_known_to_be_blind_are_never_called_so(project):
    votes = [ImportedLabel(f"s{n}", x, name) for name in "ab" for n, x in enumerate(ANA, 1)]
    bring_in(project, small_paper("p"), votes)
    bundle = Bundle(project)
    assert bundle.check_figures() == 1
    assert "a gave 6 in 1 paper (not known to be blind)" in bundle.methods
    assert "not known to be independent" in bundle.methods
    assert bundle.table("zones/labels-blind.csv") == []


def test_papers_are_said_to_be_drawn_only_if_the_draw_came_before_their_labels(project):
    people = [add_person(project, name) for name in ("ana", "ben")]
    for name in ("first", "second"):  # the first is never drawn
        bring_in_text(project, name, [[f"The {name} sings.", f"The {name} sleeps."]])
    start(project)
    for person in people:
        give_labels(project, person, "second", ["AIM", "OWN"])
    assert "That paper had been drawn at random" in Bundle(project, name="drawn").methods
    paper = small_paper("second", [["The second sings.", "The second sleeps."]])
    bring_in(project, paper, [ImportedLabel("s1", "AIM", "cy", blind=True)])
    assert "at random" not in Bundle(project).methods


def test_kappa_is_from_before_labels_were_merged(study, lead):
    draft = draft_of(study, "zones")
    draft.remove("contrast", "other")
    save_scheme(study, lead, "zones", draft.text, 1, {"contrast": "other"})
    bundle = Bundle(study)
    assert bundle.check_figures() == pytest.approx(KAPPA)
    assert (
        "CONTRAST was merged into OTHER during the study. After merging, K = .82." in bundle.methods
    )
    assert "k = 2) for the labels as given, and .82 after merging." in bundle.card
    assert "before any merging was K" in bundle.methods and "after a merge" not in bundle.methods
    assert "although CONTRAST was merged into OTHER." in bundle.text("zones/agreement.html")
    assert "CONTRAST" not in {row["label"] for row in read_rows(bundle.folder / "zones/gold.jsonl")}
    assert "CONTRAST" in (bundle.folder / "zones/earlier/scheme-1.toml").read_text("utf-8")


def test_labels_given_after_a_merge_are_not_said_to_come_before_it(project, paper, lead, ann):
    ben = add_person(project, "ben")
    for person in (ann, ben):
        assign(project, [paper], person.name, "zones", blind=True)
    give_labels(project, ann, paper, {"s1": "CONTRAST", "s2": "OWN", "s3": "AIM"})
    draft = draft_of(project, "zones")
    draft.remove("contrast", "other")
    save_scheme(project, lead, "zones", draft.text, 1, {"contrast": "other"})
    give_labels(project, ben, paper, {"s1": "OTHER", "s2": "OWN", "s3": "AIM"})
    methods = Bundle(project).methods
    assert "After merging, K = 1.00. Of the blind labels, 3 came after a merge" in methods
    assert "before any merging" not in methods


def test_a_later_release_says_how_it_differs(study, lead):
    first = Bundle(study)
    assert "### Since" not in first.card
    draft = draft_of(study, "zones")
    draft.remove("contrast", "other")
    draft.change("aim", {"name": "GOAL"}, {})
    save_scheme(study, lead, "zones", draft.text, 1, {"contrast": "other"})
    second = Bundle(study, "--paper", "wrens", name="v2")
    said = second.card.partition("### Since v1")[2].partition("###")[0]
    before, after = (each.zones["gold"]["units"] for each in (first, second))
    assert f"for {before} sentences in 2 papers, and this one has them for {after} in 1." in said
    assert "AIM is now called GOAL." in said and "CONTRAST was merged into OTHER." in said


def test_a_licence_is_one_however_its_link_is_spelt(project, ann):
    link = "https://creativecommons.org/licenses/by/4.0/"
    for key, licence in {"a": link, "b": link, "c": link.replace("https", "http")[:-1]}.items():
        bring_in_text(project, key, [[f"Robins sang in {key}."]], metadata={"licence": licence})
        assign(project, [key], "ann", "zones", True)
        give_labels(project, ann, key, ["OWN"])
    assert f"| {link} | 3 |" in Bundle(project, "--metadata", f"licence={link}").card


def test_exclusions_are_stated_with_the_figure_without_them(study, lead):
    cy = add_person(study, "cy")
    assign(study, ["robins"], "cy", "zones", True)
    give_labels(study, cy, "robins", ["TEXTUAL"] * 5)
    bring_in_text(study, "owls", [["Owls do not sing."]])
    exclude_papers(study, lead, ["owls"], "retracted")
    whole = json.loads(run(study, "agreement", "--scheme", "zones", "--json").stdout)
    bundle = Bundle(study, "--without-annotator", "cy")
    assert bundle.check_figures() == pytest.approx(KAPPA)
    assert (
        "The labels of cy were excluded. We excluded 1 paper (owls: retracted)." in bundle.methods
    )
    assert f"project's corpus, {whole['statement'][:7]} on 7 sentences." in bundle.methods
    assert releases_naming(study, "CY") == ["v1"]


def test_without_text_no_file_has_any(study):
    bundle = Bundle(study, "--no-text")
    assert bundle.check_figures() == pytest.approx(KAPPA)
    for file in bundle.folder.rglob("*.*"):
        for words in ("Songbirds", "could not separate", "Varga (2016)", "HYPERLINK"):
            assert file.name in ("guideline.md", "scheme.toml") or words not in file.read_text(
                "utf-8"
            )


def test_the_schemes_share_one_split_and_hugging_face_loads_the_folder(study, datasets, tmp_path):
    bundle = Bundle(study, "--split", "50/0/50", "--seed", "6")
    splits = {}
    for scheme in ("zones", "citations"):
        loaded = datasets.load_dataset(str(bundle.folder), scheme, cache_dir=tmp_path / "cache")
        splits[scheme] = {(row["document"], name) for name in loaded for row in loaded[name]}
    assert splits == {
        "zones": {("robins", "test"), ("wrens", "train")},
        "citations": {("robins", "test")},
    }


def test_it_never_changes_and_its_name_is_never_reused(study, lead, tmp_path):
    run(study, "release", "new", "v1")
    exclude_papers(study, lead, ["wrens"], "second thoughts")
    run(study, "release", "copy", "V1", "-o", tmp_path / "again.zip")
    made = (study.folder / "exports" / "v1.zip").read_bytes()
    assert (tmp_path / "again.zip").read_bytes() == made
    assert b"wrens" in ZipFile(tmp_path / "again.zip").read("zones/gold.jsonl")
    (entry,) = json.loads(run(study, "release", "list", "--json").stdout)
    assert entry["sha256"] == hashlib.sha256(made).hexdigest()
    assert (releases_naming(study, "ana"), releases_naming(study, "an")) == (["v1"], [])
    run(study, "release", "withdraw", "v1", "--yes")
    assert releases_naming(study, "ana") == []
    assert "withdrawn" in run(study, "release", "copy", "v1", status=1).stderr
    assert "never changes" in run(study, "release", "new", "V1", status=1).stderr


@pytest.mark.parametrize(("name", "said"), [("../v1", "needs a name"), ("v1", "have no labels")])
def test_a_refused_release_leaves_nothing(project, paper, name, said):
    assert said in run(project, "release", "new", name, status=1).stderr
    assert json.loads(run(project, "release", "list", "--json").stdout) == []


@pytest.mark.parametrize(
    "text", ["<b>a</b> | *b* _c_ a_b", "# [x](y) `z` &amp; \\", "1. first", "- one", "~~a~~"]
)
def test_users_text_stays_text_in_the_card(text):
    _, inline, _ = MarkdownIt().enable("strikethrough").parse(plain(text))
    assert [(each.type, each.content) for each in inline.children] == [("text", text)]


@pytest.mark.parametrize("blind", ["yes", "no"])
def test_stability_is_marked_unless_the_second_round_was_blind(project, tmp_path, blind):
    rows = [
        f"p,Sentence {number} is here.,ana,{label},{turn},{blind}\n"
        for turn in (1, 2)
        for number, label in enumerate(["AIM", "OWN"])
    ]
    table = tmp_path / "rounds.csv"
    table.write_text("document,text,annotator,label,round,blind\n" + "".join(rows), "utf-8")
    run(project, "import", table, "--scheme", "zones")
    methods = Bundle(project).methods
    assert "agreed with themselves at K = 1.00" in methods
    assert ("not known that their first labels were hidden" in methods) == (blind == "no")
