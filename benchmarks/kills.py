"""The server killed outright at random moments while four people label.

python -m benchmarks.kills [--quick] [--kills N]

Each life runs the real `serve` command. To save seconds a life, it is forked from a process that
has loaded the libraries but opened no project, so this does not run on Windows. Most lives end
within a fifth of a second of the first save; one in fifty lasts until the job runner and the
learner write too. The whole history is checked after every second kill, and after the others the
next server meets the files as they were left. A kill does not empty the system's cache, so this
tests no power cut.
"""

import argparse
import multiprocessing
import os
import random
import re
import signal
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from multiprocessing.connection import Connection
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil

from annotator.cli.main import main as annotator
from annotator.services.admin.project_folder import create_project
from annotator.web.app import view_modules
from tests.support.labellers import Labeller, check_nothing_is_lost, labelling
from tests.support.servers import is_alive, wait_for
from tests.support.studies import bring_in_text

_PROCESSES = multiprocessing.get_context("forkserver")
_KILLS_A_PROJECT = 100
# Starting one process polls the others, which would take the exit code that a join waits for.
_ONE_THREAD = threading.Lock()


def serve(folder: Path, said: Connection) -> None:
    sys.stdout = os.fdopen(said.fileno(), "w", encoding="utf-8")
    annotator(["-C", str(folder), "serve", "--port", "0"])


def one_life(folder: Path, people: list[Labeller], seconds: float) -> list[psutil.Process]:
    """Gives the processes that the server had started."""
    heard, said = _PROCESSES.Pipe(duplex=False)
    server = _PROCESSES.Process(target=serve, args=(folder, said))
    with said, _ONE_THREAD:
        server.start()
    before = [len(each.acknowledged) for each in people]
    port = int(re.search(rb":(\d+) ", os.read(heard.fileno(), 4096))[1])
    with heard, labelling(people, port):
        try:
            wait_for(lambda: [len(each.acknowledged) for each in people] != before, every=0.005)
            time.sleep(seconds)
            family = psutil.Process(server.pid).children(recursive=True)
        finally:
            with _ONE_THREAD:
                server.kill()
                server.join()
    assert server.exitcode == -signal.SIGKILL, server.exitcode
    return family


def one_project(seed: int, kills: int) -> tuple[int, int, int]:
    """Labels acknowledged, requests cut off after their commit, and processes left behind."""
    chance, committed, started = random.Random(seed), set(), []
    with TemporaryDirectory() as name, closing(create_project(Path(name))) as project:
        paper = bring_in_text(project, "robins")
        people = [Labeller(project, f"{seed} {each}", paper) for each in "abcd"]
        (project.folder / "config.toml").write_text("[learner]\npause_seconds = 0\n", "utf-8")
        for life in range(1, kills + 1):
            project.close()  # so that the server is the last to have had the file open
            seconds = chance.uniform(0, 0.2) if life % 50 else chance.uniform(4, 8)
            started += one_life(project.folder, people, seconds)
            if life % 2 or life == kills:
                committed |= check_nothing_is_lost(project, people)
        time.sleep(2)
    labels = sum(len(each.acknowledged) for each in people)
    return labels, len(committed), sum(map(is_alive, started))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=1000)
    parser.add_argument("--quick", dest="kills", action="store_const", const=50)
    kills = parser.parse_args().kills
    pages = view_modules()
    _PROCESSES.set_forkserver_preload(["annotator.cli.serve", "tests.support.labellers", *pages])
    shares = [min(_KILLS_A_PROJECT, kills - done) for done in range(0, kills, _KILLS_A_PROJECT)]
    began = time.monotonic()
    with ThreadPoolExecutor(2) as pool:
        outcomes = list(pool.map(one_project, range(len(shares)), shares))
    labels, committed, orphans = map(sum, zip(*outcomes, strict=True))
    print(f"{kills:,} kills in {time.monotonic() - began:.0f} s; {labels:,} labels acknowledged.")
    print("Lost, doubled or half stored: 0 (target 0). The run stops at the first.")
    print(f"Requests seen cut off between commit and reply, and stored only once: {committed:,}.")
    print(f"Processes left behind: {orphans} (target 0).")
    sys.exit(bool(orphans))


if __name__ == "__main__":
    main()
