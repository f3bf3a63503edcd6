"""Work that nobody is going to finish shows on the dashboard, and can be given to someone."""

import pytest

from annotator.services.study.assignments import assign
from annotator.services.study.rounds import open_due_rounds
from tests.support.plans import ZONES, add_papers, finish, start_zones, work_on
from tests.support.studies import add_person, form_of, give_labels, page_words, submit


@pytest.fixture
def bob(project):
    return add_person(project, "bob")


@pytest.fixture
def handed_in_short(project, ann, bob):
    add_papers(project, 1)
    assign(project, ["p0"], "ann", "zones", blind=True)
    return finish(project, ann, "p0", ZONES[:3])


def dashboard(client):
    return page_words(client.get("/dashboard"))


def test_a_paper_handed_in_incomplete_needs_the_lead(client, handed_in_short):
    said = dashboard(client)
    assert "All assigned work is labelled" not in said
    assert "3 labels are given, and 5 are missing" in said
    assert "Find someone for 1 unfinished paper" in said
    assert "ann handed it in with 3 of 8 sentences" in page_words(client.get("/plan/unfinished"))


def test_it_is_offered_to_its_annotator_first(project, client, ann, handed_in_short):
    submit(client, client.get("/plan/unfinished"), "Give")
    work = work_on(project, ann, "p0")
    assert (work.state, work.labelled, work.blind) == ("open", 3, True)
    assert "unfinished" not in dashboard(client)


def test_someone_else_can_take_it_over(project, client, ann, bob, handed_in_short):
    submit(client, client.get("/plan/unfinished"), "Give", person="bob")
    assert work_on(project, bob, "p0").blind and work_on(project, ann, "p0").state == "handed_in"
    assert "unfinished" not in dashboard(client)
    finish(project, bob, "p0")
    assert "All assigned work is labelled: 11 labels" in dashboard(client)


def test_the_lead_can_leave_it_until_more_is_missing(project, client, bob, handed_in_short):
    submit(client, client.get("/plan/unfinished"), "Leave as it is")
    assert "unfinished paper" not in dashboard(client) and "5 are missing" in dashboard(client)
    assign(project, ["p0"], "bob", "zones")
    finish(project, bob, "p0", ZONES[:7])
    assert "1 unfinished paper" in dashboard(client)


def test_a_paper_taken_back_is_offered_to_someone_else(project, client, ann, bob):
    add_papers(project, 1)
    assign(project, ["p0"], "ann", "zones")
    give_labels(project, ann, "p0", ["AIM"])
    submit(client, client.get(f"/people/{ann.id}"), "Take back")
    assert "Nobody has 1 unfinished paper now" in dashboard(client)
    page = client.get("/plan/unfinished")
    assert "Nobody has it, and it lacks 7 labels" in page_words(page)
    assert form_of(page, "Give").fields["person"] == "bob"


@pytest.mark.parametrize("by_plan", [False, True])
def test_a_removal_says_what_nobody_could_take(project, client, ann, by_plan):
    papers = add_papers(project, 2)
    if by_plan:
        start_zones(project, [ann])
    else:
        assign(project, papers, "ann", "zones")
    submit(client, client.get(f"/people/{ann.id}"), "Remove")
    said = dashboard(client)
    assert "Nobody has 2 unfinished papers now" in said and "went to others" not in said
    assert "Find someone for 2 unfinished papers" in said
    client.post("/people/bring-back", data={"name": "ann"})
    assert "unfinished" not in dashboard(client)


def test_a_removed_persons_paper_is_not_reopened(project, client, handed_in_short):
    assert "Reopen" in client.get("/inbox").text
    client.post("/people/remove", data={"name": "ann"})
    assert "Reopen" not in client.get("/inbox").text
    refused = client.post(f"/inbox/assignments/{handed_in_short.id}/reopen")
    assert refused.status_code == 400 and "was removed" in refused.text
    assert "ann" not in form_of(client.get("/plan/unfinished"), "Give").text_content()


def test_it_comes_back_when_whoever_took_it_over_leaves(project, client, handed_in_short):
    submit(client, client.get("/plan/unfinished"), "Give", person="bob")
    client.post("/people/remove", data={"name": "bob"})
    assert "Nobody has it, and it lacks 5 labels" in page_words(client.get("/plan/unfinished"))
    submit(client, client.get("/plan/unfinished"), "Give", person="ann")
    assert "unfinished" not in dashboard(client)


def test_the_plan_does_not_repeat_an_incomplete_paper(project, ann):
    add_papers(project, 2)
    start_zones(project, [ann], assisted=False, repeat_days=0)
    finish(project, ann, "p0", ZONES[:3])
    finish(project, ann, "p1")
    open_due_rounds(project)
    assert [work_on(project, ann, key).round for key in ("p0", "p1")] == [1, 2]


def test_a_removal_names_the_places_that_nobody_takes(project, client, ann, bob):
    add_papers(project, 2)
    start_zones(project, [ann, bob], per_paper=2)
    client.post("/people/remove", data={"name": "bob"})
    assert "On 2 papers that others have too, nobody takes their place" in dashboard(client)
