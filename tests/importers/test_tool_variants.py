"""Less common shapes of other tools' exports."""

import json
from pathlib import Path

import pytest

from annotator.importers.batch import read_file

CASES = Path(__file__).parent / "cases"


def labels(document):
    return [each.label for each in document.labels]


@pytest.mark.parametrize(
    ("name", "right"),
    [
        ("potato-select", ["AIM", "OWN"]),
        ("potato-revised", ["AIM", "OWN"]),
        ("label-studio-taxonomy.json", ["AIM", "OWN"]),
        ("label-studio-per-region.json", ["PUse"]),
    ],
)
def test_the_labels_that_people_chose(name, right):
    (document,) = read_file(CASES / name)
    assert labels(document) == right
    assert ["last one clicked" in x for x in document.warnings] == [True] * ("revised" in name)


def test_a_taxonomy_gives_its_deepest_choices(tmp_path):
    tasks = json.loads((CASES / "label-studio-taxonomy.json").read_text())[:1]
    paths = [["New"], ["New", "AIM"], ["Old", "BASIS"]]
    tasks[0]["annotations"][0]["result"][0]["value"]["taxonomy"] = paths
    (tmp_path / "export.json").write_text(json.dumps(tasks))
    assert labels(read_file(tmp_path)[0]) == ["AIM; BASIS"]


def test_spans_with_labels_of_their_own_keep_them(tmp_path):
    text = (CASES / "label-studio-per-region.json").read_text().replace("PUse", "Sure")
    tasks = [json.loads(text.replace("Citation", label))[0] for label in ("Weak", "PBas")]
    (tmp_path / "export.json").write_text(json.dumps(tasks))
    assert labels(read_file(tmp_path)[0]) == ["Weak", "PBas"]


def test_a_flat_export_of_a_taxonomy(tmp_path):
    row = {"id": 1, "annotation_id": 1, "annotator": 2, "lead_time": 1, "text": "So."}
    row["zone"] = [{"taxonomy": [["New", "AIM"]]}]
    (tmp_path / "export.json").write_text(json.dumps([row]))
    assert labels(read_file(tmp_path)[0]) == ["AIM"]


@pytest.mark.parametrize("name", ["s2orc_v2.jsonl", "s2orc_v2_part_000.gz"])
def test_s2orcs_second_version(name):
    assert [(x.paper.id, dict(x.paper.metadata)) for x in read_file(CASES / name)] == [
        (str(n), {"doi": f"10.1000/a{n}", "licence": "CCBY"}) for n in (11, 12)
    ]
