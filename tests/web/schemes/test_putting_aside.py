"""A scheme that the project does not use is out of the way, and nothing of it is lost."""

from annotator.services.core.schemes import names_aside
from annotator.services.labelling.hand_in import hand_in
from annotator.services.overview.home import own_work
from annotator.services.study import plan
from annotator.services.study.assignments import assign, list_assignments
from annotator.services.study.progress import get_progress
from tests.support.full_study import assignment_id
from tests.support.label_sets import add_scheme
from tests.support.studies import give_labels, labelled, run, submit

PAGES = ("/", "/dashboard", "/plan", "/scope", "/adjudication", "/model", "/exports", "/explore")


def test_the_shipped_schemes_go_with_one_click_and_come_back(project, ann, paper, client):
    assert "Put both aside" not in client.get("/schemes/zones").text
    add_scheme(project, "zzz")
    submit(client, client.get("/schemes/zzz"), "Put both aside")
    for address in PAGES:
        reply = client.get(address, follow_redirects=True)
        assert reply.status_code == 200, address
        assert "Argumentative zones" not in reply.text, address
        assert "Citation functions" not in reply.text, address
    plan.start(project)
    assert {each.scheme for each in list_assignments(project, ann)} == {"zzz"}

    submit(client, client.get("/schemes"), "Bring back")
    assert "Argumentative zones" in client.get("/plan").text
    assert names_aside(project) == {"citations"}


def test_the_plan_takes_back_what_nobody_opened(project, ann, paper):
    plan.start(project)
    run(project, "scheme", "aside", "citations")
    assert {each.scheme for each in list_assignments(project, ann)} == {"zones"}
    assert "needs one scheme" in run(project, "scheme", "aside", "zones", status=1).output


def test_labels_stay_and_what_names_the_scheme_still_works(project, ann, paper, client):
    assign(project, [paper], "ann", "zones")
    give_labels(project, ann, paper, ["AIM"])
    assert "Have ann hand the work in" in run(project, "scheme", "aside", "zones", status=1).output
    hand_in(project, ann, assignment_id(project, ann, paper, "zones"))
    assert "Argumentative zones" in client.get("/").text  # its queue
    assert get_progress(project).work.done == 1
    assert plan.outlook(project, teams={}).shares[ann.id].papers == 1

    run(project, "scheme", "aside", "zones")
    assert "Argumentative zones" not in client.get("/").text
    assert own_work(project, ann).handed_in.total == 1
    assert get_progress(project).work.total == 0
    assert plan.outlook(project, teams={}).shares == {}
    assert [each.label for each in labelled(project, paper).labels] == ["AIM"]
    assert "Argumentative zones" in client.get("/adjudication?scheme=zones").text

    assign(project, [paper], "lead", "zones")  # work in it is use
    assert names_aside(project) == set()
