"""Write `offered/` from a checkout of release 1, which is commit 4b41fe6.

    git worktree add ../release-1 4b41fe6
    PYTHONSAFEPATH=1 PYTHONPATH=$PWD/../release-1 python tests/release_1/record.py

Run it only after widening what is asked, and never to make a test pass.
"""

import json
import shutil
import subprocess
import sys
from contextlib import closing
from pathlib import Path
from pkgutil import resolve_name
from tempfile import TemporaryDirectory

from playwright.sync_api import expect, sync_playwright

import annotator

RELEASE = "4b41fe6"

_LAST_LETTER = """(unit) => {
  const box = [...unit.getClientRects()].at(-1);
  return [box.right - 3, box.top + box.height / 2];
}"""
_READ_OUTBOX = """async () => {
  const done = (asked) => new Promise((give) => (asked.onsuccess = () => give(asked.result)));
  const [{ name, version }] = await indexedDB.databases();
  const database = await done(indexedDB.open(name));
  const [only] = database.objectStoreNames;
  const store = database.transaction(only).objectStore(only);
  const options = { keyPath: store.keyPath, autoIncrement: store.autoIncrement };
  return { name, version, store: store.name, options, entries: await done(store.getAll()) };
}"""
_READ_COPIES = """() => Object.fromEntries(Object.entries(localStorage)
  .filter(([key]) => key.startsWith("outbox-")).map(([key, text]) => [key, JSON.parse(text)]))"""


def record_outbox(study, outbox):
    """Label while saves fail, then let release 1 deliver them."""
    with study.served() as url, sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page()
        outbox.log_in(page, url)
        page.route("**/api/v1/labels", lambda route: route.abort())

        def label(unit, name):
            page.mouse.click(*page.locator(f'[data-unit="robins/{unit}"]').evaluate(_LAST_LETTER))
            page.locator(f'[data-unit="robins/{unit}"].current').wait_for()
            page.locator("#label").select_option(name)

        def sit(assignment):
            page.goto(f"{url}/desk/{assignment}")
            page.locator("#desk[data-ready]").wait_for()

        sit(6)
        label("c1", "Weak")
        page.locator("#evidence").fill("could not separate")
        page.locator("#evidence").press("Enter")
        sit(2)
        label("s1", "BACKGROUND")  # which has a label and a note already
        label("s4", "OWN")
        label("s4", "AIM")
        label("s2", "")
        page.wait_for_timeout(1000)
        # A write that the closing of a tab cuts off leaves only its copy in localStorage.
        page.evaluate("() => { IDBObjectStore.prototype.add = () => { throw new Error(); }; }")
        label("s6", "OWN")
        left = {
            "indexedDB": page.evaluate(_READ_OUTBOX),
            "localStorage": page.evaluate(_READ_COPIES),
        }
        page.unroute("**/api/v1/labels")
        expect(page.locator("#saving")).to_have_text("All saved", timeout=60_000)
    return left | {"delivered": outbox.delivered(study)}


def main(scratch):
    checkout = Path(annotator.__file__).parents[1]
    commit = subprocess.check_output(["git", "-C", checkout, "rev-parse", "HEAD"], text=True)
    if not commit.startswith(RELEASE):
        sys.exit(f"{checkout} is not release 1.\n\n{__doc__}")
    sys.path.insert(0, str(Path(__file__).resolve().parents[2]))  # today's tests, not the release's
    from tests.release_1 import answers, interfaces, outbox
    from tests.release_1.facts import OFFERED
    from tests.release_1.study import Study

    def folder(name):
        (scratch / name).mkdir()
        return scratch / name

    # These two names are release 1's own, whatever they are called today.
    opened = resolve_name("annotator.services.admin.project_folder:open_project")
    with closing(opened(Study(folder("routes")).folder)) as project:
        routes = interfaces.routes(resolve_name("annotator.web.app:create_app")(project))
    said, files = answers.from_commands(folder("commands"))
    offered = {
        "python": interfaces.python_names(folder("python")),
        "commands": interfaces.commands(),
        "settings": interfaces.settings(folder("settings")),
        "routes": routes,
        "json": said,
        "files": files,
        "http": answers.from_http(folder("http")),
        "outbox": record_outbox(Study(folder("outbox") / "study"), outbox),
    }
    for name, facts in offered.items():
        text = json.dumps(facts, indent=1, ensure_ascii=False)
        (OFFERED / f"{name}.json").write_text(f"{text}\n", "utf-8")


if __name__ == "__main__":
    with TemporaryDirectory() as name:
        main(Path(name))
