"""Labelling, adjudicating and mending a paper on its own pages."""

import re

from playwright.sync_api import expect

from tests.support.browser.desk import Desk, give, history
from tests.support.printed import LAST, bring_in_pdf


def test_a_paper_is_labelled_adjudicated_and_mended_on_its_pages(
    project, paper, lead, sit, site, open_page
):
    last = f"s{bring_in_pdf(project).sentences}"
    desk = sit("moths")
    page = desk.page

    def mark(key):
        return page.locator(f'[data-first="{key}"]')

    desk.press("Shift+P")
    expect(mark("s1")).to_have_class(re.compile("is-current"))
    mark("s3").click()
    desk.expect_at("s3")
    desk.press("1", "End")
    expect(mark("s3")).to_have_class(re.compile("colour-.*is-labelled"))
    expect(page.locator(".printed-tags b:visible")).to_have_text(["AIM"])
    expect(mark(last)).to_be_in_viewport()
    desk.saved()
    assert history(project, desk.assignment) == [("s3", "aim")]

    Desk.open(page, site, give(project, "ann", paper))  # no PDF
    expect(page.get_by_role("button", name="Printed page")).to_be_hidden()
    expect(page.locator("#printed")).to_be_hidden()

    page = site.log_in(open_page(), "lead")
    page.goto(f"{site.url}/adjudication/zones/moths")
    desk = Desk(page)
    desk.click("Printed page")
    mark("s2").click()
    desk.expect_at("s2")
    expect(mark("s3")).to_have_class(re.compile("is-labelled"))

    page.goto(f"{site.url}/papers/paper?key=moths#{last}")
    expect(mark(last)).to_be_in_viewport()
    page.locator("#words").fill(LAST.replace("frost", "first frost"))
    page.locator("#typed button").first.click()
    expect(mark(last)).to_have_count(0)
    mended = page.locator(".sentence").last.get_attribute("id")
    expect(mark(mended)).to_have_class("is-current")
    page.locator(".sentence").first.click()
    mark("s2").click()
    expect(page.locator("#editor-title")).to_have_text("Sentence s2")
