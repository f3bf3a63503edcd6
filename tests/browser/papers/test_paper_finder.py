from playwright.sync_api import expect

from tests.support.browser.steps import go, unfold
from tests.support.long_lists import fill


def test_words_find_papers_among_too_many_to_list(project, server, open_page):
    fill(project, 105, 2)
    page = server.log_in(open_page(), "lead")
    go(page, "Export")
    page.get_by_text("Only some papers").click()
    ticks = page.locator("#paper-choices input")
    expect(ticks).to_have_count(100)
    page.get_by_label("Find a paper").fill("p99")
    expect(ticks).to_have_count(1)
    ticks.check()
    page.get_by_label("Find a paper").fill("p98")
    page.get_by_label("Find a paper").press("Enter")
    expect(ticks).to_have_count(2)
    expect(page.locator("#paper-choices input:checked")).to_have_value("p99")

    go(page, "Plan")
    unfold(page, "More")
    page.get_by_role("link", name="Pilot and discussion").click()
    page.get_by_label("Find a paper").fill("no such words")
    expect(page.get_by_text("No paper here has those words.")).to_be_visible()
    page.get_by_label("Find a paper").fill("p104")
    expect(page.locator("#paper-choices")).to_have_value("p104")
    page.get_by_role("button", name="Use as a pilot").click()
    expect(page.get_by_text("p104 is now a pilot paper.")).to_be_visible()
