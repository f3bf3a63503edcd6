"""How long the lead's changes hold up saves, and how long the lead's pages take, in a large study.

python -m benchmarks.study [--quick]
"""

import gc
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from threading import Event
from unittest.mock import patch

from sqlalchemy.orm import Session

from annotator.services.core.people import list_people
from annotator.services.core.project import Project
from annotator.services.overview.periodic_tasks import run_periodic_tasks
from annotator.services.schemes.scheme_editing import draft_of, save_scheme
from annotator.services.study import membership
from annotator.services.study.plan import change_plan, start
from annotator.storage.tables.people import User
from annotator.web.app import create_app
from benchmarks.harness import command_line, show, timed
from benchmarks.large_project import PEOPLE, SENTENCES, large_project
from tests.support.plans import finish, make_practice
from tests.support.studies import bring_in_text, log_in, operation


@contextmanager
def watching_the_lock(project: Project) -> Iterator[list[float]]:
    """Collects the milliseconds of processor time in each write that is not a save."""
    write, held = project.database.write, []

    @contextmanager
    def watched(person: int | None = None) -> Iterator[Session]:
        began = time.thread_time()
        try:
            with write(person) as session:
                yield session
        finally:
            if person is None:
                held.append((time.thread_time() - began) * 1000)

    with patch.object(project.database, "write", watched):
        yield held


def beside_saves(project: Project, what: str, change: Callable, *arguments: object) -> None:
    """Someone saves a label every 10 ms meanwhile, in another thread, as in the server."""
    client, done = log_in(create_app(project), PEOPLE[0]), Event()

    def save() -> None:
        reply = client.post("/api/v1/labels", json={"operations": [operation("p0/s1", "AIM")]})
        assert reply.json["results"][0]["status"] == "saved", reply.text

    def keep_saving() -> float:
        waits = [timed(save)]
        while not done.wait(0.01):
            waits.append(timed(save))
        return max(waits)

    save()
    gc.freeze()  # as the server does
    with ThreadPoolExecutor() as pool, watching_the_lock(project) as held:
        saving = pool.submit(keep_saving)
        try:
            took = timed(change, project, *arguments)
        finally:
            done.set()
        longest = saving.result()
    show(what, f"{took:.0f} ms")
    show("  longest wait of a save", f"{longest:.0f} ms", "200 ms", longest <= 200)
    show("  most processor time in one hold of the write lock", f"{max(held):.0f} ms")


def changes(project: Project, lead: User, team: list[User]) -> None:
    """Zones are labelled already, so the plan deals the citations."""
    practice = bring_in_text(project, "robins")
    make_practice(project, lead, practice)
    ids = tuple(person.id for person in team)
    change_plan(project, teams={"zones": ids, "citations": ids}, pass_mark=0.8, repeat_papers=2)
    beside_saves(project, f"Starting the plan for {len(team)} people", start)
    for person in team:
        finish(project, person, practice)
    beside_saves(project, "Removing a person", membership.remove, PEOPLE[-1])
    draft = draft_of(project, "zones")
    draft.remove("basis", "other")
    what = "Merging a label that a seventh of the sentences have"
    beside_saves(project, what, save_scheme, lead, "zones", draft.text, 1, {"basis": "other"})


def pages(project: Project, size: str) -> None:
    def fetch(path: str) -> None:
        assert client.get(path).status_code == 200, path

    show("The job runner's upkeep after a hand-in", f"{timed(run_periodic_tasks, project):.0f} ms")
    client = log_in(create_app(project), "lead")
    took = median(timed(fetch, "/dashboard") for _ in range(9))
    show(f"Dashboard, {size}", f"{took:.0f} ms", "200 ms", took <= 200)
    for path in ("/plan", "/plan/practice", "/plan/pilot", "/plan/rounds", "/people"):
        show(path, f"{median(timed(fetch, path) for _ in range(3)):.0f} ms")


def main() -> None:
    papers = 100 if command_line(__doc__, "a tenth of the papers").quick else 1000
    with TemporaryDirectory() as folder, closing(large_project(Path(folder), papers)) as project:
        lead, *team = list_people(project)
        changes(project, lead, team)
        pages(project, f"{papers:,} papers, {papers * SENTENCES * 2:,} labels")


if __name__ == "__main__":
    main()
