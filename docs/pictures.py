"""Makes the README's animation and picture from the running product: `python -m docs.pictures`.

It needs the `dev` extra and Chromium, and shows only the invented papers in `annotator/samples`.
"""

import io
import tempfile
from contextlib import closing
from dataclasses import replace
from pathlib import Path

from PIL import Image, ImageDraw, ImageFont
from playwright.sync_api import Page, expect, sync_playwright

from annotator.domain.document import Reading
from annotator.importers.batch import read_paths
from annotator.services.accounts.logins import add_user
from annotator.services.admin.demo import SAMPLES, create_demo, sample_labels
from annotator.services.admin.project_folder import create_project
from annotator.services.importing.imports import import_readings
from annotator.services.importing.label_mapping import ImportOptions
from tests.support.browser.desk import Desk, give
from tests.support.browser.steps import go
from tests.support.servers import Server, chromium_path, command
from tests.support.studies import PASSWORD

DOCS = Path(__file__).parent
WIDTH, HEIGHT, CAPTION_HEIGHT = 1200, 680, 52
PAPER = "amber-light-and-sleep"


class Film:
    """Screenshots, each under a caption and with its own duration."""

    def __init__(self, page: Page) -> None:
        self.page = page
        self.frames: list[Image.Image] = []
        self.milliseconds: list[int] = []

    def shoot(self, caption: str, seconds: float) -> None:
        frame = Image.new("RGB", (WIDTH, CAPTION_HEIGHT + HEIGHT), "#1f2933")
        screen = Image.open(io.BytesIO(self.page.screenshot(animations="disabled")))
        frame.paste(screen, (0, CAPTION_HEIGHT))
        middle, font = (WIDTH / 2, CAPTION_HEIGHT / 2), ImageFont.load_default(24)
        ImageDraw.Draw(frame).text(middle, caption, "white", font, anchor="mm")
        self.frames.append(frame)
        self.milliseconds.append(round(1000 * seconds))

    def save(self, path: Path) -> None:
        """As a GIF. The frames get their colours together, or the background would flicker."""
        height = CAPTION_HEIGHT + HEIGHT
        strip = Image.new("RGB", (WIDTH, height * len(self.frames)))
        tops = range(0, strip.height, height)
        for top, frame in zip(tops, self.frames, strict=True):
            strip.paste(frame, (0, top))
        strip = strip.quantize(method=Image.Quantize.MAXCOVERAGE, kmeans=1)  # true greys
        first, *rest = (strip.crop((0, top, WIDTH, top + height)) for top in tops)
        first.save(path, save_all=True, append_images=rest, duration=self.milliseconds, loop=0)


def labelled_samples() -> list[Reading]:
    """The sample papers, with the model-labelled answers that ship beside them."""
    readings = []
    for reading in read_paths(sorted(set(SAMPLES.glob("*.md")) - {SAMPLES / "README.md"})):
        [document] = reading.documents
        labelled = replace(document, labels=tuple(sample_labels(document.paper)))
        readings.append(replace(reading, documents=(labelled,)))
    return readings


def film_zones(film: Film, desk: Desk) -> None:
    caption = "One key labels a sentence. Dashed tags are the model's suggestions."
    desk.suggestion()
    film.shoot(caption, 1.8)
    for key in "41334445":
        desk.press(key)
        desk.saved()
        film.shoot(caption, 0.7)


def film_citations(film: Film, desk: Desk) -> None:
    caption = "A citation gets its function, and the words that are the evidence."
    desk.suggestion()
    film.shoot(caption, 1.2)
    for _ in range(4):
        desk.press("0")
    desk.saved()
    film.shoot(caption, 1)
    desk.drag_over("satellites do not see the light")
    film.shoot(caption, 1.2)
    desk.choose("Weak")
    desk.saved()
    film.shoot(caption, 2)


def make_animation(page: Page, folder: Path) -> None:
    project, _ = create_demo(folder)
    with closing(project):
        add_user(project, "lead", "lead", PASSWORD)
        zones, citations = (give(project, "lead", PAPER, x, False) for x in ("zones", "citations"))
        command(project, "train").communicate()
    film = Film(page)
    with Server(folder, echo=False) as server:
        server.log_in(page, "lead")
        film_zones(film, Desk.open(page, server, zones))
        film_citations(film, Desk.open(page, server, citations))
        page.goto(server.url)
        go(page, "Agreement")
        expect(page.locator("#statement")).to_contain_text("K =")
        film.shoot("Blind labels show how far people agree. These two are simulated.", 3.5)
    film.save(DOCS / "labelling.gif")


def make_picture(page: Page, folder: Path) -> None:
    with closing(create_project(folder)) as project:
        add_user(project, "lead", "lead", PASSWORD)
        import_readings(project, labelled_samples(), ImportOptions(gold=True))
    with Server(folder, echo=False) as server:
        go(server.log_in(page, "lead"), "Results")
        page.get_by_label("Divide by").select_option("section")
        page.get_by_role("button", name="Show").click()
        expect(page.locator(".answer")).to_contain_text("by section")
        last = page.get_by_role("row", name="all").first.bounding_box()
        assert last
        page.set_viewport_size({"width": WIDTH, "height": round(last["y"] + last["height"])})
        page.screenshot(path=DOCS / "results.png")


def main() -> None:
    with tempfile.TemporaryDirectory() as scratch, sync_playwright() as playwright:
        path = chromium_path("chromium-headless-shell")
        options = ["--disable-lcd-text"]  # coloured fringes would use up the GIF's colours
        with closing(playwright.chromium.launch(executable_path=path, args=options)) as browser:
            for make in (make_picture, make_animation):
                page = browser.new_page(viewport={"width": WIDTH, "height": HEIGHT})
                make(page, Path(scratch, make.__name__, "first-study"))


if __name__ == "__main__":
    main()
