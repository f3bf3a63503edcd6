import pytest
from playwright.sync_api import expect

from annotator.domain.suggestion import Guess, Suggestion
from annotator.services.schemes.scheme_files import new_scheme
from tests.support.browser.desk import Desk, events, give, history, in_both_browsers, suggest
from tests.support.studies import bring_in_text, give_labels, labelled

pytestmark = in_both_browsers

LONG = [[f"Sentence {part} of paragraph {n} says little." for part in "abcd"] for n in range(30)]


def guesses(count, label="OWN"):
    """After CONTRAST they expect more of it."""
    best = (Guess(label, 0.8), Guess("OTHER", 0.1))
    after = {"CONTRAST": (Guess("CONTRAST", 0.6), Guess(label, 0.3))}
    return [Suggestion(f"s{n + 1}", best, after, {label: "“we”"}) for n in range(count)]


def test_a_paper_from_the_home_page_to_the_hand_in(project, paper, ann, lead, site, open_page):
    give(project, "ann", paper)
    page = site.log_in(open_page(), "ann")
    page.get_by_role("link", name="Start").click()
    desk = Desk(page)
    desk.press("4", "7", "u", "5", "1")
    desk.saved()
    page.get_by_role("link", name="My work").click()
    expect(page.get_by_label("Next")).to_contain_text("4 of 8")
    page.get_by_role("link", name="Continue").click()
    desk.ready()
    desk.expect_at("s5")

    desk.press("6", "3", "3", "Shift+H")
    expect(desk.dialog).to_contain_text("Unlabelled (1)")
    expect(desk.dialog).to_contain_text("Unsure (1)")
    desk.click("3. That survey")
    desk.press("u", "n", "6")
    desk.hand_in()
    given = [each.label for each in labelled(project, paper).labels]
    assert given == ["BACKGROUND", "OTHER", "CONTRAST", "AIM", "BASIS", "OWN", "OWN", "BASIS"]

    page.get_by_role("link", name="On robins").click()
    desk.ready()
    desk.press("1")
    expect(desk.hint).to_contain_text("not open")
    leads = site.log_in(open_page(), "lead")
    leads.goto(f"{site.url}/inbox")
    leads.get_by_role("button", name="Reopen").click()
    expect(leads.get_by_text("can label robins again")).to_be_visible()
    desk.catch_up()
    expect(desk.dropdown).to_be_enabled()


def test_a_run_is_labelled_undone_and_redone_as_one(project, sit):
    desk = sit()
    desk.press("Shift+ArrowDown", "Shift+ArrowDown", "4")
    desk.expect_at("s4")
    desk.press("z", "Shift+Z", "x")
    desk.saved()
    run = [
        (key, label) for label in ("background", None, "background") for key in ("s1", "s2", "s3")
    ]
    assert history(project, desk.assignment) == [*run, ("s1", None)]


def test_the_mouse_alone_does_it(project, paper, sit):
    desk = sit()
    desk.page.mouse.click(*desk.ends_of("street lamps")[0])
    desk.choose("OTHER")
    desk.drag_over("recorded blackbirds")
    desk.click("Unsure")
    desk.click("Next")
    desk.click("Extend")
    desk.click("CONTRAST")
    desk.saved()
    first, *run = labelled(project, paper).labels
    assert (first.unit, first.evidence.text, first.unsure) == ("s2", "recorded blackbirds", True)
    assert [(each.unit, each.label) for each in run] == [("s3", "CONTRAST"), ("s4", "CONTRAST")]


def test_keys_stay_quiet_while_one_types_or_steps_through_the_dropdown(project, sit):
    desk = sit()
    desk.press("m")
    desk.page.keyboard.type("1 or 3? unsure")
    desk.press("Enter", "l", "ArrowDown", "ArrowDown", "ArrowDown", "Enter")
    desk.saved()
    desk.expect_at("s1")
    said = [
        (event.label, event.note, event.unsure) for _, event in events(project, desk.assignment)
    ]
    assert said == [(None, "1 or 3? unsure", False), ("own", "1 or 3? unsure", False)]


def test_keys_of_other_keyboards_and_keys_held_down(project, sit):
    desk = sit()
    for key in (
        {"key": "&", "code": "Digit1"},  # French
        {"key": "é", "code": "Digit2"},
        {"key": "3", "code": "Digit3", "shiftKey": True},
        {"key": "z", "code": "KeyY"},  # German: undo, wherever Z stands
        {"key": "г", "code": "KeyU"},  # Russian: unsure
        {"key": "4", "code": "Numpad4"},
        {"key": "4", "code": "Numpad4", "repeat": True},
        {"key": "5", "code": "Digit5", "ctrlKey": True},  # the browser's own
    ):
        desk.page.dispatch_event("#paper", "keydown", key)
    desk.saved()
    labels = [label for _, label in history(project, desk.assignment)]
    assert labels == ["aim", "textual", "own", None, None, "background"]


def test_labelling_never_moves_the_text_and_the_cursor_stays_in_view(project, sit):
    desk = sit(bring_in_text(project, "long", LONG))
    before = desk.unit("s4").bounding_box()
    desk.press("1", "u", "5", "6")
    assert desk.unit("s4").bounding_box() == before
    desk.press("End")
    expect(desk.unit("s120")).to_be_in_viewport(ratio=1)
    desk.press("n")
    expect(desk.unit("s2")).to_be_in_viewport(ratio=1)
    expect(desk.page.locator("#outline button").first).to_contain_text("2 left")


def test_an_address_names_a_unit_and_a_reload_keeps_the_place(site, sit):
    first = sit()
    desk = Desk.open(first.page.context.new_page(), site, first.assignment, "s6")
    desk.expect_at("s6")
    desk.press("ArrowDown")
    desk.page.reload()
    desk.expect_at("s7")


def test_suggestions_follow_the_label_just_given(project, paper, sit):
    suggest(project, paper, guesses(8))
    desk = sit(blind=False)
    for words in ("OWN 80%", "Why: “we”", "or OTHER 10%"):
        expect(desk.page.locator("#suggestion")).to_contain_text(words)
    desk.press("5")
    assert desk.suggestion() == "CONTRAST"
    desk.press("Enter", "Home", "Enter")  # on a label, Enter only moves on
    desk.saved()
    said = [(event.label, event.how, event.shown) for _, event in events(project, desk.assignment)]
    assert said == [("contrast", "chosen", "own"), ("contrast", "accepted", "contrast")]


def test_later_evidence_keeps_how_a_label_came_and_the_time_it_took(project, paper, sit):
    suggest(project, paper, guesses(8))
    desk = sit(blind=False)
    desk.suggestion()
    desk.press("Enter")
    desk.saved()
    desk.page.reload()
    desk.ready()
    desk.press("Home")
    desk.type_evidence("dawn")
    desk.saved()
    (_, first), (_, last) = events(project, desk.assignment)
    assert (last.how, last.shown) == ("accepted", "own")
    assert last.seconds > first.seconds > 0


def test_a_new_model_changes_no_label_nor_the_suggestion_under_the_cursor(project, paper, sit):
    suggest(project, paper, guesses(8))
    desk = sit(blind=False)
    desk.suggestion()
    desk.press("Enter")
    suggest(project, paper, guesses(8, "AIM"), training=2)
    desk.catch_up()
    desk.expect_tag("s3", "AIM")
    desk.press("Enter", "Enter")
    desk.saved()
    assert history(project, desk.assignment) == [("s1", "own"), ("s2", "own"), ("s3", "aim")]


def test_accepting_in_bulk_stops_at_the_edge_of_the_screen(project, sit):
    key = bring_in_text(project, "long", LONG)
    suggest(project, key, guesses(120))
    desk = sit(key, blind=False)
    desk.suggestion()
    desk.press("1")
    boxes = [desk.unit(f"s{n}").bounding_box() for n in range(2, 30)]
    visible = sum(box["y"] + box["height"] <= 800 for box in boxes)
    desk.press("Shift+Enter")
    desk.saved()
    assert 5 < visible < 28
    assert [e.how for _, e in events(project, desk.assignment)] == ["chosen", *["bulk"] * visible]


def test_a_blind_page_is_sent_no_suggestion(project, paper, sit):
    suggest(project, paper, guesses(8))
    desk = sit()
    desk.press("Enter")
    expect(desk.hint).to_contain_text("no suggestion")
    assert "confidence" not in desk.page.content()
    assert history(project, desk.assignment) == []


def test_the_tree_leads_to_a_label_and_the_guideline_opens_there(project, sit):
    desk = sit()
    desk.press("h", "n", "y", "Backspace", "n", "y")
    expect(desk.page.locator("#tree")).to_contain_text("Give CONTRAST")
    desk.press("Enter", "ArrowUp", "g")
    heading = desk.page.get_by_role("heading", name="CONTRAST", exact=True)
    expect(heading).to_be_in_viewport()
    desk.press("Escape", "?")
    expect(desk.dialog).to_contain_text("Accept the suggestion")
    desk.saved()
    assert history(project, desk.assignment) == [("s1", "contrast")]


def test_searching_my_earlier_labels(project, ann, sit):
    earlier = bring_in_text(project, "wrens")
    give(project, "ann", earlier)
    give_labels(project, ann, earlier, {"s8": "BASIS", "s1": "OWN"})
    desk = sit()
    desk.press("/")
    desk.page.keyboard.type("In line with\n")
    expect(desk.page.locator("#search-summary")).to_contain_text("1 label: BASIS")
    expect(desk.page.locator("#search-results")).to_contain_text("On wrens")


@pytest.mark.parametrize(("unit", "first"), [("sentence", "s1"), ("citation", "c1")])
def test_a_new_scheme_needs_nothing_more(project, sit, unit, first):
    new_scheme(project, "mood", unit, ["Sure", "constructor"])
    desk = sit(scheme="mood")
    desk.press("2", "g")
    expect(desk.page.get_by_role("heading", name="Sure")).to_be_visible()
    desk.expect_tag(first, "constructor")
    desk.saved()
    assert [key for key, _ in history(project, desk.assignment)] == [first]
