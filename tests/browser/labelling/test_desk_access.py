"""The desk for everyone: screen readers, both themes, small screens and fingers."""

from itertools import pairwise

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from annotator.domain.suggestion import Guess, Suggestion
from annotator.services.learner.training import train_scheme
from annotator.services.schemes.ready_made import copy_ready_made
from tests.support.browser.desk import Desk, give, history, in_both_browsers, suggest
from tests.support.studies import add_person, bring_in_text, give_labels

SCREENS = {
    "small laptop": {"viewport": {"width": 1280, "height": 620}},
    "200% zoom": {"viewport": {"width": 640, "height": 360}, "device_scale_factor": 2},
    "tablet": {"viewport": {"width": 768, "height": 1024}, "has_touch": True, "is_mobile": True},
}


def findings(page):
    found = Axe().run(page).response["violations"]
    return [
        (each["id"], node["target"], node["failureSummary"])
        for each in found
        for node in each["nodes"]
        if each["impact"] in ("serious", "critical")
    ]


@pytest.mark.parametrize(("scheme", "theme"), [("zones", "light"), ("citations", "dark")])
def test_axe_finds_nothing_serious(project, paper, sit, scheme, theme):
    train_scheme(project, scheme)
    desk = sit(scheme=scheme, blind=False, color_scheme=theme)
    desk.suggestion()
    desk.press("1", "u", "5", "Home")
    desk.saved()
    assert findings(desk.page) == []
    for key, shows in (
        ("g", "#guideline .jumps"),
        ("h", "#tree .step"),
        ("/", "#search-words"),
        ("?", "#keys"),
        ("q", "#ask"),
        ("Shift+M", "#mend"),
        ("Shift+H", "#hand-in"),
    ):
        desk.press(key)
        expect(desk.page.locator(shows)).to_be_visible()
        assert findings(desk.page) == [], key
        desk.press("Escape")
    desk.page.get_by_role("link", name="My work").click()
    expect(desk.page.get_by_role("link", name="Continue")).to_be_visible()
    assert findings(desk.page) == []


def test_a_screen_reader_hears_each_unit_and_its_state(sit):
    desk = sit()
    spoken = desk.page.locator("#spoken")
    desk.press("4")
    expect(spoken).to_contain_text("BACKGROUND given")
    expect(spoken).to_contain_text("Varga (2016) recorded blackbirds")
    desk.press("u")
    expect(spoken).to_contain_text("Unsure")
    desk.press("ArrowUp")
    expect(spoken).to_contain_text("Labelled BACKGROUND")


@pytest.mark.parametrize("screen", SCREENS)
def test_the_page_fits_the_screen(project, sit, screen):
    desk = sit(**SCREENS[screen])
    page = desk.page
    for each in (desk.unit("s1"), desk.status, desk.dropdown, page.locator("#hand-in-button")):
        expect(each).to_be_in_viewport(ratio=0.99)
    overflowing = """() => [...document.querySelectorAll("html, .bar, .sheet, .panel")]
        .filter((each) => each.scrollWidth > each.clientWidth).map((each) => each.className)"""
    assert page.evaluate(overflowing) == []
    press = "tap" if screen == "tablet" else "click"
    getattr(desk.unit("s4"), press)()
    getattr(page.get_by_role("button", name="AIM", exact=True), press)()
    desk.saved()
    assert [label for _, label in history(project, desk.assignment)] == ["aim"]


_CUT_OFF = """(parts) => parts
  .filter((it) => it.scrollWidth > it.clientWidth || it.scrollHeight > it.clientHeight + 1)
  .map((it) => it.textContent)"""


@in_both_browsers
def test_no_chip_or_suggestion_is_cut_off(project, paper, lead, site, sit):
    guesses = (Guess("BACKGROUND", 0.55), Guess("CONTRAST", 0.33))
    why = "“has been shown”, “in recent years”, in the Introduction, near the start of its section"
    suggest(project, paper, [Suggestion("s1", guesses, reasons={"BACKGROUND": why})])
    desk = sit(blind=False)
    parts = desk.page.locator(".panel .chip, #guess, #reason, #second, .palette span, .opinion")
    desk.suggestion()
    assert parts.evaluate_all(_CUT_OFF) == []
    desk.choose("BACKGROUND")
    assert parts.evaluate_all(_CUT_OFF) == []
    desk.saved()

    for name in ("ben", "cat"):
        person = add_person(project, name)
        give(project, name, paper)
        give_labels(project, person, paper, ["CONTRAST"])
    desk.page.context.clear_cookies()
    site.log_in(desk.page, "lead").goto(f"{site.url}/adjudication/zones/{paper}")
    expect(desk.page.locator(".opinion .chip")).to_have_count(3)
    assert parts.evaluate_all(_CUT_OFF) == []


# For each tag, once drawn: how far it juts out of its paragraph, how far it is above its first
# letter, and where it is.
_TAGS = """async (units) => {
  await new Promise((drawn) => requestAnimationFrame(() => requestAnimationFrame(drawn)));
  return units.map((unit) => {
    const tag = getComputedStyle(unit, "::before");
    const frame = getComputedStyle(unit).position === "static" ? unit.closest("p") : unit;
    const corner = frame.getClientRects()[0];
    const left = corner.left + parseFloat(tag.left) + parseFloat(tag.marginLeft);
    const right = left + parseFloat(tag.width);
    const top = corner.top + parseFloat(tag.top) + parseFloat(tag.marginTop);
    const edge = unit.closest("p").getBoundingClientRect().right;
    return { out: right - edge, above: unit.getClientRects()[0].top - top, left, right, top };
  });
}"""


@in_both_browsers
def test_long_tags_stay_on_the_line_and_apart(project, sit):
    sentences = ["Robins sang.", "So did wrens.", "The tits of the dark parks sang much later."]
    desk = sit(bring_in_text(project, "short", [sentences * 2, sentences[2:]]))
    desk.page.keyboard.type("1" * 7)
    desk.saved()
    units = desk.page.locator(".unit")
    units.evaluate_all("(all) => all.forEach((each) => (each.dataset.tag = 'BKG / CTR / OTH ?'))")
    neighbours = 0
    for width in range(340, 460, 20):
        desk.page.set_viewport_size({"width": width, "height": 1600})
        expect(units.last).to_be_in_viewport()
        tags = units.evaluate_all(_TAGS)
        assert all(tag["out"] < 1 and 5 < tag["above"] < 20 for tag in tags)
        for first, second in pairwise(tags):
            if abs(first["top"] - second["top"]) < 5:
                neighbours += 1
                assert first["right"] <= second["left"]
    assert neighbours


def test_a_far_unit_comes_into_view_on_a_phone(project, ann, site, open_page):
    """There a paragraph is twice as high as was guessed before it was laid out."""
    words = "Lit robins sang forty minutes earlier than the robins of the dark parks did. "
    key = bring_in_text(project, "long", [[words] * 10] * 30)
    page = site.log_in(open_page(viewport={"width": 390, "height": 800}), "ann")
    desk = Desk.open(page, site, give(project, "ann", key), "s80")
    page.wait_for_timeout(500)  # it must stay in view while the text settles
    expect(desk.unit("s80")).to_be_in_viewport(ratio=1)


@pytest.mark.thorough
def test_steps_stand_under_their_moves_in_a_small_window(project, sit):
    copy_ready_made(project, "moves", "introduction-moves")
    page = sit(scheme="moves", blind=False, viewport={"width": 800, "height": 600}).page
    expect(page.locator("#palette h3:nth-of-type(2) + button")).to_contain_text("Counter-claim")
    expect(page.locator("#palette h3").nth(1)).to_have_text("Establishing a niche")
    expect(page.get_by_role("button", name="Structure")).to_be_in_viewport(ratio=0.99)
