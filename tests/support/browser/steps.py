"""What a lead does on the pages around the desk, click by click."""

import json
import re

from playwright.sync_api import expect

from tests.support.studies import PASSWORD


def go(page, place):
    """By the bar, where most places are in the menu of their stage."""
    bar = page.get_by_role("navigation", name="Main")
    bar.wait_for()
    link = page.locator("a", has_text=re.compile(f"^{place}"))
    if (menu := bar.locator("details:not([open])", has=link)).count():
        menu.locator("summary").click()
    bar.locator(link).click()


def unfold(page, summary):
    page.locator("summary", has_text=summary).click()


def choose_labels(page, *titles, own=None, part=False):
    """Answer a new project's first question. `own` is a scheme's name and its labels."""
    for title in titles:
        page.get_by_label(title).check()
    if own:
        unfold(page, "Use labels of your own")
        page.get_by_label("Name of the scheme").fill(own[0])
        page.get_by_label("Labels, with commas").fill(own[1])
    if part:
        page.get_by_label("Only a part").check()
    page.get_by_role("button", name="Continue").click()


def join(page, link, name=None):
    page.goto(link)
    if name:
        page.get_by_label("Name").fill(name)
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_role("button", name="Log out")).to_be_visible()
    return page


def set_up(server, page):
    return join(page, server.said(r"create the lead: (\S+)\s"), "lead")


def upload(lead, files):
    go(lead, "Papers")
    lead.get_by_label("Files", exact=True).set_input_files(files)
    expect(lead.get_by_text(f"{len(files)} papers came in.")).to_be_visible()


def invite(lead, name, page):
    go(lead, "People")
    lead.get_by_label("Name").fill(name)
    lead.get_by_role("button", name="Invite").click()
    return join(page, lead.get_by_label("Invitation link").input_value())


def assign(lead, paper, name, scheme, mode):
    go(lead, "Papers")
    lead.get_by_role("checkbox", name=paper, exact=True).check()
    form = lead.locator("form", has=lead.get_by_role("button", name="Assign"))
    for field, value in (("person", name), ("scheme", scheme), ("mode", mode)):
        form.locator(f"select[name={field}]").select_option(value)
    with lead.expect_navigation():
        form.get_by_role("button", name="Assign").click()


def choose_scheme(lead, title):
    tab = lead.get_by_role("navigation").get_by_role("link", name=title)
    tab.click()
    expect(tab).to_have_attribute("aria-current", "page")


def download_gold(lead, scheme_title):
    """The exported rows by item."""
    go(lead, "Export")
    choose_scheme(lead, scheme_title)
    lead.get_by_label("Format").select_option("jsonl")
    lead.get_by_role("button", name="Export", exact=True).click()
    with lead.expect_download(timeout=90_000) as download:
        lead.get_by_role("link", name="Download").click(timeout=90_000)
    rows = map(json.loads, download.value.path().read_text("utf-8").splitlines())
    return {row["item"]: row for row in rows}
