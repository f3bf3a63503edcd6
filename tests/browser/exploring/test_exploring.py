import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from annotator.exploring.citation_map import citation_map
from annotator.exploring.map_drawing import draw_map
from annotator.exploring.mentions import find_mentions
from tests.support.browser.steps import go
from tests.support.exploring.corpus import CRITICISM, bring_in_corpus
from tests.support.exploring.papers import CITATIONS, citing, verdicts
from tests.support.servers import wait_for
from tests.support.studies import bring_in

CROWDED = """() => {
  const frame = document.querySelector("svg").getBoundingClientRect();
  const texts = [...document.querySelectorAll("text")];
  const boxes = texts.map((each) => each.getBoundingClientRect());
  return texts.filter((text, index) => {
    const box = boxes[index];
    const room = text.parentNode.querySelector(".link > rect:first-of-type");
    const limit = room?.parentNode === text.parentNode ? room.getBoundingClientRect() : frame;
    const outside = box.left < limit.left || box.right > limit.right || box.bottom > limit.bottom;
    return outside || boxes.slice(0, index).some((other) =>
      box.left < other.right && other.left < box.right &&
      box.top + 2 < other.bottom && other.top + 2 < box.bottom);
  }).map((each) => each.textContent);
}"""


@pytest.mark.parametrize("cards", [None, 80])
def test_no_words_collide_on_a_map_of_eighty_references(open_page, cards):
    names = [f"Wollstonecraft{'m' * (number % 9)} ({1940 + number})" for number in range(80)]
    paper = citing([f"{'Whether lamps matter is moot, ' * 9}says {name}." for name in names])
    labels = {f"c{number + 1}": CITATIONS.names[number % 12] for number in range(80)}
    drawn = citation_map(paper, find_mentions(paper, verdicts(CITATIONS, **labels), None))
    page = open_page()
    page.set_content(draw_map(drawn, cards))
    assert page.locator(".link").count() == 80
    assert page.evaluate(CROWDED) == []


def test_a_lead_finds_a_criticism_and_follows_it_to_the_paper(project, lead, server, open_page):
    bring_in_corpus(project)
    bring_in(project, citing(["Herons came in later."], id="late", title="Herons"))
    page = server.log_in(open_page(), "lead")

    def check():
        assert Axe().run(page).response["violations"] == []

    go(page, "Explore")
    page.get_by_label("Words").fill("herons")
    page.get_by_role("button", name="Search").click()
    page.wait_for_url("**q=herons*")
    wait_for(lambda: page.reload() and page.locator("mark").count())
    page.goto(f"{server.url}/explore")
    check()
    page.get_by_role("button", name="Include them anyway").click()
    expect(page.get_by_role("link", name=CRITICISM)).to_be_visible()
    check()
    for name in ("Citation index", "Varga 2016", "Who criticises", "Reyes 2024", "Summary"):
        page.get_by_role("link", name=name).first.click()
        page.wait_for_load_state()
        check()
    page.get_by_role("link", name=CRITICISM).click()
    expect(page.locator(":target")).to_contain_text(CRITICISM)
