"""The lead settles disagreements inside the paper, and annotators discuss them there."""

import pytest
from axe_playwright_python.sync_playwright import Axe
from playwright.sync_api import expect

from annotator.domain.gold import settle
from annotator.domain.scope import Scope
from annotator.services.core.schemes import get_guideline
from annotator.services.labelling.hand_in import hand_in
from annotator.services.review.decisions import decide
from annotator.services.study.discussion import open_discussion
from annotator.services.study.scope import draw_sample, set_scope
from tests.support.browser.desk import Desk, give, in_both_browsers
from tests.support.browser.steps import go
from tests.support.studies import add_person, bring_in_text, give_labels, labelled

pytestmark = in_both_browsers

FIRST = ["BACKGROUND", "OTHER", "CONTRAST", "AIM", "BASIS", "OWN", "OWN", "OWN"]
SECOND = ["BACKGROUND", "OTHER", "OTHER", "AIM", "OWN", "OWN", "OWN", "BASIS"]
NOTE = "<b>A flaw</b> is named"


@pytest.fixture
def work(project, lead, paper):
    """Two people's assignments, which differ on s3, s5 and s8."""
    work = []
    for name, labels in (("first", FIRST), ("second", SECOND)):
        person = add_person(project, name)
        work.append((person, give(project, name, paper)))
        give_labels(project, person, paper, labels)
    give_labels(project, work[0][0], paper, {"s3": "CONTRAST"}, note=NOTE, evidence="could not")
    return work


def hand_all_in(project, work):
    for person, assignment in work:
        hand_in(project, person, assignment)


def decisions(project, paper):
    gold = settle(labelled(project, paper), ["adjudicated"]).gold
    return {unit: each.label for unit, each in gold.items()}


def reasons(project, paper):
    gold = settle(labelled(project, paper), ["adjudicated"]).gold
    return {unit: each.reason for unit, each in gold.items() if each.reason}


def start(site, page):
    go(site.log_in(page, "lead"), "Adjudication")
    page.get_by_role("link", name="Go through them").click()
    return Desk(page)


def test_keys_go_from_case_to_case_and_decide(project, paper, work, site, open_page):
    hand_all_in(project, work)
    desk = start(site, page := open_page(reduced_motion="reduce"))
    desk.expect_at("s3")
    expect(page.locator("#opinions")).to_have_text(f"firstCONTRASTcould not{NOTE}secondOTHER")
    expect(page.locator("#verdict")).to_contain_text("A tie.")
    serious = [each for each in Axe().run(page).response["violations"] if each["impact"] != "minor"]
    assert serious == []

    desk.press("m", *"A flaw.", "Enter", "5")
    desk.expect_at("s5")
    desk.press("n")
    desk.expect_at("s8")
    desk.drag_over("in line with")
    expect(desk.evidence).to_have_value("in line with")
    page.locator("#opinions").get_by_role("button", name="BASIS").click()
    desk.expect_at("s5")
    desk.press("1", "z")
    expect(page.locator("#left")).to_have_text("1 to settle")
    desk.choose("OWN")
    desk.saved()
    assert decisions(project, paper) == {"s3": "CONTRAST", "s5": "OWN", "s8": "BASIS"}
    gold = settle(labelled(project, paper)).gold
    assert (gold["s3"].reason, gold["s3"].evidence.text) == ("A flaw.", "could not")
    assert (gold["s8"].evidence.sentence, gold["s8"].evidence.start) == ("s8", 8)

    desk.unit("s3").click()
    desk.press("Shift+H", "Shift+G")
    expect(page.locator("#opinions")).not_to_contain_text("first")
    expect(desk.hint).to_contain_text("now version 2")
    assert "A flaw." in get_guideline(project, "zones").text
    desk.press("n")
    expect(page.get_by_text("Every disagreement is settled.")).to_be_visible()


def test_one_pair_is_settled_across_papers(project, paper, work, site, open_page):
    other = bring_in_text(project, "wrens", [["Wrens are small.", "We follow the wren atlas."]])
    for (person, _), labels in zip(work, (["AIM", "BASIS"], ["OWN", "OWN"]), strict=True):
        give(project, person.name, other)
        give_labels(project, person, other, labels)
    page = site.log_in(open_page(), "lead")
    go(page, "Adjudication")
    page.get_by_role("link", name="BASIS OWN 3").click()
    page.get_by_role("link", name="Go through them").click()
    Desk(page).press("6", "6", "n")
    expect(page.locator("#paper h1")).to_have_text("On wrens")
    Desk(page).press("3", "n")
    expect(page.get_by_text("BASIS against OWN: 0 sentences")).to_be_visible()
    assert decisions(project, paper) == {"s5": "BASIS", "s8": "BASIS"}
    assert decisions(project, other) == {"s2": "OWN"}


def test_a_changed_label_flags_its_decision(project, paper, work, site, open_page):
    desk = start(site, page := open_page())
    give_labels(project, work[1][0], paper, {"s3": "BACKGROUND"})
    desk.press("5")
    expect(desk.notices).to_contain_text("changed after you opened the paper")
    desk.expect_at("s5")
    desk.click("Look again at sentence 3")
    desk.expect_at("s3")
    give_labels(project, work[1][0], paper, {"s3": "OWN"})
    page.reload()
    desk.expect_tag("s3", "CTR changed")
    desk.press("Enter")
    desk.saved()
    page.reload()
    desk.expect_tag("s3", "CTR ✓")


def test_decisions_made_offline_wait_and_leave_the_cursor_alone(
    project, paper, work, site, open_page
):
    desk = start(site, page := open_page())
    page.context.set_offline(True)
    desk.press("5")
    expect(desk.status).to_have_text("1 not saved")
    desk.expect_tag("s3", "CTR / OTH")
    desk.expect_at("s5")
    desk.press("6")
    expect(desk.status).to_have_text("2 not saved")
    desk.press("m", *"Used", "Enter")
    desk.expect_at("s8")
    expect(desk.status).to_have_text("2 not saved")
    page.context.set_offline(False)
    desk.click("Try again")
    desk.saved()
    assert decisions(project, paper) == {"s3": "CONTRAST", "s5": "BASIS"}
    assert reasons(project, paper) == {"s5": "Used"}


def test_a_reason_goes_to_the_case_that_the_panel_names(project, paper, work, site, open_page):
    desk = start(site, page := open_page())
    desk.press("5", "m")
    expect(desk.place).to_have_text("Sentence 3 of 8")
    desk.press(*"After", "Enter")
    desk.expect_at("s5")
    desk.press("m", *"Before", "Enter", "6")
    desk.expect_at("s8")
    page.locator("#opinions").get_by_role("button", name="BASIS").click()
    page.get_by_label("Reason").click()
    desk.press(*"By mouse")
    page.locator("#opinions").get_by_role("button", name="OWN").click()  # a change of mind
    desk.saved()
    assert decisions(project, paper) == {"s3": "CONTRAST", "s5": "BASIS", "s8": "OWN"}
    assert reasons(project, paper) == {"s3": "After", "s5": "Before", "s8": "By mouse"}


def test_a_reason_and_then_evidence_go_to_the_decision_that_lacks_them(
    project, paper, work, site, open_page
):
    for (person, _), label in zip(work, ("Neut", "Weak"), strict=True):
        give(project, person.name, paper, "citations")
        give_labels(project, person, paper, {"c1": label, "c2": label}, "citations")
    site.log_in(page := open_page(), "lead").goto(f"{site.url}/adjudication/citations/{paper}")
    (desk := Desk(page)).press("7", "m", *"Why", "Enter", "e", *"recorded", "Enter")
    desk.expect_at("c2")
    desk.saved()
    gold = settle(labelled(project, paper, "citations"), ["adjudicated"]).gold
    assert {k: (x.reason, x.evidence.text) for k, x in gold.items()} == {"c1": ("Why", "recorded")}


def test_the_dropdown_a_run_and_a_slip(project, paper, work, site, open_page):
    desk = start(site, open_page())
    desk.press("l", "ArrowDown", "ArrowDown", "Escape")
    expect(desk.dropdown).to_have_value("")
    desk.saved()
    assert decisions(project, paper) == {}
    desk.press("Shift+ArrowDown", "l", "ArrowDown", "Enter", "m", *"Both", "Enter", "e", *"cuold")
    desk.press("Enter")
    expect(desk.notices).to_contain_text("“cuold” for sentences 3–4 is not in the paper")
    desk.saved()
    assert decisions(project, paper) == {"s3": "AIM", "s4": "AIM"}
    assert reasons(project, paper) == {"s3": "Both", "s4": "Both"}
    desk.press("z", "z", "z")
    desk.saved()
    assert decisions(project, paper) == {}


def test_annotators_read_an_opened_paper_and_decide_nothing(project, paper, work, site, open_page):
    hand_all_in(project, work)
    open_discussion(project, paper, "zones")
    page = site.log_in(open_page(), "second")
    page.goto(f"{site.url}/adjudication/zones/{paper}")
    desk = Desk(page)
    expect(page.locator("#opinions")).to_contain_text(NOTE)
    desk.press("5", "n")
    desk.expect_at("s5")
    expect(page.locator("#left")).to_have_text("3 to discuss")
    assert decisions(project, paper) == {}


def test_a_stale_tab_does_not_overwrite_a_newer_decision(
    project, lead, paper, work, site, open_page
):
    hand_all_in(project, work)
    start(site, page := open_page()).expect_at("s3")
    decide(project, lead, "zones", f"{paper}/s3", "CONTRAST")
    page.keyboard.press("1")
    expect(page.get_by_text("It was settled as CONTRAST on another page").first).to_be_visible()
    assert decisions(project, paper) == {"s3": "CONTRAST"}


def test_what_the_scope_or_the_sample_leaves_out_is_context(project, paper, work, site, open_page):
    set_scope(project, "zones", Scope(sections=("Method",)))
    hand_all_in(project, work)
    desk = start(site, page := open_page())
    expect(page.locator("#place")).to_have_text("Sentence 1 of 4")
    desk.press("6")
    desk.expect_at("s8")
    desk.saved()
    assert decisions(project, paper) == {"s5": "BASIS"}

    draw_sample(project, "citations", 2, seed=1)
    page.goto(f"{site.url}/adjudication/citations/{paper}")
    expect(page.locator("#place")).to_have_text("Citation 1 of 2")


def test_names_are_shown_and_hidden_where_storage_is_forbidden(project, work, site, open_page):
    hand_all_in(project, work)
    page = open_page()
    page.add_init_script("Object.defineProperty(window, 'localStorage', { get() { throw 'no'; } })")
    desk = start(site, page)
    expect(page.locator("#opinions")).to_contain_text("first")
    desk.press("Shift+H")
    expect(page.locator("#opinions")).not_to_contain_text("first")
