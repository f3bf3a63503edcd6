"""Joined schemes, whose questions the page asks together."""

from playwright.sync_api import expect

from annotator.domain.suggestion import Guess, Suggestion
from annotator.services.study.assignments import assign
from annotator.services.study.joining_schemes import join_schemes, part_scheme
from tests.support.browser.desk import Desk, events, suggest
from tests.support.joined import add_hedging
from tests.support.label_sets import add_scheme
from tests.support.plans import work_of
from tests.support.studies import bring_in_text

TWO = [["Varga (2016) counted {name}.", "We may ring {name} by night."]]


def expect_asked(desk, unit, question):
    desk.expect_at(unit)
    expect(desk.page.locator("#questions [aria-pressed=true]")).to_contain_text(question)


def answers(project, paper, scheme):
    """Each unit's last label, with its evidence."""
    (work,) = (each for each in work_of(project, scheme=scheme) if each.paper.key == paper)
    return {
        key: (event.label, event.evidence and event.evidence["text"])
        for key, event in events(project, work.id)
    }


def start(site, page):
    site.log_in(page, "ann").get_by_role("link", name="Start").click()
    return Desk(page)


def test_keys_go_from_question_to_question(project, ann, paper, site, open_page):
    add_scheme(project)
    add_hedging(project, joined_to="moves")
    assign(project, [paper], "ann", "moves", blind=False)
    for scheme, label in (("moves", "Method; Result"), ("hedging", "Firm")):
        guesses = [Suggestion(f"s{n}", (Guess(label, 0.8),)) for n in range(1, 9)]
        suggest(project, paper, guesses, scheme)
    desk = start(site, open_page())
    desk.expect_tag("s1", "Method + Result / Firm")

    desk.press("3", "4", "4", "Enter")
    expect_asked(desk, "s1", "Hedging")
    desk.expect_tag("s1", "Method / (Firm)")
    desk.press("Enter")
    expect_asked(desk, "s2", "Moves")
    # Words go to the label that lacks them, though another question has been answered since.
    desk.press("2", "Enter")
    desk.page.locator("#palette").get_by_role("button", name="Firm").click()
    expect(desk.page.locator("#words-for")).to_have_text("For sentence 2, Moves")
    desk.drag_over("recorded blackbirds")
    expect_asked(desk, "s3", "Moves")
    desk.press("z", "z")
    expect_asked(desk, "s2", "Hedging")
    desk.press("Shift+Z", "Shift+Z", "n", "n")
    expect_asked(desk, "s3", "Hedging")

    # A question that was passed over is asked before the next unit, and a run stays selected.
    desk.press("Shift+ArrowDown")
    desk.choose("Firm")
    expect_asked(desk, "s4", "Moves")
    desk.page.context.set_offline(True)
    desk.press("5", "Enter", "5", "Enter", "g")
    expect(desk.page.locator("#guideline")).to_contain_text("Hedged")
    desk.page.context.set_offline(False)
    desk.saved()
    desk.page.reload()
    expect_asked(desk, "s5", "Hedging")
    expect(desk.page.locator("#count")).to_have_text("4 of 8")
    assert answers(project, paper, "hedging") == {f"s{n}": ("f", None) for n in range(1, 5)}
    assert answers(project, paper, "moves") == {
        "s1": ("m", None),
        "s2": ("a", "recorded blackbirds"),
        **{f"s{n}": ("n", None) for n in (3, 4, 5)},
    }
    desk.hand_in()
    assert len(work_of(project, state="handed_in")) == 2


def test_a_stream_goes_on_after_the_last_question_that_applies(project, ann, site, open_page):
    add_scheme(project)
    add_hedging(project, joined_to=None)
    papers = [bring_in_text(project, x, TWO) for x in ("owls", "wrens", "larks", "crows", "jays")]
    assign(project, papers, "ann", "hedging", blind=True)
    join_schemes(project, ["hedging", "moves"])
    with project.database.write() as session:
        session.delete(session.merge(work_of(project, scheme="moves")[1]))
    desk = start(site, open_page())
    title, questions = desk.page.locator("#title"), desk.page.locator("#questions")

    desk.press("1", "3", "Enter", "1", "3")
    desk.saved()
    assert work_of(project, state="handed_in") == []
    desk.press("4", "Enter")
    expect(title).to_have_text("On wrens")
    expect(questions).to_be_hidden()
    desk.saved()
    assert len(work_of(project, state="handed_in")) == 2
    desk.press("z")
    expect(title).to_have_text("On owls")
    expect_asked(desk, "s2", "Moves")
    desk.press("Enter")
    expect(title).to_have_text("On wrens")
    desk.press("1", "1")
    expect(title).to_have_text("On larks")
    expect_asked(desk, "s1", "Hedging")
    expect(desk.page.locator("#count")).to_have_text("4 of 10")
    expect(desk.page.locator("#suggestion")).to_have_count(0)
    desk.saved()
    assert answers(project, "owls", "moves") == {"s1": ("m", None), "s2": ("m", None)}
    assert len(work_of(project, state="handed_in")) == 3

    part_scheme(project, "moves")
    desk.catch_up()
    desk.click("Catch up now")
    expect(questions).to_be_hidden()
