"""A lead makes a scheme of moves and steps without seeing its file."""

from playwright.sync_api import expect

from annotator.services.core.schemes import get_scheme
from tests.support.browser.steps import go, set_up, unfold

SHEET = (
    "Move\tStep\tPlain name\tDefinition\n"
    "Territory\t1a\tClaiming centrality\tSays that the topic matters.\n"
    "\t1b\tPrevious research\tReviews other work.\n"
    "Niche\t2a\tIndicating a gap\tNames what is unknown.\n"
    "Other\tNone\t\tNone of these.\n"
)


def test_a_scheme_is_pasted_ordered_and_given_a_tree(project, server, open_page):
    page = set_up(server, open_page())
    go(page, "Schemes")
    unfold(page, "Add a scheme")
    page.get_by_label("Name of the scheme").fill("steps")
    page.get_by_label("Labels, with commas").fill(SHEET)
    page.get_by_role("button", name="Make the scheme").click()
    expect(page.get_by_role("row", name="Indicating a gap")).to_contain_text("A gap or an open")

    page.get_by_role("link", name="Edit the scheme").click()
    expect(page.get_by_label("None stands alone")).to_be_hidden()
    page.get_by_label("Each may have several labels").check()
    page.get_by_label("None stands alone").check()
    page.get_by_role("button", name="Move None up").click()
    page.keyboard.press("Enter")
    page.keyboard.press("Enter")
    page.get_by_label("Name of 1b", exact=True).fill("1a")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_role("alert")).to_contain_text("Two labels have the name")
    expect(page.locator("tbody tr").first.get_by_label("None stands alone")).to_be_checked()
    page.get_by_label("Name of 1b", exact=True).fill("1b")
    page.get_by_role("button", name="Save").click()
    expect(page.get_by_text("gets one or more of these 4 labels")).to_be_visible()

    page.get_by_role("link", name="Decision tree").click()
    expect(page.get_by_label("Question 2", exact=True)).to_be_hidden()
    for row, question, yes, no in ((1, "A gap?", "2a", "Question 2"), (2, "Cites?", "1b", "1a")):
        page.get_by_label(f"Question {row}", exact=True).fill(question)
        page.get_by_label(f"If yes to {row}").select_option(label=yes)
        page.get_by_label(f"If no to {row}").select_option(label=no)
    page.get_by_role("button", name="Save").click()
    page.get_by_role("button", name="Put both aside").click()
    unfold(page, "Add a scheme")
    expect(page.get_by_role("button", name="Bring back")).to_have_count(2)

    scheme = get_scheme(project, "steps")
    assert (scheme.names, scheme.labels[0].exclusive) == (("None", "1a", "1b", "2a"), True)
    assert [(step.question, step.yes) for step in scheme.tree] == [
        ("A gap?", "2a"),
        ("Cites?", "1b"),
    ]
