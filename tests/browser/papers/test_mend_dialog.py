"""Mend text on the desk: telling the lead, mending, and undoing."""

from playwright.sync_api import expect

from annotator.services.accounts.logins import add_user
from annotator.services.papers.mending import list_requests
from annotator.services.papers.paper_pages import paper_page
from tests.support.studies import PASSWORD, bring_in_text

JOINED = [["It has 𝒳 parts. We test it.", "That is all."]]


def test_enter_in_the_message_sends_it_and_changes_nothing(project, sit):
    desk = sit(bring_in_text(project, "joined", JOINED), blind=False)
    desk.press("1", "ArrowUp", "Shift+M")
    desk.page.get_by_label("Message to the lead").fill("This looks odd.")
    desk.press("Enter")
    expect(desk.page.locator("#remarks")).to_contain_text("This looks odd.")
    expect(desk.page.locator("#count")).to_have_text("1 of 2")
    assert [each.mend.note for each in list_requests(project)] == ["This looks odd."]
    assert paper_page(project, "joined").log == []


def test_an_annotator_splits_a_sentence_and_undoes_it_with_its_label(project, sit):
    desk = sit(bring_in_text(project, "joined", JOINED), blind=False)
    desk.press("1", "ArrowUp", "Shift+M")
    desk.page.get_by_label("This is two sentences").check()
    desk.click("Mend")
    expect(desk.page.locator("#count")).to_have_text("0 of 3")
    expect(desk.page.locator(".current")).to_have_text("It has 𝒳 parts.")
    expect(desk.page.locator("#remarks")).to_contain_text("you gave AIM")
    desk.click("Undo the mend")
    expect(desk.page.locator("#count")).to_have_text("1 of 2")
    desk.expect_at("s1")
    desk.expect_tag("s1", "AIM")


def test_an_annotator_adds_a_missed_citation_and_undoes_it_later(project, sit):
    text = ["Varga (2016) came first.", "Then 🐦 Okafor 2019 did it."]
    desk = sit(bring_in_text(project, "missed", [text]), "citations", blind=False)
    desk.page.mouse.click(*desk.ends_of("did it")[0])
    desk.click("Mend text")
    desk.page.get_by_label("A citation was missed").check()
    desk.page.get_by_label("The citation's words").fill("Okafor 2019")
    desk.click("Mend")
    expect(desk.page.locator("#count")).to_have_text("0 of 2")
    expect(desk.page.locator(".current")).to_have_text("Okafor 2019")
    expect(desk.page.locator("#reference")).to_contain_text("A song detector")
    desk.click("Mend text")
    desk.page.get_by_text("Undo a change of yours").click()
    desk.click("Undo: Added a citation")
    expect(desk.page.locator("#count")).to_have_text("0 of 1")


def test_the_lead_undoes_a_mend_at_once_or_from_the_log(paper, lead, site, open_page):
    page = site.log_in(open_page(), "lead")
    page.goto(f"{site.url}/papers/paper?key={paper}")
    for sentence in ("s1", "s5"):
        page.locator(f"#{sentence}").click()
        page.get_by_role("button", name="Join with the next").click()
        expect(page.locator("#said")).to_contain_text(f"Joined {sentence}")
    page.get_by_role("button", name="Undo this change").click()
    expect(page.locator("#s5.current")).to_be_visible()
    page.get_by_role("button", name="Undo: Joined s1 and s2").click()
    expect(page.locator(".sentence")).to_have_count(8)


def test_a_double_click_on_an_invitations_button_sends_it_once(project, lead, site, open_page):
    page, posts = open_page(), []
    page.on("request", lambda each: each.method == "POST" and posts.append(each.url))
    page.goto(f"{site.url}/join/{add_user(project, 'ann', 'annotator')}")
    page.get_by_label("Password").fill(PASSWORD)
    page.get_by_role("button", name="Continue").dblclick(delay=20)
    expect(page.get_by_role("button", name="Log out")).to_be_visible()
    assert len(posts) == 1
