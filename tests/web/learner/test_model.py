import re

from annotator.services.labelling.hand_in import hand_in
from annotator.services.learner.stored_models import load_model
from annotator.services.learner.training import train_scheme
from annotator.services.learner.training_runs import start_training
from annotator.services.study.assignments import assign
from tests.support.plans import work_on
from tests.support.studies import add_person, bring_in_text, give_labels


def test_the_page_says_what_to_expect_before_any_training(project, paper, client):
    page = client.get("/model").text
    assert "There is no model yet" in page
    assert "Nobody works in this scheme" in page
    assert "No paper is both" not in page
    assign(project, [paper], "lead", "zones")
    assert "It trains at the next pause" in client.get("/model").text


def test_the_page_gives_quality_acceptance_and_the_annotators_agreement(project, lead, client_of):
    papers = [bring_in_text(project, name) for name in ("wrens", "larks", "tits")]
    for name, last in (("ann", "AIM"), ("ben", "OWN")):
        user = add_person(project, name)
        assign(project, papers[:2], name, "zones")
        for paper in papers[:2]:
            give_labels(project, user, paper, ["OWN", "OWN", "AIM", last], shown="OWN")
    train_scheme(project, "zones")
    page = client_of("lead").get("/model").text
    assert "first guess is right for" in page
    assert re.search(r"right for \d+%, and for \d+% where the label changes\.", page)
    assert "Annotators kept 63% of 16 suggestions" in page
    assert '<td class="number">.47</td>' in page  # 7/15
    assert "On tits" in page
    assert "with 0 labels</title>" in page
    assert "Words alone" in page


def test_a_struck_phrase_is_not_learnt_again(project, lead, paper, client_of):
    assign(project, [paper], "lead", "citations")
    give_labels(project, lead, paper, {"c2": "PUse"}, "citations", evidence="use the detector")
    train_scheme(project, "citations")
    client, address = client_of("lead"), "/model/phrases?scheme=citations"
    assert "1 time" in client.get(address).text
    client.post(address, data={"label": "PUse", "phrase": "use the detector"})
    train_scheme(project, "citations")
    assert load_model(project, "citations").cue_phrases == ()
    assert "<s>use the detector</s>" in client.get(address).text


def test_pages_never_round_a_share_to_all_or_none(app):
    page = app.jinja_env.from_string("{{ 0.998 | percent }} {{ 0.002 | percent }}")
    assert page.render() == "&gt;99% &lt;1%"


def test_a_blind_lead_gets_no_figures_by_label_until_they_hand_in(project, lead, paper, client_of):
    for name in ("ann", "lead"):
        user = lead if name == "lead" else add_person(project, name)
        assign(project, [paper], name, "zones", blind=True)
        give_labels(project, user, paper, ["OWN", "OWN", "AIM", "CONTRAST"])
    train_scheme(project, "zones")
    client = client_of("lead")
    page = client.get("/model").text
    assert "1 paper that you are still labelling blind" in page
    assert "CONTRAST" not in page
    assert "between annotators" not in page
    hand_in(project, lead, work_on(project, lead, paper).id)
    assert "CONTRAST" in client.get("/model").text


def test_figures_say_that_they_are_old_until_a_training_has_ended(project, paper, ann, client):
    assign(project, [paper], "ann", "zones")
    give_labels(project, ann, paper, ["OWN", "AIM"])
    train_scheme(project, "zones")
    assert "before the latest changes" not in client.get("/model").text
    give_labels(project, ann, paper, {"s3": "OWN"})
    assert "changes. It trains again at the next pause" in client.get("/model").text
    start_training(project, "zones", only_if_idle=False)
    assert "changes. The model is training now" in client.get("/model").text
