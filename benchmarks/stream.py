"""How soon a stream shows the next unit in real Chromium, within a paper and across papers.

python -m benchmarks.stream [--quick] [sample] [queue]
"""

from dataclasses import replace
from statistics import quantiles

from playwright.sync_api import Browser, Page, sync_playwright
from sqlalchemy import func, select, update

from annotator.services.core.project import Project
from annotator.services.labelling.queue import replace_queue
from annotator.services.study.assignments import assign
from annotator.services.study.scope import draw_sample
from annotator.storage.tables.labels import Assignment
from annotator.storage.tables.papers import PaperRow
from benchmarks.desk import AFTER_PAINT, DELAY, KEY_TARGET, made_paper, new_project, seated, slow_by
from benchmarks.harness import command_line, show
from tests.support.browser.desk import Desk
from tests.support.servers import chromium_path
from tests.support.studies import bring_in, run

ACROSS_TARGET = 100  # milliseconds
SENTENCES = 200
UNITS_A_PAPER = 2
KEY_PAUSE = 500

# The clock stops when another unit has been painted, however long the page had to wait for it.
_CLOCKS = (
    AFTER_PAINT
    + """
window.clocks = { within: [], across: [] };
const place = () => document.querySelector(".current").dataset.unit;
const paperOf = (unit) => unit.split("/")[0];
addEventListener("keydown", (key) => {
  const from = place();
  const look = () => {
    if (place() === from) return false;
    const times = paperOf(place()) === paperOf(from) ? clocks.within : clocks.across;
    afterPaint((now) => times.push(now - key.timeStamp));
    return true;
  };
  const watcher = new MutationObserver(() => look() && watcher.disconnect());
  const changes = { subtree: true, childList: true, attributeFilter: ["class"] };
  watcher.observe(document.getElementById("paper"), changes);
}, { capture: true });
"""
)


def _papers(project: Project, count: int) -> list[str]:
    made = (replace(made_paper(SENTENCES, str(n)), id=f"p{n}") for n in range(count))
    keys = [bring_in(project, paper) for paper in made]
    with project.database.write() as session:
        session.execute(update(PaperRow).values(in_sample=False))
    return keys


def sample(browser: Browser, keys: int) -> None:
    with new_project() as project:
        papers = _papers(project, keys + 2)
        assign(project, papers, "ann", "zones", blind=False)
        draw_sample(project, "zones", UNITS_A_PAPER * len(papers), seed=1)
        run(project, "train", "--scheme", "zones")
        with seated(browser, project) as (_, page):
            page.add_init_script(_CLOCKS)
            page.get_by_role("link", name="Start").click()
            _label(project, page, "A sample", keys)


def queue(browser: Browser, keys: int) -> None:
    with new_project() as project:
        papers = _papers(project, keys + 10)
        assign(project, papers[:1], "ann", "zones", blind=False)
        run(project, "train", "--scheme", "zones")
        places = [f"s{SENTENCES * (n + 1) // (UNITS_A_PAPER + 1)}" for n in range(UNITS_A_PAPER)]
        with project.database.write() as session:
            replace_queue(session, "zones", [(key, unit) for key in papers for unit in places])
        with seated(browser, project) as (_, page):
            page.add_init_script(_CLOCKS)
            page.get_by_role("button", name="Most useful sentences").click()
            _label(project, page, "The queue", keys)


def _label(project: Project, page: Page, what: str, keys: int) -> None:
    desk = Desk(page)
    for delay in (0, DELAY):
        network = slow_by(page, delay)
        for _ in range(keys):
            page.wait_for_timeout(KEY_PAUSE)
            count = page.evaluate("clocks.within.length + clocks.across.length")
            desk.press("3")
            page.wait_for_function(f"() => clocks.within.length + clocks.across.length > {count}")
        desk.saved()
        network.detach()
        for name, target in (("within", KEY_TARGET), ("across", ACROSS_TARGET)):
            times = page.evaluate(f"clocks.{name}.splice(0)")
            p95 = quantiles(times, n=20, method="inclusive")[-1]
            where = "within a paper" if name == "within" else "across papers"
            about = f"{what}, {len(times)} keys {where}, p95, network delay {delay} ms"
            show(about, f"{p95:.1f} ms", f"{target} ms", p95 <= target)
    with project.database.read() as session:
        assert session.scalar(select(func.sum(Assignment.labelled))) == 2 * keys


def main() -> None:
    parts = {"sample": sample, "queue": queue}
    arguments = command_line(__doc__, "fewer keys and papers", parts)
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium_path())
        for name in arguments.parts:
            parts[name](browser, 14 if arguments.quick else 100)


if __name__ == "__main__":
    main()
