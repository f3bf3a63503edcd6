"""A scheme with several labels, from training to each place where its guesses are shown."""

import json

import pytest

from annotator.services.learner.training import train_scheme
from annotator.services.study.assignments import assign
from tests.support.label_sets import add_scheme
from tests.support.plans import work_of
from tests.support.studies import SENTENCES, bring_in_text, give_labels, page_words, run

SETS = ["None", "Method", "Gap", "Aim; Method", "Method", "Method; Result", "Result", "Method"]


@pytest.fixture(autouse=True)
def trained(project, lead):
    add_scheme(project)
    names = ("wrens", "larks", "tits", "rooks")
    papers = [bring_in_text(project, name, SENTENCES * 8) for name in names]
    assign(project, papers, "lead", "moves", blind=False)
    for paper in papers[:3]:
        give_labels(project, lead, paper, SETS * 8, "moves")
    assert train_scheme(project, "moves").error is None


def test_the_desk_gets_sets_and_the_model_page_scores_them(project, lead, client):
    [work] = [e for e in work_of(project, lead, scheme="moves") if e.paper.key == "rooks"]
    reply = client.get(f"/api/v1/assignments/{work.id}/suggestions").json
    assert [each["guesses"][0]["label"] for each in reply["suggestions"]] == SETS * 8
    public = client.get("/api/v1/papers/rooks?scheme=moves").json["suggestions"]["rooks/s4"]
    assert (public["label"], public["labels"]) == ("Aim; Method", ["Aim", "Method"])
    page = page_words(client.get("/model?scheme=moves"))
    assert "first guess is exactly right for 100% of sentences" in page
    assert "micro-F is 1.00" in page
    assert "Method120100%100%" in page.replace(" ", "")


def test_evaluate_and_predict_give_sets(project, tmp_path):
    words = ["evaluate", "--scheme", "moves", "--model", "most-frequent"]
    report = json.loads(run(project, *words, "--json").stdout)
    assert report["models"]["most-frequent"]["micro_f"] == pytest.approx(10 / 18)
    assert "Micro-F" in run(project, *words).stdout
    file = tmp_path / "owls.txt"
    file.write_text(" ".join(SENTENCES[0]).format(name="owls"), "utf-8")
    [paper] = json.loads(run(project, "predict", file, "--scheme", "moves", "--json").stdout)
    assert paper["sentences"][3]["label"] == "Aim; Method"
    assert paper["sentences"][3]["labels"] == ["Aim", "Method"]
