import csv

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from tests.support.browser.steps import go
from tests.support.results import add_two_disciplines


def test_a_lead_compares_two_disciplines_and_reads_the_sentences(project, lead, server, open_page):
    add_two_disciplines(project)
    page = server.log_in(open_page(), "lead")
    go(page, "Results")
    page.get_by_label("Divide by").select_option("discipline")
    page.get_by_role("button", name="Show").click()
    expect(page.locator(".answer")).to_contain_text("bats and birds differ most in OWN")
    assert Axe().run(page).response["violations"] == []

    with page.expect_download() as download:
        page.get_by_role("link", name="CSV").first.click()
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    assert {row["Label"]: float(row["Difference"]) for row in rows}["OWN"] == (15 - 9) / 24

    page.locator("svg a", has_text="CONTRAST in birds").locator("rect").click()
    page.get_by_role("button", name="Include them anyway").click()
    expect(page.locator(".sentences li")).to_have_count(3)
    assert Axe().run(page).response["violations"] == []
    page.get_by_role("link", name="could not separate light").first.click()
    expect(page.get_by_role("heading", name="On robins0")).to_be_visible()
