"""Setting up and changing a study in a real browser."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from annotator.services.admin.demo import SAMPLES
from annotator.services.study.practice_and_pilots import set_purpose
from annotator.services.study.rounds import ask_again
from tests.support.browser.desk import Desk
from tests.support.browser.steps import choose_labels, unfold
from tests.support.plans import ZONES, add_papers, finish, make_practice, start_zones, work_of
from tests.support.studies import PASSWORD, labelled


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def join(page, link):
    page.goto(link)
    page.get_by_label("Password").fill(PASSWORD)
    return page


def test_four_steps_lead_from_a_new_project_to_the_first_label(project, server, open_page):
    page = join(open_page(), server.said(r"(http\S+/join/\w+)"))
    page.get_by_label("Name").fill("lead")
    press(page, "Continue")
    choose_labels(page, "Argumentative zones")
    page.get_by_label("Files", exact=True).set_input_files(sorted(SAMPLES.glob("*-*.md"))[:3])
    expect(page.get_by_text("3 papers came in")).to_be_visible()

    page.get_by_role("link", name="Next: invite people").click()
    page.get_by_label("Name").fill("ann")
    press(page, "Invite")
    link = page.get_by_label("Invitation link").input_value()

    page.get_by_role("link", name="Next: check the plan").click()
    expect(page.locator("#outlook")).to_contain_text("1 of your 3 papers")
    expect(page.get_by_label("of the papers at random")).to_be_hidden()
    unfold(page, "More")
    page.get_by_label("of the papers at random").fill("50")
    page.keyboard.press("Tab")
    expect(page.locator("#outlook")).to_contain_text("2 of your 3 papers")
    page.get_by_label("People on each paper").press("Enter")
    expect(page.get_by_text("The plan is saved")).to_be_visible()
    assert work_of(project) == []
    press(page, "Start the study")
    expect(page.get_by_text("The study has started")).to_be_visible()

    hers = join(open_page(), link)
    press(hers, "Continue")
    hers.get_by_role("link", name="Start", exact=True).click()
    desk = Desk(hers)
    desk.press("1")
    desk.saved()
    page.get_by_role("link", name="Dashboard").click()
    expect(page.locator(".answer")).to_contain_text("is done: 1 of")


def test_the_outlook_follows_the_fields_that_going_back_restores(project, lead, site, open_page):
    add_papers(project, 4)
    page = site.log_in(open_page(), "lead")
    page.goto(f"{site.url}/plan?more=1")
    page.get_by_label("of the papers at random").fill("75")
    page.keyboard.press("Tab")
    expect(page.locator("#outlook")).to_contain_text("3 of your 4 papers")
    page.goto(f"{site.url}/papers")
    page.go_back()
    expect(page.get_by_label("of the papers at random")).to_have_value("75")
    expect(page.locator("#outlook")).to_contain_text("3 of your 4 papers")


def test_the_lead_splits_a_label_and_the_annotator_is_told(project, lead, ann, site, open_page):
    [paper] = add_papers(project, 1)
    start_zones(project, [ann])
    finish(project, ann, paper)
    page = site.log_in(open_page(), "lead")
    page.goto(f"{site.url}/schemes/zones")
    page.get_by_role("link", name="Change BASIS").click()
    page.get_by_label("The parts").fill("USES\nAGREES")
    press(page, "Split")
    expect(page.get_by_text("BASIS was given 2 times")).to_be_visible()
    press(page, "Save the change")
    expect(page.get_by_role("link", name="Change AGREES")).to_be_visible()
    assert len(labelled(project, paper).labels) == 6

    hers = site.log_in(open_page(), "ann")
    hers.get_by_role("link", name="See what changed").click()
    expect(hers.get_by_text("What was labelled BASIS needs a new label")).to_be_visible()
    press(hers, "I have read this")
    expect(hers.get_by_label("Next")).to_contain_text("6 of 8")


@pytest.mark.parametrize("theme", ["light", "dark"])
def test_the_leads_pages_are_accessible_and_fit_a_phone(project, lead, ann, site, open_page, theme):
    add_papers(project, 4)
    make_practice(project, lead, "p0")
    set_purpose(project, ["p1"], "pilot")
    start_zones(project, [lead, ann], pass_mark=0.8, per_paper=2)
    practice = finish(project, ann, "p0", ["OWN", *ZONES[1:]])
    ask_again(project, [finish(project, ann, "p2").id], 7)
    page = open_page(color_scheme=theme, viewport={"width": 390, "height": 800})
    site.log_in(page, "lead")
    paths = ["dashboard", f"people/{ann.id}", "plan", "plan/practice", f"practice/{practice.id}"]
    paths += ["plan/pilot", "plan/rounds", "schemes/zones", "schemes/zones/edit/label?id=aim"]
    for path in paths[theme == "dark" :: 2]:
        assert page.goto(f"{site.url}/{path}").ok
        assert [each["id"] for each in Axe().run(page).response["violations"]] == [], path
        assert page.evaluate("document.documentElement.scrollWidth") <= 390, path


def test_a_reload_neither_cancels_an_invitation_nor_makes_another_token(lead, site, open_page):
    page = site.log_in(open_page(), "lead")
    page.goto(f"{site.url}/people")
    page.get_by_label("Name").fill("ann")
    with page.expect_navigation():
        press(page, "Invite")
    link = page.get_by_label("Invitation link").input_value()
    page.reload()
    assert open_page().goto(link).ok

    page.get_by_title("Your account").click()
    with page.expect_navigation():
        press(page, "Make a token")
    page.reload()
    expect(page.get_by_text("You have 1.")).to_be_visible()
