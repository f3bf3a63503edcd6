"""Joining and parting works on their pages, and labelling a work's citations."""

import json

import pytest
from werkzeug.datastructures import MultiDict

from annotator.domain.scope import Scope
from annotator.services.exploring.refresh import refresh
from annotator.services.papers.mending import mend
from annotator.services.study.scope import correct_paper, set_scope
from annotator.services.study.scope_corrections import Edit
from annotator.worker.runner import run_waiting_jobs
from tests.support.exploring.corpus import bring_in_corpus
from tests.support.exploring.pages import link_to, page, table, words
from tests.support.exploring.works import cites, taken
from tests.support.studies import run

MISREAD = {"text": "Uarga. 2016. Field notes, collected.", "authors": ("Uarga",), "title": ""}
SEQUEL = {"text": "Varga. 2016. The collected field notes of Varga: wrens."}


@pytest.fixture(autouse=True)
def papers(project):
    """The index takes b for another work than a, and c for the same. Both are wrong."""
    cites(project, "a", "Varga (2016) sings.", "Varga (2016) does.", "Reyes (2020) does not.")
    cites(project, "b", "Varga (2016) and Varga (2016) and Varga (2016) sing.", **MISREAD)
    cites(project, "c", "See Varga (2016).", **SEQUEL)
    refresh(project)


@pytest.fixture
def press(project, client):
    """Press a button, in the row that has these words, and give the page that it ends on."""

    def press(shown, button, beside=""):
        [form] = shown.xpath(
            "//form[button[.=$b]][not(ancestor::tr) or contains(ancestor::tr, $w)]",
            b=button,
            w=beside,
        )
        reply = client.post(form.action, data=MultiDict(form.form_values()))
        run_waiting_jobs(project)
        reply = client.get(reply.location)
        return page(client, reply.location or reply.request.full_path) if reply.location else reply

    return press


def entries(client, find=""):
    return page(client, f"/explore/works/1/1/entries?q={find}")


def counts(project):
    works = json.loads(run(project, "index", "--json").stdout)["works"]
    return sorted((each["name"], each["citations"]) for each in works if "arga" in each["name"])


def test_the_index_and_the_scope_follow_a_join_a_part_and_their_undoing(project, client, press):
    scope_page = press(page(client, "/explore/works/1/1"), "Label its citations")
    assert "The scope takes the citations of Varga 2016." in words(scope_page)
    assert (counts(project), taken(project)) == ([("Uarga 2016", 3), ("Varga 2016", 3)], [2, 0, 1])

    press(entries(client, "uarga"), "Join")
    assert (counts(project), taken(project)) == ([("Varga 2016", 6)], [2, 3, 1])
    work = page(client, "/explore/works/2/1")
    assert "6 citations in 3 papers." in words(work)
    assert link_to(work, "Its citations are in the scope") == "/scope/citations"

    press(entries(client), "Part", "wrens")
    assert (counts(project), taken(project)) == ([("Varga 2016", 1), ("Varga 2016", 5)], [2, 3, 0])
    client.post("/explore/include")
    assert sorted(row["citations"] for row in table(project, client, "works")) == ["1", "1", "5"]

    made = page(client, link_to(page(client, "/explore/works"), "2 corrections"))
    made = press(made, "Undo", "was joined")
    assert taken(project) == [2, 0, 0]
    press(made, "Undo")
    assert (counts(project), taken(project)) == ([("Uarga 2016", 3), ("Varga 2016", 3)], [2, 0, 1])


def test_corrections_reach_later_papers_and_outlast_a_mend(project, lead, client, press):
    press(page(client, "/explore/works/1/1"), "Label its citations")
    press(entries(client, "uarga"), "Join")
    press(entries(client), "Part", "wrens")
    cites(project, "d", "Again Varga (2016).", **MISREAD)
    cites(project, "e", "Once more Varga (2016).", **SEQUEL)
    assert taken(project) == [2, 3, 0, 1, 0]
    for paper in "bc":
        mend(project, lead, paper, {"kind": "split", "sentence": "s1", "at": 5})
        mend(project, lead, paper, {"kind": "describe", "title": f"The new title of {paper}"})
    assert counts(project) == [("Varga 2016", 2), ("Varga 2016", 6)]
    assert taken(project) == [2, 3, 0, 1, 0]


def test_the_scope_stays_with_the_work_when_its_first_entry_is_parted(project, client, press):
    press(page(client, "/explore/works/1/1"), "Label its citations")
    press(entries(client), "Part", "notes of Varga.")
    assert taken(project) == [0, 0, 1]


def test_two_chosen_works_count_once_when_joined_and_both_stay_when_undone(project, client, press):
    for place in ("1/1", "2/1"):
        press(page(client, f"/explore/works/{place}"), "Label its citations")
    press(entries(client, "uarga"), "Join")
    assert taken(project) == [2, 3, 1]
    press(page(client, "/explore/works/corrections"), "Undo")
    assert taken(project) == [2, 3, 1]
    ticks = page(client, "/scope/citations").xpath("//label[input[@name='work']]")
    assert [words(each).split()[0] for each in ticks] == ["Varga", "Uarga"]


def test_a_paper_corrected_in_the_scope_keeps_that_and_follows_a_join(project, client, press):
    cites(project, "d", "Varga (2016) sings.", "Reyes (2020) does.", "Reyes (2020) did.", **MISREAD)
    refresh(project)
    press(page(client, "/explore/works/1/1"), "Label its citations")
    correct_paper(project, "citations", "d", Edit("reference", name="Reyes2020"))
    assert taken(project) == [2, 0, 1, 2]
    press(entries(client, "uarga"), "Join")
    assert taken(project) == [2, 3, 1, 3]
    press(page(client, "/explore/works/corrections"), "Undo")
    assert taken(project) == [2, 0, 1, 2]


def test_a_correction_that_a_later_one_rests_on_is_not_undone_first(project, client, press):
    press(entries(client), "Part", "wrens")
    press(page(client, "/explore/works/3/1/entries?q=uarga"), "Join")
    before = counts(project)
    assert [number for _, number in before] == [2, 4]
    reply = press(page(client, "/explore/works/corrections"), "Undo", "was parted")
    assert "A later correction rests on it." in reply.text
    assert counts(project) == before


def test_a_form_that_is_out_of_date_changes_nothing(project, client, press):
    stale = entries(client)
    press(stale, "Part", "wrens")
    assert "a work of its own already" in press(stale, "Part", "wrens").text
    client.post("/explore/works/1/1/part", data={"mark": "gone"})
    assert "have changed meanwhile" in words(entries(client))


def test_labels_that_a_scope_hides_leave_search_and_come_back(project):
    def gold():
        found = run(project, "search", "--scheme", "citations", "--source", "gold", "--json")
        return {hit["item"] for hit in json.loads(found.stdout)["hits"]}

    bring_in_corpus(project)
    assert gold() == {"critic/c1", "follower/c2"}
    run(project, "scope", "--scheme", "citations", "--cites", "reyes 2024")
    assert gold() == {"follower/c2"}
    set_scope(project, "citations", Scope())
    assert gold() == {"critic/c1", "follower/c2"}


def test_search_and_the_index_count_the_labels_of_the_results_and_say_why(project, client):
    bring_in_corpus(project)
    refresh(project)
    assert "only the scope" not in words(page(client, "/explore/works"))
    run(project, "scope", "--scheme", "citations", "--cites", "reyes 2024")
    results = json.loads(run(project, "results", "--scheme", "citations", "--json").stdout)
    refresh(project)
    client.post("/explore/include")
    for work, hides in (("Varga 2016", True), ("Reyes 2024", False)):
        said = words(page(client, link_to(page(client, "/explore/works"), work)))
        assert ("labels on 1 citation of it, which the scope now hides" in said) == hides
    rows = table(project, client, "works")
    for name, each in results["groups"][0]["labels"].items():
        assert sum(int(row[f"function_{name}_gold"]) for row in rows) == each["count"]
    assert results["groups"][0]["labelled"] == 1
    for address in ("/explore/works", "/explore?scheme=citations"):
        assert link_to(page(client, address), "the scope") == "/scope/citations"
    assert "only the scope" not in words(page(client, "/explore?scheme=zones"))


def test_a_lead_who_would_stay_blind_is_shown_another_way_to_a_work(project, client):
    bring_in_corpus(project)
    refresh(project)
    assert link_to(page(client, "/explore/works"), "Scope") == "/scope/citations"
