"""Several labels on a unit, as tables and other tools give them."""

import json
from io import BytesIO

import pytest

from annotator.domain.document import Reading
from annotator.importers.batch import read_file
from annotator.services.core.papers import list_papers
from annotator.services.importing.imports import import_readings
from annotator.services.importing.label_mapping import ImportOptions
from annotator.worker.runner import run_waiting_jobs
from tests.support.label_sets import add_scheme
from tests.support.studies import labelled, page_words, submit


@pytest.fixture
def bring(project, tmp_path):
    add_scheme(project)

    def report_of(text, name="p.csv", **options):
        (tmp_path / name).write_text(text, "utf-8")
        reading = Reading(name, tuple(read_file(tmp_path / name)))
        return import_readings(project, [reading], ImportOptions(gold=True, **options))

    return report_of


def stored(project, scheme="moves", paper="p"):
    found = labelled(project, paper, scheme)
    given = {each.unit: each.label for each in found.decisions + found.labels}
    return [(unit.text, given.get(unit.id)) for unit in found.paper.sentences]


@pytest.mark.parametrize(
    "table",
    [
        "text,label\nOne.,goal;Gap ;\nTwo.,Result\n",
        "text,label\nOne.,Aim\nOne.,Gap\nTwo.,Result\n",
        "text,label\nOne.,Aim\nTwo.,Result\nOne.,Gap\n",
        "item,text,label\n1,One.,Aim\n2,Two.,Result\n1,One.,Gap\n1,One.,aim\n",
        "text,labels\nOne.,\"['Aim', 'Gap']\"\nTwo.,['Result']\n",
        '{"text": "One.", "labels": ["Aim", "Gap"]}\n{"text": "Two.", "labels": ["Result"]}',
    ],
)
def test_every_way_of_writing_a_set_gives_the_same_paper(project, bring, table):
    assert bring(table).failures == []
    assert stored(project) == [("One.", "Gap; Aim"), ("Two.", "Result")]


def test_a_sentence_that_stands_twice_is_still_two(project, bring):
    bring("text,label\nSo.,Aim\nSo.,Gap\nSo.,Aim\nSo.,Gap\nNo.,None\nSo.,Result\n")
    assert [label for _, label in stored(project)] == ["Gap; Aim", "Gap; Aim", "None", "Result"]


def test_in_a_table_sorted_by_label_too(project, bring):
    bring("text,label\nSo.,Aim\nSo.,Aim\nNo.,Gap\nSo.,Gap\nSo.,Gap\n")
    assert [label for _, label in stored(project)] == ["Gap; Aim", "Gap; Aim", "Gap"]


def test_with_one_label_rows_far_apart_are_two_sentences_and_are_named(project, bring):
    report = bring("text,label\nSo.,AIM\nNo.,OWN\nSo.,OWN\n", scheme="zones")
    assert stored(project, "zones") == [("So.", "AIM"), ("No.", "OWN"), ("So.", "OWN")]
    assert "Rows 2 and 4 give the same words different labels" in report.papers[0].warnings[0]


def test_each_rows_evidence_is_for_its_label(project, bring):
    rows = "Few know; we ask.,Gap,few know\nFew know; we ask.,X,know\nFew know; we ask.,Y,we ask\n"
    bring("text,label,evidence\n" + rows, mapping={"X": "", "Y": "Aim"})
    (gold,) = labelled(project, "p", "moves").decisions
    assert gold.label == "Gap; Aim"
    assert [(x.label, x.start, x.end) for x in gold.evidence.passages] == [
        ("Gap", 0, 8),
        ("Aim", 10, 16),
    ]


@pytest.mark.parametrize(
    ("rows", "scheme", "cause"),
    [
        (
            "So.,AIM\nSo.,OWN",
            "zones",
            "one label a sentence, but it has “AIM; OWN” in rows 2 and 3",
        ),
        ("No.,OWN\nSo.,AIM; OWN", "zones", "but it has “AIM; OWN” in row 3"),
        (
            "So.,None; Aim",
            "moves",
            "None cannot stand beside another label, but it has “None; Aim”",
        ),
        ("So.,None\nNo.,Gap\nSo.,Aim", "moves", "“None; Aim” in rows 2 and 4"),
        ("So.,Aim; Hope\nNo.,Hope", "moves", "lacks these labels: “Hope” (2)."),
    ],
)
def test_what_a_unit_cannot_have_is_named(project, bring, rows, scheme, cause):
    (failure,) = bring(f"text,label\n{rows}\n", scheme=scheme).failures
    assert cause in failure["cause"]
    assert list_papers(project) == []


@pytest.mark.parametrize("mapping", [{"aim;own": "AIM"}, {"OWN": ""}, {"OWN": "AIM"}])
def test_a_mapping_can_make_one_label_of_several(project, bring, mapping):
    bring("text,label\nSo.,AIM; OWN\n", scheme="zones", mapping=mapping)
    assert stored(project, "zones") == [("So.", "AIM")]


def _studio(time, *choices):
    result = [{"from_name": "move", "type": "choices", "value": {"choices": choices}}]
    return {"completed_by": 2, "updated_at": time, "result": result}


def test_label_studios_choices_are_those_of_the_latest_annotation(project, bring):
    annotations = [_studio("2020", "Result"), _studio("2021", "Aim", "Gap")]
    bring(json.dumps([{"data": {"text": "So."}, "annotations": annotations}]), "p.json")
    assert stored(project) == [("So.", "Gap; Aim")]


@pytest.mark.parametrize(
    "table",
    [
        "id,text,label,document,Comments\n1,So.,Aim#Gap,p,\n",
        "annotation_id,annotator,id,lead_time,label,text\n"
        '1,2,7,1,"{""choices"":[""Aim"",""Gap""]}",So.',
    ],
    ids=["doccano", "label-studio"],
)
def test_the_tools_flat_exports(project, bring, table):
    bring(table)
    assert stored(project) == [("So.", "Gap; Aim")]


def test_potatos_multiselect(tmp_path):
    answer = {"instance_id": "a", "user_id": "u", "labels": {"move": {"Aim": "Aim", "Gap": "Gap"}}}
    (tmp_path / "annotations.jsonl").write_text(json.dumps(answer))
    (tmp_path / "data.jsonl").write_text('{"id": "a", "text": "So."}')
    (document,) = read_file(tmp_path)
    assert [each.label for each in document.as_sets.labels] == ["Aim; Gap"]


def _uploaded(project, client, table):
    address = client.post("/imports", data={"files": (BytesIO(table), "p.csv")}).location
    run_waiting_jobs(project)
    return client.get(address)


def test_the_preview_maps_label_by_label(project, client):
    add_scheme(project)
    page = _uploaded(project, client, b"text,label\nOne.,Hope; Gap\nTwo.,Hope\n")
    assert page_words(page, "//table[@class='mapping']/tbody//th") == "Hope not in the scheme Gap"
    client.post(
        page.request.path, data={"spelling": "Hope", "meaning": "Aim", "labels": "gold", "go": ""}
    )
    run_waiting_jobs(project)
    assert stored(project) == [("One.", "Gap; Aim"), ("Two.", "Aim")]


def test_the_preview_names_the_rows_that_have_too_many(project, client):
    page = _uploaded(project, client, b"text,label\nOne.,AIM\nOne.,OWN\n")
    assert "AIM; OWN several labels, as in rows 2 and 3" in page_words(page)
    submit(client, page, "Import", labels="gold")
    run_waiting_jobs(project)
    assert list_papers(project) == []
