"""Joined schemes go to the same people, stand as one line, and are handed in together."""

import pytest

from annotator.domain.errors import UserError
from annotator.domain.scope import Scope
from annotator.services.labelling.desk_page import desk_news, open_desk
from annotator.services.labelling.hand_in import hand_in
from annotator.services.labelling.stream import stream_state
from annotator.services.overview.home import own_work
from annotator.services.study import unfinished
from annotator.services.study.assignments import assign, reopen
from annotator.services.study.handover import withdraw
from annotator.services.study.joining_schemes import join_schemes, list_joined, part_scheme
from annotator.services.study.plan import change_plan, follow_plan, get_plan, outlook
from annotator.services.study.rounds import ask_again
from annotator.services.study.scope import set_scope
from annotator.storage.tables.labels import Assignment
from tests.support.joined import add_hedging
from tests.support.label_sets import add_scheme
from tests.support.plans import add_papers, make_practice, start_zones, work_of
from tests.support.studies import add_person, give_labels, page_words, run, submit

OWN, FIRM = ["OWN"] * 8, ["Firm"] * 8


def dealt(project, scheme):
    found = work_of(project, scheme=scheme, kind="paper")
    return {(x.user.name, x.paper.key, x.blind, x.origin, x.state) for x in found}


def asked(project, person, assignment):
    _, opening = open_desk(project, person, assignment.id)
    return [each["scheme"]["name"] for each in (opening, *opening.get("joined", []))]


def lines(project, person):
    work = own_work(project, person)
    return [[x.scheme for x in work.passes[each.id]] for each in (*work.open, *work.handed_in)]


@pytest.fixture
def both(project, ann, paper):
    """Ann's assignments in zones and in hedging."""
    add_hedging(project)
    assign(project, [paper], "ann", "hedging", blind=True)
    return work_of(project, ann)


def test_the_plan_gives_joined_schemes_to_the_same_people_as_blind(project):
    add_papers(project, 8)
    people = [add_person(project, name) for name in ("ann", "bob", "cy")]
    add_hedging(project)
    start_zones(project, people, check_share=0.5)
    before = dealt(project, "zones")
    assert before == dealt(project, "hedging")
    assert {each[2:4] for each in before} == {(True, "plan"), (False, "plan"), (True, "check")}
    follow_plan(project)
    assert before == dealt(project, "zones") == dealt(project, "hedging")

    taken = work_of(project, people[0], scheme="hedging", blind=False)[0]
    assert withdraw(project, taken.id).moved == 1
    assert before != dealt(project, "zones") == dealt(project, "hedging")


def test_joining_in_a_running_study_follows_what_was_begun(project, ann):
    add_papers(project, 4)
    bob = add_person(project, "bob")
    start_zones(project, [ann, bob], sample_share=0, check_share=0)
    for work in work_of(project, ann):
        open_desk(project, ann, work.id)
    begun = {each.paper.key for each in work_of(project, ann)}
    add_hedging(project)
    assert set(get_plan(project).teams["hedging"]) == {ann.id, bob.id}
    assert dealt(project, "zones") == dealt(project, "hedging")
    assert {each.paper.key for each in work_of(project, ann, scheme="hedging")} == begun


def test_the_plans_form_has_one_team_for_them(project, client, ann, paper):
    bob = add_person(project, "bob")
    add_hedging(project)
    page = client.get("/plan")
    assert "team:hedging" not in page.text
    assert submit(client, page, "Save the plan", **{"team:zones": bob.id}).status_code == 303
    teams = get_plan(project).teams
    assert teams["zones"] == teams["hedging"] == (bob.id,)


def test_joining_completes_papers_given_by_hand_unless_others_have_the_rest(project, ann):
    first, second = add_papers(project, 2)
    add_person(project, "bob")
    add_hedging(project, joined_to=None)
    assign(project, [first, second], "ann", "zones", blind=True)
    assign(project, [second], "bob", "hedging", blind=False)
    join_schemes(project, ["zones", "hedging"])
    assert dealt(project, "hedging") == {
        ("ann", first, True, "hand", "open"),
        ("bob", second, False, "hand", "open"),
    }
    assert {each[0] for each in dealt(project, "zones")} == {"ann"}


def test_they_are_one_line_and_one_hand_in(project, ann, paper, both, client_of):
    zones, hedging = both
    assert dealt(project, "zones") == dealt(project, "hedging")
    assert lines(project, ann) == [["zones", "hedging"]]
    assert asked(project, ann, hedging) == ["zones", "hedging"]
    assert all(each.active_at for each in work_of(project))

    give_labels(project, ann, paper, OWN)
    give_labels(project, ann, paper, ["Firm", "Hedged"], "hedging")
    line = page_words(client_of("ann").get("/"), "//ul[@class='papers']/li")
    assert "+ Hedging" in line
    assert "2 of 8" in line
    assert len(desk_news(project, ann, zones.id, 0)["joined"][0]["labels"]) == 2
    with pytest.raises(UserError, match="1 label lacks evidence"):
        hand_in(project, ann, zones.id)
    assert work_of(project, state="handed_in") == []
    give_labels(project, ann, paper, FIRM, "hedging")
    hand_in(project, ann, zones.id)
    assert len(work_of(project, state="handed_in")) == 2
    assert lines(project, ann) == [["zones", "hedging"]]

    reopen(project, hedging.id)
    assert lines(project, ann) == [["hedging"], ["zones"]]
    assert asked(project, ann, hedging) == ["hedging"]


def test_a_second_round_never_shows_the_first(project, ann, paper, both):
    give_labels(project, ann, paper, OWN)
    give_labels(project, ann, paper, FIRM, "hedging")
    hand_in(project, ann, both[0].id)
    ask_again(project, [both[1].id], 0)
    assert asked(project, ann, both[0]) == ["zones"]
    assert asked(project, ann, work_of(project, round=2)[0]) == ["hedging"]
    ask_again(project, [both[0].id], 0)
    assert lines(project, ann) == [["zones", "hedging"]]


def test_other_units_are_asked_by_themselves(project, ann, both):
    run(project, "scope", "--scheme", "hedging", "--section", "introduction")
    assert lines(project, ann) == [["zones"]]
    assert [each.questions for each in own_work(project, ann).streams] == [["hedging"]]
    assert list_joined(project)[0].apart == 1
    run(project, "scope", "--scheme", "zones", "--section", "introduction")
    assert asked(project, ann, both[1]) == ["zones", "hedging"]
    assert list_joined(project)[0].apart == 0


def test_a_question_that_waits_for_practice_does_not_hold_the_other_back(project, lead, ann):
    practice, _ = add_papers(project, 2)
    add_hedging(project)
    make_practice(project, lead, practice)
    start_zones(project, [ann], pass_mark=0.5)
    assert asked(project, ann, work_of(project, kind="practice")[0]) == ["zones"]
    assert asked(project, ann, work_of(project, scheme="hedging")[0]) == ["hedging"]
    change_plan(project, pass_mark=None)
    assert asked(project, ann, work_of(project, scheme="hedging")[0]) == ["zones", "hedging"]


def test_a_stream_hands_a_paper_in_once_every_question_is_answered(project, ann):
    first, *_ = papers = add_papers(project, 5)
    add_hedging(project)
    assign(project, papers, "ann", "zones")
    assert [each.questions for each in own_work(project, ann).streams] == [["zones", "hedging"]]
    assert lines(project, ann) == []

    give_labels(project, ann, first, OWN, hand_in=True)
    state = stream_state(project, ann, "zones", 0)
    assert (state["open"], state["done"], state["next"][0]["unlabelled"]) == (5, 0, 8)
    give_labels(project, ann, first, FIRM, "hedging", hand_in=True)
    assert len(work_of(project, state="handed_in")) == 2
    assert stream_state(project, ann, "zones", 0)["done"] == 8
    give_labels(project, ann, first, [None], hand_in=True)
    assert work_of(project, state="handed_in") == []


def test_an_unfinished_paper_is_passed_on_whole(project, ann, paper, both):
    add_person(project, "bob")
    hand_in(project, ann, both[0].id)
    unfinished.give(project, paper, "zones", "bob")
    assert ("bob", paper, True, "hand", "open") in dealt(project, "hedging")


def test_a_scheme_that_is_put_aside_leaves_the_others(project, ann, paper):
    add_hedging(project)
    start_zones(project, [ann])
    run(project, "scheme", "aside", "zones")
    assert (list_joined(project), lines(project, ann)) == ([], [["hedging"]])


def test_joining_and_parting_by_the_page_and_by_commands(project, client, ann, both):
    def groups():
        return [[each.name for each in group.schemes] for group in list_joined(project)]

    add_scheme(project)
    assert "zones, hedging, moves" in run(project, "scheme", "join", "hedging", "moves").output
    assert lines(project, ann) == [["zones", "hedging", "moves"]]
    run(project, "scheme", "part", "zones")
    assert groups() == [["hedging", "moves"]]
    assert "label the same" in run(project, "scheme", "join", "zones", "citations", status=1).output
    assert "two different" in run(project, "scheme", "join", "zones", "zones", status=1).output
    with pytest.raises(UserError, match="not joined"):
        part_scheme(project, "zones")

    submit(client, client.get("/schemes"), "Ask it by itself")
    assert groups() == []
    assert len(lines(project, ann)) == 3
    submit(client, client.get("/schemes"), "Join them")
    assert groups() == [["hedging", "moves"]]


def test_begun_work_that_is_given_again_is_still_the_plans(project, ann):
    add_papers(project, 3)
    add_hedging(project)
    start_zones(project, [ann, add_person(project, "bob")])
    work, before = work_of(project, ann, blind=True)[0], dealt(project, "hedging")
    open_desk(project, ann, work.id)
    assign(project, [work.paper.key], "ann", "zones", blind=True)
    assert dealt(project, "hedging") == before


def test_a_streams_card_names_every_question_that_it_counts(project, ann):
    first, *_ = papers = add_papers(project, 6)
    add_hedging(project)
    assign(project, papers, "ann", "zones")
    give_labels(project, ann, first, OWN, hand_in=True)
    give_labels(project, ann, first, FIRM, "hedging", hand_in=True)
    with project.database.write() as session:  # as a split of labels reopens one scheme's work
        session.get_one(Assignment, work_of(project, ann, scheme="zones")[0].id).state = "open"
    give_labels(project, ann, first, [None])
    assert [each.questions for each in own_work(project, ann).streams] == [["zones", "hedging"]]


def test_before_the_start_a_scope_for_one_keeps_both_in_the_plan(project, ann, paper):
    add_hedging(project)
    set_scope(project, "zones", Scope(sections=("Method",)))
    assert set(outlook(project).teams) == {"zones", "hedging"}
