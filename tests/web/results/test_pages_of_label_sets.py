"""Results, search, the index, maps and summaries of schemes that take several labels."""

import json

import pytest

from annotator.domain.document import ImportedLabel
from annotator.domain.evidence import Evidence
from annotator.services.exploring.hidden_from_lead import include_reserved
from annotator.services.importing.label_mapping import ImportOptions
from tests.support.label_sets import MOVES, add_scheme
from tests.support.studies import bring_in, page_words, run, small_paper

GROUPED = MOVES + (
    '[groupings.summary]\naim = ["Aim"]\ncontrast = ["Gap"]\nrest = ["Method", "Result", "None"]\n'
)
INTENTS = """
unit = "citation"
multiple = true
labels = [{name = "Uses"}, {name = "Differs"}, {name = "Background"}]
groupings.links = {contrastive = ["Differs"], continuative = ["Uses"], neutral = ["Background"]}
"""
SENTENCES = ["None", "None", "Gap", "Gap; Aim", "Aim; Method", "Method", "Method; Result", "Result"]


@pytest.fixture
def study(project):
    add_scheme(project, text=GROUPED)
    add_scheme(project, "intents", INTENTS)
    quoted = Evidence("blackbirds", label="Uses", more=(Evidence("could not", label="Differs"),))
    labels = [ImportedLabel(f"s{at}", label) for at, label in enumerate(SENTENCES, 1)]
    labels += [ImportedLabel("c1", "Uses; Differs", None, quoted), ImportedLabel("c3", "Uses")]
    bring_in(project, small_paper("robins"), labels, ImportOptions(gold=True))
    return project


def answer(project, *words):
    return json.loads(run(project, *words, "--json").stdout)


def test_a_share_is_that_of_the_sentences_that_have_the_label(study, lead, client):
    include_reserved(study, lead)
    found = answer(study, "results", "--scheme", "moves")
    assert [each["count"] for each in found["groups"][0]["labels"].values()] == [2, 2, 3, 2, 2]
    assert found["groups"][0]["labels"]["Method"]["share"] == 3 / 8
    assert found["moves"]["papers"]["robins"][1:4] == [
        ["Gap", 2, 2],
        ["Aim", 2, 3],
        ["Method", 3, 4],
    ]
    assert "may add up to more than 100%" in page_words(client.get("/results?scheme=moves"))
    behind = page_words(client.get("/results/sentences?scheme=moves&label=Aim"))
    assert "Aim: 2 sentences" in behind
    assert "Gap Aim Here we test" in behind
    moves = page_words(client.get("/results/moves?scheme=moves"))
    assert "None → Gap → Aim → Method → Result" in moves


def test_people_who_differ_within_groups_agree(project):
    add_scheme(project, text=GROUPED)
    given = {"ana": ["Method; Result", "Aim; Method"], "ben": ["Result", "Gap; Method"]}
    labels = [ImportedLabel(f"s{n}", x, who) for who in given for n, x in enumerate(given[who], 1)]
    bring_in(project, small_paper("robins"), labels)
    (whole,) = answer(project, "results", "--scheme", "moves", "--grouping", "summary")["groups"]
    assert (whole["labelled"], whole["labels"]["rest"]["count"]) == (1, 1)


def test_search_finds_the_sets_that_have_a_label(study):
    found = answer(study, "search", "--scheme", "moves", "--label", "Aim")
    assert [hit["labels"] for hit in found["hits"]] == [["Gap", "Aim"], ["Aim", "Method"]]
    assert sum(found["tenths"]["Method"]["gold"]) == 3
    assert answer(study, "search", "--scheme", "moves", "--label", "aim; gap")["total"] == 1


def test_a_citation_counts_under_each_function_and_once_under_the_strongest_link(study):
    varga, _ = answer(study, "index", "--scheme", "intents")["works"]
    assert [each["gold"] for each in varga["functions"].values()] == [2, 1, 0]
    assert [each["gold"] for each in varga["stances"].values()] == [1, 1, 0]
    link = answer(study, "map", "robins", "--scheme", "intents")["cites"][0]
    assert (link["stance"], link["sentence"]) == ("contrastive", "robins/s3")


def test_a_sentence_stands_once_in_a_summary(study):
    found = answer(study, "summary", "robins", "--scheme", "moves")
    assert [line["sentence"] for line in found["aim"]] == ["robins/s4", "robins/s5"]
    assert [line["sentence"] for line in found["contrast"]] == ["robins/s3"]
