import json

import pytest

from annotator.domain.errors import UserError
from annotator.importers.batch import read_file, read_paths
from tests.support.corpora import corpus
from tests.support.importers.files import read_one, sentences, write, zipped

TEXT = "With 𝛽 we adopt Kim (2004) whole."
SPAN = {"start": 16, "end": 26}


def lines(*records):
    return "\n".join(map(json.dumps, records))


def said(document):
    return {
        (
            document.paper.units_by_id[x.unit].text,
            x.annotator,
            x.label,
            x.evidence and x.evidence.text,
        )
        for x in document.labels
    }


def doccano(*labels, text=TEXT, comments=()):
    return lines({"id": 1, "text": text, "label": labels, "Comments": comments})


def test_label_studio_ties_evidence_to_its_span_and_leaves_cancelled_work_out(tmp_path):
    zone = {"from_name": "zone", "type": "choices", "value": {"choices": ["BASIS"]}}
    result = [
        zone,
        {"id": "x", "type": "labels", "value": SPAN | {"labels": ["PUse"]}},
        {"id": "x", "type": "textarea", "value": SPAN | {"text": ["we adopt"]}},
    ]
    annotations = [
        {"completed_by": 2, "result": result},
        {"completed_by": 3, "result": [zone], "was_cancelled": True},
    ]
    export = json.dumps([{"data": {"body": TEXT, "doc": "p"}, "annotations": annotations}])
    document = read_one(tmp_path, {"export.json": export})
    assert document.paper.id == "p"
    assert said(document) == {(TEXT, "2", "BASIS", None), ("Kim (2004)", "2", "PUse", "we adopt")}


def test_label_studios_flat_export(tmp_path):
    export = "annotation_id,annotator,id,lead_time,move,text\n1,2,7,1,AIM,So.\n2,3,7,1,OWN,So.\n"
    document = read_one(tmp_path, {"export.csv": export})
    assert said(document) == {("So.", "2", "AIM", None), ("So.", "3", "OWN", None)}


def test_doccanos_files_make_one_paper_whichever_way_they_count(tmp_path):
    files = {
        "ann.jsonl": doccano([16, 26, "PUse"], comments=["we adopt", "hard one"]),
        "bob.jsonl": doccano([17, 27, "PSim"]),
        "lead.jsonl": doccano(),
    }
    (document,) = read_file(write(tmp_path, files))
    assert said(document) == {
        ("Kim (2004)", "ann", "PUse", "we adopt"),
        ("Kim (2004)", "bob", "PSim", None),
    }
    assert document.labels[0].note == "hard one"


def test_doccano_asks_when_word_boundaries_do_not_settle_it(tmp_path):
    with pytest.raises(UserError, match="--offsets utf16"):
        read_one(tmp_path, {"ann.jsonl": doccano([5, 7, "PUse"], text="𝛽 [*†‡§] so")})
    (answered,) = read_paths([tmp_path / "ann.jsonl"], offsets="utf16")
    assert said(answered.documents[0]) == {("†‡", "ann", "PUse", None)}


def test_spans_over_whole_sentences_label_those_sentences(tmp_path):
    parts = ["Parsing is hard for us all.", "It was ever so.", "We propose a new parser here."]
    export = doccano([0, 43, "BKG"], [44, 73, "AIM"], text=" ".join(parts))
    document = read_one(tmp_path, {"ann.jsonl": export})
    assert sentences(document) == parts
    assert [each.label for each in document.labels] == ["BKG", "BKG", "AIM"]


def test_multiple_choices_are_a_units_several_labels(tmp_path):
    document = read_one(tmp_path, {"ann.jsonl": doccano("AIM", "OWN")})
    assert [each.label for each in document.labels] == ["AIM; OWN"]
    assert document.warnings == ()


def test_potato_is_joined_to_its_data_file(tmp_path):
    labels = {"zone": {"BASIS": "BASIS"}, "why": {"text_box": "we adopt"}}
    spans = {"cite": [SPAN | {"name": "PUse"}]}
    export = lines({"instance_id": "k9", "user_id": "ann", "labels": labels, "spans": spans})
    with pytest.raises(UserError, match="together with the data file"):
        read_one(tmp_path, {"annotations.jsonl": export})
    (document,) = read_file(write(tmp_path, {"data.jsonl": lines({"key": "k9", "text": TEXT})}))
    assert said(document) == {
        (TEXT, "ann", "BASIS", "we adopt"),
        ("Kim (2004)", "ann", "PUse", "we adopt"),
    }


@pytest.mark.parametrize(
    ("path", "count"),
    [
        ("label-studio/export.json", 12),
        ("label-studio/export.csv", 12),
        ("potato", 12),
        ("doccano/categories_csv", 9),
        ("doccano/categories_jsonl", 9),
        ("doccano/spans_jsonl", 3),
        ("doccano/span_made_with_mouse_utf16.jsonl", 1),
    ],
)
def test_real_exports_keep_every_label(path, count):
    (document,) = read_file(corpus("other-tools", path))
    assert (len(document.paper.sentences), len(document.labels)) == (3, count)
    assert {unit.text for unit in document.paper.citations} <= {"Müller (2001)"}


@pytest.mark.parametrize(
    "start",
    [
        "id,text,label,Comments\n1,{},AIM,",
        '"id","text","label","Comments"\r\n"1","{}","AIM",""',
        "id\ttext\tlabel\tComments\n1\t{}\tAIM\t",
        "sep=;\nid;text;label;Comments;\n1;{};AIM;;",
    ],
)
def test_a_doccano_table_saved_again_keeps_its_annotator_and_says_so(tmp_path, start):
    document = read_one(tmp_path, {"ann.csv": start.format(TEXT)})
    assert said(document) == {(TEXT, "ann", "AIM", None)}
    assert "read as doccano's export" in document.warnings[0]


def test_a_table_of_citations_with_comments_is_not_doccano(tmp_path):
    table = f"id,document,text,citation,label,Comments\n1,p,{TEXT},Kim (2004),PUse,Sure"
    assert said(read_one(tmp_path, {"mine.csv": table})) == {("Kim (2004)", None, "PUse", None)}


def test_label_studio_is_known_under_a_title_and_in_any_order(tmp_path):
    table = f"Our labels\n\nLead_Time,text,id,zone,annotator,Annotation_ID\n1.5,{TEXT},1,AIM,4,7"
    document = read_one(tmp_path, {"export.csv": table})
    assert (document.format, said(document)) == ("label-studio", {(TEXT, "4", "AIM", None)})


def test_potato_is_known_after_another_program_wrote_it_again(tmp_path):
    spans = {"cite": [{"name": "PUse", "start": 16.0, "end": 26.0}]}
    record = {"labels": {}, "spans": spans, "user_id": "ann", "instance_id": "a"}
    files = {
        "annotations.jsonl": json.dumps([record], indent=2),
        "data.jsonl": lines({"id": "a", "text": TEXT}),
    }
    [document] = read_file(write(tmp_path, files))
    assert said(document) == {("Kim (2004)", "ann", "PUse", None)}


def test_another_field_is_not_taken_for_a_text_that_is_null(tmp_path):
    empty = {"id": 2, "text": None, "sid": "s2", "label": ["AIM"], "Comments": []}
    document = read_one(tmp_path, {"ann.jsonl": doccano("OWN") + "\n" + lines(empty)})
    assert sentences(document) == [TEXT]


STUDIO_EXPORT = "annotation_id,annotator,id,lead_time,label,text\n1,2,7,1,AIM,So.\n"
POTATO_EXPORT = {
    "out/annotations.jsonl": lines({"instance_id": "a", "labels": {"zone": {"AIM": "AIM"}}}),
    "out/data.jsonl": lines({"id": "a", "text": TEXT}),
}


@pytest.mark.parametrize(
    ("name", "content", "export"),
    [
        ("label_config.xml", "<View><Text name='t'/></View>", {"export.csv": STUDIO_EXPORT}),
        (
            "setup.xml",
            "<!-- ours -->\n<View>\n</View>",
            {"a.zip": zipped({"a.csv": STUDIO_EXPORT})},
        ),
        ("labels.json", '[{"text": "AIM", "suffixKey": "a"}]', {"ann.jsonl": doccano("AIM")}),
        ("config.yaml", "port: 8000\nannotation_schemes:\n  - name: zone", POTATO_EXPORT),
        ("out/ann/user_state.json", '{"instance_id_to_label_to_value": {}}', POTATO_EXPORT),
    ],
)
def test_a_tools_working_file_is_passed_over_only_with_its_export(tmp_path, name, content, export):
    with pytest.raises(UserError, match="not its export"):
        read_file(write(tmp_path, {name: content}))
    (document,) = read_file(write(tmp_path, export))
    assert [each.label for each in document.labels] == ["AIM"]
