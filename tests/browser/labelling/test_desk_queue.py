"""The desk in the queue: from unit to unit and paper to paper, and back by undo."""

from playwright.sync_api import expect
from sqlalchemy import update

from annotator.services.labelling.queue import replace_queue
from annotator.storage.tables.papers import PaperRow
from tests.support.browser.desk import Desk, give, in_both_browsers
from tests.support.studies import bring_in_text, labelled

pytestmark = in_both_browsers

TEXT = [["Varga (2016) came first to {name}.", "Okafor (2019) saw {name}.", "We count {name}."]]


def enter(site, page, units="sentences"):
    site.log_in(page, "ann").get_by_role("button", name=f"Most useful {units}").click()
    return Desk(page)


def expect_in(desk, paper, unit, left):
    expect(desk.page.get_by_role("heading", name=f"On {paper}")).to_be_visible()
    desk.ready()
    desk.expect_at(unit)
    expect(desk.page.locator("#batch")).to_have_text(f"{left} left in this batch")


def given(project, *papers, scheme="zones"):
    labels = [(key, each) for key in papers for each in labelled(project, key, scheme).labels]
    return {f"{key}/{each.unit}": each.label for key, each in labels}


def test_a_batch_over_two_papers_with_undo_at_the_end_of_each(project, ann, site, open_page):
    owls, wrens = (bring_in_text(project, name, TEXT) for name in ("owls", "wrens"))
    give(project, "ann", owls, blind=False)
    with project.database.write() as session:
        session.execute(update(PaperRow).values(in_sample=False))
    desk = enter(site, open_page())
    expect_in(desk, owls, "s1", 6)
    desk.click("Skip")
    desk.press("7")
    desk.choose("OWN")
    expect_in(desk, owls, "s3", 3)
    desk.click("To do")
    expect_in(desk, wrens, "s1", 3)

    desk.press("z")
    expect_in(desk, owls, "s3", 4)
    desk.saved()
    assert given(project, owls) == {"owls/s2": "OTHER"}
    desk.press("1")
    expect_in(desk, wrens, "s1", 3)
    desk.press("7", "7", "3")
    expect(desk.notices).to_contain_text("The queue has nothing more")
    desk.ready()
    desk.click("Undo")
    expect_in(desk, wrens, "s3", 1)
    desk.saved()
    assert given(project, owls, wrens) == {
        "owls/s2": "OTHER",
        "owls/s3": "AIM",
        "wrens/s1": "OTHER",
        "wrens/s2": "OTHER",
    }


def test_the_counts_are_the_batchs_and_her_own_place_stays(project, ann, site, open_page):
    own = bring_in_text(project, "owls", [[f"Owl {n} hoots." for n in range(14)]])
    page = site.log_in(open_page(), "ann")
    desk = Desk.open(page, site, give(project, "ann", own, blind=False))
    desk.press("3")
    desk.saved()
    with project.database.write() as session:
        replace_queue(session, "zones", [(own, f"s{n}") for n in range(5, 15)])
    page.get_by_role("link", name="My work").click()
    page.get_by_role("button", name="Most useful sentences").click()
    expect_in(desk, own, "s5", 10)
    desk.press("3")
    expect_in(desk, own, "s6", 9)
    expect(page.locator("#outline")).to_contain_text("9 left")
    desk.saved()
    page.get_by_role("link", name="My work").click()
    page.get_by_role("link", name="Continue").click()
    desk.expect_at("s2")


def test_evidence_is_asked_for_again_and_a_slip_stops_the_page(project, ann, site, open_page):
    owls = bring_in_text(project, "owls", TEXT)
    give(project, "ann", owls, "citations", blind=False)
    desk = enter(site, page := open_page(), "citations")
    desk.press("7", "ArrowDown", "0")
    desk.saved()
    page.get_by_role("link", name="My work").click()
    page.get_by_role("button", name="Most useful citations").click()
    expect_in(desk, owls, "c1", 1)
    desk.type_evidence("came frist")
    desk.press("n")
    expect(desk.hint).to_contain_text("Check the evidence")
    desk.click("Correct it")
    desk.type_evidence("came first")
    desk.press("n")
    expect(desk.notices).to_contain_text("The queue has nothing more")
    first, _ = labelled(project, owls, "citations").labels
    assert (first.label, first.evidence.text) == ("PUse", "came first")
