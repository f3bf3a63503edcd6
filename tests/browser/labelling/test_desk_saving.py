"""Whatever goes wrong, every label ends in the database, once, in the order given."""

import pytest
from playwright.sync_api import expect

from annotator.services.papers.mending import mend
from annotator.services.schemes.scheme_files import load_edited_files
from annotator.services.study.handover import withdraw
from tests.support.browser.desk import Desk, events, give, history, in_both_browsers
from tests.support.servers import wait_for
from tests.support.studies import add_person, labelled

SAVES = "**/api/v1/labels"
# Three labels, and a change of mind about the third, which is right only if order is kept.
KEYS = ("4", "7", "3", "ArrowUp", "5")
GIVEN = [("s1", "background"), ("s2", "other"), ("s3", "own"), ("s3", "contrast")]
# A transaction that never ends, behind which every write waits, as on a slow disk.
_KEEP_THE_STORE_BUSY = """async () => {
  const [{ name }] = await indexedDB.databases();
  const opening = indexedDB.open(name);
  await new Promise((resolve) => (opening.onsuccess = resolve));
  const store = opening.result.transaction("entries", "readwrite").objectStore("entries");
  const again = () => (store.count().onsuccess = again);
  again();
}"""

_STORE_AS_THE_FIRST_RELEASE = """async (entry) => {
  const name = document.querySelector("meta[name=outbox]").content;
  const opening = indexedDB.open(`annotator-${name}`, 1);
  const options = { keyPath: "order", autoIncrement: true };
  opening.onupgradeneeded = () => opening.result.createObjectStore("entries", options);
  await new Promise((resolve) => (opening.onsuccess = resolve));
  const transaction = opening.result.transaction("entries", "readwrite");
  transaction.objectStore("entries").add(entry);
  await new Promise((resolve) => (transaction.oncomplete = resolve));
}"""


def label_offline(desk, *keys):
    desk.page.context.set_offline(True)
    desk.press(*keys)
    expect(desk.status).to_have_text(f"{sum(map(str.isdigit, keys))} not saved")
    expect(desk.notices).to_contain_text("kept in this browser")


def reconnect(desk):
    desk.page.context.set_offline(False)


def test_labels_given_offline_outlive_the_tab(project, site, sit):
    desk = sit()
    label_offline(desk, *KEYS)
    context = desk.page.context
    desk.page.close()
    assert history(project, desk.assignment) == []

    context.set_offline(False)
    again = Desk.open(context.new_page(), site, desk.assignment)
    again.expect_at("s4")
    again.expect_tag("s3", "CTR")
    again.saved()
    assert history(project, desk.assignment) == GIVEN


def test_they_outlive_the_browser_and_the_home_page_sends_them(
    project, paper, ann, site, start_browser
):
    assignment = give(project, "ann", paper)
    with start_browser() as context:
        label_offline(Desk.open(site.log_in(context.new_page(), "ann"), site, assignment), *KEYS)
    with start_browser() as context:
        page = context.new_page()
        page.goto(site.url)
        expect(page.get_by_label("Next")).to_contain_text("3 of 8")
    assert history(project, assignment) == GIVEN


def test_the_server_is_killed_and_comes_back(project, paper, ann, server, open_page):
    desk = Desk.open(server.log_in(open_page(), "ann"), server, give(project, "ann", paper))
    desk.press(KEYS[0])
    desk.saved()
    server.kill()
    desk.press(*KEYS[1:])
    expect(desk.status).to_have_text("3 not saved")
    server.start()
    desk.saved()
    assert history(project, desk.assignment) == GIVEN


@in_both_browsers
def test_the_database_is_moved_and_the_page_says_so(project, paper, ann, server, open_page):
    file = project.folder / "data" / "annotator.db"
    if not file.exists():
        pytest.skip("only SQLite has a file to move")
    desk = Desk.open(server.log_in(open_page(), "ann"), server, give(project, "ann", paper))
    moved = file.rename(file.with_name("moved.db"))
    desk.press(*KEYS)
    expect(desk.status).to_have_text("4 not saved")
    expect(desk.notices).to_contain_text("nothing more is saved")
    expect(desk.notices).to_contain_text("kept in this browser")
    server.kill()
    moved.rename(file)
    server.start()
    desk.saved()
    assert history(project, desk.assignment) == GIVEN


@in_both_browsers
def test_an_outbox_of_the_first_release_is_delivered(project, paper, ann, site, open_page):
    assignment = give(project, "ann", paper)
    page = site.log_in(open_page(), "ann")
    operation = {"id": "a-b", "unit": f"{paper}/s1", "scheme": "zones", "assignment": assignment}
    operation |= {"scheme_version": 1, "guideline_version": 1, "label": "AIM", "evidence": None}
    operation |= {"note": "", "unsure": False, "how": "chosen", "shown": None}
    entry = {"operation": operation | {"seconds": 1, "base": 0}, "labelId": "aim", "text": "Song"}
    page.evaluate(_STORE_AS_THE_FIRST_RELEASE, entry)
    desk = Desk.open(page, site, assignment)
    desk.expect_tag("s1", "AIM")
    desk.saved()
    assert history(project, assignment) == [("s1", "aim")]


@pytest.mark.parametrize(
    "reply",
    [
        {"status": 500, "json": {"error": "Something went wrong."}},
        {"status": 502, "body": "<h1>Bad gateway</h1>"},
        {"status": 200, "body": "<h1>Log in to the guest network</h1>"},
        {"status": 200, "json": {"results": []}},
    ],
)
def test_a_wrong_answer_is_never_taken_for_a_save(project, sit, reply):
    desk = sit()
    desk.page.route(SAVES, lambda route: route.fulfill(**reply))
    desk.press(*KEYS)
    expect(desk.status).to_have_text("4 not saved")
    desk.page.unroute(SAVES)
    desk.saved()
    assert history(project, desk.assignment) == GIVEN


def test_a_reply_lost_after_the_commit_doubles_nothing(project, sit):
    desk, committed = sit(), []

    def lose_the_reply(route):
        committed.append(len(route.fetch().json()["results"]))
        route.abort()

    desk.page.route(SAVES, lose_the_reply)
    desk.press(*KEYS)
    expect(desk.status).to_have_text("4 not saved")
    wait_for(lambda: desk.status.is_visible() and 4 in committed)
    desk.page.unroute_all(behavior="wait")
    desk.saved()
    assert history(project, desk.assignment) == GIVEN


def test_the_open_page_goes_on_after_a_new_login(project, site, sit):
    desk = sit()
    desk.page.context.clear_cookies()
    desk.press(*KEYS)
    expect(desk.notices).to_contain_text("Your login has ended")
    site.log_in(desk.page.context.new_page(), "ann")
    desk.catch_up()
    desk.saved()
    assert history(project, desk.assignment) == GIVEN


def test_the_next_person_at_the_browser_gets_none_of_my_outbox(project, paper, site, sit):
    desk = sit()
    add_person(project, "ben")
    context = desk.page.context
    context.clear_cookies()
    desk.press(*KEYS)
    expect(desk.status).to_have_text("4 not saved")

    bens = Desk.open(site.log_in(context.new_page(), "ben"), site, give(project, "ben", paper))
    expect(bens.page.locator("#count")).to_have_text("0 of 8")
    bens.press("1")
    bens.saved()
    desk.catch_up()
    expect(desk.dialog).to_contain_text("Someone else has logged in")
    expect(desk.page.locator("#paper")).to_be_hidden()
    desk.page.close()
    assert history(project, desk.assignment) == []

    context.clear_cookies()
    home = site.log_in(bens.page, "ann")
    expect(home.get_by_label("Next")).to_contain_text("3 of 8")
    assert history(project, desk.assignment) == GIVEN
    assert history(project, bens.assignment) == [("s1", "aim")]


def test_two_tabs_share_one_outbox_and_see_each_other(project, site, sit):
    first = sit()
    second = Desk.open(first.page.context.new_page(), site, first.assignment, "s5")
    label_offline(first, *KEYS)
    second.press("6")
    expect(second.status).to_contain_text("not saved")
    reconnect(first)
    first.saved()
    second.saved()
    first.expect_tag("s5", "BAS")
    second.expect_tag("s3", "CTR")
    assert history(project, first.assignment) == [*GIVEN, ("s5", "basis")]


def test_a_second_computer_takes_up_where_the_first_stopped(project, sit):
    office = sit()
    office.press(*KEYS)
    office.saved()
    home = sit()
    home.expect_at("s4")
    home.press("ArrowUp", "1")
    home.saved()
    office.catch_up()
    office.expect_tag("s3", "AIM")
    office.press("z")  # undo stops short of what the other computer changed
    office.saved()
    assert history(project, office.assignment) == [*GIVEN, ("s3", "aim"), ("s2", None)]


@pytest.mark.parametrize(("choice", "more"), [("Keep AIM", []), ("Use OWN", [("s1", "own")])])
def test_a_stale_tab_overwrites_nothing_unasked(project, sit, choice, more):
    stale, fresh = sit(), sit()
    label_offline(stale, "3", "7")
    fresh.press("1")
    fresh.saved()
    reconnect(stale)
    expect(stale.status).to_have_text("1 to place")
    stale.expect_tag("s1", "AIM")
    stale.click("Place")
    stale.click(choice)
    stale.saved()
    assert history(project, stale.assignment) == [("s1", "aim"), ("s2", "other"), *more]


def test_the_back_button_shows_no_old_state(project, sit):
    desk = sit()
    desk.page.route(SAVES, lambda route: route.abort())
    desk.press(*KEYS[:3])
    desk.page.get_by_role("link", name="My work").click()
    expect(desk.page.locator("#unsent")).to_contain_text("3 changes")
    desk.page.go_back()
    desk.ready()
    desk.expect_tag("s3", "OWN")
    desk.expect_at("s4")
    desk.press(*KEYS[3:])
    desk.page.unroute(SAVES)
    desk.saved()
    assert history(project, desk.assignment) == GIVEN


def test_a_label_on_a_sentence_split_meanwhile_is_placed(project, paper, lead, sit):
    desk = sit()
    label_offline(desk, "4", "7", "5")
    made = mend(project, lead, paper, {"kind": "split", "sentence": "s2", "at": 13})["created"]
    halves = [key for each in made if (key := each.rpartition("/")[2]).startswith("s")]
    reconnect(desk)
    expect(desk.page.locator("#count")).to_have_text("2 of 9")  # it loads itself again
    desk.expect_at("s4")
    desk.click("Place")
    for box in desk.dialog.get_by_role("checkbox").all():
        box.check()
    desk.click("Put OTHER there")
    desk.saved()
    placed = [(key, "other") for key in halves]
    assert history(project, desk.assignment) == [("s1", "background"), ("s3", "contrast"), *placed]


def test_a_label_renamed_meanwhile_keeps_its_meaning(project, paper, sit):
    desk = sit()
    label_offline(desk, *KEYS)
    file = project.folder / "schemes" / "zones.toml"
    file.write_text(file.read_text("utf-8").replace('"CONTRAST"', '"CLASH"'), "utf-8")
    assert load_edited_files(project) == []
    reconnect(desk)
    expect(desk.page.get_by_role("button", name="CLASH")).to_be_visible()
    desk.saved()
    assert history(project, desk.assignment) == GIVEN
    assert labelled(project, paper).labels[-1].label == "CLASH"


def test_labels_for_a_closed_assignment_wait_for_the_lead(project, lead, site, sit, open_page):
    desk = sit()
    label_offline(desk, *KEYS)
    withdraw(project, desk.assignment)
    reconnect(desk)
    expect(desk.notices).to_contain_text("kept for the lead to place")
    expect(desk.dropdown).to_be_disabled()

    page = site.log_in(open_page(), "lead")
    page.goto(f"{site.url}/inbox")
    page.get_by_role("button", name="Place all 3").click()
    expect(page.get_by_text("Placed 3 labels")).to_be_visible()
    assert history(project, desk.assignment) == [GIVEN[0], GIVEN[1], GIVEN[3]]


def test_a_note_being_typed_survives_a_reload(project, sit):
    desk = sit()
    desk.press("m")
    desk.page.keyboard.type("half a thought")
    expect(desk.status).to_have_text("Enter saves")
    desk.page.reload()
    desk.ready()
    expect(desk.page.locator("#note")).to_have_value("half a thought")
    desk.saved()
    assert [event.note for _, event in events(project, desk.assignment)] == ["half a thought"]


def test_changes_that_the_browser_was_still_storing_outlive_the_page(project, sit):
    desk = sit()
    desk.page.evaluate(_KEEP_THE_STORE_BUSY)
    desk.press(*KEYS, "m")
    desk.page.keyboard.type("half a thought")
    assert history(project, desk.assignment) == []
    desk.page.reload()
    desk.ready()
    desk.expect_tag("s3", "CTR")
    desk.saved()
    assert history(project, desk.assignment) == [*GIVEN, ("s4", None)]
    assert events(project, desk.assignment)[-1][1].note == "half a thought"
    assert desk.page.evaluate("Object.keys(localStorage).filter((x) => /^outbox/.test(x))") == []


def test_a_browser_that_stores_nothing_says_so_and_still_saves(project, sit):
    desk = sit()
    desk.page.add_init_script("IDBFactory.prototype.open = () => { throw new Error('no'); }")
    desk.page.reload()
    desk.ready()
    desk.page.context.set_offline(True)
    desk.press(*KEYS)
    expect(desk.notices).to_contain_text("only while this tab is open")
    reconnect(desk)
    desk.saved()
    assert history(project, desk.assignment) == GIVEN
