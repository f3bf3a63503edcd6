"""A PDF's pages, their marks, and the page numbers of exports and JSON."""

import csv
import io
import json

import numpy as np
import pytest
from PIL import Image

from annotator.services.core.jobs import get_job
from annotator.services.importing import paper_versions
from annotator.services.study.assignments import assign
from annotator.worker.runner import run_waiting_jobs
from tests.support.importers.pdf import printing
from tests.support.printed import LAST, bring_in_pdf, moths_pdf
from tests.support.studies import give_labels, run


def about(client, row):
    answer = client.get(f"/papers/{row.id}/printed").json
    return answer, f"/papers/{row.id}/printed/{answer['file']}"


def mend(client, **edit):
    reply = client.post("/api/v1/mends", json={"paper": "moths", "edit": edit, "revision": None})
    assert reply.status_code == 200, reply.text


def test_on_a_turned_and_cropped_page_the_marks_cover_the_ink_and_little_else(project, client):
    _, pages = about(client, bring_in_pdf(project))
    picture = Image.open(io.BytesIO(client.get(f"{pages}/2/picture?width=700").data))
    assert picture.size == (800, 752)
    ink = np.asarray(picture.convert("L")) < 128
    marked = np.zeros_like(ink)
    for marks in client.get(f"{pages}/2/marks").json.values():
        for left, top, width, height in np.array(marks) * (picture.size * 2):
            marked[int(top) : int(top + height) + 1, int(left) : int(left + width) + 1] = True
    assert (ink & marked).sum() > 0.98 * ink.sum()
    assert marked.mean() < 0.25


def test_pages_are_for_those_who_may_see_the_paper(project, paper, ann, client, client_of):
    row = bring_in_pdf(project)
    _, pages = about(client, row)
    addresses = [f"/papers/{row.id}/printed", f"{pages}/1/marks", f"{pages}/1/picture"]
    anns = client_of("ann")
    assert [anns.get(each).status_code for each in addresses] == [404] * 3
    assign(project, ["moths"], "ann", "zones", blind=True)
    assert [anns.get(each).status_code for each in addresses] == [200] * 3
    for missing in ("0/picture", "4/marks"):
        assert anns.get(f"{pages}/{missing}").status_code == 404
    assert "no PDF" in client.get("/papers/1/printed").text
    assert "Printed page" not in client.get(f"/papers/paper?key={paper}").text


def test_a_paper_stored_without_pages_has_them_also_after_mending(project, client):
    row = bring_in_pdf(project, with_pages=False)
    *others, last = client.get("/api/v1/papers/moths").json["sentences"]
    assert (last["text"], last["page"], others[0]["page"], others[-1]["page"]) == (LAST, 3, 1, 2)
    key = last["id"].removeprefix("moths/")
    assert about(client, row)[0]["units"][key] == 3
    mend(client, kind="split", sentence=key, at=LAST.index("and they"))
    halves = client.get("/api/v1/papers/moths").json["sentences"][-2:]
    assert [each["page"] for each in halves] == [3, 3]
    marks = client.get(f"{about(client, row)[1]}/3/marks").json
    first, second = (marks[each["id"].removeprefix("moths/")][0] for each in halves)
    assert key not in marks
    assert first[0] + first[2] == pytest.approx(second[0], abs=0.015)


def test_an_excluded_section_is_printed_but_has_no_marks(project, client):
    row = bring_in_pdf(project)
    before, pages = about(client, row)
    edit = {"kind": "exclude_section", "section": 0, "reason": "Not wanted"}
    client.post("/api/v1/mends", json={"paper": "moths", "edit": edit, "revision": row.revision})
    gone = before["units"].keys() - about(client, row)[0]["units"].keys()
    assert gone == {"s1", "s2", "s3", "s4"}
    assert gone.isdisjoint(client.get(f"{pages}/1/marks").json)


def test_a_better_version_brings_its_own_pages_or_none(project, lead, client):
    def replace_by(name, data):
        job = paper_versions.submit_files(project, lead, "moths", [(name, io.BytesIO(data))])
        run_waiting_jobs(project)
        revision = client.get("/api/v1/papers/moths").json["revision"]
        paper_versions.confirm(project, lead, get_job(project, job.id), revision)
        return client.get("/api/v1/papers/moths").json["sentences"][-1]

    row = bring_in_pdf(project)
    _, earlier = about(client, row)
    story = [*printing.running(printing.prose(2)), printing.text(LAST)]
    last = replace_by("short.pdf", printing.printed(story, printing.titled(2)))
    assert (last["text"], last["page"]) == (LAST, 1)
    assert len(about(client, row)[0]["sizes"]) == 1
    assert client.get(f"{earlier}/1/picture").status_code == 404
    assert "page" not in replace_by("moths.txt", LAST.encode())
    assert client.get(f"/papers/{row.id}/printed").status_code == 404


@pytest.mark.parametrize(("metadata", "column"), [({}, "page"), ({"page": "7-9"}, "pdf_page")])
def test_exports_end_with_the_page_and_rebuild_keeps_it(
    project, paper, lead, tmp_path, metadata, column
):
    row = bring_in_pdf(project, with_pages=False, metadata=metadata)
    assign(project, ["moths", paper], "lead", "zones", blind=False)
    give_labels(project, lead, "moths", {"s1": "AIM", f"s{row.sentences}": "OWN"})
    give_labels(project, lead, paper, ["AIM"])
    bare, rebuilt, copy = (tmp_path / x for x in ("bare.csv", "rebuilt.jsonl", "moths.pdf"))
    run(project, "export", "--scheme", "zones", "--what", "labels", "--no-text", "-o", bare)
    rows = list(csv.DictReader(bare.read_text("utf-8-sig").splitlines()))
    assert list(rows[0])[-1] == column
    assert sorted(each[column] for each in rows) == ["", "1", "3"]
    if metadata:
        assert {each["page"] for each in rows} == {"", "7-9"}
        return
    copy.write_bytes(moths_pdf())
    run(project, "rebuild", bare, copy, "-o", rebuilt, status=1)
    last = json.loads(rebuilt.read_text("utf-8").splitlines()[-1])
    assert (last["text"], last["page"]) == (LAST, 3)
    assert json.loads(run(project, "inspect", rebuilt, "--json").stdout)["metadata"] == {}


def test_inspect_and_the_api_give_the_same_pages_and_warnings(project, client, tmp_path):
    bring_in_pdf(project)
    (tmp_path / "moths.pdf").write_bytes(moths_pdf())
    read = json.loads(run(project, "inspect", tmp_path / "moths.pdf", "--json").stdout)
    stored = client.get("/api/v1/papers/moths").json
    assert read["warnings"] == stored["warnings"] == ["No reference list."]
    assert read["sentences"] == stored["sentences"]
    assert {each["page"] for each in read["sentences"]} == {1, 2, 3}
