import json

import pytest

from annotator.domain.errors import UserError
from annotator.importers.formats import s2orc
from annotator.importers.source import Source
from tests.support.importers.citations.samples import cited, sentences

TEXT = "Moths fly (Lee, 1999). We agree."
LEE = {"first": "Lin", "middle": [], "last": "Lee"}
ABOUT = {"title": "Moths", "authors": [LEE], "year": "2021"}
PARSE = {
    "abstract": [{"text": "We count."}],
    "body_text": [
        {
            "section": "Flight",
            "text": TEXT,
            "cite_spans": [{"start": 10, "end": 21, "ref_id": "B0"}],
        }
    ],
    "bib_entries": {"B0": {"title": "Bats", "authors": [LEE], "year": 1999}},
}


def annotated(text, **parts):
    def span(words, attributes=None):
        start = text.index(words)
        return {"start": start, "end": start + len(words), "attributes": attributes}

    lists = {name: json.dumps([span(*part)]) for name, part in parts.items()}
    return {"text": text, "annotations": lists | {"formula": None}}


ENTRY = "Lee, L. (1999). Bats."
DATASET = annotated(
    f"Moths\nLin Lee\nWe count.\nFlight\n{TEXT}\n{ENTRY}",
    title=["Moths"],
    authorfirstname=["Lin"],
    authorlastname=["Lee"],
    abstract=["We count."],
    sectionheader=["Flight"],
    paragraph=[TEXT],
    bibref=["(Lee, 1999)", {"ref_id": "b0"}],
    bibentry=[ENTRY, {"id": "b0"}],
)
LAYOUTS = {
    "2019": {"metadata": ABOUT, "grobid_parse": PARSE, "latex_parse": None},
    "2020": ABOUT | PARSE,
    "doc2json": ABOUT | {"abstract": "We count.", "pdf_parse": PARSE | {"abstract": []}},
    "2023": {"corpusid": 7, "content": DATASET},
}


def read(text):
    return s2orc.read(Source("p.json", "p", text.encode()))


@pytest.mark.parametrize("record", LAYOUTS.values(), ids=LAYOUTS)
def test_each_layout_gives_the_same_paper(record):
    paper = read(json.dumps(record, indent=1))[0].paper
    assert (paper.id, paper.title, paper.authors) == ("p", "Moths", ("Lin Lee",))
    assert [each.title for each in paper.sections] == ["Abstract", "Flight"]
    assert sentences(paper) == ["We count.", "Moths fly (Lee, 1999).", "We agree."]
    assert cited(paper) == [("Lee, 1999", "r1")]
    assert paper.citations[0].citation.is_self


def test_the_layout_with_a_separate_bibliography():
    body = annotated(TEXT, paragraph=[TEXT], bib_ref=["(Lee, 1999)", {"ref_id": "b0"}])
    listed = annotated(ENTRY, bib_entry=[ENTRY, {"id": "b0"}])
    paper = read(json.dumps({"title": "Moths", "body": body, "bibliography": listed}))[0].paper
    assert (paper.title, cited(paper)) == ("Moths", [("Lee, 1999", "r1")])


def test_lines_of_records_are_named_by_their_ids_and_empty_ones_are_reported():
    records = [PARSE | {"paper_id": "11"}, {"paper_id": "12"}, PARSE | {"paper_id": "13"}]
    documents = read("\n".join(map(json.dumps, records)))
    assert [each.paper.id for each in documents] == ["11", "13"]
    assert "1 of the file's records" in documents[0].warnings[0]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"body_text": [', "not valid JSON"),
        ('{"body_text": [3]}', "record 1"),
        ('{"body_text": []}', "no running text"),
    ],
)
def test_bad_files_are_refused_with_their_cause(text, cause):
    with pytest.raises(UserError, match=cause):
        read(text)
