"""Several labels and two questions, by two people, from the scheme's form to an export and back."""

import json
import shutil
from contextlib import closing

from playwright.sync_api import expect

from annotator.services.admin.project_folder import create_project
from tests.support.browser import steps
from tests.support.browser.desk import Desk
from tests.support.browser.tables import downloaded
from tests.support.studies import run

PAPER = """# Owls in winter

## Introduction

Little is known of owls in winter. Nobody has followed them, so we may try. We ringed ten owls.
By weighing them we found that they grow thin.
"""
# For each sentence, the keys of its moves, Enter, and the key of its hedging. At the star, words
# are selected for the label that was just given.
KEYS = {
    "first": "1 Enter 1  1 2 * Enter 2  3 Enter 1  3 4 Enter 1",
    "second": "1 Enter 1  2 * Enter 2  3 Enter 1  4 3 Enter 2",
}


def make_scheme(lead, name, labels, several=False):
    steps.go(lead, "Schemes")
    steps.unfold(lead, "Add a scheme")
    lead.get_by_label("Name of the scheme").fill(name)
    lead.get_by_label("Labels, with commas").fill(labels)
    lead.get_by_label("Each may have several labels").set_checked(several)
    with lead.expect_navigation():
        lead.get_by_role("button", name="Make the scheme").click()


def join_schemes(lead):
    steps.go(lead, "Schemes")
    form = lead.locator("form", has_text="Of each sentence, ask")
    for choice, name in zip(form.locator("select").all(), ("moves", "hedging"), strict=True):
        choice.select_option(name)
    form.get_by_role("button", name="Join them").click()
    expect(lead.get_by_role("list", name="Asked together")).to_be_visible()


def label(page, keys):
    steps.go(page, "My work")
    page.get_by_role("link", name="Start").click()
    desk = Desk(page)
    before, after = keys.split("*")
    desk.press(*before.split())
    desk.drag_over("Nobody has followed")
    desk.press(*after.split())
    expect(page.locator("#count")).to_have_text("4 of 4")
    desk.saved()
    desk.hand_in()


def test_two_people_answer_two_questions_in_one_pass(project, server, open_page, tmp_path):
    (paper := tmp_path / "owls.md").write_text(PAPER, "utf-8")
    lead = steps.set_up(server, open_page())
    steps.go(lead, "Papers")
    lead.get_by_label("Files", exact=True).set_input_files(paper)
    expect(lead.get_by_text("1 paper came in.")).to_be_visible()
    make_scheme(lead, "moves", "Gap, Aim, Method, Result", several=True)
    make_scheme(lead, "hedging", "Firm, Hedged")
    join_schemes(lead)
    for name, keys in KEYS.items():
        page = steps.invite(lead, name, open_page())
        steps.assign(lead, "owls", name, "moves", "blind")
        label(page, keys)

    # One of four pairs is 2/3 apart. Of the 56 pairs of answers, 36 are 1 apart and 14 are 2/3.
    assert round(1 - (2 / 3 / 4) / ((36 + 14 * 2 / 3) / 56), 2) == 0.79
    steps.go(lead, "Agreement")
    steps.choose_scheme(lead, "moves")
    expect(lead.locator("#statement")).to_contain_text("Alpha = .79", timeout=90_000)
    steps.choose_scheme(lead, "hedging")  # (3/4 - 34/64) / (1 - 34/64)
    expect(lead.locator("#statement")).to_contain_text("K = .47", timeout=90_000)

    steps.go(lead, "Adjudication")
    steps.choose_scheme(lead, "moves")
    lead.get_by_role("link", name="Go through them").click()
    desk = Desk(lead)
    desk.expect_at("s2")
    desk.press("Shift+Digit1")
    expect(lead.locator("#left")).to_have_text("0 to settle")
    desk.saved()

    lead.goto(f"{server.url}/results?scheme=moves")
    shares = {row["Label"]: row["Share"] for row in downloaded(lead, "Labels in all papers", "CSV")}
    assert shares == {"Gap": 2 / 4, "Aim": 1 / 4, "Method": 2 / 4, "Result": 1 / 4}

    gold = steps.download_gold(lead, "moves")
    assert [row["label"] for row in gold.values()] == [
        "Gap",
        "Gap; Aim",
        "Method",
        "Method; Result",
    ]
    assert [(x["label"], x["text"]) for x in gold["owls/s2"]["passages"]] == [
        ("Aim", "Nobody has followed")
    ]
    (file := tmp_path / "gold.jsonl").write_text("\n".join(map(json.dumps, gold.values())), "utf-8")
    with closing(create_project(tmp_path / "again")) as again:
        shutil.copy(project.folder / "schemes" / "moves.toml", again.folder / "schemes")
        run(again, "import", file, "--scheme", "moves", "--gold")
        run(again, "export", "--scheme", "moves", "--format", "jsonl", "-o", file)
    back = map(json.loads, file.read_text("utf-8").splitlines())
    kept = ("item", "text", "labels", "passages")
    assert [[row[x] for x in kept] for row in back] == [
        [row[x] for x in kept] for row in gold.values()
    ]
