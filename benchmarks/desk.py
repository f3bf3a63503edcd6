"""How quick the labelling page is in real Chromium, and how many corrections it asks for.

python -m benchmarks.desk [--quick] [speed] [corrections]

`corrections` needs ANNOTATOR_CORPORA.
"""

import json
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import replace
from itertools import cycle, islice
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

from playwright.sync_api import Browser, CDPSession, Page, sync_playwright

from annotator.domain.paper import Paper, Section
from annotator.learning.folds import shuffled
from annotator.services.admin.project_folder import create_project
from annotator.services.core.project import Project
from annotator.services.core.schemes import get_scheme
from annotator.services.learner.evaluation import read_labelled
from benchmarks.harness import command_line, corpus_path, show
from benchmarks.large_project import paragraphs
from tests.support.browser.desk import Desk, events, give
from tests.support.servers import Server, chromium_path
from tests.support.studies import add_person, bring_in, run, small_paper

READY_TARGETS = {200: 200, 3000: 500}  # milliseconds, by sentences
KEY_TARGET = 30
DELAY = 300
KEY_PAUSE = 120

# A message posted from an animation frame is handled once that frame has been painted.
AFTER_PAINT = """
const afterPaint = (then) => requestAnimationFrame(() => {
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => then(performance.now());
  port2.postMessage(0);
});
"""
_CLOCKS = (
    AFTER_PAINT
    + """
window.clocks = { keys: [] };
addEventListener("keydown", (key) => afterPaint((now) => clocks.keys.push(now - key.timeStamp)));
const awaited = { ready: "#desk[data-ready]", suggested: "#guess .chip" };
const watcher = new MutationObserver(() => {
  for (const [name, selector] of Object.entries(awaited)) {
    if (!document.querySelector(selector)) continue;
    delete awaited[name];
    afterPaint((now) => (clocks[name] = now));
  }
  if (!Object.keys(awaited).length) watcher.disconnect();
});
watcher.observe(document, { subtree: true, childList: true, attributeFilter: ["data-ready"] });
"""
)


@contextmanager
def new_project() -> Iterator[Project]:
    """Its learner is off, so that the model is the one that the benchmark trains."""
    with TemporaryDirectory() as folder, closing(create_project(Path(folder))) as project:
        (project.folder / "config.toml").write_text("[learner]\nenabled = false\n", "utf-8")
        add_person(project, "lead", "lead")
        add_person(project, "ann")
        yield project


@contextmanager
def seated(browser: Browser, project: Project) -> Iterator[tuple[Server, Page]]:
    screen = {"width": 1366, "height": 768}
    with Server(project.folder, echo=False) as server, browser.new_context(viewport=screen) as tabs:
        yield server, server.log_in(tabs.new_page(), "ann")


def made_paper(size: int, seed: str = "") -> Paper:
    """Paragraphs of five sentences, in sections of five paragraphs."""
    parts = (part for number in range(size) for part in paragraphs(f"{seed}{size} {number}"))
    texts = (text for part in parts for text in part)
    paper = small_paper(f"p{size}", [list(islice(texts, 5)) for _ in range(size // 5)])
    sections = [
        Section(f"Part {n + 1}", paper.paragraphs[5 * n : 5 * n + 5]) for n in range(size // 25)
    ]
    return replace(paper, sections=tuple(sections))


def speed(browser: Browser, quick: bool) -> None:
    with new_project() as project:
        papers = {size: bring_in(project, made_paper(size)) for size in READY_TARGETS}
        desks = {size: give(project, "ann", key, blind=False) for size, key in papers.items()}
        run(project, "train", "--scheme", "zones")
        with seated(browser, project) as (server, page):
            page.add_init_script(_CLOCKS)
            for size, assignment in desks.items():
                _opening(server, page, assignment, size, 3 if quick else 11)
                for delay in (0, DELAY):
                    _keys(Desk(page), delay, 30 if quick else 95)
                assert len(events(project, assignment)) == 2 * (30 if quick else 95)


def _opening(server: Server, page: Page, assignment: int, size: int, times: int) -> None:
    """From the start of the navigation to the paint."""
    clocks = []
    for _ in range(times + 1):
        page.goto(server.url)
        page.goto(f"{server.url}/desk/{assignment}")
        clocks.append(
            page.wait_for_function("() => clocks.suggested && clocks", polling=200).json_value()
        )
    first, *later = clocks
    ready, target = median(each["ready"] for each in later), READY_TARGETS[size]
    show(f"{size:,} sentences ready, median", f"{ready:.0f} ms", f"{target} ms", ready <= target)
    show("  with its suggestions", f"{median(each['suggested'] for each in later):.0f} ms")
    show("  the first time", f"{first['ready']:.0f} ms")


def slow_by(page: Page, delay: int) -> CDPSession:
    """Delay every request by some milliseconds, until the session that this gives is detached."""
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    unlimited = {"offline": False, "downloadThroughput": -1, "uploadThroughput": -1}
    network.send("Network.emulateNetworkConditions", unlimited | {"latency": delay})
    return network


def _keys(desk: Desk, delay: int, count: int) -> None:
    network = slow_by(desk.page, delay)
    for key in islice(cycle(["Enter", "5", "Enter", "7", "3"]), count):
        desk.press(key)
        desk.page.wait_for_timeout(KEY_PAUSE)
    desk.saved()
    network.detach()
    p95 = quantiles(desk.page.evaluate("clocks.keys.splice(0)"), n=20, method="inclusive")[-1]
    what = f"  key to next sentence painted, p95, network delay {delay} ms"
    show(what, f"{p95:.1f} ms", f"{KEY_TARGET} ms", p95 <= KEY_TARGET)


def corrections(browser: Browser, quick: bool) -> None:
    """Enter where the page suggests the gold label, and that label's key where it does not."""
    folder = corpus_path("az")
    files = [folder / name for name in shuffled(each.name for each in folder.glob("*scixml"))]
    unseen, known = (files[:1], files[10:20]) if quick else (files[:10], files[10:])
    with new_project() as project:
        scheme = get_scheme(project, "zones")
        run(project, "import", *known, "--gold", "--scheme", "zones")
        tests = [word for file in unseen for word in ("--test", file)]
        said = run(project, "evaluate", "--scheme", "zones", "--model", "live", "--json", *tests)
        expected = 100 * (1 - json.loads(said.stdout)["models"]["live"]["accuracy"])
        golds = {}
        for each in read_labelled(unseen, scheme):
            gold = {decision.unit: decision.label for decision in each.decisions}
            assignment = give(project, "ann", bring_in(project, each.paper), blind=False)
            golds[assignment] = [gold.get(unit.id) for unit in each.paper.sentences]
        run(project, "train", "--scheme", "zones")
        keys = {label.name: label.key for label in scheme.labels} | {None: "ArrowDown"}
        with seated(browser, project) as (server, page):
            for assignment, labels in golds.items():
                desk = Desk.open(page, server, assignment)
                page.locator("[data-tag]").first.wait_for()  # the suggestions have arrived
                for label in labels:
                    shown = page.locator("#guess .chip").all_inner_texts()  # none, if it is weak
                    desk.press("Enter" if shown == [label] else keys[label])
                desk.saved()
        stored = [event for assignment in golds for _, event in events(project, assignment)]
    entered = [label for labels in golds.values() for label in labels if label]
    assert [scheme.by_id[event.label].name for event in stored] == entered
    made = 100 * sum(event.how == "chosen" for event in stored) / len(stored)
    what = f"Corrections in 100 sentences ({len(unseen)} papers, {len(stored):,} sentences)"
    show(what, f"{made:.1f}", f"within 2 of evaluate's {expected:.1f}", abs(made - expected) <= 2)


def main() -> None:
    parts = {"speed": speed, "corrections": corrections}
    arguments = command_line(__doc__, "fewer keys and papers", parts)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path())
        for name in arguments.parts:
            parts[name](browser, arguments.quick)


if __name__ == "__main__":
    main()
