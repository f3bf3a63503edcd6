"""An export imports again into a new project with all that it holds."""

import unicodedata
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.domain.evidence import Evidence
from annotator.domain.paper import Citation, Paper, Paragraph, Section, Sentence
from annotator.exporters.corpus import Corpus, Entry, Part
from annotator.exporters.registry import FORMATS, write_corpus
from annotator.importers.batch import read_file
from annotator.services.core.schemes import get_scheme
from annotator.services.study.assignments import assign
from tests.support.corpora import corpus
from tests.support.exporters.studies import FORMULA, export, exported, new_project
from tests.support.studies import add_person, bring_in_text, give_labels, run, small_paper

IMPORTABLE = ["jsonl", "csv", "xlsx", "parquet", "scixml"]


def there_and_back(project, empty_folder, tmp_path, form, scheme, what="gold"):
    """The rows before and after. Gold's basis is then “imported”."""
    path = tmp_path / FORMATS[form].file_name("corpus")
    export(project, path, "--format", form, "--what", what, scheme=scheme)
    with new_project(empty_folder, tmp_path / "new") as new:
        run(new, "import", path, *["--gold"] * (what == "gold"))
        both = [exported(each, "--what", what, scheme=scheme) for each in (project, new)]
    return [[row | {"basis": None} for row in rows] for rows in both]


@pytest.mark.parametrize("what", ["gold", "labels"])
@pytest.mark.parametrize("form", IMPORTABLE)
def test_zones_come_back(study, empty_folder, tmp_path, form, what):
    before, after = there_and_back(study, empty_folder, tmp_path, form, "zones", what)
    assert after == before
    assert ("-5 sang.", FORMULA) in {(row["text"], row["evidence"]) for row in after}


@pytest.mark.parametrize("form", IMPORTABLE)
def test_citations_come_back(study, empty_folder, tmp_path, form):
    before, after = there_and_back(study, empty_folder, tmp_path, form, "citations", "labels")
    assert before[0]["evidence_item"] == "robins/s3"
    if form != "scixml":  # a table has only the sentences that have citations
        before[0] |= dict.fromkeys(["evidence_item", "evidence_start", "evidence_end"])
    assert after == before


def test_evidence_is_not_moved_to_the_same_words_in_another_sentence(
    project, empty_folder, tmp_path
):
    bring_in_text(project, "p", [["Varga (2016) Fails to sing.", "It fails at night."]])
    ana = add_person(project, "ana")
    assign(project, ["p"], "ana", "citations", True)
    span = {"text": "fails", "sentence": "p/s2", "start": 3, "end": 8}
    give_labels(project, ana, "p", {"c1": "Weak"}, "citations", evidence=span)
    (before,), (after,) = there_and_back(project, empty_folder, tmp_path, "csv", "citations")
    assert (before["evidence_item"], after["evidence_item"]) == ("p/s2", None)
    assert after["evidence"] == "fails"


@pytest.mark.parametrize("form", ["jsonl", "scixml"])
def test_both_schemes_come_back_onto_the_same_papers(study, empty_folder, tmp_path, form):
    with new_project(empty_folder, tmp_path / "new") as new:
        for scheme in ("zones", "citations"):
            path = tmp_path / FORMATS[form].file_name(scheme)
            export(study, path, "--format", form, scheme=scheme)
            run(new, "import", path, "--gold")
        for scheme in ("zones", "citations"):
            old, back = (exported(each, scheme=scheme) for each in (study, new))
            assert [(x["item"], x["label"]) for x in back] == [(x["item"], x["label"]) for x in old]


_PIECES = ["=", "+", "-", "@", "'", '"', ",", "\t", "\n", "\r", "\x0b", "\u2028", " ", "<", "&amp;"]
_PIECES += ["_x000B_", "_x0041_", "x005F_", "\\", "😀", "é", "NA", "007", "#N/A", "word"]
_TEXT = (
    st.lists(st.sampled_from(_PIECES), min_size=1, max_size=8)
    .map(lambda pieces: unicodedata.normalize("NFC", "".join(pieces)))
    .filter(str.strip)
)


@pytest.mark.parametrize("form", IMPORTABLE)
def test_any_text_comes_back_unchanged(project, tmp_path, form):
    scheme = get_scheme(project, "citations")

    @settings(max_examples=60, deadline=None, derandomize=True, database=None)
    @given(_TEXT.map(str.strip), _TEXT, st.data())
    def check(text, evidence, data):
        ends = [at for at, each in enumerate(text, 1) if each.strip()]
        pairs = st.lists(st.tuples(*[st.sampled_from(ends)] * 2), min_size=1, max_size=4)
        spans = sorted((min(pair) - 1, max(pair)) for pair in data.draw(pairs))
        citations = tuple(Citation(f"c{n}", *span) for n, span in enumerate(spans, 1))
        paragraph = Paragraph((Sentence("s1", text, citations),))
        paper = Paper("p", sections=(Section(text, (paragraph,)),))
        entries = [
            Entry(x, "CoCo-", Evidence(evidence), {"basis": "single"}) for x in paper.citations
        ]
        path = tmp_path / FORMATS[form].file_name("any")
        write_corpus(Corpus((scheme,), "gold", [Part(paper, tuple(entries))]), FORMATS[form], path)
        (document,) = read_file(path)
        assert document.paper == paper
        assert {(x.unit, x.label, x.evidence.text) for x in document.labels} == {
            (each.id, "CoCo-", evidence) for each in citations
        }

    check()


def test_scixml_keeps_a_papers_whole_structure(project, tmp_path):
    body = small_paper("a/b:c")
    sections = (
        Section("Abstract", (Paragraph((Sentence("s20", "In short."),)),), kind="abstract"),
        body.sections[0],
        replace(body.sections[1], level=2),
        Section("Thanks", (Paragraph((), "caption", "Figure 1.\nA lamp."),), kind="back"),
    )
    paper = replace(body, sections=sections, metadata={"venue": "Ibis", "my column": "x"})
    entry = Entry(paper.sentences[0], "AIM", None, {"basis": "single"})
    whole = Corpus((get_scheme(project, "zones"),), "gold", [Part(paper, (entry,))])
    write_corpus(whole, FORMATS["scixml"], tmp_path / "out")
    assert read_file(tmp_path / "out" / "a_b_c.xml")[0].paper == paper


def test_a_damaged_scixml_export_is_refused_by_line(study, tmp_path):
    export(study, tmp_path / "out", "--format", "scixml")
    file = tmp_path / "out" / "robins.xml"
    file.write_bytes(file.read_bytes().replace(b'ID="s2"', b'ID="s1"'))
    assert "needs an ID of its own" in run(study, "import", file, status=1).stderr


@pytest.mark.parametrize("form", IMPORTABLE)
def test_real_papers_come_back(project, empty_folder, tmp_path, form):
    run(project, "import", *sorted(corpus("az").glob("9*"))[:4], "--gold")
    before, after = there_and_back(project, empty_folder, tmp_path, form, "zones")
    assert len(before) > 300
    assert after == before
