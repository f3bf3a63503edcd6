from zipfile import ZipFile

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from annotator.services.study.scope import draw_sample
from tests.support.browser.steps import go
from tests.support.exporters.studies import labelled_study, read_rows

PATIENCE = 90_000


def check_access(page):
    violations = Axe().run(page).response["violations"]
    assert [each["id"] for each in violations if each["impact"] in ("serious", "critical")] == []


def download(page):
    with page.expect_download(timeout=2 * PATIENCE) as started:
        page.get_by_role("link", name="Download").click(timeout=PATIENCE)
    return started.value.path()


def test_a_lead_describes_papers_exports_them_and_makes_a_release(project, lead, server, open_page):
    labelled_study(project, lead)
    page = server.log_in(open_page(), "lead")
    go(page, "Papers")
    page.get_by_role("link", name="Metadata", exact=True).click()
    page.get_by_label("Discipline of wrens").fill("Zoology")
    page.get_by_role("button", name="Save the column").click()
    expect(page.get_by_text("Saved for 1 paper.")).to_be_visible()
    table = {"name": "facts.csv", "mimeType": "text/csv", "buffer": b"paper;site\nwrens;hedge\n"}
    page.get_by_label("Table", exact=True).set_input_files(table)
    page.get_by_role("button", name="Upload").click()
    expect(page.get_by_role("cell", name="hedge").last).to_be_visible(timeout=PATIENCE)
    page.get_by_role("checkbox", name="doi").uncheck()
    page.get_by_role("button", name="Save the ticks").click()
    expect(page.get_by_text("Saved.")).to_be_visible()
    check_access(page)

    go(page, "Export")
    page.get_by_role("link", name="Argumentative zones").click()
    page.get_by_label("Format").select_option("scixml")
    expect(page.get_by_label("Leave out the papers' text")).to_be_disabled()
    page.get_by_label("Format").select_option("csv")
    page.get_by_text("Only some papers").click()
    page.get_by_label("wrens").check()
    check_access(page)
    page.get_by_role("button", name="Export", exact=True).click()
    header, *rows = download(page).read_text("utf-8").splitlines()
    assert ",year,discipline,site," in header
    assert [(row.split(",")[0], row.split(",")[-2]) for row in rows] == [
        ("wrens/s1", "hedge"),
        ("wrens/s2", "hedge"),
    ]

    page.get_by_role("link", name="Make another").click()
    page.get_by_role("link", name="Releases").click()
    page.get_by_label("Name", exact=True).fill("birds-1")
    page.get_by_role("button", name="Make the release").click()
    expect(page.get_by_label("Data card")).to_contain_text("K = .65", timeout=PATIENCE)
    check_access(page)
    assert "citations/labels-blind.csv" in ZipFile(download(page)).namelist()


def test_a_lead_adds_context_weights_and_another_scheme(project, lead, server, open_page):
    labelled_study(project, lead)
    draw_sample(project, "citations", 4)
    page = server.log_in(open_page(), "lead")
    page.goto(f"{server.url}/exports?scheme=citations")
    page.get_by_text("More columns").click()
    page.get_by_label("Leave out the papers' text").check()
    expect(page.get_by_label("Text before and after")).to_be_disabled()
    page.get_by_label("Leave out the papers' text").uncheck()
    page.get_by_label("Text before and after").select_option("1")
    page.get_by_role("checkbox", name="Argumentative zones").check()
    page.get_by_label("The weight and stratum").check()
    page.get_by_label("Format").select_option("jsonl")
    check_access(page)
    page.get_by_role("button", name="Export", exact=True).click()
    row = read_rows(download(page))[0]
    added = [row[name] for name in ("before", "label_zones", "weight", "stratum")]
    assert added == ["Songbirds sing most around dawn.", "OTHER", 1.0, "all"]
