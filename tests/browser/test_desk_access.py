"""The desk for everyone: screen readers, both themes, small screens and fingers."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from annotator.services.training import train_scheme
from tests.browser.desk import history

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
