"""Uploads and better versions between their reading and the lead's word, and failed jobs."""

from io import BytesIO

import pytest
from lxml import html

from annotator.services.admin.pseudonyms import replace_name
from annotator.services.core import jobs
from annotator.services.core.people import list_people
from annotator.services.papers.mending import mend
from annotator.services.papers.paper_pages import paper_page
from annotator.services.study.assignments import assign, list_assignments
from annotator.web.presenting import waiting_page
from annotator.worker.runner import QUICK_JOBS, SLOW_JOBS, run_waiting_jobs
from tests.support.corpora import corpus
from tests.support.studies import SENTENCES, give_labels, labelled, submit

TABLE = b"document,text,annotator,label\np,We aim high.,Ann,AIM\n"
RESPELT = (
    "# On robins\n\n## Introduction\n\n{}\n\n## 2. Method\n\n{}\n\n### Sites\n\nWe had ten.".format(
        *(" ".join(each).replace("{name}", "robins") for each in SENTENCES)
    ).replace("one recorder", "one re-corder")
)


@pytest.fixture
def upload(project, client):
    def send(address, name, data, **form):
        reply = client.post(address, data={"files": (BytesIO(data), name), **form})
        run_waiting_jobs(project)
        return client.get(reply.location)

    return send


def test_a_waiting_table_outlasts_a_pseudonym_and_its_labels_go_to_it(project, ann, client, upload):
    address = upload("/imports", "t.csv", TABLE).request.path
    assert replace_name(project, "ann", "A1").texts == ["1 upload that waits"]
    submit(client, client.get(address), "Import")
    run_waiting_jobs(project)
    assert [(x.annotator, x.label) for x in labelled(project, "p").labels] == [("A1", "AIM")]
    assert [each.name for each in list_people(project)] == ["A1", "lead"]


def test_a_waiting_version_outlasts_a_pseudonym(project, paper, ann, client, upload):
    effect = upload("/paper-versions", "b.md", RESPELT.encode(), paper=paper)
    replace_name(project, "ann", "A1")
    submit(client, effect, "Replace the paper")
    assert paper_page(project, paper).row.sentences == 9


def test_labels_in_an_excluded_section_outlast_a_better_version(
    project, paper, lead, ann, client, upload
):
    assign(project, [paper], "ann", "zones", True)
    give_labels(project, ann, paper, {"s6": "OWN", "s8": "BASIS"})
    mend(project, lead, paper, {"kind": "exclude_section", "section": 1, "reason": "Later"})
    effect = upload("/paper-versions", "b.md", RESPELT.encode(), paper=paper)
    assert submit(client, effect, "Replace the paper").status_code == 303
    assert [(each.labelled, each.total) for each in list_assignments(project)] == [(0, 4)]
    mend(project, lead, paper, {"kind": "include_section", "section": 1})
    assert [each.label for each in labelled(project, paper).labels] == ["OWN", "BASIS"]
    assert [(each.labelled, each.total) for each in list_assignments(project)] == [(2, 9)]


def test_a_real_pdf_with_an_excluded_section_gives_way_to_its_jats(
    project, lead, ann, client, upload
):
    key = "rsos-PMC4632522"
    upload("/imports", f"{key}.pdf", corpus("papers", "pdf", f"{key}.pdf").read_bytes())
    assign(project, [key], "ann", "zones", True)

    def methods():
        sections = paper_page(project, key).paper.sections
        return next(n for n, each in enumerate(sections) if "Material and methods" in each.title)

    everything = {each.id: "OWN" for each in paper_page(project, key).paper.sentences}
    give_labels(project, ann, key, everything)
    mend(project, lead, key, {"kind": "exclude_section", "section": methods(), "reason": "Later"})
    hidden = len(everything) - len(labelled(project, key).labels)
    jats = corpus("papers", "jats", f"{key}.xml").read_bytes()
    submit(client, upload("/paper-versions", "b.xml", jats, paper=key), "Replace the paper")
    before = len(labelled(project, key).labels)
    mend(project, lead, key, {"kind": "include_section", "section": methods()})
    back, page = len(labelled(project, key).labels) - before, paper_page(project, key)
    assert back >= 0.9 * hidden > 0
    assert before + back + page.kept == len(everything)


def test_a_failed_replacement_leads_back_to_the_paper(paper, client, upload):
    page = html.fromstring(upload("/paper-versions", "b.pdf", b"%PDF-", paper=paper).text)
    [address] = page.xpath("//a[.='Back to the paper']/@href")
    assert "Replace by a better version" in client.get(address).text


@pytest.mark.parametrize("kind", SLOW_JOBS | QUICK_JOBS)
def test_every_failed_job_leads_back_to_a_page(project, paper, lead, app, client, kind):
    job = jobs.begin(project, lead, kind, {"paper": paper})
    with app.test_request_context():
        page = html.fromstring(waiting_page(job, "Working"))
    [address] = page.xpath("//main//a[starts-with(., 'Back to')]/@href")
    assert client.get(address, follow_redirects=True).status_code == 200
