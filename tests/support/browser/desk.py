"""Driving the labelling page as an annotator does, and reading what reached the database."""

import re
from dataclasses import replace

import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from annotator.domain.paper import Citation, Paragraph, Reference, Section, Sentence
from annotator.services.core.papers import paper_named
from annotator.services.core.people import user_named
from annotator.services.labelling.suggestions import dump_suggestions
from annotator.services.study.assignments import assign, find_assignment
from annotator.storage.tables.labels import Event
from annotator.storage.tables.learning import StoredSuggestions
from annotator.storage.tables.papers import UnitRow
from tests.support.studies import bring_in, small_paper

expect.set_options(timeout=60_000)

in_both_browsers = pytest.mark.parametrize("browser", ["chromium", "firefox"], indirect=True)

# Where some words stand on the screen: a point in their first letter and one in their last.
_ENDS = """(paper, words) => {
  const holder = [...paper.querySelectorAll("p")].find((each) => each.textContent.includes(words));
  holder.scrollIntoView({ block: "nearest" });
  const box = (at) => {
    const walker = document.createTreeWalker(holder, NodeFilter.SHOW_TEXT);
    while (walker.nextNode().length <= at) at -= walker.currentNode.length;
    const range = new Range();
    range.setStart(walker.currentNode, at);
    range.setEnd(walker.currentNode, at + 1);
    const { x, y, width, height } = range.getBoundingClientRect();
    // Whole pixels: Chromium selects nothing if a drag starts on a fraction at a letter's middle.
    return [x + width / 2, y + height / 2].map(Math.floor);
  };
  const start = holder.textContent.indexOf(words);
  return [box(start), box(start + words.length - 1)];
}"""


def give(project, name, paper, scheme="zones", blind=True):
    """Assign a paper, and give the assignment's id."""
    assign(project, [paper], name, scheme, blind=blind)
    with project.database.read() as session:
        ids = user_named(session, name).id, paper_named(session, paper).id
        return find_assignment(session, *ids, scheme).id


def suggest(project, paper, suggestions, scheme="zones", training=1):
    """Store suggestions as a training would."""
    with project.database.write() as session:
        where = {"paper_id": paper_named(session, paper).id, "scheme": scheme, "source": "full"}
        json = dump_suggestions(suggestions)
        session.merge(
            StoredSuggestions(**where, training_id=training, model="default", saw=[], json=json)
        )


def bring_in_range(project):
    """A paper whose citations c1 to c4 are the range [3–6], and c5 is [7]."""
    cited = tuple(Citation(f"c{n - 2}", 11, 16, f"r{n}") for n in range(3, 7))
    sentences = (
        Sentence("s1", "Birds sing [3–6].", cited),
        Sentence("s2", "Owls hoot [7].", (Citation("c5", 10, 13, "r7"),)),
    )
    references = tuple(Reference(f"r{n}", f"Work {n}.", label=str(n)) for n in range(3, 8))
    sections = (Section("Text", (Paragraph(sentences),)),)
    paper = replace(small_paper("range"), sections=sections, references=references)
    return bring_in(project, paper)


def history(project, assignment):
    """Every event of an assignment in order, as its unit's key and its label's id."""
    return [(key, event.label) for key, event in events(project, assignment)]


def events(project, assignment):
    query = select(UnitRow.key, Event).join(UnitRow).where(Event.assignment_id == assignment)
    with project.database.read() as session:
        return session.execute(query.order_by(Event.id)).all()


class Desk:
    """`Desk(page)` wraps a page that is on its way to the desk, such as after a click on Start."""

    def __init__(self, page):
        self.page = page
        self.status, self.hint = page.locator("#saving"), page.locator("#hint")
        self.dropdown, self.evidence = page.locator("#label"), page.locator("#evidence")
        self.notices, self.dialog = page.locator("#notices"), page.locator("dialog[open]")
        self.place = page.locator("#place")
        self.ready()
        found = re.search(r"/desk/(\d+)", page.url)  # adjudication has none
        self.assignment = found and int(found.group(1))

    @classmethod
    def open(cls, page, server, assignment, anchor=""):
        page.goto(f"{server.url}/desk/{assignment}{anchor and '#' + anchor}")
        return cls(page)

    def ready(self):
        expect(self.page.locator("#desk[data-ready]")).to_be_attached()

    def press(self, *keys):
        for key in keys:
            self.page.keyboard.press(key)

    def click(self, name):
        """A button whose name starts so. Most end with their key."""
        within = self.dialog if self.dialog.count() else self.page
        within.get_by_role("button", name=name).first.click()

    def unit(self, key):
        return self.page.locator(f'[data-unit$="/{key}"]')

    def expect_at(self, key):
        expect(self.unit(key).and_(self.page.locator(".current"))).to_be_attached()

    def expect_tag(self, key, tag):
        expect(self.unit(key)).to_have_attribute("data-tag", tag)

    def choose(self, label):
        """By the dropdown, which stays on the unit."""
        self.dropdown.select_option(label)

    def type_evidence(self, words):
        self.evidence.fill(words)
        self.evidence.press("Enter")

    def ends_of(self, words):
        return self.page.locator("#paper").evaluate(_ENDS, words)

    def drag_over(self, words):
        first, last = self.ends_of(words)
        self.page.mouse.move(*first)
        self.page.mouse.down()
        self.page.mouse.move(*last, steps=3)
        self.page.mouse.up()

    def suggestion(self):
        """The label suggested for the current unit, once there is one."""
        return self.page.locator("#guess .chip").inner_text(timeout=90_000)

    def catch_up(self):
        """Ask for news now, as coming back to the window does."""
        self.page.evaluate("dispatchEvent(new Event('focus'))")

    def saved(self):
        expect(self.status).to_have_text("All saved")

    def hand_in(self):
        self.page.locator("#hand-in-button").click()
        self.page.locator("#confirm-hand-in").click()
        expect(self.page.get_by_text("You handed in")).to_be_visible()
