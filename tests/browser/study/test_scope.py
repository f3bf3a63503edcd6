"""Choosing what to label in a real browser."""

from playwright.sync_api import expect

from annotator.domain.scope import Scope
from annotator.services.study.scope_sizes import read_sizes
from tests.support.browser.steps import choose_labels, set_up
from tests.support.studies import bring_in_text

PAPER = (
    "# {0}\n\nThe {0} hunt at dusk. Little is known of it. We ask why.\n\n## Methods\n\nWe sat.\n"
)


def test_a_lone_lead_labels_introductions_within_ten_clicks(project, server, open_page, tmp_path):
    files = [tmp_path / f"{name}.md" for name in ("owls", "bats")]
    for file in files:
        file.write_text(PAPER.format(file.stem), "utf-8")
    page = set_up(server, open_page())

    choose_labels(page, "Moves in introductions")  # 1, 2: it brings its own scope
    page.get_by_label("Files", exact=True).set_input_files(files)  # 3
    expect(page.get_by_text("takes 6 sentences in all 2 papers")).to_be_visible(timeout=90_000)
    page.get_by_role("button", name="Start labelling").click()  # 4

    expect(page.get_by_text("Sentence 1 of 3")).to_be_visible()
    expect(page.get_by_role("button", name="Gap").first).to_be_visible()
    assert read_sizes(project, "zones").scope == Scope()


def test_a_work_is_picked_and_a_sample_is_foreseen(project, server, open_page):
    for name in ("owls", "bats", "wrens"):
        bring_in_text(project, name)
    page = set_up(server, open_page())
    page.goto(f"{server.url}/scope/citations")

    page.get_by_label("Find a cited work").click()
    expect(page.get_by_text("These are the most cited")).to_be_visible()
    page.get_by_label("6 citations in 3 papers").check()
    expect(page.get_by_role("button", name="Start labelling")).to_be_disabled()
    page.get_by_role("button", name="Save the scope").click()
    expect(page.get_by_text("takes 6 citations in all 3 papers")).to_be_visible()

    page.get_by_label("Citations to draw").fill("7")
    expect(page.locator("#margin")).to_contain_text("cannot give 7")
    page.get_by_role("button", name="Draw the sample").click()
    expect(page.get_by_role("alert")).to_contain_text("cannot give 7")
    page.get_by_role("button", name="Leave the paper out").first.click()
    page.get_by_role("button", name="Take the paper").click()
    expect(page.get_by_text("now takes 2 citations")).to_be_visible()
    page.get_by_label("Citations to draw").fill("4")
    expect(page.locator("#margin")).to_contain_text("±31.0 percentage points")
    page.get_by_role("button", name="Draw the sample").click()
    expect(page.get_by_text("The sample has 4 of the scope's 6 citations")).to_be_visible()
