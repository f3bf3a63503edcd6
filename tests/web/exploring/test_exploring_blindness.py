"""Exploring never costs a lead a blind label that they did not agree to give up."""

import pytest

from annotator.domain.scope import Scope
from annotator.services.core.blindness import has_seen
from annotator.services.core.papers import list_papers
from annotator.services.exploring.hidden_from_lead import reserved_papers
from annotator.services.exploring.refresh import refresh
from annotator.services.study.assignments import assign
from annotator.services.study.plan import change_plan
from annotator.services.study.scope import set_scope
from tests.support.exploring.corpus import CRITICISM, bring_in_corpus, suggest
from tests.support.exploring.pages import link_to, page, sentences, table, words, written_table
from tests.support.exploring.papers import citing
from tests.support.plans import ZONES, add_papers, start_zones, work_of
from tests.support.studies import add_person, bring_in, give_labels, labelled, submit

LEFT_OUT = "leaves out 2 papers that you may yet be given to label blind"


@pytest.fixture
def client(project, client):
    """`critic` and `follower` have labels or guesses, and `author` has neither."""
    bring_in_corpus(project)
    return client


def seen(project, person):
    papers = list_papers(project)
    with project.database.read() as session:
        return {each.key for each in papers if has_seen(session, person.id, each.id)}


def explore_everything(project, client):
    """Gives the pages that list several papers."""
    index = page(client, "/explore/works")
    work = link_to(index, "Varga 2016")
    addresses = ["/explore", "/explore?scheme=citations", work, f"{work}&own=1"]
    for key in ("critic", "follower", "author"):
        for route in ("map", "svg", "summary"):
            client.get(f"/explore/{route}?key={key}")
    table(project, client, "citations")
    return [
        index,
        written_table(project, client, "works"),
        *(page(client, each) for each in addresses),
    ]


@pytest.mark.parametrize("plan", ["untouched", "chosen", "holding the corpus back"])
def test_papers_that_a_lead_may_get_are_left_out_and_stay_blind(project, lead, ann, client, plan):
    if plan == "chosen":
        change_plan(project, teams={"zones": (lead.id, ann.id)})
    elif plan == "holding the corpus back":
        start_zones(project, [lead, ann], pilot_only=True)
    for found in explore_everything(project, client):
        assert LEFT_OUT in words(found)
        assert not found.find_class("sourced")
    assert seen(project, lead) == set()
    assign(project, ["follower"], "lead", "zones", blind=True)
    give_labels(project, lead, "follower", ["BASIS"])
    assert [each.blind for each in labelled(project, "follower").labels] == [True]


def test_nothing_is_kept_back_while_the_plan_has_nothing_to_give(project, lead, ann):
    def reserved():
        with project.database.read() as session:
            return len(reserved_papers(session, lead))

    add_papers(project, 2)
    start_zones(project, [lead, ann], sample_share=0, check_share=0)
    for person in (lead, ann):
        assert reserved()
        for work in work_of(project, person):
            give_labels(project, person, work.paper.key, ZONES)
    assert (reserved(), seen(project, lead)) == (0, set())
    add_papers(project, 1, first=2)
    assert reserved() == 2  # the new paper, and the one that she did not label


def test_a_started_plan_keeps_back_only_the_scope_and_what_was_seen_stays_seen(
    project, lead, ann, client
):
    def reserved():
        with project.database.read() as session:
            ids = reserved_papers(session, lead)
        return {each.key for each in list_papers(project) if each.id in ids}

    bring_in(project, citing(["Herons came in later."], id="late", title="Herons", year=1950))
    set_scope(project, "zones", Scope(metadata={"year": ("1950",)}))
    assert "critic" in reserved()
    start_zones(project, [lead, ann], sample_share=1)
    assert reserved() == {"late"}
    suggest(project, "critic", "zones", s3="CONTRAST")
    refresh(project)
    assert page(client, "/explore?q=noise").find_class("sourced")
    set_scope(project, "zones", Scope())
    assert reserved() == {"late", "follower", "author"}
    assign(project, ["critic"], "lead", "zones", blind=True)
    give_labels(project, lead, "critic", ["AIM"])
    assert [each.blind for each in labelled(project, "critic").labels] == [False]


def test_another_person_s_labels_are_left_out_too(project, lead, ann, client):
    assign(project, ["author"], "ann", "zones")
    give_labels(project, ann, "author", ["AIM"])
    refresh(project)
    found = page(client, "/explore?annotator=ann")
    assert "leaves out 1 paper that you may yet" in words(found)
    assert (sentences(found), seen(project, lead)) == ([], set())


def test_a_lead_whom_the_plan_leaves_out_is_not_asked(project, ann, client):
    change_plan(project, teams={"zones": (ann.id,)})
    assert sentences(page(client, "/explore?q=noise")) == [CRITICISM]
    assign(project, ["author"], "lead", "zones")
    assert "leaves out 1 paper that you may yet" in words(page(client, "/explore"))


def test_including_papers_records_only_those_that_are_then_shown(project, lead, client):
    back = submit(client, client.get("/explore?q=noise"), "Include them anyway").location
    assert seen(project, lead) == set()
    assert sentences(page(client, back)) == [CRITICISM]
    assert seen(project, lead) == {"critic"}
    explore_everything(project, client)
    assert seen(project, lead) == {"critic", "follower"}


def test_a_later_paper_is_asked_about_again(project, client):
    client.post("/explore/include")
    bring_in(project, citing(["Herons came in later."], id="late", title="Herons"))
    suggest(project, "late", "zones", s1="AIM")
    refresh(project)
    found = page(client, "/explore?q=herons")
    assert (sentences(found), "leaves out 1 paper" in words(found)) == ([], True)


def test_including_papers_does_not_end_blind_work(project, lead, client):
    assign(project, ["critic"], "lead", "zones", blind=True)
    client.post("/explore/include")
    explore_everything(project, client)
    assert seen(project, lead) == {"follower"}


@pytest.mark.parametrize("route", ["map", "svg", "summary"])
def test_one_paper_s_page_asks_first(project, lead, client, route):
    asked = client.get(f"/explore/{route}?key=critic")
    assert (asked.status_code, CRITICISM in asked.text) == (403, False)
    assert CRITICISM in client.get(submit(client, asked, "Look anyway").location).text
    assert seen(project, lead) == {"critic"}


def test_a_table_is_held_back_once_the_lead_is_given_one_of_its_papers(project, client):
    client.post("/explore/include")
    file = link_to(written_table(project, client, "works"), "Download")
    assign(project, ["critic"], "lead", "citations", blind=True)
    assert client.get(file).status_code == 403


def test_an_annotator_who_is_shown_only_their_own_labels_has_seen_nothing(
    project, client, client_of
):
    ana = add_person(project, "ana")
    assign(project, ["author"], "ana", "zones", blind=False)
    give_labels(project, ana, "author", ["AIM"])
    assert len(sentences(page(client_of("ana"), "/explore/summary?key=author"))) == 1
    assert seen(project, ana) == set()
    suggest(project, "author", "zones", s2="CONTRAST")
    page(client_of("ana"), "/explore/summary?key=author")
    assert seen(project, ana) == {"author"}
