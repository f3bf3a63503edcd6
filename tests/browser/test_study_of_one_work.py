"""How one work is cited over time, from the upload to the table, in the browser alone."""

from collections import Counter

from playwright.sync_api import expect
from pytest import approx

from tests.support.browser.desk import Desk
from tests.support.browser.steps import choose_labels, go, set_up
from tests.support.browser.tables import downloaded
from tests.support.servers import wait_for

APA = "Varga, E. (2005). A census of night birds. Bird Notes, 1, 10-19."
SHOUTED = "VARGA, E. (2005). A Census of Night-Birds. Bird Notes 1: 10-19."
NUMBERED = "E. Varga. A census of night birds. Bird Notes, 1:10-19, 2005."
TRANSLATED = "Varga, E. (2005). Eine Zählung der Nachtvögel. Vogelblätter, 3, 44-52."
OTHERS = [
    "Okafor, N. (2003). Nets and rings. Field Methods, 2, 1-9.",
    "Varga, E. (2001). Hedges in winter. Bird Notes, 7, 70-79.",
]
# By a function: its key, its evidence, and a sentence.
FUNCTIONS = {
    "PUse": ("7", "We use", "We use the census of {cited} to find {name}."),
    "Weak": ("1", "missed", "The count by {cited} missed most {name}."),
    "Neut": ("0", "", "Some {name} were seen by {cited} in May."),
}
PAPERS = {
    "owls": (2010, APA, ["PUse", "PUse"]),
    "bats": (2012, SHOUTED, ["Neut"]),
    "wrens": (2014, NUMBERED, ["PUse", "Neut"]),
    "larks": (2015, TRANSLATED, ["Weak", "Neut"]),
    "crows": (2018, APA, ["Weak", "Weak", "PUse"]),
    "swifts": (2019, None, []),
}


def paper(name, entry, functions):
    entries = [*OTHERS, *filter(None, [entry])]
    nets, hedges, cited = "Okafor (2003)", "Varga (2001)", "Varga (2005)"
    if entry == NUMBERED:
        nets, hedges, cited = "[1]", "[2]", "[3]"
        entries = [f"[{number}] {each}" for number, each in enumerate(entries, 1)]
    text = [f"Nets catch {name}, as {nets} found.", f"Hedges hide {name}, as {hedges} found."]
    text[1:1] = [FUNCTIONS[each][2].format(cited=cited, name=name) for each in functions]
    title = f"# A long winter among the {name}"
    return "\n\n".join([title, "## Introduction", " ".join(text), "## References", *entries])


def write_files(folder):
    """The papers, and an RIS list that alone has their years."""
    records = []
    for name, (year, entry, functions) in PAPERS.items():
        (folder / f"{name}.md").write_text(paper(name, entry, functions), "utf-8")
        records.append(f"TY  - JOUR\nTI  - A long winter among the {name}\nPY  - {year}\nER  - \n")
    (folder / "library.ris").write_text("\n".join(records), "utf-8")
    return [*folder.glob("*.md"), folder / "library.ris"]


def find_and_join(page):
    go(page, "Explore")
    page.get_by_role("link", name="Citation index").click()
    wait_for(lambda: page.reload() and page.get_by_text("This leaves out 6 papers").count())
    page.get_by_role("button", name="Include them anyway").click()  # with the model's guesses
    page.get_by_label("Find a work").fill("varga 2005")
    page.get_by_role("button", name="Find").click()
    expect(page.locator(".answer")).to_contain_text("2 of the 4 cited works match")
    page.get_by_role("row", name="census").get_by_role(
        "link", name="Varga 2005", exact=True
    ).click()
    expect(page.get_by_text("8 citations in 4 papers")).to_be_visible()
    page.get_by_role("link", name="Join or part its entries").click()
    page.get_by_role("row", name="Nachtvögel").get_by_role("button", name="Join").click()
    expect(page.locator(".answer")).to_contain_text("in 4 ways")
    page.get_by_role("link", name="this work").click()
    expect(page.get_by_text("10 citations in 5 papers")).to_be_visible()


def label_the_stream(page):
    desk, done = Desk(page), 0
    while done < 10:
        expect(page.locator(".current:not(.labelled)")).to_be_visible()
        for function in PAPERS[page.locator("#title").inner_text().split()[-1]][2]:
            key, evidence, _ = FUNCTIONS[function]
            desk.press(*(["e", *evidence, "Enter"] if evidence else []), key)
            done += 1
            expect(page.locator("#count")).to_have_text(f"{done} of 10")
    expect(desk.notices).to_contain_text("All 5 papers are handed in")
    desk.saved()


def test_a_lone_lead_follows_the_citations_of_one_work_over_time(server, open_page, tmp_path):
    page = set_up(server, open_page())
    choose_labels(page, "Citation functions", part=True)
    page.get_by_label("Files", exact=True).set_input_files(write_files(tmp_path))
    expect(page.get_by_text("6 papers came in.")).to_be_visible()
    find_and_join(page)
    page.get_by_role("button", name="Label its citations").click()
    expect(page.get_by_text("takes 10 citations in 5 of")).to_be_visible()
    page.get_by_role("button", name="Start labelling").click()
    label_the_stream(page)

    page.get_by_role("link", name="Go to My work").click()
    page.get_by_role("link", name="See the results").click()
    page.get_by_label("Divide by").select_option(label="five-year period")
    page.get_by_role("button", name="Show").click()
    expect(page.locator(".answer")).to_contain_text("differ most in Weak: 0% against 60% (95%")
    page.get_by_text("The full table, with intervals").click()
    rows = downloaded(page, "Labels by period, in full", "CSV")
    figures = ("Citations", "Share", "Papers", "Per 1,000 words")
    found = {(x["Period"], x["Label"]): [x[name] for name in figures] for x in rows}
    # A paper has 14 words on other works, and 10, 8 or 9 for each PUse, Weak or Neut. One paper's
    # four citations are numbers, and so a word shorter.
    early, late = 3 * 14 + 3 * 10 + 2 * 9 - 4, 2 * 14 + 10 + 3 * 8 + 9
    assert {key: each for key, each in found.items() if each[0] and key[0] != "all"} == {
        ("2010–2014", "PUse"): approx([3, 0.6, 2, 3000 / early]),
        ("2010–2014", "Neut"): approx([2, 0.4, 2, 2000 / early]),
        ("2015–2019", "Weak"): approx([3, 0.6, 2, 3000 / late]),
        ("2015–2019", "PUse"): approx([1, 0.2, 1, 1000 / late]),
        ("2015–2019", "Neut"): approx([1, 0.2, 1, 1000 / late]),
    }

    page.get_by_label("Divide by").select_option("year")
    page.get_by_role("button", name="Show").click()
    page.get_by_text("The full table, with intervals").click()
    rows = downloaded(page, "Labels by year, in full", "Excel")
    assert {(x["Year"], x["Label"]): x["Citations"] for x in rows if x["Citations"]} == {
        **{("all", "PUse"): 4, ("all", "Weak"): 3, ("all", "Neut"): 3},
        **Counter((str(year), x) for year, _, functions in PAPERS.values() for x in functions),
    }
