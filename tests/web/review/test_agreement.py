import json
import subprocess
import sys
from io import BytesIO

import lxml.html
import pytest

from annotator.services.core.blindness import has_seen
from annotator.services.core.papers import list_papers
from annotator.services.schemes.scheme_editing import draft_of, save_scheme
from annotator.services.study.assignments import assign
from annotator.worker.runner import run_waiting_jobs
from tests.support.agreement.projects import STATEMENT, label_blind
from tests.support.studies import add_person, bring_in_text, give_labels, run


@pytest.fixture
def study(project, paper, ann):
    label_blind(project, paper, ann, add_person(project, "ben"))


@pytest.fixture
def visit(project, client):
    """Opens a page as the lead, and again once its job is done, as the waiting page does."""

    def opened(address, status=200):
        waiting = client.get(address, follow_redirects=True)
        run_waiting_jobs(project)
        reply = client.get(waiting.request.url)
        assert reply.status_code == status
        return lxml.html.fromstring(reply.text, base_url=reply.request.full_path)

    return opened


def words(element):
    return " ".join(element.text_content().split())


def link(page, text):
    return page.xpath("//a[normalize-space() = $text or @aria-label = $text]/@href", text=text)[0]


def cell(page):
    return page.xpath("//*[@id='confusion']//tbody/tr[1]/td[2]/a/@href")[0]


def test_the_figure_says_that_it_is_from_after_a_merge(project, lead, study, visit):
    assert "was merged" not in words(visit("/agreement"))
    draft = draft_of(project, "zones")
    draft.remove("aim", "own")
    save_scheme(project, lead, "zones", draft.text, 1, {"aim": "own"})
    assert "figure is from after AIM was merged into OWN." in words(visit("/agreement"))


def test_an_empty_project_says_what_to_do(visit):
    assert "Give a paper to two people" in words(visit("/agreement"))


def test_the_page_opens_with_the_answer_and_a_cell_opens_its_sentences(study, visit):
    page = visit("/agreement")
    assert words(page.get_element_by_id("statement")) == STATEMENT
    (unit,) = visit(cell(page)).xpath("//article")
    assert "That survey could not separate light from noise. AIM ann OWN ben" in words(unit)


def test_every_link_of_the_report_works(study, visit, client):
    for address in set(visit("/agreement").xpath("//*[@class='report']//a/@href")):
        if "/units" in address:
            assert words(visit(address).find(".//h1"))[0].isdigit()
        elif not address.startswith("#"):
            assert "attachment" in client.get(address).headers["Content-Disposition"]


def test_a_citation_is_marked_in_its_sentence(project, paper, ann, visit):
    for person, label in ((ann, "PUse"), (add_person(project, "ben"), "PBas")):
        assign(project, [paper], person.name, "citations", blind=True)
        give_labels(project, person, paper, {"c2": label}, "citations", evidence="we use")
    units = visit(cell(visit("/agreement?scheme=citations")))
    assert (units.findtext(".//mark"), units.findtext(".//q")) == ("Okafor (2019)", "We use")


def test_a_report_is_reused_until_the_labels_change(project, paper, ann, study, visit, client):
    first = visit("/agreement")
    assert STATEMENT in client.get("/agreement").text
    give_labels(project, ann, paper, {"s3": "OWN"})
    assert "Work has gone on" in words(visit(first.base_url))
    assert "K = 1.00" in words(visit("/agreement"))


def test_a_filtered_page_shows_the_unfiltered_figure(study, visit):
    page = visit("/agreement?since=2999-01-01&until=&metadata.year=")
    assert words(page.get_element_by_id("statement")) == "K is undefined"
    assert f"Unfiltered: {STATEMENT}" in words(page)
    assert "“soon” is not understood" in words(visit("/agreement?since=soon", 400))
    assert "Did you mean “ann”" in words(visit("/agreement?annotators=anne"))


def test_downloads(study, visit, client):
    page = visit("/agreement")
    file = client.get(link(page, "Download the report")).text
    assert STATEMENT in file
    assert "<h1>Agreement: Argumentative zones</h1>" in file
    assert "ann and ben,4,0.75,0.5" in client.get(link(page, "Each pair of annotators as CSV")).text
    latex = client.get(link(page, "Each pair of annotators as LaTeX")).text
    assert r"ann and ben & 4 & 75\% & .50 \\" in latex


def test_an_uploaded_table_gets_the_same_report_and_filters(visit, client):
    data = b"item,text,x,y,z\n1,<b>One</b>,A,B,A\n2,Two,B,B,B\n"
    sent = client.post("/agreement/tables", data={"table": (BytesIO(data), "mine.csv")})
    page = visit(sent.location)
    assert "K = .25 (n = 2, N = 2, k = 3) not known to be independent" in words(page)
    assert "<b>One</b> A x, z B y" in words(visit(cell(page)))
    action = page.xpath("//details/form/@action")[0]
    assert "K = 1.00" in words(visit(f"{action}?annotators=x&annotators=z"))


def test_a_bad_table_is_named_with_its_cause(visit, client):
    data = b"item,annotator,label\n1,x,A\n1,x,B\n"
    sent = client.post("/agreement/tables", data={"table": (BytesIO(data), "mine.csv")})
    assert "mine.csv: one annotator labels an item twice" in words(visit(sent.location))


def test_annotators_cannot_see_it(study, visit, client_of):
    page, theirs = visit("/agreement"), client_of("ann")
    for address in ("/agreement", page.base_url, cell(page), link(page, "Download the report")):
        assert theirs.get(address).status_code == 403


def test_a_blind_lead_gets_nothing_of_the_paper_until_they_confirm(
    project, paper, lead, ann, study, visit, client
):
    before = visit("/agreement")
    sentences = client.get(cell(before)).location
    run_waiting_jobs(project)
    assign(project, [paper], "lead", "citations", blind=True)
    downloads = [link(before, "Download the report"), link(before, "Each label as CSV")]
    for address in (before.base_url, cell(before), sentences, *downloads):
        assert "You are still blind here" in words(visit(address, 403))

    label_blind(project, bring_in_text(project, "wrens"), ann, add_person(project, "cat"))
    page = visit("/agreement")
    assert STATEMENT in words(page)
    assert "leaves out 1 paper that you are still labelling blind" in words(page)
    assert "robins" not in words(page) + words(visit(link(page, STATEMENT)))
    assert "Leaves out 1 paper" in client.get(link(page, "Each label as CSV")).text

    form = visit(link(page, "give up your blindness"), 403).xpath("//main//form")[0]
    confirmed = client.post(form.action, data=dict(form.form_values()))
    assert "N = 8" in words(visit(confirmed.location))


def test_sentences_count_as_a_sight_of_others_labels_and_figures_do_not(
    project, lead, study, visit
):
    def seen():
        with project.database.read() as session:
            return has_seen(session, lead.id, list_papers(project)[0].id)

    page = visit("/agreement")
    assert not seen()
    visit(cell(page))
    assert seen()


def test_a_leads_change_after_looking_does_not_move_the_figure(project, paper, lead, ann, client):
    label_blind(project, paper, lead, ann)
    client.post("/look", data={"paper": list_papers(project)[0].id})
    give_labels(project, lead, paper, {"s3": "OWN"})
    report = json.loads(run(project, "agreement", "--scheme", "zones", "--json").stdout)
    assert report["statement"] == STATEMENT


def test_the_pages_load_no_numerical_library(project):
    code = (
        "import sys, pathlib; from annotator.web.app import create_app;"
        "from annotator.services.admin.project_folder import open_project;"
        "create_app(open_project(pathlib.Path(sys.argv[1]))); sys.exit('scipy' in sys.modules)"
    )
    assert subprocess.run([sys.executable, "-c", code, project.folder], check=False).returncode == 0
