"""A guess that is little better than chance is no suggestion."""

from playwright.sync_api import expect

from annotator.domain.suggestion import Guess, Suggestion
from annotator.services.learner.named_models import show_model
from tests.support.browser.desk import suggest
from tests.support.named_models import predict
from tests.support.studies import labelled

WEAK, STRONG = (Guess("AIM", 0.25), Guess("OWN", 0.2)), (Guess("OWN", 0.3), Guess("AIM", 0.2))


def recorded(project, paper):
    return {each.unit: (each.label, each.shown) for each in labelled(project, paper).labels}


def test_a_weak_guess_is_not_shown_accepted_or_recorded(project, paper, sit):
    after = {"CONTRAST": (Guess("CONTRAST", 0.7),)}
    suggest(project, paper, [Suggestion(key, WEAK, after, {"AIM": "“we”"}) for key in ("s1", "s2")])
    desk = sit(blind=False)
    expect(desk.page.locator("#guess")).to_have_text("Too unsure to suggest")
    expect(desk.page.locator("#reason")).to_be_empty()
    expect(desk.page.locator("#second")).to_be_empty()
    expect(desk.unit("s2")).not_to_have_attribute("data-tag", "AIM")
    desk.press("Enter")
    desk.expect_at("s1")
    desk.press("5")
    assert desk.suggestion() == "CONTRAST"  # the label before has made it sure enough
    desk.press("Enter")
    desk.saved()
    assert recorded(project, paper) == {"s1": ("CONTRAST", None), "s2": ("CONTRAST", "CONTRAST")}


def test_bulk_leaves_weak_guesses_and_goes_to_the_first(project, paper, sit):
    suggest(project, paper, [Suggestion(f"s{n}", STRONG if n % 2 else WEAK) for n in range(1, 9)])
    desk = sit(blind=False)
    assert desk.suggestion() == "OWN"
    expect(desk.page.locator("#reason")).to_be_empty()
    desk.press("Shift+Enter")
    expect(desk.page.get_by_text("4 suggestions in bulk, and left 4 with none")).to_be_visible()
    desk.expect_at("s2")
    desk.saved()
    assert recorded(project, paper) == {f"s{n}": ("OWN", "OWN") for n in (1, 3, 5, 7)}


def test_a_named_models_weak_guess_is_not_shown_either(project, paper, sit):
    predict(project, "gpt", paper, ["AIM"], confidence=0.1)
    show_model(project, "zones", "gpt")
    expect(sit(blind=False).page.locator("#guess")).to_have_text("Too unsure to suggest")
