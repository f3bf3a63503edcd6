"""What pages say of pilots, practice, second rounds and answers must be so."""

import pytest

from annotator.services.labelling import questions
from annotator.services.papers.mending import answer_request, mend
from annotator.services.review.decisions import decide
from annotator.services.study.assignments import assign
from annotator.services.study.plan import change_plan
from annotator.services.study.practice_and_pilots import give_out, set_purpose
from annotator.services.study.rounds import ask_again
from annotator.worker.runner import run_waiting_jobs
from tests.support.plans import (
    ZONES,
    add_papers,
    finish,
    make_practice,
    start_zones,
    work_of,
    work_on,
)
from tests.support.studies import add_person, give_labels, page_words, submit


@pytest.fixture
def bob(project):
    add_papers(project, 2)
    return add_person(project, "bob")


def agreement_page(project, client):
    waiting = client.get("/agreement?scheme=zones").location
    run_waiting_jobs(project)
    return page_words(client.get(waiting))


def test_a_leads_second_round_keeps_her_headline_and_hides_her_labels(project, client, lead, bob):
    for name in ("lead", "bob"):
        assign(project, ["p0"], name, "zones", blind=True)
    first = finish(project, lead, "p0")
    finish(project, bob, "p0")
    ask_again(project, [first.id], 0)
    said = agreement_page(project, client)
    assert "K = 1.00 (n = 7, N = 8, k = 2)" in said
    assert "Nothing has been labelled" not in said and "BACKGROUND" not in said


def test_the_dashboard_counts_a_schemes_labels_after_all_its_people_have_left(project, client, bob):
    assign(project, ["p0"], "bob", "zones")
    finish(project, bob, "p0")
    client.post("/people/remove", data={"name": "bob"})
    assert "Argumentative zones 8 of 8" in page_words(client.get("/dashboard"))


def test_a_report_that_withholds_every_shared_paper_says_so(project, client, lead, bob):
    for person in (lead, bob):
        assign(project, ["p0"], person.name, "zones", blind=True)
        give_labels(project, person, "p0", ZONES)
    said = agreement_page(project, client)
    assert "still labelling blind are left out" in said
    assert "Nothing has been labelled" not in said and "K = " not in said


def test_opening_a_discussion_names_those_who_cannot_see_it(project, client, ann, bob):
    for person in (ann, bob):
        assign(project, ["p0"], person.name, "zones", blind=True)
        finish(project, person, "p0")
    assign(project, ["p0"], "bob", "citations", blind=True)
    submit(client, client.get("/plan/pilot"), "Open for discussion")
    said = page_words(client.get("/plan/pilot"))
    assert "It is open, but not yet for bob" in said and "now find it" not in said
    assert "Not yet for bob" in page_words(client.get("/plan/pilot"))


def test_a_pilot_that_was_begun_with_suggestions_has_a_warning(project, client, ann, bob):
    for name in ("ann", "bob"):
        assign(project, ["p0"], name, "zones", blind=False)
    give_labels(project, ann, "p0", ["AIM"], shown="AIM")
    assert "begun with suggestions" in client.get("/plan/pilot").text
    [warning] = set_purpose(project, ["p0"], "pilot")
    assert warning.startswith("ann began p0 with suggestions")
    assert work_on(project, bob, "p0").blind


def test_the_dashboard_counts_the_questions_that_the_inbox_shows(project, client, lead, bob):
    assign(project, ["p0", "p1"], "bob", "zones")
    assign(project, ["p0"], "lead", "citations", blind=True)
    for key in ("p0", "p1"):
        questions.ask(project, bob, work_on(project, bob, key).id, f"{key}/s1", "Why?")
    assert "Answer 1 open question" in page_words(client.get("/dashboard"))
    assert "1 question waits" in page_words(client.get("/inbox"))


def test_one_annotators_labels_are_no_answers_until_the_lead_says_so(project, client, ann, bob):
    assign(project, ["p0"], "ann", "zones")
    finish(project, ann, "p0")
    start_zones(project, [ann, bob])
    set_purpose(project, ["p0"], "practice")
    assert not work_of(project, kind="practice")
    page = client.get("/plan/practice")
    assert "8 labels of one annotator wait for your check" in page_words(page)
    assert client.get("/adjudication/zones/p0").text.count('"wanted": true') == 8
    submit(client, page, "Give out as it is")
    assert [each.user.name for each in work_of(project, kind="practice")] == ["bob"]


@pytest.mark.parametrize("unit", ["s3", "s1"])
def test_a_new_or_changed_answer_takes_no_pass_away(project, client_of, lead, bob, unit):
    make_practice(project, lead, "p0", ZONES[:2])
    give_out(project, "p0", "zones")
    start_zones(project, [bob], pass_mark=0.8)
    give_labels(project, bob, "p0", ZONES[:2])
    decide(project, lead, "zones", f"p0/{unit}", "TEXTUAL")
    assert "100% in Argumentative zones passed" in page_words(client_of("bob").get("/"))
    assert client_of("bob").get(f"/desk/{work_on(project, bob, 'p1').id}").status_code == 200


def test_a_corrected_answer_can_earn_a_pass(project, client_of, lead, bob):
    make_practice(project, lead, "p0", ["OWN"] * 8)
    start_zones(project, [bob])
    change_plan(project, pass_mark=1)
    finish(project, bob, "p0", ["AIM"] + ["OWN"] * 7)
    assert "not passed" in page_words(client_of("bob").get("/"))
    decide(project, lead, "zones", "p0/s1", "AIM")
    assert "100% in Argumentative zones passed" in page_words(client_of("bob").get("/"))


def test_replies_that_come_after_hand_in_show_on_my_work(project, client, client_of, lead, bob):
    assign(project, ["p0"], "bob", "zones", blind=True)
    work = work_on(project, bob, "p0")
    questions.ask(project, bob, work.id, "p0/s1", "Is this an aim?")
    report = mend(project, bob, "p0", {"kind": "report", "unit": "s2"}, "A word is missing.")
    finish(project, bob, "p0")
    submit(client, client.get("/inbox"), "Send the answer", answer="It is background.")
    answer_request(project, lead, report["id"], False, "It is so in print.")
    said = page_words(client_of("bob").get("/"))
    assert "It is background." in said and "Closed. It is so in print." in said

    ask_again(project, [work.id], 0)
    assert "It is background." not in page_words(client_of("bob").get("/"))


def test_a_practice_paper_stays_shut_until_it_has_its_answers(project, client_of, ann, bob):
    for name in ("ann", "bob"):
        assign(project, ["p0"], name, "zones", blind=False)
    give_labels(project, ann, "p0", ["AIM"])
    [warning] = set_purpose(project, ["p0"], "practice")
    assert "The labels of ann on p0 leave the corpus" in warning
    assert "not for the corpus" in client_of("ann").get("/").text
    desk = f"/desk/{work_on(project, bob, 'p0').id}"
    assert "still writing the answers" in client_of("bob").get(desk).text
    give_out(project, "p0", "zones")
    assert client_of("bob").get(desk).status_code == 200
