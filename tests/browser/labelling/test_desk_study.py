"""The desk within a study: the lead's answers, mends and practice."""

from playwright.sync_api import expect
from sqlalchemy import update

from annotator.services.papers.mending import answer_request, list_requests
from annotator.services.review.decisions import decide
from annotator.services.schemes.scheme_editing import add_example
from annotator.services.study.practice_and_pilots import give_out, set_purpose
from annotator.storage.tables.papers import PaperRow
from tests.support.browser.desk import in_both_browsers

pytestmark = in_both_browsers


def test_the_leads_answer_appears_on_the_unit(lead, site, sit, open_page):
    desk = sit()
    desk.press("ArrowDown", "q")
    desk.page.keyboard.type("Is this 1 or 7?")
    desk.click("Send")
    desk.expect_tag("s2", "asked")
    desk.press("End")

    page = site.log_in(open_page(), "lead")
    page.goto(f"{site.url}/inbox")
    expect(page.get_by_role("article")).to_contain_text("recorded blackbirds")
    page.get_by_role("article").get_by_role("link").click()
    expect(page.locator(".sentence.current")).to_contain_text("recorded blackbirds")
    page.go_back()
    page.get_by_label("Answer").fill("See the second principle.")
    page.get_by_role("button", name="Send the answer").click()
    expect(page.get_by_text("They find your answer where they asked")).to_be_visible()
    desk.catch_up()
    desk.click("Read the answer")
    desk.expect_at("s2")
    expect(desk.page.locator("#remarks")).to_contain_text("See the second principle.")


def test_in_the_sample_a_mend_waits_for_the_lead(project, lead, sit):
    with project.database.write() as session:
        session.execute(update(PaperRow).values(in_sample=True))
    desk = sit()
    desk.press("Shift+M")
    desk.page.get_by_label("It goes on in the next sentence").check()
    desk.click("Propose")
    expect(desk.page.locator("#remarks")).to_contain_text("waits for the lead's approval")
    expect(desk.page.locator("#count")).to_have_text("0 of 8")
    [request] = list_requests(project)
    answer_request(project, lead, request.mend.id, approve=True)
    desk.catch_up()
    expect(desk.page.locator("#count")).to_have_text("0 of 7")


def test_practice_gives_each_answer_only_after_the_label(project, paper, lead, sit):
    set_purpose(project, [paper], "practice")
    decide(project, lead, "zones", f"{paper}/s1", "BACKGROUND", reason="Anyone would say so.")
    decide(project, lead, "zones", f"{paper}/s2", "OTHER", reason="It is Varga's work.")
    give_out(project, paper, "zones")
    desk = sit()
    feedback = desk.page.locator("#feedback")
    assert "Anyone would" not in desk.page.content()
    desk.press("3")
    expect(feedback).to_contain_text("Sentence 1 is BACKGROUND, and you gave OWN.")
    expect(feedback).to_contain_text("Anyone would say so.")
    desk.press("7")
    expect(feedback).to_contain_text("1 of 2 right")
    desk.hand_in()


def test_a_changed_guideline_is_announced(project, lead, sit):
    desk = sit()
    desk.press("4")
    desk.saved()
    add_example(project, lead, "zones", "AIM", "We ask why owls hoot.")
    desk.catch_up()
    with desk.page.expect_popup() as popup:
        desk.page.get_by_role("link", name="See what changed").click()
    expect(popup.value.get_by_role("main")).to_contain_text("We ask why owls hoot.")
