"""A new project's first question, and the way from it to the first label."""

import pytest

from annotator.services.core.schemes import list_schemes, names_aside
from annotator.services.study.scope_sizes import read_sizes
from tests.support.plans import add_papers, work_of
from tests.support.studies import page_words, submit

PAGES = ["/", "/dashboard", "/papers", "/people", "/plan", "/scope", "/agreement", "/adjudication"]
PAGES += ["/model", "/results", "/exports"]


@pytest.fixture
def client(lead, client_of):
    return client_of("lead")


def answer(client, **fields):
    return client.post("/first-steps", data=fields)


def in_use(project):
    return {each.name for each in list_schemes(project)} - names_aside(project)


def test_only_members_see_which_folder_the_project_is_in(project, app, client):
    assert page_words(client.get("/"), "//title") == f"My work · {project.folder.name}"
    stranger = app.test_client().get("/login")
    assert page_words(stranger, "//title") == "Log in · Annotator"
    assert page_words(stranger, "//header") == "Annotator"


def test_schemes_that_were_not_chosen_are_on_no_page(project, lead, client):
    chosen = submit(client, client.get("/first-steps"), "Continue", chosen="polarity")
    assert chosen.location == "/papers"
    add_papers(project, 2)
    started = submit(client, client.get("/papers"), "Start labelling alone")
    assert "Citation polarity" in client.get(started.location).text
    assert {each.scheme for each in work_of(project, lead)} == {"polarity"}
    for address in PAGES:
        page = client.get(address, follow_redirects=True)
        assert page.status_code == 200, address
        assert "Argumentative zones" not in page.text, address
        assert "Citation functions" not in page.text, address
    assert client.get("/first-steps").location == "/schemes"


def test_a_second_answer_replaces_the_first_and_copies_nothing_twice(project, client):
    answer(client, chosen="polarity")
    answer(client, chosen=["polarity", "zones"], name="claims", labels="Firm, Hedged")
    assert in_use(project) == {"polarity", "zones", "claims"}
    answer(client, chosen="citations")
    assert in_use(project) == {"citations"} and len(list_schemes(project)) == 4


def test_a_part_is_asked_for_once_the_papers_are_in(project, client):
    answer(client, chosen="zones", part="yes")
    assert "Next: choose the scope" not in client.get("/papers").text
    add_papers(project, 2)
    page = client.get("/papers").text
    assert "Next: choose the scope" in page and "Start labelling alone" not in page


def test_a_name_of_several_words_is_the_title(project, client):
    answer(client, name="Citation  roles", labels="Use, Support")
    assert in_use(project) == {"citation-roles"}
    assert "Citation roles" in {each.title for each in list_schemes(project)}


def test_a_scheme_for_one_section_brings_its_scope_until_all_is_asked_for(project, client):
    answer(client, chosen="introduction-moves", part="yes")
    add_papers(project, 2)
    page = client.get("/papers").text
    assert "The scope takes" in page and "Start labelling alone" in page
    assert read_sizes(project, "introduction-moves").scope.sections == ("introduction",)
    answer(client, chosen="introduction-moves", part="no")
    assert read_sizes(project, "introduction-moves").scope.takes_all


@pytest.mark.parametrize("papers_first", [True, False])
def test_a_scope_is_asked_for_if_no_paper_has_that_section(project, client, papers_first):
    add_papers(project, int(papers_first))
    answer(client, chosen="abstract-moves", part="yes")
    add_papers(project, 1, first=1)
    page = client.get("/papers").text
    assert "Next: choose the scope" in page and "Start labelling alone" not in page
    assert client.get("/scope/abstract-moves").status_code == 200


@pytest.mark.parametrize(
    ("fields", "cause"),
    [
        ({}, "Tick a scheme"),
        ({"labels": "Yes, No"}, "Give your scheme a name"),
        ({"chosen": "polarity", "name": "claims", "labels": "Lonely"}, "two labels or more"),
    ],
)
def test_a_refused_answer_changes_nothing_and_keeps_what_was_typed(project, client, fields, cause):
    page = answer(client, **fields)
    assert page.status_code == 400 and cause in page.text
    assert f">{fields.get('labels', '')}</textarea>" in page.text
    assert in_use(project) == {"zones", "citations"}
