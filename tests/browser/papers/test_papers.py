"""Bringing papers in and mending them, as a lead does."""

import time

import pytest
from playwright.sync_api import expect

from annotator.services.core.papers import list_papers
from annotator.services.papers.mending import mend
from annotator.services.papers.paper_pages import paper_page
from annotator.services.study.assignments import assign
from annotator.worker.runner import run_waiting_jobs
from tests.browser.labelling.test_desk_access import findings
from tests.support.importers.files import write
from tests.support.importers.pdf.printing import printed, prose, running, titled
from tests.support.studies import SENTENCES, add_person, bring_in_text, give_labels, labelled

PATIENCE = 90_000


@pytest.fixture
def page(lead, site, open_page):
    opened = site.log_in(open_page(), "lead")
    opened.goto(f"{site.url}/papers")
    return opened


def press(page, name, said=None):
    page.get_by_role("button", name=name, exact=True).click()
    if said:
        expect(page.get_by_text(said).first).to_be_visible(timeout=PATIENCE)


def select(page, words, collapse=False):
    """Among the tools, as the arrow keys would."""
    page.get_by_label("The sentence").evaluate(
        """(field, [words, collapse]) => {
            const at = field.value.indexOf(words);
            field.focus();
            field.setSelectionRange(at, collapse ? at : at + words.length);
        }""",
        [words, collapse],
    )


def test_a_dropped_folder_comes_in_whole_and_a_bad_file_is_named(lead, server, open_page, tmp_path):
    page = server.log_in(open_page(), "lead")
    page.goto(f"{server.url}/papers")
    folder = {f"in/more/n{n}.txt": f"Note {n} is here." for n in range(60)} | {
        "in/lamps.pdf": printed(running(prose(6)), titled(2)),
        "in/broken.pdf": "%PDF-1.4 and no more",
        "in/.DS_Store": "x",
    }
    drag = {"items": [], "files": [str(write(tmp_path, folder) / "in")], "dragOperationsMask": 1}
    mouse = page.context.new_cdp_session(page)
    for step in ("dragEnter", "dragOver", "drop"):
        mouse.send("Input.dispatchDragEvent", {"type": step, "x": 600, "y": 600, "data": drag})
    expect(page.get_by_text("61 papers came in.")).to_be_visible(timeout=PATIENCE)
    expect(page.locator(".notice.error")).to_contain_text("in/broken.pdf")
    page.locator("tr", has_text="lamps").get_by_role("link").click()
    original = page.request.get(page.get_by_role("link", name="Original").evaluate("a => a.href"))
    assert original.body() == folder["in/lamps.pdf"]


def test_a_table_s_labels_are_mapped_on_the_page(project, page):
    rows = b"paper,sentence,coder,label\np,We aim high.,7,Point\np,We did it.,7,own\n"
    page.get_by_label("Files", exact=True).set_input_files(
        {"name": "t.csv", "mimeType": "text/csv", "buffer": rows}
    )
    expect(page.get_by_text("Reading your papers").first).to_be_visible()
    run_waiting_jobs(project)
    expect(page.get_by_text("Nothing is stored yet")).to_be_visible(timeout=PATIENCE)
    assert (findings(page), list_papers(project)) == ([], [])
    page.get_by_label("Point becomes").select_option("AIM")
    page.get_by_label("The annotator 7 is").fill("Ann")
    press(page, "Import", "Reading your papers")
    run_waiting_jobs(project)
    expect(page.get_by_text("2 labels were added")).to_be_visible(timeout=PATIENCE)
    stored = [(each.annotator, each.label) for each in labelled(project, "p").labels]
    assert stored == [("Ann", "AIM"), ("Ann", "OWN")]


def test_every_kind_of_mend_is_made_on_the_paper_s_page(project, page):
    first = ["🐦 𝔅irds sing. Okafor says so.", "Varga (2016) recorded", "blackbirds.", "Page 2"]
    paper = bring_in_text(project, "robins", [first, SENTENCES[1]])
    ann = add_person(project, "ann")
    assign(project, [paper], "ann", "zones", True)
    give_labels(project, ann, paper, ["BACKGROUND"])
    page.reload()
    page.get_by_role("link", name="On robins").click()

    page.locator("#s1").click()
    select(page, ". Okafor", collapse=True)
    press(page, "Split at the cursor", "Split s1.")
    page.keyboard.press("ArrowDown")
    select(page, "Okafor")
    press(page, "Make it a citation")
    page.get_by_label("Reference", exact=True).select_option("r2")
    press(page, "Add", "Added a citation to s10.")
    page.keyboard.press("ArrowDown")
    press(page, "Join with the next", "Joined s2 and s3.")
    page.get_by_label("The sentence").fill("As Varga (2016) recorded <b>thrushes</b>.")
    page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("Corrected s11.")
    select(page, "Varga")
    press(page, "Move it to the selected words", "Changed the citation c1.")
    assert findings(page) == []
    page.locator("#s4").click()
    page.once("dialog", lambda question: question.accept())
    press(page, "Remove the sentence", "Removed s4.")
    page.get_by_label("Reference", exact=True).select_option("")
    press(page, "Save", "1 citation with no reference")
    page.locator("#s8").click()
    press(page, "Remove", "Removed the citation c3.")
    press(page, "Next: 1 citation with no reference", "Sentence s5")

    press(page, "Exclude Method")
    page.get_by_role("dialog").get_by_label("Reason").fill("Not prose")
    press(page, "Exclude", "Excluded: Not prose")
    press(page, "Edit title and authors")
    page.get_by_role("textbox", name="Title").fill("Lamps")
    press(page, "Save", "Edited the title")
    expect(page.get_by_role("heading", level=1)).to_have_text("Lamps")

    now = paper_page(project, paper)
    assert [each.text for each in now.paper.sentences] == [
        "🐦 𝔅irds sing.",
        "Okafor says so.",
        "As Varga (2016) recorded <b>thrushes</b>.",
    ]
    cited = [(x.text, x.citation.reference, x.citation.kind) for x in now.paper.citations]
    assert cited == [("Okafor", "r2", "name"), ("Varga", "r1", "formal")]
    expect(page.locator(".log > li")).to_have_count(11)

    page.get_by_role("link", name="1 label to review").click()
    assert findings(page) == []
    page.get_by_label("Okafor says so").uncheck()
    press(page, "Move the labels", "No label waits")
    assert [each.unit for each in labelled(project, paper).labels] == ["s9"]


def test_a_click_is_not_lost_while_the_script_is_on_its_way(app, paper, page, monkeypatch):
    answer = app.wsgi_app

    def slowly(environ, start):
        if environ["PATH_INFO"].endswith("mending/editor.js"):
            time.sleep(1)
        return answer(environ, start)

    monkeypatch.setattr(app, "wsgi_app", slowly)
    page.reload()
    page.get_by_role("link", name="On robins").click()
    page.locator("#s1").click()
    expect(page.get_by_label("The sentence")).to_have_value(SENTENCES[0][0])


def test_the_lead_answers_a_request_and_excludes_and_restores_a_paper(project, paper, page):
    ann = add_person(project, "ann")
    assign(project, [paper], "ann", "citations", True)
    mend(project, ann, paper, {"kind": "remove_citation", "citation": "c2"}, "A product's name")
    page.reload()
    assert findings(page) == []
    page.get_by_role("link", name="1 request from annotators").click()
    expect(page.get_by_role("article")).to_contain_text("We use the detector of")
    press(page, "Approve", "Nothing waits")
    page.get_by_role("link", name="Go to the papers").click()
    assert list_papers(project)[0].citations == 2

    page.get_by_label("Tick all papers").check()
    press(page, "Exclude…")
    page.get_by_label("Reason").fill("Retracted")
    press(page, "Exclude them", "Excluded 1 paper")
    page.get_by_role("link", name="Excluded (1)").click()
    expect(page.get_by_role("cell", name="Retracted")).to_be_visible()
    page.get_by_label("Tick all papers").check()
    press(page, "Restore the ticked papers", "Restored 1 paper")
    assert list_papers(project)[0].excluded is None
