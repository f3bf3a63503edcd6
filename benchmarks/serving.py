"""How quick and how small the server is, with each figure's baseline from the same run.

python -m benchmarks.serving [--quick] [start] [save] [pages] [busy] [giant] [crowd]

`crowd` also runs on PostgreSQL when ANNOTATOR_TEST_POSTGRESQL names a server, as it does under
.ci/with-postgresql.
"""

import os
import random
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import count, islice
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryDirectory

import psutil

import annotator
from annotator.services.accounts.tokens import new_api_token
from annotator.services.admin.backups import back_up_to
from annotator.services.admin.restoring import restore
from annotator.services.core.batched_writes import ROWS_AT_ONCE
from annotator.services.core.project import Project
from annotator.services.learner.training_runs import is_running, last_training
from benchmarks.harness import command_line, show, timed
from benchmarks.large_project import PEOPLE, SENTENCES, large_project, paragraphs
from tests.support.labellers import ZONES, Client
from tests.support.servers import Server, new_database, wait_for
from tests.support.studies import operation

ANNOTATOR = [sys.executable, "-m", "annotator"]


@dataclass
class Bench:
    folder: Path
    papers: int
    saves: int
    crowd_seconds: int

    @cached_property
    def small(self) -> Project:
        return large_project(self.folder / "small", 1)

    @cached_property
    def large(self) -> Project:
        return large_project(self.folder / "large", self.papers)

    @property
    def size(self) -> str:
        return f"{self.papers:,} papers, {self.papers * SENTENCES * 2:,} labels"


def p95(times: list[float]) -> float:
    return quantiles(times, n=20)[-1]


def save_one(client: Client, paper: str = "p0") -> float:
    unit = f"{paper}/s{random.randint(1, SENTENCES)}"
    return timed(client.save, operation(unit, random.choice(ZONES), shown="OWN", seconds=3.2))


def paced(client: Client) -> float:
    time.sleep(0.02)
    return save_one(client)


@contextmanager
def served(project: Project, *, learner: bool) -> Iterator[Server]:
    """Once the job runner has made its first backup and its search index."""
    file = project.folder / "config.toml"
    text = file.read_text("utf-8")
    file.write_text(text if learner else text.replace("enabled = true", "enabled = false"), "utf-8")
    with Server(project.folder, echo=False) as server:
        runner = wait_for(lambda: server.child("runner"))
        wait_for(lambda: runner.cpu_percent(3) < 10, seconds=3600)
        yield server
    file.write_text(text, "utf-8")


def start(bench: Bench) -> None:
    def run(*words: str) -> None:
        subprocess.run(words, check=True, capture_output=True)

    def first_answer() -> float:
        began = time.perf_counter()
        with Server(bench.large.folder, echo=False) as server, closing(Client(server.port)) as one:
            assert one.ask("/login")[0] == 200
            return time.perf_counter() - began

    run(sys.executable, "-m", "compileall", *annotator.__path__)  # as installing does
    bare = median(timed(run, sys.executable, "-c", "") for _ in range(5)) / 1000
    took = median(timed(run, *ANNOTATOR, "--help") for _ in range(5)) / 1000
    show("Python, doing nothing", f"{bare:.2f} s")
    show("annotator --help", f"{took:.2f} s", "0.3 s", took <= 0.3)
    assert bench.large
    took = median(first_answer() for _ in range(5))
    show(f"serve to its first page, {bench.size}", f"{took:.2f} s", "2 s", took <= 2)


@contextmanager
def bare_server(folder: Path) -> Iterator[int]:
    words = [sys.executable, "-m", "benchmarks.bare_server", str(folder / "bare.db")]
    with subprocess.Popen(words, stdout=subprocess.PIPE) as process:
        try:
            yield int(process.stdout.readline())
        finally:
            process.terminate()


def save(bench: Bench) -> None:
    """The four take turns, so that whatever else the computer does falls on all alike."""
    with ExitStack() as stack:
        small = stack.enter_context(served(bench.small, learner=False))
        large = stack.enter_context(served(bench.large, learner=False))
        clients = [
            Client(stack.enter_context(bare_server(bench.folder))),
            Client(small.port).log_in(PEOPLE[0]),
            Client(small.port, new_api_token(bench.small, PEOPLE[0])),
            Client(large.port).log_in(PEOPLE[0]),
        ]
        rounds = [[save_one(client) for client in clients] for _ in range(bench.saves)]
    bare, page, script, full = map(median, zip(*rounds, strict=True))
    show("A bare Flask route that commits one row, median", f"{bare:.2f} ms")
    for what, took in (("a page", page), ("a script", script)):
        figure = f"{took:.2f} ms, {took / bare:.2f}×"
        show(f"A save from {what}, 500 labels", figure, "3×", took <= 3 * bare)
    figure = f"{full:.2f} ms, {full / page:.2f}×"
    show(f"A save from a page, {bench.size}", figure, "1.2×", full <= 1.2 * page)


def pages(bench: Bench) -> None:
    def fetch(client: Client, path: str) -> None:
        status, text = client.ask(path)
        assert status == 200, (path, status, text)

    with served(bench.large, learner=False) as server:
        person, lead = (Client(server.port).log_in(name) for name in (PEOPLE[0], "lead"))
        for what, client, path in (("Home page", person, "/"), ("Dashboard", lead, "/dashboard")):
            took = median(timed(fetch, client, path) for _ in range(15))
            show(f"{what}, {bench.size}", f"{took:.0f} ms", "200 ms", took <= 200)
        for number in range(0, bench.papers, len(PEOPLE)):
            fetch(person, f"/api/v1/papers/p{number}?scheme=zones")
            save_one(person, f"p{number}")
        show_memory(server, "after those pages and one person's papers")


def show_memory(server: Server, when: str) -> None:
    used = psutil.Process(server.process.pid).memory_info().rss / 1e6
    show(f"Memory of the web process, {when}", f"{used:.0f} MB", "150 MB", used <= 150)


def busy(bench: Bench) -> None:
    """Only saves made while both the learner and the import are at work count as busy."""

    def is_training() -> bool:
        with bench.large.database.read() as session:
            return is_running(last_training(session, "zones"))

    files = bench.folder / "files"
    files.mkdir()
    for number in range(bench.saves):
        text = "\n\n".join(map(" ".join, paragraphs(f"new {number}")))
        (files / f"new{number}.txt").write_text(text, "utf-8")
    with served(bench.large, learner=False) as server:
        client = Client(server.port).log_in(PEOPLE[0])
        idle = [paced(client) for _ in range(bench.saves)]
    with served(bench.large, learner=True) as server:
        client, times = Client(server.port).log_in(PEOPLE[0]), []
        save_one(client)
        wait_for(is_training)
        words = [*ANNOTATOR, "-C", str(bench.large.folder), "import", str(files)]
        with subprocess.Popen(words, stdout=subprocess.DEVNULL) as importing:
            time.sleep(3)
            while importing.poll() is None and len(times) < bench.saves:
                took = paced(client)
                times += [took] if is_training() else []
            importing.terminate()
    show("p95 of a save, idle", f"{p95(idle):.1f} ms")
    ratio = p95(times) / p95(idle)
    what = f"p95 of {len(times):,} saves during training and an import"
    show(what, f"{p95(times):.1f} ms, {ratio:.1f}×", "3×", ratio <= 3)


def giant(bench: Bench) -> None:
    """A table with no `document` column is one paper. A second person's labels then join it."""
    for rows in (ROWS_AT_ONCE, bench.saves * 50):
        _giant(bench, rows)


def _giant(bench: Bench, rows: int) -> None:
    table = bench.folder / f"giant-{rows}.csv"
    texts = (text for n in count() for each in paragraphs(f"giant {rows} {n}") for text in each)
    lines = (f'"{text}",{random.choice(ZONES)}\n' for text in islice(texts, rows))
    table.write_text("text,label\n" + "".join(lines), "utf-8")
    with served(bench.small, learner=False) as server:
        client = Client(server.port).log_in(PEOPLE[0])
        for what, name in (("one paper", PEOPLE[1]), ("a second labelling", PEOPLE[2])):
            words = [*ANNOTATOR, "-C", str(bench.small.folder), "import", str(table), "--as", name]
            with subprocess.Popen(words, stdout=subprocess.DEVNULL) as importing:
                times = []
                while importing.poll() is None:
                    times.append(paced(client))
            assert importing.returncode == 0
            figure = f"{p95(times):.1f} ms, {max(times):.0f} ms"
            show(f"Saves while {what} of {rows:,} rows comes in: p95, longest", figure)


def crowd(bench: Bench) -> None:
    _crowd(bench, bench.large, "SQLite")
    if not (server := os.environ.get("ANNOTATOR_TEST_POSTGRESQL")):
        return show("50 annotators on PostgreSQL", "not run")
    with new_database(server) as url:
        file, folder = bench.folder / "backup.zip", bench.folder / "moved"
        show(f"backup, {bench.size}", f"{timed(back_up_to, bench.large, file) / 1000:.0f} s")
        show("restore, into PostgreSQL", f"{timed(restore, file, folder, url) / 1000:.0f} s")
        with closing(Project.at(folder)) as moved:
            return _crowd(bench, moved, "PostgreSQL")


def _crowd(bench: Bench, project: Project, database: str) -> None:
    """With the learner on. A save's time runs from when it was due, so that a stall counts."""

    def label(number: int) -> list[float]:
        times = []
        for second in range(bench.crowd_seconds):
            due = began + second + random.random()
            time.sleep(max(0, due - time.perf_counter()))
            with suppress(AssertionError, OSError):
                save_one(clients[number], f"p{number}")
                times.append((time.perf_counter() - due) * 1000)
        return times

    with served(project, learner=True) as server, ThreadPoolExecutor(len(PEOPLE)) as pool:
        clients = [Client(server.port).log_in(name) for name in PEOPLE]
        began = time.perf_counter() + 1
        times = [took for each in pool.map(label, range(len(PEOPLE))) for took in each]
        errors = len(PEOPLE) * bench.crowd_seconds - len(times)
        what = f"50 annotators for {bench.crowd_seconds} s on {database}: errors, p95"
        show(what, f"{errors}, {p95(times):.1f} ms", "0, 50 ms", not errors and p95(times) <= 50)
        show_memory(server, "after that")


PARTS = {part.__name__: part for part in (start, save, pages, busy, giant, crowd)}


def main() -> None:
    arguments = command_line(__doc__, "a tenth of the size and time", PARTS)
    random.seed(0)
    with TemporaryDirectory() as folder:
        bench = Bench(Path(folder), *((100, 300, 30) if arguments.quick else (1000, 1000, 300)))
        for name in arguments.parts:
            PARTS[name](bench)


if __name__ == "__main__":
    main()
