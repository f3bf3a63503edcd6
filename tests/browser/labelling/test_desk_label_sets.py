"""Several labels on a unit, and evidence of several passages."""

import pytest
from playwright.sync_api import expect
from sqlalchemy import select, update

from annotator.domain.evidence import Evidence
from annotator.domain.suggestion import Guess, Suggestion
from annotator.services.labelling.desk_page import take_batch
from annotator.services.review.decisions import decide
from annotator.services.study.practice_and_pilots import give_out, set_purpose
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.papers import PaperRow
from tests.support.browser.desk import Desk, events, give, history, in_both_browsers, suggest
from tests.support.label_sets import MOVES, add_scheme
from tests.support.studies import bring_in_text, labelled

TREE = 'tree = [{id = "how", question = "Does it say how?", yes = "Method", no = "None"}]\n'


@pytest.fixture(autouse=True)
def _moves(project):
    add_scheme(project, text=MOVES + TREE)


def stored(project, paper, scheme="moves"):
    """By unit: its labels, and each passage as its label and words."""
    return {
        each.unit: (
            each.label,
            *((x.label, x.text) for x in (each.evidence.passages if each.evidence else ())),
        )
        for each in labelled(project, paper, scheme).labels
    }


def state_of(project, assignment):
    with project.database.read() as session:
        return session.scalar(select(Assignment.state).filter_by(id=assignment))


@in_both_browsers
def test_keys_buttons_the_dropdown_and_the_tree_toggle(project, paper, sit):
    desk = sit(scheme="moves")
    desk.press("4", "3")
    desk.expect_tag("s1", "Method + Result")
    expect(desk.page.locator("#spoken")).to_have_text("Method on. Labelled Method; Result")
    desk.press("Enter", "3", "4", "5")
    desk.expect_tag("s2", "None")
    desk.press("4", "Enter")
    for name in ("Result", "Method", "Result", "Go on"):
        desk.page.locator("#panel").get_by_role("button", name=name).first.click()
    desk.expect_at("s4")
    desk.choose("Result")
    desk.choose("Method")
    expect(desk.dropdown.locator(":checked")).to_have_text("Method; Result")
    desk.choose("Result")
    desk.press("Enter", "4", "h", "y", "Enter", "h", "y", "Enter", "Enter")
    desk.expect_at("s6")
    expect(desk.page.locator(".tally .chip")).to_have_text(["Method 4", "Result 3"])
    desk.saved()
    assert [label for (label,) in stored(project, paper).values()] == [
        "Method; Result",
        "Result",
        "Method",
        "Method",
        "Method; Result",
    ]


def test_a_run_keeps_its_units_other_labels_and_undo_takes_one_toggle(project, paper, sit):
    desk = sit(scheme="moves")
    desk.press("3", "Shift+ArrowDown", "4")
    expect(desk.page.locator("[data-command=label-m]")).to_have_attribute("aria-pressed", "mixed")
    desk.press("3", "4", "z", "z", "Shift+Z")
    desk.saved()
    assert stored(project, paper) == dict.fromkeys(("s1", "s2"), ("Method; Result",))


def test_each_label_has_its_own_words(project, paper, sit):
    desk = sit(scheme="moves")
    desk.drag_over("around dawn")
    desk.press("2", "1")
    desk.expect_tag("s1", "Gap + Aim !")
    expect(desk.evidence).to_have_accessible_name("Evidence for Gap")
    desk.press("Shift+H")
    expect(desk.dialog).to_contain_text("1. Gap in Songbirds")
    desk.press("Escape")
    desk.type_evidence("could not")
    desk.click("Words for Aim")
    expect(desk.evidence).to_have_value("around dawn")
    desk.click("Add")
    desk.drag_over("one recorder")
    desk.press("v", "ArrowRight", "3")
    desk.saved()
    aim = ("Aim", "around dawn"), ("Aim", "one recorder")
    assert stored(project, paper)["s1"] == (
        "Gap; Aim; Method",
        aim[0],
        ("Gap", "could not"),
        aim[1],
        ("Method", "sing"),
    )
    desk.press("1", "Shift+L", "Shift+X")
    desk.saved()
    assert stored(project, paper)["s1"] == ("Aim; Method", *aim)


@pytest.mark.parametrize("stay", [False, True])
def test_words_after_enter_go_to_each_label_that_lacks_them(project, paper, sit, stay):
    desk = sit(scheme="moves")
    desk.page.get_by_label("Stay until").set_checked(stay)
    desk.press("1", "2", "3", "Enter")
    for label, words in (("Gap", "could not"), ("Aim", "we test")):
        desk.expect_at("s1" if stay else "s2")
        expect(desk.evidence).to_have_accessible_name(f"Evidence for {label}")
        desk.drag_over(words)
    desk.expect_at("s2")
    desk.saved()
    assert stored(project, paper) == {
        "s1": ("Gap; Aim; Method", ("Gap", "could not"), ("Aim", "we test"))
    }


def test_any_scheme_takes_passages_and_a_slip_in_one_is_corrected(project, paper, sit):
    desk = sit()
    desk.choose("AIM")
    desk.drag_over("around dawn")
    for words in ("one recordr", "in line with"):
        desk.press("Shift+E")
        desk.page.keyboard.type(f"{words}\n")
    desk.expect_tag("s1", "AIM ≠")
    desk.press("Shift+H")
    expect(desk.dialog).to_contain_text("“one recordr” for Songbirds")
    desk.press("Escape")
    desk.click("Correct it")
    expect(desk.evidence).to_have_value("one recordr")
    desk.type_evidence("one recorder")
    desk.click("Remove “around dawn”")
    desk.saved()
    assert stored(project, paper, "zones") == {
        "s1": ("AIM", (None, "one recorder"), (None, "in line with"))
    }
    painted = desk.page.evaluate("[...CSS.highlights.get('evidence')].map(String)")
    assert painted == ["one recorder", "in line with"]


def test_enter_accepts_the_suggested_set_and_y_takes_each_labels_words(project, paper, sit):
    spans = {"Gap": Evidence("sing", "s1", 10, 14), "Aim": Evidence("dawn", "s1", 27, 31)}
    guess = Suggestion("s1", (Guess("Gap; Aim", 0.6),), evidence=spans)
    suggest(project, paper, [guess], "moves")
    desk = sit(scheme="moves", blind=False)
    expect(desk.page.locator("#guess .chip")).to_have_text(["Gap", "Aim"])
    desk.press("y", "Enter", "y")
    desk.expect_at("s2")
    desk.saved()
    assert stored(project, paper) == {"s1": ("Gap; Aim", ("Gap", "sing"), ("Aim", "dawn"))}
    _, event = events(project, desk.assignment)[-1]
    assert (event.how, event.shown) == ("accepted", "a;g")


def test_unsent_sets_follow_labels_that_change_names(project, paper, sit):
    desk = sit(scheme="moves")
    desk.page.route("**/api/v1/labels", lambda route: route.abort())
    desk.press("3", "1")
    desk.drag_over("could not")
    expect(desk.status).to_have_text("3 not saved")
    add_scheme(project, text=MOVES.replace('name = "Gap"', 'name = "Niche"'))
    desk.page.reload()
    desk.ready()
    desk.expect_tag("s1", "Niche + Method")
    desk.page.unroute("**/api/v1/labels")
    desk.catch_up()
    desk.saved()
    assert stored(project, paper) == {"s1": ("Niche; Method", ("Niche", "could not"))}


def test_a_stream_hands_a_paper_in_when_it_is_left(project, ann, site, open_page):
    first, second, *_ = (
        give(project, "ann", bring_in_text(project, name, [["We ring {name}."]]), "moves")
        for name in ("owls", "wrens", "larks", "crows", "swifts")
    )
    page = site.log_in(open_page(), "ann")
    desk = Desk.open(page, site, first)
    desk.press("3")
    desk.saved()
    assert state_of(project, first) == "open"
    desk.press("4", "Enter")
    expect(page.locator("#title")).to_have_text("On wrens")
    desk.saved()
    assert state_of(project, first) == "handed_in"
    assert history(project, first) == [("s1", "m"), ("s1", "m;r")]

    desk.press("z")
    desk.saved()
    assert state_of(project, first) == "open"
    page.context.set_offline(True)
    desk.press("Enter")
    expect(page.locator("#title")).to_have_text("On wrens")
    page.context.set_offline(False)
    desk.saved()
    assert [state_of(project, each) for each in (first, second)] == ["handed_in", "open"]


def test_the_queue_waits_for_enter(project, ann, site, open_page):
    paper = bring_in_text(project, "owls", [["We ring owls.", "They hoot."]])
    with project.database.write() as session:
        session.execute(update(PaperRow).values(in_sample=False))
    take_batch(project, ann, "moves", more=False)
    with project.database.read() as session:
        assignment = session.scalar(select(Assignment.id).filter_by(scheme="moves"))
    desk = Desk.open(site.log_in(open_page(), "ann"), site, f"{assignment}?queue=1")
    desk.press("3", "2", "Enter")
    expect(desk.hint).to_contain_text("Aim needs evidence")
    desk.drag_over("We ring")
    desk.expect_at("s2")
    desk.press("4", "3")
    desk.saved()
    assert stored(project, paper) == {
        "s1": ("Aim; Method", ("Aim", "We ring")),
        "s2": ("Method; Result",),
    }


def test_practice_scores_the_whole_set(project, paper, lead, sit):
    set_purpose(project, [paper], "practice")
    for unit in ("s1", "s2"):
        decide(project, lead, "moves", f"{paper}/{unit}", "Method; Result")
    give_out(project, paper, "moves")
    desk = sit(scheme="moves")
    desk.press("5", "z", "3", "4")
    expect(desk.status).to_have_text("Enter saves")
    desk.press("Enter", "3", "ArrowDown")
    expect(desk.page.locator("#feedback")).to_contain_text("Missing: Result")
    expect(desk.page.locator("#feedback")).to_contain_text("1 of 2 right")
    assert history(project, desk.assignment) == [("s1", "m;r"), ("s2", "m")]


def test_twelve_labels_fit_and_thirty_scroll(project, sit):
    rows = (f'{{name = "M{n}", title = "The plain name of step {n}"}}' for n in range(30))
    add_scheme(project, "steps", f'unit = "sentence"\nmultiple = true\nlabels = [{",".join(rows)}]')
    for scheme, last in (("citations", "Neut Neutral"), ("steps", "M29 The plain name of step 29")):
        desk = sit(scheme=scheme, blind=False, viewport={"width": 1280, "height": 800})
        button = desk.page.locator("#palette button").last
        expect(button).to_contain_text(last)
        desk.choose(last.split()[0])
        for each in (button, desk.evidence, desk.page.locator("#undo")):
            expect(each).to_be_in_viewport(ratio=0.99)
        names = desk.dropdown.locator("option").evaluate_all("(all) => all.map((x) => x.value)")
        assert names[1:] == [
            each.split()[0] for each in desk.page.locator("#palette span").all_inner_texts()
        ]
