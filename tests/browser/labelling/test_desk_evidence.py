import pytest
from playwright.sync_api import expect

from annotator.domain.evidence import Evidence
from annotator.domain.suggestion import Guess, Suggestion
from tests.support.browser.desk import bring_in_range, history, in_both_browsers, suggest
from tests.support.studies import bring_in_text, labelled

pytestmark = in_both_browsers

HIGHLIGHTED = "() => [...CSS.highlights.get('evidence')].join()"


def evidence(project, paper, scheme="zones"):
    return {each.unit: each.evidence for each in labelled(project, paper, scheme).labels}


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("Birds 🐦 and 👩‍🔬 agree on this point.", "agree on"),
        ("Let 𝒳 and 𝕐 be two sets.", "be two"),
        ("The mean x̄ and q̣̇ both rose.", "both rose"),
        ("The word שלום עולם means peace.", "means peace"),
        ("🐦 هذه الطيور تغني عند الفجر", "تغني عند"),
    ],
)
def test_offsets_count_code_points(project, sit, text, words):
    key = bring_in_text(project, "scripts", [["First 𝒜 comes.", text]])
    desk = sit(key)
    desk.drag_over(words)
    desk.press("3")
    desk.type_evidence(words)
    desk.press("3")
    desk.saved()
    start = text.index(words)
    span = Evidence(words, "s2", start, start + len(words))
    assert evidence(project, key) == {"s1": span, "s2": span}
    desk.page.reload()
    desk.ready()
    assert desk.page.evaluate(HIGHLIGHTED) == words


def test_the_page_itself_counts_right_where_words_repeat(project, sit):
    """The server would find misplaced words again, but only their first occurrence."""
    key = bring_in_text(project, "twice", [["𝒳 rose 🐦 and x̄ rose again."]])
    desk = sit(key)
    desk.press("v", *["ArrowRight"] * 5, "Enter", "3")
    desk.saved()
    assert evidence(project, key) == {"s1": Evidence("rose", "s1", 16, 20)}


def test_words_from_another_sentence_by_keys_or_taps_and_words_from_nowhere(project, paper, sit):
    desk = sit()
    desk.press("v", "ArrowDown", "ArrowDown", "Shift+ArrowRight", "Enter", "4")
    desk.click("Select")
    for point in desk.ends_of("one recorder in"):
        desk.page.mouse.click(*point)
    desk.press("7")
    desk.type_evidence("tone of voice")
    desk.press("5")
    desk.saved()
    assert evidence(project, paper) == {
        "s1": Evidence("That survey", "s3", 0, 11),
        "s2": Evidence("one recorder in", "s6", 10, 25),
        "s3": Evidence("tone of voice"),
    }


def test_markup_is_shown_as_text(project, sit):
    markup = "<b id=made>bold</b></script><img src=x>"
    key = bring_in_text(project, "tags", [[f"We write {markup} here."]], title=markup)
    desk = sit(key)
    desk.type_evidence(markup)
    desk.page.locator("#note").fill(markup)
    desk.press("Enter", "3", "q")
    desk.page.keyboard.type(markup)
    desk.click("Send")
    expect(desk.page.locator("#remarks")).to_contain_text(markup)
    desk.page.reload()
    desk.ready()
    desk.press("/", "Enter")
    expect(desk.page.locator("#search-results")).to_contain_text(f"Note: {markup}")
    expect(desk.unit("s1")).to_contain_text(markup)
    expect(desk.page.locator("#made, img")).to_have_count(0)


def test_a_citation_comes_with_its_reference_and_other_mentions(sit):
    desk = sit(scheme="citations")
    expect(desk.page.locator("#reference")).to_contain_text("Lamps and blackbirds")
    expect(desk.dropdown.locator("optgroup")).to_have_count(4)
    expect(desk.dropdown.locator("optgroup option")).to_have_count(12)
    desk.click("This is in line with")
    desk.expect_at("c3")


def test_a_label_without_its_evidence_is_saved_and_stops_the_hand_in(project, paper, sit):
    desk = sit(scheme="citations")
    desk.press("1", "0", "0")
    desk.expect_tag("c1", "Weak !")
    desk.saved()
    assert evidence(project, paper, "citations")["c1"] is None
    desk.press("Shift+H")
    expect(desk.page.locator("#confirm-hand-in")).to_be_disabled()
    desk.click("1. “Varga (2016)”")
    desk.drag_over("could not separate")
    desk.hand_in()
    assert evidence(project, paper, "citations")["c1"] == Evidence(
        "could not separate", "s3", 12, 30
    )


@pytest.mark.parametrize("stay", [False, True])
def test_words_given_straight_after_a_label_are_its_evidence(project, paper, sit, stay):
    desk = sit(scheme="citations")
    desk.page.get_by_label("Stay until").set_checked(stay)
    desk.press("1")
    desk.expect_at("c1" if stay else "c2")
    desk.drag_over("could not")
    desk.expect_at("c2")
    desk.press("7", "e")
    desk.page.keyboard.type("we use\n")
    desk.expect_at("c3")
    desk.saved()
    given = evidence(project, paper, "citations")
    assert [each.text for each in given.values()] == ["could not", "We use"]


@pytest.mark.parametrize("keys", [("y", "Enter"), ("Enter", "y")])
def test_one_key_takes_the_suggested_span(project, paper, sit, keys):
    span = Evidence("could not", "s3", 12, 21)
    guess = Suggestion("c1", (Guess("Weak", 0.7),), evidence={"Weak": span})
    suggest(project, paper, [guess], "citations")
    desk = sit(scheme="citations", blind=False)
    desk.suggestion()
    desk.press(*keys)
    desk.expect_at("c2")
    desk.saved()
    assert evidence(project, paper, "citations") == {"c1": span}


def test_the_members_of_a_range_together_and_one_by_one(project, sit):
    desk = sit(bring_in_range(project), "citations")
    desk.press("Shift+A", "0", "Home")
    desk.page.get_by_label("Cited together").get_by_role("button", name="5").click()
    expect(desk.page.locator("#reference")).to_have_text("5. Work 5.")
    desk.press("7")
    desk.expect_tag("c1", "Neut · PUse !")
    background = desk.unit("c1").evaluate("(x) => getComputedStyle(x, '::before').backgroundImage")
    assert background.startswith("linear-gradient")  # each label has its own colour
    desk.saved()
    assert [key for key, _ in history(project, desk.assignment)] == ["c1", "c2", "c3", "c4", "c3"]
