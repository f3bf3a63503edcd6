"""A named model's suggestions on the labelling page."""

from playwright.sync_api import expect
from sqlalchemy import update

from annotator.domain.suggestion import Guess, Suggestion
from annotator.services.learner.named_models import show_model
from annotator.services.study.assignments import assign
from annotator.storage.tables.papers import PaperRow
from tests.support.browser.desk import Desk, give, suggest
from tests.support.joined import add_hedging
from tests.support.label_sets import add_scheme
from tests.support.named_models import predict
from tests.support.studies import bring_in_text, labelled

SHORT = [["We count {name}.", "We ring {name}."]]


def recorded(project, paper, scheme="zones"):
    return [(x.label, x.shown, x.shown_by) for x in labelled(project, paper, scheme).labels]


def test_a_label_keeps_whose_suggestion_was_on_screen_when_it_was_given(project, paper, sit):
    suggest(project, paper, [Suggestion(f"s{n}", (Guess("OWN", 0.9),)) for n in range(1, 9)])
    predict(project, "gpt <b>", paper, ["BACKGROUND", "OTHER"])
    words = {"text": "could not", "more": [{"text": "detector"}]}
    predict(project, "gpt <b>", paper, {"s3": "CONTRAST"}, confidence=0.3, evidence=words)
    show_model(project, "zones", "gpt <b>")
    desk = sit(blind=False)
    expect(desk.page.locator("#reason")).to_have_text("Suggested by the model gpt <b>")
    expect(desk.page.locator("#guess")).to_have_text("BACKGROUND")
    desk.page.context.set_offline(True)
    desk.press("Enter", "1")
    expect(desk.page.locator("#guess")).to_have_text("CONTRAST 30%")
    expect(desk.page.locator("#span")).to_have_text("could not … detector")
    desk.press("y")
    desk.expect_tag("s4", "OWN")  # the learner's, where the other has none

    show_model(project, "zones", None)
    desk.page.context.set_offline(False)
    desk.catch_up()
    desk.press("Enter", "Enter")  # the unit under the cursor has kept its suggestion
    desk.saved()
    assert recorded(project, paper) == [
        ("BACKGROUND", "BACKGROUND", "gpt <b>"),
        ("AIM", "OTHER", "gpt <b>"),
        ("CONTRAST", "CONTRAST", "gpt <b>"),
        ("OWN", "OWN", None),
    ]
    assert labelled(project, paper).labels[2].evidence.words == "could not … detector"


def test_in_a_stream_each_joined_scheme_shows_its_own(project, ann, site, open_page):
    add_scheme(project)
    add_hedging(project, joined_to="moves")
    papers = [
        bring_in_text(project, name, SHORT) for name in ("owls", "wrens", "tits", "jays", "rooks")
    ]
    assign(project, papers, "ann", "moves", blind=False)
    for scheme, model, label in (("moves", "gpt", "Method; Result"), ("hedging", "bert", "Firm")):
        for key in papers:
            predict(project, model, key, [label] * 2, scheme)
        show_model(project, scheme, model)
    site.log_in(page := open_page(), "ann").get_by_role("link", name="Start").click()
    desk = Desk(page)
    for key in papers[:2]:
        expect(page.get_by_role("heading", name=f"On {key}")).to_be_visible()
        desk.expect_tag("s1", "Method + Result / Firm")
        for model in ("gpt", "bert") * 2:
            expect(page.locator("#reason")).to_have_text(f"Suggested by the model {model}")
            desk.press("Enter")
    desk.saved()
    assert recorded(project, "wrens", "moves") == [("Method; Result",) * 2 + ("gpt",)] * 2
    assert recorded(project, "wrens", "hedging") == [("Firm", "Firm", "bert")] * 2


def test_the_queue_shows_it_and_bulk_records_it(project, ann, site, open_page):
    give(project, "ann", owls := bring_in_text(project, "owls", SHORT), blind=False)
    with project.database.write() as session:
        session.execute(update(PaperRow).values(in_sample=False))
    predict(project, "gpt", owls, ["AIM", "OWN"])
    show_model(project, "zones", "gpt")
    site.log_in(page := open_page(), "ann").get_by_role("button", name="Most useful").click()
    desk = Desk(page)
    assert desk.suggestion() == "AIM"
    desk.press("Shift+Enter")
    desk.saved()
    assert recorded(project, owls) == [("AIM", "AIM", "gpt"), ("OWN", "OWN", "gpt")]
