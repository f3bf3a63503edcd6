from playwright.sync_api import expect

from tests.support.browser.steps import go

PATIENCE = 60_000
TABLE = (
    "Aufsatz,Satz,Ann,Ann confidence,Bob\n"
    "p1,We propose a parser.,AIM,high,AIM\n"
    "p1,It runs fast.,OWN,low,BASIS\np1,It is new.,OWN,low,OWN\n"
)


def test_the_lead_says_what_columns_are_for_papers_and_for_agreement(lead, server, open_page):
    page = server.log_in(open_page(), "lead")
    go(page, "Papers")
    table = {"name": "mine.csv", "mimeType": "text/csv", "buffer": TABLE.encode()}
    page.get_by_label("Files", exact=True).set_input_files(table)
    page.get_by_label("The column Satz is").select_option("text", timeout=PATIENCE)
    page.get_by_label("The column Aufsatz is").select_option("document")
    page.get_by_role("button", name="Read it this way").click()
    expect(page.get_by_text("0 citations and 6 labels")).to_be_visible(timeout=PATIENCE)
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.get_by_text("6 labels were added")).to_be_visible(timeout=PATIENCE)

    go(page, "Agreement")
    page.get_by_text("Labels made elsewhere").click(timeout=PATIENCE)
    page.get_by_label("Table of labels").set_input_files(table)
    page.get_by_role("button", name="Report on this table").click()
    expect(page.get_by_role("heading", name="mine.csv")).to_be_visible(timeout=PATIENCE)
    expect(page.locator("#statement")).to_contain_text("N = 3, k = 2")
    page.get_by_text("How the table's columns were understood").click()
    page.get_by_label("The column Bob is").select_option("unused")
    page.get_by_role("button", name="Read it this way").click()
    expect(page.get_by_role("alert")).to_contain_text("only one annotator", timeout=PATIENCE)
