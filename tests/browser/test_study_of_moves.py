"""Moves in introductions by discipline, from the upload to the tables, in the browser alone."""

from math import sqrt

from playwright.sync_api import expect
from pytest import approx

from tests.support.browser.desk import Desk
from tests.support.browser.steps import choose_labels, set_up
from tests.support.browser.tables import downloaded, shown

# By a move's letter: its key, and a sentence of 5, 8, 6 or 4 words.
MOVES = {
    "T": ("1", "Many people have studied {}."),
    "N": ("2", "Yet little is known of {} in winter."),
    "P": ("3", "Here we follow {} through January."),
    "O": ("4", "Our methods come next."),
}
PAPERS = {
    "owls": ("Biology", "## Introduction", "TTNP"),
    "bats": ("Biology", "", "TNTNP"),
    "wrens": ("Biology", "## 1. INTRODUCTION", "TTTP"),
    "vowels": ("Linguistics", "## Introduction", "TNPO"),
    "verbs": ("Linguistics", "## 1 Introduction", "TNNPO"),
    "tones": ("Linguistics", "## Introduction", "PTNP"),
}
T_975 = 4.302653  # Student's t with two degrees of freedom


def write_files(folder):
    """The papers, and a list as Zotero exports it, to which the lead has added a column."""
    listed = ["Item Type,Publication Year,Author,Title,Discipline"]
    for name, (discipline, heading, moves) in PAPERS.items():
        title = f"A long winter among the {name}"
        opening = " ".join(MOVES[move][1].format(name) for move in moves)
        text = f"# {title}\n\n{heading}\n\n{opening}\n\n## Methods\n\nWe took notes on {name}.\n"
        (folder / f"{name}.md").write_text(text, "utf-8")
        listed.append(f'journalArticle,2020,"Varga, Edit",{title},{discipline}')
    (folder / "library.csv").write_text("\n".join(listed), "utf-8")
    return [*folder.glob("*.md"), folder / "library.csv"]


def choose_introductions(page):
    page.get_by_role("link", name="Next: choose the scope").click()
    page.get_by_label("Introduction").check()
    page.get_by_role("button", name="Save the scope").click()
    expect(page.get_by_text("takes 26 sentences in all 6 papers")).to_be_visible()


def label_the_stream(page):
    desk, done = Desk(page), 0
    for _ in PAPERS:
        expect(page.locator("#count")).to_have_text(f"{done} of 26")
        expect(page.locator(".current:not(.labelled)")).to_be_visible()
        moves = PAPERS[page.locator("#title").inner_text().split()[-1]][2]
        desk.press(*(MOVES[move][0] for move in moves))
        done += len(moves)
    expect(desk.notices).to_contain_text("All 6 papers are handed in")
    desk.saved()


def check_frequencies(page):
    page.get_by_text("The full table, with intervals").click()
    title = "Labels by discipline, in full"
    rows = downloaded(page, title, "CSV")
    assert [approx(row) for row in rows] == downloaded(page, title, "Excel")
    found = {(row["Discipline"], row["Label"]): row for row in rows}
    # Biology has 7 T, 3 N and 3 P, so 77 words. Linguistics has 3 T, 4 N, 4 P and 2 O, so 79.
    for key, sentences, papers, words in [
        (("Biology", "Territory"), 7, 3, 77),
        (("Biology", "Niche"), 3, 2, 77),
        (("Biology", "Outline"), 0, 0, 77),
        (("Linguistics", "Territory"), 3, 3, 79),
        (("Linguistics", "Outline"), 2, 2, 79),
    ]:
        figures = [found[key][x] for x in ("Sentences", "Share", "Papers", "Per 1,000 words")]
        assert figures == approx([sentences, sentences / 13, papers, 1000 * sentences / words])
    without_each = [2 / 9, 2 / 8, 2 / 9]  # the jackknife's shares, with one paper left out
    margin = T_975 * sqrt(2 / 3 * sum((x - sum(without_each) / 3) ** 2 for x in without_each))
    row = found["Linguistics", "Territory"]
    assert [row["95% from"], row["95% to"]] == approx([3 / 13 - margin, 3 / 13 + margin])
    assert found["Biology", "Outline"]["95% to"] is None


def check_moves(page):
    rows = downloaded(page, "Moves by discipline", "Excel")
    statuses = [(x["Status"], x["Papers"]) for x in rows]
    assert [row[:3] for row in shown(page, "Moves by discipline")] == [
        [x["Group"], x["Label"], x["Status"]] for x in rows
    ]
    assert statuses == [  # of T, N, P and O: in all papers, in biology and in linguistics
        *[("obligatory", 6), ("conventional", 5), ("obligatory", 6), ("optional", 2)],
        *[("obligatory", 3), ("conventional", 2), ("obligatory", 3), ("absent", 0)],
        *[("obligatory", 3), ("obligatory", 3), ("obligatory", 3), ("conventional", 2)],
    ]
    assert [rows[0]["95% from"], rows[0]["95% to"]] == approx([6 / (6 + 1.959964**2), 1])
    assert shown(page, "Transitions") == [
        ["(start)", "5 (83%)", "·", "1 (17%)", "·", "·"],
        ["Territory", "·", "6 (86%)", "1 (14%)", "·", "·"],
        ["Niche", "1 (17%)", "·", "5 (83%)", "·", "·"],
        ["Purpose", "1 (14%)", "·", "·", "2 (29%)", "4 (57%)"],
        ["Outline", "·", "·", "·", "·", "2 (100%)"],
    ]
    assert shown(page, "Commonest sequences of three moves")[:2] == [
        ["Territory → Niche → Purpose", "5", "83.3%", "5"],
        ["Niche → Purpose → Outline", "2", "33.3%", "2"],
    ]
    expect(page.locator(".strips svg a")).to_have_count(6)


def test_a_lone_lead_compares_the_introductions_of_two_disciplines(server, open_page, tmp_path):
    page = set_up(server, open_page())
    choose_labels(page, own=("moves", "Territory, Niche, Purpose, Outline"), part=True)
    page.get_by_label("Files", exact=True).set_input_files(write_files(tmp_path))
    expect(page.get_by_text("6 papers came in.")).to_be_visible()
    choose_introductions(page)
    page.get_by_role("button", name="Start labelling").click()
    label_the_stream(page)

    page.get_by_role("link", name="Go to My work").click()
    page.get_by_role("link", name="See the results").click()
    page.get_by_label("Divide by").select_option("discipline")
    page.get_by_role("button", name="Show").click()
    expect(page.locator(".answer")).to_contain_text("differ most in Territory")
    check_frequencies(page)
    row = page.get_by_role("row", name="Linguistics Outline")
    row.get_by_role("link", name="15.4%").click()
    expect(page.locator(".sentences .quoted")).to_have_text(["Our methods come next."] * 2)
    page.get_by_role("link", name="Back to the results").click()

    page.get_by_role("navigation", name="Results").get_by_role("link", name="Moves").click()
    check_moves(page)
    page.locator(".strips svg a", has_text="bats").click()
    expect(page.locator(".passages .quoted")).to_have_text(
        [MOVES[move][1].format("bats") for move in "TNTNP"]
    )
