import csv
import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from annotator.domain.cells import protect
from annotator.domain.document import ImportedLabel
from annotator.domain.errors import UserError
from annotator.domain.evidence import Evidence
from annotator.importers.batch import read_file
from annotator.importers.formats.table.reader import read
from annotator.importers.preview import describe_table
from annotator.importers.registry import identify
from annotator.importers.source import Source
from tests.support.corpora import corpus
from tests.support.importers.files import headings, read_one, sentences, shown


def table(text, name="t.csv"):
    return read(Source(name, "t", text.encode()))


def rows(*records):
    (document,) = table("\n".join(map(json.dumps, records)), "t.jsonl")
    return document


def labelled(document):
    return [(each.unit, each.annotator, each.label) for each in document.labels]


def test_one_annotators_second_row_is_the_texts_second_occurrence():
    (document,) = table("document,text,annotator,label\np,Yes.,a,X\np,Yes.,b,Y\np,Yes.,a,X\n")
    assert sentences(document) == ["Yes.", "Yes."]
    assert labelled(document) == [("s1", "a", "X"), ("s1", "b", "Y"), ("s2", "a", "X")]


def test_citations_share_their_sentence_and_keep_their_span_and_context():
    (document,) = table(
        "document,before,text,after,citation,start,end,label\n"
        "p,Earlier.,See Lee 99 and Kim,Later.,Kim,,,X\n"
        "p,Earlier.,See Lee 99 and Kim,Later.,,4,10,Y\n"
    )
    assert [unit.text for unit in document.paper.citations] == ["Lee 99", "Kim"]
    assert labelled(document) == [("c2", None, "X"), ("c1", None, "Y")]
    assert shown(document, "context") == ["Earlier.", "Later."]


def test_offsets_follow_the_text_when_it_is_normalised():
    document = rows({"document": "p", "text": " Cafe\u0301 by Lee", "start": 10, "end": 13})
    assert [unit.text for unit in document.paper.citations] == ["Lee"]


def test_a_table_of_sentences_has_its_citations_found():
    (document,) = table("text\nWe follow Lee (1999) here.\n")
    assert (document.paper.id, [unit.text for unit in document.paper.citations]) == (
        "t",
        ["Lee (1999)"],
    )


def test_an_export_keeps_ids_structure_labels_and_evidence():
    paper = {"document": "p", "title": "T", "authors": "A Lee; B Kim", "year": 2020, "DOI": "10/x"}
    paper |= {"section": "Abstract", "paragraph": 3, "annotator": "a", "label": "AIM"}
    found = {"evidence": "here. We", "evidence_item": "p/s12", "evidence_start": 7}
    absent = {"evidence": "We", "evidence_item": "p/s1", "evidence_start": 0, "evidence_end": 2}
    document = rows(
        paper | {"item": "p/s12", "text": "We aim here.", "note": "n", "row": 1} | absent,
        paper
        | {"item": "p/s7", "text": "We go.", "round": 2, "blind": True, "how": "bulk"}
        | found,
    )
    assert document.labels == (
        ImportedLabel(
            "s12", "AIM", "a", Evidence("We", "s1", 0, 2), note="n", evidence_elsewhere=True
        ),
        ImportedLabel("s7", "AIM", "a", Evidence("here. We", "s12", 7, 15), 2, True, "bulk"),
    )
    assert (document.paper.title, document.paper.year) == ("T", 2020)
    assert (document.paper.authors, document.paper.metadata) == (
        ("A Lee", "B Kim"),
        {"doi": "10/x"},
    )
    assert headings(document) == [("Abstract", 1, "abstract")]


def test_several_citations_on_one_span_keep_their_references():
    row = {"document": "p", "text": "So [3–4].", "start": 3, "end": 8, "sentence": "p/s5"}
    document = rows(
        row | {"item": "p/c7", "reference": "r3", "reference_text": "Lee 1999", "self": True},
        row | {"item": "p/c8", "reference": "Kim 2000"},
    )
    (sentence,) = document.paper.sentences
    assert sentence.id == "s5"
    references = document.paper.references_by_id
    assert [
        (x.id, references[x.reference].text, x.is_self) for x in sentence.sentence.citations
    ] == [
        ("c7", "Lee 1999", True),
        ("c8", "Kim 2000", False),
    ]


def test_predictions_are_not_labels():
    document = rows({"document": "p", "text": "So.", "label": "OWN", "basis": "predicted"})
    assert not document.labels and "predictions" in document.warnings[0]


@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.text("=+-@'\",;\t\n aé𝛼", min_size=1).map(str.strip).filter(bool))
def test_any_protected_cell_comes_back(text):
    saved = io.StringIO()
    csv.writer(saved).writerows(
        [["document", "text", "label"], ["p", protect(text), protect(text)]]
    )
    (document,) = table(saved.getvalue())
    assert (sentences(document), document.labels[0].label) == ([text], text)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("document,words\np,So.\n", "no “text” column .*document, words"),
        ("document,text\n,So.\n", "row 2 has no document"),
        ("text,citation\nSo.,Lee\n", "row 2 has the citation “Lee”"),
        ("text,start,end\nSo.,1,9\n", "row 2 has a start and an end"),
        ("item,text\n1,So.\n1,No.\n", "rows 2 and 3 give different words"),
    ],
)
def test_a_bad_row_is_named(text, cause):
    with pytest.raises(UserError, match=cause):
        table(text)


def preview(data):
    return describe_table(identify("t.csv", data), Source("t.csv", "t", data))


def test_the_preview_says_how_columns_were_understood():
    described = preview(b"Paper;Sentence;Zone;Venue;n\np;So.;X;ACL;1\np;No.;X;ACL;2\n")
    assert [each.role for each in described.columns] == [
        "document",
        "text",
        "label",
        "metadata",
        "unused",
    ]
    assert (described.columns[1].heading, described.columns[1].examples) == (
        "Sentence",
        ("So.", "No."),
    )
    assert (described.papers, described.sentences) == (1, 2)
    assert described.labels == {"sentence": {"X": 2}}


def test_the_preview_of_a_bad_table_still_shows_its_columns():
    described = preview(b"document,words\np,So.\n")
    assert "no “text” column" in described.error and len(described.columns) == 2


@pytest.mark.parametrize(("name", "count"), [("acl-arc.csv", 1929), ("umich.csv", 1280)])
def test_public_citation_tables_keep_every_label(name, count):
    assert sum(len(each.labels) for each in read_file(corpus("citations", name))) == count


def test_a_few_rare_characters_in_utf8_are_not_taken_for_another_encoding(tmp_path):
    sentence = "We follow 謻暂冋縧 here."
    document = read_one(tmp_path, {"a.csv": f'text,label\n"{sentence}",AIM\n'})
    assert [unit.text for unit in document.paper.sentences] == [sentence]
