import json
import sys
from io import BytesIO
from zipfile import ZipFile

import pytest
from sqlalchemy import select

from annotator.authoring.guideline_edits import UNDESCRIBED
from annotator.services.core.schemes import add_version
from annotator.services.labelling.hand_in import hand_in
from annotator.services.overview.periodic_tasks import run_periodic_tasks
from annotator.services.papers.published_columns import list_columns
from annotator.services.study.assignments import assign
from annotator.storage.tables.people import User
from annotator.worker.runner import run_waiting_jobs
from tests.support.exporters.studies import labelled_study
from tests.support.exporters.zotero import zotero_table
from tests.support.plans import work_on
from tests.support.studies import bring_in_text, form_of, run


@pytest.fixture
def client(project, lead, client_of):
    labelled_study(project, lead)
    return client_of("lead")


def finished(client, project, path="/exports", **form):
    """The address at which the job's result is."""
    address = client.post(path, data={"scheme": "zones"} | form).location
    run_waiting_jobs(project)
    return address


def test_a_lead_downloads_gold_and_is_told_what_was_left_out(client, project):
    address = finished(client, project)
    assert "Left out: 2 unlabelled sentences, 1 unsettled disagreement." in client.get(address).text
    file = client.get(f"{address}/file")
    assert "zones-gold.jsonl" in file.headers["Content-Disposition"]
    assert json.loads(file.text.splitlines()[2])["basis"] == "adjudicated"


def test_the_release_form_says_what_is_not_filled_in(client, project):
    page = client.get("/releases").text
    assert "licence</a> is recorded for" in page and "unfilled outline" not in page
    with project.database.write() as session:
        add_version(session, "zones", "guideline", f"### OWN\n\n{UNDESCRIBED}\n", None)
    assert "unfilled outline" in client.get("/releases").text


def test_the_release_form_says_what_work_is_left(client, project):
    def hand_in_robins(*names):
        with project.database.read() as session:
            people = [x for x in session.scalars(select(User)) if x.name in names]
        for person in people:
            hand_in(project, person, work_on(project, person, "robins").id)
        run_periodic_tasks(project)
        return client.get("/releases").text

    assign(project, ["robins"], "lead", "zones", True)
    page = hand_in_robins("ana", "ben")
    assert "not handed in</a> yet, by ana, ben, lead." in page
    assert "to settle" not in page  # the lead is blind there
    assert "1 disagreement to settle" in hand_in_robins("lead")


def test_a_second_release_begins_as_the_first_but_for_its_filters(client, project):
    typed = {"licence": "CC0 1.0", "description": "Dawn", "format": "csv", "split": "1/0/0"}
    finished(client, project, "/releases", name="v1", without_annotators="ana", **typed)
    fields = dict(form_of(client.get("/releases"), "Make the release").form_values())
    assert fields.items() >= (typed | {"name": "", "scheme": ""}).items()
    assert "without_annotators" not in fields
    client.post("/releases/v1/withdraw")
    assert "Dawn" not in client.get("/releases").text


def test_the_forms_options_reach_the_file(client, project):
    form = {"what": "labels", "grouping": "attribution", "metadata.venue": "Ibis", "no_text": "1"}
    finished(client, project, without_annotators="ana", split="1/0/0", keep="1", **form)
    (file,) = (project.folder / "exports").glob("*.jsonl")
    rows = list(map(json.loads, file.read_text("utf-8").splitlines()))
    assert [row["label"] for row in rows] == ["background", "other", "other", "own", "other"]
    assert {(x["annotator"], x["split"], "text" in x) for x in rows} == {("ben", "train", False)}


def test_a_refused_form_comes_back_filled_in(client):
    reply = client.post("/releases", data={"name": "v1", "description": "Dawn", "split": "80"})
    assert reply.status_code == 400
    assert "is not a split" in reply.text
    assert ">Dawn</textarea>" in reply.text


TYPED = {"format": "csv", "rule": "checked", "split": "8/1/1", "seed": "7", "no_text": "1"}
TYPED |= {"papers": "owls", "without_annotators": "ana", "grouping": "attribution"}


@pytest.mark.parametrize(
    ("path", "button", "typed"),
    [
        ("/exports", "Export", {"what": "labels", "metadata.venue": "Ibis"}),
        (
            "/releases",
            "Make the release",
            {"name": "v1", "description": "Dawn", "licence": "CC0 1.0"},
        ),
    ],
)
def test_a_failed_job_ends_on_its_form_as_it_was_filled_in(client, project, path, button, typed):
    bring_in_text(project, "owls", [["Owls do not sing."]])
    bring_in_text(project, "larks", [["Larks do."]], metadata={"venue": "Ibis"})
    page = client.get(finished(client, project, path, **TYPED, **typed))
    assert "of these papers has the venue" in page.text or "have no labels" in page.text
    form = form_of(page, button)
    assert form.action == path
    assert (TYPED | typed | {"scheme": "zones"}).items() <= dict(form.form_values()).items()


@pytest.mark.parametrize(("name", "said"), [("", "Choose at least one"), ("a.csv", "no row names")])
def test_a_failed_upload_ends_on_the_metadata_page(client, project, name, said):
    page = client.post("/metadata", data={"table": (BytesIO(b"document,a\nowls,x\n"), name)})
    run_waiting_jobs(project)
    page = client.get(page.location, follow_redirects=True) if page.location else page
    assert said in page.text
    assert form_of(page, "Upload").action == "/metadata"


def test_a_stale_tab_changes_only_the_columns_that_were_changed_in_it(client, project, tmp_path):
    run(project, "metadata", zotero_table(tmp_path / "library.csv"))
    stale = client.get("/metadata")
    assert "seems to hold" not in client.get("/releases").text
    run(project, "metadata", "--withhold", "venue", "--publish", "extra")
    ticked = [
        value
        for name, value in form_of(stale, "Save the ticks").form_values()
        if name == "published"
    ]
    ticked.remove("volume")
    sent = {"was_published": [*ticked, "volume"], "published": [*ticked, "notes"]}
    assert sorted(sent["was_published"]) == form_of(stale, "Save the ticks").xpath(
        ".//*[@name='was_published']/@value"
    )
    client.post("/metadata/columns", data=sent)
    withheld = {column.name for column in list_columns(project) if not column.published}
    assert withheld == {"venue", "volume", "file attachments", "manual tags"}
    for address in ("/releases", "/exports", finished(client, project)):
        assert "“notes” is published, and seems to hold notes." in client.get(address).text


def test_a_release_is_made_read_downloaded_and_withdrawn(client, project):
    address = finished(client, project, "/releases", name="Birds 1.0", description="<b>Dawn</b>")
    card = client.get(address, follow_redirects=True).text
    assert "&lt;b&gt;Dawn&lt;/b&gt;" in card
    assert "K = .65 (n = 7, N = 7, k = 2)" in card
    names = ZipFile(BytesIO(client.get("/releases/Birds 1.0/file").data)).namelist()
    assert "zones/gold.jsonl" in names
    assert "citations/gold.jsonl" not in names
    client.post("/releases/Birds 1.0/withdraw")
    assert client.get("/releases/Birds 1.0/file").status_code == 404


def test_a_lead_who_is_blind_on_a_paper_gets_neither(client, project):
    export = finished(client, project)
    finished(client, project, "/releases", name="v1")
    assign(project, ["wrens"], "lead", "citations", True)
    for address in (export, f"{export}/file", "/releases/v1", "/releases/v1/file"):
        assert client.get(address).status_code == 403


def test_an_uploaded_table_shows_on_the_page_and_in_the_download(client, project):
    table = (BytesIO(b"document,discipline\nrobins,ecology\nowls,x\n"), "facts.csv")
    page = client.get(finished(client, project, "/metadata", table=table), follow_redirects=True)
    assert "<td>ecology</td>" in page.text
    assert "No paper was found for 1 row: owls." in page.text
    sheet = ZipFile(BytesIO(client.get("/metadata/papers.xlsx").data)).read(
        "xl/worksheets/sheet1.xml"
    )
    assert b"ecology" in sheet


def test_parquet_is_offered_only_where_it_is_installed(client, project, monkeypatch):
    assert 'value="parquet"' in client.get("/exports").text
    file = client.get(f"{finished(client, project, format='parquet')}/file")
    assert "zones-gold.parquet" in file.headers["Content-Disposition"]
    assert file.data.startswith(b"PAR1")
    monkeypatch.setitem(sys.modules, "pyarrow", None)
    for address in ("/exports", "/releases"):
        assert "parquet" not in client.get(address).text.lower().replace("gold.parquet", "")
    reply = client.post("/exports", data={"scheme": "zones", "format": "parquet"})
    assert reply.status_code == 400
    assert ".[parquet]" in reply.text
