"""Other people's models: the lead's page, the HTTP API, and showing one to annotators."""

import csv
import json
from io import BytesIO
from zipfile import ZipFile

import pytest

from annotator.services.exports import units_to_predict
from annotator.services.exports.export_request import ExportRequest
from annotator.services.exports.exports import export_rows
from annotator.services.labelling.hand_in import hand_in
from annotator.services.labelling.operations import save_operations
from annotator.services.labelling.parked import place_all
from annotator.services.learner.named_models import remove_model, show_model
from annotator.services.learner.training import train_scheme
from annotator.worker.runner import run_waiting_jobs
from tests.support.browser.desk import give
from tests.support.full_study import all_rows
from tests.support.label_sets import add_scheme
from tests.support.named_models import predict, predicted, predictions
from tests.support.studies import (
    bring_in_text,
    give_labels,
    labelled,
    operation,
    page_words,
    run,
    submit,
)

PAGE = "/model/others?scheme=zones"


@pytest.fixture
def shown(project, paper):
    predict(project, "gpt", paper, ["BACKGROUND", "OTHER"])
    predict(project, "gpt", paper, {"s3": "CONTRAST"}, confidence=0.75, evidence="could not")
    show_model(project, "zones", "gpt")


def test_a_table_is_downloaded_uploaded_shown_and_removed(project, paper, client):
    def upload(text):
        table = BytesIO(text.encode()), "filled.csv"
        waiting = client.post(PAGE, data={"name": "gpt", "table": table}).location
        run_waiting_jobs(project)
        return client.get(waiting, follow_redirects=True)

    assert PAGE in client.get("/model?scheme=zones").text
    empty = client.get("/model/others/units?scheme=zones", buffered=True).text
    assert "filled.csv: it has no row with a label" in page_words(upload(empty))
    page = upload(empty.replace(",,,\r\n", ",AIM,0.5,\r\n", 3))
    assert "Stored 3 predictions of gpt" in page_words(page)
    assert "gpt 3 of 8 1" in page_words(page)

    page = client.get(submit(client, page, "Show to annotators").location)
    assert "Annotators see the suggestions of gpt" in page_words(page)
    listed = json.loads(run(project, "model", "list", "--scheme", "zones", "--json").stdout)
    assert listed == [{"name": "gpt", "predictions": 3, "papers": 1, "shown": True}]
    page = client.get(submit(client, page, "Stop showing").location)
    assert "Annotators see the project's own model" in page_words(page)
    submit(client, page, "Remove")
    assert predicted(project, paper) == {}


def test_a_program_reads_the_units_a_page_at_a_time(project, paper, client, monkeypatch):
    bring_in_text(project, "wrens")
    monkeypatch.setattr(units_to_predict, "_PAGE", 2)
    first = client.get("/api/v1/schemes/citations/units").json
    second = client.get(f"/api/v1/schemes/citations/units?after={first['next']}").json
    items = [each["item"] for each in first["units"] + second["units"]]
    assert items == [f"{key}/c{n}" for key in (paper, "wrens") for n in (1, 2, 3)]
    assert (second["next"], second["units"][0]["citation"]) == (None, "Varga (2016)")


def test_a_bad_prediction_does_not_block_the_rest(project, paper, client):
    def send(*sent, model="gpt"):
        body = {"scheme": "zones", "model": model, "predictions": sent}
        return client.post("/api/v1/predictions", json=body)

    bad = [
        "robins/s1",
        {"unit": "robins/s1", "label": "Maybe"},
        {"unit": "robins/s1", "label": "AIM", "confidence": 85},
        {"unit": "robins/c1", "label": "AIM"},
        {"unit": "owls/s1", "label": "AIM"},
        {"unit": "robins/s1"},
    ]
    assert (send(*bad).json["stored"], all_rows(project)["named_models"]) == (0, [])
    good = {"item": "robins/s3", "label": "contrast", "confidence": 1, "evidence": "Could not"}
    reply = send(*bad, good).json
    assert (reply["stored"], [x["index"] for x in reply["refused"]]) == (1, [0, 1, 2, 3, 4, 5])
    [stored] = predictions(project, paper)
    assert (stored.label, stored.confidence, stored.evidence.start) == ("CONTRAST", 1, 12)
    send({"unit": "robins/s3", "label": None})
    assert predicted(project, paper) == {}
    assert send(*[good] * 10_001).status_code == send(good, model="live").status_code == 400


def test_it_takes_the_learners_place_where_it_has_predictions(
    project, ann, paper, shown, client_of
):
    give(project, "ann", paper, blind=False)
    give(project, "ann", bring_in_text(project, "wrens"), blind=False)
    train_scheme(project, "zones")
    client = client_of("ann")
    read = client.get(f"/api/v1/papers/{paper}?scheme=zones").json
    assert (read["model"], read["shown_by"], len(read["suggestions"])) == ("gpt", "gpt", 8)
    first, _, third, *rest = read["suggestions"].values()
    assert "shown_by" not in first and {x["shown_by"] for x in rest} == {"learner with gpt"}
    assert (first["label"], first["confidence"], third["confidence"]) == ("BACKGROUND", None, 0.75)
    assert third["evidence"]["CONTRAST"]["sentence"] == f"{paper}/s3"
    assert [each["user_id"] for each in all_rows(project)["sightings"]] == [ann.id]

    own = client.get("/api/v1/papers/wrens?scheme=zones").json
    assert (own["model"], own["shown_by"]) == ("cues", None)
    show_model(project, "zones", None)
    own = client.get(f"/api/v1/papers/{paper}?scheme=zones").json
    assert (own["model"], own["shown_by"]) == ("cues", "learner with gpt")
    assert own["suggestions_version"] != read["suggestions_version"]


def test_each_of_several_labels_comes_with_its_own_words(project, ann, paper, client_of):
    add_scheme(project)
    words = {"text": "could not", "label": "Method", "more": [{"text": "detector"}]}
    predict(project, "gpt", paper, {"s3": "Method; Result"}, "moves", evidence=words)
    show_model(project, "moves", "gpt")
    give(project, "ann", paper, "moves", blind=False)
    [shown] = (
        client_of("ann").get(f"/api/v1/papers/{paper}?scheme=moves").json["suggestions"].values()
    )
    assert shown["reasons"] == {"Method": "“could not … detector”", "Result": "“detector”"}


@pytest.mark.parametrize("blind_in", ["zones", "citations"])
def test_blindness_binds_it(project, ann, paper, shown, client_of, blind_in):
    give(project, "ann", paper, blind_in, blind=True)
    work = give(project, "ann", paper, blind=blind_in == "zones")
    client = client_of("ann")
    own = f"/api/v1/assignments/{work}"
    for address in (
        f"/api/v1/papers/{paper}?scheme=zones",
        own,
        f"{own}/suggestions",
        f"/desk/{work}",
    ):
        reply = client.get(address)
        assert reply.status_code == 200
        assert "gpt" not in reply.text and "named-" not in reply.text, address
    assert all_rows(project)["sightings"] == []


def test_a_label_records_whose_suggestion_was_shown(project, ann, paper, shown):
    work = give(project, "ann", paper, blind=False)
    give_labels(project, ann, paper, {"s1": "OWN"}, shown="BACKGROUND", shown_at="a client's own")
    give_labels(project, ann, paper, {"s2": "OWN"}, shown="AIM")
    give_labels(project, ann, paper, {"s4": "OWN"}, shown="OWN", shown_by="since removed")
    give_labels(project, ann, paper, {"s5": "OWN"}, shown_by="gpt")
    hand_in(project, ann, work)
    late = operation(f"{paper}/s3", "OWN", shown="CONTRAST", shown_by=None)
    assert save_operations(project, ann, [late])[0]["status"] == "parked"
    place_all(project, work)
    recorded = [each.suggester for each in labelled(project, paper).labels]
    assert recorded == ["gpt", "learner", "learner", "since removed", ""]


def test_exports_and_the_data_card_say_so(project, ann, paper, shown, client, tmp_path):
    def exported():
        return list(export_rows(project, ExportRequest("zones", "labels")))

    give(project, "ann", paper, blind=False)
    give_labels(project, ann, paper, {"s8": "OWN"}, shown="OWN", shown_by=None)
    assert "shown_by" not in exported()[0]
    give_labels(project, ann, paper, ["BASIS", "OWN", "OWN"], shown="BASIS", shown_by="gpt")
    give_labels(
        project, ann, paper, {"s4": "AIM", "s5": "AIM"}, shown="AIM", shown_by="learner with gpt"
    )
    give_labels(project, ann, paper, {"s6": "AIM"})
    assert "33% of 3 suggestions" in page_words(client.get(PAGE))
    assert "100% of 3 suggestions" in page_words(client.get("/model?scheme=zones"))
    remove_model(project, "zones", "gpt")
    asked = submit(client, client.get("/schemes/zones/edit/label?id=basis"), "Merge", heir="other")
    submit(client, asked, "Save the change")

    whose = ["gpt"] * 3 + ["learner with gpt"] * 2 + ["", "learner"]
    assert [row["shown_by"] for row in exported()] == whose
    client.post("/releases", data={"name": "v1"})
    run_waiting_jobs(project)
    with ZipFile(BytesIO(client.get("/releases/v1/file").data)) as files:
        card, manifest = files.read("README.md").decode(), json.loads(files.read("manifest.json"))
        rows = csv.DictReader(files.read("zones/labels-all.csv").decode().splitlines())
    assert [row["shown_by"] for row in rows] == whose
    assert (
        "The suggestion on screen came from the model “gpt” for 3 labels, from Annotator's own "
        "model, which had the predictions of gpt, for 2 labels and from Annotator's own model "
        "alone for 1 label."
    ) in card
    facts = manifest["schemes"]["zones"]
    assert facts["shown_by"] == {"gpt": 3, "learner with gpt": 2, "learner": 1}
    assert [each["name"] for each in facts["annotators"]] == ["ann"]

    for name in ("labels.csv", "labels.zip"):
        form = ["--format", "scixml"] * name.endswith(".zip")
        run(
            project, "export", "--scheme", "zones", "--what", "labels", *form, "-o", tmp_path / name
        )
        said = run(project, "import", tmp_path / name, "--scheme", "zones").output
        assert "New papers: 0" in said and "New annotators' labels: 0" in said
