"""Keeping the learner and the job runner alive, each in a process of its own."""

import logging
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

LEARNER = "learner"
RUNNER = "runner"

_CHECK_SECONDS = 0.5
_LONGEST_PAUSE = 60.0

log = logging.getLogger(__name__)


@contextmanager
def supervised(folder: Path, names: Sequence[str]) -> Iterator[None]:
    """Run these modules of the package, and start any again that ends, until the block is left."""
    stop = threading.Event()
    threads = [
        threading.Thread(target=_supervise, args=(folder, name, stop), daemon=True)
        for name in names
    ]
    for thread in threads:
        thread.start()
    try:
        yield
    finally:
        stop.set()
        for thread in threads:
            thread.join()


def _supervise(folder: Path, name: str, stop: threading.Event) -> None:
    """The pause doubles while a child keeps ending at once, so a lasting fault floods no log."""
    pause = _CHECK_SECONDS
    while True:
        started = time.monotonic()
        with _start(folder, name) as child:
            while child.poll() is None:
                if stop.wait(_CHECK_SECONDS):
                    child.terminate()
                    return
        if time.monotonic() - started > _LONGEST_PAUSE:
            pause = _CHECK_SECONDS
        log.warning("The %s ended with status %s. Starting it again.", name, child.returncode)
        if stop.wait(pause):
            return
        pause = min(2 * pause, _LONGEST_PAUSE)


def _start(folder: Path, name: str) -> subprocess.Popen[bytes]:
    # The child ends when this pipe closes, which also happens when we are killed outright.
    return subprocess.Popen(
        [sys.executable, "-P", "-m", "annotator.worker.child", name, str(folder)],
        stdin=subprocess.PIPE,
        creationflags=getattr(subprocess, "BELOW_NORMAL_PRIORITY_CLASS", 0),
    )
