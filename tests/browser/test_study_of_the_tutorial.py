"""The tutorial, followed from `annotator open` to its table, by the names that it prints."""

import re
from collections import Counter
from pathlib import Path

from playwright.sync_api import expect

from annotator.services.admin.demo import SAMPLES
from tests.support.browser.desk import Desk
from tests.support.browser.steps import go
from tests.support.browser.tables import downloaded
from tests.support.servers import Server
from tests.support.studies import PASSWORD

TEXT = (Path(__file__).parents[2] / "docs" / "tutorial.md").read_text("utf-8")


class Reader:
    """Takes each control's name from the next bold words, and each message from the next quote."""

    def __init__(self, page):
        self.page, prose = page, " ".join(TEXT.split())
        self.names = iter(re.findall(r"\*\*(.+?)\*\*", prose))
        self.quotes = iter(re.findall(r'"(.+?)"', prose))

    def field(self):
        return self.page.get_by_label(next(self.names))

    def control(self, role):
        return self.page.get_by_role(role, name=next(self.names)).first

    def press(self, *roles):
        for role in roles:
            self.control(role).click()

    def sees_the_message(self):
        expect(self.page.get_by_text(next(self.quotes)).first).to_be_visible()


def set_up(reader):
    reader.field().fill("lead")
    reader.field().fill(PASSWORD)
    reader.press("button", "checkbox", "radio", "button")
    papers = [each for each in SAMPLES.glob("*.md") if each.name != "README.md"]
    with reader.page.expect_file_chooser() as chooser:
        reader.press("button")
    chooser.value.set_files(sorted(papers))
    reader.sees_the_message()
    reader.press("link", "checkbox", "button")
    reader.sees_the_message()
    reader.press("button")


def label(reader):
    """Label the first abstract as the table says and the rest as its last row, and count."""
    page, desk = reader.page, Desk(reader.page)
    rows = re.findall(r"^\| (.+?) \|.+\| `(\w+)` \| `(\d)` \|$", TEXT, re.MULTILINE)
    expect(reader.control("button")).to_be_visible()
    rows += [("", *rows[-1][1:])] * (23 - len(rows))
    for done, (words, _, key) in enumerate(rows):
        expect(page.locator("#count")).to_have_text(f"{done} of 23")
        expect(page.locator(".current:not(.labelled)")).to_contain_text(words)
        desk.press(key)
    reader.sees_the_message()
    desk.saved()
    return Counter(name for _, name, _ in rows)


def test_the_tutorial_leads_to_its_table(open_page, tmp_path, monkeypatch):
    monkeypatch.setenv("BROWSER", "true")  # a program that opens nothing
    with Server(tmp_path / "first-study", "open") as server:
        reader = Reader(page := open_page())
        page.goto(server.said(r"go to (\S+)\s"))
        set_up(reader)
        given = label(reader)

        reader.press("link", "link")
        reader.field().select_option("year")
        reader.press("button")
        *_, whole, _note = downloaded(page, "Labels by year", next(reader.names))
        assert given == {"BACKGROUND": 1, "AIM": 1, "OWN": 21}
        assert [whole[f"{name} (%)"] for name in given] == [4.3, 4.3, 91.3]
        reader.press("link")
        expect(page.locator(".strips svg a")).to_have_count(6)

        menu, place = next(reader.names).split(" → ")
        page.locator("summary", has_text=menu).click()
        go(page, place)
        page.on("dialog", lambda dialog: dialog.accept())
        reader.press("button")
        assert server.process.wait(60) == 0
        assert [*reader.names, *reader.quotes] == []
