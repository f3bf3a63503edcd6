import json
from dataclasses import replace

import pytest

from annotator.domain.document import Document, ImportedLabel, Original, Reading
from annotator.domain.errors import UserError
from annotator.domain.evidence import Evidence
from annotator.importers.batch import read_file
from annotator.services.core.papers import list_papers
from annotator.services.core.schemes import names_aside
from annotator.services.importing import new_papers
from annotator.services.importing.imports import import_paths, import_readings
from annotator.services.importing.label_mapping import ImportOptions
from annotator.services.papers.mending import mend
from annotator.services.papers.paper_pages import paper_page
from annotator.services.schemes.putting_aside import put_aside
from annotator.services.study.exclusion import exclude_papers
from tests.support.corpora import corpus
from tests.support.importers.files import write
from tests.support.studies import SENTENCES, bring_in, labelled, run, small_paper

PAPER = small_paper("robins")
LAMPS = "Varga (2016) recorded blackbirds under street lamps."
DAWN = "Songbirds sing most around dawn."


def bring(project, paper=PAPER, labels=(), **options):
    document = Document(paper, "text", tuple(labels), Original("a.txt", ascii(paper).encode()))
    readings = [Reading("a.txt", (document,))]
    return import_readings(project, readings, ImportOptions(**options)).as_json()


@pytest.fixture
def bring_table(project, tmp_path):
    def bring_rows(*lines, **options):
        path = write(tmp_path, {"rows.csv": "\n".join(lines)}) / "rows.csv"
        readings = [Reading(path.name, tuple(read_file(path)))]
        return import_readings(project, readings, ImportOptions(**options)).as_json()

    return bring_rows


def gold(project, scheme):
    found = labelled(project, "robins", scheme)
    return {(x.unit, found.paper.units_by_id[x.unit].text): x.label for x in found.decisions}


def test_the_command_goes_past_a_bad_file_and_names_it(project, tmp_path):
    files = {"in/a.md": f"# Lamps\n\n{LAMPS} {DAWN}", "in/b.xml": "<article>", "in/c.txt": DAWN}
    result = run(project, "import", write(tmp_path, files) / "in", "--json", status=1)
    report = json.loads(result.stdout)
    assert [(x["id"], x["sentences"], x["citations"]) for x in report["papers"]] == [
        ("a", 2, 1),
        ("c", 1, 0),
    ]
    assert report["papers"][0]["warnings"] == ["No reference list."]
    assert [each["file"] for each in report["failures"]] == ["in/b.xml"]
    assert "in/b.xml: " in result.stderr
    assert [row.key for row in list_papers(project)] == ["a", "c"]


def test_progress_counts_each_paper_of_a_table_and_each_bad_file(project, tmp_path):
    write(tmp_path, {"in/a.csv": "document,text\na,One.\nb,Two.\nc,Three.", "in/b.pdf": "no"})
    steps = []
    import_paths(project, [tmp_path / "in"], on_progress=lambda *step: steps.append(step))
    assert list(dict.fromkeys(steps)) == [(0, 2), (0, 4), (1, 4), (2, 4), (3, 4), (4, 4)]


def test_a_paper_whose_labels_cannot_be_stored_is_not_stored(project, monkeypatch):
    def refuse(*_):
        raise UserError("No room.")

    monkeypatch.setattr(new_papers, "store_labels", refuse)
    report = bring(project, labels=[ImportedLabel("s1", "AIM")], gold=True)
    assert report["failures"] == [{"file": "a.txt", "cause": "robins was not stored. No room."}]
    assert list_papers(project) == []


def test_the_same_content_again_adds_only_new_labels(project):
    labels = [ImportedLabel("s1", "aim"), ImportedLabel("c1", "PUse")]
    first = bring(project, labels=labels)
    assert (first["new_papers"], first["gold"], first["ownerless"]) == (1, 0, 2)
    assert "no owner" in first["notes"][0]
    second = bring(project, replace(PAPER, id="renamed"), labels, gold=True)
    assert (second["new_papers"], second["gold"]) == (0, 2)
    third = bring(project, labels=[ImportedLabel("s1", "OWN")], gold=True)
    assert "1 label where another is stored" in third["notes"][0]
    assert gold(project, "zones") == {("s1", DAWN): "AIM"}


def test_other_content_under_a_taken_id_gets_a_suffix_and_a_warning(project, paper):
    other = bring(project, small_paper("robins", [["Something else entirely."]]))["papers"][0]
    assert other["id"] == "robins-2"
    assert "Another paper already has the id robins." in other["warnings"]
    alike = bring(project, small_paper("robins", [*SENTENCES, ["More."]]))["papers"][0]
    assert alike["warnings"][0] == "Likely a duplicate of robins."


def test_an_excluded_paper_stays_out_when_it_comes_again(project, paper, lead):
    exclude_papers(project, lead, [paper], "Retracted")
    (again,) = bring(project)["papers"]
    assert not again["new"]
    assert "excluded (Retracted)" in again["warnings"][0]


def test_unknown_labels_are_counted_and_can_be_mapped_or_left_out(project):
    spellings = {"s1": "Point", "s2": "Point", "s3": "Junk", "s4": "own", "c1": "Own"}
    labels = [ImportedLabel(unit, each, "7") for unit, each in spellings.items()]
    (failure,) = bring(project, labels=labels)["failures"]
    assert "“Point” (2), “Junk” (1)" in failure["cause"]
    assert "“Own” (1)" in failure["cause"]
    assert list_papers(project) == []
    with pytest.raises(UserError, match=r"“AIMS”, which is in no scheme.*AIM"):
        bring(project, labels=labels, mapping={"Point": "AIMS"})

    mapping = {"point": "aim", "Junk": "", "Own": "PBas"}
    report = bring(project, labels=labels, mapping=mapping, people={"7": "Ann"})
    assert report["labels"] == 4
    assert report["notes"] == ["Left out, as you asked: 1 label."]
    stored = [(x.unit, x.annotator, x.label) for x in labelled(project, "robins").labels]
    assert stored == [("s1", "Ann", "AIM"), ("s2", "Ann", "AIM"), ("s4", "Ann", "OWN")]


def test_a_table_labels_a_stored_paper_however_it_cuts_the_citations(project, paper, bring_table):
    rows = (f"robins,{LAMPS},Varga,Weak", f"robins,{DAWN},Songbirds,Neut")
    report = bring_table("document,text,citation,label", *rows, gold=True)
    assert (report["new_papers"], report["gold"]) == (0, 2)
    assert gold(project, "citations") == {
        ("c1", "Varga (2016)"): "Weak",
        ("c4", "Songbirds"): "Neut",
    }
    assert paper_page(project, paper).log[0].summary == "Added 1 citation from an imported table"


def test_zones_and_then_citations_from_two_tables_make_one_paper(project, bring_table):
    bring_table("document,text,label", f"robins,{DAWN},OWN", f"robins,{LAMPS},OTHER", gold=True)
    for _ in range(2):
        header = "document,text,citation,reference,label"
        bring_table(header, f"robins,{LAMPS},Varga,Varga 2016,Weak", gold=True)
    assert [(row.key, row.references) for row in list_papers(project)] == [("robins", 1)]
    assert gold(project, "citations") == {("c2", "Varga"): "Weak"}


def test_a_table_from_before_a_change_neither_undoes_it_nor_copies_the_paper(
    project, paper, lead, bring_table
):
    mend(project, lead, paper, {"kind": "split", "sentence": "s1", "at": 9})
    mend(project, lead, paper, {"kind": "remove_citation", "citation": "c1"})
    rows = (f"robins,{DAWN},,OWN", f"robins,{LAMPS},,OTHER", f"robins,{LAMPS},Varga (2016),Weak")
    report = bring_table("document,text,citation,label", *rows, gold=True)
    assert (report["new_papers"], report["gold"]) == (0, 1)
    assert report["notes"] == ["Left out: 2 labels on text that has since been changed."]


def test_evidence_is_located_in_the_stored_paper(project):
    label = ImportedLabel("c1", "Weak", "ann", Evidence("could NOT separate"))
    bring_in(project, PAPER, [label])
    (stored,) = labelled(project, "robins", "citations").labels
    assert stored.evidence == Evidence("could not separate", "s3", 12, 30)


def test_the_zoned_corpus_gives_all_its_gold(project):
    report = import_paths(project, [corpus("az")], ImportOptions(gold=True)).as_json()
    assert (report["new_papers"], report["gold"], report["failures"]) == (60, 9525, [])


def test_every_real_jats_file_comes_in_with_its_citations(project):
    folder = corpus("papers", "jats")
    report = import_paths(project, [folder]).as_json()
    assert (report["new_papers"], report["failures"]) == (len(list(folder.iterdir())), [])
    assert min(each["citations"] for each in report["papers"]) > 20


@pytest.mark.parametrize(
    ("export", "sentences", "citations"),
    [
        ("label-studio/export.json", 9, 3),
        ("doccano/categories_jsonl", 9, 0),
        ("doccano/spans_jsonl", 0, 3),
        ("potato", 9, 3),
    ],
)
def test_real_exports_of_other_tools_come_in(project, export, sentences, citations):
    report = import_paths(project, [corpus("other-tools", export)]).as_json()
    assert (report["failures"], report["notes"]) == ([], [])
    found = [labelled(project, "p1", scheme).labels for scheme in ("zones", "citations")]
    assert [len(each) for each in found] == [sentences, citations]
    assert len({label.annotator for each in found for label in each}) == 3


def test_overlapping_excerpts_of_one_paper_share_a_family_and_say_so(project, bring_table):
    bring_table("document,text", "w,One.", "w,Two.")
    [second] = bring_table("document,text", "w,Two.", "w,Three.")["papers"]
    bring_table("document,text", "w,Four.")
    assert "w has only some of these sentences" in second["warnings"][1]
    assert [(x.key, x.family) for x in list_papers(project)] == [
        ("w", "w"),
        ("w-2", "w"),
        ("w-3", "w-3"),
    ]


def test_training_only_says_that_it_leaves_a_stored_paper_as_it_is(project):
    bring(project)
    [again] = bring(project, training_only=True)["papers"]
    assert "It stays a corpus paper" in again["warnings"][-1]


def test_a_tables_paper_is_known_again_in_its_scixml_export(project, bring_table, tmp_path):
    bring_table("document,text,citation,label", f"w,{LAMPS},Varga (2016),PUse", gold=True)
    run(project, "export", "--scheme", "citations", "--format", "scixml", "-o", tmp_path / "out")
    readings = [Reading("w.xml", tuple(read_file(tmp_path / "out")))]
    report = import_readings(project, readings, ImportOptions(owner="ann")).as_json()
    assert (report["new_papers"], report["labels"]) == (0, 1)


@pytest.mark.parametrize("whose", [{"gold": True}, {"owner": "ann"}])
def test_labels_bring_back_a_scheme_that_was_put_aside(project, whose):
    put_aside(project, ["zones"])
    labels = [ImportedLabel("s1", "AIM")]
    bring(project, labels=labels)  # nobody's, so left out
    assert names_aside(project) == {"zones"}
    [note] = bring(project, labels=labels, **whose)["notes"]
    assert "back in use" in note and not names_aside(project)
    assert bring(project, labels=labels, **whose)["notes"] == []
