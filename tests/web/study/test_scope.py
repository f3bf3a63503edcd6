"""The page "Scope", and the commands and Python calls that do the same."""

import json
from dataclasses import replace

import pytest
from lxml import html

from annotator import api
from annotator.domain.paper import Reference
from annotator.domain.unit_sample import margin
from annotator.services.study.assignments import assign
from annotator.services.study.scope_sizes import drawn_units, read_sizes
from annotator.web.views.study import scope as view
from annotator.worker.runner import run_waiting_jobs
from tests.support.studies import (
    bring_in,
    bring_in_text,
    give_labels,
    labelled,
    page_words,
    run,
    small_paper,
    submit,
)

PAGE = "/scope/zones"


@pytest.fixture(autouse=True)
def _papers(project):
    """Each has two sections of four sentences. That on wrens has no introduction."""
    for name, field in (("owls", "Law"), ("robins", "Law"), ("wrens", "Music")):
        paper = replace(small_paper(name), metadata={"field": field})
        if name == "wrens":
            first = replace(paper.sections[0], title="<b>Dawn</b> song")
            other = Reference("r1", "Varga, E. 2011. Unpublished notes.", ("Varga",), "2011")
            paper = replace(paper, sections=(first, paper.sections[1]))
            paper = replace(paper, references=(other, paper.references[1]))
        bring_in(project, paper)


def press(client, path, button, **typed):
    """The words of the page that follows."""
    client.environ_base["HTTP_REFERER"] = f"http://localhost{path}"
    reply = submit(client, client.get(path), button, **typed)
    return page_words(client.get(reply.location) if reply.location else reply)


def taken(project, scheme="zones"):
    return {paper.key: paper.units for paper in read_sizes(project, scheme).taken}


def command(project, *words):
    return json.loads(run(project, words[0], "--scheme", "zones", *words[1:], "--json").stdout)


def test_a_missed_paper_is_explained_corrected_and_restored(project, client):
    said = press(client, PAGE, "Save the scope", section="introduction")
    assert "takes 8 sentences in 2 of 3 papers" in said
    assert "No section was recognised as introduction" in said

    press(client, PAGE, "Take “<b>Dawn</b> song”")
    assert taken(project) == {"owls": 4, "robins": 4, "wrens": 4}
    assert "You left it out" in press(client, PAGE, "Leave the paper out")
    assert taken(project) == {"robins": 4, "wrens": 4}
    press(client, PAGE, "Take the paper")
    press(client, f"{PAGE}/paper?key=wrens", "Undo my corrections")
    assert taken(project) == {"owls": 4, "robins": 4}
    assert read_sizes(project, "zones").scope.corrections == {}


def test_a_correction_grows_with_the_scope_and_ends_when_it_is_replaced(project, client):
    press(client, PAGE, "Save the scope", section="introduction")
    press(client, f"{PAGE}/paper?key=wrens", "Take")
    press(client, PAGE, "Save the scope", headings="method")
    assert taken(project) == {"owls": 8, "robins": 8, "wrens": 8}

    said = press(client, PAGE, "Save the scope", section="methods")
    assert "Your corrections of 1 paper no longer apply" in said
    assert taken(project) == {"owls": 4, "robins": 4, "wrens": 4}


def test_a_work_is_found_and_a_reference_is_declared_to_be_it(project, client):
    page = "/scope/citations"
    found = html.fromstring(client.get(f"{page}/works?find=lamps").text)
    assert "4 citations in 2 papers" in found.text_content()
    fields = {each.get("name"): each.get("value") for each in found.xpath("//input")}

    assert "No entry of its reference list matches" in press(
        client, page, "Save the scope", **fields
    )
    assert taken(project, "citations") == {"owls": 2, "robins": 2}
    press(client, page, "This is the work")
    press(client, f"{page}/paper?key=owls", "This is another work")
    press(client, page, "Save the scope", section="introduction", headings="song")
    assert taken(project, "citations") == {"robins": 1, "wrens": 1}


def test_narrowing_counts_the_labels_that_it_hides_and_shows_none(project, client, ann):
    run(project, "assign", "owls", "--to", "ann", "--scheme", "zones")
    give_labels(project, ann, "owls", ["BKG", "OTH", "CTR", "AIM", "BAS", "OWN"])
    said = press(client, PAGE, "Save the scope", section="introduction")
    assert "It hides 2 labels. None is deleted" in said
    assert "CTR" not in said + page_words(client.get(f"{PAGE}/paper?key=owls"))

    assert "Its field is Law" in press(
        client, PAGE, "Save the scope", section="", **{"metadata.field": "Music"}
    )
    command(project, "scope", "--all")
    assert len(labelled(project, "owls").labels) == 6


@pytest.mark.parametrize("at_once", [100, 0])
def test_an_empty_scope_changes_nothing_and_keeps_the_form(project, client, monkeypatch, at_once):
    monkeypatch.setattr(view, "_AT_ONCE", at_once)

    def save(words):
        reply = submit(client, client.get(PAGE), "Save the scope", headings=words)
        run_waiting_jobs(project)
        return client.get(reply.location, follow_redirects=True) if reply.location else reply

    assert "The scope is saved" in page_words(save("dawn"))
    refused = save("dusk")
    assert "takes no sentence of any paper, so nothing was changed" in page_words(refused)
    assert 'value="dusk"' in refused.text
    assert taken(project) == {"wrens": 4}


def test_a_sample_is_foreseen_drawn_grown_and_dropped(project, client):
    def foreseen(query):
        return page_words(client.get(f"{PAGE}/margin?{query}"), "//p | //td")

    # 1.96 × √(¼ ÷ 6 × 18 ÷ 23), and for 4 of Law's 16 and of Music's 8.
    assert "±35.4 percentage points" in foreseen("size=6")
    assert foreseen("size=4&by=field").endswith("16 4 ±43.8 8 4 ±37.0")
    assert foreseen("size=9&by=field").endswith("16 9 ±22.3 8 8 None: all are taken")

    assert "cannot give 17" in press(client, PAGE, "Draw the sample", size="17", by="field")
    assert "with the seed 7" in press(
        client, PAGE, "Draw the sample", size="2", by="field", seed="7"
    )
    first = set(drawn_units(project, "zones"))
    assert "The sample has 6 of" in press(client, PAGE, "Grow the sample", size="3")
    assert first < set(drawn_units(project, "zones"))
    assert "can only grow" in press(client, PAGE, "Grow the sample", size="1")
    grown = press(client, PAGE, "Grow the sample", size="9")
    assert "The sample has 17 of" in grown and "1 group is taken whole" in grown
    press(client, PAGE, "Drop the sample")
    assert drawn_units(project, "zones") == []


def test_an_introduction_that_is_much_of_its_paper_is_pointed_out(project, client, ann):
    for name, rest in (("larks", 30), ("swifts", 31)):
        parts = [
            [f"The {name} sang song {n} of {size}." for n in range(size)] for size in (20, rest)
        ]
        bring_in_text(project, name, parts)
    assert "long-introductions" not in client.get(PAGE).text
    page = client.post(PAGE, data={"section": "introduction"}, follow_redirects=True)
    assert page_words(page, "//*[@id='long-introductions']//li").endswith("20 of its 50 sentences")
    assert html.fromstring(page.text).xpath("//li/input[@name='paper']/@value") == ["larks"]
    assert "1 introduction looks too long" in client.get("/papers").text

    def warnings():
        pages = ("/dashboard", "/papers/paper?key=larks", "/papers/paper?key=swifts")
        words = ("Check 1 introduction that", "The introduction looks too long")
        return [any(x in client.get(each).text for x in words) for each in pages]

    def mend(**edit):
        return client.post("/api/v1/mends", json={"paper": "larks", "edit": edit}).json

    assert warnings() == [True, True, False]
    assert "Give the papers out" in page_words(client.get("/results?scheme=zones"))
    assign(project, ["larks"], "ann", "zones", False)
    give_labels(project, ann, "larks", {"s8": "AIM", "s9": "AIM", "s10": "OWN"})
    caveat = "1 introduction looks too long, and may take in later sections (larks). Check the"
    assert caveat in page_words(client.get("/results?scheme=zones"))
    made = mend(kind="start_section", sentence="s9", title="Results")
    assert made["scope_changes"][0].startswith("12 sentences left")
    assert made["scope_changes"][1].startswith("It hides 2 labels. None is deleted")
    assert warnings() == [False] * 3
    mend(kind="undo", mend=made["id"])
    assert warnings() == [True, True, False]
    submit(client, page, "It really is that long")
    assert warnings() == [False] * 3
    assert caveat not in page_words(client.get("/results?scheme=zones"))
    assert "long-introductions" not in client.get(PAGE).text
    assert "too long" not in client.get("/papers").text


def test_a_margin_shrinks_to_nothing_as_the_sample_takes_all():
    assert margin([(10**9, 384)]) == pytest.approx(0.05, abs=1e-4)
    assert margin([(10**9, 192), (10**9, 192)]) == pytest.approx(0.05, abs=1e-4)
    assert margin([(40, 40), (1, 1)]) == 0


def test_only_a_lead_sees_or_changes_the_scope(ann, client_of):
    client = client_of("ann")
    assert {client.get(PAGE).status_code, client.post(PAGE).status_code} == {403}


def test_the_command_sets_and_shows_the_scope(project):
    answer = command(project, "scope", "--section", "Introduction")
    assert (answer["units"], answer["papers"], answer["papers_without"]) == (8, 2, ["wrens"])
    assert command(project, "scope") == answer
    assert "Nothing of: wrens" in run(project, "scope", "--scheme", "zones").stdout
    assert command(project, "scope", "--cites", "Okafor")["units"] == 3
    both = ("--metadata", "Field=law", "--metadata", "field=Music")
    assert [command(project, "scope", *both[:end])["units"] for end in (2, 4)] == [16, 24]


def test_a_sample_can_be_drawn_afresh_until_it_has_a_label(project, ann):
    first, second = (command(project, "sample", "--size", 5, "--seed", x) for x in (1, 2))
    assert (first["population"], len(first["units"])) == (24, 5)
    assert first["units"] != second["units"]
    paper, unit = second["units"][0].split("/")
    run(project, "assign", paper, "--to", "ann", "--scheme", "zones")
    give_labels(project, ann, paper, {unit: "OWN"})
    refused = run(project, "sample", "--scheme", "zones", "--size", 5, "--seed", 1, status=1)
    assert "has begun" in refused.stderr
    assert set(second["units"]) < set(command(project, "sample", "--size", 9)["units"])


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["scope", "--section", "appendix"], "takes no sentence"),
        (["scope", "--section", " "], "is empty"),
        (["scope", "--cites", "Nobody 1900"], "No cited work"),
        (["scope", "--metadata", "feild=Law"], "field"),
        (["scope", "--metadata", "field=Art"], "takes no sentence"),
        (["sample", "--size", "25"], "only 24 units"),
        (["sample", "--size", "0"], "1 or more"),
        (["sample", "--size", "2", "--by", "venue"], "No paper has a value"),
        (["sample", "--size", "2", "--seed", "-1"], "The seed"),
    ],
)
def test_a_mistake_is_explained_and_changes_nothing(project, words, cause):
    result = run(project, *words, "--scheme", "zones", "--json", status=1)
    assert (cause in result.stderr, result.stdout) == (True, "")
    sizes = read_sizes(project, "zones")
    assert (sizes.scope.takes_all, sizes.sample) == (True, None)


def test_python_gives_what_the_commands_give(project):
    with api.open_project(project.folder) as opened:
        scope = opened.set_scope("zones", sections="introduction", metadata={"field": "Law"})
        assert scope == opened.scope("zones") == command(project, "scope")
        sample = opened.draw_sample("zones", 3, seed=4)
        assert sample == opened.sample("zones") == command(project, "sample")
        assert (scope["units"], len(sample["units"])) == (8, 3)
        opened.drop_sample("zones")
        assert opened.set_scope("zones")["units"] == 24
        assert opened.sample("zones")["units"] == []
