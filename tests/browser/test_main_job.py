"""The whole story in one browser test: papers in, labels, agreement, suggestions, gold out."""

from playwright.sync_api import expect

from tests.support.browser import steps
from tests.support.browser.desk import Desk
from tests.support.servers import wait_for

ZONES, FUNCTIONS = "Argumentative zones", "Citation functions"

ROBINS = """# Lamps and robins

## Introduction

Songbirds sing most around dawn. Varga (2016) recorded blackbirds under street lamps.
That survey could not separate light from noise. Here we test whether lamps alone wake robins.

## Method

We use the detector of Okafor (2019). We placed one recorder in each territory.
Lit robins sang earlier, as in Lind (2020). Maps are kept by Moss (2001).
"""
WRENS = """# Noise and wrens

## Introduction

Wrens hold small territories. That survey could not separate wind from traffic.
We counted songs near a road (Varga 2016).

## Discussion

Hedges are kept by farmers (Moss 2001). Quiet wrens sang longer, as in Lind (2020).
"""
REFERENCES = """
## References

Lind, A. (2020). Early songs. Bird Notes, 3, 1-9.

Moss, B. (2001). Maps of parks. Town Press.

Okafor, N. (2019). A song detector. Signals, 12, 40-52.

Varga, E. (2016). Lamps and blackbirds. Bird Notes, 1, 10-19.
"""


def open_paper(page, server, title, scheme):
    page.goto(server.url)
    page.get_by_role("listitem").filter(has_text=scheme).get_by_role("link", name=title).click()
    return Desk(page)


def suggestions(desk, units):
    """Each unit's suggested label and confidence, as the panel shows them."""
    desk.page.reload()
    desk.ready()
    desk.suggestion()
    desk.press("Home")
    shown = []
    for _ in range(units):
        shown.append(desk.page.locator("#guess").inner_text())
        desk.press("ArrowDown")
    return shown


def label_by_keys(page, server):
    desk = open_paper(page, server, "Lamps and robins", ZONES)
    expect(page.locator("#suggestion")).to_be_hidden()
    desk.press("4", "7")
    desk.drag_over("could not separate")
    desk.press("5", "1", "6", "3", "3", "3")
    desk.hand_in()
    desk = open_paper(page, server, "Lamps and robins", FUNCTIONS)
    for words, key in (("could not separate", "1"), ("We use", "7"), ("as in", "s")):
        desk.drag_over(words)
        desk.press(key)
    desk.press("0")
    desk.hand_in()


def label_by_dropdown(page, server):
    zones = ["BACKGROUND", "OTHER", "OTHER", "AIM", "OWN", "OWN", "OWN", "BASIS"]
    functions = [
        ("Weak", "could not"),
        ("PBas", "the detector of"),
        ("PSim", "as in"),
        ("Neut", ""),
    ]
    for scheme, labels in ((ZONES, [(zone, "") for zone in zones]), (FUNCTIONS, functions)):
        desk = open_paper(page, server, "Lamps and robins", scheme)
        for label, evidence in labels:
            desk.choose(label)
            if evidence:
                desk.type_evidence(evidence)
            desk.press("ArrowDown")
        desk.hand_in()


def settle(lead, scheme, *keys):
    steps.go(lead, "Adjudication")
    steps.choose_scheme(lead, scheme)
    lead.get_by_role("link", name="Go through them").click()
    desk = Desk(lead)
    desk.press(*keys)
    desk.saved()
    lead.get_by_role("link", name="← Adjudication").click()


def test_the_whole_story_in_both_schemes(server, open_page, tmp_path):
    files = [tmp_path / "robins.md", tmp_path / "wrens.md"]
    for file, text in zip(files, (ROBINS, WRENS), strict=True):
        file.write_text(text + REFERENCES, "utf-8")
    lead = steps.set_up(server, open_page())
    steps.upload(lead, files)
    first, second = (steps.invite(lead, name, open_page()) for name in ("first", "second"))
    for scheme in ("zones", "citations"):
        steps.assign(lead, "robins", "first", scheme, "blind")
        steps.assign(lead, "robins", "second", scheme, "blind")
        steps.assign(lead, "wrens", "first", scheme, "assisted")
    assisted = [
        (open_paper(first.context.new_page(), server, "Noise and wrens", scheme), units)
        for scheme, units in ((ZONES, 5), (FUNCTIONS, 3))
    ]
    untrained = [suggestions(*each) for each in assisted]

    label_by_keys(first, server)
    label_by_dropdown(second, server)

    # Zones: 5 of 8 agree, and the 16 labels fall 6, 3, 2, 2, 2, 1, so K = (160 - 58) / (256 - 58).
    # Functions: 3 of 4 agree, and the 8 labels fall 2, 2, 2, 1, 1, so K = (48 - 14) / (64 - 14).
    steps.go(lead, "Agreement")
    expect(lead.get_by_text("K = .52 (n = 7, N = 8, k = 2)")).to_be_visible()
    steps.choose_scheme(lead, FUNCTIONS)
    expect(lead.get_by_text("K = .68 (n = 12, N = 4, k = 2)")).to_be_visible()

    for each, before in zip(assisted, untrained, strict=True):
        wait_for(lambda each=each, before=before: suggestions(*each) != before)
    desk = assisted[0][0]
    desk.press("Home")
    suggested = desk.suggestion()
    desk.press("Enter")
    desk.saved()

    settle(lead, ZONES, "5", "6")
    settle(lead, FUNCTIONS, "6")
    gold = steps.download_gold(lead, ZONES)
    assert {item: (row["label"], row["basis"]) for item, row in gold.items()} == {
        "robins/s1": ("BACKGROUND", "unanimous"),
        "robins/s2": ("OTHER", "unanimous"),
        "robins/s3": ("CONTRAST", "adjudicated"),
        "robins/s4": ("AIM", "unanimous"),
        "robins/s5": ("BASIS", "adjudicated"),
        "robins/s6": ("OWN", "unanimous"),
        "robins/s7": ("OWN", "unanimous"),
        "wrens/s1": (suggested, "single"),
    }
    assert gold["robins/s3"]["evidence"] == "could not separate"
    gold = steps.download_gold(lead, FUNCTIONS)
    assert [(row["citation"], row["label"], row["evidence_item"]) for row in gold.values()] == [
        ("Varga (2016)", "Weak", "robins/s3"),
        ("Okafor (2019)", "PBas", "robins/s5"),
        ("Lind (2020)", "PSim", "robins/s7"),
        ("Moss (2001)", "Neut", None),
    ]
    assert gold["robins/c2"]["evidence"] == "the detector of"
