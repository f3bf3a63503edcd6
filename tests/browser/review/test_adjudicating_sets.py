"""The lead settles sets of labels: by toggling and confirming, or by taking one person's."""

from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from annotator.domain.gold import settle
from tests.support.browser.desk import Desk
from tests.support.browser.steps import go
from tests.support.review_sets import label_twice
from tests.support.studies import labelled


def decisions(project, paper):
    gold = settle(labelled(project, paper, "moves"), ["adjudicated"]).gold
    return {
        unit: [
            each.label,
            *((x.label, x.text) for x in (each.evidence.passages if each.evidence else ())),
        ]
        for unit, each in gold.items()
    }


def test_labels_are_toggled_and_confirmed_or_taken_whole(project, lead, paper, site, open_page):
    label_twice(project, paper)
    go(site.log_in(page := open_page(), "lead"), "Adjudication")
    page.get_by_role("link", name="Moves").click()
    page.get_by_role("link", name="Go through them").click()
    desk, verdict, keys = Desk(page), page.locator("#verdict"), page.keyboard
    desk.expect_at("s3")
    expect(page.locator("#opinions q")).to_have_text(
        ["could not", "noise", "could not", "separate"]
    )
    expect(verdict).to_contain_text("People differ on Aim (1 of 2).")

    keys.press("5")
    expect(verdict).to_have_text("Enter settles on: None")
    keys.press("z")
    keys.press("2")
    keys.press("e")
    keys.type("light")
    keys.press("Enter")
    expect(verdict).to_have_text("Enter settles on: Gap Aim")
    expect(desk.status).to_have_text("1 to confirm")
    assert Axe().run(page).violations_count == 0
    assert decisions(project, paper) == {}
    keys.press("Enter")

    desk.expect_at("s5")
    page.locator("#palette").get_by_role("button", name="Method").click()
    page.locator("#label").select_option("Result")
    page.get_by_role("button", name="Confirm").click()
    desk.expect_at("s6")
    keys.press("Shift+Digit2")
    expect(page.locator("#left")).to_have_text("0 to settle")
    expect(desk.status).to_have_text("All saved")
    assert decisions(project, paper) == {
        "s3": ["Gap; Aim", ("Aim", "light"), ("Gap", "could not"), ("Gap", "noise")],
        "s5": ["Method; Result"],
        "s6": ["Result"],
    }

    for _ in range(3):
        keys.press("ArrowUp")
    expect(page.locator("#evidence")).to_have_value("could not … noise")
    page.locator("#evidence").fill("could not … survey")
    keys.press("Enter")
    expect(desk.status).to_have_text("All saved")
    assert decisions(project, paper)["s3"][1:] == [
        ("Aim", "light"),
        ("Gap", "could not"),
        ("Gap", "survey"),
    ]
    page.get_by_title("Settle on Gap", exact=True).click()
    expect(desk.status).to_have_text("All saved")
    assert decisions(project, paper)["s3"] == ["Gap", ("Gap", "could not"), ("Gap", "noise")]
