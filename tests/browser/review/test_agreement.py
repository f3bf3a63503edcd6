from playwright.sync_api import expect

from tests.support.agreement.projects import STATEMENT, label_blind
from tests.support.browser.steps import go
from tests.support.studies import add_person

PATIENCE = 60_000


def test_the_lead_reads_filters_and_downloads_the_report(project, paper, lead, server, open_page):
    label_blind(project, paper, add_person(project, "ann"), add_person(project, "ben"))
    page = server.log_in(open_page(), "lead")
    go(page, "Agreement")
    expect(page.locator("#statement")).to_have_text(STATEMENT, timeout=PATIENCE)

    page.get_by_text("More on the labels").click()
    page.locator("#confusion tbody tr").first.get_by_role("link").last.click()
    expect(page.get_by_role("article")).to_contain_text("That survey", timeout=PATIENCE)
    page.get_by_role("link", name="The agreement report").click()

    page.get_by_text("Filter or group the labels").click()
    page.get_by_label("Grouping").first.select_option("attribution")
    page.get_by_role("button", name="Apply").click()
    expect(page.get_by_label("The answer")).to_contain_text(
        f"Ungrouped: {STATEMENT}", timeout=PATIENCE
    )

    table = {"name": "mine.csv", "mimeType": "text/csv", "buffer": b"item;x;y\n1;A;A\n2;B;B\n"}
    page.get_by_text("Labels made elsewhere").click()
    page.get_by_label("Table of labels").set_input_files(table)
    page.get_by_role("button", name="Report on this table").click()
    expect(page.locator("#statement")).to_contain_text("K = 1.00", timeout=PATIENCE)
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the report").click()
    assert "K = 1.00 (n = 2, N = 2, k = 2)" in download.value.path().read_text("utf-8")
