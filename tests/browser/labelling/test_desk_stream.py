"""A stream of papers on one page, and a scope's units among their context."""

from itertools import product

import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from annotator.domain.scope import Scope
from annotator.domain.suggestion import Guess, Suggestion
from annotator.services.labelling.queue import replace_queue
from annotator.services.study.exclusion import exclude_papers
from annotator.services.study.scope import set_scope
from annotator.storage.tables.labels import Assignment, Sighting
from annotator.storage.tables.papers import PaperRow
from tests.support.browser.desk import Desk, events, give, history, in_both_browsers, suggest
from tests.support.studies import bring_in_text, give_labels

BIRDS = ["owls", "wrens", "larks", "crows", "swifts"]
TWO = [["Varga (2016) counted {name}.", "We ring {name} by night."]]


@pytest.fixture
def birds(project, ann):
    """Five short papers, of which wrens and crows are assisted. Gives assignments by paper."""
    return {
        name: give(project, "ann", bring_in_text(project, name, TWO), blind=at % 2 == 0)
        for at, name in enumerate(BIRDS)
    }


def start(site, page):
    site.log_in(page, "ann").get_by_role("link", name="Start").click()
    desk = Desk(page)
    page.evaluate("window.samePage = true")
    return desk


def expect_in(desk, paper, unit, count=None):
    expect(desk.page.locator(f'.current[data-unit="{paper}/{unit}"]')).to_be_in_viewport()
    expect(desk.page.locator("#title")).to_have_text(f"On {paper}")
    if count:
        expect(desk.page.locator("#count")).to_have_text(count)


def papers_where(project, condition, table=Assignment):
    with project.database.read() as session:
        return set(session.scalars(select(PaperRow.key).join(table).where(condition)))


def handed_in(project):
    return papers_where(project, Assignment.state == "handed_in")


def loaded(page, assignment):
    """Wait until the page has fetched a paper ahead."""
    fetched = "(id) => performance.getEntriesByType('resource').some((x) => x.name.includes(`/${id}/paper`))"  # noqa: E501
    while not page.evaluate(fetched, assignment):
        page.wait_for_timeout(50)


@in_both_browsers
def test_short_papers_follow_one_another_and_undo_goes_back(project, birds, site, open_page):
    desk = start(site, page := open_page())
    expect_in(desk, "owls", "s1", "0 of 10")
    expect(page.locator("#hand-in-button")).to_be_hidden()
    desk.press("7", "3")
    expect_in(desk, "wrens", "s1", "2 of 10")
    desk.saved()
    assert handed_in(project) == {"owls"}

    desk.press("z")
    expect_in(desk, "owls", "s2", "1 of 10")
    desk.saved()
    assert handed_in(project) == set()
    desk.press("1")
    for name in BIRDS[1:]:
        expect_in(desk, name, "s1")
        assert page.url.endswith(f"/desk/{birds[name]}")
        desk.press("7", "3")
    expect(desk.notices).to_contain_text("All 5 papers are handed in")
    expect_in(desk, "swifts", "s2", "10 of 10")
    assert handed_in(project) == set(BIRDS)
    assert history(project, birds["owls"])[1:] == [("s2", "own"), ("s2", None), ("s2", "aim")]
    assert all(event.blind for _, event in events(project, birds["owls"]))
    assert page.evaluate("window.samePage")

    page.reload()
    expect_in(Desk(page), "swifts", "s2", "10 of 10")
    page.go_back()
    expect(page.get_by_text("You have handed in all your papers")).to_be_visible()


def test_a_paper_is_opened_and_its_suggestions_seen_only_when_shown(
    project, birds, site, open_page
):
    for name in BIRDS:
        suggest(project, name, [Suggestion(key, (Guess("OWN", 0.9),)) for key in ("s1", "s2")])
    desk = start(site, page := open_page())
    loaded(page, birds["crows"])
    assert papers_where(project, Assignment.active_at.is_not(None)) == {"owls"}
    assert papers_where(project, Sighting.user_id > 0, Sighting) == set()
    place = page.locator("#palette").bounding_box()

    desk.press("7", "3")
    assert desk.suggestion() == "OWN"
    expect(page.locator("#badges")).to_be_empty()
    assert page.locator("#palette").bounding_box() == place
    desk.press("Enter", "Enter")
    expect_in(desk, "larks", "s1")
    expect(page.locator("#badges")).to_have_text("blind")
    expect(page.locator("#paper .suggested, #guess .chip")).to_have_count(0)
    desk.press("Enter", "7")
    desk.saved()
    assert papers_where(project, Sighting.user_id > 0, Sighting) == {"wrens"}
    [(_, event)] = events(project, birds["larks"])
    assert (event.blind, event.shown) == (True, None)


def test_skipped_units_come_round_and_can_be_handed_in_at_once(project, birds, site, open_page):
    desk = start(site, page := open_page())
    desk.press("ArrowDown", "3")
    expect_in(desk, "wrens", "s1")
    desk.press("7", "u", "3")
    for name in BIRDS[2:]:
        expect_in(desk, name, "s1")
        desk.press("7", "3")
    expect(desk.notices).to_contain_text("2 papers are not finished")
    assert handed_in(project) == set(BIRDS[2:])
    desk.press("n")
    expect_in(desk, "owls", "s1")
    desk.press("n")
    expect_in(desk, "wrens", "s2")
    desk.press("ArrowUp", "ArrowUp")
    expect_in(desk, "owls", "s2")
    page.locator("#hand-in-button").click()
    expect(desk.dialog).to_contain_text("2 papers would be handed in, with 1 sentence unlabelled")
    page.locator("#confirm-hand-in").click()
    expect(page.get_by_text("You handed in 2 papers")).to_be_visible()
    assert handed_in(project) == set(BIRDS)


def test_offline_it_goes_on_and_my_work_delivers_the_rest(project, birds, site, open_page):
    desk = start(site, page := open_page())
    loaded(page, birds["crows"])
    page.context.set_offline(True)
    for name in BIRDS[:4]:
        expect_in(desk, name, "s1")
        desk.press("7", "3")
    expect(desk.notices).to_contain_text("The next paper needs the server")
    expect(desk.status).to_have_text("8 not saved")
    later = page.context.new_page()
    page.close()
    later.context.set_offline(False)
    later.goto(site.url)
    expect(later.get_by_role("region", name="Next")).to_contain_text("8 of 10")
    assert handed_in(project) == set(BIRDS[:4])
    later.get_by_role("link", name="Continue").click()
    expect_in(Desk(later), "swifts", "s1", "8 of 10")


def test_the_next_key_never_replaces_an_earlier_label(project, ann, birds, site, open_page):
    give_labels(project, ann, "wrens", {"s2": "AIM"})
    give_labels(project, ann, "larks", ["AIM", "AIM"], unsure=True)
    give_labels(project, ann, "owls", {"s2": "AIM"})
    site.log_in(page := open_page(), "ann").get_by_role("link", name="Continue").click()
    desk = Desk(page)
    for paper, unit in product(("owls", "wrens", "crows", "swifts"), ("s1", "s2")):
        if (paper, unit) not in (("owls", "s2"), ("wrens", "s2")):
            expect_in(desk, paper, unit)
            desk.press("3")
    expect(desk.notices).to_contain_text("1 paper is not finished")
    desk.press("3", "3")
    expect(desk.notices).to_contain_text("1 paper is not finished")
    assert [label for _, label in history(project, birds["larks"])] == ["aim", "aim"]
    page.goto(site.url)
    expect(page.get_by_text("All have a label, but 1 paper is not handed in")).to_be_visible()


def test_unticked_the_stream_does_not_wait_for_evidence(project, ann, site, open_page):
    for name in BIRDS:
        give(project, "ann", bring_in_text(project, name, TWO), "citations")
    desk = start(site, page := open_page())
    page.get_by_label("Stay until a label has its evidence").uncheck()
    desk.press("7")
    expect_in(desk, "wrens", "c1", "1 of 5")
    desk.saved()
    assert handed_in(project) == set()


def test_a_label_that_lacks_evidence_keeps_the_paper_on_the_page(project, ann, site, open_page):
    for name in BIRDS:
        give(project, "ann", bring_in_text(project, name, TWO), "citations")
    desk = start(site, open_page())
    desk.press("7")
    expect(desk.hint).to_contain_text("needs evidence")
    desk.type_evidence("conuted")
    expect(desk.hint).to_contain_text("Check the evidence")
    expect_in(desk, "owls", "c1")
    desk.drag_over("counted")
    desk.press("n")
    expect_in(desk, "wrens", "c1", "1 of 5")
    desk.saved()
    assert handed_in(project) == {"owls"}


def test_a_paper_that_is_taken_out_while_loaded_is_passed(project, lead, birds, site, open_page):
    desk = start(site, page := open_page())
    loaded(page, birds["crows"])
    exclude_papers(project, lead, ["wrens"], "Retracted")
    desk.press("7", "3")
    expect(desk.notices).to_contain_text("The lead took this paper out")
    exclude_papers(project, lead, ["larks"], "Retracted")
    desk.catch_up()
    expect(page.locator("#count")).to_have_text("2 of 6")
    desk.press("7", "n")
    expect_in(desk, "crows", "s1")
    assert history(project, birds["wrens"]) == []


def test_a_paper_that_is_mended_while_loaded_is_loaded_again(
    project, birds, site, open_page, client_of
):
    desk = start(site, page := open_page())
    loaded(page, birds["crows"])
    join = {"paper": "wrens", "edit": {"kind": "join", "sentence": "s1"}}
    assert client_of("ann").post("/api/v1/mends", json=join).json["status"] == "applied"
    with page.expect_response(f"**/{birds['wrens']}/paper"):
        desk.catch_up()
    desk.press("7", "3")
    expect_in(desk, "wrens", "s3", "2 of 9")
    assert page.evaluate("window.samePage")


def test_only_the_scope_is_labelled_and_a_change_of_it_arrives(project, ann, site, open_page):
    text = [["We hear {name}.", "They sing."], ["We used nets.", "We weighed them."]]
    owls, wrens = (give(project, "ann", bring_in_text(project, x, text)) for x in BIRDS[:2])
    set_scope(project, "zones", Scope(sections=("Method",)))
    desk = start(site, page := open_page())
    expect_in(desk, "owls", "s3", "0 of 4")
    expect(page.locator(".sentence.context")).to_have_text(["We hear owls.", "They sing."])
    desk.press("ArrowUp", "Home")
    page.get_by_text("They sing.").click()
    desk.drag_over("hear owls")
    desk.press("3")
    desk.saved()
    assert (events(project, owls)[-1][0], events(project, owls)[-1][1].evidence["sentence"]) == (
        "s3",
        "s1",
    )

    page.context.set_offline(True)
    desk.press("7")
    set_scope(project, "zones", Scope(sections=("Introduction",)))
    page.context.set_offline(False)
    expect(page.locator(".sentence.context").first).to_have_text("We used nets.")
    assert history(project, owls)[-1] == ("s4", "other")
    assert handed_in(project) == set()
    expect(page.locator("#count")).to_have_text("0 of 4")
    expect(page.locator("#paper .labelled")).to_have_count(0)
    assert page.url.endswith(f"/desk/{wrens}")


def test_a_works_mentions_outside_the_scope_are_listed(project, ann, site, open_page):
    text = [["Varga (2016) saw owls."], ["We follow Varga (2016)."]]
    give(project, "ann", bring_in_text(project, "owls", text), "citations")
    set_scope(project, "citations", Scope(sections=("Method",)))
    desk = start(site, page := open_page())
    page.locator("#citation").get_by_role("button", name="saw owls").click()
    expect_in(desk, "owls", "c2", "0 of 1")


def test_a_suggestion_follows_only_a_neighbour(project, ann, site, open_page):
    text = [["Varga (2016) saw owls.", "Varga (2016) left.", "Rain fell.", "Okafor (2019) came."]]
    give(project, "ann", bring_in_text(project, "owls", text), blind=False)
    set_scope(project, "zones", Scope(formal_only=True))
    after = {"OTHER": (Guess("OTHER", 0.9),)}
    guesses = [Suggestion(f"s{n}", (Guess("OWN", 0.6),), after=after) for n in range(1, 5)]
    suggest(project, "owls", guesses)
    desk = start(site, open_page())
    assert desk.suggestion() == "OWN"
    desk.press("7")
    assert desk.suggestion() == "OTHER"
    desk.press("Enter")
    expect_in(desk, "owls", "s4", "2 of 3")
    assert desk.suggestion() == "OWN"


def test_the_queue_goes_from_batch_to_batch_on_one_page(project, ann, site, open_page):
    names = [f"bird{n:02}" for n in range(13)]
    for name in names:
        bring_in_text(project, name, [["We ring {name}."]])
    give(project, "ann", names[0], blind=False)
    with project.database.write() as session:
        session.execute(PaperRow.__table__.update().values(in_sample=False))
        replace_queue(session, "zones", [(name, "s1") for name in names])
    page = site.log_in(open_page(), "ann")
    page.get_by_role("button", name="Most useful sentences").click()
    desk = Desk(page)
    page.evaluate("window.samePage = true")
    for name, left in zip(names, [*range(10, 0, -1), 3, 2, 1], strict=True):
        expect_in(desk, name, "s1")
        expect(page.locator("#batch")).to_have_text(f"{left} left in this batch")
        desk.press("3")
    expect(desk.notices).to_contain_text("The queue has nothing more")
    assert papers_where(project, Assignment.labelled == 1) == set(names)
    desk.press("z", "z", "z", "z")
    expect_in(desk, names[-4], "s1")
    assert page.evaluate("window.samePage")
