"""A small study from its plan to adjudicated gold, with a lead who also annotates."""

import re
from collections import deque
from functools import partial
from html import unescape

import pytest
from playwright.sync_api import expect
from sqlalchemy import select

from annotator.services.exploring.refresh import refresh
from annotator.storage.tables.papers import PaperRow
from tests.support.browser import steps
from tests.support.browser.desk import Desk
from tests.support.servers import Server, wait_for
from tests.support.studies import run

ZONES = "Argumentative zones"
SECRET = "only the colleague wrote this"
PAPER = """# On {0}

## Introduction

{1} Here we count {0} in {2}. We follow the census of {0} by Varga (2016).

## References

Varga, E. (2016). A census of {0}. Bird Notes, 1, 10-19.
"""
PAPERS = {
    "robins": ("Street lamps keep many birds awake.", "five parks"),
    "wrens": ("Hedges give shelter through the winter.", "a river valley"),
}
_CHANGING = "|".join(
    [
        r'csrf[-_]token"[^"]*"[^"]+',
        r"just now|\d+ minutes? ago|\d\d:\d\d[:.\d]*",
        r"(?<=/agreement/)\d+",
        r'<p class="notice">The figures on this page are from before.*',
        r"It trains again at the next pause in the labelling\.",
    ]
)


@pytest.fixture
def server(project):
    """Without the learner, so that pages change only when somebody acts."""
    (project.folder / "config.toml").write_text("[learner]\nenabled = false\n", "utf-8")
    with Server(project.folder) as running:
        yield running


def open_paper(page, server, key):
    page.goto(server.url)
    page.get_by_role("listitem").get_by_role("link", name=f"On {key}").click()
    return Desk(page)


def reachable(page, server, starts):
    """What comes back from every address that links lead to, less what changes by itself."""

    def finished(address):
        reply = page.request.get(server.url + address, timeout=90_000)
        assert reply.status < 500, address
        text = reply.body().decode("utf-8", "replace")
        busy = any(x in text for x in ('id="job"', 'id="comparing"', "still being added"))
        return not busy and f"{reply.status}\n{text}"

    replies, waiting = {}, deque(starts)
    while waiting:
        address = waiting.popleft()
        if (name := re.sub(_CHANGING, "", address)) not in replies:
            text = wait_for(partial(finished, address))
            replies[name] = re.sub(_CHANGING, "", text)
            waiting += map(unescape, re.findall(r'<a [^>]*href="(/[^"#]*)', text))
    return replies


def lines_of(text):
    return {line.strip() for line in text.splitlines()} - {""}


def differences(before, after):
    changed = {
        address: lines_of(before.get(address, "")) ^ lines_of(text)
        for address, text in after.items()
    }
    return {address: lines for address, lines in changed.items() if lines}


def about(key):
    return [
        f"/adjudication/zones/{key}",
        "/adjudication?scheme=zones",
        "/adjudication/zones",
        "/api/v1/schemes/zones/my-labels?q=census",
        *(f"/api/v1/papers/{key}?scheme={scheme}" for scheme in ("zones", "citations")),
    ]


def test_a_study_runs_to_gold_and_nothing_leaks_to_a_blind_lead(
    project, server, open_page, tmp_path
):
    for key, words in PAPERS.items():
        (tmp_path / f"{key}.md").write_text(PAPER.format(key, *words), "utf-8")
    lead = steps.set_up(server, open_page())
    steps.upload(lead, sorted(tmp_path.glob("*.md")))
    colleague = steps.invite(lead, "colleague", open_page())
    steps.go(lead, "Plan")
    steps.unfold(lead, "More")
    for name in ("lead", "colleague"):
        lead.get_by_label(f"{name} labels Argumentative zones").check()
        lead.get_by_label(f"{name} labels Citation functions").uncheck()
    lead.get_by_role("button", name="Start the study").click()
    expect(lead.get_by_role("button", name="Start the study")).to_have_count(0)
    with project.database.read() as session:
        [blind] = session.scalars(select(PaperRow.key).filter_by(in_sample=True))
    assert blind == "wrens"  # never the first paper

    theirs = open_paper(colleague, server, blind)
    theirs.press("4", "1", "m", *SECRET, "Enter", "6")
    theirs.saved()
    mine = open_paper(lead, server, blind)
    mine.press("4", "1")
    mine.saved()
    run(project, "train")
    refresh(project)  # or the new guesses would reach the search page at any moment

    # Nothing that the lead can reach may hold the colleague's words, or move with their labels.
    starts = [f"/desk/{mine.assignment}", "/", *about(blind)]
    reachable(lead, server, starts)  # a first visit can change a page
    before = reachable(lead, server, starts)
    theirs.press("Home", "2", "5", "7")
    theirs.saved()
    after = reachable(lead, server, starts)
    assert len(before) > 40
    assert before[f"/adjudication/zones/{blind}"].startswith("403")
    assert "suggestions" not in before[f"/api/v1/papers/{blind}?scheme=zones"]
    assert [address for address, text in after.items() if SECRET in text] == []
    assert differences(before, after) == {}
    theirs.press("Home", "4", "1", "6")
    theirs.hand_in()
    assert colleague.request.get(f"{server.url}/adjudication/zones/{blind}").status == 403
    lead.goto(f"{server.url}/agreement?scheme=zones")
    expect(
        lead.get_by_text("leaves out 1 paper that you are still labelling blind")
    ).to_be_visible()

    mine = open_paper(lead, server, blind)
    mine.expect_at("s3")
    mine.press("3")
    mine.hand_in()
    # Two of three agree, and the six labels fall 2, 2, 1, 1, so K = (24 - 10) / (36 - 10).
    steps.go(lead, "Agreement")
    expect(headline := lead.get_by_text("K = .54 (n = 7, N = 3, k = 2)")).to_be_visible()
    steps.go(lead, "Adjudication")
    lead.get_by_role("link", name="Go through them").click()
    expect(lead.locator("#opinions")).to_contain_text(SECRET)
    Desk(lead).press("6", "n")
    expect(lead.get_by_text("Every disagreement is settled.")).to_be_visible()
    steps.go(lead, "Agreement")
    expect(headline).to_be_visible()
    gold = steps.download_gold(lead, ZONES).values()
    assert [(row["label"], row["basis"]) for row in gold] == [
        ("BACKGROUND", "unanimous"),
        ("AIM", "unanimous"),
        ("BASIS", "adjudicated"),
    ]
