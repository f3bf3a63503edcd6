"""The rules behind the labelling page: who may open it, and handing in."""

import re

from annotator.services.core.papers import paper_named
from annotator.services.labelling.hand_in import hand_in
from annotator.services.labelling.own_search import search_own_labels
from annotator.services.labelling.questions import ask
from annotator.services.overview.home import own_work
from annotator.services.overview.inbox import read_inbox
from annotator.services.review.decisions import decide
from annotator.services.study.assignments import create_assignment
from annotator.services.study.plan import change_plan
from annotator.services.study.practice_and_pilots import give_out, set_purpose
from tests.support.browser.desk import give
from tests.support.studies import add_person, bring_in_text, give_labels, operation


def test_only_its_owner_reaches_a_desk(project, paper, ann, lead, client_of):
    number = give(project, "ann", paper)
    api = f"/api/v1/assignments/{number}"
    other = client_of("lead")
    replies = [other.get(each) for each in (f"/desk/{number}", api, f"{api}/suggestions")]
    replies += [other.post(f"{api}/hand-in")]
    replies += [other.post(f"{api}/questions", json={"unit": "s1", "text": "Why?"})]
    assert [each.status_code for each in replies] == [404] * 5


def test_the_server_refuses_a_hand_in_that_lacks_evidence(project, paper, ann, client_of):
    address = f"/api/v1/assignments/{give(project, 'ann', paper, 'citations')}/hand-in"
    give_labels(project, ann, paper, {"c1": "Weak", "c2": "Neut"}, "citations")
    client = client_of("ann")
    assert client.post(address).json["error"].startswith("1 label lacks evidence")
    give_labels(project, ann, paper, {"c1": "Weak"}, "citations", evidence="could not")
    assert client.post(address).status_code == 200


def test_a_second_round_hides_the_first(project, paper, ann, lead, client_of):
    first = give(project, "ann", paper)
    give_labels(project, ann, paper, {"s8": "BASIS"})
    hand_in(project, ann, first)
    assert search_own_labels(project, ann, "zones", "IN LINE")["counts"] == [("BASIS", 1)]
    with project.database.write() as session:
        create_assignment(
            session, ann.id, paper_named(session, paper).id, "zones", blind=True, round=2
        )
    assert search_own_labels(project, ann, "zones", "in line")["total"] == 0
    assert client_of("ann").get(f"/desk/{first}").status_code == 403
    assert own_work(project, ann).handed_in == []
    assert client_of("lead").post(f"/inbox/assignments/{first}/reopen").status_code == 400


def test_search_finds_nobody_elses_labels(project, paper, ann):
    ben = add_person(project, "ben")
    give(project, "ben", paper)
    give(project, "ann", paper)
    give_labels(project, ben, paper, {"s8": "BASIS"})
    assert search_own_labels(project, ann, "zones", "in line")["total"] == 0


def test_a_lead_who_is_blind_on_a_paper_is_not_shown_its_questions(project, paper, ann, lead):
    number = give(project, "ann", paper)
    for _ in range(2):  # as after a lost reply
        ask(project, ann, number, f"{paper}/s1", "Is this AIM?")
    own = give(project, "lead", paper)
    inbox = read_inbox(project, lead)
    assert (inbox.open, inbox.hidden) == ([], 1)
    hand_in(project, lead, own)
    assert [each.question.text for each in read_inbox(project, lead).open] == ["Is this AIM?"]


def test_work_waits_for_a_required_pass(project, paper, ann, lead, client_of):
    practice = bring_in_text(project, "wrens")
    set_purpose(project, [practice], "practice")
    decide(project, lead, "zones", f"{practice}/s1", "AIM")
    give_out(project, practice, "zones")
    change_plan(project, pass_mark=0.8)
    number, first = give(project, "ann", paper), give(project, "ann", practice)
    client = client_of("ann")
    assert own_work(project, ann).next.id == first
    assert client.get(f"/desk/{number}").status_code == 403
    sent = {"operations": [operation(f"{paper}/s1", "AIM")]}
    assert client.post("/api/v1/labels", json=sent).json["results"][0]["status"] == "parked"
    give_labels(project, ann, practice, ["AIM"])
    assert client.get(f"/desk/{number}").status_code == 200


def test_browsers_may_keep_the_scripts_but_not_the_page(project, paper, ann, client_of):
    client = client_of("ann")
    page = client.get(f"/desk/{give(project, 'ann', paper)}")
    assert page.headers["Cache-Control"] == "no-store"
    with client.get(re.search(r'src="([^"]+main.js)"', page.text).group(1)) as script:
        assert "immutable" in script.headers["Cache-Control"]
