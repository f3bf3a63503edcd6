"""How well a named model matches the final labels."""

import csv
import io

import pytest
from lxml import html

from annotator.domain.prediction import is_learner_with
from annotator.services.labelling.hand_in import hand_in
from annotator.services.review.decisions import decide
from annotator.services.study.practice_and_pilots import set_purpose
from annotator.worker.runner import run_waiting_jobs
from tests.support.compared import label, predict
from tests.support.label_sets import add_scheme
from tests.support.plans import add_papers, work_on
from tests.support.studies import add_person, give_labels, page_words


def scored(project, client, scheme="zones"):
    page = html.fromstring(client.get(f"/model/others?scheme={scheme}").text)
    waiting = client.get(page.xpath("//a[.='How well it matches']/@href")[0]).location
    run_waiting_jobs(project)
    return client.get(waiting)


def rows(reply):
    found = html.fromstring(reply.text).xpath("//tbody/tr")
    return {row[0].text_content(): [cell.text or "" for cell in row[1:]] for row in found}


def test_each_label_is_scored_on_the_corpus_and_the_rest_is_counted(project, ann, client):
    first, pilot = add_papers(project, 2)
    label(project, ann, [first, pilot], ["OWN", "OWN", "OWN", "AIM", "AIM", "AIM"])
    label(project, add_person(project, "ben"), [first], {"s1": "OWN", "s6": "OWN"})
    set_purpose(project, [pilot], "pilot")
    predict(project, "=<b>/Bert", [first, pilot], ["OWN", "OWN", "BASIS", "OWN", None, "AIM"])
    reply = scored(project, client)
    assert rows(reply) == {
        "AIM": ["1", "0", "–", ".00", ".00"],
        "BASIS": ["0", "1", ".00", "–", ".00"],
        "OWN": ["3", "3", ".67", ".67", ".67"],
        "The average label (macro)": ["", "", ".22", ".22", ".22"],
    }
    words = page_words(reply)
    assert "=<b>/Bert gives the final label for 50% of 4 sentences in 1 paper." in words
    assert "It gave no label to 1 more. Counting those as wrong, it matches 40%." in words
    assert "1 on which all annotators agreed and 3 from one annotator alone" in words
    assert "1 sentence with a final label but no prediction and 1 disagreement not yet" in words
    assert "Nobody is recorded as having seen" in words

    give_labels(project, ann, first, {"s7": "OWN"})
    assert "Bring it up to date" in client.get(reply.request.path).text
    table = client.get(f"{reply.request.path}/scores.csv").text
    row = next(
        x for x in csv.DictReader(io.StringIO(table.lstrip("\ufeff"))) if x["Label"] == "OWN"
    )
    assert float(row["F"]) == pytest.approx(2 / 3)
    assert "Scored against the final labels" in row["Note"] and "Work has gone on" in row["Note"]


def test_several_labels_count_apart_and_as_a_whole(project, paper, ann, client):
    add_scheme(project)
    label(project, ann, [paper], ["Method; Result", "Method", "Result"], "moves")
    predict(project, "bert", [paper], ["Method", "Method", "Method"], "moves")
    reply = scored(project, client, "moves")
    assert rows(reply)["Method"] == ["2", "3", ".67", "1.00", ".80"]
    assert rows(reply)["All labels together (micro)"] == ["4", "3", ".67", ".50", ".57"]
    assert "exactly the final labels for 33% of 3 sentences" in page_words(reply)


def test_labels_that_the_model_may_have_swayed_are_told_apart(project, paper, ann, lead, client):
    label(project, ann, [paper], ["AIM"] * 6, blind=False)
    decide(project, lead, "zones", f"{paper}/s6", "OWN")  # before the model came
    predict(project, "gpt", [paper], ["OWN"] * 6)
    for unit, whose in (("s1", "gpt"), ("s2", "learner with bert and gpt"), ("s3", "gpt 2")):
        give_labels(project, ann, paper, {unit: "OWN"}, shown="OWN", shown_by=whose)
    decide(project, lead, "zones", f"{paper}/s4", "OWN")
    words = page_words(scored(project, client))
    assert "83% of 6 sentences" in words and "3 sentences are not independent" in words
    for how in ("an annotator had its suggestion", "an annotator saw a", "the label was settled"):
        assert f"for 1 {how}" in words
    assert "On the other 3 sentences it matches 67%" in words and "Nobody is" not in words


def test_a_blind_lead_learns_nothing_of_her_papers(project, paper, ann, lead, client):
    label(project, ann, [paper], ["AIM"])
    predict(project, "gpt", [paper], ["AIM"])
    earlier = scored(project, client).request.path
    label(project, lead, [paper], ["AIM"] * 8)
    assert "100%" not in client.get(earlier).text
    assert "Precision" not in client.get(f"{earlier}/scores.csv").text
    reply = scored(project, client)
    assert rows(reply) == {} and "1 paper that the lead is still labelling blind" in reply.text
    hand_in(project, lead, work_on(project, lead, paper).id)
    assert "100% of 1 sentence" in page_words(scored(project, client))


def test_a_models_name_is_found_whole_among_the_learners_sources():
    assert all(is_learner_with("learner with a, b+ and c 2", x) for x in ("a", "b+", "c 2"))
    assert not any(is_learner_with("learner with a, b+ and c 2", x) for x in ("b", "c", "2"))
