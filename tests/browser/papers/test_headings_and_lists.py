"""Mending headings and pasting a reference list, as a lead does."""

from playwright.sync_api import expect

from tests.browser.papers.test_papers import page, press, select  # noqa: F401
from tests.services.papers.test_outline_mends import LIST, PAPER
from tests.support.studies import bring_in


def test_a_lead_mends_headings_and_pastes_a_list(project, site, page):  # noqa: F811
    page.goto(f"{site.url}/papers/paper?key={bring_in(project, PAPER)}")
    page.locator("#s2").click()
    select(page, "1 Introduction")
    press(page, "Make it a heading", "Made “1 Introduction” a heading of level 1")
    for button, choice, said in [
        (
            "Change the heading were fixed",
            "Ordinary text",
            "Made the heading “were fixed” ordinary",
        ),
        ("Change this example", "A heading of level 3", "Made “2.1 Court rolls” a heading"),
        ("Change the heading 2.1 Court rolls", "A heading of level 2", "from level 3 to 2"),
    ]:
        press(page, button)
        page.get_by_label("It is").select_option(label=choice)
        press(page, "Save", said)
    expect(page.locator("#paper h3")).to_have_text("2.1 Court rolls")
    press(page, "Paste a reference list")
    page.get_by_role("textbox", name="References").fill(LIST)
    press(page, "Add the references", "Added 2 references and linked 2 citations")
    expect(page.locator(".references [data-id]")).to_have_count(2)
    press(page, "Undo this change", "Undid")
    expect(page.locator("#s7")).to_be_visible()
