"""The text around each unit, and other schemes side by side."""

from zipfile import ZipFile

import pytest
from lxml import etree

from annotator.domain.paper import Paper, Paragraph, Section, Sentence
from annotator.exporters.context import surroundings
from annotator.services.study.assignments import assign
from tests.support.exporters.studies import export, exported, new_project
from tests.support.studies import SENTENCES, add_person, bring_in_text, give_labels, run


def text(*names, places=None):
    places = places or [None] * len(names)
    return Paragraph(tuple(Sentence(x, x, place=at) for x, at in zip(names, places, strict=True)))


def around(reach, *sections):
    paper = Paper("p", sections=tuple(Section("", tuple(each)) for each in sections))
    return surroundings(paper, reach)


def test_sentences_run_over_paragraphs_and_captions_but_not_headings():
    first = [text("a", "b"), Paragraph(kind="caption", text="Figure 1"), text("c", "d", "e")]
    found = around(2, first, [text("f")])
    assert [found[x] for x in "acef"] == [("", "b c"), ("a b", "d e"), ("c d", ""), ("", "")]
    found = around(None, first, [text("f")])
    assert [found[x] for x in "bcd"] == [("a", ""), ("", "d e"), ("c", "e")]


def test_an_excerpt_gives_no_neighbour_across_a_gap():
    first = text("a", "b", "c", places=[(0, 0), (0, 2), (0, 3)])
    found = around(1, [first, text("d", places=[(4, 0)]), text("e", places=[(5, 0)])])
    assert list(found.values()) == [("", ""), ("", "c"), ("b", ""), ("", "e"), ("d", "")]


def test_context_that_came_in_a_table_goes_out_again(project, tmp_path):
    table = tmp_path / "t.csv"
    table.write_text("document,before,text,after,label\np,A.,B.,C.,AIM\np,D.,E.,F.,OWN\n")
    run(project, "import", table, "--scheme", "zones", "--gold")
    rows = exported(project, "--context", "2")
    assert [(x["before"], x["after"]) for x in rows] == [("A.", "C."), ("D.", "F.")]


def test_a_citation_has_the_text_around_its_sentence(study):
    first, second = exported(study, "--context", "1", scheme="citations")
    assert (first["before"], first["after"]) == (SENTENCES[0][0], SENTENCES[0][2])
    assert second["before"] == ""
    first = exported(study, "--context", "Paragraph", scheme="citations")[0]
    whole = " ".join([first["before"], first["text"], first["after"]])
    assert whole == " ".join(SENTENCES[0]).replace("{name}", "robins")


def test_a_citation_stands_beside_its_sentences_zone(study, tmp_path):
    rows = exported(study, "--beside", "zones", scheme="citations")
    assert [(x["label"], x["label_zones"]) for x in rows] == [("Weak", "OTHER"), ("PUse", "BASIS")]
    said = export(study, tmp_path / "x.csv", "--beside", "zones", scheme="citations")["summary"]
    assert "Each citation has its sentence's final label in “zones” under label_zones." in said[-1]


def test_the_other_scheme_follows_the_rule_and_the_annotators(study):
    def functions(*options):
        rows = exported(study, "--beside", "citations", *options)
        return {x["item"]: x["label_citations"] for x in rows if x["label_citations"]}

    assert functions() == {"robins/s2": "Weak", "robins/s5": "PUse"}
    assert functions("--rule", "checked") == {"robins/s5": "PUse"}
    assert functions("--without-annotator", "ana") == {"robins/s5": "PUse"}


def test_a_sentence_has_all_its_citations_and_metadata_gives_way(project):
    both = [["Varga (2016) follows Okafor (2019)."]]
    bring_in_text(project, "p", both, metadata={"label_citations": "mine"})
    ana = add_person(project, "ana")
    for scheme, labels in {"zones": ["OTHER"], "citations": {"c1": "Neut", "c2": "PBas"}}.items():
        assign(project, ["p"], "ana", scheme, True)
        give_labels(project, ana, "p", labels, scheme, evidence="follows")
    (row,) = exported(project, "--beside", "citations")
    assert (row["label_citations"], row["paper_label_citations"]) == ("Neut; PBas", "mine")
    assert exported(project)[0]["label_citations"] == "mine"


def test_formats_of_whole_papers_hold_a_scheme_of_each_kind(study, tmp_path):
    export(study, tmp_path / "x.zip", "--format", "scixml", "--beside", "citations")
    with ZipFile(tmp_path / "x.zip") as archive:
        paper = etree.fromstring(archive.read("robins.xml"))
    assert paper.xpath("//S[@AZ='OTHER']/REF/@CFunc") == ["Weak"]
    said = export(study, tmp_path / "w", "--format", "webanno", "--beside", "citations")["summary"]
    assert (tmp_path / "w" / "robins.tsv").read_text().count("#T_SP=") == 2
    assert "“Citations”" in said[-1]


def test_added_columns_leave_no_trace_when_imported_again(study, empty_folder, tmp_path):
    export(study, tmp_path / "x.csv", "--context", "2", "--beside", "zones", scheme="citations")
    export(study, tmp_path / "z.csv", "--context", "paragraph", "--beside", "citations")
    with new_project(empty_folder, tmp_path / "new") as new:
        run(new, "import", tmp_path / "z.csv", "--gold")
        run(new, "import", tmp_path / "x.csv", "--gold")
        for scheme in ("zones", "citations"):
            was, now = (exported(each, scheme=scheme) for each in (study, new))
            assert [x | {"basis": ""} for x in now] == [x | {"basis": ""} for x in was]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--context", "1", "--no-text"], "without text can have no context"),
        (["--context", "0"], "is not a context"),
        (["--context", "page"], "is not a context"),
        (["--context", "1", "--format", "scixml"], "holds each paper whole"),
        (["--beside", "zones", "--format", "webanno"], "one scheme for sentences"),
        (["--beside", "zoens"], "zones"),
    ],
)
def test_what_cannot_be_given_is_refused(project, tmp_path, options, cause):
    said = run(project, "export", "--scheme", "zones", "-o", tmp_path / "x.csv", *options, status=1)
    assert cause in said.output
    assert not (tmp_path / "x.csv").exists()
