"""Mouse, dropdown and keys in any mixture: every change goes to the unit that the panel names."""

import pytest
from playwright.sync_api import expect

from tests.support.browser.desk import Desk, bring_in_range, events, history, in_both_browsers

pytestmark = in_both_browsers


def stored(project, desk):
    """Each unit's last label, evidence and note."""
    desk.saved()
    return {
        key: (event.label, event.evidence and event.evidence["text"], event.note)
        for key, event in events(project, desk.assignment)
    }


def test_words_typed_after_a_click_on_a_label_are_for_that_label(project, sit):
    desk = sit(scheme="citations")
    desk.click("PUse")
    expect(desk.page.locator("#words-for")).to_have_text("For citation 1, just labelled")
    desk.evidence.click()
    expect(desk.place).to_have_text("Citation 1 of 3")
    desk.page.keyboard.type("recorded")
    desk.page.locator("#note").click()  # leaving a field moves nothing
    desk.page.keyboard.type("Sure")
    desk.click("Next")
    desk.expect_at("c2")

    desk.press("7", "e", *"We use")
    desk.click("PBas")  # a change of mind
    desk.expect_at("c3")
    desk.press("ArrowUp", "ArrowDown", "m", *"Same")
    desk.click("recorded blackbirds")  # the other mention, which the panel lists
    desk.expect_at("c1")
    assert stored(project, desk) == {
        "c1": ("puse", "recorded", "Sure"),
        "c2": ("pbas", "We use", ""),
        "c3": (None, None, "Same"),
    }


def test_a_note_and_then_evidence_go_to_the_label_that_lacks_it(project, sit):
    desk = sit(scheme="citations")
    named = desk.page.locator("#words-for")
    desk.press("7", "m", *"Why", "Enter")
    desk.expect_at("c2")
    expect(named).to_have_text("For citation 1, just labelled")
    expect(desk.page.locator("#note")).to_have_value("Why")
    desk.press("e", *"recorded", "Enter")
    expect(named).to_have_text("For citation 2")
    desk.press("m", *"Next", "Enter")
    assert stored(project, desk) == {"c1": ("puse", "recorded", "Why"), "c2": (None, None, "Next")}


def test_escape_in_the_open_list_stores_nothing(project, sit, browser):
    if browser.browser_type.name == "firefox":
        pytest.skip("Playwright's keys do not reach Firefox's open list")
    desk = sit()
    desk.dropdown.click()
    desk.press("ArrowDown", "Escape")
    expect(desk.page.locator("#paper")).to_be_focused()
    expect(desk.dropdown).to_have_value("")
    desk.press("l", "Space", "ArrowDown", "ArrowDown", "Escape")
    expect(desk.page.locator("#paper")).to_be_focused()
    desk.dropdown.click()
    desk.press("ArrowDown", "Enter")
    desk.expect_tag("s1", "AIM")
    desk.saved()
    assert history(project, desk.assignment) == [("s1", "aim")]


@pytest.mark.parametrize("scheme", ["zones", "citations"])
def test_words_typed_after_the_key_for_mending_are_the_message(sit, scheme):
    desk = sit(scheme=scheme)
    sentence = desk.page.locator("#mend-sentence")
    desk.press("Shift+M")
    before = sentence.inner_text()
    desk.press(*"We think")
    expect(desk.page.get_by_label("Message to the lead")).to_have_value("We think")
    expect(sentence).to_have_text(before)


def test_the_dropdown_stores_only_what_was_chosen(project, sit):
    desk = sit()
    desk.choose("OWN")
    desk.press("l", "ArrowDown", "Escape")
    expect(desk.dropdown).to_have_value("OWN")
    # The list opens and closes with the label as it was, which no event tells the page.
    desk.dropdown.dispatch_event("pointerdown")
    desk.dropdown.focus()
    desk.press("ArrowDown")
    desk.expect_at("s2")
    desk.press("l", "ArrowDown")
    desk.unit("s4").click()
    desk.saved()
    assert history(project, desk.assignment) == [("s1", "own"), ("s2", "aim")]


@pytest.mark.parametrize("leave", ["button", "ArrowDown", "Enter", "n"])
def test_going_on_from_a_range_leaves_all_of_it(project, sit, leave):
    desk = sit(bring_in_range(project), "citations")
    desk.click("All 4")
    desk.choose("PUse")
    desk.press("m", *"All", "Enter")
    desk.click("Next") if leave == "button" else desk.press(leave)
    desk.choose("Neut")
    members = dict.fromkeys(["c1", "c2", "c3", "c4"], ("puse", None, "All"))
    assert stored(project, desk) == members | {"c5": ("neut", None, "")}


def test_a_double_click_goes_to_a_citation_and_takes_any_other_word(project, sit, browser):
    if browser.browser_type.name == "firefox":
        pytest.skip("Playwright gives Firefox two single clicks")
    desk = sit(scheme="citations")
    desk.choose("Weak")
    desk.page.mouse.dblclick(*desk.ends_of("eparate")[0])
    desk.unit("c2").dblclick()
    desk.expect_at("c2")
    desk.unit("c2").dblclick()
    assert stored(project, desk) == {"c1": ("weak", "separate", "")}


def test_the_tree_keeps_its_keys_after_a_click_in_the_paper(project, sit):
    desk = sit()
    desk.press("h")
    desk.unit("s4").click()
    desk.press("n", "n")
    desk.unit("s4").click()
    desk.press("y", "Enter")
    desk.expect_at("s5")
    desk.press("n")  # closed, the tree gives N back
    desk.expect_at("s6")
    assert stored(project, desk) == {"s4": ("contrast", None, "")}


def test_a_slip_is_flagged_at_once_and_at_the_hand_in(project, sit):
    desk = sit(bring_in_range(project), "citations")
    desk.press("End", "7", "e", *"hott", "Enter")
    expect(desk.notices).to_contain_text("“hott” for citation 5 is not in the paper")
    desk.expect_tag("c5", "PUse ≠")
    desk.press("Shift+H")
    expect(desk.dialog.get_by_role("listitem")).to_have_text(
        ["5. “hott” for “[7]” in: Owls hoot [7].", "1–4. “[3–6]” (3 to 6) in: Birds sing [3–6]."]
    )
    desk.click("1–4.")
    desk.press("0")
    desk.click("Correct it")
    desk.type_evidence("hoot")
    desk.expect_tag("c5", "PUse")
    expect(desk.notices).not_to_contain_text("is not in the paper")
    members = dict.fromkeys(["c1", "c2", "c3", "c4"], ("neut", None, ""))
    assert stored(project, desk) == members | {"c5": ("puse", "hoot", "")}


def test_a_cancelled_question_is_gone(sit):
    desk = sit()
    desk.press("q", *"Why?")
    desk.click("Cancel")
    desk.press("ArrowDown", "q")
    expect(desk.page.get_by_label("Your question")).to_have_value("")


def test_nothing_can_be_typed_before_the_page_is_ready(project, sit):
    desk, held = sit(), []
    page = desk.page.context.new_page()
    page.route("**/desk/main.js", lambda route: held.append(route))
    page.goto(desk.page.url, wait_until="commit")
    note = page.locator("#note")
    expect(note).to_be_visible()
    box = note.bounding_box()
    page.mouse.click(box["x"] + 9, box["y"] + 9)
    page.keyboard.type("1 early")
    expect(note).to_have_value("")
    for route in held:
        route.continue_()
    (desk := Desk(page)).press("3")
    assert stored(project, desk) == {"s1": ("own", None, "")}
