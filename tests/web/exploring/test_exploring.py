import json
from dataclasses import replace

import pytest
from lxml import etree, html
from sqlalchemy import update

from annotator.domain.paper import Section
from annotator.services.core.blindness import has_seen
from annotator.services.core.papers import paper_named
from annotator.services.exploring.refresh import refresh
from annotator.services.learner.training_due import followed_schemes
from annotator.services.study.assignments import assign
from annotator.services.study.plan import change_plan
from annotator.storage.papers import load_paper, store_paper
from annotator.storage.tables.labels import Assignment
from tests.support.exploring.corpus import CRITICISM, bring_in_corpus, suggest
from tests.support.exploring.pages import answer, link_to, page, sentences, table, words
from tests.support.exploring.papers import citing
from tests.support.studies import add_person, bring_in, give_labels, run


@pytest.fixture
def client(project, lead, client_of):
    """A lead who is in no team, and so has no blindness to keep."""
    bring_in_corpus(project)
    change_plan(project, teams={})
    return client_of("lead")


@pytest.mark.parametrize(
    ("query", "expected"),
    [
        ("q=survey", "3 sentences in 3 papers: 1 labelled and 1 guessed by the model, and 1 with"),
        ("q=survey&label=contrast", "1 sentence in 1 paper: 1 labelled."),
        ("label=CONTRAST&source=model", "1 sentence in 1 paper: 1 guessed by the model."),
        ("label=AIM&tenth=1", "1 sentence in 1 paper, in their first tenth"),
        ("label=AIM&tenth=2", "No sentence matches in 3 papers."),
        ("q=wrens&section=intro", "1 sentence"),
        ("q=wrens&section=method", "No sentence"),
        ("scheme=citations&q=varga", "3 citations in 3 papers"),
        ("page=999999999999999999999&tenth=x", "7 sentences"),
    ],
)
def test_search_counts_what_matches_and_says_which_is_labelled(client, query, expected):
    assert answer(page(client, f"/explore?{query}")).startswith(expected)


def test_a_hit_leads_to_its_place(client):
    [hit] = page(client, "/explore?q=noise").find_class("place")
    assert (words(hit), hit.findtext("mark")) == (CRITICISM, "noise")
    address, _, sentence = hit.get("href").partition("#")
    assert CRITICISM in words(page(client, address).get_element_by_id(sentence))


def test_a_query_that_is_refused_stays_in_its_form(client):
    response = client.get("/explore?q=%3F%21")
    found = html.fromstring(response.text)
    assert (response.status_code, found.xpath("//input[@name='q']/@value")) == (400, ["?!"])
    assert "letters and digits" in response.text


def test_search_follows_new_and_changed_labels(project, client):
    ana = add_person(project, "ana")
    assign(project, ["author"], "ana", "zones")
    for label in ("OWN", "AIM"):
        give_labels(project, ana, "author", {"s2": label})
        assert "still being added" in words(page(client, "/explore"))
        refresh(project)
        for whose in ("", "ANA"):
            found = page(client, f"/explore?q=owls&label={label}&annotator={whose}")
            assert sentences(found) == ["Owls stay quiet."]
            assert "still being added" not in words(found)


def test_search_follows_a_label_that_moves_no_time_as_one_from_the_queue(project, client):
    ana = add_person(project, "ana")
    assign(project, ["author"], "ana", "zones")
    for label in ("OWN", "AIM"):
        give_labels(project, ana, "author", {"s2": label})
        with project.database.write() as session:
            session.execute(update(Assignment).values(active_at=None))
        refresh(project)
        assert sentences(page(client, f"/explore?q=owls&label={label}")) == ["Owls stay quiet."]


@pytest.mark.parametrize(
    ("route", "schemes"),
    [
        ("", {"zones"}),
        ("/summary?key=robins", {"zones"}),
        ("/map?key=robins", {"zones", "citations"}),
        ("/works", {"zones", "citations"}),
    ],
)
def test_a_page_asks_for_guesses_in_schemes_that_nobody_labels(
    project, lead, paper, client_of, route, schemes
):
    refresh(project)
    assert "has not made all its guesses yet" in words(page(client_of("lead"), f"/explore{route}"))
    with project.database.read() as session:
        assert followed_schemes(session) == schemes


def test_a_changed_paper_is_left_out_until_it_is_read_again(project, client):
    with project.database.write() as session:
        row = paper_named(session, "critic")
        paper = load_paper(session, row.id)
        sections = (Section("Methods", paper.sections[0].paragraphs),)
        store_paper(session, row, replace(paper, sections=sections))
    for address in ("/explore", "/explore/works", "/explore/map?key=follower"):
        assert "Not in here yet: 1 new or changed paper" in words(page(client, address))
    refresh(project)
    assert sentences(page(client, "/explore?q=noise&section=methods")) == [CRITICISM]


def test_the_index_says_who_criticises_a_work_and_who_builds_on_it(client):
    index = page(client, "/explore/works?q=varga")
    assert answer(index).startswith("1 of the 2 cited works matches")
    work = page(client, link_to(index, "Varga 2016"))
    assert answer(work).startswith("It is cited by 2 papers of other authors.")
    critics = page(client, link_to(work, "Who criticises"))
    assert sentences(critics) == [CRITICISM]
    assert "Cited in: Varga (2016) recorded blackbirds." in words(critics)
    builders = page(client, link_to(work, "Who builds"))
    assert sentences(builders) == ["We extend the survey of Varga (2016)."]
    assert [words(each) for each in builders.find_class("sourced")] == ["PBas guessed"]
    [own] = sentences(page(client, link_to(work, "Self-citations")))
    assert own.startswith("Our own")


def test_the_index_downloads_with_gold_guesses_and_self_citations_apart(project, client):
    varga, _ = table(project, client, "works")
    columns = ("papers", "self_citations", "function_Weak_gold", "function_PBas_model")
    assert [varga[each] for each in columns] == ["2", "1", "1", "1"]
    assert varga["function_PBas_gold"] == varga["function_Weak_model"] == "0"
    rows = {row["item"]: row for row in table(project, client, "citations")}
    assert rows["critic/c1"]["sentence"] == CRITICISM
    assert not rows["follower/c2"]["sentence"].startswith("=")


def test_a_map_has_the_papers_that_cite_it_and_downloads(client):
    assert "cited by 1 paper of this corpus" in answer(page(client, "/explore/map?key=critic"))
    file = client.get("/explore/svg?key=critic")
    assert file.mimetype == "image/svg+xml"
    assert file.headers["Content-Disposition"].startswith("attachment")
    text = " ".join(etree.fromstring(file.data).itertext())
    assert all(each in text for each in ("Wen 2024", "CoCoGM · labelled", "Varga 2016", CRITICISM))


def test_a_summary_tells_gold_from_guesses(client):
    for key, expected in (("critic", "AIM labelled"), ("follower", "CONTRAST guessed")):
        found = page(client, f"/explore/summary?key={key}&length=1")
        assert [words(each) for each in found.find_class("sourced")] == [expected]


def test_a_guess_from_a_model_that_saw_the_paper_s_labels_is_not_used(project, client):
    suggest(project, "author", "zones", saw=[None], s1="AIM")
    assert sentences(page(client, "/explore/summary?key=author")) == []


def test_a_blind_lead_gets_nothing_from_that_paper(project, client):
    assign(project, ["critic"], "lead", "zones", blind=True)
    client.post("/explore/include")
    for route in ("map", "svg", "summary"):
        response = client.get(f"/explore/{route}?key=critic")
        assert response.status_code == 403
        assert CRITICISM not in response.text
    assert sentences(page(client, "/explore?q=noise")) == []
    index = page(client, "/explore/works")
    assert "leaves out 1 paper" in words(index)
    assert CRITICISM not in sentences(page(client, link_to(index, "Varga 2016")))
    assert {row["document"] for row in table(project, client, "citations")} == {
        "follower",
        "author",
    }


def test_seeing_a_label_in_the_results_is_recorded(project, lead, client):
    page(client, "/explore?q=noise")
    with project.database.read() as session:
        rows = [paper_named(session, key) for key in ("critic", "follower")]
        assert [has_seen(session, lead.id, row.id) for row in rows] == [True, False]


def test_an_annotator_explores_only_their_own_labels(project, client, client_of):
    ana = add_person(project, "ana")
    assign(project, ["critic"], "ana", "zones", blind=False)
    give_labels(project, ana, "critic", {"s2": "BASIS"})
    refresh(project)
    hers = client_of("ana")
    for address in ("/explore", "/explore/summary?key=critic"):
        found = page(hers, address)
        assert [words(each) for each in found.find_class("sourced")][-1:] == ["BASIS your label"]
        assert sentences(found) == ["Varga (2016) recorded blackbirds."]
    assert not {"Weak", "Wen"} & set(words(page(hers, "/explore/map?key=critic")).split())
    assert hers.get("/explore/map?key=follower").status_code == 404
    assert hers.get("/explore/works").status_code == 403
    assert hers.get("/explore?annotator=lead").status_code == 403
    assign(project, ["critic"], "ana", "citations", blind=True)
    assert hers.get("/explore/summary?key=critic").status_code == 403


def test_an_empty_project_says_what_to_do(lead, client_of):
    client = client_of("lead")
    for address in ("/explore", "/explore/works", "/explore/papers"):
        assert "Add " in answer(page(client, address))


def test_the_commands_give_the_same_without_a_server(project, client, tmp_path):
    bring_in(project, citing(["Light from noise is hard to tell."], id="new", title="New"))

    def given(*arguments):
        return json.loads(run(project, *arguments, "--json").stdout)

    found = given("search", "light from", "--scheme", "zones")
    hits = [(each["item"], each["source"]) for each in found["hits"]]
    assert hits == [("critic/s3", "gold"), ("new/s1", None)]
    assert found["tenths"]["CONTRAST"]["gold"] == [0, 0, 0, 0, 0, 0, 1, 0, 0, 0]
    [work] = given("index", "varga")["works"]
    assert work["functions"]["PBas"] == {"gold": 0, "model": 1}
    assert [each["sentence"] for each in given("summary", "critic")["contrast"]] == ["critic/s3"]
    drawn = given("map", "critic", "-o", tmp_path / "map.svg")
    assert [each["name"] for each in drawn["cited_by"]] == ["Wen 2024"]
    assert (tmp_path / "map.svg").read_bytes() == client.get("/explore/svg?key=critic").data
    assert "Did you mean" in run(project, "map", "critik", status=1).output


def test_new_papers_are_made_ready_before_new_guesses(project, client):
    for key in ("critic", "author"):
        suggest(project, key, "zones", s2="BACKGROUND")
    bring_in(project, citing(["Herons came in later."], id="late", title="Herons"))
    for guessed in ("No sentence", "1 sentence", "2 sentences"):
        assert refresh(project, most=1)
        assert sentences(page(client, "/explore?q=herons")) == ["Herons came in later."]
        assert answer(page(client, "/explore?label=BACKGROUND")).startswith(guessed)


@pytest.mark.parametrize(
    ("page", "total", "links"), [(1, 20, []), (2, 41, ["1", "3"]), (3, 41, ["2"]), (9, 41, ["3"])]
)
def test_the_pager_leads_only_to_pages_that_exist(app, page, total, links):
    source = (
        '{% from "exploring/parts.html" import pager with context %}{{ pager(page, 20, total) }}'
    )
    text = app.jinja_env.from_string(source).render(
        page=page, total=total, changed=lambda page: page
    )
    assert html.fromstring(f"<div>{text}</div>").xpath("//a/@href") == links
