"""Whether sentences are marked at their right place on the printed page, and how soon it shows.

python -m benchmarks.printed [--quick] [places] [speed] [browser]

It needs ANNOTATOR_CORPORA. The judge shares no code with the alignment: it asks PDFium for the
text inside a unit's rectangles. A place is right if that text and the unit's agree in 90% of their
letters and digits, no other sentence begins at the same spot, and its page lies between those of
its neighbours.
"""

import ctypes
import tempfile
import time
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from difflib import SequenceMatcher
from pathlib import Path
from statistics import median

import psutil
import pypdfium2 as pdfium
from playwright.sync_api import sync_playwright

from annotator.domain.document import Reading
from annotator.domain.paper import Paper, Unit
from annotator.domain.printed.placing import Placing
from annotator.importers.formats.pdf import reader
from annotator.importers.printed.page import marks, page_letters
from annotator.importers.printed.printer import PRINTER
from annotator.importers.reading import parse
from annotator.importers.registry import identify
from annotator.services.admin.project_folder import create_project
from annotator.services.core.papers import list_papers
from annotator.services.importing.imports import import_readings
from annotator.web.app import create_app
from benchmarks.desk import new_project, seated
from benchmarks.harness import command_line, corpus_path, show
from benchmarks.pdf import source
from tests.support.browser.desk import Desk, give
from tests.support.servers import chromium_path
from tests.support.studies import add_person, log_in, run

_GRID = 100_000


def plain(text: str) -> str:
    return "".join(filter(str.isalnum, unicodedata.normalize("NFKD", text).lower()))


def text_inside(page: pdfium.PdfPage, text: pdfium.PdfTextPage, mark: Sequence[float]) -> str:
    """Of a band along the mark's middle, since PDFium gives every character that it touches."""
    x, y, corners = ctypes.c_double(), ctypes.c_double(), []
    for across, down in (mark[:2], (mark[0] + mark[2], mark[1] + mark[3])):
        dot = round(across * _GRID), round(down * _GRID)
        pdfium.raw.FPDF_DeviceToPage(page.raw, 0, 0, _GRID, _GRID, 0, *dot, x, y)
        corners.append((x.value, y.value))
    (left, right), (bottom, top) = map(sorted, zip(*corners, strict=True))
    inset = min(right - left, top - bottom) / 4
    # The band reaches the baseline, where a letter has its box if no font here can draw it.
    return text.get_text_bounded(left + inset, bottom + inset / 2, right - inset, top - inset)


def misplaced(pdf: Path, paper: Paper) -> dict[str, str]:
    """For each sentence or citation that is not at its right place, the text that is marked."""
    document = pdfium.PdfDocument(pdf)
    stretches = Placing(paper, [page_letters(page) for page in document]).stretches()
    inside, starts = defaultdict(str), {}
    for number, page in enumerate(document, 1):
        here = {key: [x for x in own if x.page == number] for key, own in stretches.items()}
        text = page.get_textpage()
        for key, found in marks(page, here).items():
            inside[key] += "".join(text_inside(page, text, mark) for mark in found)
            if found:
                starts.setdefault(key, (number, *found[0][:2]))
    document.close()

    def agrees(unit: Unit) -> bool:
        ours, theirs = plain(unit.text), plain(inside[unit.id])
        alike = ours == theirs or SequenceMatcher(None, ours, theirs, False).ratio() >= 0.9
        return unit.id in starts and alike

    placed = [unit.id for unit in paper.sentences if unit.id in starts]
    spots = Counter(starts[key] for key in placed)
    wrong = {key for key in placed if spots[starts[key]] > 1}
    for keys in zip(placed, placed[1:], placed[2:], strict=False):
        before, this, after = (starts[key][0] for key in keys)
        if before <= after and not before <= this <= after:
            wrong.add(keys[1])
    units = paper.sentences + paper.citations
    return {x.id: inside[x.id] for x in units if x.sentence.id in wrong or not agrees(x)}


def report_places(pdfs: Sequence[Path]) -> None:
    wrong, total, shares = Counter(), Counter(), {}
    for pdf in pdfs:
        paper = reader.read(source(pdf))[0].paper
        faults = Counter(key[0] for key in misplaced(pdf, paper))
        wrong += faults
        total.update(key[0] for key in paper.units_by_id)
        shares[pdf.stem] = 1 - faults["s"] / len(paper.sentences)
    right = {kind: 1 - wrong[kind] / max(total[kind], 1) for kind in "sc"}
    what = f"Sentences marked at their right place, of {total['s']:,} in {len(pdfs)} PDFs"
    show(what, f"{right['s']:.1%}", "98%", right["s"] >= 0.98)
    worst = min(shares, key=shares.get)
    show(f"  in the worst, {worst}", f"{shares[worst]:.1%}")
    show(f"Citations marked at their right place, of {total['c']:,}", f"{right['c']:.1%}")


def _processor_time() -> float:
    """Of this process and the one that draws, in milliseconds."""
    children = sum(sum(each.cpu_times()[:2]) for each in psutil.Process().children())
    return (time.process_time() + children) * 1000


def report_speed(pdfs: Sequence[Path]) -> None:
    """The server's time for the requests that a browser makes, with nothing loaded ahead."""
    times = defaultdict(list)
    with tempfile.TemporaryDirectory() as folder:
        project = create_project(Path(folder))
        add_person(project, "lead", "lead")
        for pdf in pdfs:
            documents = parse(identify(pdf.name, b"%PDF-"), source(pdf), pdf.name)
            import_readings(project, [Reading(pdf.name, tuple(documents))])
        client = log_in(create_app(project), "lead")

        def timed_get(what: str, *addresses: str) -> dict:
            start = _processor_time()
            replies = [client.get(each) for each in addresses]
            times[what].append(_processor_time() - start)
            assert all(each.status_code == 200 for each in replies), addresses
            return replies[0].json

        for row in list_papers(project):
            address = f"/papers/{row.id}/printed"
            about = timed_get("Finding a paper's places, once, while it opens", address)
            for number in sorted(set(about["units"].values()))[:3]:
                page = f"{address}/{about['file']}/{number}"
                timed_get("A page, the first time", f"{page}/marks", f"{page}/picture?width=1200")
        PRINTER.close()
        project.close()
    for what, taken in times.items():
        figure = f"{median(taken):.0f} ms, {max(taken):.0f} ms"
        target = "300 ms" * what.startswith("A page")
        show(f"{what}: CPU, median and most", figure, target, max(taken) <= 300)


# From the next key to the first frame in which a drawn page holds the current sentence's mark.
_UNTIL_SHOWN = """() => {
  window.shown = new Promise((done) => addEventListener("keydown", (key) => {
    const look = () => {
      const sheet = document.querySelector("#printed .is-current")?.closest(":has(> img)");
      if (sheet?.querySelector("img").naturalWidth) done(performance.now() - key.timeStamp);
      else requestAnimationFrame(look);
    };
    requestAnimationFrame(look);
  }, { once: true, capture: true }));
}"""


def report_browser(pdfs: Sequence[Path]) -> None:
    """The key is pressed a second after the paper opens, and a page is left after a second."""
    first, later = [], []
    with new_project() as project, sync_playwright() as playwright:
        run(project, "import", *pdfs)
        browser = playwright.chromium.launch(executable_path=chromium_path())
        with seated(browser, project) as (server, page):

            def timed_key(key: str) -> float:
                page.wait_for_timeout(1000)
                page.evaluate(_UNTIL_SHOWN)
                page.keyboard.press(key)
                return page.evaluate("shown")

            for row in list_papers(project):
                desk = Desk.open(page, server, give(project, "ann", row.key))
                first.append(timed_key("Shift+P"))
                units = page.request.get(f"{server.url}/papers/{row.id}/printed").json()["units"]
                start = min(units.values())
                on_first = [key for key in units if key.startswith("s") and units[key] == start]
                desk.press(*["ArrowDown"] * (len(on_first) - 1))
                later.append(timed_key("ArrowDown"))
                desk.press("Shift+P")
    for what, taken, target in (("The first page", first, 300), ("The next", later, 50)):
        figure = f"{median(taken):.0f} ms, {max(taken):.0f} ms"
        show(f"{what} in Chromium: median and most", figure, f"{target} ms", max(taken) <= target)


def main() -> None:
    parts = {"places": report_places, "speed": report_speed, "browser": report_browser}
    options = command_line(__doc__, "three papers", parts)
    folders = corpus_path("papers", "pdf"), corpus_path("wild")
    pdfs = [path for folder in folders for path in sorted(folder.glob("*.pdf"))]
    for part in options.parts:
        parts[part](pdfs[:3] if options.quick else pdfs)


if __name__ == "__main__":
    main()
