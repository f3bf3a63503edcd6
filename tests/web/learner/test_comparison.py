"""The Model page's comparison of models with the annotators."""

import csv
import io

import pytest
from lxml import html

from annotator.domain.suggestion import Guess, Suggestion
from annotator.services.core.papers import list_papers
from annotator.services.labelling.hand_in import hand_in
from annotator.services.labelling.suggestions import dump_suggestions, store_suggestions
from annotator.services.learner.training import train_scheme
from annotator.services.study.practice_and_pilots import set_purpose
from annotator.worker.runner import run_waiting_jobs
from tests.support.compared import label, predict
from tests.support.label_sets import add_scheme
from tests.support.plans import add_papers, work_on
from tests.support.studies import add_person, give_labels, page_words, run

# Between the people K is 7/15, and the model's with them is 7/55.
FIRST, SECOND = ["OWN", "OWN", "AIM", "AIM"], ["OWN", "OWN", "OWN", "AIM"]
MODEL = ["OWN", "OWN", "AIM", "OWN"]
OWN = "The project's model"


@pytest.fixture
def papers(project, ann):
    keys = add_papers(project, 2)
    label(project, ann, keys, FIRST)
    label(project, add_person(project, "ben"), keys, SECOND)
    return keys


def compared(project, client, scheme="zones"):
    client.get(f"/model?scheme={scheme}")
    run_waiting_jobs(project)
    return client.get(f"/model?scheme={scheme}")


def rows(reply):
    found = html.fromstring(reply.text).xpath("//*[@id='comparison']//tbody/tr")
    return {row[0].text.strip(): [cell.text for cell in row[1:]] for row in found}


def link(reply, text):
    return html.fromstring(reply.text).xpath("//a[.=$text]/@href", text=text)[0]


def store_guesses(project, names, source, saw=(), training=1):
    said = [Suggestion(f"s{n}", (Guess(name, 0.9),)) for n, name in enumerate(names, 1)]
    columns = {"scheme": "zones", "source": source, "training_id": training, "model": "default"}
    columns |= {"saw": list(saw), "json": dump_suggestions(said)}
    papers = list_papers(project)
    with project.database.write() as session:
        for paper in papers:
            store_suggestions(session, columns | {"paper_id": paper.id})


def test_it_is_not_on_the_page_of_a_study_with_nothing_to_compare(project, paper, ann, client):
    label(project, ann, [paper], FIRST)
    store_guesses(project, MODEL, "fold")
    assert "stand in" not in client.get("/model").text


def test_a_named_model_is_compared_though_the_learner_never_ran(project, papers, client):
    predict(project, "=<b>Bert", papers, MODEL)
    reply = compared(project, client)
    assert rows(reply)["=<b>Bert"][:6] == ["8", "2", "0", ".13", ".47", "−.34"]
    assert rows(reply)[OWN] == ["0", "0", "8", "–", "–", "–", "–", "No verdict"]
    assert "the learner has not run on these papers yet" in page_words(reply)
    table = client.get(link(reply, "CSV")).data.decode("utf-8-sig")
    named, own = csv.DictReader(io.StringIO(table))
    assert named["Model"] == "'=<b>Bert"
    assert float(named["Difference"]) == pytest.approx(7 / 55 - 7 / 15)
    assert own["Difference"] == ""
    assert "the learner has not run" in own["Note"]
    assert "tabular" in client.get(link(reply, "LaTeX")).text
    assert client.get(link(reply, "Excel")).data.startswith(b"PK")


def test_the_projects_model_is_compared_after_a_training(project, papers, client):
    train_scheme(project, "zones")
    reply = compared(project, client)
    assert rows(reply)[OWN][:3] == ["8", "2", "0"]
    assert "it learnt from these annotators" in page_words(reply)
    assert "before the latest changes" not in page_words(reply)
    predict(project, "Bert", papers, MODEL)
    assert "before the latest changes" in page_words(compared(project, client))


def test_only_guesses_that_saw_no_label_of_the_paper_count(project, papers, ann, client):
    store_guesses(project, MODEL, "fold")
    store_guesses(project, FIRST, "full", saw=[ann.id], training=2)
    assert rows(compared(project, client))[OWN][3] == ".13"


def test_guesses_of_a_label_that_is_gone_take_no_units_from_other_models(project, papers, client):
    store_guesses(project, [*MODEL[:3], "GONE"], "fold")
    predict(project, "Bert", papers, MODEL)
    reply = compared(project, client)
    assert rows(reply)["Bert"][0] == "8"
    assert "since the scheme's labels changed" in page_words(reply)


def test_the_page_says_what_a_partial_model_lacks(project, papers, client):
    predict(project, "Whole", papers, MODEL)
    predict(project, "Most", papers, [None, *MODEL[1:]])
    predict(project, "Few", papers[:1], [None, *MODEL[1:3]])
    reply = compared(project, client)
    assert [rows(reply)[name][0] for name in ("Whole", "Most", "Few")] == ["6", "6", "2"]
    assert "Leaves out 2 of the 8 sentences with blind labels" in page_words(reply)
    assert "Few shares too few sentences" in page_words(reply)
    assert "Few cannot be judged yet: an interval needs two or more papers" in page_words(reply)


def test_old_figures_are_never_shown_as_new(project, papers, ann, client):
    predict(project, "Bert", papers, MODEL)
    for change in (
        lambda: predict(project, "Bert", papers, FIRST),
        lambda: give_labels(project, ann, papers[0], {"s5": "OWN"}),
        lambda: store_guesses(project, MODEL, "fold"),
        lambda: set_purpose(project, papers[:1], "pilot"),
    ):
        address = link(client.get("/model"), "The comparison")
        run_waiting_jobs(project)
        assert "Work has gone on" not in client.get(address).text
        change()
        assert rows(client.get("/model")) == {}
        assert "Work has gone on" in client.get(address).text
        assert "Work has gone on" in client.get(f"{address}/models.csv").text
    assert rows(compared(project, client))["Bert"][:2] == ["4", "1"]


def test_units_outside_the_scope_do_not_count(project, ann, client):
    papers = add_papers(project, 2)
    for person in (ann, add_person(project, "ben")):
        label(project, person, papers, FIRST * 2)
    predict(project, "Bert", papers, FIRST + MODEL)
    assert rows(compared(project, client))["Bert"][0] == "16"
    run(project, "scope", "--scheme", "zones", "--section", "introduction")
    assert rows(compared(project, client))["Bert"][:4] == ["8", "2", "0", "1.00"]


def test_sets_are_compared_by_alpha(project, ann, client):
    add_scheme(project)
    papers = add_papers(project, 2)
    for person in (ann, add_person(project, "ben")):
        label(project, person, papers, ["Method; Result", "Method", "None"], "moves")
    predict(project, "Bert", papers, ["Method; Result", "Gap; Method", "None"], "moves")
    reply = compared(project, client, "moves")
    assert "Alpha between annotators" in reply.text
    assert rows(reply)["Bert"][3:5] == [".67", "1.00"]  # 7/9 observed, and .317 by chance


def test_without_two_blind_annotators_the_page_says_why(project, paper, ann, client):
    predict(project, "Bert", [paper], SECOND)
    label(project, add_person(project, "ben"), [paper], SECOND, blind=False)
    reply = compared(project, client)
    assert "no sentence has a blind label" in page_words(reply)
    assert rows(reply) == {}
    label(project, ann, [paper], FIRST)
    reply = compared(project, client)
    assert "only one person has labelled blind" in page_words(reply)
    assert rows(reply)["Bert"][3:] == [".47", "–", "–", "–", "No verdict"]


def test_a_blind_lead_gets_nothing_of_their_blind_papers(project, papers, lead, client):
    predict(project, "Bert", papers, MODEL)
    whole = link(compared(project, client), "CSV")
    label(project, lead, papers[:1], FIRST * 2)
    for address in (whole, whole.rpartition("/")[0]):
        assert "Bert" not in client.get(address).text
    reply = compared(project, client)
    assert rows(reply)["Bert"][:2] == ["4", "1"]
    assert "Leaves out 1 paper that the lead is still labelling blind" in page_words(reply)
    hand_in(project, lead, work_on(project, lead, papers[0]).id)
    assert rows(compared(project, client))["Bert"][:2] == ["8", "2"]
